package dev.jackdaw.authoring.diff;

import dev.jackdaw.authoring.workspace.Api;
import dev.jackdaw.core.child.ChildGuard;
import dev.jackdaw.core.child.ChildSpec;
import dev.jackdaw.core.child.WriteGuard;
import dev.jackdaw.core.definition.SpecHash;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.graph.Graph;
import dev.jackdaw.core.graph.Node;
import dev.jackdaw.core.graph.Policies;
import dev.jackdaw.core.plan.Limits;
import dev.jackdaw.core.plan.ManagedChild;
import dev.jackdaw.core.plan.Step;
import dev.jackdaw.core.plan.StepResult;
import dev.jackdaw.core.prune.Approvals;
import dev.jackdaw.core.prune.GuardedInputs;
import dev.jackdaw.core.prune.Hold;
import dev.jackdaw.core.prune.HoldReview;
import dev.jackdaw.core.prune.HoldReview.Verdict;
import dev.jackdaw.core.prune.Holds;
import dev.jackdaw.core.prune.IndirectEdit;
import dev.jackdaw.core.prune.Intent;
import dev.jackdaw.core.prune.PruneBasis;
import dev.jackdaw.core.prune.PruneGuard;
import dev.jackdaw.core.prune.Replay;
import dev.jackdaw.core.prune.Seed;
import dev.jackdaw.core.prune.SeedPlan;
import dev.jackdaw.core.schema.GroupKind;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.core.simulate.ExistingChild;
import java.util.HashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Sets up the controller's guard on pruning for one instance's change. */
final class GuardForecast {
  private final Revision revision;
  private final ChildGuard guard;
  private final Holds earlier;
  private final boolean isLive;
  private final boolean isSurelyIndirect;
  private final Intent intent;
  private final HoldReview review;

  /** What the guard needs of a definition, which is the same for all its instances. */
  record Revision(Api api, String hash, ChildGuard.Rules rules) {
    static Revision of(Api api, PruneGuard guard, Baseline before) {
      Graph graph = api.graph();
      Set<GroupKind> nested =
          graph.nodes().stream()
              .filter(node -> node.form().isWritten())
              .map(node -> node.type().kind().groupKind())
              .filter(kind -> before.api(kind).isPresent())
              .collect(Collectors.toSet());
      var rules =
          new ChildGuard.Rules(graph, guard, GuardedInputs.of(graph, guard, nested), nested);
      return new Revision(api, SpecHash.of(api.definition().path("spec")), rules);
    }

    /** What a controller would have recorded on an instance that has settled on this revision. */
    Optional<PruneBasis> basisOf(ObjectNode instance) {
      return PruneBasis.of(api.defaulted(instance), api.kind().schema(), rules.inputs(), hash);
    }
  }

  /**
   * An instance's change.
   *
   * @param next with its defaults
   * @param isIndirect whether an outer instance makes the edit, and was not asked to
   * @param approvals those on its definition
   */
  record Edit(
      ObjectNode stored,
      Optional<PruneBasis> basis,
      ObjectNode next,
      boolean isIndirect,
      Approvals approvals) {}

  GuardForecast(
      Revision revision, Edit edit, Baseline before, List<ManagedChild> members, Limits limits) {
    this.revision = revision;
    Metadata stored = Metadata.of(edit.stored());
    earlier = Holds.on(stored);
    isLive = before.isLive();
    isSurelyIndirect =
        Json.same(edit.next().path("spec"), revision.api().defaulted(edit.stored()).path("spec"));
    ObjectNode edited = edit.next().deepCopy();
    edited
        .withObjectProperty("metadata")
        .put("uid", stored.uid())
        .put("generation", stored.generation() + 1);
    if (edit.isIndirect()) {
      edited
          .withObject("/metadata/annotations")
          .put(IndirectEdit.ANNOTATION, IndirectEdit.noteBeforeEditing(stored));
    }
    review =
        HoldReview.of(
            stored,
            revision.hash(),
            edit.basis(),
            Approvals.on(Metadata.of(edit.next())).with(edit.approvals()));
    List<ManagedChild> seeded =
        members.stream()
            .filter(member -> Metadata.of(member.object()).annotations().has(Seed.ANNOTATION))
            .filter(member -> revision.rules().inputs().seeded().contains(member.nodeId()))
            .toList();
    SeedPlan seeding = SeedPlan.of(stored.uid(), seeded, review);
    Replay.View view = replayView(before, members);
    Function<JsonNode, Replay> replay =
        instance -> {
          JsonNode shown = seeding.seed().map(seed -> seed.shownIn(instance)).orElse(instance);
          return new Replay(revision.api().graph(), shown, limits, view);
        };
    intent = new Intent(edit.basis(), edited, revision.api().kind().schema(), replay);
    guard =
        new ChildGuard(revision.rules(), stored.uid(), intent, review, seeding, members::stream);
  }

