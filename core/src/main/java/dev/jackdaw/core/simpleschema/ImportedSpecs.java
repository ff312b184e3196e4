package dev.jackdaw.core.simpleschema;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.jackdaw.core.diagnostic.Code;
import dev.jackdaw.core.diagnostic.Diagnostic;
import dev.jackdaw.core.diagnostic.Findings;
import dev.jackdaw.core.document.Place;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import tools.jackson.databind.JsonNode;

/** Resolves the types {@code rgd.NAME} of one definition. Each spec is expanded once. */
final class ImportedSpecs {
  private record Expanded(FieldType type, Optional<Diagnostic> mistake) {}

  private final Imports imports;
  private final boolean isTooLarge;
  private final Map<String, Expanded> expanded = new HashMap<>();
  private final List<String> expanding = new ArrayList<>();

  ImportedSpecs(Imports imports) {
    this.imports = imports;
    isTooLarge =
        !imports.isEmpty()
            && imports.schemas().toString().getBytes(UTF_8).length > Imports.MAX_KIBIBYTES << 10;
    expanding.add(imports.importer());
  }

  /** A mistake in the other definition has no place in this one, so it is reported at the name. */
  FieldType typeOf(
      String definition,
      Place at,
      Findings findings,
      BiFunction<JsonNode, Findings, FieldType> expand) {
    Optional<JsonNode> schema = imports.schemaOf(definition);
    if (expanding.contains(definition)) {
      List<String> circle = expanding.subList(expanding.indexOf(definition), expanding.size());
      findings.error(
          Code.CYCLE,
          at,
          "a definition's spec cannot contain itself: %s -> %s"
              .formatted(String.join(" -> ", circle), definition));
    } else if (schema.isEmpty()) {
      findings.error(
          Code.UNKNOWN_TYPE,
          at,
          "there is no definition named `%s`".formatted(definition),
          "`rgd.` takes a definition's `metadata.name`; apply that definition, or give its file too");
    } else if (isTooLarge) {
      findings.error(
          Code.LIMIT_EXCEEDED,
          at,
          "the schemas of the definitions that are used as types may total %d KiB"
              .formatted(Imports.MAX_KIBIBYTES));
    } else {
      Expanded spec = expandOnce(definition, schema.get(), expand);
      if (spec.mistake().isEmpty()) {
        return spec.type();
      }
      Diagnostic mistake = spec.mistake().get();
      findings.error(
          mistake.code(),
          at,
          "the spec of `%s` cannot be used: %s".formatted(definition, mistake.message()));
    }
    return FieldType.BROKEN;
  }

  private Expanded expandOnce(
      String definition, JsonNode schema, BiFunction<JsonNode, Findings, FieldType> expand) {
    Expanded spec = expanded.get(definition);
    if (spec == null) {
      var own = new Findings();
      expanding.add(definition);
      FieldType type = expand.apply(schema, own);
      expanding.removeLast();
      spec = new Expanded(type, own.errors().stream().findFirst());
      expanded.put(definition, spec);
    }
    return spec;
  }
}
