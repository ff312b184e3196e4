package dev.jackdaw.bench;

import java.util.List;
import java.util.concurrent.locks.LockSupport;

/** The workloads in which contenders are set against each other. */
record Comparisons(Trial trial) {

  void lifecycle() {
    String create = "Create %,d × 10, independent".formatted(trial.size());
    try (Arena arena = trial.arena()) {
      Fleet fleet = Fleet.prepare(arena, Blueprint.FLAT, trial.size());
      create(arena, fleet, create);
      // With one worker the rest takes many minutes, and no target refers to it.
      if (trial.contender().equals(Contender.KRO_DEFAULT)) {
        Requests requests = arena.requests();
        noteRequestsToCreate(requests, fleet, create);
        noteThrottling(arena, requests, "All of that");
        return;
      }
      arena.begin("idle");
      LockSupport.parkNanos(Stillness.PERIOD.toNanos());

      int edits = fleet.size() / 10;
      arena.begin("edit");
      fleet.edit(edits);
      arena.settle();

      arena.begin("drift");
      Drift drift = Drift.measure(arena.admin(), fleet.size() * 3 / 10);
      trial.note("Drift repair: median ms", drift.medianMillis());
      trial.note("Drift repair: p99 ms", drift.p99Millis());
      arena.settle();
      fleet.check(fleet.size() * 10, edits);
      trial.note("Peak RSS of the controller: MB", arena.controller().peakMegabytes());

      arena.begin("delete");
      trial.note("Delete everything: seconds", fleet.delete());
      fleet.check(0, 0);
      arena.settle();

      Requests requests = arena.requests();
      noteRequestsToCreate(requests, fleet, create);
      trial.note("Nothing changed for 7 s: requests", requests.in("idle"));
      trial.note("Edit of one child: requests", requests.in("edit") / edits);
      trial.note(
          "Edit of one child: writes to children",
          requests.in("edit", one -> one.isWrite() && one.resource().equals("configmaps")) / edits);
      trial.note(
          "Edit of one child: writes of status",
          requests.in("edit", one -> one.isWrite() && one.subresource().equals("status")) / edits);
      trial.note("Delete everything: requests an instance", requests.in("delete") / fleet.size());
      noteThrottling(arena, requests, "All of that");
    }
  }

  void chain() {
    String create = "Create %,d × 10, chained".formatted(trial.size() / 5);
    try (Arena arena = trial.arena()) {
      Fleet fleet = Fleet.prepare(arena, Blueprint.CHAIN, trial.size() / 5);
      create(arena, fleet, create);
      Requests requests = arena.requests();
      noteRequestsToCreate(requests, fleet, create);
      noteThrottling(arena, requests, create);
    }
  }

  void newcomer() {
    try (Arena arena = trial.arena()) {
      Fleet fleet = Fleet.prepare(arena, Blueprint.FLAT, trial.size());
      fleet.submitIn("default");
      trial.note(
          "One instance, just after %,d in another namespace: seconds".formatted(fleet.size()),
          fleet.createOneElsewhere());
    }
  }

  /** The three times that kro's settings are chosen by, at a size that leaves time for many. */
  void tuning() {
    try (Arena arena = trial.arena()) {
      Fleet flat = Fleet.prepare(arena, Blueprint.FLAT, trial.size() / 5);
      trial.note("Create %,d × 10: seconds".formatted(flat.size()), flat.create());
      arena.settle();
      trial.note("Delete them: seconds", flat.delete());
      var chain = new Fleet(arena, Blueprint.CHAIN, trial.size() / 10);
      arena.define(List.of(Blueprint.CHAIN));
      arena.settle();
      trial.note("Chain %,d × 10: seconds".formatted(chain.size()), chain.create());
    }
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
    fleet.checkCreated();
  }

  private void noteRequestsToCreate(Requests requests, Fleet fleet, String title) {
    trial.note(title + ": requests an instance", requests.in("create") / fleet.size());
  }

  private void noteThrottling(Arena arena, Requests requests, String title) {
    trial.note(title + ": answers of 429", requests.inAll(one -> one.code() == 429));
    trial.note(title + ": seconds queued for priority and fairness", arena.secondsQueued());
    if (trial.contender().program() == Contender.Program.KRO) {
      trial.note(title + ": seconds in kro's rate limiter", arena.secondsThrottled());
    }
  }
}
