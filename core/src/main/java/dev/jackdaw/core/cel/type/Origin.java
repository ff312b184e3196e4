package dev.jackdaw.core.cel.type;

import dev.jackdaw.core.cel.type.Type.ListOf;
import dev.jackdaw.core.cel.type.Type.MapOf;
import dev.jackdaw.core.cel.type.Type.Scalar;
import dev.jackdaw.core.schema.Schema;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Where a schema's type sits.
 *
 * @param path the way there from a variable, which is also an object type's name
 * @param plainLists whether list types are ignored, as they are in an instance
 * @param inCollection whether the variable is a collection, whose objects kro fits unchecked
 * @param enclosing the schemas of the objects around it, by which recursion is seen
 */
public record Origin(
    String path, boolean plainLists, boolean inCollection, List<Schema> enclosing) {
  public static Origin variable(String name, boolean plainLists, boolean inCollection) {
    return new Origin(name, plainLists, inCollection, List.of());
  }

  Origin field(Schema object, String name) {
    List<Schema> around = Stream.concat(enclosing.stream(), Stream.of(object)).toList();
    return new Origin(path + "." + name, plainLists, inCollection, around);
  }

  Origin member() {
    return new Origin(path + "[*]", plainLists, inCollection, enclosing);
  }

  /** The type of a schema here. Empty if the schema has none, which hides the field in kro. */
  public Optional<Type> typeOf(Schema schema) {
    if (schema.isIntOrString()) {
      return Optional.of(Scalar.DYN);
    }
    return switch (schema.type()) {
      case "boolean" -> Optional.of(Scalar.BOOL);
      case "integer" -> Optional.of(Scalar.INT);
      case "number" -> Optional.of(Scalar.DOUBLE);
      case "string" -> Optional.of(formatted(schema.format()));
      case "array" -> schema.items().flatMap(items -> listOf(schema, items));
      case "object" ->
          Optional.of(
              schema
                  .additionalProperties()
                  .map(this::mapOf)
                  .orElseGet(() -> new ObjectType(schema, this)));
      default -> Optional.empty();
    };
  }

  private static Type formatted(String format) {
    return switch (format) {
      case "byte" -> Scalar.BYTES;
      case "date", "date-time" -> Scalar.TIMESTAMP;
      case "duration" -> Scalar.DURATION;
      default -> Scalar.STRING;
    };
  }

  private Optional<Type> listOf(Schema list, Schema items) {
    boolean unordered = !plainLists && Set.of("set", "map").contains(list.listType());
    Optional<List<String>> identity =
        unordered ? Optional.of(list.listMapKeys()) : Optional.empty();
    return member().typeOf(items).map(element -> new ListOf(element, items.isNullable(), identity));
  }

  private Type mapOf(Schema values) {
    Optional<Type> value = member().typeOf(values);
    return new MapOf(
        Scalar.STRING, value.orElse(Scalar.DYN), values.isNullable() || value.isEmpty());
  }
}
