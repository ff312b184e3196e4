package dev.jackdaw.inspect.live;

import dev.jackdaw.core.plan.ManagedChild;
import dev.jackdaw.inspect.live.ReportedStatus.Verdict;
import dev.jackdaw.inspect.live.TreeRow.State;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** Draws an instance's resources with no definition, from its status and its objects' labels. */
record ReportedTree(
    ReportedStatus reported, LiveView view, XrTree.RowFactory rows, UnaryOperator<String> mask) {
  List<TreeRow> resources() {
    Map<String, Verdict> verdicts = reported.verdicts();
    verdicts.replaceAll((_, verdict) -> verdict.masked(mask));
    var byResource = new LinkedHashMap<String, List<ManagedChild>>();
    view.members().stream()
        .sorted(Comparator.comparingInt(ManagedChild::wave).thenComparingInt(ManagedChild::index))
        .forEach(one -> byResource.computeIfAbsent(one.nodeId(), _ -> new ArrayList<>()).add(one));
    verdicts.keySet().forEach(id -> byResource.putIfAbsent(id, List.of()));
    // In an instance that is not ready, a resource that the status leaves out may be blocked.
    var unnamed =
        new Verdict(reported.state() == State.READY ? State.READY : State.UNKNOWN, List.of());
    var resources = new ArrayList<TreeRow>();
    byResource.forEach(
        (id, objects) -> resources.add(resource(id, objects, verdicts.getOrDefault(id, unnamed))));
    return resources;
  }

  private TreeRow resource(String id, List<ManagedChild> objects, Verdict verdict) {
    if (objects.size() == 1) {
      ManagedChild only = objects.getFirst();
      return rows.of(id, only.ref(), only.object(), verdict.state(), verdict.details());
    }
    // The status does not say which objects of a collection its verdict is for.
    State each = verdict.state() == State.READY ? State.READY : State.UNKNOWN;
    List<TreeRow> children =
        objects.stream().map(one -> rows.of("", one.ref(), one.object(), each, List.of())).toList();
    String kind = children.isEmpty() ? "" : children.getFirst().kind();
    return new TreeRow(id, kind, Optional.empty(), verdict.state(), verdict.details(), children);
  }
}
