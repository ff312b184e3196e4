package dev.jackdaw.gate.policy;

import com.google.common.collect.Maps;
import dev.jackdaw.authoring.workspace.Api;
import dev.jackdaw.core.cel.Formula;
import dev.jackdaw.core.cel.Scope;
import dev.jackdaw.core.cel.StaticType;
import dev.jackdaw.core.diagnostic.Code;
import dev.jackdaw.core.diagnostic.Diagnostic;
import dev.jackdaw.core.diagnostic.Findings;
import dev.jackdaw.core.document.Document;
import dev.jackdaw.core.document.FieldPath;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Place;
import dev.jackdaw.core.document.Yaml;
import dev.jackdaw.core.graph.Node;
import dev.jackdaw.core.schema.Catalog;
import dev.jackdaw.core.schema.KindSchema;
import dev.jackdaw.core.schema.ObjectMeta;
import dev.jackdaw.core.schema.Schema;
import dev.jackdaw.core.simpleschema.SimpleSchema;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Finds every mistake in a policy whose shape is right. */
final class PolicyCompiler {
  private static final String ADMISSION =
"""
request:
  type: object
  properties:
    operation: &text {type: string}
    userInfo: {type: object, properties: {username: *text, groups: &texts {type: array, items: *text}}}
params: {type: object, properties: {data: &map {type: object, additionalProperties: *text}}}
namespaceObject: {type: object, properties: {metadata: {type: object, properties: {name: *text, labels: *map, annotations: *map}}}}
""";

  private final Document document;
  private final Api api;
  private final Catalog kinds;
  private final Findings findings = new Findings();
  private final Map<String, StaticType> scope = new LinkedHashMap<>();
  private final Map<String, StaticType> clusterScope = new LinkedHashMap<>();

  PolicyCompiler(Document document, Api api, Catalog kinds) {
    this.document = document;
    this.api = api;
    this.kinds = kinds;
  }

  Policy compile() {
    Schema context = context();
    declare(context);
    SequencedMap<String, Formula> variables = variables(named("variables"));
    List<Policy.HardRule> rules = named("rules").stream().flatMap(at -> rule(at).stream()).toList();
    var ofQuestions = new QuestionCompiler(document, at -> formula(at, scope, "bool"), findings);
    List<Question> questions = named("questions").stream().map(ofQuestions::compile).toList();
    if (at(FieldPath.of("rules")).isEmpty()
        && questions.isEmpty()
        && !document.root().has("namespaces")) {
      findings.error(
          Code.MISSING_FIELD,
          new Place.Key(FieldPath.of("guards")),
          "a policy with no rule and no question would allow everything");
    }
    if (!questions.isEmpty() && !document.root().has("model")) {
      findings.error(
          Code.MISSING_FIELD, new Place.Key(FieldPath.of("questions")), "questions need a `model`");
    }
    Map<String, StaticType> ofContext = Map.of(Policy.CONTEXT, StaticType.of(context));
    var parameters = new LinkedHashMap<String, Formula>();
    FieldPath cluster = FieldPath.of("cluster");
    for (String name : at(cluster.key("parameters")).propertyNames()) {
      formula(cluster.key("parameters").key(name), ofContext, "string")
          .ifPresent(value -> parameters.put(name, value));
    }
    Optional<Formula> ceiling = formula(cluster.key("gpus").key("ceiling"), ofContext, "int");
    Optional<Policy.Namespaces> namespaces = namespaces(ofContext);
    CannotDecide.check(document, findings.errors());
    return new Policy(
        document,
        api,
        context,
        variables,
        rules,
        questions,
        namespaces,
        deletions(),
        parameters,
        ceiling);
  }

