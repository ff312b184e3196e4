package dev.jackdaw.controller.graph;

import dev.jackdaw.controller.access.Identities;
import dev.jackdaw.controller.access.Identity;
import dev.jackdaw.controller.apply.ChildPacing;
import dev.jackdaw.controller.apply.ChildRemover;
import dev.jackdaw.controller.apply.KeptNamespaces;
import dev.jackdaw.controller.apply.PatchWriter;
import dev.jackdaw.controller.apply.ResourceManager;
import dev.jackdaw.controller.config.Settings;
import dev.jackdaw.controller.memory.MemoryUse;
import dev.jackdaw.controller.queue.ReconcileResult;
import dev.jackdaw.controller.queue.RequeuePolicy;
import dev.jackdaw.controller.queue.StatusPacing;
import dev.jackdaw.controller.watch.OrphaningRequests;
import dev.jackdaw.core.child.AcceptedSpec;
import dev.jackdaw.core.child.ChildGuard;
import dev.jackdaw.core.child.GraphOwnership;
import dev.jackdaw.core.definition.AccountFields;
import dev.jackdaw.core.definition.GraphCompilation;
import dev.jackdaw.core.definition.GraphCompiler;
import dev.jackdaw.core.definition.SpecHash;
import dev.jackdaw.core.diagnostic.Code;
import dev.jackdaw.core.diagnostic.Diagnostic;
import dev.jackdaw.core.diagnostic.Messages;
import dev.jackdaw.core.document.FieldPath;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.document.Place;
import dev.jackdaw.core.graph.Graph;
import dev.jackdaw.core.graph.Node;
import dev.jackdaw.core.plan.Condition;
import dev.jackdaw.core.plan.Excuses;
import dev.jackdaw.core.plan.Kinds;
import dev.jackdaw.core.plan.Limits;
import dev.jackdaw.core.plan.Outcome;
import dev.jackdaw.core.plan.Plan;
import dev.jackdaw.core.plan.Planner;
import dev.jackdaw.core.prune.Replay;
import dev.jackdaw.core.schema.ApiKind;
import dev.jackdaw.core.schema.ResourceType;
import dev.jackdaw.core.status.GraphReport;
import dev.jackdaw.core.status.ReconcileReport;
import dev.jackdaw.kube.rest.ApiException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** One reconcile of one Graph. When nothing has changed it makes no request. */
final class GraphReconciler {
  private static final String OWN_ACCOUNT =
      " is the controller's own service account, which no Graph may act as";

  private final GraphClient graph;
  private final GraphMemory memory;
  private final MemoryUse use;
  private final Context context;
  private final GraphController.Parts parts;
  private final RequeuePolicy requeue;
  private ReconcileResult next = ReconcileResult.ON_EVENT;

  /** What the controller supplies. */
  record Context(
      GraphController.Parts parts,
      GraphCompilations compilations,
      Identities identities,
      GraphRecorder recorder,
      OrphaningRequests orphaning) {}

  /** A spec that can be applied. {@code source} is the Graph with that spec. */
  private record Usable(JsonNode source, Graph compiled) {}

  /** The verdict on the present spec, and the spec to apply, which may be an earlier one. */
  private record Choice(Condition accepted, Optional<Usable> usable) {}

  GraphReconciler(GraphClient graph, GraphMemory memory, MemoryUse use, Context context) {
    this.graph = graph;
    this.memory = memory;
    this.use = use;
    this.context = context;
    parts = context.parts();
    requeue = new RequeuePolicy(parts.settings().requeueInterval());
  }

  ReconcileResult run() {
    Metadata metadata = graph.metadata();
    memory.forgetKinds();
    memory.throttle.beginReconcile(
        List.of(metadata.generation(), ReconcileReport.isSuspended(metadata)));
    if (metadata.isTerminating()) {
      delete().ifPresent(report -> report(report, Optional.empty()));
    } else {
      reconcile();
    }
    return next.or(requeue.next());
  }

  private void reconcile() {
    Choice choice;
    try {
      choice = choose();
    } catch (ApiException e) {
      String why = "cannot compile the Graph: " + requeue.explain(e);
      report(
          GraphReport.failed(GraphReport.Failure.APPLY, why),
          Optional.of(Condition.unknown(GraphReport.ACCEPTED, "NotCompiled", why)));
      return;
    }
    GraphReport report;
    try {
      graph.claim(
          choice.usable().stream()
              .flatMap(one -> one.compiled().nodes().stream())
              .anyMatch(node -> node.form().isPatch()));
      if (ReconcileReport.isSuspended(graph.metadata())) {
        report = GraphReport.suspended();
      } else {
        if (choice.accepted().isMet()) {
          graph.noteAccepted();
        }
        report = choice.usable().map(this::converge).orElseGet(GraphReport::notApplied);
      }
    } catch (ApiException e) {
      report = GraphReport.failed(GraphReport.Failure.APPLY, requeue.explainUnlessConflict(e));
    }
    report(report, Optional.of(choice.accepted()));
  }

  private Choice choose() {
    GraphCompilation present = compile(graph.object());
    if (present instanceof GraphCompilation.Accepted accepted) {
      return new Choice(
          GraphReport.accepted(accepted.graph()),
          Optional.of(new Usable(graph.object(), accepted.graph())));
    }
    Optional<Usable> earlier =
        AcceptedSpec.restoredIn(graph.object())
            .flatMap(
                source ->
                    compile(source) instanceof GraphCompilation.Accepted accepted
                        ? Optional.of(new Usable(source, accepted.graph()))
                        : Optional.empty());
    String why =
        Messages.errors(
            ((GraphCompilation.Rejected) present).errors(), graph.object().path("spec"));
    return new Choice(GraphReport.rejected(why, earlier.isPresent()), earlier);
  }

