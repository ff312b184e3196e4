package dev.jackdaw.core.diagnostic;

import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** The kinds of mistake. Scripts match on {@link #id()}, so a code is never renamed. */
public enum Code {
  // Files.
  SYNTAX("A file is not valid YAML or JSON"),
  LIMIT_EXCEEDED("The input is past a stated limit"),
  NOTHING_TO_CHECK("The paths hold no definition"),
  UNSERVED_KIND("A definition, instance or CRD has a group, version or kind that is not served"),
  DUPLICATE_DEFINITION("Two definitions have the same name or make the same CRD"),
  NOT_PORTABLE("kro would refuse what Jackdaw accepts"),

  // Shapes.
  UNKNOWN_FIELD("A field does not exist"),
  MISSING_FIELD("A required field is absent"),
  TYPE_MISMATCH("A value or an expression has the wrong type"),
  INVALID_VALUE("A value breaks a rule of its field"),
  RULE_FAILED("A value breaks a CEL rule of its field"),
  INVALID_CRD("An API server would refuse the generated CRD"),
  SCHEMA_NOT_FOUND("No schema is known for a kind"),

  // Expressions.
  EXPRESSION_SYNTAX("An expression does not parse"),
  UNKNOWN_IDENTIFIER("An expression names something that is not in scope"),
  UNKNOWN_FUNCTION("An expression calls a function that does not exist"),

  // Definitions.
  UNKNOWN_TYPE("A field's type is neither built in nor declared"),
  INVALID_MARKER("A marker is malformed, unknown, or wrong for its field"),
  INVALID_RESOURCE("A resource is not a manifest that a definition can contain"),
  MISPLACED_EXPRESSION("An expression is missing, or is not allowed in this form or place"),
  INVALID_NAME("A kind, id or iterator has a name that is not allowed"),
  CYCLE("Resources or types depend on each other in a cycle"),
  UNMAPPED_FIELD("A field of a previous version does not convert to the newest version, or back"),

  // Rendering and testing.
  NO_DEFINITION("An instance has no definition among the files"),
  RENDER_FAILED("A resource or a status cannot be computed for an instance"),
  CONVERSION_FAILED("An instance's file cannot be rewritten to the newest version"),
  TEST_FAILED("A test's expectation is not met"),

  // Warnings, which must come last.
  SELECTOR_MATCHES_NOTHING("A selector matches no pod in the definition"),
  SELECTOR_TOO_WIDE("A selector matches pods that it should not"),
  REPLICAS_CONTESTED("A template sets the count that an autoscaler manages"),
  DANGLING_REFERENCE("A field names an object that nothing makes"),
  MISSING_EDGE("A field repeats another resource's name instead of reading it"),
  SANDBOX_KILLS_WORKLOAD("A Tetragon policy kills the workload that it guards"),
  TENANT_CHOSEN_HOST("An input chooses a host or an ingress class"),
  CATCH_ALL_ROUTE("A route on a shared gateway matches the same requests for every instance"),
  SHARED_NAME("Two instances can give an object the same name"),
  UNSTABLE_NAME("A name changes whenever the instance is written"),
  BARE_NAME("An object that holds data has exactly the instance's name"),
  EDITABLE_IDENTITY(
      "An editable input sets an immutable field, or the name of an object that holds data"),
  UNRETAINED_DATA("Data is destroyed with the instance"),
  MISSING_PRUNE_POLICY(
      "A resource whose deletion needs approval depends on a selector, and has no prunePolicy"),
  ROLLOUT_BLIND_READINESS("A Deployment stays ready through a rollout that fails"),
  CROSSED_BOUNDS("Inputs can put a minimum above its maximum"),
  UNUSED_INPUT("Nothing reads an input"),
  UNGUARDED_INPUT("An expression needs an input that an instance may omit"),
  EXPOSED_SECRET("A credential is published, or can be computed"),
  UNCLOSED_EXPRESSION("An expression never closes, and so is text"),
  DROPPED_WHEN_EMPTY("An expression needs a map or list that is dropped while it is empty"),
  DOUBTFUL_TYPE("A result cannot fit its field, though kro accepts it"),
  WEAK_SECRET("A credential comes from random.seededString"),
  UNCHECKED_KIND("A resource is not checked, because no schema is known for its deferred kind"),
  LOSSY_VERSION("A write through a previous version drops the fields that it lacks"),
  DEPRECATED_VERSION("An instance is written in a deprecated version"),
  DOUBTFUL_COMPOSITION("A Composition is valid, but is unlikely to do what was meant");

  private final String summary;

  Code(String summary) {
    this.summary = summary;
  }

  public String id() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  public String summary() {
    return summary;
  }

  public boolean isWarning() {
    return compareTo(SELECTOR_MATCHES_NOTHING) >= 0;
  }

  public String severity() {
    return isWarning() ? "warning" : "error";
  }

  /** The rules of {@code lint}. */
  public static List<Code> warnings() {
    return Stream.of(values()).filter(Code::isWarning).toList();
  }
}
