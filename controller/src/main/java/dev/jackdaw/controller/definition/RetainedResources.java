package dev.jackdaw.controller.definition;

import static java.util.stream.Collectors.toUnmodifiableSet;

import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.graph.DeletionAnnotation;
import dev.jackdaw.core.revision.Revision;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import tools.jackson.databind.JsonNode;

/**
 * The resources that a definition says to keep, whichever revision an instance runs. The latest
 * policy counts. It is read from the spec, since an edit that is broken, or made while draining,
 * gets no revision. For a resource that has left the spec, it is read from the newest revision that
 * has the resource, since an instance may have skipped that revision.
 */
final class RetainedResources {
  private static final long IN_SPEC = Long.MAX_VALUE;

  private final Map<String, Declaration> byId = new HashMap<>();

  private record Declaration(JsonNode resource, long revision) {
    boolean orphans() {
      return DeletionAnnotation.isOrphanIn(resource);
    }

    boolean confirms() {
      return Json.text(resource.path("prunePolicy")).equals("Confirm");
    }
  }

  RetainedResources(JsonNode spec, List<Revision> newestFirst) {
    note(spec, IN_SPEC);
    newestFirst.forEach(revision -> note(revision.spec(), revision.number()));
  }

  /** The ids of those with {@code deletionPolicy: Orphan}. */
  Set<String> orphaning() {
    return idsWhere(Declaration::orphans);
  }

  /** The ids of those with {@code prunePolicy: Confirm}. */
  Set<String> confirming() {
    return idsWhere(Declaration::confirms);
  }

  /** The revisions that hold a safeguard which the running revisions do not have yet. */
  Set<Long> revisionsNeededBy(Set<Long> running) {
    return byId.values().stream()
        .filter(last -> last.revision() != IN_SPEC && (last.orphans() || last.confirms()))
        .map(Declaration::revision)
        .filter(marking -> running.stream().anyMatch(number -> number < marking))
        .collect(toUnmodifiableSet());
  }

  private void note(JsonNode spec, long revision) {
    for (JsonNode resource : spec.path("resources")) {
      byId.putIfAbsent(Json.text(resource.path("id")), new Declaration(resource, revision));
    }
  }

  private Set<String> idsWhere(Predicate<Declaration> test) {
    return byId.entrySet().stream()
        .filter(entry -> test.test(entry.getValue()))
        .map(Map.Entry::getKey)
        .collect(toUnmodifiableSet());
  }
}
