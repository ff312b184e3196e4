package dev.jackdaw.authoring.diff;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.MapMaker;
import com.google.common.collect.Sets;
import dev.jackdaw.authoring.workspace.Api;
import dev.jackdaw.authoring.workspace.Graphs;
import dev.jackdaw.authoring.workspace.KindVersions;
import dev.jackdaw.core.admission.ObjectCheck;
import dev.jackdaw.core.crd.CrdComparison;
import dev.jackdaw.core.crd.CrdUpdate;
import dev.jackdaw.core.definition.Compilation;
import dev.jackdaw.core.diagnostic.Diagnostic;
import dev.jackdaw.core.document.FieldPath;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.graph.RevisionAnnotations;
import dev.jackdaw.core.plan.Limits;
import dev.jackdaw.core.prune.Approvals;
import dev.jackdaw.core.prune.PruneBasis;
import dev.jackdaw.core.prune.PruneGuard;
import dev.jackdaw.core.schema.ApiKind;
import dev.jackdaw.core.schema.Catalog;
import dev.jackdaw.core.schema.GroupKind;
import dev.jackdaw.core.schema.KindSchema;
import dev.jackdaw.core.schema.KroKinds;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.core.schema.ResourceType;
import dev.jackdaw.core.simulate.Assumptions;
import dev.jackdaw.core.simulate.FieldChange;
import dev.jackdaw.core.simulate.ImmutableFields;
import dev.jackdaw.core.simulate.SimulatedObject;
import dev.jackdaw.core.simulate.Trees;
import dev.jackdaw.core.status.ReconcileReport;
import dev.jackdaw.core.status.UnservedStatus;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Works out what applying a workspace would do. */
public final class Differ {
  /** Bounds the depth, since instances may nest without end. */
  private static final int DEEPEST = 16;

  private static final String NEEDS_ANNOTATION =
      "is shown as if the definition had the annotation %s. Without it, the edit is refused and the present revision goes on running"
          .formatted(CrdUpdate.ALLOW_BREAKING);

  private final Baseline before;
  private final After after;
  private final Set<GroupKind> edited;
  private final List<Api> accepted;
  private final ImmutableFields immutables;
  private final Catalog kinds;
  private final Limits limits;
  private final PruneGuard guard;
  private final Map<Api, GuardForecast.Revision> revisions = new MapMaker().weakKeys().makeMap();
  private final Set<ObjectRef.Identity> visited = ConcurrentHashMap.newKeySet();

  /**
   * What is applied.
   *
   * @param apis each after those whose kinds it uses
   * @param removed the definitions that are deleted
   * @param instances as written, each in its namespace
   * @param graphs likewise
   */
  public record After(
      List<Api> apis,
      List<Api> removed,
      List<ObjectNode> instances,
      List<ObjectNode> graphs,
      CrdComparison comparison) {}

  /** Called for each instance that has been compared. */
  public interface Progress {
    void compared(Api api, int done, int total);
  }

  public Differ(Baseline before, After after, Catalog kinds, Limits limits, PruneGuard guard) {
    this.before = before;
    this.after = after;
    edited = after.apis().stream().map(Api::groupKind).collect(Collectors.toSet());
    this.kinds = kinds;
    this.limits = limits;
    this.guard = guard;
    immutables = new ImmutableFields(kinds);
    // A definition that the API server refuses changes nothing. If the controller refuses it,
    // instances go on running the present revision, and their own edits still take effect.
    accepted =
        after.apis().stream()
            .filter(api -> diffOf(api).immutableChange().isEmpty())
            .flatMap(
                api ->
                    diffOf(api).obstacle().isEmpty()
                        ? Stream.of(api)
                        : before.api(api.groupKind()).stream())
            .toList();
  }

  private DefinitionDiff diffOf(Api api) {
    return new DefinitionDiff(api, before, after.comparison(), edited, after.graphs());
  }

