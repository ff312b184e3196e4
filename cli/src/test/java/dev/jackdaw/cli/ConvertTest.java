package dev.jackdaw.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ConvertTest {
  private static final Path SAMPLES = Golden.ROOT.resolve("cli/src/test/golden/versions");

  @TempDir Path folder;

  @BeforeEach
  void copyTheDefinition() throws IOException {
    write("definition.yaml", sample("new/definition.yaml"));
  }

  @Test
  void aConvertedFileMeansTheSameAndIsNotConvertedAgain() throws IOException {
    Path file = write("shops.yaml", sample("shops.yaml"));
    String rendered = run("render", ".").stdout();
    assertThat(run("convert", ".", "--check").exitCode()).isOne();
    assertThat(Files.readString(file)).isEqualTo(sample("shops.yaml"));

    assertThat(run("convert", ".").exitCode()).isZero();

    assertThat(Files.readString(file)).isEqualTo(sample("converted.yaml"));
    assertThat(run("render", ".").stdout()).contains("replicas: \"2\"").isEqualTo(rendered);
    assertThat(
            run("diff", ".", "--from=definition.yaml", "--from=" + SAMPLES.resolve("shops.yaml")))
        .returns("", Transcript::stdout)
        .returns(0, Transcript::exitCode);
    assertThat(run("convert", ".", "--check").exitCode()).isZero();
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-8", "UTF-16LE"})
  void keepsTheEncodingLineEndingsModeAndLink(String encoding) throws IOException {
    Charset charset = Charset.forName(encoding);
    Path file = folder.resolve("shops.txt");
    Files.writeString(file, asOnWindows(sample("shops.yaml")), charset);
    Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwxr-----"));
    Path link = Files.createSymbolicLink(folder.resolve("link.yaml"), file);

    assertThat(run("convert", ".").exitCode()).isZero();

    assertThat(Files.readString(file, charset)).isEqualTo(asOnWindows(sample("converted.yaml")));
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
        .isEqualTo("rwxr-----");
    assertThat(link).isSymbolicLink();
    assertThat(folder).isDirectoryNotContaining("glob:**.tmp");
  }

  @Test
  void convertsAListOfAVersionThatIsNoLongerServed() throws IOException {
    write(
        "definition.yaml",
        sample("new/definition.yaml")
            .replace("deprecated: true", "deprecated: true\n        served: false"));
    String list =
        """
        {"apiVersion": "v1", "kind": "List", "items": [
          {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "a"}},
          {"apiVersion": "kro.run/%s", "kind": "Shop", "metadata": {"name": "a"}, "spec": {%s, "image": "a"}}]}
        """;
    Path file = write("list.json", list.formatted("v1alpha1", "\"size\": 4"));
    assertThat(run("validate", ".").stdout()).contains("not served as `kro.run/v1alpha1`");

    assertThat(run("convert", ".").exitCode()).isZero();

    assertThat(Files.readString(file))
        .isEqualTo(list.formatted("v1", "\"scale\": {\"replicas\": 4}"));
  }

  @Test
  void oneMistakeLeavesEveryFileAsItWas() throws IOException {
    Path good = write("a.yaml", sample("shops.yaml"));
    write(
        "b.yaml",
        "apiVersion: kro.run/v1alpha1\nkind: Shop\nmetadata: {name: b}\nspec:\n  timeout: &t '5'\n  image: *t\n");

    Transcript run = run("convert", ".");

    assertThat(run.exitCode()).isOne();
    assertThat(run.stderr()).contains("b.yaml:1:13: error[conversion-failed]", "alias");
    assertThat(Files.readString(good)).isEqualTo(sample("shops.yaml"));
  }

  @Test
  void aMalformedDocumentIsTheOnlyErrorOfItsFile() throws IOException {
    write("a.yaml", sample("shops.yaml") + "---\n\ta: b\n");
    write("b.yaml", sample("converted.yaml") + "---\n\ta: b\n");

    assertThat(run("convert", ".").stderr())
        .contains("a.yaml:34:1: error[syntax]", "b.yaml:")
        .doesNotContain("conversion-failed");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "patches: [{path: patches/image.yaml}]",
        "patchesStrategicMerge: [./patches/image.yaml]",
        "patches: [{patch: '{apiVersion: kro.run/v1alpha1, kind: Shop, metadata: {name: books}}'}]",
        "patchesJson6902: [{path: size.json, target: {version: v1alpha1, kind: Shop}}]"
      })
  void aKustomizePatchIsNotTakenForAWholeInstance(String kustomization) throws IOException {
    Files.createDirectories(folder.resolve("prod/patches"));
    String text =
        "{apiVersion: kro.run/v1alpha1, kind: Shop, metadata: {name: books}, spec: {image: b}}";
    Path patch = write("prod/patches/image.yaml", text);
    write("prod/kustomization.yaml", kustomization);

    for (String path : new String[] {"prod", "prod/patches/image.yaml"}) {
      Transcript run = run("convert", "definition.yaml", path);

      assertThat(run.exitCode()).isOne();
      assertThat(run.stderr()).contains("prod/kustomization.yaml:1:", "only whole instances");
      assertThat(patch).hasContent(text);
    }
  }

  @Test
  void aBaseIsConvertedOnceItsPatchHasBeen() throws IOException {
    Path base = write("shops.yaml", sample("shops.yaml"));
    write(
        "patch.yaml",
        "{apiVersion: kro.run/v1, kind: Shop, metadata: {name: books}, spec: {seconds: 1}}");
    write(
        "kustomization.yaml",
        "resources: [shops.yaml]\npatches: [{path: patch.yaml, target: {version: v1, kind: Shop}}]");

    assertThat(run("convert", ".")).returns(0, Transcript::exitCode);

    assertThat(Files.readString(base)).isEqualTo(sample("converted.yaml"));
  }

  @Test
  void keepsTabsInJsonAndLinesThatEndInACarriageReturn() throws IOException {
    String json =
        "{\"apiVersion\": \"kro.run/%s\", \"kind\": \"Shop\", \"metadata\": {\"name\": \"a\"}, \"spec\": {\n\t\"image\": \"a\",\n\t%s\n}}";
    String yaml =
        "apiVersion: kro.run/%s\rkind: Shop\rmetadata: {name: b}\rspec:\r  image: a\r  %s # few\r";
    Path tabs = write("a.json", json.formatted("v1alpha1", "\"size\": 4"));
    Path returns = write("b.yaml", yaml.formatted("v1alpha1", "size: 4"));

    assertThat(run("convert", ".").exitCode()).isZero();

    assertThat(Files.readString(tabs))
        .isEqualTo(json.formatted("v1", "\"scale\": {\"replicas\": 4}"));
    assertThat(Files.readString(returns))
        .isEqualTo(yaml.formatted("v1", "scale:\r    replicas: 4"));
  }

  private static String asOnWindows(String text) {
    return "\uFEFF" + text.replace("\n", "\r\n");
  }

  private static String sample(String name) throws IOException {
    return Files.readString(SAMPLES.resolve(name));
  }

  private Path write(String name, String text) throws IOException {
    return Files.writeString(folder.resolve(name), text);
  }

  private Transcript run(String... arguments) {
    return Transcript.in(folder, "", arguments);
  }
}
