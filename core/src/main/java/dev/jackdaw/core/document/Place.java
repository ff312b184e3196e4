package dev.jackdaw.core.document;

/**
 * A part of a document, named without reference to any file. The controller shows it as a field
 * path; the command line looks up its line and column.
 */
public sealed interface Place {
  FieldPath path();

  /** The whole value at the path. */
  record Value(FieldPath path) implements Place {}

  /** The key that ends the path. */
  record Key(FieldPath path) implements Place {}

  /** A range of the string at the path, in UTF-16 units of its value, the end excluded. */
  record Within(FieldPath path, int start, int end) implements Place {}
}
