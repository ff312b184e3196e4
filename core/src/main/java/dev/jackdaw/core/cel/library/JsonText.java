package dev.jackdaw.core.cel.library;

import com.google.common.base.CharMatcher;
import dev.jackdaw.core.cel.value.Budget;
import dev.jackdaw.core.cel.value.BuiltMap;
import dev.jackdaw.core.cel.value.Bytes;
import dev.jackdaw.core.cel.value.CelCondition;
import dev.jackdaw.core.cel.value.CelFailure;
import dev.jackdaw.core.cel.value.CelMarker;
import dev.jackdaw.core.cel.value.Durations;
import dev.jackdaw.core.cel.value.JsonOutput;
import dev.jackdaw.core.cel.value.MapValue;
import dev.jackdaw.core.cel.value.Timestamps;
import dev.jackdaw.core.cel.value.Values;
import dev.jackdaw.core.document.Doubles;
import dev.jackdaw.core.document.Json;
import java.time.Duration;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;

/** JSON as text, byte for byte as Go writes it. */
public final class JsonText {
  private static final long LARGEST_EXACT = (1L << 53) - 1;

  private final StringBuilder text = new StringBuilder();
  private final Budget budget;

  /** Whether scalars follow protobuf's mapping, as in {@code json.encode}. */
  private final boolean protobuf;

  private JsonText(Budget budget, boolean protobuf) {
    this.budget = budget;
    this.protobuf = protobuf;
  }

  static void declare(CelDeclarations all) {
    all.global("json.marshal(dyn) string", a -> marshal(a.get(0), a.budget()));
    all.global("json.encode(dyn) string", a -> new JsonText(a.budget(), true).write(a.get(0)));
    all.global("json.unmarshal(string) dyn", JsonText::read);
  }

  static String marshal(Object value, Budget budget) {
    return new JsonText(budget, false).write(value);
  }

  private static Object read(Arguments a) {
    // A tree can take many times the memory of its text: think of [{},{},{}].
    a.budget().charge(50 + a.string(0).length() / 2);
    a.budget().entries(CharMatcher.anyOf("{[,:").countIn(a.string(0)));
    try (JsonParser parser = Json.mapper().createParser(a.string(0))) {
      if (parser.nextToken() != null) {
        Object value = valueAt(parser, a.budget());
        if (parser.nextToken() == null) {
          return value;
        }
      }
    } catch (JacksonException _) {
      a.budget().charge(1000); // Jackson filled in a stack trace. Its message quotes the text.
    }
    throw new CelFailure("the text is not valid JSON");
  }

  /** Read from tokens, because a tree would lose the sign of -0. */
  private static Object valueAt(JsonParser parser, Budget budget) {
    return switch (parser.currentToken()) {
      case START_OBJECT -> {
        var map = new BuiltMap(budget);
        while (parser.nextToken() != JsonToken.END_OBJECT) {
          String key = wellFormed(parser.currentName());
          parser.nextToken();
          map.put(key, valueAt(parser, budget));
        }
        yield map;
      }
      case START_ARRAY -> {
        var list = new ArrayList<Object>();
        while (parser.nextToken() != JsonToken.END_ARRAY) {
          list.add(valueAt(parser, budget));
        }
        yield list;
      }
      case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT -> finite(Double.parseDouble(parser.getString()));
      case VALUE_STRING -> wellFormed(parser.getString());
      case VALUE_TRUE, VALUE_FALSE -> parser.getBooleanValue();
      default -> CelMarker.NULL;
    };
  }

  /** An escape can spell half a surrogate pair, which Go replaces. */
  private static String wellFormed(String text) {
    int[] points =
        text.codePoints()
            .map(point -> Character.getType(point) == Character.SURROGATE ? 0xfffd : point)
            .toArray();
    return new String(points, 0, points.length);
  }

  private static double finite(double number) {
    if (!Double.isFinite(number)) {
      throw new CelFailure("JSON has no NaN or infinity");
    }
    return number;
  }

  private String write(Object value) {
    add(value, 0);
    return text.toString();
  }

  private void add(Object value, int depth) {
    JsonOutput.requireDepth(depth);
    budget.charge(4);
    switch (value) {
      case String string -> addString(string);
      case Bytes bytes -> addString(bytes.base64());
      case Number whole
          when protobuf
              && !(whole instanceof Double)
              && Math.abs(whole.doubleValue()) > LARGEST_EXACT ->
          addString(whole.toString());
      case Double real -> budget.append(text, Doubles.json(finite(real)));
      case Boolean _, Number _ -> budget.append(text, value.toString());
      case CelMarker.NULL -> budget.append(text, "null");
      case Duration duration ->
          addString(protobuf ? Durations.text(duration) : Durations.stored(duration));
      case OffsetDateTime time when protobuf -> addString(Timestamps.text(time));
      case OffsetDateTime time ->
          Timestamps.stored(time)
              .ifPresentOrElse(this::addString, () -> add(CelMarker.NULL, depth));
      case Optional<?> optional when optional.isPresent() -> add(optional.get(), depth + 1);
      case Optional<?> _ when !protobuf -> add(CelMarker.NULL, depth);
      case List<?> list -> addList(Values.items(list), depth);
      case MapValue map when !(map instanceof CelCondition) -> addMap(map.untyped(), depth);
      default -> throw JsonOutput.unwritable(value);
    }
  }

  private void addList(List<Object> list, int depth) {
    text.append('[');
    for (int i = 0; i < list.size(); i++) {
      text.append(i == 0 ? "" : ",");
      add(list.get(i), depth + 1);
    }
    text.append(']');
  }

  private void addMap(MapValue map, int depth) {
    text.append('{');
    String separator = "";
    for (Object key : map.keys()) {
      String name = JsonOutput.fieldName(key);
      text.append(separator);
      addString(name);
      text.append(':');
      add(map.at(key), depth + 1);
      separator = ",";
    }
    text.append('}');
  }

  private void addString(String string) {
    quote(string, piece -> budget.append(text, piece));
  }

  /** Hands over the string's JSON form in pieces, so that a caller can stop it growing. */
  public static void quote(String string, Consumer<String> out) {
    out.accept("\"");
    int done = 0;
    for (int i = 0; i < string.length(); i++) {
      char c = string.charAt(i);
      if (c < ' ' || "\"\\<>&\u2028\u2029".indexOf(c) >= 0) {
        int brief = "\"\\\b\f\n\r\t".indexOf(c);
        out.accept(string.substring(done, i));
        out.accept(
            brief >= 0 ? "\\" + "\"\\bfnrt".charAt(brief) : "\\u" + HexFormat.of().toHexDigits(c));
        done = i + 1;
      }
    }
    out.accept(string.substring(done));
    out.accept("\"");
  }
}