  /** Compares every definition and instance. Call it once. */
  public Diff diff(Progress progress) {
    var instances = new ArrayList<>(compareGraphs());
    // Outer kinds first, since they may edit instances of the inner ones.
    for (Api api : Stream.concat(accepted.stream(), after.removed().stream()).toList().reversed()) {
      instances.addAll(compareInstances(api, progress));
    }
    var ofDefinitions = new ArrayList<Change>();
    var writes = new ArrayList<ProposedWrite>();
    for (Api api : after.apis()) {
      var definition = diffOf(api);
      boolean lacksAnnotation = definition.lacksAnnotation();
      var reached = new HashSet<String>();
      boolean changesAnInstance = false;
      for (InstanceDiff one : instances) {
        if (one.api.groupKind().equals(api.groupKind())) {
          reached.addAll(one.reached);
          changesAnInstance |= !one.log.changes.isEmpty();
        }
        if (lacksAnnotation && one.api.equals(api) && !one.log.changes.isEmpty()) {
          one.log.notes.addFirst(NEEDS_ANNOTATION);
        }
      }
      List<Change> own = definition.changes(reached);
      ofDefinitions.addAll(own);
      if (own.isEmpty() && !changesAnInstance) {
        definition.bareRevision().ifPresent(ofDefinitions::add);
      }
      writes.addAll(definition.writes());
    }
    for (Api api : after.removed()) {
      ofDefinitions.add(diffOf(api).change(Action.BREAK, "the definition is removed", List.of()));
    }
    return Diff.of(ofDefinitions, instances.stream().map(one -> one.log).toList())
        .proposing(writes);
  }

  private List<InstanceDiff> compareInstances(Api api, Progress progress) {
    Map<ObjectRef, ObjectNode> stored = FileObjects.byRef(api.type(), before.instances(api.type()));
    Map<ObjectRef, ObjectNode> written = FileObjects.byRef(api.type(), after.instances());
    var all = new ArrayList<Transition>();
    for (ObjectRef ref : Sets.union(stored.keySet(), written.keySet())) {
      Optional<ObjectNode> old = Optional.ofNullable(stored.get(ref));
      all.add(new Transition(ref, old, applied(ref, old, written.get(ref))));
    }
    var done = new AtomicInteger();
    return all.parallelStream()
        .flatMap(
            transition -> {
              List<InstanceDiff> found = follow(api, transition, 0);
              ObjectNode bare = written.get(transition.ref());
              if (!before.isLive() && bare != null && !found.isEmpty()) {
                noteUnstoredDefaults(api, transition, bare, found.getFirst().log);
              }
              if (before.isLive() && bare != null && !found.isEmpty()) {
                proposeEdit(api, transition, found.getFirst().log);
              }
              progress.compared(api, done.incrementAndGet(), all.size());
              return found.stream();
            })
        .toList();
  }

  /** In a cluster, only the Graphs in the files are compared. */
  private List<InstanceDiff> compareGraphs() {
    ResourceType type = KroKinds.GRAPH;
    if ((before.isLive() && after.graphs().isEmpty())
        || apiOf(type.kind().groupKind()).isPresent()) {
      return List.of();
    }
    Map<ObjectRef, ObjectNode> stored = FileObjects.byRef(type, before.instances(type));
    Map<ObjectRef, ObjectNode> written = FileObjects.byRef(type, after.graphs());
    var found = new ArrayList<InstanceDiff>();
    for (ObjectRef ref :
        Sets.union(before.isLive() ? Set.of() : stored.keySet(), written.keySet())) {
      Optional<ObjectNode> old = Optional.ofNullable(stored.get(ref));
      var transition = new Transition(ref, old, applied(ref, old, written.get(ref)));
      List<InstanceDiff> own = followGraph(transition, 0);
      if (before.isLive() && !own.isEmpty()) {
        proposeEdit(own.getFirst().api, transition, own.getFirst().log);
      }
      found.addAll(own);
    }
    return found;
  }

