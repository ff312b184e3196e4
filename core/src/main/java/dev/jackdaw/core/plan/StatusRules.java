package dev.jackdaw.core.plan;

import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.graph.HealthRules.StatusStyle;
import dev.jackdaw.core.plan.Health.Progressing;
import dev.jackdaw.core.plan.Health.Report;
import dev.jackdaw.core.schema.GroupKind;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Judges an object by its own status, following the conventions of Kubernetes' kstatus. */
final class StatusRules {
  private static final Health READY = new Health.Ready();
  private static final Health STALE =
      new Progressing("its controller has not reported on its latest spec");

  private final JsonNode object;
  private final JsonNode spec;
  private final JsonNode status;

  private StatusRules(JsonNode object) {
    this.object = object;
    spec = object.path("spec");
    status = object.path("status");
  }

  static Health judge(GroupKind kind, StatusStyle style, JsonNode object) {
    return new StatusRules(object).judge(kind, style);
  }

  private Health judge(GroupKind kind, StatusStyle style) {
    if (style == StatusStyle.INSTANCE) {
      return onceReported(this::instance);
    }
    if (isStale(status)) {
      return STALE;
    }
    return failure("Stalled", "True")
        .or(() -> waiting("Reconciling", "True", "it is being reconciled"))
        .orElseGet(() -> byKind(kind, style));
  }

  private Health byKind(GroupKind kind, StatusStyle style) {
    return switch (kind.toString()) {
      case "Deployment.apps" -> onceReported(this::deployment);
      case "StatefulSet.apps" -> onceReported(this::statefulSet);
      case "DaemonSet.apps" -> onceReported(this::daemonSet);
      case "ReplicaSet.apps" -> onceReported(this::replicaSet);
      case "Job.batch" -> onceReported(this::job);
      case "Pod" -> onceReported(this::pod);
      case "PersistentVolumeClaim" -> onceReported(this::claim);
      case "CustomResourceDefinition.apiextensions.k8s.io" -> onceReported(this::crd);
      // kstatus calls a custom object with no status ready, and every new object has none.
      default -> style == StatusStyle.CONDITIONS ? onceReported(this::other) : other();
    };
  }

  private Health onceReported(Supplier<Health> rule) {
    return status.isEmpty() ? new Health.Unreported() : rule.get();
  }

  private Health instance() {
    // An author's conditions may lack Ready, and then any that is false may say why.
    List<Condition> current =
        status
            .path("conditions")
            .valueStream()
            .filter(one -> !isStale(one))
            .map(Condition::from)
            .toList();
    String message =
        Stream.concat(
                current.stream().filter(one -> one.type().equals("Ready") && !one.isMet()),
                current.stream().filter(Condition::isUnmet))
            .map(Condition::message)
            .filter(text -> !text.isEmpty())
            .findFirst()
            .orElse("");
    var report = new Report(Json.text(status.path("state")), message);
    boolean isSimulated = Metadata.of(object).generation() == 0;
    return switch (isSimulated ? Readiness.lastReported(object) : Readiness.of(object)) {
      case Readiness.Ready _ -> READY;
      case Readiness.Unreported _ -> mayHaveFailedUnstamped() ? new Health.Failed(report) : STALE;
      case Readiness.NotReady _ ->
          new Progressing(
              "it is still converging", Optional.of(report).filter(_ -> !message.isEmpty()));
      case Readiness.Failed _ -> new Health.Failed(report);
    };
  }

  /**
   * An author's conditions keep their old generation for as long as a failure denies them their
   * data. Only the controller's own conditions can show that an error is out of date.
   */
  private boolean mayHaveFailedUnstamped() {
    return stored("InstanceManaged").isEmpty()
        && Readiness.lastReported(object) instanceof Readiness.Failed;
  }

  private Health deployment() {
    long wanted = replicas();
    Optional<Condition> progress = condition("Progressing");
    // ReplicaFailure comes first, since it says why the deadline was missed.
    return failure("ReplicaFailure", "True")
        .or(
            () ->
                progress
                    .filter(one -> one.reason().equals("ProgressDeadlineExceeded"))
                    .map(one -> new Health.Failed(Report.of(one))))
        .or(() -> fewer("updatedReplicas", wanted, "up to date"))
        .or(() -> surplus(wanted))
        .or(() -> fewer("availableReplicas", wanted, "available"))
        .or(() -> fewer("readyReplicas", wanted, "ready"))
        .or(
            () ->
                progress
                    .filter(one -> !one.reason().equals("NewReplicaSetAvailable"))
                    .map(one -> awaiting("its rollout is not complete", one)))
        .or(() -> waiting("Available", "False", "it is not available"))
        .orElse(READY);
  }

  private Health statefulSet() {
    if (Json.text(spec.at("/updateStrategy/type")).equals("OnDelete")) {
      return READY;
    }
    long wanted = replicas();
    long partition = spec.at("/updateStrategy/rollingUpdate/partition").asLong(0);
    return fewer("readyReplicas", wanted, "ready")
        .or(() -> surplus(wanted))
        .or(() -> fewer("updatedReplicas", wanted - partition, "up to date"))
        .orElse(
            partition > 0 || status.path("currentRevision").equals(status.path("updateRevision"))
                ? READY
                : new Progressing("its rollout is not complete"));
  }

