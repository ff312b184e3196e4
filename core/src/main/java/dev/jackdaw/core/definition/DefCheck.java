package dev.jackdaw.core.definition;

import dev.jackdaw.core.cel.CelSource;
import dev.jackdaw.core.cel.Expression;
import dev.jackdaw.core.cel.StaticType;
import dev.jackdaw.core.definition.DefinitionSpec.Resource;
import dev.jackdaw.core.diagnostic.Code;
import dev.jackdaw.core.diagnostic.Findings;
import dev.jackdaw.core.document.FieldPath;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Place;
import dev.jackdaw.core.schema.Schema;
import dev.jackdaw.core.schema.Schemas;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import tools.jackson.databind.JsonNode;

/** Checks a {@code def}: a resource of named values, which creates nothing. */
record DefCheck(Map<FieldPath, Expression> expressions, boolean allowsNull, Findings findings) {
  static final String FIELD = "def";
  private static final Pattern NAME = Pattern.compile("[A-Za-z_][A-Za-z0-9_]*");

  static void checkForm(Resource def, Findings findings) {
    if (def.json().has("forEach")) {
      refuse(def, "forEach", "compute a list with `map`", findings);
    }
    for (String field : List.of("readyWhen", HealthFields.READINESS, HealthFields.FAIL_WHEN)) {
      if (def.json().has(field)) {
        refuse(def, field, "it is ready once its values can be computed", findings);
      }
    }
    if (def.manifest().isEmpty()) {
      findings.error(
          Code.MISSING_FIELD, new Place.Key(def.manifestPath()), "a def needs at least one value");
    }
    for (String name : def.manifest().propertyNames()) {
      if (!NAME.matcher(name).matches()) {
        findings.error(
            Code.INVALID_NAME,
            new Place.Key(def.manifestPath().key(name)),
            "`%s` cannot be read as `id.name`: use letters, digits and underscores"
                .formatted(name));
      }
    }
  }

  /** The type of the def's variable. A value that has been reported is {@code dyn}. */
  static StaticType typeOf(Resource def, Map<FieldPath, Expression> holes, Findings findings) {
    String id = def.id().orElse("");
    var defs = new DefCheck(holes, def.isInGraph(), findings);
    StaticType type = StaticType.objectOf(id, defs.entries(def.manifest(), def.manifestPath(), id));
    Optional<String> excess = type.excess();
    if (excess.isEmpty()) {
      return type;
    }
    String message = "the type of this def is past the limit of " + excess.get();
    findings.error(Code.LIMIT_EXCEEDED, new Place.Key(def.manifestPath()), message);
    return StaticType.dyn();
  }

  private Map<String, StaticType> entries(JsonNode map, FieldPath path, String name) {
    var types = new LinkedHashMap<String, StaticType>();
    map.forEachEntry(
        (key, value) -> types.put(key, typeOf(value, path.key(key), name + "." + key)));
    return types;
  }

  private StaticType typeOf(JsonNode value, FieldPath path, String name) {
    if (value.isObject()) {
      return StaticType.mapOf(name, entries(value, path, name));
    }
    if (value.isArray()) {
      return StaticType.listOf(
          IntStream.range(0, value.size())
              .mapToObj(i -> typeOf(value.path(i), path.index(i), name + "[*]"))
              .toList());
    }
    if (value.isNull() && allowsNull) {
      return StaticType.dyn();
    }
    if (value.isNull()) {
      // kubectl drops a null, so the definition in the cluster would differ from the file.
      return refuseValue(path, "a def cannot hold null", "write `${optional.none()}`");
    }
    Expression expression = expressions.get(path);
    if (expression == null) {
      return CelSource.hasExpression(Json.text(value))
          ? StaticType.dyn()
          : StaticType.of(Schema.of(Schemas.typed(Shape.typeOf(value))));
    }
    Optional<StaticType> unstorable = expression.type().unstorablePart();
    if (unstorable.isEmpty()) {
      return expression.type();
    }
    return refuseValue(
        path,
        "a def cannot hold a value of type " + unstorable.get(),
        "store a JSON value instead, such as a string, and convert it where you read it");
  }

  private StaticType refuseValue(FieldPath path, String message, String hint) {
    findings.error(Code.TYPE_MISMATCH, new Place.Value(path), message, hint);
    return StaticType.dyn();
  }

  private static void refuse(Resource def, String field, String hint, Findings findings) {
    findings.error(
        Code.INVALID_RESOURCE,
        new Place.Key(def.path().key(field)),
        "a def takes no " + field,
        hint);
  }
}
