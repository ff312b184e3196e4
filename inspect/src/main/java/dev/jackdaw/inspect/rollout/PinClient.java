package dev.jackdaw.inspect.rollout;

import dev.jackdaw.core.definition.RolloutPolicy;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.graph.RevisionAnnotations;
import dev.jackdaw.core.revision.RevisionHistory;
import dev.jackdaw.core.schema.KroKinds;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.inspect.Refusal;
import dev.jackdaw.inspect.live.LiveInstance;
import dev.jackdaw.kube.rest.ApiServer;
import tools.jackson.databind.node.ObjectNode;

/**
 * Writes an instance's pin under our field manager, since Flux undoes what kubectl writes. Each
 * method returns a sentence about the outcome, or throws a {@link Refusal}.
 */
public final class PinClient {
  private final ApiServer server;
  private final ObjectRef ref;
  private final ObjectNode definition;
  private final Metadata metadata;

  public PinClient(ApiServer server, LiveInstance instance) {
    this.server = server;
    ref = instance.ref();
    definition =
        instance
            .definition()
            .orElseThrow(
                () ->
                    new Refusal(
                        ref.type().equals(KroKinds.GRAPH)
                            ? "a Graph has no revisions"
                            : "an XR is held by `compositionUpdatePolicy: Manual`, not a pin"));
    metadata = Metadata.of(server.get(ref).orElseThrow(instance::notFound));
  }

  public String pin(long revision) {
    RevisionHistory history =
        new RolloutClient(server, Metadata.of(definition).name()).historyOf(definition);
    String hash = RolloutClient.revision(history, revision).hash();
    annotate(RevisionAnnotations.changesToPin(metadata, revision, hash));
    return ref + " is pinned to revision " + revision;
  }

  public String unpin() {
    if (!RevisionAnnotations.isPinned(metadata)) {
      return ref + " is not pinned" + whatStillHolds(metadata);
    }
    String key = RevisionAnnotations.pinKey(metadata);
    // The controller removes its own record of the pin. If both went at once, it would restore
    // them.
    String outcome = ref + " is unpinned" + whatStillHolds(annotate(Json.object().putNull(key)));
    return RevisionAnnotations.isPinKept(metadata)
        ? outcome
        : outcome + ". If the pin is in its manifest, remove it there too";
  }

  private String whatStillHolds(Metadata unpinned) {
    if (RevisionAnnotations.isPinned(unpinned)) {
      return ", but its annotation %s now pins it".formatted(RevisionAnnotations.KRO_PIN);
    }
    return RolloutPolicy.isManual(definition.path("spec"))
            && !RevisionAnnotations.followsLatest(unpinned)
        ? ", but the strategy Manual keeps it on its revision"
        : "";
  }

  private Metadata annotate(ObjectNode annotations) {
    ObjectNode patch = Json.object();
    patch.putObject("metadata").set("annotations", annotations);
    return Metadata.of(server.mergePatch(ref, patch));
  }
}
