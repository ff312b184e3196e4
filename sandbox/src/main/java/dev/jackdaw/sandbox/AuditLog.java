package dev.jackdaw.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.json.JsonMapper;

/** Follows the API server's audit log. Tests poll it, so each line is parsed only once. */
final class AuditLog {
  private final Path file;
  // A watch has a second line with the same id, for when it ends.
  private final Map<String, AuditRecord> byId = new LinkedHashMap<>();
  private long parsed;

  AuditLog(Path file) {
    this.file = file;
  }

  synchronized List<AuditRecord> records() {
    try (InputStream log = Files.newInputStream(file)) {
      log.skipNBytes(parsed);
      String added = new String(log.readAllBytes(), UTF_8);
      // The last line may be half written.
      String whole = added.substring(0, added.lastIndexOf('\n') + 1);
      parsed += whole.getBytes(UTF_8).length;
      whole
          .lines()
          .map(JsonMapper.shared()::readTree)
          .forEach(line -> byId.putIfAbsent(line.path("auditID").asString(), AuditRecord.of(line)));
      return List.copyOf(byId.values());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
