package dev.jackdaw.cli.controller;

import dev.jackdaw.cli.support.CannotProceed;
import dev.jackdaw.controller.config.FunctionSettings;
import dev.jackdaw.controller.config.GraphSettings;
import dev.jackdaw.controller.config.Settings;
import dev.jackdaw.controller.queue.Backoff;
import dev.jackdaw.core.definition.AccountFields;
import dev.jackdaw.core.definition.Compiler;
import dev.jackdaw.core.graph.Policies;
import dev.jackdaw.core.graph.Policies.Adoption;
import dev.jackdaw.core.plan.Limits;
import dev.jackdaw.core.prune.PruneGuard;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The flags that become the controller's {@link Settings}. */
final class ReconcileFlags {
  private static final Settings DEFAULTS = Settings.defaults();
  private static final Duration NO_LIMIT = Duration.ofDays(365);

  @Option(
      names = "--resource-graph-definition-concurrent-reconciles",
      paramLabel = "N",
      description =
          "Sets how many definitions are reconciled at once. The default is ${DEFAULT-VALUE}.")
  int definitionWorkers = DEFAULTS.definitionWorkers();

  @Option(
      names = "--dynamic-controller-concurrent-reconciles",
      paramLabel = "N",
      description =
          "Sets how many instances are reconciled at once. The default is ${DEFAULT-VALUE}.")
  int instanceWorkers = DEFAULTS.instanceWorkers();

  @Option(
      names = "--apply-concurrency",
      paramLabel = "N",
      description =
          "Sets how many objects one reconcile applies at once. The default is ${DEFAULT-VALUE}.")
  int applyConcurrency = DEFAULTS.applyConcurrency();

  @Option(
      names = "--watch-sync-timeout",
      paramLabel = "TIME",
      description =
          "Sets how long reconciles wait for the first list of a kind that they read. The default is 30s.")
  Duration watchSyncTimeout = DEFAULTS.watchSyncTimeout();

  @Option(
      names = "--graph-concurrent-reconciles",
      paramLabel = "N",
      description = "Sets how many Graphs are reconciled at once. The default is ${DEFAULT-VALUE}.")
  int graphWorkers = GraphSettings.DEFAULTS.workers();

  @Option(
      names = "--controller-namespace",
      paramLabel = "NAME",
      description = "Names the namespace of the controller's own service account.")
  String controllerNamespace = "";

  @Option(
      names = "--controller-service-account",
      paramLabel = "NAME",
      description = "Names the controller's own service account, which no Graph may act as.")
  String controllerAccount = "";

  @Option(
      names = "--dynamic-controller-rate-limiter-min-delay",
      paramLabel = "TIME",
      description =
          "Sets how long to wait before retrying a reconcile that has failed once. The default is 200ms.")
  Duration firstRetry = DEFAULTS.backoff().first();

  @Option(
      names = "--dynamic-controller-rate-limiter-max-delay",
      paramLabel = "TIME",
      description =
          "Sets the longest wait before retrying a reconcile that keeps failing. The default is 30s.")
  Duration longestRetry = DEFAULTS.backoff().longest();

  @Option(
      names = "--instance-requeue-interval",
      paramLabel = "TIME",
      description =
          "Sets how long to wait before retrying a write that the API server forbade. The default is 3s.")
  Duration requeueInterval = DEFAULTS.requeueInterval();

  @Option(
      names = "--warning-events",
      arity = "0..1",
      paramLabel = "BOOL",
      description =
          "Records a Warning Event on an instance that fails or keeps waiting. The default is true.")
  boolean warningEvents = true;

  @Option(
      names = "--wait-warning-delay",
      paramLabel = "TIME",
      description =
          "Sets how long an instance waits before it gets a Warning Event. The default is 1m.")
  Duration waitWarningDelay = DEFAULTS.waitWarningDelay().orElseThrow();

  @Option(
      names = "--graceful-shutdown-timeout",
      paramLabel = "TIME",
      description =
          "Sets how long a shutdown waits for running reconciles to finish. The default is 60s.")
  Duration shutdownTimeout = DEFAULTS.shutdownTimeout();

  @Option(
      names = "--allow-crd-deletion",
      arity = "0..1",
      paramLabel = "BOOL",
      description = "Deletes a generated CRD when its definition is deleted.")
  boolean allowCrdDeletion = DEFAULTS.allowCrdDeletion();

  @Option(
      names = "--rgd-max-graph-revisions",
      paramLabel = "N",
      description =
          "Sets how many revisions of each definition are kept. The default is ${DEFAULT-VALUE}.")
  int maxRevisions = DEFAULTS.maxRevisions();

  @Option(
      names = "--rgd-max-collection-size",
      paramLabel = "N",
      description =
          "Limits how many objects one forEach may make. The default is ${DEFAULT-VALUE}.")
  int maxCollectionSize = DEFAULTS.limits().maxCollectionSize();

  @Option(
      names = "--rgd-max-collection-dimension-size",
      paramLabel = "N",
      description =
          "Limits how many lists one forEach may combine. The default is ${DEFAULT-VALUE}.")
  int maxDimensions = DEFAULTS.language().maxDimensions();

  @Option(
      names = "--evaluation-budget",
      paramLabel = "N",
      description =
          "Limits the units of work that one instance's expressions may use in one reconcile. The default is ${DEFAULT-VALUE}.")
  long evaluationBudget = DEFAULTS.limits().evaluationBudget();

  @Option(
      names = "--cel-cost-limit",
      paramLabel = "N",
      description =
          "Limits the units of work that one expression may use. The default, 0, leaves only --evaluation-budget.")
  long expressionCost;

