package dev.jackdaw.controller.definition;

import com.google.common.collect.Sets;
import dev.jackdaw.controller.config.Settings;
import dev.jackdaw.controller.instance.ServedKinds;
import dev.jackdaw.controller.migration.Migrations;
import dev.jackdaw.controller.queue.ReconcileResult;
import dev.jackdaw.controller.queue.RequeuePolicy;
import dev.jackdaw.controller.revision.Revisions;
import dev.jackdaw.controller.rollout.RolloutRecorder;
import dev.jackdaw.controller.rollout.Rollouts;
import dev.jackdaw.controller.telemetry.Events;
import dev.jackdaw.controller.watch.CachingClient;
import dev.jackdaw.core.child.Finalizer;
import dev.jackdaw.core.conversion.Converter;
import dev.jackdaw.core.crd.KeptFields;
import dev.jackdaw.core.crd.StoredCrd;
import dev.jackdaw.core.definition.Compilation;
import dev.jackdaw.core.definition.DeferredEdit;
import dev.jackdaw.core.diagnostic.Messages;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.plan.Condition;
import dev.jackdaw.core.revision.Revision;
import dev.jackdaw.core.revision.RevisionHistory;
import dev.jackdaw.core.revision.SavedRolloutState;
import dev.jackdaw.core.schema.KroKinds;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.core.simpleschema.Imports;
import dev.jackdaw.kube.lease.ShardAssignment;
import dev.jackdaw.kube.rest.ApiException;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * One reconcile of one definition. Accepting its spec and serving its instances are independent, so
 * that a bad edit, or even deletion, stops no instance.
 */
final class DefinitionReconciler {

  private static final Logger LOG = LoggerFactory.getLogger(DefinitionReconciler.class);

  /** What the reconciles of all definitions share. */
  record Context(
      CachingClient definitions,
      Revisions revisions,
      ImportedSchemas imports,
      GeneratedCrds crds,
      ServedKinds instances,
      Rollouts rollouts,
      Migrations migrations,
      RolloutRecorder recorder,
      Events events,
      ShardAssignment share,
      Clock clock,
      Settings settings,
      DefinitionMetrics metrics) {
    void stopServing(String definition) {
      instances.stopServing(definition);
      rollouts.forget(definition);
      migrations.forget(definition);
    }
  }

  private final Context context;
  private final CompilationCache compilations;
  private final Runnable wake;
  private final Metadata metadata;
  private final JsonNode spec;
  private final DefinitionStatus status;
  private final RequeuePolicy requeue;
  private final KindActivator activator;
  private ObjectNode definition;

  DefinitionReconciler(
      Context context, ObjectNode definition, CompilationCache compilations, Runnable wake) {
    this.context = context;
    this.definition = definition;
    this.compilations = compilations;
    this.wake = wake;
    this.metadata = Metadata.of(definition);
    this.spec = definition.path("spec");
    this.requeue = new RequeuePolicy(context.settings().requeueInterval());
    this.status = new DefinitionStatus(definition);
    this.activator =
        new KindActivator(context, metadata, spec, status, compilations, this::attempt, wake);
  }

  ReconcileResult run() {
    status.sawRevision(context.revisions().highestNumber(metadata.name()));
    status.sawRevision(new RevisionHistory(definition, revisions()).lastIssued());
    if (!context.share().leads()) {
      return follow();
    }
    return (metadata.isTerminating() ? drain() : activate()).or(requeue.next());
  }

  /** Serves instances from what the leader has stored, and writes nothing. */
  private ReconcileResult follow() {
    context.migrations().forget(metadata.name());
    if (!metadata.isTerminating()) {
      activator.serve(definition, revisions());
    } else if (Finalizer.isOn(definition)) {
      activator.serve(definition, context.revisions().all(metadata.name()).toList());
    } else {
      context.stopServing(metadata.name());
    }
    return ReconcileResult.ON_EVENT;
  }

