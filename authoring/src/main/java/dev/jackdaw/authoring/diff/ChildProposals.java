package dev.jackdaw.authoring.diff;

import dev.jackdaw.authoring.diff.ProposedWrite.Mode;
import dev.jackdaw.core.child.ChildRules;
import dev.jackdaw.core.child.ChildSpec;
import dev.jackdaw.core.child.IgnoredFields;
import dev.jackdaw.core.child.Ownership;
import dev.jackdaw.core.graph.Node;
import dev.jackdaw.core.graph.Policies;
import dev.jackdaw.core.plan.Plan;
import dev.jackdaw.core.simulate.ChildWrite;
import dev.jackdaw.core.simulate.ChildWrite.Kind;
import dev.jackdaw.core.simulate.ExistingChild;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.node.ObjectNode;

/**
 * Turns the simulated writes of one instance into the requests that the controller would send.
 *
 * @param plans those before and after the change, since a refusal may quote the old object too
 */
record ChildProposals(Ownership owner, List<Plan> plans, boolean isFedSecret) {
  /** Empty unless the write creates an object or changes its content. */
  Optional<ProposedWrite> of(ChildWrite write, Change change) {
    ChildSpec spec = ChildSpec.of(write.step());
    boolean mayReplace =
        spec.policies().update() == Policies.Update.RECREATE
            && spec.policies().deletion() == Policies.Deletion.DELETE
            && write.before().filter(child -> child.managed().isOrphan()).isEmpty();
    Optional<Mode> mode =
        switch (write.kind()) {
          case Kind.Create _, Kind.Adopt _ -> Optional.of(Mode.APPLY);
          case Kind.Update _ -> Optional.of(mayReplace ? Mode.APPLY_OR_REPLACE : Mode.APPLY);
          case Kind.Replace _ -> Optional.of(Mode.APPLY_OR_REPLACE);
          default -> Optional.empty();
        };
    return mode.map(
        how ->
            new ProposedWrite(
                how,
                spec.ref(),
                manifestOf(spec, write),
                owner.fieldManager(),
                holdsSecret(spec.resourceId()),
                change));
  }

  private ObjectNode manifestOf(ChildSpec spec, ChildWrite write) {
    Optional<ObjectNode> live = write.before().map(ExistingChild::object);
    ObjectNode content = ChildRules.rendered(spec);
    if (live.isPresent()) {
      content =
          spec.isCreateOnly()
              ? write.after().orElseThrow().manifest()
              : IgnoredFields.atLiveValues(spec.ignoredIn(live.get()), content, live.get());
    }
    return owner.withOwnership(spec.withManifest(content), live);
  }

  private boolean holdsSecret(String id) {
    return isFedSecret
        || plans.stream().flatMap(plan -> plan.node(id).stream()).anyMatch(Node::holdsSecret);
  }
}
