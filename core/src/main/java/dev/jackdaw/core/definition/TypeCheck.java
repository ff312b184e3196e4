package dev.jackdaw.core.definition;

import dev.jackdaw.core.cel.CelSource;
import dev.jackdaw.core.cel.Expression;
import dev.jackdaw.core.cel.Field;
import dev.jackdaw.core.cel.Mention;
import dev.jackdaw.core.cel.Scope;
import dev.jackdaw.core.cel.StaticType;
import dev.jackdaw.core.definition.DefinitionSpec.Resource;
import dev.jackdaw.core.definition.TemplateWalk.Hole;
import dev.jackdaw.core.diagnostic.Code;
import dev.jackdaw.core.diagnostic.Findings;
import dev.jackdaw.core.document.FieldPath;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Place;
import dev.jackdaw.core.graph.Graph;
import dev.jackdaw.core.graph.HealthRules;
import dev.jackdaw.core.graph.Node;
import dev.jackdaw.core.graph.Node.Form;
import dev.jackdaw.core.graph.Template;
import dev.jackdaw.core.graph.Unresolved;
import dev.jackdaw.core.schema.ApiKind;
import dev.jackdaw.core.schema.KindSchema;
import dev.jackdaw.core.schema.ResourceType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Type-checks the expressions of resources, and turns each into a {@link Node}. */
final class TypeCheck {
  private final Findings findings;

  /** Empty for a Graph. */
  private final Optional<InstanceSchema> instance;

  private final Names names;
  private final Map<FieldPath, Unresolved> unresolved;

  /**
   * Variables that are wholly or partly {@code dyn} only because of a reported mistake or an
   * unresolved kind.
   */
  private final Set<String> unsound = new HashSet<>();

  private final Set<String> holdingSecrets = new HashSet<>();
  private final Set<String> defs = new HashSet<>();
  private final Map<String, StaticType> valueTypes = new HashMap<>();

  /** A def is {@code dyn} here until it has been checked, which is before all that read it. */
  private Scope graph;