  private List<InstanceDiff> followGraph(Transition transition, int depth) {
    Optional<Api> old = transition.before().flatMap(before::running);
    Optional<Api> next = transition.after().flatMap(graph -> Graphs.compile(graph, kinds));
    if (!visited.add(transition.ref().identity())) {
      return List.of();
    }
    // A Graph that has never compiled has no nodes, but must still be reported.
    ObjectNode known = transition.before().or(transition::after).orElseThrow();
    Api api = next.or(() -> old).orElseGet(() -> Graphs.withoutNodes(known));
    var diff =
        new InstanceDiff(
            api,
            transition.ref(),
            before.snapshotOf(api, known, transition.before().isPresent()),
            transition.holdsSecret() || before.isFedSecret(known));
    if (transition.after().isEmpty()) {
      diff.log.addEdit("it is deleted", List.of());
      new PatchDiff(SimulatedObject.withUid(known), diff.snapshot, diff.log, before.isLive())
          .ofDeletedGraph();
      new PruneDiff(api, diff.snapshot, diff.log).ofDeletedInstance(transition.isHeld());
    } else if (Metadata.of(known).isTerminating()) {
      diff.log.notes.add("is being deleted, so it is left out");
    } else if (next.isEmpty()) {
      if (Graphs.compilationOf(transition.after().get(), kinds)
          instanceof Compilation.Rejected rejected) {
        rejected.errors().forEach(error -> diff.invalid(error.describe()));
      }
    } else {
      ObjectNode graph = SimulatedObject.withUid(transition.after().get());
      noteIfSuspended(graph, diff.log);
      converge(diff, graph, new GuardForecast(api, graph, guard, before));
      old.ifPresentOrElse(
          running -> diff.noteEditOfGraph(diffOf(api), running),
          () -> diff.log.addEdit("it is applied for the first time", List.of()));
    }
    return withNested(List.of(diff), depth);
  }

  private static void noteIfSuspended(ObjectNode owner, ChangeLog log) {
    if (ReconcileReport.isSuspended(Metadata.of(owner))) {
      log.notes.add("is suspended, so its changes come only when it is resumed");
    }
  }

  private void proposeEdit(Api api, Transition instance, ChangeLog log) {
    ObjectNode next = instance.after().orElseThrow();
    if (instance
        .before()
        .filter(old -> Json.same(api.defaulted(old), api.defaulted(next)))
        .isEmpty()) {
      log.proposeOwn(api.versions().convert(next, api.version()), before.isFedSecret(next));
    }
  }

  /** A default that was stored with the instance stays, whatever the definition says later. */
  private Optional<ObjectNode> applied(
      ObjectRef ref, Optional<ObjectNode> old, @Nullable ObjectNode written) {
    Optional<ObjectNode> stored = old.map(object -> before.asStored(ref, object));
    if (written == null) {
      return before.isLive() ? stored : Optional.empty();
    }
    if (stored.isEmpty()) {
      return Optional.of(written);
    }
    ObjectNode live = stored.get();
    ObjectNode last = Json.fieldsOf(before.lastWritten(ref));
    // An apply is merged at the version in which it is written.
    String version = ApiKind.of(written).version();
    Optional<Api> running = before.api(ref.identity().kind());
    Optional<KindVersions> next = apiOf(ref.identity().kind()).map(Api::versions);
    if (running.isPresent() && next.isPresent()) {
      if (!next.get().knows(ApiKind.of(last).version())) {
        last = running.get().versions().convertFields(last, running.get().version());
      }
      live = next.get().convert(live, version);
      last = next.get().convertFields(last, version);
    }
    return Optional.of((ObjectNode) Trees.reapply(live, last, written));
  }

  /** Files do not show which defaults an instance has stored, so a note gives the other outcome. */
  private void noteUnstoredDefaults(
      Api api, Transition transition, ObjectNode written, ChangeLog shown) {
    ObjectNode kept = transition.after().orElseThrow();
    JsonNode spec = written.has("spec") ? written.get("spec") : Json.object();
    ObjectNode bare = Json.object().setAll(kept).set("spec", spec);
    List<FieldChange> defaults =
        FieldChange.between(api.defaulted(kept).path("spec"), api.defaulted(bare).path("spec"));
    if (transition.before().isEmpty() || defaults.isEmpty()) {
      return;
    }
    var unstored = new Transition(transition.ref(), transition.before(), Optional.of(bare));
    String further =
        compare(api, unstored).log.changes.stream()
            .filter(change -> !shown.changes.contains(change))
            .map(Change::what)
            .sorted(Comparator.comparing(Change.What::action))
            .map(
                what ->
                    "%s %s (resource %s)"
                        .formatted(what.action().words(), what.kind(), what.resource()))
            .distinct()
            .collect(joining(", "));
    if (!further.isEmpty()) {
      String fields =
          defaults.stream()
              .map(field -> FieldPath.of("spec").resolve(field.path()).toString())
              .collect(joining(", "));
      shown.notes.add(
          "gets the new default if it has never stored %s, and the controller would then %s"
              .formatted(fields, further));
    }
  }

