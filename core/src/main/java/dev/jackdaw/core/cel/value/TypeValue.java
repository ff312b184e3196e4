package dev.jackdaw.core.cel.value;

import com.google.common.base.Ascii;
import dev.jackdaw.core.cel.type.Type.Scalar;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The result of {@code type(x)}. */
public record TypeValue(String name) {
  /** The identifiers that denote a type. */
  public static final Set<String> NAMES =
      Stream.concat(
              Stream.of(Scalar.values()).filter(type -> type != Scalar.DYN).map(Scalar::celName),
              Stream.of("list", "map", "type", "optional_type", "net.IP", "net.CIDR"))
          .collect(Collectors.toUnmodifiableSet());

  public static TypeValue of(Object value) {
    return new TypeValue(
        switch (value) {
          case List<?> _ -> "list";
          case MapValue _ -> "map";
          case Optional<?> _ -> "optional_type";
          case TypeValue _ -> "type";
          case OpaqueValue opaque -> opaque.type().name();
          case CelMarker.OMIT -> "omit";
          default -> Values.scalarOf(value).celName();
        });
  }

  /** The name for messages. */
  @Override
  public String toString() {
    return name.startsWith("google.")
        ? Ascii.toLowerCase(name.substring(name.lastIndexOf('.') + 1))
        : name;
  }
}