  private GraphCompilation compile(JsonNode source) {
    String account = GraphCompiler.accountOf(source);
    if (isControllers(account)) {
      var at = new Place.Value(FieldPath.of("spec", AccountFields.NAME));
      var mistake = new Diagnostic(Code.INVALID_VALUE, at, graph.userOf(account) + OWN_ACCOUNT);
      return new GraphCompilation.Rejected(List.of(mistake), List.of());
    }
    GraphCompilation compilation = context.compilations().of(source, memory::noteKind, use);
    if (GraphCompilations.lacksSchema(compilation)) {
      next = next.or(ReconcileResult.BACK_OFF);
    }
    return compilation;
  }

  private boolean isControllers(String account) {
    String user = graph.userOf(account);
    return parts.graphs().controllerAccount().equals(Optional.of(user))
        || user.equals(parts.api().identity());
  }

  private GraphReport converge(Usable spec) {
    String account = GraphCompiler.accountOf(spec.source());
    GraphSession session = sessionOf(account, spec.compiled().nodes());
    session.resources().identity().confirm();
    Settings settings = parts.settings();
    Planner planner =
        Planner.start(
            spec.compiled(),
            graph.object(),
            settings.limits().within(use),
            Excuses.NONE,
            this::typeOf);
    Plan plan =
        new GraphSteps(graph, session.patches(), requeue, settings.applyConcurrency()).run(planner);
    if (plan.outcomes().values().stream().noneMatch(Outcome.Failed.class::isInstance)) {
      graph.noteAppliedAs(account);
    }

    var pruner = new GraphPruner(session);
    String hash = SpecHash.ofGraph(spec.source().path("spec"));
    Map<GraphReport.Failure, String> failures =
        pruner.run(
            plan, ChildGuard.ofGraph(spec.compiled(), graph.object(), hash, settings.pruneGuard()));
    if (pruner.hasUnblockedOthers()) {
      next = ReconcileResult.NOW;
    }
    return GraphReport.of(plan, failures);
  }

  private Optional<ResourceType> typeOf(ApiKind computed) {
    memory.noteKind(computed.groupKind());
    Optional<ResourceType> type;
    try {
      type = context.compilations().typeOf(computed);
    } catch (ApiException e) {
      throw new Kinds.Unavailable(requeue.explain(e));
    }
    if (type.isEmpty()) {
      next = next.or(ReconcileResult.BACK_OFF); // An aggregated API arrives with no CRD.
    }
    return type;
  }

  private Optional<GraphReport> delete() {
    boolean orphans = context.orphaning().includes(graph.metadata());
    if (orphans) {
      graph.annotate(Map.of(OrphaningRequests.ANNOTATION, Optional.of(graph.metadata().uid())));
    }
    // The spec only adds a policy that was never applied, so a missing schema must not stop this.
    Optional<Usable> running =
        ApiException.unless(e -> !e.isOutage(), this::choose).flatMap(Choice::usable);
    List<Node> nodes = running.map(spec -> spec.compiled().nodes()).orElse(List.of());
    return new GraphFinalizer(
            graph,
            nodes,
            view -> running.flatMap(spec -> replay(spec.compiled(), view)),
            account -> sessionOf(account, nodes),
            requeue,
            context.recorder(),
            orphans)
        .run();
  }

  private Optional<Replay> replay(Graph compiled, Replay.View view) {
    Limits limits = parts.settings().limits().within(use);
    return ApiException.unless(
        e -> !e.isOutage(), () -> new Replay(compiled, graph.object(), limits, view, this::typeOf));
  }

  private GraphSession sessionOf(String account, List<Node> nodes) {
    if (isControllers(account)) {
      throw new ApiException(403, "Forbidden", graph.userOf(account) + OWN_ACCOUNT);
    }
    Identity identity = context.identities().ofGraph(graph.ref(), account);
    var ownership = new GraphOwnership(graph.object(), nodes, parts.settings().adoption());
    var reporter =
        new ChildPacing.Reporter(
            ownership.fieldManager(),
            child -> identity.api().get(child),
            message -> context.recorder().announceConflict(graph, message));
    var resources =
        new ResourceManager(
            parts.api(),
            identity,
            parts.discovery(),
            memory.tracker,
            memory.applyCache,
            ownership,
            memory.pacing.forReconcile(reporter),
            released ->
                parts
                    .settings()
                    .crossplane()
                    .ifPresent(_ -> KeptNamespaces.keepFromItsXr(parts.api(), released)));
    return new GraphSession(
        graph,
        new PatchWriter(resources, memory.patchCache, memory.throttle, parts.catalog()::isOwner),
        new GraphObjects(
            graph, resources.reader(), ownership, memory, requeue, parts.clock().instant()),
        new ChildRemover(resources, parts.childKinds()),
        requeue);
  }

  private void report(GraphReport report, Optional<Condition> accepted) {
    ObjectNode before = graph.object();
    ObjectNode status =
        graph.statusWith(report.conditions(before, accepted, parts.clock().instant()));
    var pacing = new StatusPacing(memory.throttle);
    if (pacing.mustWait(before.path("status"), status)) {
      return;
    }
    graph.writeStatus(status);
    pacing.wrote(before.path("status"), graph.object().path("status"));
    if (report.isFailing() || accepted.filter(Condition::isUnmet).isPresent()) {
      context.recorder().announceFailure(graph, before);
    }
  }
}
