package dev.jackdaw.authoring.diff;

import dev.jackdaw.authoring.composite.Composer;
import dev.jackdaw.core.child.ChildDecision;
import dev.jackdaw.core.child.ChildRules;
import dev.jackdaw.core.child.ChildSpec;
import dev.jackdaw.core.child.ChildState;
import dev.jackdaw.core.child.CreatedOnce;
import dev.jackdaw.core.child.Ownership;
import dev.jackdaw.core.document.FieldPath;
import dev.jackdaw.core.plan.ManagedChild;
import dev.jackdaw.core.plan.SecretValues;
import dev.jackdaw.core.prune.Hold;
import dev.jackdaw.core.prune.Holds;
import dev.jackdaw.core.prune.PruneGuard;
import dev.jackdaw.core.prune.PrunePlan.Removal;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.core.schema.ResourceType;
import dev.jackdaw.core.simulate.FieldChange;
import dev.jackdaw.core.simulate.ImmutableFields;
import dev.jackdaw.core.simulate.Trees;
import dev.jackdaw.crossplane.model.CompositionSelection;
import dev.jackdaw.crossplane.model.ControllerRefOwnership;
import dev.jackdaw.crossplane.model.Xr;
import dev.jackdaw.crossplane.pipeline.Composed;
import dev.jackdaw.crossplane.pipeline.PipelineEnvironment;
import dev.jackdaw.crossplane.pipeline.PipelineResult;
import dev.jackdaw.crossplane.pipeline.PipelineRunner;
import dev.jackdaw.crossplane.prune.XrPrunePlan;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** What would happen to XRs and their objects, found by running the pipeline of each side. */
public final class XrDiff {

  private final Side before;
  private final Composer after;
  private final PruneGuard guard;
  private final ImmutableFields immutables;
  private final List<Change> changes = new ArrayList<>();
  private final Map<String, List<ObjectRef>> notes = new LinkedHashMap<>();

  /** For each object that would be created or adopted, the first XR that wants it. */
  private final Map<ObjectRef.Identity, ObjectRef> claimants = new HashMap<>();

  /** What exists before the change: in older files, or in a cluster. */
  public interface Side extends PipelineEnvironment.Supply {
    /** An XRD or a Composition. */
    Optional<JsonNode> stored(ResourceType type, String name);

    /** XRs, Compositions or revisions. */
    List<ObjectNode> list(ResourceType type);

    /** The object that has a composed resource's name, whoever owns it. */
    Optional<ObjectNode> get(ObjectRef ref);

    /** The stored object once the written one has been applied to it. */
    ObjectNode edited(ObjectRef ref, ObjectNode stored, ObjectNode written);

    ControllerRefOwnership ownershipOf(Xr xr);

    State stateOf(Xr xr);

    /** Whether its objects are real, and not simulated with made-up UIDs. */
    boolean isLive();
  }

  /** An XR before the change, with the revision that it runs and its composed resources. */
  public record State(Xr xr, CompositionSelection selection, List<ManagedChild> resources) {}

  /**
   * An existing object, as {@link ChildRules} sees it.
   *
   * @param applied the manifest that the XR renders for it before the change
   */
  private record Existing(ObjectNode object, ObjectNode applied) implements ChildState.Live {
    @Override
    public boolean wasWritten() {
      return false;
    }

    @Override
    public boolean isUpToDate(ObjectNode manifest) {
      return FieldChange.between(applied, manifest).isEmpty();
    }
  }

  private XrDiff(Side before, Composer after, PruneGuard guard) {
    this.before = before;
    this.after = after;
    this.guard = guard;
    immutables = new ImmutableFields(after.kinds());
  }

