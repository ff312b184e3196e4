package dev.jackdaw.cli;

import dev.jackdaw.cli.support.Terminal;
import dev.jackdaw.core.document.Document;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.gate.calibration.Calibration;
import dev.jackdaw.gate.model.Model;
import dev.jackdaw.gate.policy.GateFileFormat;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import tools.jackson.databind.node.ObjectNode;

/** Which model the gate asks, and where its thresholds are kept. */
final class ModelOptions {
  enum Api {
    SYSTEMONE,
    OPENAI
  }

  @Option(
      names = "--model-api",
      paramLabel = "API",
      description =
          "Calls the model through this API, systemone or openai, instead of the API that the policy names.")
  private @Nullable Api api;

  @Option(
      names = "--model",
      paramLabel = "NAME",
      description = "Uses this model instead of the model that the policy names.")
  private @Nullable String name;

  @Option(
      names = "--calibration",
      paramLabel = "FILE",
      description =
          "Names the file that holds the model's thresholds. For a policy in policy.yaml, the default is policy.calibration.yaml in the same folder.")
  private @Nullable Path calibration;

  Model open(Document policy) {
    ObjectNode settings = Json.fieldsOf(policy.root().path("model"));
    Optional.ofNullable(api)
        .ifPresent(given -> settings.put("api", given.name().toLowerCase(Locale.ROOT)));
    Optional.ofNullable(name).ifPresent(given -> settings.put("name", given));
    return Model.of(settings, System.getenv());
  }

  Path calibrationFile(Path policy) {
    return calibration != null ? calibration : withEnding(policy, ".calibration.yaml");
  }

  /** Only the default file may be absent. */
  Calibration calibration(Path policy, Terminal terminal) {
    Path file = calibrationFile(policy);
    return calibration == null && !Files.exists(terminal.workingDirectory().resolve(file))
        ? Calibration.NONE
        : new Calibration(
            GateFileFormat.CALIBRATION
                .check(file.toString(), WorkspaceOptions.reading(file, terminal))
                .root());
  }

  static Path withEnding(Path file, String ending) {
    return Path.of(file.toString().replaceFirst("(?i)\\.(ya?ml|json)$", "") + ending);
  }
}