  /** No edit of a Graph is a request, so it has nothing to replay. */
  GuardForecast(Api api, ObjectNode graph, PruneGuard pruneGuard, Baseline before) {
    Metadata metadata = Metadata.of(graph);
    String hash = SpecHash.ofGraph(graph.path("spec"));
    var none = new GuardedInputs(Set.of(), Set.of(), Set.of());
    revision =
        new Revision(api, hash, new ChildGuard.Rules(api.graph(), pruneGuard, none, Set.of()));
    earlier = Holds.on(metadata);
    isLive = before.isLive();
    isSurelyIndirect = true;
    intent = Intent.none(graph);
    review = HoldReview.of(metadata, hash, Optional.empty(), Approvals.on(metadata));
    guard = ChildGuard.ofGraph(api.graph(), graph, hash, pruneGuard);
  }

  ChildGuard guard() {
    return guard;
  }

  /**
   * For a child whose resource waits, but will have another name. Empty if it needs no approval.
   */
  Optional<Verdict> ofLaterDeletion(ManagedChild member) {
    return guard.guards(member) && !intent.requestsDeletionOf(member)
        ? Optional.of(
            review.judge(
                member,
                Hold.Reason.PRUNE,
                "once nothing waits: it is no longer rendered" + review.indirectCause(member)))
        : Optional.empty();
  }

  /**
   * For an object whose name is unknown. Its deletion is surely indirect only if the spec is
   * unchanged.
   */
  Optional<Verdict> ofUnnamedDeletion(Node old) {
    var ref = new ObjectRef(old.type(), "", "");
    var member =
        new ManagedChild(ref, Json.object(), old.id(), old.wave(), 0, Policies.Deletion.DELETE);
    return revision.rules().guard().guards(old) && isSurelyIndirect
        ? Optional.of(review.judge(member, Hold.Reason.PRUNE, "if it has been created"))
        : Optional.empty();
  }

  /** Whether a child that is itself an instance would count its update as indirect. */
  boolean editsIndirectly(Step.Apply step, ExistingChild child) {
    WriteGuard writes = revision.api().isGraphKind() ? WriteGuard.NEVER_REQUESTS : guard;
    return writes.editOf(
            ChildSpec.of(step),
            manifest -> IndirectEdit.leavesSpecAsItIs(manifest, child.object(), child.manifest()))
        == WriteGuard.Edit.INDIRECT;
  }

  /** A hold that exists already gets a note, and is not listed as a change. */
  boolean notesAsHeldAlready(Hold hold, ChangeLog log) {
    boolean exists =
        earlier.pending().stream()
            .anyMatch(old -> old.uid().equals(hold.uid()) && old.reason() == hold.reason());
    if (exists) {
      log.notes.add(
          "has a %s of resource %s that is held, before and after the change. The value that approves it is %s"
              .formatted(hold.object().type().kind().kind(), hold.resource(), hold.approval()));
    }
    return exists;
  }

  void holdLast(Hold hold, ChangeLog log) {
    log.amendLast(change -> change.held(hold, isLive));
  }

  private static Replay.View replayView(Baseline before, List<ManagedChild> members) {
    var objects = new HashMap<ObjectRef.Identity, ObjectNode>();
    members.forEach(member -> objects.putIfAbsent(member.ref().identity(), member.object()));
    return new Replay.View() {
      @Override
      public Optional<ObjectNode> child(ObjectRef ref) {
        return Optional.ofNullable(objects.get(ref.identity()));
      }

      @Override
      public StepResult read(Step step) {
        return before.read(step);
      }
    };
  }
}
