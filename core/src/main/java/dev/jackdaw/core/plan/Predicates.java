package dev.jackdaw.core.plan;

import dev.jackdaw.core.cel.Bindings;
import dev.jackdaw.core.cel.Expression;
import dev.jackdaw.core.cel.value.Budget;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.graph.Graph;
import dev.jackdaw.core.graph.HealthRules;
import dev.jackdaw.core.graph.Node;
import dev.jackdaw.core.graph.Policies;
import dev.jackdaw.core.graph.Template;
import dev.jackdaw.core.schema.ObjectRef;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Judges a resource's inclusion, and whether its objects are ready or have failed. */
record Predicates(Graph graph, Bindings bindings, Budget budget, Excuses excuses) {

  /** The resources that must be ready before a resource's inclusion can be judged. */
  List<String> inclusionNeeds(Node node) {
    return node.includeWhen().stream()
        .flatMap(condition -> condition.references().stream())
        .filter(name -> graph.isGraphKind() || !name.equals(Graph.INSTANCE))
        // A nested graph has a value before all its members do.
        .flatMap(
            name ->
                Stream.concat(
                    Stream.of(name),
                    node.dependencies().stream().filter(id -> id.startsWith(name + "."))))
        .toList();
  }

  /** What keeps the resource out of this reconcile, if anything does. */
  Optional<Outcome> exclusion(Node node) {
    for (Expression condition : node.includeWhen()) {
      switch (test("includeWhen", condition, bindings)) {
        case Attempt.Got<Boolean>(var holds) -> {
          if (!holds) {
            return Optional.of(new Outcome.Excluded(new Cause.NotIncluded(condition)));
          }
        }
        case Attempt.Stopped<Boolean>(Outcome.Waiting waiting)
            when readsOnlyInstance(condition) -> {
          // No other object will ever supply the value, so waiting would not help.
          return Optional.of(
              new Outcome.Failed(
                  new Cause.ExpressionFailed(
                      "includeWhen", condition, waiting.missing() + " is not set")));
        }
        case Attempt.Stopped<Boolean>(var outcome) -> {
          return Optional.of(outcome);
        }
      }
    }
    return Optional.empty();
  }

  /** What a resource comes to, once all its objects have been observed. */
  record Verdict(Outcome outcome, List<ObjectFailure> failures) {}

  Verdict judge(Node node, List<ObjectNode> objects) {
    Outcome outcome = new Outcome.Ready();
    var failures = new ArrayList<ObjectFailure>();
    for (ObjectNode object : objects) {
      var subject =
          new Subject(
              graph,
              node,
              node.refOf(object),
              Renderer.bind(bindings, node.form().isList() ? Graph.EACH : node.id(), object),
              healthOf(node, object));
      Optional<ObjectFailure> declared;
      switch (declaredFailure(subject)) {
        case Attempt.Got<Optional<ObjectFailure>>(var found) -> declared = found;
        case Attempt.Stopped<Optional<ObjectFailure>>(var fault) -> {
          return new Verdict(fault, List.of());
        }
      }
      declared.or(subject::builtInFailure).ifPresent(failures::add);
      if (outcome.isDone()) {
        outcome =
            declared
                .<Outcome>map(one -> new Outcome.Unready(one.object(), one.why(), Optional.empty()))
                .or(() -> unmetReadyWhen(subject))
                .or(() -> unmetAuto(subject))
                .orElse(outcome);
      }
    }
    return new Verdict(
        outcome, outcome instanceof Outcome.Failed ? List.of() : List.copyOf(failures));
  }

  /** A create-only object is not replaced, so its last status counts while it is being deleted. */
  private static Health healthOf(Node node, ObjectNode object) {
    if (node.isDef()) {
      return new Health.Ready();
    }
    return Metadata.of(object).isTerminating()
            && node.policies().update() != Policies.Update.CREATE_ONLY
        ? new Health.Progressing("it is being deleted")
        : StatusRules.judge(
            node.refOf(object).type().kind().groupKind(), node.health().style(), object);
  }

  /** One object that is being judged. */
  private record Subject(Graph graph, Node node, ObjectRef ref, Bindings scope, Health health) {
    Optional<ObjectFailure> builtInFailure() {
      if (node.health().builtInFailures() && health instanceof Health.Failed(var report)) {
        String why = "%s reports %s".formatted(ref, quote(report));
        return Optional.of(new ObjectFailure(ref, why, Optional.empty()));
      }
      return Optional.empty();
    }

