package dev.jackdaw.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jackdaw.core.document.Yaml;
import org.junit.jupiter.api.Test;

class JackdawTest {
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
        .containsExactly("resourcegraphdefinitions.kro.run", "graphrevisions.internal.kro.run");
  }
}
