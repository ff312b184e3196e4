package dev.jackdaw.core.simpleschema;

import dev.jackdaw.core.cel.value.Values;
import dev.jackdaw.core.diagnostic.Code;
import dev.jackdaw.core.diagnostic.Diagnostic;
import dev.jackdaw.core.diagnostic.Findings;
import dev.jackdaw.core.diagnostic.KroDifference;
import dev.jackdaw.core.diagnostic.Spelling;
import dev.jackdaw.core.document.FieldPath;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Place;
import dev.jackdaw.core.schema.KubernetesTypes;
import dev.jackdaw.core.schema.Schemas;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Expands declared fields and custom types into one OpenAPI schema. */
public final class SimpleSchema {
  /** More than an API server takes in one request, so no schema that could be served is refused. */
  static final int MAX_MEBIBYTES = 4;

  static final int MAX_DEPTH = 128;

  static final Map<String, FieldType> BUILT_IN =
      Map.of(
          "string", FieldType.leaf(Schemas.typed("string")),
          "integer", FieldType.leaf(Schemas.typed("integer")),
          "float", FieldType.leaf(Schemas.typed("number")),
          "boolean", FieldType.leaf(Schemas.typed("boolean")),
          "object", FieldType.leaf(Schemas.anyObject()));

  /** What other languages call the built-in types. */
  private static final Map<String, String> SYNONYMS =
      Map.of(
          "number", "float",
          "double", "float",
          "int", "integer",
          "int32", "integer",
          "int64", "integer",
          "bool", "boolean",
          "str", "string",
          "any", "object",
          "array", "[]string",
          "map", "map[string]string");

  private final JsonNode types;
  private final FieldPath typesPath;
  private final Findings findings;
  private final Map<String, FieldType> expanded = new HashMap<>();
  private final List<String> expanding = new ArrayList<>();
  private final Patterns patterns;
  private final ImportedSpecs imports;
  private int depth;
  private boolean pastLimit;

  private SimpleSchema(
      JsonNode types,
      FieldPath typesPath,
      Patterns patterns,
      ImportedSpecs imports,
      Findings findings) {
    this.patterns = patterns;
    this.imports = imports;
    this.types = types;
    this.typesPath = typesPath;
    this.findings = findings;
  }

  /**
   * The OpenAPI schema of an instance's {@code spec}. A field whose type is reported is left open,
   * so that its users are not blamed for it.
   *
   * @param schema holds {@code spec} and {@code types}, each a map if present
   */
  public static ObjectNode toOpenApi(
      JsonNode schema, FieldPath at, Imports imports, Findings findings) {
    return toOpenApi(schema, "spec", at, imports, findings);
  }

  /** The same for the fields under another key than {@code spec}. */
  public static ObjectNode toOpenApi(
      JsonNode schema, String section, FieldPath at, Imports imports, Findings findings) {
    var expansion =
        new SimpleSchema(
            schema.path("types"),
            at.key("types"),
            new Patterns(),
            new ImportedSpecs(imports),
            findings);
    expansion.types.propertyNames().forEach(expansion::custom);
    return expansion.fieldsOf(schema, section, at).schema();
  }

  /** For fields that are no definition's, and so can import none. */
  public static ObjectNode toOpenApi(JsonNode schema, FieldPath at, Findings findings) {
    return toOpenApi(schema, at, Imports.none(""), findings);
  }

  private FieldType fieldsOf(JsonNode schema, String section, FieldPath at) {
    JsonNode fields = schema.path(section);
    return field(fields.isObject() ? fields : Json.object(), at.key(section));
  }

  /** It has its own named types, but counts towards the same limits. */
  private FieldType importedSpecOf(JsonNode schema, Findings its) {
    var other = new SimpleSchema(schema.path("types"), typesPath, patterns, imports, its);
    other.depth = depth;
    return other.fieldsOf(schema, "spec", typesPath.parent());
  }

  private FieldType field(JsonNode value, FieldPath path) {
    if (depth >= MAX_DEPTH) {
      return tooDeep(path);
    }
    depth++;
    FieldType type = expand(value, path);
    depth--;
    if (type.depth() > MAX_DEPTH) {
      return tooDeep(path);
    }
    return type.bytes() > (long) MAX_MEBIBYTES << 20
        ? pastLimit(path, "a schema may expand to at most %d MiB".formatted(MAX_MEBIBYTES))
        : type;
  }

