package dev.jackdaw.core.cel.run;

import dev.jackdaw.core.cel.library.Overload;
import dev.jackdaw.core.cel.syntax.Snippet;
import dev.jackdaw.core.cel.value.CelFailure;
import dev.jackdaw.core.cel.value.TypeValue;
import java.util.stream.Stream;

/** Where an operation is written, for its failures. It keeps the syntax tree out of memory. */
record CallSite(String function, boolean member, Snippet snippet, int offset) {
  CelFailure locate(CelFailure failure, Object... arguments) {
    return failure.explained(
        reason -> operation(arguments) + ": " + reason + " (" + snippet.describe(offset) + ")");
  }

  private String operation(Object[] arguments) {
    if (arguments.length > 0) {
      return Overload.describe(function, member, Stream.of(arguments).map(TypeValue::of).toList());
    }
    return switch (function) {
      case "_&&_", "_||_", "_?_:_" -> function.replace("_", "");
      case "cel.@mapInsert" -> "transformMapEntry";
      default -> function;
    };
  }

  CelFailure noOverload(Object... arguments) {
    return locate(new CelFailure("no matching overload"), arguments);
  }

  /** For an operand that has the wrong type, where the others are not known. */
  CelFailure expected(String type, Object value) {
    return locate(new CelFailure("expected " + type + ", got " + TypeValue.of(value)));
  }
}
