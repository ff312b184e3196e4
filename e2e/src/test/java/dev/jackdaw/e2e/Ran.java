package dev.jackdaw.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jackdaw.core.document.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** A finished run of the packaged program. */
record Ran(int exitCode, String stdout, String stderr) {
  static Ran jackdaw(Object... arguments) {
    return with(Map.of(), arguments);
  }

  static Ran with(Map<String, String> environment, Object... arguments) {
    ProcessBuilder command =
        Program.jackdaw(Stream.of(arguments).map(Object::toString).toArray(String[]::new));
    command.environment().putAll(environment);
    Program program = Program.start(arguments[0].toString(), command);
    return new Ran(program.awaitExit(), program.stdout(), program.stderr());
  }

  static Path file(String text) {
    try {
      return Files.writeString(
          Files.createTempFile(
              Files.createDirectories(Checkout.path("e2e/target/logs")), "input-", ".yaml"),
          text);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  JsonNode json() {
    assertThat(stdout).as(stderr).startsWith("{");
    return Json.parse(stdout);
  }
}
