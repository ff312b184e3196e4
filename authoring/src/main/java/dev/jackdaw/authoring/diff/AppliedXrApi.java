package dev.jackdaw.authoring.diff;

import static java.util.stream.Collectors.toSet;

import dev.jackdaw.authoring.composite.Composer;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.plan.ManagedChild;
import dev.jackdaw.core.prune.Approvals;
import dev.jackdaw.core.prune.PruneGuard;
import dev.jackdaw.core.schema.ApiKind;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.core.schema.ResourceType;
import dev.jackdaw.core.schema.Schema;
import dev.jackdaw.core.simulate.ImmutableFields;
import dev.jackdaw.crossplane.model.Composition;
import dev.jackdaw.crossplane.model.CompositionSelection;
import dev.jackdaw.crossplane.model.CrossplaneKinds;
import dev.jackdaw.crossplane.model.Xr;
import dev.jackdaw.crossplane.model.XrConversion;
import dev.jackdaw.crossplane.model.Xrd;
import dev.jackdaw.crossplane.pipeline.PipelineRunner;
import dev.jackdaw.crossplane.prune.XrBasis;
import dev.jackdaw.crossplane.prune.XrGuard;
import dev.jackdaw.crossplane.prune.XrPrunePlan;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * The XRD, Compositions and revisions of one kind of XR, once the newer files have been applied.
 */
final class AppliedXrApi {
  private static final Schema ANY_SPEC =
      Schema.of(
          Json.parse(
              "{\"properties\": {\"spec\": {\"x-kubernetes-preserve-unknown-fields\": true}}}"));

  final ImmutableFields immutables;

  private final XrDiff.Side before;
  private final Composer after;
  private final Optional<Xrd> olderXrd;
  private final Optional<Xrd> xrd;
  private final Map<String, Composition> compositions = new HashMap<>();
  private final Map<String, List<Composition>> revisions = new HashMap<>();

  AppliedXrApi(ResourceType type, XrDiff.Side before, Composer after) {
    this.before = before;
    this.after = after;
    immutables = new ImmutableFields(after.kinds());
    olderXrd = before.stored(CrossplaneKinds.XRD, type.resource()).map(Xrd::new);
    xrd =
        after
            .composites()
            .xrdOf(type.kind())
            .map(written -> new Xrd(applied(CrossplaneKinds.XRD, written.object())))
            .or(() -> olderXrd);
    // Newer files replace older files, but only add to a cluster.
    if (before.isLive()) {
      before.list(CrossplaneKinds.COMPOSITION).stream()
          .map(Composition::new)
          .forEach(one -> compositions.put(one.name(), one));
    }
    for (Composition written : after.candidatesFor(type.kind())) {
      compositions.put(
          written.name(), new Composition(applied(CrossplaneKinds.COMPOSITION, written.object())));
    }
  }

  /** Why the XR, as it is stored or written, cannot be read as the version that is composed. */
  Optional<String> obstacleFor(ObjectNode xr) {
    return xrd.flatMap(found -> new XrConversion(found).obstacleFor(xr));
  }

  ObjectNode asComposed(ObjectNode xr) {
    return xrd.map(found -> new XrConversion(found).asComposed(xr)).orElse(xr);
  }

  /**
   * An edit is made to the XR as the written version shows it, and so loses the fields which that
   * version lacks. An apply that changes nothing is not sent.
   */
  ObjectNode edited(ObjectRef ref, ObjectNode stored, ObjectNode written) {
    ObjectNode shown =
        xrd.map(found -> new XrConversion(found).as(ApiKind.of(written), stored)).orElse(stored);
    ObjectNode next = before.edited(ref, shown, written);
    return before.isLive() && Json.same(next, shown) ? stored : next;
  }

  /** The edited XR, with what the controller would put back before it selects a revision. */
  Xr completed(Xr edited, Optional<XrDiff.State> state) {
    Xr xr = edited.withDefaultSelector(xrdSpec());
    return state.map(earlier -> xr.withWipedChoices(earlier.xr().machinery())).orElse(xr);
  }

