package dev.jackdaw.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jackdaw.sandbox.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Follows the tutorial: saves each file that it shows, and runs each command. */
class TutorialTest {
  private static final Pattern BLOCK = Pattern.compile("(?ms)^```(yaml|console)\n(.*?)^```");

  @TempDir Path folder;
  @TempDir Path bin;

  @Test
  void everyCommandPrintsWhatIsShown() throws IOException {
    Cluster.shared();
    Path launcher =
        Files.writeString(
            bin.resolve("jackdaw"),
            "#!/bin/sh\nexec '%s' \"$@\"\n"
                .formatted(String.join("' '", Program.jackdaw().command())));
    assertThat(launcher.toFile().setExecutable(true)).isTrue();

    int commands = 0;
    for (MatchResult block : BLOCK.matcher(Checkout.read("docs/tutorial.md")).results().toList()) {
      String text = block.group(2);
      if (block.group(1).equals("yaml")) {
        Files.writeString(
            folder.resolve(text.lines().findFirst().orElseThrow().substring("# ".length())), text);
        continue;
      }
      for (String exchange : text.substring("$ ".length()).split("(?m)^\\$ ", -1)) {
        String[] parts = exchange.split("\n", 2);
        Eventually.eventually(() -> assertThat(run(parts[0])).as(parts[0]).isEqualTo(parts[1]));
        commands++;
      }
    }
    assertThat(commands).isGreaterThan(10);
  }

  private String run(String command) {
    var shell =
        new ProcessBuilder("bash", "-c", "exec 2>&1; " + command).directory(folder.toFile());
    shell.environment().put("KUBECONFIG", Sandbox.shared().kubeconfig().toString());
    shell
        .environment()
        .merge(
            "PATH", bin + ":" + System.getenv("JACKDAW_K8S_BIN"), (old, ours) -> ours + ":" + old);
    Program program = Program.start("tutorial", shell);
    program.awaitExit();
    return program.stdout();
  }
}
