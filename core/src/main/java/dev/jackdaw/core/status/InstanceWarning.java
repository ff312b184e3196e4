package dev.jackdaw.core.status;

import dev.jackdaw.core.diagnostic.Messages;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.plan.Condition;
import dev.jackdaw.core.plan.Readiness;
import java.util.Optional;

/**
 * Why an instance is not ready, for a Warning Event. Unlike the status, it gives the cause even if
 * the author's conditions leave it out.
 */
public record InstanceWarning(boolean isFailure, String message) {
  private static final int LONGEST_MESSAGE = 4096;

  public InstanceWarning {
    message = Messages.shortened(message, LONGEST_MESSAGE);
  }

  public static InstanceWarning failure(String message) {
    return new InstanceWarning(true, message);
  }

  public static InstanceWarning waiting(String message) {
    return new InstanceWarning(false, message);
  }

  /** Empty if the instance is ready, or has been suspended on purpose. */
  public static Optional<InstanceWarning> of(InstanceStatus status) {
    if (!status.faults().isEmpty()) {
      return Optional.of(failure(String.join("; ", status.faults())));
    }
    Optional<Condition> unmet =
        status
            .builtIn()
            .valueStream()
            .map(Condition::from)
            .filter(one -> one.type().equals(ReconcileReport.RESOURCES) && !one.isMet())
            .findFirst();
    if (unmet.filter(one -> one.reason().equals(ReconcileReport.SUSPENDED)).isPresent()) {
      return Optional.empty();
    }
    // The author's Ready may ask for more than ready resources.
    return unmet
        .map(Condition::message)
        .or(() -> Readiness.lastReported(Json.object().set("status", status.json())).whyNot())
        .map(InstanceWarning::waiting);
  }

  public String reason() {
    return isFailure ? "ReconcileFailed" : "StillWaiting";
  }
}
