package dev.jackdaw.core.cel;

import com.google.common.collect.Maps;
import dev.jackdaw.core.cel.type.CelStatusSchema;
import dev.jackdaw.core.cel.type.ObjectType;
import dev.jackdaw.core.cel.type.Origin;
import dev.jackdaw.core.cel.type.Type;
import dev.jackdaw.core.cel.type.Type.ListOf;
import dev.jackdaw.core.cel.type.Type.OptionalOf;
import dev.jackdaw.core.cel.type.Type.Scalar;
import dev.jackdaw.core.cel.type.ValueTypes;
import dev.jackdaw.core.schema.Schema;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import tools.jackson.databind.JsonNode;

/** The type of a variable or of an expression's result. Immutable. */
public final class StaticType {
  private static final String UNNAMED = "resource";

  private final Type type;

  /** Makes the type anew for a variable, since an object's type is named after its path. */
  private final Function<Origin, Type> atOrigin;

  StaticType(Type type) {
    this.type = type;
    this.atOrigin = _ -> type;
  }

  private StaticType(Function<Origin, Type> atOrigin) {
    this.type = atOrigin.apply(Origin.variable(UNNAMED, false, false));
    this.atOrigin = atOrigin;
  }

  public static StaticType of(Schema schema) {
    return new StaticType(origin -> origin.typeOf(schema).orElse(Scalar.DYN));
  }

  public static StaticType dyn() {
    return new StaticType(Scalar.DYN);
  }

  /** The type of a collection's variable. */
  public static StaticType listOf(StaticType element) {
    return new StaticType(
        origin ->
            new ListOf(
                element.at(Origin.variable(origin.path() + "[*]", origin.plainLists(), true))));
  }

  /** The type of a list that is written out. */
  public static StaticType listOf(List<StaticType> items) {
    return new StaticType(ValueTypes.listOf(items.stream().map(item -> item.type).toList()));
  }

  /** The type of a map that is written out: an object's, unless its values are of one type. */
  public static StaticType mapOf(String path, Map<String, StaticType> entries) {
    return new StaticType(
        ValueTypes.mapOf(path, Maps.transformValues(entries, entry -> entry.type)));
  }

  public static StaticType objectOf(String path, Map<String, StaticType> fields) {
    return new StaticType(
        ObjectType.computed(path, Maps.transformValues(fields, field -> field.type)));
  }

  /** The part whose values would not come back from JSON as they went in. */
  public Optional<StaticType> unstorablePart() {
    return ValueTypes.unstorablePart(type).map(StaticType::new);
  }

  /** The limit on its size that it is past, if any. */
  public Optional<String> excess() {
    return ValueTypes.excess(type);
  }

  /** Present only for a list. */
  public Optional<StaticType> element() {
    return type instanceof ListOf list
        ? Optional.of(new StaticType(list.element()))
        : Optional.empty();
  }

  public boolean isOptional() {
    return type instanceof OptionalOf;
  }

  public boolean isDynOrOptionalDyn() {
    return (type instanceof OptionalOf(var value) ? value : type) == Scalar.DYN;
  }

  public boolean isBoolOrOptionalBool() {
    return (type instanceof OptionalOf(var value) ? value : type) == Scalar.BOOL;
  }

  /** Whether an entry of {@code status.conditions} may have this type. */
  public boolean isConditions() {
    Type single = type instanceof ListOf list ? list.element() : type;
    return single == Scalar.DYN || single.equals(ObjectType.CONDITION);
  }

  /** The schema of a status field that holds such a value. */
  public JsonNode statusSchema() {
    return CelStatusSchema.of(type);
  }

  Type at(Origin origin) {
    return atOrigin.apply(origin);
  }

  @Override
  public String toString() {
    return type.toString();
  }
}
