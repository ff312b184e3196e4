package dev.jackdaw.core.child;

import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.graph.GraphMarks;
import dev.jackdaw.core.plan.Step;
import dev.jackdaw.core.schema.KroKinds;
import dev.jackdaw.core.schema.ObjectRef;
import tools.jackson.databind.JsonNode;

/**
 * Names the field managers of a Graph's patches, one for each node. They are made from a UID, as
 * kro's are. A restored Graph goes on using the UID that it first patched with, since its targets
 * still list those managers, and a new one would conflict with them.
 */
public record PatchManagers(String uid) {
  /** On a Graph that has patched, as {@code namespace/name/uid}, so that a copy ignores it. */
  public static final String ANNOTATION = "jackdaw.dev/patches-as";

  public static PatchManagers of(JsonNode graph) {
    String recorded = Metadata.of(graph).annotation(ANNOTATION);
    String prefix = prefixOf(graph);
    return new PatchManagers(
        recorded.startsWith(prefix)
            ? recorded.substring(prefix.length())
            : Metadata.of(graph).uid());
  }

  public String toAnnotation(JsonNode graph) {
    return prefixOf(graph) + uid;
  }

  private static String prefixOf(JsonNode graph) {
    return ObjectRef.of(KroKinds.GRAPH, graph).qualifiedName() + "/";
  }

  public String of(String nodeId) {
    return "kro-graphengine.patch.%s.%s"
        .formatted(
            GraphOwnership.hash(uid, 12),
            GraphOwnership.hash(uid + "/" + GraphMarks.pathOf(nodeId), 12));
  }

  public Contribution contributionOf(Step.Patch patch) {
    ObjectRef ref = patch.ref();
    return new Contribution(
        ref.type().kind(),
        ref.namespace(),
        ref.name(),
        patch.isOfStatus() ? "status" : "",
        of(patch.node().id()));
  }
}