  TypeCheck(
      Optional<InstanceSchema> instance,
      List<ParsedResource> resources,
      Map<FieldPath, Unresolved> unresolved,
      Names names,
      Findings findings) {
    this.findings = findings;
    this.instance = instance;
    this.unresolved = unresolved;
    this.names = names;
    Scope scope = Scope.empty();
    if (instance.isPresent()) {
      scope = scope.withInstance(Graph.INSTANCE, StaticType.of(instance.get().variable()));
      if (!instance.get().sound()) {
        unsound.add(Graph.INSTANCE);
      }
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

  /** For an editor, once every resource has been checked: what the string at a path can name. */
  Scope scopeAt(ParsedResource resource, FieldPath path) {
    Resource reader = resource.declared();
    if (isAboutItself(reader.path(), path)) {
      return readinessScope(resource);
    }
    Scope scope =
        withAliases(
            instance.isPresent() ? graph.withResources(names.ids()) : graph,
            reader,
            names.visibleFrom(reader));
    if (!path.startsWith(reader.manifestPath())) {
      return scope;
    }
    var iterators = new HashMap<String, StaticType>();
    var _ = dimensionsOf(resource, scope, iterators);
    return withIterators(scope, reader, iterators);
  }

  /** Whether the string at a path judges its resource's own object. */
  static boolean isAboutItself(FieldPath resource, FieldPath path) {
    return Stream.of("readyWhen", HealthFields.FAIL_WHEN)
        .map(resource::key)
        .anyMatch(path::startsWith);
  }

  /** For an editor: what the string at a path of the status can name. */
  Scope statusScope(FieldPath path) {
    Scope scope = graph.withResources(names.ids());
    return path.startsWith(StatusConditions.PATH) ? scope.withRuntime() : scope;
  }

  /** The compiled resource, which is complete only if no error has been reported. */
  Optional<Node> check(TopologicalOrder.Step step) {
    ParsedResource resource = step.linked().resource();
    Scope visible = visibleFrom(resource);
    var iterators = new HashMap<String, StaticType>();
    List<Node.Dimension> forEach = dimensionsOf(resource, visible, iterators);
    Template template =
        resource.form() == Form.DEF && instance.isPresent()
            ? define(resource)
            : template(resource, visible, iterators);
    if (resource.form().isValue() && instance.isEmpty()) {
      defineInGraph(step.linked());
    }
    List<Expression> includeWhen =
        predicates("includeWhen", resource.includeWhen(), visible, unsound);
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
        resource.form().isValue()
            ? Optional.of(Node.DEF)
            : resource
                .kind()
                .map(KindSchema::type)
                .or(() -> lack.map(Unresolved::type))
                .or(
                    () ->
                        Optional.of(Node.COMPUTED)
                            .filter(_ -> resource.declared().hasComputedKind()));
    return knownType.map(
        type ->
            new Node(
                resource.id(),
                resource.form(),
                type,
                resource.kind().map(KindSchema::schema),
                lack,
                template,
                forEach,
                includeWhen,
                readyWhen,
                health,
                List.copyOf(step.linked().dependencies().keySet()),
                step.linked().dispensable(),
                resource.declared().isOptional(),
                step.wave(),
                resource.policies(),
                noteSecrets(step.linked(), type)));
  }

  /** Also puts the type of each variable into {@code iterators}. */
  private List<Node.Dimension> dimensionsOf(
      ParsedResource resource, Scope visible, Map<String, StaticType> iterators) {
    var forEach = new ArrayList<Node.Dimension>();
    for (var dimension : resource.forEach()) {
      Optional<Expression> items = dimension.items().check(visible, findings);
      Optional<StaticType> element = items.flatMap(list -> elementOf(list, dimension.items()));
      element.ifPresent(type -> iterators.put(dimension.iterator(), type));
      items.ifPresent(list -> forEach.add(new Node.Dimension(dimension.iterator(), list)));
    }
    return List.copyOf(forEach);
  }

  private static Scope withIterators(
      Scope visible, Resource resource, Map<String, StaticType> types) {
    Scope scope = visible;
    for (String iterator : resource.iterators()) {
      scope = scope.withRaw(iterator, types.getOrDefault(iterator, StaticType.dyn()));
    }
    return scope;
  }

  /** Inside a nested graph, a name stands for the innermost node that has it. */
  private Scope visibleFrom(ParsedResource resource) {
    Resource reader = resource.declared();
    if (reader.level().orElse("").isEmpty()) {
      return graph;
    }
    List<String> mentioned =
        Stream.concat(resource.inputs(), resource.includeWhen().stream())
            .flatMap(source -> source.mentions().stream())
            .map(Mention::name)
            .distinct()
            .toList();
    return withAliases(graph, reader, mentioned);
  }

  private Scope withAliases(Scope outer, Resource reader, List<String> spelt) {
    Scope scope = outer;
    for (String name : spelt) {
      Optional<String> id = names.resolve(reader, name);
      scope = id.isPresent() ? scope.withAlias(name, id.get()) : scope;
    }
    return scope;
  }

  /** Gives a Graph's def, or a nested graph, its type. An expression in a def counts as dyn. */
  private void defineInGraph(ReferencesCheck.Linked linked) {
    ParsedResource node = linked.resource();
    StaticType type;
    if (node.form() == Form.NESTED) {
      var members = new TreeMap<String, StaticType>();
      linked
          .dispensable()
          .forEach(id -> members.put(id.substring(node.id().length() + 1), graph.typeOf(id)));
      type = StaticType.objectOf(node.id(), members);
    } else {
      type = DefCheck.typeOf(node.declared(), Map.of(), findings);
    }
    valueTypes.put(node.id(), type);
    graph = graph.with(node.id(), variableType(node));
    defs.add(node.id());
  }

  /** Whether the resource may hold a Secret's value. Those that it reads were noted before it. */
  private boolean noteSecrets(ReferencesCheck.Linked linked, ResourceType type) {
    ParsedResource resource = linked.resource();
    boolean holds =
        type.isSecret()
            || (type.equals(Node.COMPUTED) && mayBeSecret(resource.declared().manifest()))
            || (resource.form() == Form.NESTED
                && linked.dispensable().stream().anyMatch(holdingSecrets::contains))
            || resource.inputs().anyMatch(source -> readsSecret(resource.declared(), source));
    if (holds) {
      holdingSecrets.add(resource.id());
    }
    return holds;
  }

  private static boolean mayBeSecret(JsonNode manifest) {
    String kind = Json.text(manifest.path("kind"));
    return CelSource.hasExpression(kind) || kind.equals(ApiKind.SECRET.kind());
  }

  private boolean readsSecret(Resource reader, CelSource source) {
    return source.mentions().stream()
        .map(Mention::name)
        .distinct()
        .anyMatch(
            name ->
                names
                    .resolve(reader, name)
                    .filter(holdingSecrets::contains)
                    .filter(id -> defs.contains(id) || !source.readsOnlyNameOf(name))
                    .isPresent());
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

  private Template template(
      ParsedResource resource, Scope visible, Map<String, StaticType> iterators) {
    Scope scope = withIterators(visible, resource.declared(), iterators);
    var expressions = new HashMap<FieldPath, Expression>();
    for (Hole hole : resource.holes()) {
      // The fields were compared when the revision was issued. If a nested kind has since lost one,
      // that must fail only the instances that set it.
      Field field =
          instance.filter(InstanceSchema::mayBeOutdated).isPresent()
              ? new Field(hole.field().schema(), true)
              : hole.field();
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
    if (form != Form.COLLECTION || instance.isEmpty()) {
      scope =
          scope
              .withRaw(resource.id(), variableType(resource))
              .withAlias(resource.declared().name().orElse(resource.id()), resource.id());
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
    // The values of a Graph's defs are dyn, so there the check is left to the reconcile.
    if ((instance.isEmpty() || reads(source, excused)) && expression.type().isDynOrOptionalDyn()) {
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

  private StaticType variableType(ParsedResource resource) {
    StaticType object = objectType(resource);
    return resource.form().isList() ? StaticType.listOf(object) : object;
  }

  private StaticType objectType(ParsedResource resource) {
    return resource
        .kind()
        .map(kind -> StaticType.of(kind.schema()))
        .orElseGet(() -> valueTypes.getOrDefault(resource.id(), StaticType.dyn()));
  }
}
