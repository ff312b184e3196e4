package dev.jackdaw.kube.rest;

import static dev.jackdaw.kube.Fixtures.SANDBOX;
import static dev.jackdaw.kube.Fixtures.eventually;
import static dev.jackdaw.kube.Fixtures.newNamespace;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class InClusterTest {
  private final String namespace = newNamespace();

  @Test
  void aPodsTokenIsReadAgainOnceItStopsWorking(@TempDir Path folder) throws IOException {
    Path token = Files.writeString(folder.resolve("token"), tokenOfNew("first"));
    // fabric8 lets properties stand in for a pod's environment and mounted files.
    Map<String, String> pod =
        Map.of(
            "kubeconfig", folder.resolve("absent").toString(),
            "KUBERNETES_SERVICE_HOST", SANDBOX.server().getHost(),
            "KUBERNETES_SERVICE_PORT", String.valueOf(SANDBOX.server().getPort()),
            "kubernetes.certs.ca.file", SANDBOX.folder().resolve("apiserver.crt").toString(),
            "kubernetes.auth.serviceAccount.token", token.toString());
    pod.forEach(System::setProperty);
    try (var server =
        ApiServer.connect(new Connection(Optional.empty(), Optional.empty(), "test", 1))) {
      assertThat(server.address().getPort()).isEqualTo(SANDBOX.server().getPort());
      assertThat(server.identity()).endsWith(":first");

      Files.writeString(token, tokenOfNew("second"));
      SANDBOX.kubectl("delete", "serviceaccount", "first", "-n", namespace).orThrow();
      eventually()
          .until(() -> server.urgent(Duration.ofSeconds(10)).identity().endsWith(":second"));
    } finally {
      pod.keySet().forEach(System::clearProperty);
    }
  }

  private String tokenOfNew(String account) {
    SANDBOX.kubectl("create", "serviceaccount", account, "-n", namespace).orThrow();
    return SANDBOX.kubectl("create", "token", account, "-n", namespace).orThrow().strip();
  }
}
