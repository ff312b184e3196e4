package dev.jackdaw.gate.policy;

import static java.util.stream.Collectors.joining;

import dev.jackdaw.authoring.workspace.Api;
import dev.jackdaw.authoring.workspace.Problem;
import dev.jackdaw.authoring.workspace.Workspace;
import dev.jackdaw.core.admission.ShapeCheck;
import dev.jackdaw.core.cel.Evaluation;
import dev.jackdaw.core.cel.Formula;
import dev.jackdaw.core.cel.value.Budget;
import dev.jackdaw.core.diagnostic.Code;
import dev.jackdaw.core.diagnostic.Diagnostic;
import dev.jackdaw.core.document.Document;
import dev.jackdaw.core.document.FieldPath;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.ParsedFile;
import dev.jackdaw.core.schema.Defaults;
import dev.jackdaw.core.schema.GroupKind;
import dev.jackdaw.core.schema.Schema;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * A policy that has no mistakes.
 *
 * @param api that of the guarded kind
 * @param variables each may read those before it
 * @param parameters what the cluster is told of each namespace's context
 */
public record Policy(
    Document document,
    Api api,
    Schema context,
    SequencedMap<String, Formula> variables,
    List<HardRule> rules,
    List<Question> questions,
    Optional<Namespaces> namespaces,
    Deletions deletions,
    Map<String, Formula> parameters,
    Optional<Formula> gpuCeiling) {
  public static final String OBJECT = "object";
  public static final String OLD_OBJECT = "oldObject";
  public static final String CHILDREN = "children";
  public static final String OLD_CHILDREN = "oldChildren";
  public static final String CHANGES = "changes";
  public static final String INSTANCES = "instances";
  public static final String CONTEXT = "context";
  static final String VARIABLES = "variables";

  /** An expression that must hold, and what to say if it does not. */
  public record Check(Formula expression, String message, Optional<Formula> messageExpression) {
    public List<Formula> formulas() {
      return Stream.concat(Stream.of(expression), messageExpression.stream()).toList();
    }
  }

  /** A rule that no model can overrule. */
  public record HardRule(
      String name, Check check, List<String> reviewers, Optional<Check> inCluster) {}

  /**
   * Where a change may add, edit or remove objects.
   *
   * @param clusterScoped whether the files may also change objects that are in no namespace
   */
  public record Namespaces(Formula expression, boolean clusterScoped, List<String> reviewers) {
    public List<String> allowedIn(JsonNode context) {
      return Json.texts(valueOf(expression, context));
    }
  }

  /** The verdict for a change that may delete data. */
  public record Deletions(Verdict verdict, List<String> reviewers) {}

  /** Evaluates a formula that reads only the context. Throws {@link CannotDecide} if it fails. */
  public static JsonNode valueOf(Formula formula, JsonNode context) {
    Evaluation result = formula.evaluate(_ -> context, new Budget(Budget.DEFAULT_UNITS));
    if (result instanceof Evaluation.Value(var value)) {
      return value;
    }
    throw new CannotDecide(
        "`%s` cannot be evaluated: %s"
            .formatted(
                formula.source(),
                result instanceof Evaluation.Failed(var why)
                    ? why
                    : "the context lacks a field that it reads"));
  }

  public static GroupKind guardedBy(Document policy) {
    return new GroupKind(
        Json.text(policy.root().at("/guards/group")), Json.text(policy.root().at("/guards/kind")));
  }

  /** What the gate would refuse the policy for. */
  public static List<Problem> mistakesIn(Document document, Workspace workspace) {
    try {
      var file = new ParsedFile(List.of(document), List.of());
      var _ = of(GateFileFormat.POLICY.check(document.file(), file), workspace);
      return List.of();
    } catch (CannotDecide refusal) {
      return refusal.problems();
    }
  }

  /** Throws {@link CannotDecide} if it has mistakes, or its kind has no definition. */
  public static Policy of(Document document, Workspace workspace) {
    GroupKind kind = guardedBy(document);
    Api api = workspace.apisByKind().get(kind);
    if (api == null) {
      String message = "no definition makes the kind " + kind;
      Problem problem =
          Problem.in(document, Code.NO_DEFINITION, FieldPath.of("guards", "kind"), message)
              .withHint("add it to the paths, or give --definitions PATH or --kubeconfig FILE");
      throw new CannotDecide("the guarded kind has no definition", List.of(problem));
    }
    return new PolicyCompiler(document, api, workspace.kinds()).compile();
  }

  /**
   * Those of the names that the formula may read from a variable. If it takes that whole, it may
   * read any.
   */
  public static List<String> fieldsRead(
      Formula formula, String variable, Collection<String> names) {
    if (!formula.references().contains(variable)) {
      return List.of();
    }
    List<String> read =
        Pattern.compile("(?<![\\w.])" + variable + "\\b(?:\\s*\\.\\s*\\??\\s*(\\w+))?")
            .matcher(formula.source())
            .results()
            .map(use -> Objects.requireNonNullElse(use.group(1), ""))
            .toList();
    return names.stream().filter(name -> read.contains("") || read.contains(name)).toList();
  }

  public String name() {
    return Json.text(document.root().path("name"));
  }

  /** The names of the variables that these need, in the order declared. */
  public List<String> variablesOf(List<Formula> formulas) {
    var needed = new HashSet<String>();
    formulas.forEach(formula -> needed.addAll(fieldsRead(formula, VARIABLES, variables.keySet())));
    for (var variable : variables.reversed().entrySet()) {
      if (needed.contains(variable.getKey())) {
        needed.addAll(fieldsRead(variable.getValue(), VARIABLES, variables.keySet()));
      }
    }
    return variables.keySet().stream().filter(needed::contains).toList();
  }

  /** The context with its defaults. Throws {@link CannotDecide} if it does not fit. */
  public JsonNode checkedContext(Optional<Document> given) {
    JsonNode value = given.map(Document::root).orElse(Json.object()).deepCopy();
    List<Diagnostic> mistakes = mistakesInContext(value);
    given.ifPresent(file -> CannotDecide.check(file, mistakes));
    if (!mistakes.isEmpty()) {
      throw new CannotDecide(
          "give --context-file: "
              + mistakes.stream().map(Diagnostic::message).collect(joining("; ")));
    }
    return value;
  }

  /** Fills in the defaults too. */
  public List<Diagnostic> mistakesInContext(JsonNode value) {
    var _ = Defaults.apply(value, context);
    return ShapeCheck.whole(value, context, "the context");
  }
}
