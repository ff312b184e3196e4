package dev.jackdaw.core.simpleschema;

import dev.jackdaw.core.diagnostic.Findings;
import dev.jackdaw.core.document.FieldPath;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.schema.KubernetesTypes;
import java.util.ArrayDeque;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The types and markers that a field can be declared with, and where a field is declared. */
public final class Vocabulary {
  public static final String IMPORT_PREFIX = Imports.PREFIX;

  private Vocabulary() {}

  /** Those that need no declaration and have no prefix. */
  public static List<String> plainTypes() {
    return Stream.concat(
            SimpleSchema.BUILT_IN.keySet().stream().sorted(), KubernetesTypes.SCALARS.stream())
        .toList();
  }

  /**
   * What each marker does that a field of this type can have.
   *
   * @param types the named types
   */
  public static SortedMap<String, String> markersFor(String type, JsonNode types) {
    ObjectNode schema = Json.object().set("types", types);
    schema.putObject("spec").put("field", type);
    JsonNode spec = SimpleSchema.toOpenApi(schema, FieldPath.ROOT, new Findings());
    return Markers.effectsFor(spec.at("/properties/field"));
  }

  /**
   * Where a field is declared, which may be in a named type. For a field of a type from elsewhere,
   * where that type is used.
   *
   * @param fields where the outermost fields are in the document. Any {@code types} are beside them
   * @param field the way to the field from there, with a step for each list or map
   */
  public static Optional<FieldPath> declarationOf(
      JsonNode document, FieldPath fields, FieldPath field) {
    FieldPath at = fields;
    var rest = new ArrayDeque<>(field.steps());
    var aliases = new HashSet<String>();
    while (!rest.isEmpty()) {
      JsonNode declared = at.in(document);
      if (!declared.isString()) {
        at = at.then(rest.remove());
        aliases.clear();
        continue;
      }
      Optional<TypeExpression> type =
          TypeExpression.parse(new Declaration(declared.stringValue(), at), new Findings());
      FieldPath named = fields.parent().key("types").key(type.map(TypeExpression::name).orElse(""));
      type.ifPresent(found -> found.containers().forEach(_ -> rest.poll()));
      if (rest.isEmpty() || named.in(document).isMissingNode() || !aliases.add(named.toString())) {
        break;
      }
      at = named;
    }
    return at.in(document).isMissingNode() ? Optional.empty() : Optional.of(at);
  }
}
