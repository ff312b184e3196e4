package dev.jackdaw.e2e.faults;

import static java.util.stream.Collectors.joining;

import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.e2e.Checkout;
import dev.jackdaw.e2e.Program;
import dev.jackdaw.sandbox.Sandbox;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A sandbox that is ready for a run, and the records that all parts of the harness share. */
record Rig(
    Sandbox sandbox,
    Admin admin,
    SecondServer secondServer,
    Webhook webhook,
    Packer packer,
    String controllerKubeconfig,
    Traffic traffic,
    Ledger ledger,
    History history)
    implements AutoCloseable {

  private static final String ACCESS =
      """
      apiVersion: v1
      kind: List
      items:
        - {apiVersion: v1, kind: ServiceAccount, metadata: {name: deployer, namespace: home}}
        - {apiVersion: v1, kind: ServiceAccount, metadata: {name: deployer, namespace: data}}
        - {apiVersion: v1, kind: ServiceAccount, metadata: {name: deployer, namespace: plots}}
        - apiVersion: rbac.authorization.k8s.io/v1
          kind: ClusterRole
          metadata: {name: deployer}
          rules:
            - apiGroups: ["", batch, parts.example.com, apps.example.com]
              resources: [configmaps, secrets, persistentvolumeclaims, jobs, widgets, gadgets, cellars]
              verbs: [get, create, patch, delete]
        - apiVersion: rbac.authorization.k8s.io/v1
          kind: ClusterRoleBinding
          metadata: {name: deployer}
          roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: deployer}
          subjects:
            - {kind: ServiceAccount, name: deployer, namespace: home}
            - {kind: ServiceAccount, name: deployer, namespace: data}
            - {kind: ServiceAccount, name: deployer, namespace: plots}
        - apiVersion: rbac.authorization.k8s.io/v1
          kind: ClusterRoleBinding
          metadata: {name: controller}
          roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: cluster-admin}
          subjects: [{kind: ServiceAccount, name: default, namespace: default}]
      """;

  static Rig start(History history) {
    Program crds = Program.start("crds", Program.jackdaw("crds", "--crossplane"));
    Sandbox sandbox = Sandbox.start();
    String namespaces =
        Key.NAMESPACES.stream()
            .map("---\n{apiVersion: v1, kind: Namespace, metadata: {name: %s}}\n"::formatted)
            .collect(joining());
    sandbox.kubectl().runWithInput(namespaces + "---\n" + ACCESS, "create", "-f", "-").orThrow();
    crds.process().onExit().join();
    sandbox.install(
        String.join(
            "\n---\n", crds.stdout(), Kind.WIDGET.crd(), Kind.GADGET.crd(), Kind.UNIT.crd()));
    String kubeconfig = Checkout.read(sandbox.kubeconfigFor("default", "default"));
    var _ = sandbox.failure().thenAccept(why -> history.broke(new IllegalStateException(why)));
    var admin = new Admin(sandbox);
    return new Rig(
        sandbox,
        admin,
        new SecondServer(sandbox, admin),
        new Webhook(sandbox, history),
        new Packer(),
        kubeconfig,
        new Traffic(),
        new Ledger(),
        history);
  }

  /** The round does not end before this has. */
  void later(long millis, Runnable action) {
    Traffic.Activity activity = traffic.begin("something of the harness's");
    Thread.startVirtualThread(
        () -> {
          try (activity) {
            Waits.pause(millis);
            history.guard(action);
          }
        });
  }

  /** How many different replicas the shards' Leases name. */
  long shardHolders() {
    return admin
        .list(Kind.LEASE)
        .orElseThrow()
        .path("items")
        .valueStream()
        .filter(lease -> Metadata.of(lease).name().startsWith("jackdaw-shard-"))
        .map(lease -> Json.text(lease.at("/spec/holderIdentity")))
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
    secondServer.close();
    sandbox.close();
    webhook.close();
    packer.close();
  }
}
