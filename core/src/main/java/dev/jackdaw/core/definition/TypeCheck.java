package dev.jackdaw.core.definition;

import dev.jackdaw.core.cel.CelSource;
import dev.jackdaw.core.cel.Expression;
import dev.jackdaw.core.cel.Field;
import dev.jackdaw.core.cel.Mention;
import dev.jackdaw.core.cel.Scope;
import dev.jackdaw.core.cel.StaticType;
import dev.jackdaw.core.definition.TemplateWalk.Hole;
import dev.jackdaw.core.diagnostic.Code;
import dev.jackdaw.core.diagnostic.Findings;
import dev.jackdaw.core.document.FieldPath;
import dev.jackdaw.core.document.Place;
import dev.jackdaw.core.graph.Graph;
import dev.jackdaw.core.graph.HealthRules;
import dev.jackdaw.core.graph.Node;
import dev.jackdaw.core.graph.Node.Form;
import dev.jackdaw.core.graph.Template;
import dev.jackdaw.core.graph.Unresolved;
import dev.jackdaw.core.schema.KindSchema;
import dev.jackdaw.core.schema.ResourceType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Type-checks the expressions of resources, and turns each into a {@link Node}. */
final class TypeCheck {
  private final Findings findings;
  private final InstanceSchema instance;
  private final Map<FieldPath, Unresolved> unresolved;

  /**
   * Variables that are wholly or partly {@code dyn} only because of a reported mistake or an
   * unresolved kind.
   */
  private final Set<String> unsound = new HashSet<>();

  private final Set<String> holdingSecrets = new HashSet<>();
  private final Set<String> defs = new HashSet<>();

  /** A def is {@code dyn} here until it has been checked, which is before all that read it. */
  private Scope graph;

  TypeCheck(
      InstanceSchema instance,
      List<ParsedResource> resources,
      Map<FieldPath, Unresolved> unresolved,
      Names names,
      Findings findings) {
    this.findings = findings;
    this.instance = instance;
    this.unresolved = unresolved;
    Scope scope = Scope.empty().withInstance(Graph.INSTANCE, StaticType.of(instance.variable()));
    if (!instance.sound()) {
      unsound.add(Graph.INSTANCE);
    }
    for (ParsedResource resource : resources) {
      if (names.ids().contains(resource.id())) {
        scope = scope.with(resource.id(), variableType(resource));
      }
      if (resource.kind().isEmpty()) {
        unsound.add(resource.id());
      }
    }
    this.graph = scope;
  }

  /** The instance and every resource. */
  Scope scope() {
    return graph;
  }

  /** The compiled resource, which is complete only if no error has been reported. */
  Optional<Node> check(TopologicalOrder.Step step) {
    ParsedResource resource = step.linked().resource();
    var forEach = new ArrayList<Node.Dimension>();
    var iterators = new HashMap<String, StaticType>();
    for (var dimension : resource.forEach()) {
      Optional<Expression> items = dimension.items().check(graph, findings);
      Optional<StaticType> element = items.flatMap(list -> elementOf(list, dimension.items()));
      element.ifPresent(type -> iterators.put(dimension.iterator(), type));
      items.ifPresent(list -> forEach.add(new Node.Dimension(dimension.iterator(), list)));
    }
    Template template =
        resource.form() == Form.DEF ? define(resource) : template(resource, iterators);
    List<Expression> includeWhen =
        predicates("includeWhen", resource.includeWhen(), graph, unsound);
    Scope own = readinessScope(resource);
    Set<String> untyped = resource.kind().isEmpty() ? Set.of(resource.id(), Graph.EACH) : Set.of();
    List<Expression> readyWhen = predicates("readyWhen", resource.readyWhen(), own, untyped);
    HealthRules health =
        resource
            .health()
            .check(
                resource.kind(),
                own,
                when -> predicates(HealthFields.FAIL_WHEN, List.of(when), own, untyped),
                findings);
    Optional<Unresolved> lack = Optional.ofNullable(unresolved.get(resource.declared().path()));
    Optional<ResourceType> knownType =
        resource.form() == Form.DEF
            ? Optional.of(Node.DEF)
            : resource.kind().map(KindSchema::type).or(() -> lack.map(Unresolved::type));
    return knownType.map(
        type ->
            new Node(
                resource.id(),
                resource.form(),
                type,
                resource.kind().map(KindSchema::schema),
                lack,
                template,
                List.copyOf(forEach),
                includeWhen,
                readyWhen,
                health,
                List.copyOf(step.linked().dependencies().keySet()),
                step.linked().dispensable(),
                resource.declared().isOptional(),
                step.wave(),
                resource.policies(),
                noteSecrets(resource, type)));
  }

