package dev.jackdaw.controller.instance;

import dev.jackdaw.core.child.Digest;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.graph.RecordAnnotations;
import dev.jackdaw.core.revision.ActiveRevision;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

/** What users ask of an instance. It changes with their edits, and not with our own records. */
record UserRequest(
    String uid, long generation, boolean isDeleted, long revision, Digest labelsAndAnnotations) {

  static UserRequest of(InstanceClient instance) {
    Metadata metadata = instance.metadata();
    ObjectNode annotations = Json.object();
    metadata
        .annotations()
        .propertyStream()
        .filter(entry -> !isRecord(entry.getKey()))
        .forEach(entry -> annotations.set(entry.getKey(), entry.getValue()));
    return new UserRequest(
        metadata.uid(),
        metadata.generation(),
        metadata.isTerminating(),
        instance.revision().map(ActiveRevision::number).orElse(0L),
        Digest.of(Json.array().add(metadata.labels()).add(annotations)));
  }

  private static boolean isRecord(String key) {
    return !key.equals(RecordAnnotations.APPROVE)
        && !key.equals(RecordAnnotations.RELEASE)
        && Stream.of("jackdaw.dev/", "applyset.kubernetes.io/", "internal.kro.run/")
            .anyMatch(key::startsWith);
  }
}