  private List<InstanceDiff> follow(Api api, Transition transition, int depth) {
    if (!visited.add(transition.ref().identity())) {
      return List.of();
    }
    List<InstanceDiff> own =
        transition.isReplaced() ? replace(api, transition) : List.of(compare(api, transition));
    return withNested(own, depth);
  }

  private List<InstanceDiff> withNested(List<InstanceDiff> own, int depth) {
    var found = new ArrayList<>(own);
    for (InstanceDiff parent : own) {
      for (Transition child : parent.log.children) {
        Optional<Api> inner = apiOf(child.ref().type().kind().groupKind());
        boolean isFollowed = inner.isPresent() || Graphs.isKind(child.ref().identity().kind());
        if (isFollowed && depth < DEEPEST) {
          found.addAll(
              inner.isPresent()
                  ? follow(inner.get(), child, depth + 1)
                  : followGraph(child, depth + 1));
        } else if (isFollowed) {
          parent.log.notes.add(
              "is nested %s deep, so the instances among its children are not followed"
                  .formatted(DEEPEST));
        }
      }
    }
    return found;
  }

  private Optional<Api> apiOf(GroupKind kind) {
    return accepted.stream()
        .filter(api -> api.groupKind().equals(kind))
        .findFirst()
        .or(() -> before.api(kind));
  }

  /** Its children go with it, and so leave their names free for its successor's. */
  private List<InstanceDiff> replace(Api api, Transition transition) {
    var successor =
        new InstanceDiff(api, transition.ref(), before.emptySnapshot(), transition.holdsSecret());
    var creation = new Transition(transition.ref(), Optional.empty(), transition.after());
    if (before.refusesNewInstances(api)) {
      successor.log.addOwn(Action.FAIL, UnservedStatus.refusal(api.name()));
    } else {
      converge(successor, api, creation, api.defaulted(transition.after().orElseThrow()));
    }
    return List.of(compare(api, transition.asDeletion(transition.isHeld())), successor);
  }

  /**
   * {@code written} is the definition as the files have it, which a pin may keep the instance off.
   */
  private void converge(InstanceDiff diff, Api written, Transition transition, ObjectNode edited) {
    ObjectNode next = SimulatedObject.withUid(edited);
    Optional<ObjectNode> present = transition.before().map(SimulatedObject::withUid);
    if (before.isLive()
        && present.isEmpty()
        && diff.api.definition().path("spec").toString().contains("schema.metadata.uid")) {
      diff.log.notes.add("has no UID yet, so the values made from its UID will differ");
    }
    Optional<Api> old = before.api(written.groupKind());
    Optional<PruneBasis> basis =
        present
            .flatMap(
                stored ->
                    before.isLive()
                        ? PruneBasis.on(Metadata.of(stored))
                        : old.flatMap(
                            api ->
                                revisionOf(api)
                                    .basisOf(stored)
                                    .map(one -> one.seenAs(api.viewName()))))
            .map(one -> one.comparableWith(diff.api.viewName()));
    // An apply leaves an approval that someone has put on the live definition.
    Approvals live =
        before.isLive() && old.isPresent()
            ? Approvals.on(Metadata.of(old.get().definition()))
            : Approvals.NONE;
    Approvals approvals = live.with(Approvals.on(Metadata.of(written.definition())));
    var edit =
        new GuardForecast.Edit(
            present.orElse(next), basis, next, transition.isIndirect(), approvals);
    var forecast =
        new GuardForecast(revisionOf(diff.api), edit, before, diff.snapshot.members(), limits);
    converge(diff, next, forecast);
  }

  private void converge(InstanceDiff diff, ObjectNode next, GuardForecast forecast) {
    var assume =
        new Assumptions(
            limits,
            Assumptions.Writes.ALL,
            before.isLive() ? Assumptions.Ready.CREATED : Assumptions.Ready.ALL,
            Optional.of(immutables),
            Optional.of(forecast.guard()));
    diff.converge(next, assume, forecast, before);
  }

  private GuardForecast.Revision revisionOf(Api api) {
    return revisions.computeIfAbsent(api, _ -> GuardForecast.Revision.of(api, guard, before));
  }