  private Health daemonSet() {
    // The API server gives a new DaemonSet a status of zeros, which would pass every count.
    if (!status.has("observedGeneration") && Metadata.of(object).generation() > 0) {
      return STALE;
    }
    long wanted = status.path("desiredNumberScheduled").asLong(0);
    return fewer("currentNumberScheduled", wanted, "scheduled")
        .or(() -> fewer("updatedNumberScheduled", wanted, "up to date"))
        .or(() -> fewer("numberAvailable", wanted, "available"))
        .or(() -> fewer("numberReady", wanted, "ready"))
        .orElse(READY);
  }

  private Health replicaSet() {
    long wanted = replicas();
    return failure("ReplicaFailure", "True")
        .or(() -> fewer("availableReplicas", wanted, "available"))
        .or(() -> fewer("readyReplicas", wanted, "ready"))
        .or(() -> surplus(wanted))
        .orElse(READY);
  }

  private Health job() {
    if (condition("Complete").filter(Condition::isMet).isPresent()) {
      return READY;
    }
    // FailureTarget is final too. Failed follows it once the last pod has stopped.
    return failure("Failed", "True")
        .or(() -> failure("FailureTarget", "True"))
        .or(() -> waiting("Suspended", "True", "it has not completed"))
        .orElse(new Progressing("it has not completed"));
  }

  private Health pod() {
    String phase = Json.text(status.path("phase"));
    if (phase.equals("Failed")) {
      return new Health.Failed(reportIn(status, "Failed"));
    }
    if (phase.equals("Succeeded") || condition("Ready").filter(Condition::isMet).isPresent()) {
      return READY;
    }
    Optional<Report> stuck =
        Stream.of("initContainerStatuses", "containerStatuses")
            .flatMap(list -> status.path(list).valueStream())
            .map(container -> container.at("/state/waiting"))
            .filter(waiting -> waiting.has("message") || isCrashing(waiting))
            .map(waiting -> reportIn(waiting, "Waiting"))
            .findFirst();
    if (stuck.filter(one -> one.reason().equals("CrashLoopBackOff")).isPresent()) {
      return new Health.Failed(stuck.get());
    }
    return waiting("PodScheduled", "False", "it is not scheduled")
        .orElse(new Progressing("its containers are not ready", stuck));
  }

  private static boolean isCrashing(JsonNode waiting) {
    return Json.text(waiting.path("reason")).equals("CrashLoopBackOff");
  }

  private Health claim() {
    return switch (Json.text(status.path("phase"))) {
      case "Bound" -> READY;
      case "Lost" -> new Health.Failed(new Report("Lost", ""));
      default -> new Progressing("it is not bound to a volume");
    };
  }

  private Health crd() {
    return failure("NamesAccepted", "False")
        .orElse(
            condition("Established").filter(Condition::isMet).isPresent()
                ? READY
                : new Progressing("it is not established"));
  }

  private Health other() {
    Optional<JsonNode> ready = stored("Ready");
    if (ready.filter(this::isStale).isPresent()) {
      return STALE;
    }
    return ready
        .map(Condition::from)
        .filter(one -> !one.isMet())
        .map(one -> awaiting("its condition Ready is not true", one))
        .orElse(READY);
  }

  private long replicas() {
    return spec.path("replicas").asLong(1);
  }

  private Optional<Health> fewer(String count, long wanted, String state) {
    long found = status.path(count).asLong(0);
    return found < wanted
        ? Optional.of(new Progressing("%s of %s pods are %s".formatted(found, wanted, state)))
        : Optional.empty();
  }

  private Optional<Health> surplus(long wanted) {
    return status.path("replicas").asLong(0) > wanted
        ? Optional.of(new Progressing("it has pods that are yet to stop"))
        : Optional.empty();
  }

  private Optional<Health> failure(String type, String value) {
    return condition(type)
        .filter(one -> one.status().equals(value))
        .map(one -> new Health.Failed(Report.of(one)));
  }

  private Optional<Health> waiting(String type, String value, String what) {
    return condition(type)
        .filter(one -> one.status().equals(value))
        .map(one -> awaiting(what, one));
  }

  private static Health awaiting(String what, Condition cause) {
    return new Progressing(what, Optional.of(Report.of(cause)));
  }

  private static Report reportIn(JsonNode state, String defaultReason) {
    return new Report(
        state.path("reason").stringValue(defaultReason), Json.text(state.path("message")));
  }

  /** Empty too if the condition is that of an earlier generation. */
  private Optional<Condition> condition(String type) {
    return stored(type).filter(one -> !isStale(one)).map(Condition::from);
  }

  private Optional<JsonNode> stored(String type) {
    return status
        .path("conditions")
        .valueStream()
        .filter(one -> Json.text(one.path("type")).equals(type))
        .findFirst();
  }

  /** Whether a status or a condition names a generation, and that is not the object's. */
  private boolean isStale(JsonNode report) {
    long generation = Metadata.of(object).generation();
    return generation > 0 && report.path("observedGeneration").asLong(generation) != generation;
  }
}
