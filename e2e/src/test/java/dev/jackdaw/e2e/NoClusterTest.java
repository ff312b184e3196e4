package dev.jackdaw.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jackdaw.sandbox.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class NoClusterTest {
  @Test
  void theControllerSaysWhatToDoWithoutItsCrdsOrWithoutACluster(@TempDir Path folder)
      throws IOException {
    Path kubeconfig = folder.resolve("kubeconfig");
    String address;
    try (Sandbox bare = Sandbox.start()) {
      Files.copy(bare.kubeconfig(), kubeconfig);
      address = bare.server().getAuthority();

      assertThat(refusal(kubeconfig)).contains("jackdaw crds", "kubectl apply");
    }
    assertThat(refusal(kubeconfig)).contains(address, "kubeconfig");
  }

  private static String refusal(Path kubeconfig) {
    try (var run =
        Program.start("refused", Cluster.against(kubeconfig, Program.jackdaw("controller")))) {
      assertThat(run.awaitExit()).isEqualTo(2);
      assertThat(run.stdout()).isEmpty();
      assertThat(run.stderr()).doesNotContain("\tat ", "Exception");
      return run.stderr().lines().toList().getLast();
    }
  }
}
