package dev.jackdaw.core.cel.type;

import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** A static type. Stored JSON is read by it too, so it keeps what a schema says about that. */
public sealed interface Type
    permits Type.Scalar,
        Type.ListOf,
        Type.MapOf,
        Type.OptionalOf,
        Type.TypeOf,
        Type.Opaque,
        Type.Parameter,
        ObjectType {

  /** The types that have no parts. */
  enum Scalar implements Type {
    DYN,
    NULL,
    BOOL,
    INT,
    UINT,
    DOUBLE,
    STRING,
    BYTES,
    TIMESTAMP,
    DURATION;

    /** The name that CEL itself uses. */
    public String celName() {
      return switch (this) {
        case NULL -> "null_type";
        case TIMESTAMP -> "google.protobuf.Timestamp";
        case DURATION -> "google.protobuf.Duration";
        default -> toString();
      };
    }

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /**
   * A list.
   *
   * @param identity present if the list is a set (no keys) or a map list, whose order means nothing
   */
  record ListOf(Type element, boolean nullable, Optional<List<String>> identity) implements Type {
    public ListOf(Type element) {
      this(element, true, Optional.empty());
    }

    @Override
    public String toString() {
      return "list(" + element + ")";
    }
  }

  record MapOf(Type key, Type value, boolean nullable) implements Type {
    public MapOf(Type key, Type value) {
      this(key, value, true);
    }

    @Override
    public String toString() {
      return "map(" + key + ", " + value + ")";
    }
  }

  record OptionalOf(Type value) implements Type {
    @Override
    public String toString() {
      return "optional(" + value + ")";
    }
  }

  record TypeOf(Type type) implements Type {
    @Override
    public String toString() {
      return "type(" + type + ")";
    }
  }

  /** A library's own type, such as a URL. */
  record Opaque(String name) implements Type {
    @Override
    public String toString() {
      return name;
    }
  }

  /** The {@code T} of a generic function. */
  record Parameter(String name) implements Type {
    @Override
    public String toString() {
      return name;
    }
  }
}
