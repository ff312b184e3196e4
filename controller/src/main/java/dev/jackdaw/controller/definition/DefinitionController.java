package dev.jackdaw.controller.definition;

import dev.jackdaw.controller.config.Settings;
import dev.jackdaw.controller.instance.ServedKinds;
import dev.jackdaw.controller.migration.Migrations;
import dev.jackdaw.controller.queue.QueueMetrics;
import dev.jackdaw.controller.queue.ReconcileOutcome;
import dev.jackdaw.controller.queue.ReconcileResult;
import dev.jackdaw.controller.queue.Reconciler;
import dev.jackdaw.controller.queue.WorkQueue;
import dev.jackdaw.controller.revision.Revisions;
import dev.jackdaw.controller.rollout.RolloutRecorder;
import dev.jackdaw.controller.rollout.Rollouts;
import dev.jackdaw.controller.telemetry.Events;
import dev.jackdaw.controller.telemetry.Meters;
import dev.jackdaw.controller.watch.CachingClient;
import dev.jackdaw.controller.webhook.ConversionWebhook;
import dev.jackdaw.core.crd.StoredCrd;
import dev.jackdaw.core.definition.Compiler;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.schema.Crds;
import dev.jackdaw.core.schema.GroupKind;
import dev.jackdaw.core.schema.KroKinds;
import dev.jackdaw.core.schema.KroNames;
import dev.jackdaw.kube.cache.Informer;
import dev.jackdaw.kube.discovery.Discovery;
import dev.jackdaw.kube.lease.ShardAssignment;
import dev.jackdaw.kube.rest.ApiServer;
import dev.jackdaw.kube.rest.ListOptions;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.Supplier;
import tools.jackson.databind.node.ObjectNode;

/**
 * Watches definitions, their revisions and all CRDs, and reconciles a definition when they change.
 */
public final class DefinitionController implements Reconciler<String> {

  private final Discovery discovery;
  private final WorkQueue<String> queue;
  private final Map<String, CompilationCache> compiled = new ConcurrentHashMap<>();
  private final Dependents<GroupKind> kindUsers = new Dependents<>();
  private final Dependents<String> crdClaimants = new Dependents<>();
  private final List<Consumer<GroupKind>> crdListeners = new CopyOnWriteArrayList<>();
  private final List<Informer> caches;
  private final ClusterCatalog catalog;
  private final SchemaRefresh schemaRefresh;
  private final DefinitionReconciler.Context context;

  public DefinitionController(
      ApiServer api,
      Discovery discovery,
      ServedKinds instances,
      Clock clock,
      Settings settings,
      ShardAssignment share,
      ConversionWebhook webhook,
      Meters meters,
      QueueMetrics queues) {
    this.discovery = discovery;
    queue =
        new WorkQueue<>(
            "definition",
            settings.definitionWorkers(),
            settings.backoff(),
            this,
            queues.meter(DefinitionMetrics.CONTROLLER));
    var metrics =
        new DefinitionMetrics(
            meters, settings.definitionWorkers(), () -> queue.secondsRunning().size());

    Informer definitions =
        Informer.start(
            api,
            ListOptions.all(KroKinds.DEFINITION),
            Informer.Options.PLAIN,
            onChange(object -> queue.add(Metadata.of(object).name())));
    Supplier<List<ObjectNode>> led = () -> share.leads() ? definitions.all() : List.of();
    metrics.sampleConditions(led);
    Informer crds =
        Informer.start(
            api,
            ListOptions.all(Crds.TYPE),
            new Informer.Options(
                object -> {
                  // On arrival, so that no reconcile sees the CRD before its kind's caches know.
                  api.crdChanges().observe(object);
                  return new StoredCrd(object).outline();
                },
                object -> new StoredCrd(object).kind().toString()),
            onChange(object -> crdChanged(new StoredCrd(object))));
    var revisions = new Revisions(api, clock, queue::add);
    caches = List.of(definitions, revisions.cache(), crds);
    instances.learnChildKindsFrom(
        new StoredChildKinds(definitions, revisions.cache(), discovery)::namespaced);
    catalog = new ClusterCatalog(api, discovery, crds);
    schemaRefresh =
        new SchemaRefresh(
            discovery, SchemaRefresh.INTERVAL, () -> compiled.keySet().forEach(queue::add));
    context =
        new DefinitionReconciler.Context(
            new CachingClient(api, KroKinds.DEFINITION, definitions),
            revisions,
            new ImportedSchemas(definitions, revisions),
            new GeneratedCrds(
                new CachingClient(api, Crds.TYPE, crds),
                settings.language().crdComparison(),
                webhook,
                this::crdChanged),
            instances,
            new Rollouts(api, clock),
            new Migrations(api),
            new RolloutRecorder(new Events(api, clock), meters, led),
            new Events(api, clock),
            share,
            clock,
            settings,
            metrics);
  }