  /** The variables of the expression at this path. The policy may have any shape. */
  Scope scopeAt(FieldPath path) {
    declare(context());
    var _ = variables(named("variables").stream().takeWhile(at -> !path.startsWith(at)).toList());
    Map<String, StaticType> variables;
    if (path.startsWith(FieldPath.of("namespaces")) || path.startsWith(FieldPath.of("cluster"))) {
      variables = Maps.filterKeys(scope, Policy.CONTEXT::equals);
    } else {
      variables = path.steps().contains(new FieldPath.Key("cluster")) ? clusterScope : scope;
    }
    Scope all = Scope.empty();
    for (var variable : variables.entrySet()) {
      all = all.withInstance(variable.getKey(), variable.getValue());
    }
    return all;
  }

  private Optional<Policy.Namespaces> namespaces(Map<String, StaticType> ofContext) {
    FieldPath at = FieldPath.of("namespaces");
    return formula(at.key("expression"), ofContext, "list(string)")
        .map(
            expression ->
                new Policy.Namespaces(
                    expression,
                    at(at.key("clusterScoped")).booleanValue(false),
                    Json.texts(at(at.key("reviewers")))));
  }

  /** Always names a reviewer, because a review with no reviewers would count as approved. */
  private Policy.Deletions deletions() {
    JsonNode given = document.root().path("deletions");
    Stream<JsonNode> sections =
        given.has("reviewers")
            ? Stream.of(given)
            : Stream.of(
                    document.root().path("rules").valueStream(),
                    document.root().path("questions").valueStream(),
                    Stream.of(document.root().path("namespaces")))
                .flatMap(section -> section);
    return new Policy.Deletions(
        Verdict.valueOf(given.path("verdict").stringValue("review").toUpperCase(Locale.ROOT)),
        sections.flatMap(one -> Json.texts(one.path("reviewers")).stream()).distinct().toList());
  }

  private Schema context() {
    var own = new Findings();
    ObjectNode schema =
        SimpleSchema.toOpenApi(
            Json.object().set("spec", document.root().path("context")), FieldPath.ROOT, own);
    // SimpleSchema reports its errors under `spec`, so they are moved to `context`.
    for (Diagnostic error : own.errors()) {
      List<FieldPath.Step> steps = error.at().path().steps();
      FieldPath at = FieldPath.of("context").resolve(new FieldPath(steps.subList(1, steps.size())));
      findings.error(
          new Diagnostic(error.code(), new Place.Value(at), error.message(), error.hint()));
    }
    return Schema.of(schema);
  }

  private void declare(Schema context) {
    ObjectNode schema = (ObjectNode) api.kind().schema().json().deepCopy();
    schema.withObjectProperty("properties").set("metadata", ObjectMeta.SCHEMA).remove("status");
    StaticType instance = StaticType.of(Schema.of(schema));
    var children = new LinkedHashMap<String, StaticType>();
    for (Node node : api.writtenResources()) {
      Optional<Schema> known = kinds.find(node.type().kind()).map(KindSchema::schema);
      StaticType one = known.map(StaticType::of).orElse(StaticType.dyn());
      children.put(node.id(), node.form().isList() ? StaticType.listOf(one) : one);
    }
    Stream.of(Policy.OBJECT, Policy.OLD_OBJECT).forEach(name -> clusterScope.put(name, instance));
    scope.putAll(clusterScope);
    Stream.of(Policy.CHILDREN, Policy.OLD_CHILDREN)
        .forEach(name -> scope.put(name, StaticType.objectOf(Policy.CHILDREN, children)));
    scope.put(Policy.INSTANCES, StaticType.listOf(instance));
    scope.put(
        Policy.CHANGES,
        StaticType.listOf(StaticType.of(Schema.of(Json.object().put("type", "string")))));
    scope.put(Policy.CONTEXT, StaticType.of(context));
    Yaml.parse(ADMISSION)
        .getFirst()
        .forEachEntry((name, shape) -> clusterScope.put(name, StaticType.of(Schema.of(shape))));
  }

