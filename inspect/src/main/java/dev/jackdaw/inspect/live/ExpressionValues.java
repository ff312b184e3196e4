package dev.jackdaw.inspect.live;

import static java.util.stream.Collectors.joining;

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
import java.util.Objects;
import java.util.function.BiPredicate;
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

  /** Of the expression that decided the outcome, as in {@code db.status.phase = "Pending"}. */
  static List<String> ofNode(Node node, Plan plan, BiPredicate<String, FieldPath> mayBeSecret) {
    var variables = new HashMap<>(plan.observed());
    Expression expression =
        switch (plan.outcome(node.id())) {
          case Outcome.Unready(var object, _, var readyWhen) -> {
            variables
                .getOrDefault(node.id(), Json.array())
                .valueStream()
                .filter(item -> ObjectRef.of(node.type(), item).equals(object))
                .findFirst()
                .ifPresent(item -> variables.put(Graph.EACH, item));
            yield plan.failuresOf(node).stream()
                .filter(failure -> failure.object().equals(object))
                .flatMap(failure -> failure.failWhen().stream())
                .findFirst()
                .or(() -> readyWhen)
                .orElse(null);
          }
          case Outcome.Waiting waiting -> waiting.expression();
          case Outcome.Excluded(Cause.NotIncluded(var condition)) -> condition;
          case Outcome.Failed(Cause.ExpressionFailed failed) -> failed.expression();
          default -> null;
        };
    if (expression == null) {
      return List.of();
    }
    var values = SecretValues.in(plan.graph(), plan.observed()::get);
    var readings = new LinkedHashSet<String>();
    String source = THROUGH_RESOURCES.matcher(expression.source()).replaceAll("");
    for (MatchResult found : PATH.matcher(source).results().toList()) {
      String name = String.valueOf(found.group(1));
      JsonNode variable = variables.get(name);
      if (variable != null && expression.references().contains(name)) {
        FieldPath path = parse(String.valueOf(found.group(2)));
        JsonNode value = path.in(variable);
        String id = name.equals(Graph.EACH) ? node.id() : name;
        boolean isSecret =
            mayBeSecret.test(id, path) || plan.node(id).filter(Node::holdsSecret).isPresent();
        boolean hidden = (isSecret && !isBookkeeping(path, value)) || holdsAny(values, value);
        readings.add(FieldPath.of(name).resolve(path) + describe(value, hidden));
      }
    }
    return List.copyOf(readings);
  }

  /** For example {@code names.database = "shop-db"}. */
  static List<String> ofDef(Node def, Plan plan, BiPredicate<String, FieldPath> mayBeSecret) {
    var values = SecretValues.in(plan.graph(), plan.observed()::get);
    var readings = new ArrayList<String>();
    for (var entry : plan.observed().getOrDefault(def.id(), Json.object()).properties()) {
      boolean hidden =
          mayBeSecret.test(def.id(), FieldPath.of(entry.getKey()))
              || def.holdsSecret()
              || holdsAny(values, entry.getValue());
      readings.add(def.id() + "." + entry.getKey() + describe(entry.getValue(), hidden));
    }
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
      String key = Stream.of(1, 3, 4).map(step::group).filter(Objects::nonNull).collect(joining());
      path = step.group(2) == null ? path.key(key) : path.index(Integer.parseInt(step.group(2)));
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
