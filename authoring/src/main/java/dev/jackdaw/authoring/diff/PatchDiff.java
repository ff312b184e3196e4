package dev.jackdaw.authoring.diff;

import dev.jackdaw.core.child.Contribution;
import dev.jackdaw.core.child.GraphInventory;
import dev.jackdaw.core.child.PatchManagers;
import dev.jackdaw.core.graph.Node;
import dev.jackdaw.core.plan.Cause;
import dev.jackdaw.core.plan.Outcome;
import dev.jackdaw.core.plan.Plan;
import dev.jackdaw.core.plan.Step;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.core.schema.ResourceType;
import dev.jackdaw.core.simulate.FieldChange;
import dev.jackdaw.core.simulate.PatchWrite;
import dev.jackdaw.core.simulate.SimulatedObject;
import dev.jackdaw.core.simulate.Simulation;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import tools.jackson.databind.JsonNode;

/** Which fields a Graph would set on, or take off, the objects that it patches. */
final class PatchDiff {
  private static final String RELEASED =
      "the patch is withdrawn, which removes the fields that nobody else has set";

  private final JsonNode graph;
  private final Baseline.Snapshot snapshot;
  private final ChangeLog log;
  private final boolean isLive;
  private final PatchManagers managers;

  /** Older files are taken to have been applied, whether or not their targets are observed. */
  private final List<Step.Patch> assumed;

  PatchDiff(JsonNode graph, Baseline.Snapshot snapshot, ChangeLog log, boolean isLive) {
    this.graph = graph;
    this.snapshot = snapshot;
    this.log = log;
    this.isLive = isLive;
    managers = PatchManagers.of(graph);
    assumed = isLive ? List.of() : snapshot.plan().map(Plan::patches).orElse(List.of());
  }

  void ofDeletedGraph() {
    inventory().contributions().forEach(this::release);
    releaseUnrendered(_ -> true);
  }

  /** Returns the nodes that wait for their target, but whose changes have been listed. */
  Set<String> ofReconcile(Simulation simulation, Redactor redactor) {
    Plan plan = simulation.plan();
    Map<Contribution, Step.Patch> earlier = new HashMap<>();
    assumed.forEach(step -> earlier.put(managers.contributionOf(step), step));
    Map<Contribution, PatchWrite> writes = new HashMap<>();
    simulation.patches().forEach(write -> writes.put(managers.contributionOf(write.step()), write));
    var explained = new HashSet<String>();
    for (Step.Patch step : plan.patches()) {
      String id = step.node().id();
      PatchWrite write = writes.get(managers.contributionOf(step));
      Step.Patch old = earlier.get(managers.contributionOf(step));
      if (write == null ? isLive : !write.conflicts().isEmpty()) {
        continue;
      }
      JsonNode before = old == null ? SimulatedObject.named(step.ref()) : old.manifest();
      List<FieldChange> fields =
          old == null && write != null
              ? write.fields()
              : FieldChange.between(before, step.manifest());
      if (!fields.isEmpty()) {
        String reason = write == null ? "if it exists" : "";
        log.add(
            Action.PATCH, id, step.ref(), reason, redactor.mask(fields, patchersOf(step), !isLive));
      }
      if (!isLive && plan.outcome(id) instanceof Outcome.Absent) {
        explained.add(id);
      }
    }
    for (PatchWrite write : simulation.patches()) {
      String id = write.step().node().id();
      if (!write.conflicts().isEmpty()) {
        String reason = "another field manager owns " + write.conflicts().getFirst();
        List<FieldChange> fields = redactor.mask(write.fields(), patchersOf(write.step()), false);
        log.add(Action.WAIT, id, write.step().ref(), redactor.mask(reason), fields);
        if (plan.outcome(id) instanceof Outcome.Deferred(Cause.FieldConflict _)) {
          explained.add(id);
        }
      }
    }
    inventory().retiredBy(plan, managers).forEach(this::release);
    releaseUnrendered(
        id ->
            plan.node(id)
                .filter(
                    node ->
                        node.form().isPatch() && !(plan.outcome(id) instanceof Outcome.Excluded))
                .isEmpty());
    return explained;
  }

  /**
   * The nodes whose values the target may hold. One of the old Graph may have put a Secret's value
   * in a field that this patch takes over.
   */
  private Set<String> patchersOf(Step.Patch step) {
    var ids = new HashSet<>(Set.of(step.node().id()));
    for (Plan old : snapshot.plan().stream().toList()) {
      old.patches().stream()
          .filter(earlier -> earlier.ref().identity().equals(step.ref().identity()))
          .forEach(earlier -> ids.add(earlier.node().id()));
      old.graph().nodes().stream()
          .filter(node -> node.form().isPatch() && !old.isDecided(node.id()))
          .forEach(node -> ids.add(node.id()));
    }
    return ids;
  }

  /** With no cluster, the target of a patch that waits for a value is unknown, but may exist. */
  private void releaseUnrendered(Predicate<String> isGone) {
    for (Plan old : snapshot.plan().filter(_ -> !isLive).stream().toList()) {
      old.graph().nodes().stream()
          .filter(
              node -> node.form().isPatch() && !old.isDecided(node.id()) && isGone.test(node.id()))
          .filter(node -> assumed.stream().noneMatch(step -> step.node().id().equals(node.id())))
          .forEach(node -> log.add(Action.PATCH, node, RELEASED, List.of()));
    }
  }

  private GraphInventory inventory() {
    return GraphInventory.on(graph).covering(List.copyOf(assumed), managers);
  }

  private void release(Contribution patch) {
    String id =
        snapshot.plan().stream()
            .flatMap(plan -> plan.graph().nodes().stream())
            .map(Node::id)
            .filter(one -> managers.of(one).equals(patch.fieldManager()))
            .findFirst()
            .orElse("");
    var type = new ResourceType(patch.kind(), "", !patch.namespace().isEmpty());
    var target = new ObjectRef(type, patch.namespace(), patch.name());
    log.add(Action.PATCH, id, target, RELEASED, List.of());
  }
}
