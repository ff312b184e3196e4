package dev.jackdaw.e2e.packages;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jackdaw.core.document.Json;
import dev.jackdaw.e2e.Checkout;
import dev.jackdaw.e2e.Eventually;
import dev.jackdaw.e2e.Program;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** The archive, unpacked outside the checkout by a user who has no Java. */
class ArchiveTest {
  @TempDir static Path user;
  private static Path home;

  @BeforeAll
  static void unpackAndLink() {
    home = user.resolve("my tools/jackdaw");
    Sh.in(
        user,
        """
        mkdir -p "$1" bin && tar -xzf "$2" -C "$1" --strip-components 1
        ln -s "$1"/bin/* "$JACKDAW_K8S_BIN/kubectl" bin
        for tool in bash env readlink rm sleep; do ln -s "$(type -P "$tool")" bin; done
        """,
        home,
        Release.file("jackdaw-*64.tar.gz"));
  }

  /** JUnit would warn of each link that leads out of its folder. */
  @AfterAll
  static void unlink() {
    Sh.in(user, "rm -rf bin");
  }

  private static String typed(String line) {
    return Sh.in(user, "unset JAVA_HOME; PATH=$PWD/bin; cd \"$1\"; " + line, home);
  }

  @Test
  void isSmallAndMatchesItsChecksum() throws IOException {
    assertThat(Files.size(Release.file("jackdaw-*64.tar.gz"))).isLessThan(80_000_000);
    assertThat(Sh.in(Release.dist(), "shasum -a 256 -c SHA256SUMS").lines())
        .hasSize(Release.dist().toFile().list().length - 1)
        .allMatch(line -> line.endsWith(": OK"));
  }

  @Test
  void itAndTheChartCarryTheLicence(@TempDir Path chart) {
    Sh.in(chart, "tar -xzf \"$1\" --strip-components 1", Release.file("*.tgz"));

    Release.assertLicenceIn(home);
    Release.assertLicenceIn(chart);
  }

  @Test
  void trustsOnlyThePublicRoots() {
    Roots.assertOnlyPublicIn(home.resolve("runtime"));
  }

  @Test
  void validatesAndTestsItsOwnExample() {
    assertThat(typed("type -P java || echo no java")).isEqualTo("no java\n");
    assertThat(typed("jackdaw validate examples/nginx-app 2>&1")).startsWith("No errors in 1 def");
    assertThat(typed("jackdaw test examples/nginx-app --junit report.xml; echo \"$(<report.xml)\""))
        .contains("<testcase", "failures=\"0\"");
  }

  @Test
  void readsAnyFileNameWithNoLocaleOrHome() {
    String script =
        """
        folder=$(printf 'caf\\303\\251')
        cp -R "$1/examples/nginx-app" "$folder"
        env -i PATH="$PWD/bin" jackdaw validate "$folder" 2>&1
        rm -r "$folder"
        """;
    assertThat(Sh.in(user, script, home)).startsWith("No errors in 1 definition");
  }

  @Test
  void itsCacheStillFitsOnceMoved() {
    // In this mode the JVM fails, where it would otherwise just start slowly.
    assertThat(typed("JAVA_TOOL_OPTIONS=-XX:AOTMode=on jackdaw --version")).startsWith("jackdaw ");
  }

  @Test
  void theDemoRunsAnywhere() {
    assertThat(typed("cd /; jackdaw demo --exit")).contains("Every step succeeded");
  }

  @Test
  void isAPluginOfKubectl() {
    var command = new ProcessBuilder(user.resolve("bin/jackdaw").toString(), "sandbox");
    try (Program sandbox = Program.start("archive-sandbox", command)) {
      Eventually.eventually(() -> assertThat(sandbox.stdout()).endsWith("\n"));
      String explained =
          typed(
              """
              export KUBECONFIG='%s' KUBECACHEDIR=$PWD/cache
              kubectl apply -f examples/nginx-app/definition.yaml >&2
              kubectl wait rgd/nginx-app --for=condition=Ready --timeout=2m >&2
              kubectl apply -f examples/nginx-app/instance.yaml >&2
              kubectl wait nginxapp/hello --for=condition=Ready --timeout=2m >&2
              kubectl jackdaw explain nginxapp/hello
              """
                  .formatted(sandbox.stdout().strip()));
      assertThat(explained).containsSubsequence("hello", "deployment", "service");
    }
  }

  @Test
  void completesInBash() {
    assertThat(
            typed(
                """
                set +eu
                . completions/jackdaw.bash
                COMP_LINE='jackdaw val' COMP_WORDS=(jackdaw val) COMP_CWORD=1
                _complete_jackdaw
                echo "${COMPREPLY[@]}"
                """))
        .isEqualTo("validate\n");
  }

  @Test
  void aCopiedLauncherSaysWhatToDo(@TempDir Path elsewhere) {
    assertThat(Sh.in(elsewhere, "cp \"$1/bin/jackdaw\" .; ./jackdaw 2>&1 || echo status $?", home))
        .contains("Link to its bin/jackdaw", "status 2");
  }

  @Test
  void accountsForEveryLibraryAndTheRuntime() {
    List<String> jars = List.of(home.resolve("app/lib").toFile().list());
    JsonNode components =
        Json.parse(Checkout.read(home.resolve("sbom.cdx.json"))).get("components");

    assertThat(components)
        .filteredOn(component -> component.get("type").asString().equals("library"))
        .map(jar -> jar.get("name").asString() + "-" + jar.get("version").asString() + ".jar")
        .containsExactlyInAnyOrderElementsOf(jars);
    assertThat(components)
        .filteredOn(component -> component.get("name").asString().equals("openjdk"))
        .hasSize(1);
    assertThat(Checkout.read(home.resolve("THIRD-PARTY-NOTICES.txt")))
        .contains(jars.stream().filter(jar -> !jar.startsWith("jackdaw-")).toList())
        .contains("TERMS AND CONDITIONS FOR USE", "Redistribution and use in source and binary");
  }
}