  /** Compares the XRs that were written, and all others of these types, which may be deleted. */
  public static Diff of(
      Side before,
      Composer after,
      Collection<ResourceType> types,
      List<ObjectNode> written,
      boolean deletesTheRest,
      PruneGuard guard) {
    var diff = new XrDiff(before, after, guard);
    diff.changes.addAll(CompositeApiDiff.of(before, after.composites()));
    int compared = 0;
    for (ResourceType type : types) {
      Map<ObjectRef, ObjectNode> then = FileObjects.byRef(type, before.list(type));
      Map<ObjectRef, ObjectNode> now = FileObjects.byRef(type, written);
      var api = new AppliedXrApi(type, before, after);
      for (ObjectRef ref :
          Stream.concat(then.keySet().stream(), now.keySet().stream()).distinct().toList()) {
        Optional<ObjectNode> stored = Optional.ofNullable(then.get(ref));
        Optional<State> state = stored.map(Xr::new).map(before::stateOf);
        ObjectNode edit = now.get(ref);
        if (edit == null && deletesTheRest) {
          for (ManagedChild one : state.orElseThrow().resources()) {
            diff.add(ref, Action.DELETE, one.nodeId(), one.ref(), "its XR is deleted");
          }
        } else {
          ObjectNode next =
              edit == null
                  ? stored.orElseThrow()
                  : stored.map(old -> before.edited(ref, old, edit)).orElse(edit);
          diff.compare(ref, state, api.completed(new Xr(next).withUid(), state), api);
        }
        compared++;
      }
    }
    return Diff.grouping(diff.changes, diff.notes, compared);
  }

  private void compare(ObjectRef ref, Optional<State> state, Xr xr, AppliedXrApi api) {
    if (xr.metadata().isTerminating()) {
      note(ref, "left out, being deleted");
      return;
    }
    if (xr.isPaused()) {
      note(ref, "paused, so its changes come only when it is resumed");
    }
    List<ManagedChild> members = state.map(State::resources).orElse(List.of());
    // The present manifests are a better baseline than the objects, to which the server has added.
    Optional<PipelineRunner> old =
        state.flatMap(known -> run(known.selection(), known.xr().withUid(), members));
    CompositionSelection selection = api.select(xr, state, text -> note(ref, text));
    Optional<PipelineRunner> now = run(selection, xr, members);
    SecretValues hidden =
        SecretValues.of(
            Stream.concat(old.stream(), now.stream())
                .flatMap(one -> one.secrets().stream())
                .toList());
    Optional<String> failure = failureOf(selection, now);
    if (failure.isPresent()) {
      String why = hidden.mask(failure.get());
      if (state.flatMap(known -> failureOf(known.selection(), old)).equals(failure)) {
        note(ref, "fails, before and after: " + why);
      } else {
        changes.add(Change.toInstance(Action.FAIL, ref.type().resource(), ref, why));
      }
      return;
    }
    PipelineRunner runner = now.orElseThrow();
    Optional<PipelineResult.Desired> baseline = old.flatMap(one -> one.result().desired());
    Ownership ownership = before.ownershipOf(state.map(known -> known.xr().withUid()).orElse(xr));
    for (Composed composed : runner.result().desired().orElseThrow().resources().values()) {
      ChildSpec spec = composed.asChild(!runner.secrets().isEmpty());
      compareObject(ref, spec, existing(spec, members, baseline, ownership), ownership, hidden);
    }
    state.ifPresent(
        known ->
            addRemovals(
                ref,
                Holds.on(known.xr().metadata()),
                api.prunePlan(known, xr, selection.selected().orElseThrow(), runner, guard)));
  }

  private Optional<PipelineRunner> run(
      CompositionSelection selection, Xr xr, List<ManagedChild> members) {
    return selection
        .selected()
        .map(
            revision ->
                new PipelineRunner(
                    revision, xr, members, PipelineRunner.Finder.NONE, after.environment(before)));
  }

  private static Optional<String> failureOf(
      CompositionSelection selection, Optional<PipelineRunner> runner) {
    if (selection instanceof CompositionSelection.None(var why)) {
      return Optional.of(why);
    }
    return runner.orElseThrow().result().verdict() instanceof PipelineResult.Failed(_, var why)
        ? Optional.of(why)
        : Optional.empty();
  }

  private Optional<ChildState.Live> existing(
      ChildSpec spec,
      List<ManagedChild> members,
      Optional<PipelineResult.Desired> baseline,
      Ownership ownership) {
    Optional<ObjectNode> member =
        members.stream()
            .filter(one -> one.ref().identity().equals(spec.ref().identity()))
            .map(ManagedChild::object)
            .findFirst();
    Optional<Composed> earlier =
        member.isPresent()
            ? baseline.flatMap(desired -> desired.find(spec.ref()))
            : Optional.empty();
    return member
        .or(() -> before.get(spec.ref()))
        .map(
            object ->
                new Existing(
                    object,
                    earlier
                        .map(
                            composed ->
                                ownership.withOwnership(composed.asChild(spec.sensitive()), member))
                        .orElseGet(() -> (ObjectNode) Trees.project(object, spec.manifest()))));
  }

