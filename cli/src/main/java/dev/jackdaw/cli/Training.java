package dev.jackdaw.cli;

import dev.jackdaw.cli.support.Exit;
import dev.jackdaw.cli.support.Terminal;
import dev.jackdaw.controller.telemetry.LogSettings;
import dev.jackdaw.controller.telemetry.Logs;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.file.Path;
import java.util.List;

/**
 * The run from which the launcher records its ahead-of-time cache. Whatever it exercises starts
 * quickly afterwards. It runs at the root of the checkout, and touches no cluster.
 */
final class Training {
  private static final List<String> COMMAND_LINES =
      List.of(
          "--help",
          "--version",
          "crds",
          "validate examples/nginx-app --crds cli/src/test/golden/validate/crds/crds",
          "validate cli/src/test/golden/validate",
          "validate cli/src/test/golden/validate -o json",
          "lint cli/src/test/golden/validate cli/src/test/golden/lint examples/nginx-app",
          "render examples/nginx-app",
          "test examples/nginx-app",
          "diff examples/nginx-app --from examples/nginx-app",
          "gate --policy cli/src/test/golden/gate/rules/policy.yaml cli/src/test/golden/gate/rules",
          "graph examples/nginx-app",
          "prune list --help");

  private Training() {}

  public static void main(String[] arguments) {
    var nowhere = new PrintWriter(Writer.nullWriter());
    Path here = Terminal.ofThisProcess().workingDirectory();
    var terminal = new Terminal(InputStream.nullInputStream(), nowhere, nowhere, here, false);
    COMMAND_LINES.forEach(line -> Jackdaw.run(terminal, line.split(" ", -1)));
    Logs.sendTo(OutputStream.nullOutputStream(), LogSettings.DEFAULTS); // Loads Logback.
    System.exit(Exit.OK); // As the program does, which loads the JDK's logging.
  }
}
