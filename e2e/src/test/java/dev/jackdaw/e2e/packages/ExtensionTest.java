package dev.jackdaw.e2e.packages;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jackdaw.core.document.Json;
import dev.jackdaw.e2e.Checkout;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** The contents of the VS Code extension. */
class ExtensionTest {
  private static final Map<String, String> FILES = new HashMap<>();
  private static Path vsix;
  private static JsonNode manifest;

  @BeforeAll
  static void unpack() throws IOException {
    vsix = Release.file("*.vsix");
    try (var zip = new ZipFile(vsix.toFile())) {
      for (ZipEntry entry :
          zip.stream().filter(one -> one.getName().startsWith("extension/")).toList()) {
        FILES.put(
            entry.getName().replace("extension/", "./"),
            new String(zip.getInputStream(entry).readAllBytes(), UTF_8));
      }
    }
    manifest = Json.parse(FILES.get("./package.json"));
  }

  @Test
  void hasTheReleasesVersionAndOnlyTheFilesThatItNeeds() {
    assertThat(vsix).hasFileName("jackdaw-" + manifest.path("version").asString() + ".vsix");
    assertThat(FILES)
        .containsOnlyKeys(
            manifest.path("main").asString(),
            manifest.at("/contributes/grammars/0/path").asString(),
            "./package.json",
            "./readme.md",
            "./LICENSE.txt",
            "./NOTICE",
            "./THIRD-PARTY-NOTICES.txt");
  }

  @Test
  void carriesItsLicenceAndThatOfEveryBundledLibrary() {
    assertThat(FILES.get("./LICENSE.txt")).isEqualTo(Checkout.read("LICENSE"));
    assertThat(FILES.get("./NOTICE")).isEqualTo(Checkout.read("NOTICE"));

    // The bundler heads each module with its path, which must not lead out of the build's folder.
    assertThat(FILES.get("./extension.js")).doesNotContainPattern("(?m)^// \\.*/.*node_modules/");
    assertThat(
            Pattern.compile("(?m)^// node_modules/((?:@[^/]+/)?[^/]+)/")
                .matcher(FILES.get("./extension.js"))
                .results()
                .map(module -> module.group(1))
                .distinct())
        .contains("vscode-languageclient")
        .allMatch(
            library -> FILES.get("./THIRD-PARTY-NOTICES.txt").contains("=== " + library + " "));
  }

  @Test
  void aRepositoryCanChooseNeitherTheProgramNorACluster() {
    var scopes = new TreeMap<String, String>();
    manifest
        .at("/contributes/configuration/properties")
        .forEachEntry((name, setting) -> scopes.put(name, setting.path("scope").asString()));

    assertThat(scopes)
        .isEqualTo(
            Map.of(
                "jackdaw.path", "machine",
                "jackdaw.kubeconfig", "machine",
                "jackdaw.context", "machine",
                "jackdaw.crds", "window",
                "jackdaw.ignore", "window",
                "jackdaw.featureGates", "window",
                "jackdaw.portable", "window",
                "jackdaw.kroVersion", "window"));
    assertThat(Checkout.read("docs/guides/editors.md")).contains(scopes.keySet());
  }
}
