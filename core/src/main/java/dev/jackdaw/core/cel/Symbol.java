package dev.jackdaw.core.cel;

import dev.jackdaw.core.document.FieldPath;
import java.util.List;

/** Something that an expression can name at some point. */
public sealed interface Symbol {
  String name();

  /** A variable of the scope. */
  record Variable(String name, String type) implements Symbol {}

  /**
   * A macro's variable.
   *
   * @param offset where in the string it is declared
   */
  record Bound(String name, String type, int offset) implements Symbol {}

  /**
   * A field of an object.
   *
   * @param origin the way to it from a variable, in which index 0 stands for any item or map value
   */
  record Member(String name, String type, String description, FieldPath origin) implements Symbol {}

  /** A function or a macro. */
  record Callable(String name, List<String> signatures) implements Symbol {}
}
