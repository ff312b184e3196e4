package dev.jackdaw.kube.rest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class KubeconfigTest {
  private static final String TWO_CLUSTERS =
      """
      clusters:
        - {name: a, cluster: {server: "https://127.0.0.1:1"}}
        - {name: b, cluster: {server: "https://127.0.0.1:2/prefix"}}
      contexts:
        - {name: a, context: {cluster: a}}
        - {name: b, context: {cluster: b}}
      """;

  @TempDir Path folder;

  @Test
  void aNamedContextWinsOverTheCurrentOne() throws IOException {
    String text = TWO_CLUSTERS + "current-context: a";
    assertThat(address(text, null)).isEqualTo("https://127.0.0.1:1/");
    assertThat(address(text, "b")).isEqualTo("https://127.0.0.1:2/prefix/");
  }

  @Test
  void noOtherClusterIsGuessed() {
    assertThatThrownBy(() -> address(TWO_CLUSTERS + "current-context: a", "c"))
        .hasMessageContaining("no context named \"c\"");
    assertThatThrownBy(() -> address(TWO_CLUSTERS, null)).hasMessageContaining("pass --context");
  }

  @Test
  void aBrokenFileIsNamedButNotQuoted() {
    assertThatThrownBy(() -> address("users: [{user: {token: hunter2", null))
        .hasMessageContaining(folder + "/config is not a valid kubeconfig")
        .hasMessageNotContaining("hunter2")
        .hasNoCause();
    assertThatThrownBy(() -> ApiServer.connect(Connection.to(folder.resolve("absent"))))
        .hasMessageContaining("cannot read the kubeconfig");
  }

  /** Connecting sends nothing. */
  private String address(String kubeconfig, String context) throws IOException {
    Path file = Files.writeString(folder.resolve("config"), kubeconfig);
    var connection = new Connection(Optional.of(file), Optional.ofNullable(context), "test", 1);
    try (var server = ApiServer.connect(connection)) {
      return server.address().toString();
    }
  }
}