    /** An operator that is given only a Secret's name reads it, and may quote it in its status. */
    private String quote(Health.Report report) {
      return SecretValues.upstreamOf(node, graph, scope).mask(report.text(node.holdsSecret()));
    }

    /** The instance's readers may have no right to a referenced object, so it is not quoted. */
    Outcome.Unready unready(String what, Optional<Expression> readyWhen) {
      String reason =
          health
              .ownReason()
              .filter(_ -> node.form().isWritten() || node.health().auto())
              .map(report -> ". It reports " + quote(report))
              .orElse("");
      return new Outcome.Unready(
          ref, "%s is not ready: %s%s".formatted(ref, what, reason), readyWhen);
    }
  }

  /** A {@code when} that lacks its data does not hold, since nothing has been reported yet. */
  private Attempt<Optional<ObjectFailure>> declaredFailure(Subject subject) {
    for (HealthRules.FailWhen rule : subject.node().health().failWhen()) {
      switch (test("failWhen", rule.when(), subject.scope())) {
        case Attempt.Got<Boolean>(var holds) when holds -> {
          String why = "%s: %s".formatted(subject.ref(), messageOf(rule, subject.scope()));
          return Attempt.of(
              Optional.of(new ObjectFailure(subject.ref(), why, Optional.of(rule.when()))));
        }
        case Attempt.Stopped<Boolean>(Outcome.Failed fault) -> {
          return new Attempt.Stopped<>(fault);
        }
        case Attempt.Got<Boolean> _, Attempt.Stopped<Boolean> _ -> {}
      }
    }
    return Attempt.of(Optional.empty());
  }

  /** A message that has no value must not hide the failure. */
  private String messageOf(HealthRules.FailWhen rule, Bindings scope) {
    String message =
        switch (rule.message().orElse(null)) {
          case Template.Literal(var text) -> Json.text(text);
          case Template.Computed(var path, var expression)
              when Attempt.evaluate(path, expression, scope, budget)
                  instanceof Attempt.Got<JsonNode>(var text) ->
              Json.text(text);
          case null, default -> "";
        };
    return message.isBlank()
        ? "failWhen %s is true".formatted(rule.when().source())
        : message.strip();
  }

  private Optional<Outcome> unmetReadyWhen(Subject subject) {
    for (Expression condition : subject.node().readyWhen()) {
      long absences = budget.absences();
      String complaint;
      boolean lacksData;
      switch (test("readyWhen", condition, subject.scope())) {
        case Attempt.Got<Boolean>(var holds) when holds -> {
          continue;
        }
        case Attempt.Got<Boolean> _ -> {
          complaint = "is false";
          lacksData = budget.absences() > absences;
        }
        case Attempt.Stopped<Boolean>(Outcome.Waiting waiting) -> {
          complaint = "reads %s, which is not set".formatted(waiting.missing());
          lacksData = true;
        }
        case Attempt.Stopped<Boolean>(var outcome) -> {
          return Optional.of(outcome);
        }
      }
      Outcome.Unready unready =
          subject.unready(
              "readyWhen %s %s".formatted(condition.source(), complaint), Optional.of(condition));
      if (!(lacksData && excuses.excuse(unready, true))) {
        return Optional.of(unready);
      }
    }
    return Optional.empty();
  }

  private Optional<Outcome> unmetAuto(Subject subject) {
    if (!subject.node().health().auto()) {
      return Optional.empty();
    }
    Optional<String> awaited =
        switch (subject.health()) {
          case Health.Ready _ -> Optional.empty();
          case Health.Unreported _ -> Optional.of("it has no status yet");
          case Health.Progressing(var what, _) -> Optional.of(what);
          case Health.Failed _ -> Optional.of("it has failed");
        };
    return awaited
        .map(what -> subject.unready(what, Optional.empty()))
        .filter(unready -> !excuses.excuse(unready, subject.health() instanceof Health.Unreported))
        .map(Outcome.class::cast);
  }

  private boolean readsOnlyInstance(Expression expression) {
    return !graph.isGraphKind()
        && expression.references().stream().allMatch(Graph.INSTANCE::equals);
  }

  /** An empty optional, which arrives as null, counts as false. */
  private Attempt<Boolean> test(String where, Expression condition, Bindings scope) {
    return Attempt.evaluate(where, condition, scope, budget)
        .then(
            (JsonNode value) ->
                (value.isBoolean() || value.isNull())
                    ? Attempt.of(value.booleanValue(false))
                    : Attempt.failed(
                        "%s: %s did not give a bool".formatted(where, condition.source())));
  }
}
