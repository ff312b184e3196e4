package dev.jackdaw.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/**
 * A folder of input files and an {@code expected.txt}, whose first line is the command to run
 * there. {@code -Dgolden.update} rewrites the rest of that file, and still fails.
 */
record Golden(Path folder) {
  static final Path ROOT = Path.of(System.getProperty("jackdaw.root"));

  private static final String PROMPT = "$ jackdaw ";

  static List<Golden> casesUnder(String name) throws IOException {
    try (Stream<Path> folders = Files.list(ROOT.resolve("cli/src/test/golden").resolve(name))) {
      return folders.sorted().map(Golden::new).toList();
    }
  }

  String name() {
    return folder.getFileName().toString();
  }

  String expected() throws IOException {
    return Files.readString(folder.resolve("expected.txt"));
  }

  void check() throws IOException {
    String expected = expected();
    String command = expected.lines().findFirst().orElseThrow();
    Transcript run = Transcript.in(folder, "", command.substring(PROMPT.length()).split(" ", -1));
    String actual =
        "%s\n%s--- stderr\n%s--- exit %d\n"
            .formatted(command, run.stdout(), run.stderr(), run.exitCode());
    if (Boolean.getBoolean("golden.update")) {
      Files.writeString(folder.resolve("expected.txt"), actual);
    }
    assertThat(actual).isEqualTo(expected);
  }
}
