package dev.jackdaw.e2e.packages;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jackdaw.e2e.Checkout;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

/** The scripts and workflows, under their linters. */
class ScriptsTest {
  @Test
  void workflowsPassActionlint() {
    assertThat(linted("actionlint .github/workflows/*.yaml examples/*/workflow.yaml")).isEmpty();
  }

  @Test
  void scriptsPassShellCheck() {
    String scripts = "jackdaw scripts/* packaging/src/main/archive/bin/* e2e/src/test/pod/*";

    assertThat(linted("shellcheck -x -S warning " + scripts)).isEmpty();
  }

  @Test
  void packageRefusesABaseThatIsNotThereBeforeItBuilds() {
    assertThat(Sh.in(Checkout.path("docs"), "../scripts/package --base no.tar 2>&1 || echo $?"))
        .matches("jackdaw: there is no base image at .*/docs/no.tar.\n2\n");
  }

  @Test
  @EnabledOnOs(value = OS.LINUX, architectures = "amd64")
  void podTestAsksForAnImageBeforeItBuildsAGuest() {
    assertThat(Sh.in(Checkout.path("docs"), "../scripts/pod-test none 2>&1 || echo $?"))
        .matches("jackdaw: there is no image in .*/docs/none: run scripts/package first.\n2\n");
  }

  private static String linted(String line) {
    return Sh.in(Checkout.path(""), "PATH=$JACKDAW_LINTERS_BIN:$PATH; " + line);
  }
}
