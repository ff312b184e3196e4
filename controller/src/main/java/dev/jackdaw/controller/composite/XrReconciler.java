package dev.jackdaw.controller.composite;

import dev.jackdaw.controller.queue.ReconcileResult;
import dev.jackdaw.controller.queue.RequeuePolicy;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.plan.Condition;
import dev.jackdaw.core.plan.ManagedChild;
import dev.jackdaw.core.prune.Approvals;
import dev.jackdaw.core.prune.Holds;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.core.status.HeldCondition;
import dev.jackdaw.crossplane.model.Composition;
import dev.jackdaw.crossplane.model.CompositionSelection;
import dev.jackdaw.crossplane.model.RecordedSelection;
import dev.jackdaw.crossplane.model.Xr;
import dev.jackdaw.crossplane.pipeline.PipelineEnvironment;
import dev.jackdaw.crossplane.pipeline.PipelineEvent;
import dev.jackdaw.crossplane.pipeline.PipelineResult;
import dev.jackdaw.crossplane.pipeline.XrConditions;
import dev.jackdaw.crossplane.prune.XrGuard;
import dev.jackdaw.functionclient.Functions;
import dev.jackdaw.kube.rest.ApiException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.BooleanSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.JsonNode;

/** One reconcile of one XR. When nothing has changed it calls its functions, and nothing else. */
final class XrReconciler {
  private static final Logger LOG = LoggerFactory.getLogger(XrReconciler.class);
  private static final int MOST_EVENTS = 20;

  private final XrController.Parts parts;
  private final CompositionCache compositionCache;
  private final ServedXrs.Found found;
  private final XrMemory memory;
  private final BooleanSupplier isAlone;
  private final XrClient client;
  private final RequeuePolicy requeue;
  private final PipelineEnvironment environment;
  private final List<PipelineEvent> events = new ArrayList<>();

  XrReconciler(
      XrController.Parts parts,
      CompositionCache compositionCache,
      PipelineEnvironment.Caller caller,
      ServedXrs.Found found,
      XrMemory memory,
      BooleanSupplier isAlone) {
    this.parts = parts;
    this.compositionCache = compositionCache;
    this.found = found;
    this.memory = memory;
    this.isAlone = isAlone;
    client = new XrClient(found, memory, parts.clock());
    requeue = new RequeuePolicy(parts.settings().requeueInterval());
    environment =
        new PipelineEnvironment(
            caller,
            new ClusterSupply(parts.discovery(), memory.tracker),
            parts.discovery(),
            (kind, _) -> parts.discovery().addressOf(kind));
  }

  ReconcileResult run() {
    Xr xr = client.xr();
    // Whatever state the XR is in, since its foreground deletion would wait for no reconcile.
    detachNamespaces();
    if (xr.isPaused()) {
      client.report(List.of(XrConditions.PAUSED));
      return requeue.next();
    }
    if (xr.metadata().isTerminating()) {
      return release();
    }
    Optional<Duration> delay =
        memory.breaker.delay(parts.clock().instant(), xr.metadata().generation());
    if (delay.isPresent()) {
      memory.tracker.keepAll();
      return ReconcileResult.after(delay.get());
    }
    ReconcileResult next;
    try {
      next =
          switch (choose()) {
            case CompositionSelection.Made(var revision) -> compose(revision);
            case CompositionSelection.None(var why) -> {
              var _ = newComposer().resources().referenced(); // Takes back restored objects.
              yield fail(List.of(XrConditions.error(why)), why, ReconcileResult.ON_EVENT);
            }
          };
    } catch (Functions.Busy _) {
      memory.tracker.keepAll();
      return ReconcileResult.after(Duration.ofSeconds(1));
    } catch (ApiException e) {
      String why = requeue.explainUnlessConflict(e);
      next = fail(List.of(XrConditions.error(why)), why, ReconcileResult.ON_EVENT);
    }
    sendEvents(!client.xr().metadata().resourceVersion().equals(xr.metadata().resourceVersion()));
    memory.breaker.leftAt(client.xr().metadata().generation());
    // Retry a failed request without waiting for the poll interval.
    boolean mustRetry =
        !requeue.next().equals(ReconcileResult.ON_EVENT) && !next.equals(ReconcileResult.NOW);
    return (mustRetry ? requeue.next() : next).or(memory.breaker.next(parts.clock().instant()));
  }

  private void detachNamespaces() {
    try {
      newComposer().resources().detachNamespaces();
    } catch (ApiException e) {
      events.add(PipelineEvent.warning(requeue.explainUnlessConflict(e.redacted())));
    }
  }

  /** No function runs. The garbage collector takes most of its objects. */
  private ReconcileResult release() {
    List<String> finalizers = client.xr().metadata().finalizers();
    if (!finalizers.contains(Xr.FINALIZER)) {
      return ReconcileResult.ON_EVENT;
    }
    Optional<Condition> obstacle;
    try {
      FunctionComposer composer = newComposer();
      obstacle =
          HeldCondition.of(composer.takeAlong(uncollected(composer), found.cascade(), approvals()));
    } catch (ApiException e) {
      obstacle = Optional.of(XrConditions.error(requeue.explainUnlessConflict(e.redacted())));
    }
    if (obstacle.isPresent()) {
      client.report(List.of(obstacle.get()));
      events.add(new PipelineEvent(true, obstacle.get().type(), obstacle.get().message()));
      sendEvents(!client.xr().object().equals(found.object()));
      return requeue.next();
    }
    sendEvents(true);
    if (finalizers.size() > 1) {
      client.report(List.of(XrConditions.DELETING));
    }
    found.xrs().removeFinalizer(client.xr().object(), Xr.FINALIZER);
    return ReconcileResult.NOW;
  }

