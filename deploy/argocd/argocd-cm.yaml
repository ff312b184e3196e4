# Health checks for definitions, Graphs and instances. See docs/guides/gitops.md.
#   kubectl -n argocd patch configmap argocd-cm --type merge --patch-file argocd-cm.yaml
# That replaces `resource.customizations`. If you have the key already, add the entry to it.
data:
  resource.customizations.health.kro.run_ResourceGraphDefinition: |
    local function health(status, message)
      return { status = status, message = message or "" }
    end

    if obj.metadata.deletionTimestamp then
      return health("Progressing", "Being deleted")
    end

    local conditions = {}
    for _, condition in ipairs((obj.status or {}).conditions or {}) do
      conditions[condition.type] = condition
    end
    local ready, rollout = conditions.Ready, conditions.RolledOut
    local function is_current(condition)
      return condition ~= nil and condition.observedGeneration == obj.metadata.generation
    end

    if not is_current(ready) then
      return health("Progressing", "Waiting for the controller to see this spec")
    elseif ready.status == "False" then
      -- The message names the older revision, if one is still serving.
      return health("Degraded", ready.message)
    elseif ready.status ~= "True" then
      return health("Progressing", ready.message)
    elseif rollout == nil then
      return health("Healthy", "The kind is served")
    elseif not is_current(rollout) then
      return health("Progressing", "Waiting for the rollout to start")
    elseif rollout.status == "True" then
      return health("Healthy", rollout.message)
    elseif rollout.reason == "Paused" then
      -- Suspended would hold the sync, and so keep out the commit that mends the revision.
      local was_asked = (obj.status.rollout or {}).paused
      return health(was_asked and "Healthy" or "Progressing", rollout.message)
    elseif rollout.status == "False" then
      return health("Degraded", rollout.message)
    end
    return health("Progressing", rollout.message)

  resource.customizations.health.kro.run_Graph: |
    local function health(status, message)
      return { status = status, message = message or "" }
    end

    if obj.metadata.deletionTimestamp then
      return health("Progressing", "Being deleted")
    end

    local ready = {}
    for _, condition in ipairs((obj.status or {}).conditions or {}) do
      if condition.type == "Ready" and condition.observedGeneration == obj.metadata.generation then
        ready = condition
      end
    end

    -- Without the string library there is no lower().
    local suspends = {
      suspended = true, Suspended = true, SUSPENDED = true,
      disabled = true, Disabled = true, DISABLED = true,
    }
    local failures = {
      InvalidGraph = true, ApplyFailed = true, PruneFailed = true, ReleaseFailed = true,
    }
    local annotations = obj.metadata.annotations or {}
    if suspends[annotations["kro.run/reconcile"] or ""] or ready.reason == "ReconciliationSuspended" then
      return health("Suspended", "Suspended by the annotation kro.run/reconcile")
    elseif ready.status == nil then
      return health("Progressing", "Waiting for the controller to see this spec")
    elseif ready.status == "True" then
      return health("Healthy", "All nodes are ready")
    end
    return health(failures[ready.reason or ""] and "Degraded" or "Progressing", ready.message)

  # A ConfigMap's key cannot hold `*`, so a wildcard has to go here. The exact keys above win over it.
  # For a kind in another group, add a line such as `example.com/Shop: *instance`.
  resource.customizations: |
    kro.run/*: &instance
      health.lua: |
        local function health(status, message)
          return { status = status, message = message or "" }
        end

        if obj.metadata.deletionTimestamp then
          return health("Progressing", "Being deleted")
        end

        local status = obj.status or {}
        local annotations = obj.metadata.annotations or {}
        local conditions = status.conditions or {}

        -- A definition's own conditions may have no Ready, and one that lacks its data keeps an old
        -- generation. So any current condition shows that `state` is current.
        local seen = #conditions == 0 and status.state ~= nil
        local ready, cause
        for _, condition in ipairs(conditions) do
          if condition.observedGeneration == obj.metadata.generation then
            seen = true
            -- These two come before ResourcesReady, which is not evaluated while either fails.
            local comes_first = condition.type == "InstanceManaged" or condition.type == "GraphResolved"
            if condition.status == "False" and (cause == nil or comes_first) then
              cause = condition
            end
          end
          if condition.type == "Ready" then
            ready = condition
          end
        end
        -- Once its definition has let go of an instance, the other conditions are out of date.
        if ready and (ready.reason == "Abandoned" or ready.reason == "DefinitionDeleted") then
          return health(status.state == "ERROR" and "Degraded" or "Progressing", ready.message)
        end
        cause = cause or {}
        local why = cause.message or cause.reason

        -- Without the string library there is no lower().
        local suspends = {
          suspended = true, Suspended = true, SUSPENDED = true,
          disabled = true, Disabled = true, DISABLED = true,
        }
        if suspends[annotations["kro.run/reconcile"] or ""] or cause.reason == "ReconciliationSuspended" then
          return health("Suspended", "Suspended by the annotation kro.run/reconcile")
        elseif not seen then
          return health("Progressing", "Waiting for the controller to see this spec")
        end

        local revision = annotations["jackdaw.dev/revision"]
        if revision and revision ~= annotations["jackdaw.dev/reported-revision"] then
          return health("Progressing", "Moving to revision " .. revision)
        elseif status.state == "ERROR" then
          return health("Degraded", why or "The state is ERROR. `jackdaw explain` says why")
        elseif status.state ~= "ACTIVE" then
          return health("Progressing", why or "Waiting for its resources")
        elseif ready and (ready.status ~= "True" or ready.observedGeneration ~= obj.metadata.generation) then
          return health("Progressing", why or "Waiting for Ready")
        end
        return health("Healthy", "All resources are ready")
