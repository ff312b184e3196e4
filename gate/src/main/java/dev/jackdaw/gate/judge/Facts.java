package dev.jackdaw.gate.judge;

import static java.util.Objects.requireNonNull;

import dev.jackdaw.core.cel.Evaluation;
import dev.jackdaw.core.cel.Formula;
import dev.jackdaw.core.cel.value.Budget;
import dev.jackdaw.core.document.FieldPath;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.graph.Node;
import dev.jackdaw.core.plan.Outcome;
import dev.jackdaw.core.simulate.Simulation;
import dev.jackdaw.gate.policy.CannotDecide;
import dev.jackdaw.gate.policy.Policy;
import dev.jackdaw.gate.policy.Question;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * What a policy's expressions can know of one instance. Each part is worked out when it is first
 * read.
 */
final class Facts {
  private static final Pattern TAKES_FOR_ABSENT =
      Pattern.compile("has\\s*\\([\\s(]*variables|\\bvariables\\b(?!\\s*\\.\\s*\\w)");

  private final Policy policy;
  private final Subject subject;
  private final JsonNode context;
  private final ChangeSet changeSet;
  private final ObjectNode variables = Json.object();
  private final Map<String, CannotDecide> failures = new HashMap<>();
  private final Map<String, Simulation> simulations = new HashMap<>();

  Facts(Policy policy, Subject subject, JsonNode context, ChangeSet changeSet) {
    this.policy = policy;
    this.subject = subject;
    this.context = context;
    this.changeSet = changeSet;
  }

  Subject subject() {
    return subject;
  }

  JsonNode context() {
    return context;
  }

  boolean applies(Question question) {
    return question.appliesWhen().map(this::holds).orElse(true);
  }

  /** Throws {@link CannotDecide} if it has no value. */
  boolean holds(Formula formula) {
    return valueOf(formula).booleanValue();
  }

  /** A broken rule stays broken if its message fails. */
  String messageOf(Policy.Check check) {
    try {
      return check
          .messageExpression()
          .map(formula -> Json.text(valueOf(formula)))
          .orElse(check.message());
    } catch (CannotDecide e) {
      return "%s (its message failed: %s)".formatted(check.message(), e.getMessage());
    }
  }

  /** The numeric and boolean variables, so that a model does not have to compute them. */
  ObjectNode figures() {
    ObjectNode figures = Json.object();
    for (var variable : policy.variables().entrySet()) {
      try {
        figures.set(variable.getKey(), valueOf(variable.getValue()));
      } catch (CannotDecide _) {
        // It matters only to a rule that reads it.
      }
    }
    return figures.removeIf(value -> !value.isNumber() && !value.isBoolean());
  }

  /** As in a cluster, a variable that fails matters only where its value is needed. */
  private JsonNode valueOf(Formula formula) {
    List<String> needed = policy.variablesOf(List.of(formula));
    for (String name : needed) {
      if (!variables.has(name) && !failures.containsKey(name)) {
        try {
          variables.set(name, valueOf(requireNonNull(policy.variables().get(name))));
        } catch (CannotDecide e) {
          failures.put(name, e);
        }
      }
    }
    Optional<CannotDecide> cause =
        needed.stream().map(failures::get).filter(Objects::nonNull).findFirst();
    if (cause.isPresent() && TAKES_FOR_ABSENT.matcher(formula.source()).find()) {
      throw cause.get();
    }
    try {
      return evaluate(formula);
    } catch (CannotDecide e) {
      throw cause.orElse(e);
    }
  }

  private JsonNode evaluate(Formula formula) {
    var values = new HashMap<String, JsonNode>();
    formula.references().forEach(name -> values.put(name, bound(name, formula)));
    return switch (formula.evaluate(
        values::get, new Budget(changeSet.limits().evaluationBudget()))) {
      case Evaluation.Value(var value) -> value;
      case Evaluation.Pending(var missing) ->
          throw new CannotDecide("`%s` is absent".formatted(missing));
      case Evaluation.Failed(var why) -> throw new CannotDecide(why);
      case Evaluation.Omitted() -> throw new AssertionError("a policy cannot call omit()");
    };
  }

  private JsonNode bound(String name, Formula reader) {
    JsonNode none = Json.NODES.nullNode();
    return switch (name) {
      case Policy.OBJECT -> subject.now().object();
      case Policy.OLD_OBJECT ->
          subject.previous().<JsonNode>map(Subject.Version::object).orElse(none);
      case Policy.CHILDREN -> children(name, subject.now(), reader);
      case Policy.OLD_CHILDREN ->
          subject.previous().map(old -> children(name, old, reader)).orElse(Json.object());
      case Policy.INSTANCES -> Json.array().addAll(subject.peers());
      case Policy.CHANGES -> changes();
      case Policy.CONTEXT -> context;
      default -> variables;
    };
  }

  /** Throws for a resource that is waiting, which must not look like an excluded resource. */
  private JsonNode children(String variable, Subject.Version version, Formula reader) {
    if (version.isPinned()) {
      throw new CannotDecide(
          "`%s` cannot be rendered, since the instance is pinned to a revision"
              .formatted(variable));
    }
    Simulation simulation =
        simulations.computeIfAbsent(
            variable, _ -> changeSet.simulate(version.api(), version.object()));
    ObjectNode children = Json.object();
    List<String> ids = version.api().writtenResources().stream().map(Node::id).toList();
    for (String id : Policy.fieldsRead(reader, variable, ids)) {
      Node node = version.api().node(id).orElseThrow();
      if (!simulation.plan().outcome(id).isDecided()) {
        throw new CannotDecide(
            "`%s.%s` cannot be rendered: %s; use --observed to supply the objects that it waits for"
                .formatted(variable, id, simulation.plan().explain(node)));
      }
      List<ObjectNode> objects = simulation.manifestsOf(id);
      if (!(simulation.plan().outcome(id) instanceof Outcome.Excluded)) {
        children.set(id, node.form().isList() ? Json.array().addAll(objects) : objects.getFirst());
      }
    }
    return children;
  }

  /** Each field that is set, unset or edited, and all those that hold it. */
  private JsonNode changes() {
    JsonNode before = subject.previous().map(Subject.Version::object).orElse(Json.object());
    ArrayNode paths = Json.array();
    collect(FieldPath.ROOT, before, subject.now().object(), paths);
    return paths;
  }

  private static void collect(FieldPath at, JsonNode before, JsonNode after, ArrayNode paths) {
    var keys = new LinkedHashSet<>(after.propertyNames());
    keys.addAll(before.propertyNames());
    for (String key : keys) {
      if (!Json.same(before.path(key), after.path(key))) {
        paths.add(at.key(key).toString());
        collect(at.key(key), before.path(key), after.path(key), paths);
      }
    }
  }
}
