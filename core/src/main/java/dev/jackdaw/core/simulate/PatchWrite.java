package dev.jackdaw.core.simulate;

import dev.jackdaw.core.child.AppliedFields;
import dev.jackdaw.core.child.Contribution;
import dev.jackdaw.core.child.ManagedFields;
import dev.jackdaw.core.document.FieldPath;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.plan.Cause;
import dev.jackdaw.core.plan.Step;
import dev.jackdaw.core.plan.StepResult;
import dev.jackdaw.core.schema.ObjectRef;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import tools.jackson.databind.node.ObjectNode;

/**
 * What a Graph's patch would do to an object that exists. Nothing in it is masked.
 *
 * @param fields the values that would change. None if the patch is already in effect
 * @param conflicts those of them that another field manager owns, so that the patch is refused
 */
public record PatchWrite(
    Step.Patch step, ObjectNode before, List<FieldChange> fields, List<FieldPath> conflicts) {
  /**
   * The object has its managedFields, if it is a real one.
   *
   * @param retired the patches that the Graph releases, which give way to this one
   */
  static PatchWrite of(
      Step.Patch step, Contribution contribution, ObjectNode live, List<Contribution> retired) {
    String manager = contribution.fieldManager();
    ObjectNode last =
        step.ref().named(new AppliedFields(manager, contribution.recordIn(live)).values());
    var baseline = new ApplyBaseline(live, manager);
    ObjectNode before =
        live.at("/metadata/managedFields").isArray()
            ? baseline.of(last, step.manifest())
            : step.ref().named((ObjectNode) Trees.project(live, step.manifest()));
    List<FieldChange> fields = FieldChange.between(before, step.manifest());
    var rivals = new ApplyBaseline(withoutRecords(retired, contribution.target(), live), manager);
    List<FieldPath> conflicts =
        fields.stream()
            .map(FieldChange::path)
            .filter(path -> !step.isOfStatus() && !path.in(step.manifest()).isMissingNode())
            .filter(
                path ->
                    path.steps().stream().allMatch(FieldPath.Key.class::isInstance)
                        && rivals.survives(path))
            .toList();
    return new PatchWrite(step, ManagedFields.without(live), fields, conflicts);
  }

  private static ObjectNode withoutRecords(
      List<Contribution> retired, ObjectRef.Identity target, ObjectNode live) {
    Set<String> managers =
        retired.stream()
            .filter(one -> one.target().equals(target))
            .map(Contribution::fieldManager)
            .collect(Collectors.toSet());
    ObjectNode rest = ManagedFields.without(live);
    live.at("/metadata/managedFields")
        .valueStream()
        .filter(entry -> !managers.contains(Json.text(entry.path("manager"))))
        .forEach(entry -> rest.withArray("/metadata/managedFields").add(entry));
    return rest;
  }

  StepResult result() {
    String paths = conflicts.stream().map(FieldPath::toString).collect(Collectors.joining(", "));
    return conflicts.isEmpty()
        ? new StepResult.Observed(List.of(before))
        : new StepResult.Deferred(new Cause.FieldConflict(step.ref(), paths));
  }
}
