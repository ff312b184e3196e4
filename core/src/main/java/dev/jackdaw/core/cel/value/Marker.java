package dev.jackdaw.core.cel.value;

/** The values that hold nothing. */
public enum Marker {
  NULL,
  /** The result of {@code omit()}. */
  OMIT
}
