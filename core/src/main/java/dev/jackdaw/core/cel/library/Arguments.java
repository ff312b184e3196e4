package dev.jackdaw.core.cel.library;

import dev.jackdaw.core.cel.value.Budget;
import dev.jackdaw.core.cel.value.Bytes;
import dev.jackdaw.core.cel.value.CelFailure;
import dev.jackdaw.core.cel.value.MapValue;
import dev.jackdaw.core.cel.value.Values;
import java.time.Duration;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** The arguments of a call, whose classes have been checked against the overload's signature. */
@SuppressWarnings("ArrayRecordComponent") // Arguments are never compared.
public record Arguments(Object[] values, Budget budget) {
  int count() {
    return values.length;
  }

  Object get(int index) {
    return values[index];
  }

  <T> T get(int index, Class<T> type) {
    return type.cast(values[index]);
  }

  String string(int index) {
    return (String) values[index];
  }

  /** An int, or the bits of a uint. */
  long integer(int index) {
    return ((Number) values[index]).longValue();
  }

  double real(int index) {
    return ((Number) values[index]).doubleValue();
  }

  boolean flag(int index) {
    return (Boolean) values[index];
  }

  Bytes bytes(int index) {
    return (Bytes) values[index];
  }

  List<Object> list(int index) {
    return Values.items((List<?>) values[index]);
  }

  MapValue map(int index) {
    return (MapValue) values[index];
  }

  Optional<?> optional(int index) {
    return (Optional<?>) values[index];
  }

  OffsetDateTime timestamp(int index) {
    return (OffsetDateTime) values[index];
  }

  Duration duration(int index) {
    return (Duration) values[index];
  }

  /** An int that must lie between 0 and {@code last}. */
  int position(int index, int last) {
    if (integer(index) < 0 || integer(index) > last) {
      throw new CelFailure("the index is out of range");
    }
    return (int) integer(index);
  }

  /** Pays for a new string that is at most a few times as long as the arguments. */
  String newText(String text) {
    budget.items(2);
    budget.text(text.length());
    return text;
  }

  /** A list that may be changed, with the items of an argument. */
  List<Object> copy(int index) {
    budget.items(1L + list(index).size());
    return new ArrayList<>(list(index));
  }

  /** An optional count, where a negative one means no limit. */
  long limit(int index) {
    return index < values.length && integer(index) >= 0 ? integer(index) : Long.MAX_VALUE;
  }

  /** Pays for taking a string apart. */
  String toParse(int index) {
    budget.charge(80 + 8L * string(index).length());
    return string(index);
  }

  /** The value that a text spells. {@code expected} is what the failure says it should be. */
  <T> T parse(int index, Function<String, Optional<T>> parser, String expected) {
    return parser
        .apply(toParse(index))
        .orElseThrow(() -> new CelFailure("the text is not " + expected));
  }
}