  private void compareObject(
      ObjectRef xr,
      ChildSpec spec,
      Optional<ChildState.Live> live,
      Ownership ownership,
      SecretValues hidden) {
    String key = spec.resourceId();
    switch (ChildRules.decide(spec, new ChildState(live, CreatedOnce.NONE, false), ownership)) {
      case ChildDecision.Unchanged _ -> {}
      case ChildDecision.Create _ ->
          claim(xr, change(xr, Action.CREATE, key, spec.ref(), "", List.of()));
      case ChildDecision.Adopt _ -> {
        ObjectNode manifest = ownership.withOwnership(spec, Optional.empty());
        claim(xr, write(xr, Action.ADOPT, spec, manifest, live.orElseThrow(), hidden));
      }
      case ChildDecision.Update update ->
          changes.add(
              write(xr, Action.UPDATE, spec, update.manifest(), live.orElseThrow(), hidden));
      case ChildDecision.Wait(var cause) ->
          add(xr, Action.WAIT, key, spec.ref(), hidden.mask(cause.text()));
      case ChildDecision.Refuse(var cause) ->
          add(xr, Action.REFUSE, key, spec.ref(), hidden.mask(cause.text()));
      case ChildDecision other ->
          throw new IllegalStateException("a composed resource cannot need " + other.getClass());
    }
  }

  /** Only one XR can have an object. Of two that want it at once, either may win. */
  private void claim(ObjectRef xr, Change change) {
    ObjectRef first = claimants.putIfAbsent(change.object().orElseThrow().identity(), xr);
    changes.add(first == null ? change : change.refused(first + " renders it too"));
  }

  private Change write(
      ObjectRef xr,
      Action action,
      ChildSpec spec,
      ObjectNode manifest,
      ChildState.Live live,
      SecretValues hidden) {
    List<FieldChange> fields = FieldChange.between(live.applied(), manifest);
    Optional<FieldPath> fixed = immutables.brokenBy(fields, spec.ref().type(), live.object());
    boolean isSecret = spec.ref().type().isSecret();
    var masked = new ArrayList<FieldChange>();
    for (FieldChange field : fields) {
      boolean isContent = !field.path().startsWith(FieldPath.of("metadata"));
      masked.add(Redactor.masked(field, hidden, isSecret && isContent));
    }
    String reason = fixed.map("`%s` is immutable"::formatted).orElse("");
    return change(
        xr,
        fixed.isPresent() ? Action.FAIL : action,
        spec.resourceId(),
        spec.ref(),
        reason,
        masked);
  }

  private void addRemovals(ObjectRef xr, Holds already, XrPrunePlan plan) {
    for (Removal one : plan.toDelete()) {
      add(xr, Action.DELETE, one.child().nodeId(), one.child().ref(), one.cause());
    }
    for (Removal one : plan.toRelease()) {
      add(xr, Action.RELEASE, one.child().nodeId(), one.child().ref(), one.cause());
    }
    for (Hold hold : plan.holds()) {
      if (already.listed().stream().anyMatch(old -> old.uid().equals(hold.uid()))) {
        note(xr, "already holds a deletion, which `jackdaw prune list` shows");
      } else if (!hold.isApproved()) {
        changes.add(
            change(xr, Action.DELETE, hold.resource(), hold.object(), "", List.of())
                .held(hold, before.isLive()));
      }
    }
  }

  private void add(ObjectRef xr, Action action, String key, ObjectRef object, String reason) {
    changes.add(change(xr, action, key, object, reason, List.of()));
  }

  private static Change change(
      ObjectRef xr,
      Action action,
      String key,
      ObjectRef object,
      String reason,
      List<FieldChange> fields) {
    return new Change(
        new Change.What(
            action, xr.type().resource(), key, object.type().kind().kind(), reason, fields),
        Optional.of(xr),
        Optional.of(object));
  }

  private void note(ObjectRef xr, String note) {
    notes.computeIfAbsent(note, _ -> new ArrayList<>()).add(xr);
  }
}
