package dev.jackdaw.core.plan;

import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Metadata;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/** Whether an instance is ready, going by its stored status. */
public sealed interface Readiness {
  record Ready() implements Readiness {}

  /** No status has been written for the instance's present generation. */
  record Unreported() implements Readiness {}

  /** It is not ready, though the reconcile did not fail. */
  record NotReady(String why) implements Readiness {}

  record Failed(String why) implements Readiness {}

  static Readiness of(JsonNode instance) {
    JsonNode conditions = instance.at("/status/conditions");
    long generation = Metadata.of(instance).generation();
    boolean isCurrent =
        conditions.isEmpty()
            || conditions
                .valueStream()
                .anyMatch(one -> one.path("observedGeneration").asLong(0) == generation);
    return isCurrent ? lastReported(instance) : new Readiness.Unreported();
  }

  /** As {@link #of}, but a status from before the latest edit counts too. */
  static Readiness lastReported(JsonNode instance) {
    String state = Json.text(instance.at("/status/state"));
    if (state.isEmpty()) {
      return new Unreported();
    }
    // An author's conditions may lack Ready, and then the state alone decides.
    Optional<String> unmet =
        Condition.on(instance)
            .filter(one -> one.type().equals("Ready") && !one.isMet())
            .map(one -> one.message().isEmpty() ? "Ready is " + one.status() : one.message())
            .findFirst();
    if (unmet.isEmpty() && state.equals("ACTIVE")) {
      return new Ready();
    }
    String why = unmet.orElse("its state is " + state);
    return state.equals("ERROR") ? new Failed(why) : new NotReady(why);
  }

  /** Empty if it is ready. */
  default Optional<String> whyNot() {
    return switch (this) {
      case Ready() -> Optional.empty();
      case Unreported() -> Optional.of("its latest spec has not been reconciled");
      case NotReady(var why) -> Optional.of(why);
      case Failed(var why) -> Optional.of(why);
    };
  }
}
