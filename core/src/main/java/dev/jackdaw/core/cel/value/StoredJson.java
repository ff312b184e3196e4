package dev.jackdaw.core.cel.value;

import com.google.common.primitives.UnsignedLong;
import dev.jackdaw.core.cel.type.ObjectType;
import dev.jackdaw.core.cel.type.Type;
import dev.jackdaw.core.cel.type.Type.ListOf;
import dev.jackdaw.core.cel.type.Type.MapOf;
import dev.jackdaw.core.cel.type.Type.OptionalOf;
import dev.jackdaw.core.cel.type.Type.Scalar;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.RandomAccess;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Reads stored JSON by its type. Lists and maps are views, converted only where they are read. */
public final class StoredJson {
  private static final ListOf RAW_LIST = new ListOf(Scalar.DYN);
  private static final MapOf RAW_MAP = new MapOf(Scalar.STRING, Scalar.DYN);
  private static final int PARSING_UNITS = 20;

  private StoredJson() {}

  public static Object read(JsonNode json, Type type, Budget budget) {
    return switch (type) {
      case Scalar scalar -> scalar(json, scalar, budget);
      case ObjectType _, MapOf _ when json.isObject() -> new Entries(json, type, budget);
      case ListOf list when json.isArray() -> {
        List<Object> items = items(json, list, budget);
        yield list.identity().isPresent() ? new UnorderedList(items, list.identity().get()) : items;
      }
      case OptionalOf(var value) ->
          json.isNull() ? Optional.empty() : Optional.of(read(json, value, budget));
      default -> throw contradiction(json, type, budget);
    };
  }

  private static Object scalar(JsonNode json, Scalar type, Budget budget) {
    Object value =
        switch (type) {
          case DYN, NULL -> raw(json, budget);
          case STRING -> json.isString() ? json.stringValue() : null;
          case BOOL -> json.isBoolean() ? json.booleanValue() : null;
          case INT -> isWhole(json) ? json.longValue() : null;
          case UINT -> isWhole(json) ? UnsignedLong.fromLongBits(json.longValue()) : null;
          case DOUBLE -> json.isNumber() ? json.numberValue().doubleValue() : null;
          case BYTES, TIMESTAMP, DURATION ->
              json.isString() ? parse(json.stringValue(), type, budget) : null;
        };
    if (value == null) {
      throw contradiction(json, type, budget);
    }
    return value;
  }

  private static boolean isWhole(JsonNode json) {
    return json.isNumber() && json.canConvertToLong() && json.numberValue().doubleValue() % 1 == 0;
  }

  private static CelFailure contradiction(JsonNode json, Type type, Budget budget) {
    return new CelFailure(
        "the stored value is " + TypeValue.of(raw(json, budget)) + ", but its schema says " + type);
  }

  private static Object parse(String text, Type type, Budget budget) {
    budget.charge(PARSING_UNITS);
    budget.text(text.length());
    if (type == Scalar.BYTES) {
      return Bytes.fromBase64(text);
    }
    if (type == Scalar.DURATION) {
      return Durations.parseStored(text, budget);
    }
    return Timestamps.parse(text.length() == "2006-01-02".length() ? text + "T00:00:00Z" : text);
  }

  private static Object raw(JsonNode json, Budget budget) {
    return switch (json.getNodeType()) {
      case STRING -> json.stringValue();
      case BOOLEAN -> json.booleanValue();
      case NUMBER -> number(json);
      case OBJECT -> new Entries(json, RAW_MAP, budget);
      case ARRAY -> items(json, RAW_LIST, budget);
      default -> CelMarker.NULL;
    };
  }

  private static Object number(JsonNode json) {
    if (json.isIntegralNumber()
        && json.canConvertToLong()
        && !(json instanceof JsonOutput.WholeDouble)) {
      return json.longValue();
    }
    return json.numberValue().doubleValue();
  }

  private static Object member(JsonNode json, Type type, boolean nullable, Budget budget) {
    budget.charge(1);
    return json.isNull() && nullable && !(type instanceof OptionalOf)
        ? CelMarker.NULL
        : read(json, type, budget);
  }

  private static List<Object> items(JsonNode json, ListOf type, Budget budget) {
    class Items extends AbstractList<Object> implements RandomAccess {
      @Override
      public Object get(int index) {
        return member(json.path(index), type.element(), type.nullable(), budget);
      }

      @Override
      public int size() {
        return json.size();
      }
    }
    return new Items();
  }

  /** A stored object or map. Taken whole, it goes back to JSON untouched. */
  record Entries(JsonNode json, Type type, Budget budget) implements MapValue {
    @Override
    public @Nullable Object get(Object key) {
      if (!(key instanceof String name)) {
        return null;
      }
      budget.read(name.length());
      if (type instanceof MapOf map) {
        JsonNode value = json.get(name);
        return value == null ? null : member(value, map.value(), map.nullable(), budget);
      }
      ObjectType.Member field = ((ObjectType) type).find(name);
      JsonNode value = json.get(field == null ? name : field.key());
      if (value == null || (value.isNull() && !keepsNulls())) {
        return null;
      }
      Type declared = field == null ? Scalar.DYN : field.type();
      return value.isNull() ? member(value, declared, true, budget) : read(value, declared, budget);
    }

    private boolean keepsNulls() {
      return !(type instanceof ObjectType object) || object.isComputed();
    }

    @Override
    public MapValue untyped() {
      return new Entries(json, RAW_MAP, budget);
    }

    @Override
    public boolean has(Object key) {
      return type instanceof MapOf
          ? key instanceof String name && json.has(name)
          : get(key) != null;
    }

    @Override
    public int size() {
      return type instanceof MapOf ? json.size() : keys().size();
    }

    @Override
    public Collection<Object> keys() {
      var keys = new ArrayList<String>();
      for (Map.Entry<String, JsonNode> entry : json.properties()) {
        budget.charge(4 + entry.getKey().length() / 8);
        if (keepsNulls() || !entry.getValue().isNull()) {
          keys.add(entry.getKey());
        }
      }
      keys.sort(Values::compareText);
      return Collections.unmodifiableList(keys);
    }
  }
}
