package dev.jackdaw.e2e.kro;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jackdaw.e2e.Checkout;
import dev.jackdaw.e2e.Eventually;
import dev.jackdaw.e2e.Program;
import dev.jackdaw.sandbox.Kubectl;
import dev.jackdaw.sandbox.Sandbox;
import java.io.File;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

/** kro's end-to-end tests, unchanged, under their own runner and on aggregated RBAC. */
class ChainsawTest {
  @Test
  void allOfKrosTestsPass() {
    Path chainsaw = Path.of(Upstream.program("JACKDAW_CHAINSAW_BIN"));
    Path tests = Upstream.path("chainsaw");
    try (Sandbox sandbox = Sandbox.start()) {
      sandbox.install(Contender.JACKDAW.crds());
      sandbox.kubectl("create", "-f", "" + Checkout.path("e2e/src/test/kro/rbac.yaml")).orThrow();
      String user = "--as=system:serviceaccount:kro-system:kro";
      Eventually.eventually(
          () ->
              assertThat(sandbox.kubectl("auth", "can-i", "list", "crds", user).exitCode())
                  .isZero());

      try (var _ = Running.start(Contender.JACKDAW, sandbox.kubeconfigFor("kro-system", "kro"))) {
        // chainsaw finds its cluster as kubectl does, and runs kubectl for some steps.
        ProcessBuilder command =
            new Kubectl(chainsaw, sandbox.kubeconfig())
                .command("test", "--no-color", "--parallel=6", tests.toString())
                .directory(sandbox.folder().toFile());
        Path binaries = sandbox.kubectl().program().getParent();
        command
            .environment()
            .merge("PATH", "" + binaries, (old, ours) -> ours + File.pathSeparator + old);
        Program run = Program.start("chainsaw", command);

        assertThat(run.awaitExit()).as("chainsaw's exit status; see %s", run.outFile()).isZero();
        assertThat(run.stdout()).containsPattern("Passed +tests 11\\n");
      }
    }
  }
}
