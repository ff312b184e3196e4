package dev.jackdaw.console;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.jackdaw.core.document.Yaml;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.node.ObjectNode;

/** The page's scripts, under TypeScript's strict checks of their JSDoc types. */
class PageTypesTest {
  static final Path PAGE =
      Path.of(
          System.getProperty("jackdaw.root"),
          "console/src/main/resources/dev/jackdaw/console/page");

  private static final String PROJECT =
      """
      compilerOptions:
        {allowJs: true, checkJs: true, strict: true, noEmit: true, noUnusedLocals: true, noUnusedParameters: true,
         target: es2023, module: preserve, lib: [es2023, dom], types: []}
      """;

  @Test
  void theScriptsAreFullyTyped(@TempDir Path folder) throws Exception {
    String packages = System.getenv("JACKDAW_CONSOLE_TYPES");
    assumeTrue(packages != null, "JACKDAW_CONSOLE_TYPES is not set");
    var project = (ObjectNode) Yaml.parse(PROJECT).getFirst();
    project.putArray("include").add(PAGE + "/*.js");
    project
        .withObject("/compilerOptions/paths")
        .putArray("/lit/*")
        .add(packages + "/node_modules/lit-html/*");
    Files.writeString(folder.resolve("tsconfig.json"), project.toString());

    Process check =
        new ProcessBuilder(
                System.getenv("JACKDAW_NODE_BIN"),
                packages + "/node_modules/typescript/bin/tsc",
                "--listFiles")
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .start();
    try (var output = check.inputReader()) {
      String report = output.readAllAsString();
      assertThat(check.waitFor()).as(report).isZero();
      assertThat(report).contains("page/app.js", "lit-html.d.ts");
    }
  }
}