  private ReconcileResult activate() {
    if (!Finalizer.isOn(definition)) {
      attempt(
          () -> definition = context.definitions().patch(definition, Finalizer.adding(definition)));
    }
    attempt(() -> context.revisions().replaceDeleted(definition));
    attempt(() -> context.revisions().adopt(definition));
    if (context.revisions().awaitsCopy(metadata)) {
      // The missing revision may hold the only record of an undo. Either its copy failed and will
      // be retried, or it was deleted just now, and that event starts the next reconcile.
      return ReconcileResult.ON_EVENT;
    }
    attempt(this::reportRestoredRevisions);

    Imports imports = context.imports().of(definition);
    boolean accepted =
        switch (judgeEdit(compilations.of(spec, imports))) {
          case Compilation.Accepted compiled ->
              new SpecAcceptor(context, metadata, spec, imports, status, requeue)
                  .accept(definition, compiled);
          case Compilation.Rejected rejected -> {
            status.graphRejected(Messages.errors(rejected.errors(), spec));
            yield false;
          }
        };
    List<Revision> revisions = revisions();
    Optional<ServedKinds.Serving> served =
        activator.listable(activator.serve(definition, revisions));
    RevisionSetBuilder revisionSets = activator.revisionSets(definition, revisions);
    RevisionHistory history = revisionSets.history();
    Rollouts.Result rollout =
        context.rollouts().step(history, accepted, served, revisionSets, wake);
    status.rollingOut(rollout);
    rollout
        .usage()
        .flatMap(revisionSets::readers)
        .ifPresent(readers -> keepFieldsFor(readers, history));
    if (accepted && !history.mayBeRestoring()) {
      rollout.usage().ifPresent(usage -> attempt(() -> trim(revisions, usage)));
    }
    migrate();
    JsonNode before = SavedRolloutState.fieldsOf(definition).without("revisions");
    saveState(history);
    attempt(this::report);
    // Instances move by the stored rollout alone, and our own write raises no event.
    return SavedRolloutState.fieldsOf(definition).without("revisions").equals(before)
        ? ReconcileResult.ON_EVENT
        : ReconcileResult.NOW;
  }

  /**
   * A spec is an edit only if no revision holds it and the latest is there to compare with. So a
   * spec that was accepted once is not refused after a restore, or when its revision is deleted.
   */
  private Compilation judgeEdit(Compilation compiled) {
    List<Revision> revisions = revisions();
    if (compiled.refusingMismatches() instanceof Compilation.Accepted
        || compiled instanceof Compilation.Rejected
        || revisions.isEmpty()
        || revisions.getFirst().number() != status.lastIssuedRevision()
        || revisions.stream().anyMatch(revision -> revision.holds(spec))) {
      return compiled;
    }
    Revision latest = revisions.getFirst();
    return compilations.of(latest.spec(), latest.imports()) instanceof Compilation.Accepted running
        ? new DeferredEdit(latest.spec(), running.graph(), spec).judge(compiled)
        : compiled;
  }

  private void migrate() {
    Optional<StoredCrd> crd = activator.ownCrd(definition).filter(StoredCrd::isEstablished);
    Optional<Converter> converter = crd.flatMap(compilations::converterOf);
    if (crd.isEmpty() || converter.isEmpty()) {
      context.migrations().forget(metadata.name());
      return;
    }
    try {
      Consumer<List<String>> trim = versions -> context.crds().trimStored(versions, crd.get());
      status.set(
          context.migrations().step(metadata.name(), crd.get(), converter.get(), trim, wake));
    } catch (ApiException e) {
      status.set(
          Migrations.failed("cannot trim storedVersions: " + requeue.explainUnlessConflict(e)));
    }
  }

  private void keepFieldsFor(List<KeptFields.Reader> readers, RevisionHistory history) {
    for (StoredCrd crd : activator.ownCrd(definition).stream().toList()) {
      var all = new ArrayList<>(readers);
      if (history.mayBeRestoring() && KeptFields.areIn(crd.object())) {
        all.add(KeptFields.Reader.of(crd.object(), KeptFields.Use.RUNNING));
      }
      attempt(() -> context.crds().keepFieldsFor(all, crd));
    }
  }

  /**
   * Runs before the status is written, so that no backup has instances ahead of the saved state.
   */
  private void saveState(RevisionHistory history) {
    ObjectNode next = status.toJson(context.clock().instant());
    SavedRolloutState.patchFor(Metadata.of(definition), next, history)
        .ifPresent(
            patch -> attempt(() -> definition = context.definitions().patch(definition, patch)));
    for (Revision newest : revisions().stream().limit(1).toList()) {
      SavedRolloutState.patchFor(newest.metadata(), next, history)
          .ifPresent(patch -> attempt(() -> context.revisions().patch(newest, patch)));
    }
  }

