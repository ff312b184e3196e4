# Prometheus rules for one cluster's Jackdaw. Each `runbook` is a section of Jackdaw's manual.
#
# Other programs export workqueue_*, rest_client_* and jvm_* too. Those are joined to
# jackdaw_build_info, so the scrape job can have any name.
# A gauge lapses while the lead or a shard changes hands, which max_over_time bridges.
groups:
  - name: jackdaw-process
    rules:
      - alert: JackdawDown
        expr: absent(jackdaw_build_info)
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: No Jackdaw controller is being scraped.
          runbook: docs/guides/troubleshooting.md#jackdawdown

      # Only a replica that works exports the count of kinds, with or without an election.
      - alert: JackdawNotReconciling
        expr: |
          count(jackdaw_build_info)
          unless count(dynamic_controller_gvr_count and on (job, instance) jackdaw_build_info)
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: Jackdaw is running, but no replica leads.
          runbook: docs/guides/troubleshooting.md#jackdawnotreconciling

      - alert: JackdawRestarting
        expr: |
          changes(process_start_time_seconds[30m]) > 2
          and on (job, instance) max_over_time(jackdaw_build_info[30m])
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} has restarted {{ $value }} times in 30 minutes."
          runbook: docs/guides/troubleshooting.md#jackdawrestarting

      - alert: JackdawHeapNearLimit
        expr: |
          jvm_memory_used_bytes{area="heap"} / jvm_memory_max_bytes{area="heap"} > 0.85
          and on (job, instance) jackdaw_build_info
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} uses {{ $value | humanizePercentage }} of its heap."
          runbook: docs/guides/troubleshooting.md#jackdawheapnearlimit

      # increase() misses a series that is first scraped above 0, so `unless` looks for those.
      - alert: JackdawPanicked
        expr: |
          count by (job, instance) (
            increase(dynamic_controller_reconcile_panics_total[15m]) > 0
            or (dynamic_controller_reconcile_panics_total > 0
                unless dynamic_controller_reconcile_panics_total offset 15m)
            or increase(controller_runtime_reconcile_panics_total[15m]) > 0
            or (controller_runtime_reconcile_panics_total > 0
                unless controller_runtime_reconcile_panics_total offset 15m)
          )
          and on (job, instance) jackdaw_build_info
        labels: {severity: warning}
        annotations:
          summary: A bug ended a reconcile on {{ $labels.instance }}.
          runbook: docs/guides/troubleshooting.md#jackdawpanicked

      - alert: JackdawQueueStuck
        expr: |
          max by (job, instance, name) (
            workqueue_longest_running_processor_seconds > 300
            or rate(workqueue_queue_duration_seconds_sum[5m])
               / rate(workqueue_queue_duration_seconds_count[5m]) > 60
          )
          and on (job, instance) jackdaw_build_info
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: Reconciles hang or wait long in {{ $labels.name }} on {{ $labels.instance }}.
          runbook: docs/guides/troubleshooting.md#jackdawqueuestuck

      - alert: JackdawApiErrors
        expr: |
          sum by (job, instance) (rate(rest_client_requests_total{code=~"5..|<error>"}[5m]))
          / sum by (job, instance) (rate(rest_client_requests_total[5m])) > 0.1
          and on (job, instance) jackdaw_build_info
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "{{ $value | humanizePercentage }} of the requests of {{ $labels.instance }} fail."
          runbook: docs/guides/troubleshooting.md#jackdawapierrors

      - alert: JackdawForbidden
        expr: |
          sum by (job) (
            rate(rest_client_requests_total{code="403"}[5m])
            and on (job, instance) jackdaw_build_info
          ) > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: The API server keeps refusing Jackdaw's requests.
          runbook: docs/guides/troubleshooting.md#jackdawforbidden

      - alert: JackdawCrossplaneStandingDown
        expr: max(max_over_time(jackdaw_crossplane_standing_down[5m])) == 1
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: Jackdaw reconciles no XR, since a Crossplane runs or may be running.
          runbook: docs/guides/troubleshooting.md#jackdawcrossplanestandingdown

  - name: jackdaw-conversion
    rules:
      # The expiry is 0 while the webhook is not listening.
      - alert: JackdawConversionFailing
        expr: |
          count by (job, instance) (
            (jackdaw_conversion_webhook_crds > 0
             and jackdaw_conversion_certificate_expiry_timestamp_seconds - time() < 3600)
            or increase(jackdaw_conversion_requests_total{result="error"}[5m]) > 0
          )
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: The conversion webhook of {{ $labels.instance }} is failing, or is about to.
          runbook: docs/guides/troubleshooting.md#jackdawconversionfailing

      - alert: JackdawMigrationFailing
        expr: |
          max by (definition) (max_over_time(
            jackdaw_definition_condition{type="StorageMigrated", reason="MigrationFailed"}[5m]
          ))
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: Instances of {{ $labels.definition }} cannot be rewritten at its new version.
          runbook: docs/guides/troubleshooting.md#jackdawmigrationfailing

  - name: jackdaw-definitions
    rules:
      # A deleted definition that waits for its instances is not Ready either, and needs nobody.
      - alert: JackdawDefinitionNotReady
        expr: |
          max by (definition) (max_over_time(
            jackdaw_definition_condition{type="Ready", status!="True", reason!="InstancesRemain"}[5m]
          ))
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: The definition {{ $labels.definition }} is rejected or cannot be served.
          runbook: docs/guides/troubleshooting.md#jackdawdefinitionnotready

      - alert: JackdawInstancesFailing
        expr: max by (definition) (max_over_time(jackdaw_instances{state="ERROR"}[5m])) > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: Instances of {{ $labels.definition }} are in the state ERROR.
          runbook: docs/guides/troubleshooting.md#jackdawinstancesfailing

      - alert: JackdawGraphsFailing
        expr: max(max_over_time(jackdaw_failing_graphs[5m])) > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: Graphs are rejected or keep failing.
          runbook: docs/guides/troubleshooting.md#jackdawgraphsfailing

      # A superseded object goes by itself once its successor is ready.
      - alert: JackdawDeletionHeld
        expr: |
          max by (definition, reason) (max_over_time(
            jackdaw_held_deletions{reason=~"prune|replace|overwrite"}[5m]
          )) > 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: Objects of {{ $labels.definition }} wait for approval to {{ $labels.reason }} them.
          runbook: docs/guides/troubleshooting.md#jackdawdeletionheld

      # A restore makes leftovers for as long as children are ahead of their instances.
      - alert: JackdawLeftovers
        expr: max by (definition) (max_over_time(jackdaw_held_deletions{reason="leftover"}[5m])) > 0
        for: 1h
        labels: {severity: warning}
        annotations:
          summary: Objects that {{ $labels.definition }} made belong to no instance.
          runbook: docs/guides/troubleshooting.md#jackdawleftovers

      - alert: JackdawRolloutFailed
        expr: |
          max by (definition) (max_over_time(
            jackdaw_definition_condition{type="RolledOut", reason=~"BatchFailed|ProgressDeadlineExceeded|RollingBack|RolledBack"}[5m]
          ))
        labels: {severity: warning}
        annotations:
          summary: The rollout of {{ $labels.definition }} failed, missed its deadline or was turned back.
          runbook: docs/guides/troubleshooting.md#jackdawrolloutfailed

      - alert: JackdawRolloutStuck
        expr: |
          max by (definition) (max_over_time(jackdaw_rollout_phase{phase=~"Progressing|RollingBack"}[5m]))
          unless on (definition) (
            increase(jackdaw_rollout_steps_total[5m]) > 0
            or (jackdaw_rollout_steps_total unless jackdaw_rollout_steps_total offset 5m)
          )
        for: 1h
        labels: {severity: warning}
        annotations:
          summary: The rollout of {{ $labels.definition }} has taken no step for an hour.
          runbook: docs/guides/troubleshooting.md#jackdawrolloutstuck