  @Option(
      names = "--max-rendered-bytes",
      paramLabel = "N",
      description =
          "Limits the total size of one instance's objects, in bytes. The default is ${DEFAULT-VALUE}.")
  long maxRenderedBytes = DEFAULTS.limits().maxRenderedBytes();

  @Option(
      names = "--adoption-policy",
      paramLabel = "POLICY",
      description =
          "Decides what happens when an object already exists and belongs to no instance. Refuse (the default) leaves it alone, and Adopt takes it over.")
  Adoption adoption = DEFAULTS.adoption();

  @Option(
      names = "--prune-policy",
      paramLabel = "POLICY",
      description =
          "Decides what happens when an object that may hold data would be deleted indirectly, for example by an edit of the definition. Confirm (the default) waits for approval, and Automatic deletes it.")
  Policies.Prune prunePolicy = DEFAULTS.pruneGuard().byDefault();

  @Option(
      names = "--stateless-api-groups",
      paramLabel = "GROUP",
      split = ",",
      description =
          "Lists more API groups whose objects hold no data. The controller deletes such objects without waiting for approval.")
  List<String> statelessGroups = List.of();

  @Option(
      names = "--default-service-account",
      paramLabel = "NAME",
      description =
          "Names the service account that manages an instance's objects when the definition names none.")
  String defaultServiceAccount = "";

  @Option(
      names = "--enable-crossplane",
      arity = "0..1",
      paramLabel = "BOOL",
      description =
          "Also reconciles Crossplane v2's CompositeResourceDefinitions (XRDs), Compositions and composite resources (XRs).")
  boolean enableCrossplane;

  @Mixin FunctionFlags functions = new FunctionFlags();

  Settings settings(FeatureGates gates, Path workingDirectory) {
    Optional<FunctionSettings> crossplane = crossplane(workingDirectory);
    if (!defaultServiceAccount.isEmpty() && !AccountFields.isName(defaultServiceAccount)) {
      throw new CannotProceed(
          "--default-service-account takes a name without a namespace, because the account is looked up in each instance's namespace");
    }
    positive("--max-rendered-bytes", Long.signum(maxRenderedBytes));
    positive("--evaluation-budget", Long.signum(evaluationBudget));
    positive("--dynamic-controller-rate-limiter-min-delay", firstRetry.compareTo(Duration.ZERO));
    positive("--dynamic-controller-rate-limiter-max-delay", longestRetry.compareTo(Duration.ZERO));
    positive("--wait-warning-delay", waitWarningDelay.compareTo(Duration.ZERO));
    if (expressionCost < 0) {
      throw new CannotProceed("--cel-cost-limit must not be negative");
    }
    return new Settings(
        positive("--resource-graph-definition-concurrent-reconciles", definitionWorkers),
        positive("--dynamic-controller-concurrent-reconciles", instanceWorkers),
        applyConcurrency > 0 ? applyConcurrency : DEFAULTS.applyConcurrency(),
        watchSyncTimeout.isPositive() ? watchSyncTimeout : DEFAULTS.watchSyncTimeout(),
        new Backoff(firstRetry, longestRetry),
        // In kro, 0 switches off a poll that does not exist here.
        requeueInterval.isPositive() ? requeueInterval : DEFAULTS.requeueInterval(),
        shutdownTimeout.isNegative() ? NO_LIMIT : shutdownTimeout,
        allowCrdDeletion,
        maxRevisions,
        new Compiler.Options(
            gates.isOn(FeatureGates.OMIT),
            positive("--rgd-max-collection-dimension-size", maxDimensions),
            gates.crdComparison()),
        new Limits(
                positive("--rgd-max-collection-size", maxCollectionSize),
                evaluationBudget,
                maxRenderedBytes)
            .withExpressionCost(expressionCost),
        Optional.of(waitWarningDelay).filter(_ -> warningEvents),
        gates.isOn(FeatureGates.CONDITION_EVENTS),
        gates.isOn(FeatureGates.CONDITION_METRICS),
        adoption,
        new PruneGuard(prunePolicy, Set.copyOf(statelessGroups)),
        Optional.of(defaultServiceAccount).filter(name -> !name.isEmpty()),
        crossplane,
        graphs(gates));
  }

  private Optional<GraphSettings> graphs(FeatureGates gates) {
    Optional<String> account =
        Optional.of("system:serviceaccount:%s:%s".formatted(controllerNamespace, controllerAccount))
            .filter(_ -> !controllerNamespace.isEmpty() && !controllerAccount.isEmpty());
    return Optional.of(
            new GraphSettings(positive("--graph-concurrent-reconciles", graphWorkers), account))
        .filter(_ -> gates.isOn(FeatureGates.GRAPH_KIND));
  }

  private Optional<FunctionSettings> crossplane(Path workingDirectory) {
    if (!enableCrossplane && !functions.addresses().isEmpty()) {
      throw new CannotProceed("--function needs --enable-crossplane");
    }
    // Crossplane itself keeps its certificates here.
    Path usual = Path.of(System.getenv().getOrDefault("TLS_CLIENT_CERTS_DIR", "/tls/client"));
    FunctionSettings settings = functions.settings(workingDirectory, Optional.of(usual));
    return enableCrossplane ? Optional.of(settings) : Optional.empty();
  }

  static int positive(String flag, int value) {
    if (value <= 0) {
      throw new CannotProceed(flag + " must be greater than 0");
    }
    return value;
  }
}
