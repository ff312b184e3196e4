package dev.jackdaw.authoring.lint;

import dev.jackdaw.core.cel.Term;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * The pods of one template in the graph.
 *
 * @param added those of its controller's labels whose values are known
 * @param isFollower whether they are the non-leaders of a LeaderWorkerSet that has a template for
 *     its leaders
 */
record Pods(Resource owner, TermLocation template, Map<String, Term> added, boolean isFollower) {
  static final String WORKER_INDEX = "leaderworkerset.sigs.k8s.io/worker-index";

  private static final String SET = "LeaderWorkerSet.leaderworkerset.x-k8s.io";
  private static final Term ANY = new Term.Call("any", List.of());

  private static final String OF_JOBS = "controller-uid|job-name|batch\\.kubernetes\\.io/.*";
  private static final String OF_STATEFUL_SETS =
      "controller-revision-hash|(statefulset|apps)\\.kubernetes\\.io/pod-.*";

  /** By kind of workload, a pattern for the keys of the labels that its controller adds. */
  private static final Map<String, String> GENERATED =
      Map.ofEntries(
          Map.entry("Deployment.apps", "pod-template-hash"),
          Map.entry("ReplicaSet.apps", ""),
          Map.entry("Rollout.argoproj.io", "rollouts-pod-template-hash"),
          Map.entry("DaemonSet.apps", "controller-revision-hash|pod-template-generation"),
          Map.entry("Job.batch", OF_JOBS),
          Map.entry("CronJob.batch", OF_JOBS),
          Map.entry("StatefulSet.apps", OF_STATEFUL_SETS),
          Map.entry("Pod", "kro\\.run/.*"),
          Map.entry(SET, OF_STATEFUL_SETS + "|leaderworkerset\\.sigs\\.k8s\\.io/.*"));

  static boolean isWorkload(Resource resource) {
    return GENERATED.containsKey(resource.groupKind());
  }

  static boolean isSet(Resource resource) {
    return resource.groupKind().equals(SET);
  }

  static List<Pods> in(LintContext context) {
    return context.written().stream().filter(Pods::isWorkload).flatMap(Pods::of).toList();
  }

  private static Stream<Pods> of(Resource workload) {
    if (!isSet(workload)) {
      TermLocation template =
          switch (workload.kind()) {
            case "Pod" -> workload.manifest();
            case "CronJob" -> workload.at("spec.jobTemplate.spec.template");
            default -> workload.at("spec.template");
          };
      return Stream.of(new Pods(workload, template, Map.of(), false));
    }
    TermLocation group = workload.at("spec.leaderWorkerTemplate");
    Function<Term, Map<String, Term>> added =
        index ->
            Map.of("leaderworkerset.sigs.k8s.io/name", workload.name().term(), WORKER_INDEX, index);
    if (!group.key("leaderTemplate").isPresent()) {
      return Stream.of(new Pods(workload, group.key("workerTemplate"), added.apply(ANY), false));
    }
    var leaders = new Pods(workload, group.key("leaderTemplate"), added.apply(Term.of("0")), false);
    return group.key("size").textOr("1").equals("1")
        ? Stream.of(leaders)
        : Stream.of(
            leaders, new Pods(workload, group.key("workerTemplate"), added.apply(ANY), true));
  }

  Term label(String key) {
    Term written = template.at("metadata.labels").key(key).term();
    boolean isGenerated = key.matches(GENERATED.getOrDefault(owner.groupKind(), ""));
    return added.getOrDefault(key, written instanceof Term.Absent && isGenerated ? ANY : written);
  }

  boolean mayHave(String key, Term value) {
    return !(isFollower && key.equals(WORKER_INDEX) && value.constant().equals("0"))
        && !TermComparison.differ(label(key), value);
  }
}
