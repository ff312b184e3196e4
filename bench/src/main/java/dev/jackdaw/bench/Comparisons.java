package dev.jackdaw.bench;

import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.schema.ApiKind;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.core.schema.ResourceType;
import dev.jackdaw.kube.rest.Selection;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import tools.jackson.databind.node.ObjectNode;

/** The workloads in which contenders are set against each other. */
record Comparisons(Trial trial) {
  private static final String ELSEWHERE = "elsewhere";
  private static final Duration IDLE = Duration.ofSeconds(7);
  private static final ResourceType SERVICE =
      new ResourceType(ApiKind.of("v1", "Service"), "services", true);

  void lifecycle() {
    String create = "Create %,d × 10, independent".formatted(trial.size());
    try (Arena arena = trial.arena()) {
      Fleet fleet = prepare(arena, Blueprint.FLAT, trial.size());
      create(arena, fleet, create);
      // With one worker the rest takes many minutes, and no target refers to it.
      if (trial.contender().equals(Contender.KRO_DEFAULT)) {
        noteRequestsToCreate(arena.requests(), fleet, create);
        return;
      }
      arena.begin("idle");
      LockSupport.parkNanos(IDLE.toNanos());

      int edits = fleet.size() / 10;
      arena.begin("edit");
      fleet.edit(edits);
      arena.settle();

      arena.begin("drift");
      Drift drift = Drift.measure(arena.admin(), fleet.size() * 3 / 10);
      trial.note("Drift repair: median ms", drift.medianMillis());
      trial.note("Drift repair: p99 ms", drift.p99Millis());
      arena.settle();
      fleet.check(fleet.size() * 10, fleet.size() * 10 - edits);
      trial.note("Peak RSS of the controller: MB", arena.controller().peakMegabytes());

      boolean restarts = trial.contender().equals(Contender.JACKDAW);
      if (restarts) {
        restart(arena, fleet);
      }

      arena.begin("delete");
      trial.note("Delete everything: seconds", fleet.delete());
      fleet.check(0, 0);

      Requests requests = arena.requests();
      noteRequestsToCreate(requests, fleet, create);
      trial.note("Nothing changed for 7 s: requests", requests.in("idle"));
      trial.note("Edit of one child: requests", requests.in("edit") / edits);
      trial.note(
          "Edit of one child: writes to children",
          requests.in("edit", one -> one.isWrite() && one.resource().equals("configmaps")) / edits);
      trial.note("Delete everything: requests an instance", requests.in("delete") / fleet.size());
      if (restarts) {
        trial.note(
            "Restart: writes to children and instances",
            requests.in("restart", one -> one.isWrite() && one.namespace().startsWith("home-")));
      }
    }
  }

  void chain() {
    String create = "Create %,d × 10, chained".formatted(trial.size() / 5);
    try (Arena arena = trial.arena()) {
      Fleet fleet = prepare(arena, Blueprint.CHAIN, trial.size() / 5);
      create(arena, fleet, create);
      noteRequestsToCreate(arena.requests(), fleet, create);
    }
  }

  void waiting() {
    try (Arena arena = trial.arena()) {
      Fleet fleet = prepare(arena, Blueprint.WAITING, trial.size() / 20);
      try (var reported =
          new Tally(
              arena.admin(), Selection.all(Blueprint.WAITING.type()), one -> one.has("status"))) {
        fleet.submit();
        reported.await(fleet.size());
      }
      LockSupport.parkNanos(IDLE.dividedBy(7).toNanos()); // The audit log lags a little.
      arena.begin("waiting");
      LockSupport.parkNanos(IDLE.toNanos());
      arena.begin("status");
      for (ObjectNode service :
          arena.admin().list(Selection.all(SERVICE).labelled("kro.run/owned")).items()) {
        service
            .withObject("/status")
            .set(
                "conditions",
                Json.parse(
                    "[{\"type\":\"Seen\",\"status\":\"True\",\"reason\":\"Seen\",\"message\":\"\",\"lastTransitionTime\":\"2026-01-01T00:00:00Z\"}]"));
        arena.admin().updateStatus(ObjectRef.of(SERVICE, service), service);
      }
      LockSupport.parkNanos(IDLE.toNanos());
      Requests requests = arena.requests();
      trial.note(
          "Waiting for readiness for 7 s: requests an instance",
          requests.in("waiting") / fleet.size());
      trial.note(
          "The same, with a child's status updated: requests an instance",
          requests.in("status") / fleet.size());
    }
  }

  void newcomer() {
    try (Arena arena = trial.arena()) {
      Fleet fleet = prepare(arena, Blueprint.FLAT, trial.size());
      fleet.submitIn("default");
      trial.note(
          "One instance, just after %,d in another namespace: seconds".formatted(fleet.size()),
          fleet.createOneIn(ELSEWHERE));
    }
  }

  void createAndDelete() {
    try (Arena arena = trial.arena()) {
      Fleet fleet = prepare(arena, Blueprint.FLAT, trial.size() / 5);
      trial.note("Create %,d × 10: seconds".formatted(fleet.size()), fleet.create());
      arena.settle();
      trial.note("Delete them: seconds", fleet.delete());
    }
  }

  private static Fleet prepare(Arena arena, Blueprint blueprint, int size) {
    arena.start();
    arena.createNamespaces(List.of(ELSEWHERE));
    var fleet = new Fleet(arena, blueprint, size);
    arena.define(List.of(blueprint));
    arena.settle();
    return fleet;
  }

  private void create(Arena arena, Fleet fleet, String title) {
    Usage controller = arena.controller();
    Usage server = arena.apiServer();
    arena.begin("create");
    trial.note(title + ": seconds", fleet.create());
    arena.settle();
    trial.note(
        title + ": controller's CPU s", arena.controller().cpuSeconds() - controller.cpuSeconds());
    trial.note(
        title + ": API server's CPU s", arena.apiServer().cpuSeconds() - server.cpuSeconds());
    trial.note(title + ": API server's peak RSS MB", arena.apiServer().peakMegabytes());
    if (trial.contender().program() == Contender.Program.KRO) {
      trial.note(title + ": seconds in kro's rate limiter", arena.secondsThrottled());
    }
    fleet.checkCreated();
  }

  private void noteRequestsToCreate(Requests requests, Fleet fleet, String title) {
    trial.note(title + ": requests an instance", requests.in("create") / fleet.size());
    trial.note(title + ": answers of 429", requests.in("create", one -> one.code() == 429));
  }

  /** A new instance shows that the new process is at work, and its stillness that it is done. */
  private void restart(Arena arena, Fleet fleet) {
    arena.stop();
    arena.begin("restart");
    arena.start();
    trial.note("Restart: seconds until a new instance is ready", fleet.createOneIn(ELSEWHERE));
    arena.settle();
    trial.note("Restart: controller's CPU s", arena.controller().cpuSeconds());
    trial.note("Restart: peak RSS MB", arena.controller().peakMegabytes());
  }
}