  /** A variable is available in a cluster only if it reads nothing about the pull request. */
  private SequencedMap<String, Formula> variables(List<FieldPath> declared) {
    var variables = new LinkedHashMap<String, Formula>();
    var types = new LinkedHashMap<String, StaticType>();
    var clusterTypes = new LinkedHashMap<String, StaticType>();
    for (FieldPath at : declared) {
      String name = text(at.key("name"));
      Optional<Formula> formula = formula(at.key("expression"), scope, "");
      StaticType type = formula.map(Formula::type).orElse(StaticType.dyn());
      if (formula.isPresent()) {
        variables.put(name, formula.get());
        var place = new Place.Value(at.key("expression"));
        type.unstorablePart()
            .ifPresent(
                part ->
                    findings.error(Code.TYPE_MISMATCH, place, "a variable cannot hold a " + part));
      }
      if (formula.isEmpty()
          || (clusterScope.keySet().containsAll(formula.get().references())
              && clusterTypes
                  .keySet()
                  .containsAll(
                      Policy.fieldsRead(formula.get(), Policy.VARIABLES, types.keySet())))) {
        clusterTypes.put(name, type);
      }
      types.put(name, type);
      scope.put(
          Policy.VARIABLES, StaticType.objectOf(Policy.VARIABLES, new LinkedHashMap<>(types)));
      clusterScope.put(
          Policy.VARIABLES,
          StaticType.objectOf(Policy.VARIABLES, new LinkedHashMap<>(clusterTypes)));
    }
    return variables;
  }

  private Optional<Policy.HardRule> rule(FieldPath at) {
    if (!at(at).has("message") && !at(at).has("messageExpression")) {
      findings.error(
          Code.MISSING_FIELD,
          new Place.Value(at.key("name")),
          "a rule needs a `message` or a `messageExpression`");
    }
    String name = text(at.key("name"));
    String message = at(at.key("message")).stringValue("the rule %s is broken".formatted(name));
    Optional<Policy.Check> given = check(at.key("cluster"), clusterScope, message, findings);
    Optional<Policy.Check> own = check(at, scope, message, findings);
    Optional<Policy.Check> inCluster =
        given.or(() -> check(at, clusterScope, message, new Findings()));
    return own.map(
        check -> new Policy.HardRule(name, check, Json.texts(at(at.key("reviewers"))), inCluster));
  }

  private Optional<Policy.Check> check(
      FieldPath at, Map<String, StaticType> variables, String fallback, Findings mistakes) {
    Optional<Formula> message = formula(at.key("messageExpression"), variables, "string", mistakes);
    return formula(at.key("expression"), variables, "bool", mistakes)
        .map(
            expression ->
                new Policy.Check(expression, at(at.key("message")).stringValue(fallback), message));
  }

  private Optional<Formula> formula(FieldPath at, Map<String, StaticType> variables, String type) {
    return formula(at, variables, type, findings);
  }

  /** Empty if it is absent or wrong. An empty type allows any. */
  private Optional<Formula> formula(
      FieldPath at, Map<String, StaticType> variables, String type, Findings mistakes) {
    Optional<Formula> formula =
        at(at).stringValueOpt().flatMap(source -> Formula.compile(source, at, variables, mistakes));
    if (formula.isEmpty() || type.isEmpty() || formula.get().type().toString().equals(type)) {
      return formula;
    }
    String message =
        "this must be of type %s, and is of type %s".formatted(type, formula.get().type());
    mistakes.error(Code.TYPE_MISMATCH, new Place.Value(at), message);
    return Optional.empty();
  }

  /** The items of a list, whose names must differ. */
  private List<FieldPath> named(String list) {
    List<FieldPath> items =
        IntStream.range(0, document.root().path(list).size())
            .mapToObj(FieldPath.of(list)::index)
            .toList();
    var seen = new HashSet<String>();
    for (FieldPath item : items) {
      if (!seen.add(text(item.key("name")))) {
        String message = "another of the %s has this name".formatted(list);
        findings.error(Code.INVALID_NAME, new Place.Value(item.key("name")), message);
      }
    }
    return items;
  }

  private JsonNode at(FieldPath path) {
    return path.in(document.root());
  }

  private String text(FieldPath path) {
    return Json.text(at(path));
  }
}