  /** With no status, a revision would be taken for one that still awaits its definition. */
  private void reportRestoredRevisions() {
    // The newest is reported when it is chosen.
    revisions().stream()
        .skip(1)
        .filter(revision -> !revision.object().has("status"))
        .forEach(
            revision ->
                context
                    .revisions()
                    .report(revision, compilations.of(revision.spec(), revision.imports())));
  }

  private void trim(List<Revision> revisions, Rollouts.Usage usage) {
    Set<Long> inUse =
        Sets.union(
            usage.all(), new RetainedResources(spec, revisions).revisionsNeededBy(usage.running()));
    int trimmed =
        context.revisions().trim(metadata.name(), context.settings().maxRevisions(), inUse);
    context.metrics().trimmedRevisions(trimmed);
  }

  /** A deleted definition goes on serving until its instances have gone. */
  private ReconcileResult drain() {
    if (!Finalizer.isOn(definition)) {
      context.stopServing(metadata.name());
      context.revisions().releaseDeleted(metadata.name());
      return ReconcileResult.ON_EVENT;
    }
    // A deletion in the foreground takes the revisions first, so their finalizers stay on
    // meanwhile.
    Optional<ServedKinds.WatchStatus> watch =
        activator.serve(definition, context.revisions().all(metadata.name()).toList());
    int instances = watch.map(ServedKinds.WatchStatus::instances).orElse(0);
    Optional<ApiException> fault = watch.flatMap(ServedKinds.WatchStatus::watchFault);
    // Wait for a broken watch to recover, unless it is forbidden: roles are often deleted too.
    // In that case trust the cache's last count, unless it lacks other replicas' instances.
    boolean uncounted =
        fault.filter(cause -> !cause.isForbidden() || !context.share().hasEveryShard()).isPresent();
    int awaited = watch.map(ServedKinds.WatchStatus::awaited).orElse(0);
    if (activator.abandons() && awaited > 0 && fault.isEmpty()) {
      requeue.poll(); // Each instance first has to say that it is abandoned.
      return ReconcileResult.ON_EVENT;
    }
    if ((awaited > 0 || uncounted) && !activator.abandons()) {
      if (awaited > 0) {
        status.draining(awaited);
      }
      if (!context.share().hasEveryShard()) {
        requeue.poll(); // Nothing tells us when another replica's instance goes.
      }
      context
          .rollouts()
          .holdsOf(definition, activator.listable(watch), wake)
          .ifPresent(status::set);
      attempt(this::report);
      return ReconcileResult.ON_EVENT;
    }
    context.stopServing(metadata.name());
    // Deleting a CRD deletes its instances, which would then hang on their finalizers.
    if (context.settings().allowCrdDeletion() && instances == 0 && fault.isEmpty()) {
      activator.ownCrd(definition).ifPresent(context.crds()::delete);
    }
    context.definitions().removeFinalizer(definition);
    context.metrics().deleted(metadata.name());
    LOG.atInfo().addKeyValue("definition", metadata.name()).log("Definition deleted");
    return ReconcileResult.NOW; // The next reconcile releases its revisions.
  }

  /** For a write whose failure must not keep instances from being served. */
  private void attempt(Runnable write) {
    try {
      write.run();
    } catch (ApiException e) {
      String why = requeue.explainUnlessConflict(e);
      LOG.atWarn()
          .addKeyValue("definition", metadata.name())
          .addKeyValue("error", why)
          .log("A write failed and will be tried again");
    }
  }

  private List<Revision> revisions() {
    return context.revisions().of(metadata.name());
  }

  private void report() {
    JsonNode before = definition.path("status");
    ObjectNode after = status.toJson(context.clock().instant());
    ObjectNode read = definition;
    definition = context.definitions().writeStatus(read, after);
    context.recorder().record(ObjectRef.of(KroKinds.DEFINITION, read), read, definition);
    String from = Json.text(before.path("state"));
    context.metrics().stateWritten(metadata.name(), from, Json.text(after.path("state")));
    Condition ready = DefinitionStatus.ready(after);
    if (!ready.equals(DefinitionStatus.ready(before)) && (ready.isMet() || ready.isUnmet())) {
      (ready.isMet() ? LOG.atInfo() : LOG.atWarn().addKeyValue("cause", ready.message()))
          .addKeyValue("definition", metadata.name())
          .log(ready.isMet() ? "Definition is ready" : "Definition is not ready");
    }
  }
}