  /** Waits for all three lists, since a definition seen without its revisions would issue one. */
  public void start() {
    caches.forEach(Informer::awaitSynced);
    queue.start();
  }

  public ClusterCatalog catalog() {
    return catalog;
  }

  /**
   * The listener is told of each kind whose CRD comes, goes or changes, and should only queue work.
   */
  public void onCrdChange(Consumer<GroupKind> listener) {
    crdListeners.add(listener);
  }

  public boolean isSynced() {
    return caches.stream().allMatch(cache -> cache.fault().isEmpty());
  }

  public void stop(Instant deadline) {
    schemaRefresh.close();
    queue.stop(deadline);
    caches.forEach(Informer::close);
    context.rollouts().close();
    context.migrations().close();
  }

  @Override
  public Object laneOf(String name) {
    return name;
  }

  @Override
  public void ended(String name, ReconcileOutcome ending, double seconds) {
    context.metrics().reconcileEnded(ending, seconds);
  }

  @Override
  public ReconcileResult reconcile(String name) {
    if (caches.stream().anyMatch(cache -> cache.deferIfOutdated(() -> queue.add(name)))) {
      return ReconcileResult.ON_EVENT;
    }
    try {
      return reconcileCached(name);
    } finally {
      context.imports().wakeImportersOf(name, queue::add);
    }
  }

  private ReconcileResult reconcileCached(String name) {
    Optional<ObjectNode> definition = context.definitions().cache().get("", name);
    if (definition.isEmpty()) {
      context.stopServing(name);
      compiled.remove(name);
      kindUsers.forget(name);
      crdClaimants.forget(name);
      context.imports().forget(name);
      Optional<Duration> wait =
          context.share().leads() ? context.revisions().releaseOwnerless(name) : Optional.empty();
      return wait.map(ReconcileResult::after).orElse(ReconcileResult.ON_EVENT);
    }
    Compiler.typeDeclaredBy(definition.get())
        .ifPresent(type -> crdClaimants.add(name, type.resource()));
    CompilationCache compilations = compiled.computeIfAbsent(name, this::newCompilationCache);
    Runnable wake = () -> queue.add(name);
    ReconcileResult next =
        new DefinitionReconciler(context, definition.get(), compilations, wake).run();
    return compilations.endReconcile() ? next.or(ReconcileResult.BACK_OFF) : next;
  }

  private CompilationCache newCompilationCache(String name) {
    var compiler = new Compiler(catalog, context.settings().language());
    return new CompilationCache(name, compiler, catalog, kindUsers, context.metrics());
  }

  private void crdChanged(StoredCrd crd) {
    discovery.invalidate(crd.kind().group());
    crdListeners.forEach(listener -> listener.accept(crd.kind()));
    kindUsers.of(crd.kind()).forEach(queue::add);
    crdClaimants.of(crd.metadata().name()).forEach(queue::add);
    String owner = crd.metadata().label(KroNames.DEFINITION_NAME);
    if (crd.belongsTo(owner) && compiled.containsKey(owner)) {
      queue.add(owner);
    }
  }

  private static Informer.Listener onChange(Consumer<ObjectNode> action) {
    return (before, after) -> Optional.ofNullable(after == null ? before : after).ifPresent(action);
  }
}
