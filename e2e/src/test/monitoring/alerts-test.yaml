# For `promtool test rules`. Each series has a value a minute, and the job "other" is another program.
rule_files: [../../../../charts/jackdaw/files/alerts.yaml]
tests:
  - name: the last replica goes
    interval: 1m
    input_series:
      - {series: 'jackdaw_build_info{job="any", instance="a"}', values: 1x9 stale}
    alert_rule_test:
      - {alertname: JackdawDown, eval_time: 12m, exp_alerts: []}
      - alertname: JackdawDown
        eval_time: 16m
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations:
              summary: No Jackdaw controller is being scraped.
              runbook: docs/guides/troubleshooting.md#jackdawdown

  - name: the leader goes, a standby stays, and kro is scraped too
    interval: 1m
    input_series:
      - {series: 'jackdaw_build_info{job="any", instance="a"}', values: 1x120}
      - {series: 'jackdaw_build_info{job="any", instance="b"}', values: 1x9 stale}
      - {series: 'dynamic_controller_gvr_count{job="any", instance="b"}', values: 0x9 stale}
      - {series: 'dynamic_controller_gvr_count{job="other", instance="z"}', values: 3x60}
    alert_rule_test:
      - {alertname: JackdawNotReconciling, eval_time: 9m, exp_alerts: []}
      - alertname: JackdawNotReconciling
        eval_time: 16m
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations:
              summary: Jackdaw is running, but no replica leads.
              runbook: docs/guides/troubleshooting.md#jackdawnotreconciling

  - name: a standby takes over
    interval: 1m
    input_series:
      - {series: 'jackdaw_build_info{job="any", instance="a"}', values: 1x120}
      - {series: 'dynamic_controller_gvr_count{job="any", instance="b"}', values: 2x9 stale}
      - {series: 'jackdaw_build_info{job="any", instance="b"}', values: 1x9 stale}
      - {series: 'dynamic_controller_gvr_count{job="any", instance="a"}', values: _x11 2x60}
    alert_rule_test:
      - {alertname: JackdawNotReconciling, eval_time: 16m, exp_alerts: []}

  - name: with no replica, that is left to JackdawDown
    interval: 1m
    input_series:
      - {series: 'dynamic_controller_gvr_count{job="other", instance="z"}', values: 3x60}
    alert_rule_test:
      - {alertname: JackdawNotReconciling, eval_time: 16m, exp_alerts: []}

  - name: three restarts, and another program with more
    interval: 1m
    input_series:
      - {series: 'jackdaw_build_info{job="any", instance="a"}', values: 1x120}
      - {series: 'process_start_time_seconds{job="any", instance="a"}', values: 1x4 2x4 3x4 4x60}
      - {series: 'process_start_time_seconds{job="other", instance="z"}', values: 1+1x60}
    alert_rule_test:
      - {alertname: JackdawRestarting, eval_time: 14m, exp_alerts: []}
      - alertname: JackdawRestarting
        eval_time: 16m
        exp_alerts:
          - exp_labels: {severity: warning, job: any, instance: a}
            exp_annotations:
              summary: a has restarted 3 times in 30 minutes.
              runbook: docs/guides/troubleshooting.md#jackdawrestarting
      - {alertname: JackdawRestarting, eval_time: 50m, exp_alerts: []}

  - name: a peak, and then a full heap
    interval: 1m
    input_series:
      - {series: 'jackdaw_build_info{job="any", instance="a"}', values: 1x120}
      - {series: 'jvm_memory_used_bytes{job="any", instance="a", area="heap"}', values: 95x5 50x13 90x60}
      - {series: 'jvm_memory_max_bytes{job="any", instance="a", area="heap"}', values: 100x90}
      - {series: 'jvm_memory_used_bytes{job="other", instance="z", area="heap"}', values: 99x90}
      - {series: 'jvm_memory_max_bytes{job="other", instance="z", area="heap"}', values: 100x90}
    alert_rule_test:
      - {alertname: JackdawHeapNearLimit, eval_time: 18m, exp_alerts: []}
      - alertname: JackdawHeapNearLimit
        eval_time: 36m
        exp_alerts:
          - exp_labels: {severity: warning, job: any, instance: a, area: heap}
            exp_annotations:
              summary: a uses 90% of its heap.
              runbook: docs/guides/troubleshooting.md#jackdawheapnearlimit

  - name: dynamic_controller_reconcile_panics_total is first seen at 1, rises, and is reset
    interval: 1m
    input_series:
      - {series: 'jackdaw_build_info{job="any", instance="a"}', values: 1x120}
      - {series: 'dynamic_controller_reconcile_panics_total{job="any", instance="a", gvr="shops"}', values: _x10 1x29 2x29 0x30}
      - {series: 'dynamic_controller_reconcile_panics_total{job="other", instance="z", gvr="shops"}', values: 0+1x120}
    alert_rule_test:
      - {alertname: JackdawPanicked, eval_time: 9m, exp_alerts: []}
      - alertname: JackdawPanicked
        eval_time: 11m
        exp_alerts:
          - exp_labels: {severity: warning, job: any, instance: a}
            exp_annotations:
              summary: A bug ended a reconcile on a.
              runbook: docs/guides/troubleshooting.md#jackdawpanicked
      - {alertname: JackdawPanicked, eval_time: 30m, exp_alerts: []}
      - alertname: JackdawPanicked
        eval_time: 41m
        exp_alerts:
          - exp_labels: {severity: warning, job: any, instance: a}
            exp_annotations:
              summary: A bug ended a reconcile on a.
              runbook: docs/guides/troubleshooting.md#jackdawpanicked
      - {alertname: JackdawPanicked, eval_time: 75m, exp_alerts: []}

  - name: controller_runtime_reconcile_panics_total is first seen at 1, rises, and is reset
    interval: 1m
    input_series:
      - {series: 'jackdaw_build_info{job="any", instance="a"}', values: 1x120}
      - {series: 'controller_runtime_reconcile_panics_total{job="any", instance="a", controller="ResourceGraphDefinition"}', values: _x10 1x29 2x29 0x30}
      - {series: 'controller_runtime_reconcile_panics_total{job="other", instance="z", controller="ResourceGraphDefinition"}', values: 0+1x120}
    alert_rule_test:
      - {alertname: JackdawPanicked, eval_time: 9m, exp_alerts: []}
      - alertname: JackdawPanicked
        eval_time: 11m
        exp_alerts:
          - exp_labels: {severity: warning, job: any, instance: a}
            exp_annotations:
              summary: A bug ended a reconcile on a.
              runbook: docs/guides/troubleshooting.md#jackdawpanicked
      - {alertname: JackdawPanicked, eval_time: 30m, exp_alerts: []}
      - alertname: JackdawPanicked
        eval_time: 41m
        exp_alerts:
          - exp_labels: {severity: warning, job: any, instance: a}
            exp_annotations:
              summary: A bug ended a reconcile on a.
              runbook: docs/guides/troubleshooting.md#jackdawpanicked
      - {alertname: JackdawPanicked, eval_time: 75m, exp_alerts: []}

  - name: a reconcile hangs
    interval: 1m
    input_series:
      - {series: 'jackdaw_build_info{job="any", instance="a"}', values: 1x120}
      - {series: 'workqueue_longest_running_processor_seconds{job="any", instance="a", name="q"}', values: 2x19 60+60x60}
      - {series: 'workqueue_longest_running_processor_seconds{job="other", instance="z", name="q"}', values: 999x90}
    alert_rule_test:
      - {alertname: JackdawQueueStuck, eval_time: 19m, exp_alerts: []}
      - alertname: JackdawQueueStuck
        eval_time: 36m
        exp_alerts:
          - exp_labels: {severity: warning, job: any, instance: a, name: q}
            exp_annotations:
              summary: Reconciles hang or wait long in q on a.
              runbook: docs/guides/troubleshooting.md#jackdawqueuestuck

  - name: reconciles come to wait two minutes each
    interval: 1m
    input_series:
      - {series: 'jackdaw_build_info{job="any", instance="a"}', values: 1x120}
      - {series: 'workqueue_queue_duration_seconds_count{job="any", instance="a", name="q"}', values: 0+10x90}
      - {series: 'workqueue_queue_duration_seconds_sum{job="any", instance="a", name="q"}', values: 0+10x19 200+1200x60}
    alert_rule_test:
      - {alertname: JackdawQueueStuck, eval_time: 19m, exp_alerts: []}
      - alertname: JackdawQueueStuck
        eval_time: 36m
        exp_alerts:
          - exp_labels: {severity: warning, job: any, instance: a, name: q}
            exp_annotations:
              summary: Reconciles hang or wait long in q on a.
              runbook: docs/guides/troubleshooting.md#jackdawqueuestuck

  - name: conflicts are normal, and an outage is not
    interval: 1m
    input_series:
      - {series: 'jackdaw_build_info{job="any", instance="a"}', values: 1x120}
      - {series: 'rest_client_requests_total{job="any", instance="a", code="409"}', values: 0+10x90}
      - {series: 'rest_client_requests_total{job="any", instance="a", code="<error>"}', values: _x20 1+10x60}
      - {series: 'rest_client_requests_total{job="other", instance="z", code="500"}', values: 0+10x90}
    alert_rule_test:
      - {alertname: JackdawApiErrors, eval_time: 19m, exp_alerts: []}
      - alertname: JackdawApiErrors
        eval_time: 40m
        exp_alerts:
          - exp_labels: {severity: warning, job: any, instance: a}
            exp_annotations:
              summary: 50% of the requests of a fail.
              runbook: docs/guides/troubleshooting.md#jackdawapierrors

  - name: one replica has a few 5xx, and another many
    interval: 1m
    input_series:
      - {series: 'jackdaw_build_info{job="any", instance="a"}', values: 1x120}
      - {series: 'jackdaw_build_info{job="any", instance="b"}', values: 1x120}
      - {series: 'rest_client_requests_total{job="any", instance="a", code="503"}', values: 0+10x90}
      - {series: 'rest_client_requests_total{job="any", instance="b", code="503"}', values: 0+1x90}
      - {series: 'rest_client_requests_total{job="any", instance="b", code="200"}', values: 0+100x90}
    alert_rule_test:
      - alertname: JackdawApiErrors
        eval_time: 20m
        exp_alerts:
          - exp_labels: {severity: warning, job: any, instance: a}
            exp_annotations:
              summary: 100% of the requests of a fail.
              runbook: docs/guides/troubleshooting.md#jackdawapierrors

  - name: one refusal, and later a steady stream
    interval: 1m
    input_series:
      - {series: 'jackdaw_build_info{job="any", instance="a"}', values: 1x120}
      - {series: 'rest_client_requests_total{job="any", instance="a", code="403"}', values: 1x19 2+20x60}
      - {series: 'rest_client_requests_total{job="other", instance="z", code="403"}', values: 0+10x90}
    alert_rule_test:
      - {alertname: JackdawForbidden, eval_time: 19m, exp_alerts: []}
      - alertname: JackdawForbidden
        eval_time: 36m
        exp_alerts:
          - exp_labels: {severity: warning, job: any}
            exp_annotations:
              summary: The API server keeps refusing Jackdaw's requests.
              runbook: docs/guides/troubleshooting.md#jackdawforbidden

  - name: a Crossplane arrives
    interval: 1m
    input_series:
      - {series: 'jackdaw_crossplane_standing_down{job="any", instance="a"}', values: 0x19 1x60}
    alert_rule_test:
      - {alertname: JackdawCrossplaneStandingDown, eval_time: 19m, exp_alerts: []}
      - alertname: JackdawCrossplaneStandingDown
        eval_time: 36m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: Jackdaw reconciles no XR, since a Crossplane runs or may be running.
              runbook: docs/guides/troubleshooting.md#jackdawcrossplanestandingdown

  - name: a rejection outlasts a change of leader
    interval: 1m
    input_series:
      - {series: 'jackdaw_definition_condition{job="any", instance="a", definition="shop", type="Ready", status="False", reason="InvalidResourceGraph"}', values: 1x9 stale}
      - {series: 'jackdaw_definition_condition{job="any", instance="b", definition="shop", type="Ready", status="False", reason="InvalidResourceGraph"}', values: _x12 1x60}
      - {series: 'jackdaw_definition_condition{job="any", instance="a", definition="mended", type="Ready", status="False", reason="InvalidResourceGraph"}', values: 1x4 stale}
      - {series: 'jackdaw_definition_condition{job="any", instance="a", definition="well", type="Ready", status="True", reason="Ready"}', values: 1x60}
      - {series: 'jackdaw_definition_condition{job="any", instance="a", definition="deleted", type="Ready", status="False", reason="InstancesRemain"}', values: 1x60}
    alert_rule_test:
      - {alertname: JackdawDefinitionNotReady, eval_time: 14m, exp_alerts: []}
      - alertname: JackdawDefinitionNotReady
        eval_time: 16m
        exp_alerts:
          - exp_labels: {severity: warning, definition: shop}
            exp_annotations:
              summary: The definition shop is rejected or cannot be served.
              runbook: docs/guides/troubleshooting.md#jackdawdefinitionnotready

  - name: a failing instance moves to another shard, and is mended
    interval: 1m
    input_series:
      - {series: 'jackdaw_instances{job="any", instance="a", definition="shop", state="ERROR"}', values: 1x9 stale _ 0x60}
      - {series: 'jackdaw_instances{job="any", instance="b", definition="shop", state="ERROR"}', values: 0x9 stale _ 1x17 0x30}
      - {series: 'jackdaw_instances{job="any", instance="a", definition="well", state="ACTIVE"}', values: 9x60}
    alert_rule_test:
      - {alertname: JackdawInstancesFailing, eval_time: 14m, exp_alerts: []}
      - alertname: JackdawInstancesFailing
        eval_time: 16m
        exp_alerts:
          - exp_labels: {severity: warning, definition: shop}
            exp_annotations:
              summary: Instances of shop are in the state ERROR.
              runbook: docs/guides/troubleshooting.md#jackdawinstancesfailing
      - {alertname: JackdawInstancesFailing, eval_time: 40m, exp_alerts: []}

  - name: a failing Graph moves to another shard, and is mended
    interval: 1m
    input_series:
      - {series: 'jackdaw_failing_graphs{job="any", instance="a"}', values: 1x9 stale _ 0x60}
      - {series: 'jackdaw_failing_graphs{job="any", instance="b"}', values: 0x9 stale _ 1x17 0x30}
    alert_rule_test:
      - {alertname: JackdawGraphsFailing, eval_time: 14m, exp_alerts: []}
      - alertname: JackdawGraphsFailing
        eval_time: 16m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: Graphs are rejected or keep failing.
              runbook: docs/guides/troubleshooting.md#jackdawgraphsfailing
      - {alertname: JackdawGraphsFailing, eval_time: 40m, exp_alerts: []}

  - name: a hold outlasts a move to another shard, and neither a brief nor a superseded one counts
    interval: 1m
    input_series:
      - {series: 'jackdaw_held_deletions{job="any", instance="a", definition="shop", reason="prune"}', values: 3x5 stale _ 0x60}
      - {series: 'jackdaw_held_deletions{job="any", instance="b", definition="shop", reason="prune"}', values: 0x5 stale _ 3x12 0x40}
      - {series: 'jackdaw_held_deletions{job="any", instance="a", definition="brief", reason="prune"}', values: 1x2 0x60}
      - {series: 'jackdaw_held_deletions{job="any", instance="a", definition="web", reason="superseded"}', values: 1x60}
      - {series: 'jackdaw_held_deletions{job="any", instance="a", definition="web", reason="leftover"}', values: 1x60}
    alert_rule_test:
      - {alertname: JackdawDeletionHeld, eval_time: 9m, exp_alerts: []}
      - alertname: JackdawDeletionHeld
        eval_time: 11m
        exp_alerts:
          - exp_labels: {severity: warning, definition: shop, reason: prune}
            exp_annotations:
              summary: Objects of shop wait for approval to prune them.
              runbook: docs/guides/troubleshooting.md#jackdawdeletionheld
      - {alertname: JackdawDeletionHeld, eval_time: 30m, exp_alerts: []}

  - name: leftovers count after an hour, and those of a restore that ends sooner never do
    interval: 1m
    input_series:
      - {series: 'jackdaw_held_deletions{job="any", instance="a", definition="shop", reason="leftover"}', values: 1x70}
      - {series: 'jackdaw_held_deletions{job="any", instance="a", definition="restored", reason="leftover"}', values: 40x30 0x40}
      - {series: 'jackdaw_held_deletions{job="any", instance="a", definition="held", reason="prune"}', values: 1x70}
    alert_rule_test:
      - {alertname: JackdawLeftovers, eval_time: 59m, exp_alerts: []}
      - alertname: JackdawLeftovers
        eval_time: 61m
        exp_alerts:
          - exp_labels: {severity: warning, definition: shop}
            exp_annotations:
              summary: Objects that shop made belong to no instance.
              runbook: docs/guides/troubleshooting.md#jackdawleftovers

  - name: a missed deadline and a rollback count, and a pause does not
    interval: 1m
    input_series:
      - {series: 'jackdaw_definition_condition{job="any", instance="a", definition="late", type="RolledOut", status="False", reason="ProgressDeadlineExceeded"}', values: _x10 1x20}
      - {series: 'jackdaw_definition_condition{job="any", instance="a", definition="back", type="RolledOut", status="False", reason="RolledBack"}', values: _x10 1x20}
      - {series: 'jackdaw_definition_condition{job="any", instance="a", definition="held", type="RolledOut", status="False", reason="Paused"}', values: 1x30}
    alert_rule_test:
      - {alertname: JackdawRolloutFailed, eval_time: 9m, exp_alerts: []}
      - alertname: JackdawRolloutFailed
        eval_time: 11m
        exp_alerts:
          - exp_labels: {severity: warning, definition: late}
            exp_annotations:
              summary: The rollout of late failed, missed its deadline or was turned back.
              runbook: docs/guides/troubleshooting.md#jackdawrolloutfailed
          - exp_labels: {severity: warning, definition: back}
            exp_annotations:
              summary: The rollout of back failed, missed its deadline or was turned back.
              runbook: docs/guides/troubleshooting.md#jackdawrolloutfailed

  - name: a step within the hour counts, also the first under a new leader
    interval: 1m
    input_series:
      - {series: 'jackdaw_rollout_phase{job="any", instance="a", definition="stuck", phase="Progressing"}', values: 1x120}
      - {series: 'jackdaw_rollout_phase{job="any", instance="a", definition="back", phase="RollingBack"}', values: 1x120}
      - {series: 'jackdaw_rollout_phase{job="any", instance="a", definition="slow", phase="Progressing"}', values: 1x120}
      - {series: 'jackdaw_rollout_phase{job="any", instance="a", definition="new", phase="Progressing"}', values: 1x120}
      - {series: 'jackdaw_rollout_phase{job="any", instance="a", definition="held", phase="Paused"}', values: 1x120}
      - {series: 'jackdaw_rollout_steps_total{job="any", instance="a", definition="stuck", step="BatchStarted"}', values: 1x120}
      - {series: 'jackdaw_rollout_steps_total{job="any", instance="a", definition="slow", step="BatchStarted"}', values: 1x39 2x80}
      - {series: 'jackdaw_rollout_steps_total{job="any", instance="a", definition="new", step="BatchStarted"}', values: _x40 1x80}
    alert_rule_test:
      - {alertname: JackdawRolloutStuck, eval_time: 55m, exp_alerts: []}
      - alertname: JackdawRolloutStuck
        eval_time: 70m
        exp_alerts:
          - exp_labels: {severity: warning, definition: stuck}
            exp_annotations:
              summary: The rollout of stuck has taken no step for an hour.
              runbook: docs/guides/troubleshooting.md#jackdawrolloutstuck
          - exp_labels: {severity: warning, definition: back}
            exp_annotations:
              summary: The rollout of back has taken no step for an hour.
              runbook: docs/guides/troubleshooting.md#jackdawrolloutstuck

  - name: one webhook is not listening, one fails, one only refuses, and one is not needed
    interval: 1m
    input_series:
      - {series: 'jackdaw_conversion_webhook_crds{job="any", instance="closed"}', values: 1x60}
      - {series: 'jackdaw_conversion_certificate_expiry_timestamp_seconds{job="any", instance="closed"}', values: 0x60}
      - {series: 'jackdaw_conversion_requests_total{job="any", instance="failing", result="error"}', values: 0+1x60}
      - {series: 'jackdaw_conversion_webhook_crds{job="any", instance="well"}', values: 1x60}
      - {series: 'jackdaw_conversion_certificate_expiry_timestamp_seconds{job="any", instance="well"}', values: 86400x60}
      - {series: 'jackdaw_conversion_requests_total{job="any", instance="well", result="refused"}', values: 0+1x60}
      - {series: 'jackdaw_conversion_webhook_crds{job="any", instance="idle"}', values: 0x60}
      - {series: 'jackdaw_conversion_certificate_expiry_timestamp_seconds{job="any", instance="idle"}', values: 0x60}
    alert_rule_test:
      - {alertname: JackdawConversionFailing, eval_time: 9m, exp_alerts: []}
      - alertname: JackdawConversionFailing
        eval_time: 15m
        exp_alerts:
          - exp_labels: {severity: warning, job: any, instance: closed}
            exp_annotations:
              summary: The conversion webhook of closed is failing, or is about to.
              runbook: docs/guides/troubleshooting.md#jackdawconversionfailing
          - exp_labels: {severity: warning, job: any, instance: failing}
            exp_annotations:
              summary: The conversion webhook of failing is failing, or is about to.
              runbook: docs/guides/troubleshooting.md#jackdawconversionfailing

  - name: one migration fails, and one is only long
    interval: 1m
    input_series:
      - {series: 'jackdaw_definition_condition{definition="stuck", type="StorageMigrated", status="False", reason="MigrationFailed"}', values: 1x60}
      - {series: 'jackdaw_definition_condition{definition="long", type="StorageMigrated", status="False", reason="Migrating"}', values: 1x60}
    alert_rule_test:
      - {alertname: JackdawMigrationFailing, eval_time: 14m, exp_alerts: []}
      - alertname: JackdawMigrationFailing
        eval_time: 20m
        exp_alerts:
          - exp_labels: {severity: warning, definition: stuck}
            exp_annotations:
              summary: Instances of stuck cannot be rewritten at its new version.
              runbook: docs/guides/troubleshooting.md#jackdawmigrationfailing
