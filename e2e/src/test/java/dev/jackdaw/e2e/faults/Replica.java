package dev.jackdaw.e2e.faults;

import dev.jackdaw.e2e.Program;
import java.util.List;

/** One controller process, behind a proxy of its own. */
final class Replica {
  private static final List<String> FLAGS =
      List.of(
          "--feature-gates=GraphKind=true",
          "--webhook-bind-address=127.0.0.1:0",
          "--metrics-bind-address=0",
          "--health-probe-bind-address=0",
          "--zap-time-encoding=rfc3339nano",
          // Every retry comes sooner than the quiet that ends a round, so none can hide in it.
          "--dynamic-controller-rate-limiter-max-delay=1s",
          "--instance-requeue-interval=1s");
  private static final List<String> ELECTION_FLAGS =
      List.of(
          "--leader-elect",
          "--leader-election-namespace=default",
          // With much less, a starved leader loses its Lease as it starts, and so does each
          // successor.
          "--leader-election-lease-duration=12s",
          "--leader-election-renew-deadline=10s",
          "--leader-election-retry-period=1s");

  private final String name;
  private final boolean sharded;
  private final Proxy proxy;
  private final Program program;
  private volatile boolean ended;
  private volatile boolean isolated;

  Replica(String name, Replicas.Deployment deployment, Rig rig, Injector injector) {
    sharded = deployment == Replicas.Deployment.SHARDED;
    this.name = name;
    proxy = new Proxy(this, injector, rig);
    ProcessBuilder command =
        Program.jackdaw("controller", "--kubeconfig=" + rig.kubeconfigVia(proxy.start()));
    command.command().addAll(FLAGS);
    command.command().addAll(rig.packer().controllerFlags());
    if (sharded) {
      command.command().add("--shards=6");
    }
    if (deployment != Replicas.Deployment.SINGLE) {
      command.command().addAll(ELECTION_FLAGS);
    }
    program = Program.start(name, command);
    var _ = program.process().onExit().thenRun(proxy::close);
  }

  Proxy proxy() {
    return proxy;
  }

  Program program() {
    return program;
  }

  /** Running, and in touch with the API server. */
  boolean isWell() {
    return !ended && !isolated && program.process().isAlive();
  }

  boolean leads() {
    return isWell() && proxy.servesInstances();
  }

  boolean isSharded() {
    return sharded;
  }

  boolean wasEndedByUs() {
    return ended;
  }

  void kill() {
    ended = true;
    program.process().destroyForcibly().onExit().join();
  }

  /** With SIGTERM, so that it frees the Lease. */
  void stop() {
    ended = true;
    program.process().destroy();
    if (!Waits.until(Waits.PATIENCE, () -> !program.process().isAlive())) {
      throw new Violation(Violation.Rule.CONVERGES, this + " did not stop on SIGTERM");
    }
  }

  void isolate(boolean pause) {
    isolated = true;
    proxy.setCutOff(true);
    if (pause) {
      signal("STOP");
    }
  }

  /** A leader stays unwell: it has lost the Lease, and has only to notice. A shard joins anew. */
  void rejoin() {
    proxy.setCutOff(false);
    signal("CONT");
    if (sharded) {
      isolated = false;
    } else if (!Waits.until(Waits.PATIENCE, () -> !program.process().isAlive())) {
      throw new Violation(Violation.Rule.CONVERGES, this + " lost the Lease and went on running");
    }
  }

  private void signal(String signal) {
    if (program.process().isAlive()) {
      var kill =
          new ProcessBuilder("/bin/sh", "-c", "kill -" + signal + " " + program.process().pid());
      Program.start("kill", kill).process().onExit().join();
    }
  }

  @Override
  public String toString() {
    return name;
  }
}
