package dev.jackdaw.authoring.lint;

import dev.jackdaw.core.cel.Term;
import dev.jackdaw.core.crd.InstanceRules;
import dev.jackdaw.core.diagnostic.Code;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.schema.KubernetesTypes;
import dev.jackdaw.core.schema.Schema;
import dev.jackdaw.core.simulate.ImmutableFields;
import java.util.Comparator;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Counts of replicas: who sets them, their bounds, and which of them show readiness. */
record ScalingRules(LintContext context) {
  private static final Pattern MINIMUM = Pattern.compile("min(imum)?([A-Z].*)?");
  private static final Set<String> ROLLOUT_SIGNS =
      Set.of("updatedReplicas", "Progressing", "NewReplicaSetAvailable");
  private static final Set<String> AVAILABILITY_SIGNS =
      Set.of("availableReplicas", "readyReplicas", "Available");

  void check() {
    for (Resource scaler : context.written("HorizontalPodAutoscaler.autoscaling")) {
      checkContestedReplicas(scaler);
    }
    context.resources().stream()
        .filter(resource -> resource.groupKind().equals("Deployment.apps"))
        .forEach(deployment -> checkReadiness(deployment));
    for (Resource resource : context.written()) {
      resource.manifest().all().forEach(holder -> checkBounds(resource, holder));
    }
  }

  private void checkContestedReplicas(Resource scaler) {
    TermLocation target = scaler.at("spec.scaleTargetRef");
    for (Resource workload : context.written()) {
      TermLocation replicas = workload.at("spec.replicas");
      if (workload.kind().equals(target.key("kind").text())
          && workload.name().term().equals(target.key("name").term())
          && workload.at("spec").term() instanceof Term.Fields
          && !workload.leavesAlone(replicas)
          && mayBeSetWith(replicas.term(), scaler)
          && !excludeEachOther(workload, scaler)) {
        context.warn(
            Code.REPLICAS_CONTESTED,
            replicas,
            "`%s` scales this workload, but the controller will undo every replica count that it sets"
                .formatted(scaler.id()),
            "add `ignoreFields: [spec.replicas]` to `%s`, or leave the field out"
                .formatted(workload.id()));
      }
    }
  }

  /**
   * A choice between a count and none is taken to follow the autoscaler, unless it is known to go
   * the other way.
   */
  private static boolean mayBeSetWith(Term replicas, Resource scaler) {
    if (replicas instanceof Term.Call(var function, var choice)
        && function.equals(Term.CHOICE)
        && scaler.includeWhen().stream()
            .anyMatch(condition -> condition.term().equals(choice.getFirst()))) {
      return mayBeSetWith(choice.get(1), scaler);
    }
    return !replicas.alternatives().contains(new Term.Absent());
  }

  /** Two different conditions on one input are taken to be opposites. */
  private static boolean excludeEachOther(Resource one, Resource other) {
    return one.includeWhen().stream()
        .map(TermLocation::term)
        .anyMatch(
            own ->
                other.includeWhen().stream()
                    .map(TermLocation::term)
                    .anyMatch(theirs -> !own.equals(theirs) && own.reads().equals(theirs.reads())));
  }

  private void checkReadiness(Resource deployment) {
    if (deployment.node().health().auto()
        || deployment.readyWhen().stream()
            .anyMatch(condition -> mentions(condition, ROLLOUT_SIGNS))) {
      return;
    }
    for (TermLocation condition : deployment.readyWhen()) {
      if (mentions(condition, AVAILABILITY_SIGNS)) {
        context.warn(
            Code.ROLLOUT_BLIND_READINESS,
            condition,
            "the old pods count as available, so this stays true through a rollout that fails",
            "also compare `status.updatedReplicas`, and `status.observedGeneration` with `metadata.generation`");
        return;
      }
    }
  }

  private static boolean mentions(TermLocation condition, Set<String> words) {
    return condition.term().within(Term::parts).stream()
        .flatMap(
            term ->
                term instanceof Term.Read read ? read.path().stream() : Stream.of(term.constant()))
        .anyMatch(words::contains);
  }

  private void checkBounds(Resource resource, TermLocation holder) {
    if (!(holder.term() instanceof Term.Fields(var entries, _))) {
      return;
    }
    for (String key : entries.keySet().stream().filter(MINIMUM.asMatchPredicate()).toList()) {
      String opposite = "max" + key.substring("min".length());
      Term floor = holder.key(key).term();
      Term ceiling = holder.key(opposite).term();
      if (mayCross(floor, ceiling, context.inputs())
          && resource.includeWhen().stream()
              .noneMatch(condition -> condition.term().reads().containsAll(floor.reads()))) {
        context.warn(
            Code.CROSSED_BOUNDS,
            holder.key(key),
            "an instance can make `%s` greater than `%s`; the instance is then accepted, and fails only at this resource"
                .formatted(key, opposite),
            "compare them in a rule in `validations`, or use the smaller of the two here");
      }
    }
  }

  private static boolean mayCross(Term floor, Term ceiling, InputFields inputs) {
    if (floor instanceof Term.Read low
        && ceiling instanceof Term.Read high
        && (low.equals(high) || inputs.isRuledWith(low, high))) {
      return false;
    }
    // Nobody asks for at most nothing, so an unbounded ceiling is taken to start at 1.
    Optional<Double> highest = extreme(floor, inputs, "maximum", Double.POSITIVE_INFINITY);
    Optional<Double> lowest = extreme(ceiling, inputs, "minimum", 1);
    return (floor instanceof Term.Read || ceiling instanceof Term.Read)
        && highest.isPresent()
        && lowest.isPresent()
        && highest.get() > lowest.get();
  }

  private static Optional<Double> extreme(
      Term term, InputFields inputs, String keyword, double unbounded) {
    if (term instanceof Term.Constant(var value)) {
      return Optional.of(value).filter(JsonNode::isNumber).map(JsonNode::asDouble);
    }
    JsonNode schema =
        term instanceof Term.Read read && InputFields.isInput(read)
            ? inputs.schemaOf(read)
            : Json.object();
    if (!Set.of("integer", "number").contains(Json.text(schema.path("type")))
        || (schema.has(InstanceRules.KEYWORD)
            && !ImmutableFields.forbidsChange(Schema.of(schema)))) {
      return Optional.empty();
    }
    Comparator<Double> order =
        keyword.equals("maximum") ? Comparator.naturalOrder() : Comparator.reverseOrder();
    return schema
        .path("enum")
        .valueStream()
        .map(JsonNode::asDouble)
        .max(order)
        .or(
            () ->
                Optional.of(
                    KubernetesTypes.hasOnlyItsFormatsRange(Schema.of(schema))
                        ? unbounded
                        : schema.path(keyword).doubleValue(unbounded)));
  }
}
