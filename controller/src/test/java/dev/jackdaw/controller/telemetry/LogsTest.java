package dev.jackdaw.controller.telemetry;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jackdaw.controller.telemetry.LogSettings.Encoder;
import dev.jackdaw.core.document.Json;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;
import tools.jackson.databind.JsonNode;

class LogsTest {
  private static final Logger LOG = LoggerFactory.getLogger(LogsTest.class);

  private final ByteArrayOutputStream out = new ByteArrayOutputStream();

  @Test
  void theConsoleFormPutsPairsAfterTheMessage() {
    capture(Encoder.CONSOLE, Level.INFO);
    LOG.atInfo().addKeyValue("name", "shop/web").addKeyValue("revision", 3).log("Now {}", "ready");
    LOG.debug("Too quiet");

    assertThat(lines()).hasSize(1);
    assertThat(lines().getFirst().split("\t", -1))
        .endsWith("INFO", "LogsTest", "Now ready", "{\"name\":\"shop/web\",\"revision\":3}");
  }

  @Test
  void theJsonFormHasAStackOnlyFromItsLevelUp() {
    capture(Encoder.JSON, Level.INFO);
    LOG.warn("Odd", new IllegalStateException("why"));
    LOG.atError().addKeyValue("msg", "a pair").setCause(new IllegalStateException()).log("Bad");

    JsonNode warning = Json.parse(lines().getFirst());
    assertThat(warning.propertyNames()).containsExactly("level", "ts", "logger", "msg", "error");
    assertThat(warning.path("level").asString()).isEqualTo("warn");
    JsonNode error = Json.parse(lines().getLast());
    assertThat(error.path("msg").asString()).isEqualTo("Bad");
    assertThat(error.path("stacktrace").asString()).contains("at dev.jackdaw");
  }

  @ParameterizedTest
  @EnumSource
  void usersTextCannotForgeALine(Encoder encoder) {
    String text = "a\nINFO\tforged\r" + new String(new int[] {0x1B, 0x85, 0x2028, 0x202E}, 0, 4);
    capture(encoder, Level.INFO);
    LOG.atError().addKeyValue(text, text).setCause(new IllegalStateException(text)).log(text);

    assertThat(lines()).hasSize(1);
    assertThat(lines().getFirst()).matches("[ -~\t]+").doesNotContain("\tforged");
    if (encoder == Encoder.JSON) {
      assertThat(Json.parse(lines().getFirst()).path("msg").asString()).isEqualTo(text);
    }
  }

  @Test
  void librariesAreHeardOnlyFromWarningsUp() {
    capture(Encoder.CONSOLE, Level.TRACE);
    Logger library = LoggerFactory.getLogger("org.example.Client");
    library.info("Authorization: Bearer secret");
    library.warn("Trouble");
    assertThat(out.toString(UTF_8)).contains("Trouble").doesNotContain("secret");
  }

  @Test
  void logsCanGoToAFile(@TempDir Path folder) throws IOException {
    Logs.sendTo(folder.resolve("log"), LogSettings.DEFAULTS);
    LOG.info("Kept");
    assertThat(folder.resolve("log")).content().contains("\tKept\n");
  }

  @ParameterizedTest
  @CsvSource({
    "EPOCH, 1700000000.123456789",
    "MILLIS, 1700000000123.456789",
    "NANO, 1700000000123456789",
    "ISO8601, 2023-11-14T22:13:20.123Z",
    "RFC3339, 2023-11-14T22:13:20Z",
    "RFC3339NANO, 2023-11-14T22:13:20.123456789Z"
  })
  void timesTakeZapsForms(TimeEncoding encoding, String expected) {
    Instant time = Instant.ofEpochSecond(1_700_000_000, 123_456_789);
    assertThat(encoding.encode(time).asString()).isEqualTo(expected);
  }

  @AfterEach
  void restore() {
    Logs.sendTo(System.err, LogSettings.DEFAULTS);
  }

  private void capture(Encoder encoder, Level level) {
    Logs.sendTo(
        out,
        new LogSettings(
            encoder, Optional.of(level), Optional.of(Level.ERROR), TimeEncoding.RFC3339));
  }

  /** Other tests' controllers may still be logging. */
  private List<String> lines() {
    return out.toString(UTF_8).lines().filter(line -> line.contains("LogsTest")).toList();
  }
}
