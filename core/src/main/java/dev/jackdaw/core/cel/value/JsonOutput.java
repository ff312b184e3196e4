package dev.jackdaw.core.cel.value;

import com.google.common.primitives.UnsignedLong;
import dev.jackdaw.core.cel.type.ObjectType;
import dev.jackdaw.core.cel.type.Type;
import dev.jackdaw.core.cel.type.Type.ListOf;
import dev.jackdaw.core.cel.type.Type.MapOf;
import dev.jackdaw.core.cel.type.Type.OptionalOf;
import dev.jackdaw.core.cel.type.Type.Scalar;
import dev.jackdaw.core.document.Json;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.LongNode;
import tools.jackson.databind.node.ObjectNode;

/** Turns a result into the JSON that goes into an object. */
public record JsonOutput(Budget budget) {
  /** The deepest result, so that whatever writes it out later does not run out of stack. */
  static final int MAX_DEPTH = 200;

  /** A double that is written with no fraction, yet is still a double if an iterator reads it. */
  static final class WholeDouble extends LongNode {
    private static final long serialVersionUID = 1;

    WholeDouble(long value) {
      super(value);
    }
  }

  /**
   * Converts a value.
   *
   * @param field the type of the field that it is for, which tells where bytes may go (E6)
   */
  public JsonNode of(Object value, Type field) {
    return convert(value, field, 0);
  }

  /** Converts a Condition, or a list of them, and refuses anything else. */
  public JsonNode ofConditions(Object value) {
    if (value instanceof List<?> list) {
      ArrayNode conditions = Json.array();
      Values.items(list).forEach(item -> conditions.add(condition(item)));
      return conditions;
    }
    return condition(value);
  }

  /** Refuses a value that is nested too deeply to be written. */
  public static void requireDepth(int depth) {
    if (depth > MAX_DEPTH) {
      throw new Budget.LimitExceeded("a value is nested deeper than the limit of " + MAX_DEPTH);
    }
  }

  /** Refuses a key that JSON cannot hold. */
  public static String fieldName(Object key) {
    if (key instanceof String name) {
      return name;
    }
    throw new CelFailure(
        "a map with a key of type " + TypeValue.of(key) + " cannot be written as JSON");
  }

  public static CelFailure unwritable(Object value) {
    return new CelFailure("a value of type " + TypeValue.of(value) + " cannot be written as JSON");
  }

  private JsonNode condition(Object value) {
    if (!(value instanceof CelCondition condition)) {
      throw new CelFailure(
          "expected a Condition from runtime.newCondition or runtime.condition, got "
              + TypeValue.of(value));
    }
    ObjectNode json = Json.object();
    CelCondition.FIELDS.forEach(name -> json.set(name, of(condition.at(name), Scalar.STRING)));
    budget.entries(6);
    return json;
  }

  private JsonNode convert(Object value, Type field, int depth) {
    requireDepth(depth);
    budget.items(1);
    budget.charge(Values.textLength(value) / 8);
    return switch (value) {
      case String text -> Json.NODES.stringNode(text);
      case Long number -> Json.NODES.numberNode(number.longValue());
      case Boolean flag -> Json.NODES.booleanNode(flag);
      case StoredJson.Entries stored -> weighed(stored.json(), depth);
      case List<?> list ->
          list(Values.items(list), field instanceof ListOf of ? of.element() : Scalar.DYN, depth);
      case CelCondition _ ->
          throw new CelFailure("a Condition can only be the result of a status.conditions entry");
      case MapValue map -> map(map, field, depth);
      case Optional<?> optional when optional.isPresent() ->
          convert(
              optional.get(), field instanceof OptionalOf(var inner) ? inner : field, depth + 1);
      case Optional<?> _ -> EmptyOptional.NODE;
      case CelMarker.NULL -> Json.NODES.nullNode();
      case Double real -> real(real);
      case UnsignedLong number when number.longValue() >= 0 ->
          Json.NODES.numberNode(number.longValue());
      case UnsignedLong _ -> throw new CelFailure("a uint above the largest int cannot be written");
      case OffsetDateTime time ->
          Timestamps.stored(time).<JsonNode>map(this::text).orElse(Json.NODES.nullNode());
      case Duration duration -> text(Durations.stored(duration));
      case Bytes bytes when field == Scalar.BYTES -> {
        budget.text(bytes.size() * 4L / 3);
        yield Json.NODES.stringNode(bytes.base64());
      }
      case Bytes _ ->
          throw new CelFailure("bytes cannot be written here; use string() or base64.encode()");
      default -> throw unwritable(value);
    };
  }

  private JsonNode text(String fresh) {
    budget.entries(2);
    return Json.NODES.stringNode(fresh);
  }

  private static JsonNode real(double real) {
    if (!Double.isFinite(real)) {
      throw new CelFailure("NaN and infinity cannot be written as JSON");
    }
    // Past 2^53 kro writes the shortest digits padded with zeros, not the exact value.
    if (real % 1 == 0 && Math.abs(real) < 0x1p63) {
      return new WholeDouble(
          Math.abs(real) < 0x1p53 ? (long) real : BigDecimal.valueOf(real).longValue());
    }
    return Json.NODES.numberNode(real);
  }

  private JsonNode list(List<Object> list, Type element, int depth) {
    budget.entries(1);
    ArrayNode json = Json.array();
    for (Object item : list) {
      budget.charge(1);
      if (!isOmitted(item)) {
        json.add(convert(item, element, depth + 1));
      }
    }
    return json;
  }

  private JsonNode map(MapValue map, Type field, int depth) {
    budget.entries(2L + map.size());
    ObjectNode json = Json.object();
    for (Object key : map.keys()) {
      String name = fieldName(key);
      budget.charge(name.length() / 8);
      Object value = map.at(key);
      if (!isOmitted(value)) {
        json.set(name, convert(value, typeOfEntry(field, name), depth + 1));
      }
    }
    return json;
  }

  /** Whether this is {@code omit()}, perhaps inside an optional. */
  public static boolean isOmitted(Object value) {
    return value instanceof Optional<?> optional
        ? optional.isPresent() && isOmitted(optional.get())
        : value == CelMarker.OMIT;
  }

  private static Type typeOfEntry(Type field, String key) {
    if (field instanceof ObjectType object) {
      ObjectType.Member member = object.find(key);
      return member == null ? Scalar.DYN : member.type();
    }
    return field instanceof MapOf map ? map.value() : Scalar.DYN;
  }

  /** Sharing a stored tree is free, but it will be written out once for each time it is used. */
  private JsonNode weighed(JsonNode stored, int depth) {
    requireDepth(depth);
    budget.charge(2 + Json.text(stored).length() / 8);
    stored.propertyNames().forEach(name -> budget.charge(name.length() / 8));
    stored.forEach(child -> weighed(child, depth + 1));
    return stored;
  }
}
