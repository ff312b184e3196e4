package dev.jackdaw.core.revision;

import dev.jackdaw.core.graph.Graph;
import dev.jackdaw.core.graph.Node;
import java.time.Instant;
import java.util.Collections;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import tools.jackson.databind.JsonNode;

/** Chooses the revision for instances with no pin or rollout: the newest that compiles. */
public final class NewestRevision {
  /** The definition's condition that says whether its latest revision compiles. */
  public static final String CONDITION = "GraphRevisionsResolved";

  private NewestRevision() {}

  /**
   * Never goes back from {@code running}, whose graph still works though it may not recompile.
   *
   * @param lastIssued the highest number in use, whose revision may have been deleted
   * @param failingSince when a fallback began, if one turns out to be needed
   * @param compile gives nothing for a revision that does not compile
   */
  public static Optional<ActiveRevision> of(
      RevisionHistory history,
      long lastIssued,
      Optional<ActiveRevision> running,
      Instant failingSince,
      Function<Revision, Optional<ActiveRevision>> compile) {
    long floor = running.map(ActiveRevision::number).orElse(0L);
    for (Revision revision : history.revisions()) {
      if (revision.number() < floor) {
        break;
      }
      Optional<ActiveRevision> compiled = compile.apply(revision);
      if (compiled.isEmpty()) {
        continue;
      }
      boolean isLatest = revision.number() == history.latest();
      if (history.isCurrent(revision) || (isLatest && revision.number() >= lastIssued)) {
        return compiled;
      }
      // If the newer revision has been deleted, the spec is the best guess at what it held.
      JsonNode newer =
          isLatest ? history.definition().path("spec") : history.revisions().getFirst().spec();
      Optional<ActiveRevision.Fallback> before = running.flatMap(ActiveRevision::fallback);
      Instant since = before.isPresent() ? before.get().since() : failingSince;
      ActiveRevision older = compiled.get();
      return Optional.of(older.asFallback(changed(revision, newer, older.graph()), since));
    }
    return running;
  }

  /** Includes the resources that read a changed def, even if their own text is the same. */
  private static Set<String> changed(Revision revision, JsonNode newer, Graph graph) {
    var changed = new HashSet<>(revision.resourcesChangedIn(newer));
    var changedDefs = new HashSet<String>();
    for (Node node : graph.nodes()) {
      if (!Collections.disjoint(node.dependencies(), changedDefs)) {
        changed.add(node.id());
      }
      if (node.isDef() && changed.contains(node.id())) {
        changedDefs.add(node.id());
      }
    }
    return Set.copyOf(changed);
  }
}
