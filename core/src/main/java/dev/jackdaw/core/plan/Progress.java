package dev.jackdaw.core.plan;

import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.graph.Node;
import dev.jackdaw.core.schema.GroupKind;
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
  private static final Set<GroupKind> RUN_TO_COMPLETION =
      Set.of(new GroupKind("batch", "Job"), new GroupKind("", "Pod"));

  public static boolean runsToCompletion(GroupKind kind) {
    return RUN_TO_COMPLETION.contains(kind);
  }

  /** The progress of one of the resource's objects, given the verdict on it alone. */
  static Progress of(Node node, JsonNode object, Predicates.Verdict verdict) {
    if (!verdict.failures().isEmpty()) {
      return FAILED;
    }
    Progress progress = of(object, verdict.outcome().isDone());
    // A Job with no readiness check is ready at once, and may yet fail and be deleted unseen.
    boolean isUnproven =
        runsToCompletion(node.type().kind().groupKind())
            && node.readyWhen().isEmpty()
            && !node.health().auto()
            && node.health().builtInFailures();
    return progress == READY && isUnproven ? CREATED : progress;
  }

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
