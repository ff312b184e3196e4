package dev.jackdaw.e2e.corpus;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.jackdaw.core.document.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import tools.jackson.core.type.TypeReference;

/** kro's verdicts. If {@code JACKDAW_KRO_VERDICTS} names a folder, each run is kept there. */
final class Verdicts {
  private Verdicts() {}

  static Map<String, Verdict> on(Batch batch) throws IOException {
    String program = System.getenv().getOrDefault("JACKDAW_KRO_BIN", "");
    assumeTrue(!program.isEmpty(), "JACKDAW_KRO_BIN does not name kro's controller");
    String folder = System.getenv().getOrDefault("JACKDAW_KRO_VERDICTS", "");
    if (folder.isEmpty()) {
      return Kro.judge(Path.of(program), batch);
    }
    int inputs = List.of(batch.members().toString(), batch.crds().toString()).hashCode();
    Path file = Path.of(folder, "%s-%08x.json".formatted(batch.name(), inputs));
    if (!Files.exists(file)) {
      Files.createDirectories(file.getParent());
      Files.writeString(file, Json.mapper().writeValueAsString(Kro.judge(Path.of(program), batch)));
    }
    return Json.mapper().readValue(file, new TypeReference<Map<String, Verdict>>() {});
  }
}
