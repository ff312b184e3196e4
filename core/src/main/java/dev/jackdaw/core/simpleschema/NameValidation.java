package dev.jackdaw.core.simpleschema;

import dev.jackdaw.core.diagnostic.Code;
import dev.jackdaw.core.diagnostic.Findings;
import dev.jackdaw.core.diagnostic.Spelling;
import dev.jackdaw.core.document.FieldPath;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.schema.Schemas;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The markers that a definition puts on the names of its instances. They come with no type. */
public final class NameValidation {
  private static final FieldPath IN_SCHEMA = FieldPath.of("metadata", "validation", "name");
  public static final FieldPath PATH = FieldPath.of("spec", "schema").resolve(IN_SCHEMA);

  private static final List<String> MARKERS =
      List.of("minLength", "maxLength", "pattern", "enum", "validation", "message");
  private static final Pattern TYPE = Pattern.compile("\\s*(string\\s*(\\||$)|\\|)");

  private NameValidation() {}

  /** The OpenAPI schema of a name, if this {@code spec.schema} has markers for it. */
  public static Optional<ObjectNode> toOpenApi(JsonNode schema, Findings findings) {
    var declaration = new Declaration(Json.text(IN_SCHEMA.in(schema)), PATH);
    Matcher type = TYPE.matcher(declaration.text());
    if (type.lookingAt()) {
      findings.error(
          Code.INVALID_MARKER,
          declaration.at(0, type.end()),
          "a name is always a string, so its markers have no type and no `|` before them",
          "write only the markers, as in `maxLength=20`");
      return Optional.empty();
    }
    List<Marker> markers =
        MarkerParser.parseBare(declaration, findings).stream()
            .filter(marker -> isAllowed(marker, findings))
            .toList();
    FieldType text = FieldType.leaf(Schemas.typed("string"));
    return markers.isEmpty()
        ? Optional.empty()
        : Optional.of(Markers.apply(text, "name", markers, new Patterns(), findings).schema());
  }

  private static boolean isAllowed(Marker marker, Findings findings) {
    boolean allowed = MARKERS.contains(marker.key());
    if (!allowed) {
      findings.error(
          Code.INVALID_MARKER,
          marker.keyAt(),
          "a name cannot have the marker `%s`".formatted(marker.key()),
          Spelling.hint(marker.key(), MARKERS)
              .orElse("a name can have `%s`".formatted(String.join("`, `", MARKERS))));
    }
    return allowed;
  }
}
