package dev.jackdaw.inspect.live;

import static java.util.stream.Collectors.toSet;

import dev.jackdaw.authoring.report.Words;
import dev.jackdaw.core.cel.Expression;
import dev.jackdaw.core.document.FieldPath;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.graph.Graph;
import dev.jackdaw.core.graph.Node;
import dev.jackdaw.core.plan.Cause;
import dev.jackdaw.core.plan.Outcome;
import dev.jackdaw.core.plan.Plan;
import dev.jackdaw.core.plan.SecretValues;
import dev.jackdaw.core.schema.ObjectRef;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The present values of the fields that an expression names. */
final class ExpressionValues {
  private static final String STEP =
      "\\.\\??(\\w++)(?!\\()|\\[\\??(?:(\\d{1,6})|'([^'\\\\]*)'|\"([^\"\\\\]*)\")]";
  private static final Pattern ONE_STEP = Pattern.compile(STEP);
  private static final Pattern PATH = Pattern.compile("(?<![\\w.'\"?])(\\w+)((?:" + STEP + ")++)");
  private static final Pattern THROUGH_RESOURCES = Pattern.compile("(?<![\\w.])resources\\.\\??");
  private static final int LONGEST = 100;

  private ExpressionValues() {}

  /** Of the expressions that made the resource's outcome what it is. */
  static List<String> ofNode(Node node, Plan plan, boolean isFedSecret) {
    Set<String> secret =
        plan.graph().nodes().stream().filter(Node::holdsSecret).map(Node::id).collect(toSet());
    Predicate<String> isSecret =
        name -> isFedSecret || secret.contains(name.equals(Graph.EACH) ? node.id() : name);
    var variables = new HashMap<>(plan.observed());
    List<Expression> expressions =
        switch (plan.outcome(node.id())) {
          case Outcome.Unready(var object, var condition, _) -> {
            variables
                .getOrDefault(node.id(), Json.array())
                .valueStream()
                .filter(item -> ObjectRef.of(node.type(), item).equals(object))
                .findFirst()
                .ifPresent(item -> variables.put(Graph.EACH, item));
            yield List.of(condition);
          }
          case Outcome.Waiting waiting -> List.of(waiting.expression());
          case Outcome.Excluded(Cause.NotIncluded(var condition)) -> List.of(condition);
          case Outcome.Failed(Cause.ExpressionFailed failed) -> List.of(failed.expression());
          default -> List.of();
        };
    var values = SecretValues.in(plan.graph(), plan.observed()::get);
    return expressions.stream()
        .flatMap(expression -> of(expression, variables, isSecret, values).stream())
        .toList();
  }

  /**
   * For example {@code db.status.phase = "Pending"}.
   *
   * @param secret whether a variable may hold a Secret's value
   */
  private static List<String> of(
      Expression expression,
      Map<String, JsonNode> variables,
      Predicate<String> secret,
      SecretValues values) {
    var readings = new LinkedHashSet<String>();
    for (MatchResult found :
        PATH.matcher(THROUGH_RESOURCES.matcher(expression.source()).replaceAll(""))
            .results()
            .toList()) {
      String name = String.valueOf(found.group(1));
      JsonNode variable = variables.get(name);
      if (variable != null && expression.references().contains(name)) {
        FieldPath path = parse(String.valueOf(found.group(2)));
        JsonNode value = path.in(variable);
        boolean hidden =
            (secret.test(name) && !isBookkeeping(path, value)) || holdsAny(values, value);
        readings.add(FieldPath.of(name).resolve(path) + describe(value, hidden));
      }
    }
    return List.copyOf(readings);
  }

  /** For example {@code names.database = "shop-db"}. */
  static List<String> ofDef(String id, JsonNode def, boolean isSecret, SecretValues values) {
    var readings = new ArrayList<String>();
    def.forEachEntry(
        (key, value) ->
            readings.add(id + "." + key + describe(value, isSecret || holdsAny(values, value))));
    return readings;
  }

  private static boolean holdsAny(SecretValues values, JsonNode value) {
    return !values.mask(Json.text(value)).equals(Json.text(value))
        || value.valueStream().anyMatch(inner -> holdsAny(values, inner));
  }

  /** A count or a flag that the cluster itself has set, such as a Deployment's ready replicas. */
  private static boolean isBookkeeping(FieldPath path, JsonNode value) {
    return (value.isNumber() || value.isBoolean())
        && (path.startsWith(FieldPath.of("status")) || path.startsWith(FieldPath.of("metadata")));
  }

  private static FieldPath parse(String steps) {
    FieldPath path = FieldPath.ROOT;
    for (MatchResult step : ONE_STEP.matcher(steps).results().toList()) {
      path =
          step.group(2) != null
              ? path.index(Integer.parseInt(step.group(2)))
              : path.key(
                  Stream.of(1, 3, 4)
                      .map(step::group)
                      .filter(Objects::nonNull)
                      .findFirst()
                      .orElseThrow());
    }
    return path;
  }

  private static String describe(JsonNode value, boolean hidden) {
    if (value.isMissingNode() || value.isNull()) {
      return " is not set";
    }
    return " = " + Words.cut(hidden ? SecretValues.MASK : brief(value).toString(), LONGEST);
  }

  /** Conditions are long, and only their types and statuses are usually tested. */
  private static JsonNode brief(JsonNode value) {
    if (!value.isArray()
        || value.isEmpty()
        || !value.valueStream().allMatch(item -> item.has("type") && item.has("status"))) {
      return value;
    }
    ObjectNode statuses = Json.object();
    value.forEach(
        condition -> statuses.set(Json.text(condition.path("type")), condition.path("status")));
    return statuses;
  }
}
