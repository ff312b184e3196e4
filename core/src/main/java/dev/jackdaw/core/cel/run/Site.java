package dev.jackdaw.core.cel.run;

import dev.jackdaw.core.cel.library.Overload;
import dev.jackdaw.core.cel.syntax.Snippet;
import dev.jackdaw.core.cel.value.Failure;
import dev.jackdaw.core.cel.value.TypeValue;
import java.util.List;
import java.util.stream.Stream;

/** Where an operation is written, for its failures. It keeps the syntax tree out of memory. */
record Site(String function, boolean member, Snippet snippet, int offset) {
  Failure blame(Failure failure, Object... arguments) {
    List<TypeValue> types = Stream.of(arguments).map(TypeValue::of).toList();
    return failure.in(
        arguments.length == 0 ? function : Overload.describe(function, member, types),
        snippet.describe(offset));
  }

  Failure noOverload(Object... arguments) {
    return blame(new Failure("no matching overload"), arguments);
  }

  /** For an operand that has the wrong type, where the others are not known. */
  Failure expected(String type, Object value) {
    String name = function.replace("_", "").replace("@", "");
    return new Failure("expected " + type + ", got " + TypeValue.of(value))
        .in(name, snippet.describe(offset));
  }
}