  private FieldType expand(JsonNode value, FieldPath path) {
    if (value.isObject()) {
      Optional<Diagnostic> mistake = new OpenApiStyleCheck(this::seemsAType).mistakeIn(value, path);
      if (mistake.isPresent()) {
        findings.error(mistake.get());
        return FieldType.BROKEN;
      }
      var fields = new TreeMap<String, FieldType>(Values::compareText);
      value.forEachEntry((name, field) -> fields.put(name, field(field, path.key(name))));
      return FieldType.object(fields);
    }
    if (value.isString()) {
      var declaration = new Declaration(value.stringValue(), path);
      FieldType type =
          TypeExpression.parse(declaration, findings).map(this::resolve).orElse(FieldType.BROKEN);
      return Markers.apply(type, declaration, patterns, findings);
    }
    findings.error(
        Code.TYPE_MISMATCH,
        new Place.Value(path),
        "a field is declared by a type or by a map of fields",
        value.isArray()
            ? "a list is written in quotes, as in \"[]string\""
            : "a default is written as a marker, as in `integer | default=1`");
    return FieldType.BROKEN;
  }

  /** A near miss counts, so that it gets its own correction. */
  private boolean seemsAType(String name) {
    return types.has(name)
        || KubernetesTypes.SCALARS.contains(name)
        || name.startsWith(KubernetesTypes.PREFIX)
        || name.startsWith(Imports.PREFIX)
        || Spelling.closest(name, BUILT_IN.keySet()).isPresent()
        || BUILT_IN.containsKey(name);
  }

  private FieldType resolve(TypeExpression expression) {
    FieldType type = named(expression.name(), expression.at());
    for (var container : expression.containers().reversed()) {
      type = type.in(container);
    }
    return type;
  }

  private FieldType named(String name, Place at) {
    FieldType builtIn = BUILT_IN.get(name);
    if (builtIn != null) {
      return builtIn;
    }
    if (!types.has(name)) {
      return added(name, at);
    }
    if (expanding.contains(name)) {
      String circle =
          String.join(" -> ", expanding.subList(expanding.indexOf(name), expanding.size()));
      findings.error(
          Code.CYCLE, at, "a type cannot contain itself: %s -> %s".formatted(circle, name));
      return FieldType.BROKEN;
    }
    return custom(name);
  }

  /** Looked for last, so that a definition's own type of the same name wins, as it does in kro. */
  private FieldType added(String name, Place at) {
    FieldType type =
        name.startsWith(Imports.PREFIX)
            ? imports.typeOf(
                name.substring(Imports.PREFIX.length()), at, findings, this::importedSpecOf)
            : expanded.computeIfAbsent(
                name, _ -> KubernetesTypes.find(name).map(FieldType::of).orElse(null));
    if (type == null) {
      findings.error(Code.UNKNOWN_TYPE, at, "unknown type `%s`".formatted(name), typeHint(name));
      return FieldType.BROKEN;
    }
    findings.kroRefuses(KroDifference.ADDITION, at, "kro has no type `%s`".formatted(name));
    return type;
  }

  private FieldType custom(String name) {
    FieldType type = expanded.get(name);
    if (type == null) {
      expanding.add(name);
      type = field(types.path(name), typesPath.key(name));
      expanding.removeLast();
      expanded.put(name, type);
    }
    return type;
  }

  private Optional<String> typeHint(String name) {
    if (SYNONYMS.containsKey(name)) {
      return Optional.of("did you mean `%s`?".formatted(SYNONYMS.get(name)));
    }
    if (name.endsWith("[]")) {
      return Optional.of("did you mean \"[]%s\"?".formatted(name.replaceFirst("..$", "")));
    }
    if (name.contains("=")) {
      return Optional.of("put a `|` between the type and its markers");
    }
    List<String> known =
        Stream.of(BUILT_IN.keySet(), types.propertyNames(), KubernetesTypes.SCALARS)
            .flatMap(Collection::stream)
            .toList();
    return Spelling.hint(name, known).or(() -> kubernetesHint(name));
  }

  /** A type's last word is what people know. Its group and version are easily got wrong. */
  private static Optional<String> kubernetesHint(String name) {
    String word = name.substring(name.lastIndexOf('.') + 1);
    List<String> namesakes =
        KubernetesTypes.names().stream().filter(known -> known.endsWith("." + word)).toList();
    if (!namesakes.isEmpty()) {
      return Optional.of("did you mean `%s`?".formatted(String.join("` or `", namesakes)));
    }
    return name.startsWith(KubernetesTypes.PREFIX)
        ? Spelling.hint(name, KubernetesTypes.names())
            .or(() -> Optional.of("Kubernetes' types are named as in `k8s.core.v1.Probe`"))
        : Optional.empty();
  }

  private FieldType tooDeep(FieldPath path) {
    return pastLimit(path, "fields and types may nest at most %d deep".formatted(MAX_DEPTH));
  }

  private FieldType pastLimit(FieldPath path, String message) {
    if (!pastLimit) {
      findings.error(Code.LIMIT_EXCEEDED, new Place.Key(path), message);
    }
    pastLimit = true;
    return FieldType.BROKEN;
  }
}
