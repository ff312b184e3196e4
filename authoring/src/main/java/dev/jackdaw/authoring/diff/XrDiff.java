package dev.jackdaw.authoring.diff;

import com.google.common.collect.Sets;
import dev.jackdaw.authoring.composite.Composer;
import dev.jackdaw.core.child.ApplySet;
import dev.jackdaw.core.child.ChildDecision;
import dev.jackdaw.core.child.ChildRules;
import dev.jackdaw.core.child.ChildSpec;
import dev.jackdaw.core.child.ChildState;
import dev.jackdaw.core.child.CreatedOnce;
import dev.jackdaw.core.child.Ownership;
import dev.jackdaw.core.document.FieldPath;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.graph.Policies;
import dev.jackdaw.core.plan.ManagedChild;
import dev.jackdaw.core.plan.SecretValues;
import dev.jackdaw.core.prune.Hold;
import dev.jackdaw.core.prune.Holds;
import dev.jackdaw.core.prune.PruneGuard;
import dev.jackdaw.core.schema.GroupKind;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.core.schema.ResourceType;
import dev.jackdaw.core.simulate.FieldChange;
import dev.jackdaw.core.simulate.Trees;
import dev.jackdaw.crossplane.model.CompositionSelection;
import dev.jackdaw.crossplane.model.ControllerRefOwnership;
import dev.jackdaw.crossplane.model.Xr;
import dev.jackdaw.crossplane.model.Xrd;
import dev.jackdaw.crossplane.pipeline.Composed;
import dev.jackdaw.crossplane.pipeline.PipelineEnvironment;
import dev.jackdaw.crossplane.pipeline.PipelineResult;
import dev.jackdaw.crossplane.pipeline.PipelineRunner;
import dev.jackdaw.crossplane.prune.XrPrunePlan;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** What would happen to an XR and its objects, found by running the pipeline of each side. */
public final class XrDiff {

  private final Side before;
  private final Composer after;
  private final PruneGuard guard;

  private final AppliedXrApi api;
  private final ChangeLog log;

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

    /** The controller's policy for an object that nothing owns. */
    Policies.Adoption adoption();

    default ControllerRefOwnership ownershipOf(Xr xr) {
      return ControllerRefOwnership.forReading(xr, adoption());
    }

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

  private XrDiff(Side before, Composer after, PruneGuard guard, AppliedXrApi api, ObjectRef xr) {
    this.before = before;
    this.after = after;
    this.guard = guard;
    this.api = api;
    log = new ChangeLog(xr.type().resource(), xr);
  }

  /** Compares the XRs that were written, and all others of these types. */
  public static Diff of(
      Side before,
      Composer after,
      Collection<ResourceType> types,
      List<ObjectNode> written,
      PruneGuard guard) {
    var logs = new ArrayList<ChangeLog>();
    var compared = new HashSet<GroupKind>();
    for (ResourceType given : types) {
      if (!compared.add(given.kind().groupKind())) {
        continue; // The files name another version of a kind that has been compared.
      }
      ResourceType type = after.composites().xrdOf(given.kind()).map(Xrd::type).orElse(given);
      Map<ObjectRef, ObjectNode> then = FileObjects.byRef(type, before.list(type));
      Map<ObjectRef, ObjectNode> now = FileObjects.byRef(type, written);
      var api = new AppliedXrApi(type, before, after);
      for (ObjectRef ref : Sets.union(then.keySet(), now.keySet())) {
        var diff = new XrDiff(before, after, guard, api, ref);
        diff.compare(Optional.ofNullable(then.get(ref)), now.get(ref));
        logs.add(diff.log);
      }
    }
    return Diff.of(CompositeApiDiff.of(before, after.composites()), logs);
  }

  private void compare(Optional<ObjectNode> stored, @Nullable ObjectNode written) {
    Optional<State> state = stored.map(Xr::new).map(before::stateOf);
    // Newer files replace older files, but only add to a cluster.
    if (written == null && !before.isLive()) {
      state
          .orElseThrow()
          .resources()
          .forEach(one -> log.add(Action.DELETE, one, "its XR is deleted"));
      return;
    }
    ObjectNode next =
        written == null
            ? stored.orElseThrow()
            : stored.map(old -> api.edited(log.owner, old, written)).orElse(written);
    Optional<String> obstacle =
        Stream.concat(Stream.of(next), Stream.ofNullable(written))
            .flatMap(xr -> api.obstacleFor(xr).stream())
            .findFirst();
    if (obstacle.isPresent()) {
      log.notes.add("is left out, because " + obstacle.get());
      return;
    }
    ObjectNode composed = api.asComposed(next).deepCopy();
    // The made-up UID of an XR in a file depends on its version, but the XR stays the same one.
    state.ifPresent(
        known ->
            composed
                .withObjectProperty("metadata")
                .put("uid", known.xr().withUid().metadata().uid()));
    reconcile(state, api.completed(new Xr(composed).withUid(), state));
  }

