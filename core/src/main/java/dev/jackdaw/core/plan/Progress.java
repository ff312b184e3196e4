package dev.jackdaw.core.plan;

import dev.jackdaw.core.document.Json;
import java.util.Set;
import tools.jackson.databind.JsonNode;

/** How far a create-only object had got when it was seen. */
public enum Progress {
  /** It has definitely failed, even if its resource counts it as ready. */
  FAILED,
  CREATED,
  READY,
  /** It is ready, and its status says that it has run to its end. */
  COMPLETED;

  private static final Set<String> ENDINGS = Set.of("Succeeded", "Complete", "Completed");

  /** Recognises completion as Jobs, Pods, Argo Workflows and Tekton runs report it. */
  public static Progress of(JsonNode object, boolean isReady) {
    if (!isReady) {
      return CREATED;
    }
    JsonNode status = object.path("status");
    boolean hasEnded =
        status.hasNonNull("completionTime")
            || ENDINGS.contains(Json.text(status.path("phase")))
            || Condition.on(object).anyMatch(one -> one.isMet() && ENDINGS.contains(one.type()));
    return hasEnded ? COMPLETED : READY;
  }
}
