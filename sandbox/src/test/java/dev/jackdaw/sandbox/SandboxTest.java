package dev.jackdaw.sandbox;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.attribute.PosixFilePermissions;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("cluster")
class SandboxTest {
  private final Sandbox sandbox = Sandbox.shared();

  @Test
  void aDeploymentBecomesAvailableWithNoNode() {
    String namespace = sandbox.newNamespace("pods");
    sandbox
        .kubectl("-n", namespace, "create", "deployment", "web", "--image=nginx", "--replicas=2")
        .orThrow();

    var waited =
        sandbox.kubectl(
            "-n", namespace, "wait", "deploy/web", "--for=condition=Available", "--timeout=2m");

    assertThat(waited.exitCode()).as(waited.stderr()).isZero();
  }

  @Test
  void aServiceAccountIsRefusedWhatItWasNotGranted() {
    var asAccount =
        new Kubectl(sandbox.kubectl().program(), sandbox.kubeconfigFor("default", "default"));

    var refused = asAccount.run("get", "secrets");

    assertThat(refused.exitCode()).isEqualTo(1);
    assertThat(refused.stderr()).contains("Forbidden", "system:serviceaccount:default:default");
  }

  @Test
  void theAuditLogHasOneRecordForEachRequest() {
    String manifest = "{apiVersion: v1, kind: ConfigMap, metadata: {name: audited}}";
    sandbox.kubectl().runWithInput("---\n" + manifest, "create", "-f", "-").orThrow();
    sandbox.kubectl("get", "configmap", "audited").orThrow();

    await()
        .untilAsserted(
            () ->
                assertThat(sandbox.auditLog())
                    .filteredOn(request -> request.name().equals("audited"))
                    .extracting(AuditRecord::verb, AuditRecord::user, AuditRecord::code)
                    .containsExactly(
                        tuple("create", "sandbox-admin", 201), tuple("get", "sandbox-admin", 200)));
  }

  @Test
  void aRestartedApiServerKeepsItsDataAndIsNoFailure() {
    try (var own = Sandbox.start()) {
      own.kubectl("create", "configmap", "kept").orThrow();
      String before = startTime(own);

      own.restartApiServer();

      assertThat(startTime(own)).isNotEqualTo(before);
      own.kubectl("get", "configmap", "kept").orThrow();
      assertThat(own.failure()).isNotDone();
    }
  }

  @Test
  void aRestartedEtcdKeepsItsDataForBothApiServers() throws IOException {
    try (var own = Sandbox.start()) {
      String second = "--server=" + own.startSecondApiServer(own.etcdSocket());
      own.kubectl("create", "configmap", "kept").orThrow();

      own.restartEtcd();

      assertThat(Files.readString(own.folder().resolve("etcd.log"))).contains("restarting");
      assertThat(second).isNotEqualTo("--server=" + own.server());
      own.kubectl(second, "get", "configmap", "kept").orThrow();
      assertThat(own.failure()).isNotDone();
    }
  }

  private static String startTime(Sandbox of) {
    String metrics = of.kubectl("get", "--raw=/metrics").orThrow();
    return metrics
        .lines()
        .filter(line -> line.startsWith("process_start_time_seconds"))
        .findFirst()
        .orElseThrow();
  }

  @Test
  void itIsPrivateToThisUserAndThisMachine() throws IOException {
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(sandbox.folder())))
        .isEqualTo("rwx------");
    assertThat(sandbox.server()).hasHost("127.0.0.1");
  }
}
