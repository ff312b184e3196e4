package dev.jackdaw.e2e.kro;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jackdaw.e2e.Program;
import java.util.Locale;

/** The two controllers that must be able to stand in for each other. */
enum Contender {
  KRO,
  JACKDAW;

  Contender other() {
    return this == KRO ? JACKDAW : KRO;
  }

  ProcessBuilder command() {
    return this == KRO
        ? new ProcessBuilder(Upstream.program("JACKDAW_KRO_BIN"))
        : Program.jackdaw("controller");
  }

  /** The CRDs of definitions and revisions that it is installed with. */
  String crds() {
    if (this == KRO) {
      return Upstream.read("crds/kro.run_resourcegraphdefinitions.yaml")
          + "\n---\n"
          + Upstream.read("crds/internal.kro.run_graphrevisions.yaml");
    }
    Program crds = Program.start("crds", Program.jackdaw("crds"));
    assertThat(crds.awaitExit()).isZero();
    return crds.stdout();
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
