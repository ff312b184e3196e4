package dev.jackdaw.e2e.faults;

import dev.jackdaw.e2e.Checkout;
import dev.jackdaw.e2e.Program;
import dev.jackdaw.sandbox.Sandbox;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A sandbox that is ready for a run, and the records that all parts of the harness share. */
record Rig(
    Sandbox sandbox, Admin admin, String controllerKubeconfig, Traffic traffic, History history)
    implements AutoCloseable {

  static Rig start(History history) {
    Sandbox sandbox = Sandbox.start();
    Program crds = Program.start("crds", Program.jackdaw("crds"));
    Key.NAMESPACES.forEach(name -> sandbox.kubectl("create", "namespace", name).orThrow());
    sandbox
        .kubectl(
            "create",
            "clusterrolebinding",
            "controller",
            "--clusterrole=cluster-admin",
            "--serviceaccount=default:default")
        .orThrow();
    crds.process().onExit().join();
    sandbox.install(
        String.join(
            "\n---\n", crds.stdout(), Kind.WIDGET.crd(), Kind.GADGET.crd(), Kind.UNIT.crd()));
    String kubeconfig = Checkout.read(sandbox.kubeconfigFor("default", "default"));
    var _ = sandbox.failure().thenAccept(why -> history.broke(new IllegalStateException(why)));
    return new Rig(sandbox, new Admin(sandbox), kubeconfig, new Traffic(), history);
  }

  /** How many different replicas the shards' Leases name. */
  long shardHolders() {
    return sandbox
        .kubectl(
            "get",
            "leases",
            "--no-headers",
            "-o",
            "custom-columns=:.metadata.name,:.spec.holderIdentity")
        .stdout()
        .lines()
        .filter(line -> line.startsWith("jackdaw-shard-"))
        .map(line -> line.replaceFirst("\\S+\\s*", ""))
        .distinct()
        .count();
  }

  Path kubeconfigVia(String proxy) {
    try {
      return Files.writeString(
          Files.createTempFile(sandbox.folder(), "kubeconfig-", ""),
          controllerKubeconfig.replace(sandbox.server().toString(), proxy));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void close() {
    admin.close();
    sandbox.close();
  }
}
