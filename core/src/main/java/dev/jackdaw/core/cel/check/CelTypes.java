package dev.jackdaw.core.cel.check;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableCollection;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSet;
import dev.cel.common.types.CelType;
import dev.cel.common.types.CelTypeProvider;
import dev.cel.common.types.ListType;
import dev.cel.common.types.MapType;
import dev.cel.common.types.OpaqueType;
import dev.cel.common.types.OptionalType;
import dev.cel.common.types.SimpleType;
import dev.cel.common.types.StructType;
import dev.cel.common.types.TypeParamType;
import dev.cel.common.types.TypeType;
import dev.jackdaw.core.cel.type.ObjectType;
import dev.jackdaw.core.cel.type.Type;
import dev.jackdaw.core.cel.type.Type.ListOf;
import dev.jackdaw.core.cel.type.Type.MapOf;
import dev.jackdaw.core.cel.type.Type.Opaque;
import dev.jackdaw.core.cel.type.Type.OptionalOf;
import dev.jackdaw.core.cel.type.Type.Parameter;
import dev.jackdaw.core.cel.type.Type.Scalar;
import dev.jackdaw.core.cel.type.Type.TypeOf;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Our types as cel-java's checker sees them, for one check, and its types as ours. */
@SuppressWarnings("Immutable") // It learns of types as they are reached, and serves one thread.
final class CelTypes implements CelTypeProvider {
  private static final Map<Scalar, CelType> SCALARS =
      Map.of(
          Scalar.DYN, SimpleType.DYN,
          Scalar.NULL, SimpleType.NULL_TYPE,
          Scalar.BOOL, SimpleType.BOOL,
          Scalar.INT, SimpleType.INT,
          Scalar.UINT, SimpleType.UINT,
          Scalar.DOUBLE, SimpleType.DOUBLE,
          Scalar.STRING, SimpleType.STRING,
          Scalar.BYTES, SimpleType.BYTES,
          Scalar.TIMESTAMP, SimpleType.TIMESTAMP,
          Scalar.DURATION, SimpleType.DURATION);
  private static final Pattern OBJECT_NAME = Pattern.compile("@\\d{1,9}");

  private record Miss(ObjectType object, String field) {}

  private final ImmutableSet<String> selected;
  private final boolean byShape;
  private final List<ObjectType> objects = new ArrayList<>();
  private final List<CelType> structs = new ArrayList<>();
  private final List<Miss> misses = new ArrayList<>();

  /**
   * Starts with no object types.
   *
   * @param selected every field name in the expression, as a struct is asked for no others
   * @param byShape whether objects of one shape are one type (E15)
   */
  CelTypes(ImmutableSet<String> selected, boolean byShape) {
    this.selected = selected;
    this.byShape = byShape;
  }

  CelType toCel(Type type) {
    return switch (type) {
      case Scalar scalar -> requireNonNull(SCALARS.get(scalar));
      case ListOf list -> ListType.create(toCel(list.element()));
      case MapOf map -> MapType.create(toCel(map.key()), toCel(map.value()));
      case OptionalOf(var value) -> OptionalType.create(toCel(value));
      case TypeOf(var of) -> TypeType.create(toCel(of));
      case Opaque(var name) -> OpaqueType.create(name);
      case Parameter(var name) -> TypeParamType.create(name);
      case ObjectType object -> struct(object);
    };
  }

  Type fromCel(CelType type) {
    List<CelType> parts = type.parameters();
    return switch (type.kind()) {
      case LIST -> new ListOf(fromCel(parts.getFirst()));
      case MAP -> new MapOf(fromCel(parts.getFirst()), fromCel(parts.getLast()));
      case OPAQUE ->
          parts.isEmpty() ? new Opaque(type.name()) : new OptionalOf(fromCel(parts.getFirst()));
      case TYPE -> new TypeOf(fromCel(((TypeType) type).type()));
      case STRUCT -> objects.get(indexIn(type.name()));
      default ->
          SCALARS.entrySet().stream()
              .filter(entry -> entry.getValue().kind() == type.kind())
              .map(Map.Entry::getKey)
              .findAny()
              .orElse(Scalar.DYN);
    };
  }

  /** One of the checker's messages, with our names for types. */
  String reworded(String message) {
    return OBJECT_NAME
        .matcher(message)
        .replaceAll(name -> Matcher.quoteReplacement(objects.get(indexIn(name.group())).toString()))
        .replaceAll("%\\w+", "dyn")
        .replace("optional_type(", "optional(")
        .replace("google.protobuf.Timestamp", "timestamp")
        .replace("google.protobuf.Duration", "duration");
  }

  /** The object in which this field was next looked for in vain. The checker's message omits it. */
  Optional<ObjectType> takeMiss(String field) {
    Optional<Miss> miss = misses.stream().filter(m -> m.field().equals(field)).findFirst();
    miss.ifPresent(misses::remove);
    return miss.map(Miss::object);
  }

  boolean hasSeveralObjects() {
    return objects.size() > 1;
  }

  @Override
  public ImmutableCollection<CelType> types() {
    return ImmutableList.of();
  }

  @Override
  public Optional<CelType> findType(String name) {
    return OBJECT_NAME.matcher(name).matches()
        ? Optional.of(structs.get(indexIn(name)))
        : Optional.empty();
  }

  private static int indexIn(String objectName) {
    return Integer.parseInt(objectName.substring(1));
  }

  private CelType struct(ObjectType object) {
    for (int i = 0; i < objects.size(); i++) {
      if (objects.get(i).equals(object) || (byShape && objects.get(i).hasShapeOf(object))) {
        return structs.get(i);
      }
    }
    // A name that could be spelt would capture the expression that spells it.
    structs.add(
        StructType.create("@" + objects.size(), selected, field -> fieldType(object, field)));
    objects.add(object);
    return structs.getLast();
  }

  private Optional<CelType> fieldType(ObjectType object, String field) {
    Optional<CelType> type = object.select(field).map(member -> toCel(member.type()));
    if (type.isEmpty() && object.preservesUnknownFields()) {
      return Optional.of(SimpleType.DYN);
    }
    if (type.isEmpty()) {
      misses.add(new Miss(object, field));
    }
    return type;
  }
}
