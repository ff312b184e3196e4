package dev.jackdaw.core.revision;

import dev.jackdaw.core.crd.StoredCrd;
import dev.jackdaw.core.crd.VersionChange;
import dev.jackdaw.core.definition.Compiler;
import dev.jackdaw.core.definition.GraphCompiler;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.schema.ApiKind;
import dev.jackdaw.core.schema.GroupKind;
import dev.jackdaw.core.schema.KroKinds;
import dev.jackdaw.core.schema.ObjectRef;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Says what still needs a version of a kind, going by what definitions have recorded. */
public final class VersionUse {
  private VersionUse() {}

  /**
   * Refuses an edit that would take a version from a revision, definition or Graph that needs it.
   *
   * @param others the cluster's other definitions, which are read only if the edit takes a version
   * @param graphs the cluster's Graphs, likewise
   */
  public static Optional<VersionChange.Refusal> refusalOf(
      VersionChange change,
      RevisionHistory own,
      Supplier<Stream<RevisionHistory>> others,
      Supplier<List<ObjectNode>> graphs) {
    if (!change.hasSeveralVersions() || change.movesBack()) {
      return Optional.empty();
    }
    Stream<VersionChange.Refusal> byRevisions =
        change.removed().stream()
            .flatMap(
                version ->
                    byRevisions(own, version).stream()
                        .map(why -> VersionChange.Refusal.removalBlocked(version, why)));
    GroupKind kind = new StoredCrd((ObjectNode) change.live().crd()).kind();
    Stream<VersionChange.Refusal> byDefinitions =
        change.noLongerServed().stream()
            .flatMap(
                version ->
                    others
                        .get()
                        .filter(
                            other ->
                                isReadBy(other, new ApiKind(kind.group(), version, kind.kind())))
                        .map(other -> Metadata.of(other.definition()).name())
                        .sorted()
                        .map("the definition %s has a resource of that version"::formatted)
                        .map(why -> VersionChange.Refusal.removalBlocked(version, why)));
    return Stream.concat(byRevisions, byDefinitions)
        .findFirst()
        .or(() -> byGraphs(kind, change.noLongerServed(), graphs));
  }

  private static Optional<VersionChange.Refusal> byGraphs(
      GroupKind kind, List<String> versions, Supplier<List<ObjectNode>> graphs) {
    for (ObjectNode graph : versions.isEmpty() ? List.<ObjectNode>of() : graphs.get()) {
      Set<ApiKind> used = GraphCompiler.kindsUsedBy(graph);
      for (String version : versions) {
        if (used.contains(new ApiKind(kind.group(), version, kind.kind()))) {
          String name = ObjectRef.of(KroKinds.GRAPH, graph).qualifiedName();
          return Optional.of(
              VersionChange.Refusal.removalBlocked(
                  version, "the Graph %s has a node of that version".formatted(name)));
        }
      }
    }
    return Optional.empty();
  }

  /** Why the kind's own revisions keep the version from being removed, as a clause. */
  public static Optional<String> byRevisions(RevisionHistory history, String version) {
    List<RevisionCount> counts = RevisionCount.of(history.definition());
    return inUse(history).stream()
        .filter(one -> Json.text(one.spec().at("/schema/apiVersion")).equals(version))
        .findFirst()
        .map(
            one ->
                (counts.stream().anyMatch(n -> n.revision() == one.number() && n.pinned() > 0)
                        ? "an instance is pinned to revision %s, which was written for it"
                        : "the rollout has not left revision %s, which was written for it")
                    .formatted(one.number()));
  }

  /** Whether a resource of the definition, or of a revision that it runs, is of this version. */
  public static boolean isReadBy(RevisionHistory other, ApiKind kind) {
    Stream<JsonNode> running =
        Stream.concat(other.revisions().stream().limit(1), inUse(other).stream())
            .map(revision -> Json.object().set("spec", revision.spec()));
    return Stream.concat(Stream.of(other.definition()), running)
        .anyMatch(definition -> Compiler.kindsUsedBy(definition).contains(kind));
  }

  /** The revisions that a pin or a rollout keeps instances on. */
  private static List<Revision> inUse(RevisionHistory history) {
    var numbers = new HashSet<>(history.awaitedRevisions());
    RevisionCount.of(history.definition()).stream()
        .filter(count -> count.instances() > 0 || count.pinned() > 0)
        .forEach(count -> numbers.add(count.revision()));
    history.rollout().ifPresent(rollout -> numbers.add(rollout.stable()));
    return history.revisions().stream().filter(one -> numbers.contains(one.number())).toList();
  }
}
