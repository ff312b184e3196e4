package dev.jackdaw.inspect.live;

import com.google.common.base.Suppliers;
import dev.jackdaw.authoring.workspace.Api;
import dev.jackdaw.core.child.ManagedFields;
import dev.jackdaw.core.graph.Node;
import dev.jackdaw.core.plan.Limits;
import dev.jackdaw.core.plan.ManagedChild;
import dev.jackdaw.core.plan.Plan;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.core.simulate.Assumptions;
import dev.jackdaw.core.simulate.ChildWrite;
import dev.jackdaw.core.simulate.Simulation;
import dev.jackdaw.core.simulate.Simulator;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/**
 * An instance that is planned again over its live objects.
 *
 * @param simulation assumes that nothing is written
 * @param withWrites assumes that every write succeeds
 * @param pending the objects that are still to be written
 */
record PlannedInstance(
    Api api,
    LiveView view,
    ReportedStatus reported,
    Simulation simulation,
    Supplier<Simulation> withWrites,
    Supplier<Set<ObjectRef>> pending) {

  static PlannedInstance of(Api api, LiveView view, ReportedStatus reported, Limits limits) {
    Function<Assumptions.Writes, Simulation> simulate =
        writes ->
            Simulator.simulate(
                api.graph(),
                api.defaulted(ManagedFields.without(reported.instance())),
                view,
                new Assumptions(limits, writes, Assumptions.Ready.NONE));
    Supplier<Simulation> withWrites =
        Suppliers.memoize(() -> simulate.apply(Assumptions.Writes.ALL));
    Supplier<Set<ObjectRef>> pending = Suppliers.memoize(() -> writtenIn(withWrites.get()));
    return new PlannedInstance(
        api, view, reported, simulate.apply(Assumptions.Writes.NONE), withWrites, pending);
  }

  Plan plan() {
    return simulation.plan();
  }

  List<ManagedChild> membersOf(Node node) {
    boolean isDecided = plan().outcome(node.id()).isDecided();
    return view.members().stream()
        .filter(member -> member.nodeId().equals(node.id()))
        .filter(member -> plan().wanted().contains(member.ref().identity()) || !isDecided)
        .sorted(Comparator.comparingInt(ManagedChild::index))
        .toList();
  }

  private static Set<ObjectRef> writtenIn(Simulation simulation) {
    return simulation.writes().stream()
        .filter(write -> !(write.kind() instanceof ChildWrite.Kind.None))
        .map(write -> write.step().ref())
        .collect(Collectors.toSet());
  }
}
