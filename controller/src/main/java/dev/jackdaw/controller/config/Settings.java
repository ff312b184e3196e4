package dev.jackdaw.controller.config;

import dev.jackdaw.controller.queue.Backoff;
import dev.jackdaw.core.definition.Compiler;
import dev.jackdaw.core.graph.Policies.Adoption;
import dev.jackdaw.core.plan.Limits;
import dev.jackdaw.core.prune.PruneGuard;
import java.time.Duration;
import java.util.Optional;

/**
 * How the controller behaves.
 *
 * @param applyConcurrency how many objects one reconcile applies at once
 * @param watchSyncTimeout how long reconciles wait for a new watch's first list
 * @param backoff the waits between attempts after a failure
 * @param requeueInterval the wait before a write that was forbidden, or had no namespace to go to,
 *     is tried again. Nothing announces the remedy for those, so they do not back off
 * @param maxRevisions how many revisions of a definition are kept; 0 or less keeps all
 * @param waitWarningDelay how long an instance waits before it gets a Warning Event. If it is
 *     empty, neither a wait nor a failure gets one
 * @param conditionEvents whether a change in an instance's condition is recorded as an Event
 * @param conditionMetrics whether each instance's conditions are exported as metrics
 * @param adoption for a resource that has no {@code adoptionPolicy}
 * @param defaultServiceAccount for a definition that has no {@code serviceAccountName}
 * @param crossplane present if Crossplane's XRs are reconciled too
 * @param graphs present if Graphs are reconciled too
 */
public record Settings(
    int definitionWorkers,
    int instanceWorkers,
    int applyConcurrency,
    Duration watchSyncTimeout,
    Backoff backoff,
    Duration requeueInterval,
    Duration shutdownTimeout,
    boolean allowCrdDeletion,
    int maxRevisions,
    Compiler.Options language,
    Limits limits,
    Optional<Duration> waitWarningDelay,
    boolean conditionEvents,
    boolean conditionMetrics,
    Adoption adoption,
    PruneGuard pruneGuard,
    Optional<String> defaultServiceAccount,
    Optional<FunctionSettings> crossplane,
    Optional<GraphSettings> graphs) {

  public static Settings defaults() {
    return new Settings(
        8,
        64,
        16,
        Duration.ofSeconds(30),
        new Backoff(Duration.ofMillis(200), Duration.ofSeconds(30)),
        Duration.ofSeconds(3),
        Duration.ofSeconds(60),
        false,
        5,
        Compiler.Options.DEFAULTS,
        Limits.DEFAULTS,
        Optional.of(Duration.ofMinutes(1)),
        false,
        false,
        Adoption.REFUSE,
        PruneGuard.DEFAULTS,
        Optional.empty(),
        Optional.empty(),
        Optional.empty());
  }
}
