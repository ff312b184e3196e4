package dev.jackdaw.core.admission;

import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.schema.ApiKind;
import dev.jackdaw.core.schema.BuiltInKinds;
import dev.jackdaw.core.schema.KindSchema;
import dev.jackdaw.core.schema.ObjectMeta;
import dev.jackdaw.core.schema.Schema;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * The fields that an API server accepts and does not store. It decodes a built-in kind into Go
 * structs, which cannot tell a null, an empty map or an empty list from an absent field. A custom
 * resource stays JSON, apart from its metadata.
 *
 * <p>A zero or an empty string is kept: it survives if its Go field is a pointer, and the published
 * schemas do not say which fields are.
 */
public final class EmptyFields {
  private static final BuiltInKinds BUILT_IN = new BuiltInKinds();
  private static final Schema CUSTOM =
      Schema.of(Json.object().set("properties", Json.object().set("metadata", ObjectMeta.SCHEMA)));

  private EmptyFields() {}

  /**
   * The object without those fields. Its own labels and annotations stay, since the controller adds
   * entries to both. The argument is not changed.
   */
  public static ObjectNode droppedFrom(ObjectNode object) {
    if (!holdsEmptyValue(object)) {
      return object;
    }
    ObjectNode stored = object.deepCopy();
    drop(stored, schemaOf(ApiKind.of(object)));
    for (String key : List.of("labels", "annotations")) {
      if (object.path("metadata").path(key).isObject()) {
        stored.withObjectProperty("metadata").withObjectProperty(key);
      }
    }
    return stored;
  }

  /** The schema of the field under these keys, if that field is dropped while it is empty. */
  public static Optional<Schema> droppedWhenEmpty(ApiKind kind, List<String> keys) {
    Optional<Schema> field = Optional.of(schemaOf(kind));
    for (String key : keys) {
      field = field.flatMap(holder -> holder.property(key));
    }
    return field.filter(EmptyFields::isMapOrList);
  }

  private static Schema schemaOf(ApiKind kind) {
    return BUILT_IN.find(kind).map(KindSchema::schema).orElse(CUSTOM);
  }

  /** Most objects have none, and so need no schema to be read. */
  private static boolean holdsEmptyValue(JsonNode value) {
    return isEmpty(value) || value.valueStream().anyMatch(EmptyFields::holdsEmptyValue);
  }

  private static boolean isEmpty(JsonNode value) {
    return value.isNull() || (value.isContainer() && value.isEmpty());
  }

  private static void drop(JsonNode value, Schema schema) {
    if (!(value instanceof ObjectNode object)) {
      schema.items().ifPresent(items -> value.forEach(item -> drop(item, items)));
      return;
    }
    for (String name : List.copyOf(object.propertyNames())) {
      JsonNode entry = object.path(name);
      schema.field(name).ifPresent(field -> drop(entry, field));
      Optional<Schema> declared = schema.property(name);
      if (declared.isPresent()) {
        // An empty struct, such as `emptyDir: {}`, has a meaning and stays.
        if (entry.isNull() || (isEmpty(entry) && isMapOrList(declared.get()))) {
          object.remove(name);
        }
      } else if (entry.isNull()
          && schema.additionalProperties().filter(of -> of.type().equals("string")).isPresent()) {
        object.put(name, "");
      }
    }
  }

  private static boolean isMapOrList(Schema schema) {
    return schema.items().isPresent() || schema.additionalProperties().isPresent();
  }
}