  private List<ManagedChild> uncollected(FunctionComposer composer) {
    return composer
        .resources()
        .uncollected(
            found.cascade() != OrphanDeletions.Cascade.ORPHAN && client.mayBeFreshlyRestored(),
            e -> events.add(PipelineEvent.warning(requeue.explain(e.redacted()))));
  }

  private CompositionSelection choose() {
    Xr xr = client.withChoices(compositionCache::composition);
    CompositionSelection composition =
        CompositionSelection.ofComposition(
            xr, found.xrd().spec(), compositionCache.candidatesFor(xr));
    if (!(composition instanceof CompositionSelection.Made(var chosen))) {
      client.claim(Optional.empty(), Optional.empty());
      return composition;
    }
    if (!chosen.name().equals(xr.compositionName())) {
      events.add(
          new PipelineEvent(
              false, "SelectComposition", "Selected the Composition " + chosen.name()));
    }
    CompositionSelection revision =
        CompositionSelection.ofRevision(
            xr, found.xrd().spec(), compositionCache.revisionsOf(chosen));
    client.claim(Optional.of(chosen), revision.selected());
    return revision.ifValid();
  }

  private ReconcileResult compose(Composition revision) {
    FunctionComposer.Result result = newComposer().run(revision, approvals(), this::isStillCurrent);
    if (result.hasChanged()) {
      // Our own writes raise no event, and readiness may follow from them.
      result = newComposer().run(revision, approvals(), this::isStillCurrent);
    }
    events.addAll(result.run().events());
    for (var unsynced : result.unsynced().entrySet()) {
      events.add(
          PipelineEvent.warning(
              "the composed resource \"%s\" was not applied: %s"
                  .formatted(unsynced.getKey(), unsynced.getValue())));
    }
    var conditions =
        new ArrayList<>(XrConditions.of(result.run(), result.unsynced(), client.xr().object()));
    conditions.add(XrConditions.responsive(memory.breaker.isOpen(parts.clock().instant())));
    return switch (result.run().verdict()) {
      case PipelineResult.Failed(_, var why) -> fail(conditions, why, ReconcileResult.BACK_OFF);
      case PipelineResult.Desired desired -> {
        JsonNode before = fieldsOfStatus();
        conditions.add(
            new RecordedSelection(client.xr().compositionName(), revision.name()).toCondition());
        HeldCondition.of(Holds.on(client.xr().metadata()))
            .ifPresent(
                held -> {
                  conditions.add(held);
                  events.add(new PipelineEvent(true, held.type(), held.message()));
                });
        try {
          client.report(desired.status(), conditions);
        } catch (ApiException e) {
          throw result.sawSecret() ? e.redacted() : e;
        }
        ReconcileResult poll = nextPoll(desired);
        yield result.hasChanged() || !before.equals(fieldsOfStatus()) ? ReconcileResult.NOW : poll;
      }
    };
  }

  private FunctionComposer newComposer() {
    return new FunctionComposer(parts, client, memory, environment, requeue);
  }

  private Approvals approvals() {
    return XrGuard.approvalsFor(
        client.xr(),
        Optional.of(found.xrd()),
        compositionCache.composition(client.xr().compositionName()));
  }

  /** An answer for an XR that has since been edited, paused or deleted must not delete anything. */
  private boolean isStillCurrent() {
    ObjectRef ref = client.ref();
    return isAlone.getAsBoolean()
        && found
            .xrs()
            .cache()
            .get(ref.namespace(), ref.name())
            .map(Xr::new)
            .filter(
                now ->
                    !now.isPaused()
                        && now.metadata().uid().equals(client.xr().metadata().uid())
                        && now.metadata().generation() == client.xr().metadata().generation())
            .isPresent();
  }

  private JsonNode fieldsOfStatus() {
    return Json.fieldsOf(client.xr().object().path("status")).without("conditions");
  }

  private ReconcileResult nextPoll(PipelineResult.Desired desired) {
    return PollInterval.of(client.xr(), events::add)
        .or(desired::ttl)
        .map(interval -> interval.toMillis() * ThreadLocalRandom.current().nextDouble(0.9, 1.1))
        .map(millis -> ReconcileResult.after(Duration.ofMillis(millis.longValue())))
        .orElse(ReconcileResult.ON_EVENT);
  }

  private ReconcileResult fail(List<Condition> conditions, String why, ReconcileResult next) {
    events.add(PipelineEvent.warning(why));
    client.report(conditions);
    return next;
  }

  /**
   * Sends the Events that the previous reconcile did not. After a restart, a reconcile that writes
   * nothing sends none.
   */
  private void sendEvents(boolean hasWritten) {
    List<PipelineEvent> sent = memory.events.orElse(hasWritten ? List.of() : events);
    List<PipelineEvent> unsent =
        events.stream().distinct().filter(one -> !sent.contains(one)).limit(MOST_EVENTS).toList();
    for (PipelineEvent one : unsent) {
      if (one.isWarning()) {
        LOG.atWarn()
            .addKeyValue("xr", client.ref())
            .addKeyValue("detail", one.message())
            .log("An XR has a warning");
      }
      parts.sendEvent(client.ref(), client.xr().object(), one);
    }
    memory.events = Optional.of(List.copyOf(events));
  }
}
