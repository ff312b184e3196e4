package dev.jackdaw.gate.policy;

import dev.jackdaw.authoring.workspace.BundledFiles;
import dev.jackdaw.authoring.workspace.Problem;
import dev.jackdaw.core.admission.ShapeCheck;
import dev.jackdaw.core.document.Document;
import dev.jackdaw.core.document.ParsedFile;
import dev.jackdaw.core.document.Yaml;
import dev.jackdaw.core.schema.Schema;
import java.util.Locale;
import tools.jackson.databind.JsonNode;

/** The files that the gate reads, besides manifests. Each is one document. */
public enum GateFileFormat {
  POLICY,
  CHANGES,
  CALIBRATION;

  private static final JsonNode SHAPES =
      Yaml.parse(BundledFiles.text(GateFileFormat.class, "formats.yaml")).getFirst();

  public Schema schema() {
    return Schema.of(SHAPES.path(key()));
  }

  public Document check(String file, ParsedFile reading) {
    Document document = only(file, reading);
    CannotDecide.check(
        document, ShapeCheck.whole(document.root(), schema(), "the %s file".formatted(key())));
    return document;
  }

  private String key() {
    return name().toLowerCase(Locale.ROOT);
  }

  public static Document only(String file, ParsedFile reading) {
    if (!reading.problems().isEmpty()) {
      throw new CannotDecide(
          file + " cannot be parsed", reading.problems().stream().map(Problem::of).toList());
    }
    if (reading.documents().size() != 1) {
      throw new CannotDecide(
          "%s must hold one document, but it holds %s".formatted(file, reading.documents().size()));
    }
    return reading.documents().getFirst();
  }
}