  /** The revision that the controller would run. {@code notes} is told of anything surprising. */
  CompositionSelection select(Xr xr, Optional<XrDiff.State> state, Consumer<String> notes) {
    CompositionSelection composition = compositionOf(xr);
    CompositionSelection revision = composition;
    if (composition instanceof CompositionSelection.Made(var chosen)) {
      List<Composition> all = revisions.computeIfAbsent(chosen.name(), _ -> revisionsOf(chosen));
      revision = CompositionSelection.ofRevision(xr, xrdSpec(), all);
      if (revision instanceof CompositionSelection.Made(var selected)) {
        if (all.stream().anyMatch(other -> other.revision() > selected.revision())) {
          notes.accept(
              CompositionSelection.isManual(xr, xrdSpec())
                  ? "is held on its revision by the policy Manual"
                  : "is held on an older revision by its compositionRevisionSelector");
        }
        // The controller has yet to check a revision that has no status.
        return selected.object().has("status") ? revision.ifValid() : revision;
      }
    }
    return before.isLive() ? revision : fallbackForFiles(xr, composition, state, notes);
  }

  /** What the controller's guard on pruning makes of a run. */
  XrPrunePlan prunePlan(
      XrDiff.State state, Xr xr, Composition revision, PipelineRunner runner, PruneGuard guard) {
    var basis = new XrBasis(xr, schemaOf(xrd), revision.pipelineHashFor(xr));
    if (state.selection() instanceof CompositionSelection.Made(var running)) {
      var earlier =
          new XrBasis(
              state.xr().withUid(),
              schemaOf(olderXrd.or(() -> xrd)),
              running.pipelineHashFor(state.xr()));
      basis =
          basis.after(
              earlier, state.resources().stream().map(ManagedChild::nodeId).collect(toSet()));
    }
    Approvals approvals = XrGuard.approvalsFor(xr, xrd, compositionOf(xr).selected());
    return new XrGuard(
            basis,
            guard,
            approvals,
            runner.result().desired().orElseThrow(),
            runner.members(),
            runner::rerun)
        .plan();
  }

  private CompositionSelection compositionOf(Xr xr) {
    CompositionSelection selection =
        CompositionSelection.ofComposition(xr, xrdSpec(), List.copyOf(compositions.values()));
    return selection.selected().isEmpty() && !before.isLive() && xr.compositionName().isEmpty()
        ? after.choose(xr)
        : selection;
  }

  /** A cluster may have the Composition or the revision that the files lack. */
  private static CompositionSelection fallbackForFiles(
      Xr xr,
      CompositionSelection composition,
      Optional<XrDiff.State> state,
      Consumer<String> notes) {
    boolean hasComposition = composition.selected().isPresent();
    Optional<CompositionSelection> running =
        state
            .filter(earlier -> earlier.xr().compositionName().equals(xr.compositionName()))
            .map(XrDiff.State::selection)
            .filter(one -> one.selected().isPresent());
    if (running.isPresent() || hasComposition) {
      notes.accept(
          "is shown on the Composition of the %s files, because its %s is not among the files"
              .formatted(
                  running.isPresent() ? "older" : "newer",
                  hasComposition ? "revision" : "Composition"));
      return running.orElse(composition);
    }
    return xr.compositionName().isEmpty()
        ? composition
        : new CompositionSelection.None(
            "the Composition \"%s\" is not among the files".formatted(xr.compositionName()));
  }

  private List<Composition> revisionsOf(Composition composition) {
    var byName = new HashMap<String, Composition>();
    before.list(CrossplaneKinds.REVISION).stream()
        .map(Composition::new)
        .filter(composition::owns)
        .forEach(one -> byName.put(one.name(), one));
    composition
        .revisionToIssue(List.copyOf(byName.values()))
        .ifPresent(one -> byName.put(one.name(), one));
    return List.copyOf(byName.values());
  }

  /** An apply keeps the labels and annotations that others have added, such as an approval. */
  private JsonNode applied(ResourceType type, JsonNode written) {
    ObjectRef ref = ObjectRef.of(type, written);
    Optional<JsonNode> stored = before.stored(type, ref.name());
    if (stored.isEmpty()) {
      return written;
    }
    ObjectNode next =
        before.edited(ref, (ObjectNode) stored.get(), (ObjectNode) written).deepCopy();
    written.path("spec").forEachEntry(next.withObjectProperty("spec")::set);
    return next;
  }

  private JsonNode xrdSpec() {
    return xrd.map(Xrd::spec).orElse(Json.object());
  }

  private static Schema schemaOf(Optional<Xrd> xrd) {
    return xrd.map(Xrd::schema).orElse(ANY_SPEC);
  }
}