  /** Whether the resource may hold a Secret's value. Those that it reads were noted before it. */
  private boolean noteSecrets(ParsedResource resource, ResourceType type) {
    boolean holds = type.isSecret() || resource.inputs().anyMatch(this::readsSecret);
    if (holds) {
      holdingSecrets.add(resource.id());
    }
    return holds;
  }

  private boolean readsSecret(CelSource source) {
    return source.mentions().stream()
        .map(Mention::name)
        .distinct()
        .anyMatch(
            name ->
                holdingSecrets.contains(name)
                    && (defs.contains(name) || !source.readsOnlyNameOf(name)));
  }

  /** Reports the unknown fields in a string that also uses an unknown name. */
  void checkFields(CelSource source) {
    var found = new Findings();
    // Left unbound, a name such as `map` would be taken for the type.
    Scope scope = graph;
    for (Mention mention : source.mentions()) {
      if (!graph.has(mention.name())) {
        scope = scope.with(mention.name(), StaticType.dyn());
      }
    }
    source.check(scope, found);
    found.errors().stream()
        .filter(error -> error.code() == Code.UNKNOWN_FIELD)
        .forEach(findings::error);
  }

  private Template template(ParsedResource resource, Map<String, StaticType> iterators) {
    Scope scope = graph;
    for (String iterator : resource.declared().iterators()) {
      scope = scope.withRaw(iterator, iterators.getOrDefault(iterator, StaticType.dyn()));
    }
    var expressions = new HashMap<FieldPath, Expression>();
    for (Hole hole : resource.holes()) {
      // The fields were compared when the revision was issued. If a nested kind has since lost one,
      // that must fail only the instances that set it.
      Field field =
          instance.mayBeOutdated() ? new Field(hole.field().schema(), true) : hole.field();
      hole.source()
          .checkFor(field, scope, findings)
          .ifPresent(expression -> expressions.put(hole.source().path(), expression));
    }
    return Templates.of(resource.declared(), expressions);
  }

  /** Also gives the def's variable its type. */
  private Template define(ParsedResource def) {
    var expressions = new HashMap<FieldPath, Expression>();
    for (Hole hole : def.holes()) {
      hole.source()
          .checkForReading(graph, findings)
          .ifPresent(expression -> expressions.put(hole.source().path(), expression));
    }
    graph = graph.with(def.id(), DefCheck.typeOf(def.declared(), expressions, findings));
    defs.add(def.id());
    if (!findings.hasErrors() && def.inputs().noneMatch(source -> reads(source, unsound))) {
      unsound.remove(def.id());
    }
    return Templates.of(def.declared(), expressions);
  }

  private Scope readinessScope(ParsedResource resource) {
    Form form = resource.form();
    Scope scope = Scope.empty();
    if (form != Form.COLLECTION) {
      scope = scope.withRaw(resource.id(), variableType(resource));
    }
    return form.isList() ? scope.withRaw(Graph.EACH, objectType(resource)) : scope;
  }

  private Optional<StaticType> elementOf(Expression items, CelSource source) {
    Optional<StaticType> element = items.type().element();
    if (element.isEmpty()) {
      String hint = "give it a list type, as in `.map(x, x)`, or `.orValue([])` for an optional";
      refuseType("forEach needs a list", hint, source, items, unsound);
    }
    return element;
  }

  private List<Expression> predicates(
      String place, List<CelSource> sources, Scope scope, Set<String> excused) {
    var predicates = new ArrayList<Expression>();
    for (CelSource source : sources) {
      Optional<Expression> checked = source.check(scope, findings);
      if (checked.isPresent() && !checked.get().type().isBoolOrOptionalBool()) {
        String hint = "compare it with something, as in `== true`";
        refuseType(place + " needs a bool", hint, source, checked.get(), excused);
      }
      checked.ifPresent(predicates::add);
    }
    return List.copyOf(predicates);
  }

  private void refuseType(
      String rule, String hint, CelSource source, Expression expression, Set<String> excused) {
    if (reads(source, excused) && expression.type().isDynOrOptionalDyn()) {
      return;
    }
    findings.error(
        Code.TYPE_MISMATCH,
        new Place.Value(source.path()),
        "%s, not %s".formatted(rule, expression.type()),
        hint);
  }

  private static boolean reads(CelSource source, Set<String> names) {
    return source.mentions().stream().map(Mention::name).anyMatch(names::contains);
  }

  private static StaticType variableType(ParsedResource resource) {
    StaticType object = objectType(resource);
    return resource.form().isList() ? StaticType.listOf(object) : object;
  }

  private static StaticType objectType(ParsedResource resource) {
    return resource.kind().map(kind -> StaticType.of(kind.schema())).orElseGet(StaticType::dyn);
  }
}
