package dev.jackdaw.core.plan;

import static dev.jackdaw.core.plan.Pass.yaml;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jackdaw.core.graph.HealthRules.StatusStyle;
import dev.jackdaw.core.schema.GroupKind;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What an object at generation 2, which wants two replicas, is taken to say of itself. */
class StatusRulesTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          ConfigMap        | UNKNOWN    | {} | ready
          Widget.a.io      | UNKNOWN    | {} | ready
          Widget.a.io      | CONDITIONS | {} | unreported
          Widget.a.io      | CONDITIONS | {phase: Up} | ready
          Widget.a.io      | CONDITIONS | {observedGeneration: 1} | its controller has not reported on its latest spec
          Widget.a.io      | CONDITIONS | {conditions: [{type: Ready, status: 'True'}]} | ready
          Widget.a.io      | CONDITIONS | {conditions: [{type: Ready, status: 'True', observedGeneration: 1}]} | its controller has not reported on its latest spec
          Widget.a.io      | CONDITIONS | {conditions: [{type: Ready, status: 'False', reason: Slow, message: soon}]} | its condition Ready is not true / Slow: soon
          Widget.a.io      | CONDITIONS | {conditions: [{type: Reconciling, status: 'True'}]} | it is being reconciled / Reconciling=True
          Widget.a.io      | UNKNOWN    | {conditions: [{type: Stalled, status: 'True', reason: Bad}]} | failed / Bad
          Widget.a.io      | UNKNOWN    | {conditions: [{type: Stalled, status: 'True', observedGeneration: 1}]} | ready
          Widget.a.io      | UNKNOWN    | {conditions: [{type: Stalled, status: 'False'}]} | ready
          Widget.a.io      | UNKNOWN    | {state: ERROR} | ready
          App.kro.run      | INSTANCE   | {} | unreported
          App.kro.run      | INSTANCE   | {state: ERROR, conditions: []} | failed / ERROR
          App.kro.run      | INSTANCE   | {state: ERROR, conditions: [{type: Ready, status: 'False', message: why, observedGeneration: 2}]} | failed / ERROR: why
          App.kro.run      | INSTANCE   | {state: ERROR, conditions: [{type: InstanceManaged, status: 'True', observedGeneration: 1}, {type: Ready, status: 'False', observedGeneration: 1}]} | its controller has not reported on its latest spec
          App.kro.run      | INSTANCE   | {state: ERROR, conditions: [{type: Up, status: 'False', message: old, observedGeneration: 1}]} | failed / ERROR
          App.kro.run      | INSTANCE   | {state: ACTIVE, conditions: [{type: Up, status: 'True', observedGeneration: 1}]} | its controller has not reported on its latest spec
          App.kro.run      | INSTANCE   | {state: IN_PROGRESS, conditions: [{type: Up, status: 'False', message: soon, observedGeneration: 2}]} | it is still converging / IN_PROGRESS: soon
          App.kro.run      | INSTANCE   | {state: ACTIVE, conditions: [{type: Ready, status: 'True', observedGeneration: 2}]} | ready
          Deployment.apps  | UNKNOWN    | {} | unreported
          Deployment.apps  | UNKNOWN    | {observedGeneration: 2, replicas: 2, updatedReplicas: 2, availableReplicas: 2, readyReplicas: 2} | ready
          Deployment.apps  | UNKNOWN    | {replicas: 3, updatedReplicas: 1, availableReplicas: 2, readyReplicas: 2} | 1 of 2 pods are up to date
          Deployment.apps  | UNKNOWN    | {replicas: 3, updatedReplicas: 2, availableReplicas: 2, readyReplicas: 2} | it has pods that are yet to stop
          Deployment.apps  | UNKNOWN    | {replicas: 2, updatedReplicas: 2, availableReplicas: 1, readyReplicas: 2} | 1 of 2 pods are available
          Deployment.apps  | UNKNOWN    | {updatedReplicas: 2, availableReplicas: 2, readyReplicas: 2, conditions: [{type: Progressing, status: 'True', reason: ReplicaSetUpdated}]} | its rollout is not complete / ReplicaSetUpdated
          Deployment.apps  | UNKNOWN    | {conditions: [{type: Progressing, status: 'False', reason: ProgressDeadlineExceeded}]} | failed / ProgressDeadlineExceeded
          Deployment.apps  | UNKNOWN    | {conditions: [{type: Progressing, status: 'False', reason: ProgressDeadlineExceeded}, {type: ReplicaFailure, status: 'True', reason: FailedCreate, message: quota}]} | failed / FailedCreate: quota
          Deployment.apps  | UNKNOWN    | {observedGeneration: 1, conditions: [{type: ReplicaFailure, status: 'True'}]} | its controller has not reported on its latest spec
          StatefulSet.apps | UNKNOWN    | {replicas: 0} | 0 of 2 pods are ready
          StatefulSet.apps | UNKNOWN    | {readyReplicas: 2, updatedReplicas: 1} | 1 of 2 pods are up to date
          StatefulSet.apps | UNKNOWN    | {readyReplicas: 2, updatedReplicas: 2, currentRevision: a, updateRevision: b} | its rollout is not complete
          StatefulSet.apps | UNKNOWN    | {readyReplicas: 2, updatedReplicas: 2, currentRevision: b, updateRevision: b} | ready
          DaemonSet.apps   | UNKNOWN    | {desiredNumberScheduled: 0} | its controller has not reported on its latest spec
          DaemonSet.apps   | UNKNOWN    | {observedGeneration: 2, desiredNumberScheduled: 0} | ready
          DaemonSet.apps   | UNKNOWN    | {observedGeneration: 2, desiredNumberScheduled: 1, currentNumberScheduled: 1} | 0 of 1 pods are up to date
          ReplicaSet.apps  | UNKNOWN    | {availableReplicas: 2, readyReplicas: 2} | ready
          Job.batch        | UNKNOWN    | {active: 1, failed: 3} | it has not completed
          Job.batch        | UNKNOWN    | {conditions: [{type: Complete, status: 'True'}]} | ready
          Job.batch        | UNKNOWN    | {conditions: [{type: Failed, status: 'True', reason: DeadlineExceeded}]} | failed / DeadlineExceeded
          Job.batch        | UNKNOWN    | {conditions: [{type: FailureTarget, status: 'True', reason: PodFailurePolicy}]} | failed / PodFailurePolicy
          Pod              | UNKNOWN    | {phase: Succeeded} | ready
          Pod              | UNKNOWN    | {phase: Failed, reason: Evicted} | failed / Evicted
          Pod              | UNKNOWN    | {phase: Running, containerStatuses: [{state: {waiting: {reason: CrashLoopBackOff}}}]} | failed / CrashLoopBackOff
          Pod              | UNKNOWN    | {phase: Pending, containerStatuses: [{state: {waiting: {reason: ErrImagePull, message: gone}}}]} | its containers are not ready / ErrImagePull: gone
          PersistentVolumeClaim | UNKNOWN | {phase: Pending} | it is not bound to a volume
          PersistentVolumeClaim | UNKNOWN | {phase: Bound} | ready
          PersistentVolumeClaim | UNKNOWN | {phase: Lost} | failed / Lost
          CustomResourceDefinition.apiextensions.k8s.io | CONDITIONS | {storedVersions: [v1]} | it is not established
          CustomResourceDefinition.apiextensions.k8s.io | CONDITIONS | {conditions: [{type: NamesAccepted, status: 'False', reason: KindConflict}]} | failed / KindConflict
          """)
  void anObjectIsJudgedByItsStatus(String kind, StatusStyle style, String status, String expected) {
    Health health =
        StatusRules.judge(
            GroupKind.parse(kind),
            style,
            yaml("{metadata: {generation: 2}, spec: {replicas: 2}, status: %s}".formatted(status)));

    String verdict =
        switch (health) {
          case Health.Ready _ -> "ready";
          case Health.Unreported _ -> "unreported";
          case Health.Progressing(var what, _) -> what;
          case Health.Failed _ -> "failed";
        };
    assertThat(verdict + health.ownReason().map(own -> " / " + own.text(false)).orElse(""))
        .isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          FailedCreate | Invalid value: "s3" | FailedCreate (its message is withheld, since it may quote a Secret)
          bad key s3   | ''                  | a problem
          FailedCreate | pods "s3" is forbidden: exceeded quota: team, requested: cpu=1,pods=1, used: cpu=2,pods=2, limited: cpu=2,pods=2 | FailedCreate: exceeded quota: team, requested: cpu=1,pods=1, used: cpu=2,pods=2, limited: cpu=2,pods=2
          """)
  void anObjectThatMayHoldASecretIsNotQuoted(String reason, String message, String expected) {
    assertThat(new Health.Report(reason, message).text(true)).isEqualTo(expected);
  }
}