  private InstanceDiff compare(Api api, Transition transition) {
    ObjectNode known = transition.before().or(transition::after).orElseThrow();
    Baseline.Snapshot snapshot = before.snapshotOf(api, known, transition.before().isPresent());
    Optional<Baseline.Hold> hold = before.holdOn(api, transition.after().orElse(known));
    var diff =
        new InstanceDiff(
            hold.flatMap(Baseline.Hold::api).map(held -> held.servedBy(api.versions())).orElse(api),
            transition.ref(),
            snapshot,
            transition.holdsSecret() || before.isFedSecret(known));
    if (transition.after().isEmpty()) {
      new PruneDiff(diff.api, snapshot, diff.log).ofDeletedInstance(transition.isHeld());
      return diff;
    }
    if (Metadata.of(known).isTerminating()) {
      diff.log.notes.add("is being deleted, so it is left out");
      return diff;
    }
    List<String> errors = newErrors(api, transition.before(), transition.after().get());
    errors.forEach(diff::invalid);
    if (errors.isEmpty()) {
      errorsOnceConverted(api, transition).forEach(diff::invalid);
    }
    transition.before().ifPresent(stored -> diff.log.notes.addAll(diffOf(api).notesOn(stored)));
    if (transition.before().isPresent() && before.refuses(api, known)) {
      diff.log.notes.add("gets no children, because " + UnservedStatus.refusal(api.name()));
      return diff;
    }
    // A create drops the status.
    if (transition.before().isEmpty()
        && errors.isEmpty()
        && before.refuses(api, Json.fieldsOf(known).without("status"))) {
      diff.log.addOwn(Action.FAIL, UnservedStatus.refusal(api.name()));
      return diff;
    }
    // The API server would store nothing of an invalid edit, but goes on serving what it has.
    Optional<ObjectNode> next =
        (errors.isEmpty() ? transition.after() : transition.before()).map(api::defaulted);
    next.ifPresent(instance -> noteIfSuspended(instance, diff.log));
    hold.ifPresent(held -> diff.log.notes.add(held.why()));
    if (next.isPresent() && hold.map(held -> held.api().isPresent()).orElse(true)) {
      converge(diff, api, transition, diff.api.defaulted(next.get()));
    }
    if (hold.isEmpty() && transition.before().isPresent() && !diff.log.changes.isEmpty()) {
      whyLater(api, Metadata.of(transition.after().get())).ifPresent(diff.log.notes::add);
    }
    return diff;
  }

  private Optional<String> whyLater(Api api, Metadata instance) {
    DefinitionDiff definition = diffOf(api);
    if (definition.startsRollout()) {
      return Optional.of(
          "gets its changes when its batch is due, because the definition has spec.rollout");
    }
    return definition.awaitsManualMoves() && !RevisionAnnotations.followsLatest(instance)
        ? Optional.of(
            "is shown on the new revision, which it runs only once it is moved there, because the strategy is Manual")
        : Optional.empty();
  }

  /** Leaves out the errors that the instance had before this change. */
  private List<String> newErrors(Api api, Optional<ObjectNode> stored, ObjectNode next) {
    var errors = new ArrayList<>(errorsOf(next, api));
    if (stored.isPresent()) {
      before.api(api.groupKind()).ifPresent(old -> errors.removeAll(errorsOf(stored.get(), old)));
      ObjectNode old = api.defaulted(before.asStored(ObjectRef.of(api.type(), next), stored.get()));
      String version = ApiKind.of(next).version();
      immutables
          .refusal(
              api.type().at(version),
              api.versions().convert(old, version),
              api.versions().defaulted(next))
          .ifPresent(errors::add);
    }
    return errors;
  }

  /** The API server checks only the version that is written, so these do not stop the edit. */
  private static List<String> errorsOnceConverted(Api api, Transition transition) {
    return transition.after().filter(next -> !ApiKind.of(next).equals(api.type().kind())).stream()
        .flatMap(next -> errorsOf(api.defaulted(next), api).stream())
        .map(error -> "as %s, %s".formatted(api.version(), error))
        .toList();
  }

  private static List<String> errorsOf(ObjectNode instance, Api api) {
    KindSchema kind =
        api.versions()
            .find(ApiKind.of(instance))
            .filter(one -> !one.type().equals(api.type()))
            .orElse(api.kind());
    ObjectNode plain = SimulatedObject.named(ObjectRef.of(kind.type(), instance));
    instance.forEachEntry(plain::putIfAbsent);
    plain.remove("status");
    return ObjectCheck.of(plain, kind).errors().stream().map(Diagnostic::message).toList();
  }
}