  private void reconcile(Optional<State> state, Xr xr) {
    if (xr.metadata().isTerminating()) {
      log.notes.add("is being deleted, so it is left out");
      return;
    }
    if (xr.isPaused()) {
      log.notes.add("is paused, so its changes come only when it is resumed");
    }
    List<ManagedChild> children = state.map(State::resources).orElse(List.of());
    // The present manifests are a better baseline than the objects, to which the server has added.
    Optional<PipelineRunner> old =
        state.flatMap(known -> run(known.selection(), known.xr().withUid(), children));
    CompositionSelection selection = api.select(xr, state, log.notes::add);
    Optional<PipelineRunner> now = run(selection, xr, children);
    Stream<PipelineRunner> both = Stream.concat(old.stream(), now.stream());
    var hidden =
        Redactor.knowing(
            List.of(SecretValues.of(both.flatMap(one -> one.secrets().stream()).toList())));
    Optional<String> failure = failureOf(selection, now);
    if (failure.isPresent()) {
      String why = hidden.mask(failure.get());
      if (state.flatMap(known -> failureOf(known.selection(), old)).equals(failure)) {
        log.notes.add("fails, before and after the change: " + why);
      } else {
        log.addOwn(Action.FAIL, why);
      }
      return;
    }
    PipelineRunner runner = now.orElseThrow();
    Optional<PipelineResult.Desired> baseline = old.flatMap(one -> one.result().desired());
    Ownership ownership = before.ownershipOf(state.map(known -> known.xr().withUid()).orElse(xr));
    for (Composed composed : runner.result().desired().orElseThrow().resources().values()) {
      ChildSpec spec = composed.asChild(!runner.secrets().isEmpty());
      compareObject(spec, existing(spec, children, baseline, ownership), ownership, hidden);
    }
    if (state.isPresent()) {
      XrPrunePlan plan =
          api.prunePlan(state.get(), xr, selection.selected().orElseThrow(), runner, guard);
      addRemovals(plan, Holds.on(state.get().xr().metadata()));
    }
  }

  private Optional<PipelineRunner> run(
      CompositionSelection selection, Xr xr, List<ManagedChild> children) {
    return selection
        .selected()
        .map(
            revision ->
                new PipelineRunner(
                    revision, xr, children, PipelineRunner.Finder.NONE, after.environment(before)));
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
      List<ManagedChild> children,
      Optional<PipelineResult.Desired> baseline,
      Ownership ownership) {
    Optional<ObjectNode> child =
        children.stream()
            .filter(one -> one.ref().identity().equals(spec.ref().identity()))
            .map(ManagedChild::object)
            .findFirst();
    Optional<Composed> earlier = baseline.flatMap(desired -> desired.find(spec.ref()));
    if (child.isPresent() && earlier.isPresent()) {
      ChildSpec rendered = earlier.get().asChild(spec.sensitive());
      return Optional.of(new Existing(child.get(), ownership.withOwnership(rendered, child)));
    }
    return child
        .or(() -> before.get(spec.ref()))
        .map(object -> new Existing(object, (ObjectNode) Trees.project(object, spec.manifest())));
  }

  private void compareObject(
      ChildSpec spec, Optional<ChildState.Live> live, Ownership ownership, Redactor hidden) {
    BiConsumer<Action, String> report =
        (action, reason) -> log.add(action, spec.resourceId(), spec.ref(), reason, List.of());
    switch (ChildRules.decide(spec, new ChildState(live, CreatedOnce.NONE, false), ownership)) {
      case ChildDecision.Unchanged _ -> {}
      case ChildDecision.Create _ -> report.accept(Action.CREATE, "");
      case ChildDecision.Adopt _ -> {
        ObjectNode manifest = ownership.withOwnership(spec, Optional.empty());
        write(Action.ADOPT, spec, manifest, live.orElseThrow(), hidden);
      }
      case ChildDecision.Update update ->
          write(Action.UPDATE, spec, update.manifest(), live.orElseThrow(), hidden);
      case ChildDecision.Wait(var cause) -> report.accept(Action.WAIT, hidden.mask(cause.text()));
      case ChildDecision.Refuse(var cause) ->
          report.accept(Action.REFUSE, hidden.mask(cause.text()));
      case ChildDecision other ->
          throw new IllegalStateException("a composed resource cannot need " + other.getClass());
    }
  }

  private void write(
      Action action, ChildSpec spec, ObjectNode manifest, ChildState.Live live, Redactor hidden) {
    ObjectRef ref = spec.ref();
    List<FieldChange> fields = FieldChange.between(live.applied(), manifest);
    Optional<FieldPath> fixed = api.immutables.brokenBy(fields, ref.type(), live.object());
    boolean isSecret = ref.type().isSecret();
    var masked = new ArrayList<FieldChange>();
    for (FieldChange field : fields) {
      boolean isContent = !field.path().startsWith(FieldPath.of("metadata"));
      masked.add(hidden.mask(field, isSecret && isContent));
    }
    String reason = fixed.map("`%s` is immutable"::formatted).orElse("");
    log.add(fixed.isPresent() ? Action.FAIL : action, spec.resourceId(), ref, reason, masked);
    if (ApplySet.isKept(Metadata.of(manifest))) {
      log.amendLast(Change::ofOrphan);
    }
  }

  private void addRemovals(XrPrunePlan plan, Holds already) {
    plan.toDelete().forEach(one -> log.add(Action.DELETE, one.child(), one.cause()));
    plan.toRelease().forEach(one -> log.add(Action.RELEASE, one.child(), one.cause()));
    for (Hold hold : plan.holds()) {
      if (already.listed().stream().anyMatch(old -> old.uid().equals(hold.uid()))) {
        log.notes.add("already holds a deletion, which `jackdaw prune list` shows");
      } else if (!hold.isApproved()) {
        log.add(Action.DELETE, hold.resource(), hold.object(), "", List.of());
        log.amendLast(change -> change.held(hold, before.isLive()));
      }
    }
  }
}
