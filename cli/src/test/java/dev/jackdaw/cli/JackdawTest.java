package dev.jackdaw.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jackdaw.core.document.Yaml;
import java.util.List;
import org.junit.jupiter.api.Test;

class JackdawTest {
  @Test
  void aSandboxRefusesFlagsAsTheControllerDoesBeforeItStarts() {
    for (String flag :
        List.of(
            "--prune-polcy=Automatic",
            "--prune-policy=Never",
            "--feature-gates=Typo=true",
            "--shards=2",
            "-zap-log-level=loud")) {
      Transcript sandbox = Transcript.of("sandbox", "--", flag);

      assertThat(sandbox.exitCode()).isNotZero();
      assertThat(sandbox).isEqualTo(Transcript.of("controller", flag));
    }
    assertThat(Transcript.of("sandbox", "--", "--context=other").stderr())
        .contains("leave out --kubeconfig and --context")
        .doesNotContain("Starting");
  }

  @Test
  void helpIsAResult() {
    var run = Transcript.of("crds", "--help");

    assertThat(run.exitCode()).isZero();
    assertThat(run.stdout()).startsWith("Usage: jackdaw crds");
    assertThat(run.stderr()).isEmpty();
  }

  @Test
  void noCommandListsTheCommandsAndFails() {
    var run = Transcript.of();

    assertThat(run.exitCode()).isEqualTo(2);
    assertThat(run.stdout()).isEmpty();
    assertThat(run.stderr()).contains("Commands:", "crds");
  }

  @Test
  void aMisspeltCommandGetsASuggestion() {
    var run = Transcript.of("crd");

    assertThat(run.exitCode()).isEqualTo(2);
    assertThat(run.stderr()).contains("'crd'", "Did you mean: jackdaw crds");
  }

  @Test
  void crdsPrintsAYamlStream() {
    var run = Transcript.of("crds");

    assertThat(Yaml.parse(run.stdout()))
        .map(crd -> crd.at("/metadata/name").asString())
        .containsExactly(
            "resourcegraphdefinitions.kro.run",
            "graphrevisions.internal.kro.run",
            "graphs.kro.run");
  }
}
