package dev.jackdaw.authoring.diff;

import static java.util.stream.Collectors.toSet;

import dev.jackdaw.authoring.composite.Composer;
import dev.jackdaw.authoring.render.Observed;
import dev.jackdaw.authoring.workspace.Api;
import dev.jackdaw.authoring.workspace.Composites;
import dev.jackdaw.authoring.workspace.Workspace;
import dev.jackdaw.core.plan.Limits;
import dev.jackdaw.core.prune.PruneGuard;
import dev.jackdaw.core.schema.ApiKind;
import dev.jackdaw.core.schema.GroupKind;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

/**
 * Compares newer files with older ones, which are taken to have been applied.
 *
 * @param namespace for instances and XRs that name none
 */
public record FileComparison(
    Side older, Side newer, String namespace, Observed observed, Limits limits, PruneGuard guard) {
  /**
   * The files before or after the change.
   *
   * @param hasFolder whether any of its paths is a folder. A folder with no instance says that
   *     there are none, while a definition's file on its own says nothing about them
   */
  public record Side(Workspace workspace, boolean hasFolder) {}

  /** The instances, or the XRs, that each side is taken to have. */
  private record Population(List<ObjectNode> before, List<ObjectNode> after) {}

  /** XRs are left out unless there is a way to run each side's functions. */
  public Diff diff(Optional<Function<Workspace, Composer>> composers) {
    var notes = new ArrayList<String>();
    Diff diff = ofInstances(notes);
    if (composers.isPresent()) {
      diff = diff.and(ofXrs(composers.get(), notes));
    }
    observed.unusedRemark().ifPresent(notes::add);
    return diff.noting(notes);
  }

  private Diff ofInstances(List<String> notes) {
    boolean sharedAFile =
        older.workspace.instances().stream()
            .anyMatch(one -> one.document().file().equals(one.definition().document().file()));
    Population instances =
        population("instance", files -> files.instancesIn(namespace), sharedAFile, notes);
    Set<GroupKind> kept = newer.workspace.apis().stream().map(Api::groupKind).collect(toSet());
    List<Api> apis = older.workspace.apis();
    List<Api> removed = apis.stream().filter(api -> !kept.contains(api.groupKind())).toList();
    var before =
        new OlderFiles(
            apis,
            Stream.concat(
                    readableBy(older, instances.before, newer).stream(),
                    older.workspace.graphsIn(namespace).stream())
                .toList(),
            observed,
            older.workspace.kinds(),
            limits);
    var after =
        new Differ.After(
            newer.workspace.apis(),
            removed,
            readableBy(newer, instances.after, older),
            newer.workspace.graphsIn(namespace),
            newer.workspace.options().crdComparison());
    return new Differ(before, after, newer.workspace.kinds(), limits, guard).diff((_, _, _) -> {});
  }

  /** An instance that is borrowed from the other side may be of a version that only that knows. */
  private static List<ObjectNode> readableBy(Side side, List<ObjectNode> instances, Side other) {
    Map<GroupKind, Api> own = side.workspace.apisByKind();
    Map<GroupKind, Api> theirs = other.workspace.apisByKind();
    var readable = new ArrayList<ObjectNode>();
    for (ObjectNode instance : instances) {
      ApiKind kind = ApiKind.of(instance);
      Api reader = own.get(kind.groupKind());
      Api writer = theirs.get(kind.groupKind());
      readable.add(
          reader == null || writer == null || reader.versions().knows(kind.version())
              ? instance
              : writer.versions().convert(instance, reader.version()));
    }
    return readable;
  }

  private Diff ofXrs(Function<Workspace, Composer> composers, List<String> notes) {
    Composites apis = older.workspace.composites();
    boolean sharedAFile =
        older.workspace.xrs().stream()
            .anyMatch(
                xr ->
                    apis.documentsFor(xr.kind().type().kind())
                        .anyMatch(api -> api.file().equals(xr.document().file())));
    Population xrs = population("XR", files -> files.xrsIn(namespace), sharedAFile, notes);
    return XrDiff.of(
            new OlderXrs(composers.apply(older.workspace), xrs.before, observed),
            composers.apply(newer.workspace),
            Stream.concat(older.workspace.xrs().stream(), newer.workspace.xrs().stream())
                .map(xr -> xr.kind().type())
                .distinct()
                .toList(),
            xrs.after,
            guard)
        .and(CompositeApiDiff.ofRemovals(apis, newer.workspace.composites()));
  }

  /**
   * If one side has no instances or XRs, and no folder, it is taken to have those of the other
   * side. The exception is when an older file held them together with their definition: a newer
   * file without them has then dropped them.
   */
  private Population population(
      String noun,
      Function<Workspace, List<ObjectNode>> written,
      boolean sharedAFile,
      List<String> notes) {
    List<ObjectNode> before = written.apply(older.workspace);
    List<ObjectNode> after = written.apply(newer.workspace);
    if (before.isEmpty() && !after.isEmpty() && !older.hasFolder) {
      notes.add(
          "the older files have no %s, so the newer ones are taken to exist already"
              .formatted(noun));
      return new Population(after, after);
    }
    if (after.isEmpty() && !before.isEmpty() && !newer.hasFolder && !sharedAFile) {
      notes.add("the newer files have no %s, so the older ones are taken to stay".formatted(noun));
      return new Population(before, before);
    }
    return new Population(before, after);
  }
}
