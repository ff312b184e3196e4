package dev.jackdaw.core.cel.check;

import dev.cel.common.ast.CelExpr;
import dev.cel.common.ast.CelExpr.CelComprehension;
import dev.cel.common.ast.CelExpr.CelMap;
import dev.jackdaw.core.cel.syntax.CelTrees;
import dev.jackdaw.core.cel.type.ObjectType;
import dev.jackdaw.core.cel.type.Type;
import dev.jackdaw.core.cel.type.Type.ListOf;
import dev.jackdaw.core.cel.type.Type.MapOf;
import dev.jackdaw.core.cel.type.Type.OptionalOf;
import dev.jackdaw.core.cel.type.Type.Scalar;
import dev.jackdaw.core.diagnostic.Spelling;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Compares a result's type with its field's. It accepts all that kro does, even wrongly (E7).
 *
 * @param lenient whether the fields of objects go uncompared
 */
public record Assignability(boolean lenient) {
  private static final Fit FITS = new Fit.Fits();

  /**
   * Judges a result.
   *
   * @param written the parts of the expression that yield it, as far as they are known
   */
  public Fit of(Type result, Type field, List<CelExpr> written) {
    if (result == Scalar.DYN || field == Scalar.DYN) {
      return FITS;
    }
    List<CelExpr> sources = written.stream().flatMap(Assignability::branches).toList();
    return switch (result) {
      case OptionalOf(var value) -> of(value, field, List.of());
      case MapOf map when field instanceof ObjectType object -> mapToObject(map, object, sources);
      case ObjectType from when field instanceof ObjectType to -> objectToObject(from, to);
      case Type _ when field instanceof ObjectType -> FITS;
      case ObjectType from when field instanceof MapOf map -> objectToMap(from, map);
      case MapOf from when field instanceof MapOf to ->
          of(from.key(), to.key(), List.of())
              .within("keys")
              .and(
                  of(from.value(), to.value(), entries(sources).map(CelMap.Entry::value).toList())
                      .within("values"));
      case ListOf from when field instanceof ListOf to ->
          of(from.element(), to.element(), items(sources)).within("items");
      case MapOf from
          when field instanceof ListOf to
              && of(from.key(), to.element(), List.of()) instanceof Fit.Fits ->
          FITS;
      default -> scalars(result, field);
    };
  }

  private static Fit scalars(Type result, Type field) {
    if (result.equals(field)) {
      return FITS;
    }
    boolean valid =
        (result == Scalar.INT && field == Scalar.DOUBLE)
            || (result == Scalar.STRING
                && Set.<Type>of(Scalar.BYTES, Scalar.TIMESTAMP, Scalar.DURATION).contains(field));
    return valid
        ? new Fit.KroRefuses("kro does not take " + result + " for " + field)
        : new Fit.Mismatch("it is " + result + ", but the field takes " + field);
  }

  private Fit mapToObject(MapOf map, ObjectType object, List<CelExpr> sources) {
    if (lenient) {
      return FITS;
    }
    List<Fit> fields =
        object.visible().stream().map(member -> of(map.value(), member.type(), List.of())).toList();
    if (map.key() == Scalar.STRING && fields.stream().allMatch(Fit.Fits.class::isInstance)) {
      return FITS;
    }
    if (map.key() != Scalar.STRING && map.key() != Scalar.DYN) {
      return new Fit.Mismatch("an object's keys are strings, not " + map.key());
    }
    Fit fit =
        new Fit.KroRefuses(
            "kro takes a map for an object only if its keys are strings and its values fit every field; wrap it in dyn()");
    for (CelMap.Entry entry : entries(sources).toList()) {
      fit =
          fit.and(
              CelTrees.stringLiteral(entry.key())
                  .map(key -> fieldOf(object, key, map.value(), List.of(entry.value())))
                  .orElse(FITS));
    }
    boolean fitsNoField =
        !fields.isEmpty()
            && fields.stream().allMatch(Fit.Mismatch.class::isInstance)
            && sources.stream().noneMatch(CelTrees::isMap);
    return fitsNoField && !object.preservesUnknownFields()
        ? new Fit.Mismatch("no field takes " + map.value())
        : fit;
  }

  private Fit objectToObject(ObjectType from, ObjectType to) {
    if (lenient || from.inCollection() || to.preservesUnknownFields()) {
      return FITS;
    }
    // The cluster may be older than the bundled type. That matters only to an instance that sets a
    // newer field, and the API server then refuses its child.
    boolean mayBeNewer = from.isReleaseOf(to);
    return from.visible().stream()
        .filter(member -> !mayBeNewer || to.find(member.key()) != null)
        .map(member -> fieldOf(to, member.key(), member.type(), List.of()))
        .reduce(FITS, Fit::and);
  }

  private Fit fieldOf(ObjectType object, String key, Type value, List<CelExpr> written) {
    ObjectType.Member target = object.find(key);
    if (target == null) {
      return object.preservesUnknownFields()
          ? FITS
          : new Fit.Mismatch("field `" + key + "` is not in the schema" + hintFor(key, object));
    }
    return target.hidden()
        ? new Fit.KroRefuses("kro does not know the field `" + key + "`, whose schema has no type")
        : of(value, target.type(), written).within("field `" + key + "`");
  }

  private Fit objectToMap(ObjectType from, MapOf to) {
    if (lenient || from.inCollection()) {
      return FITS;
    }
    return from.visible().stream()
        .map(field -> of(field.type(), to.value(), List.of()).within("field `" + field.key() + "`"))
        .reduce(FITS, Fit::and);
  }

  /** A hint in parentheses for a key that the object lacks, or the empty string. */
  static String hintFor(String key, ObjectType object) {
    return Spelling.hint(key, object.spellings()).map(" (%s)"::formatted).orElse("");
  }

  /** What a node may yield: either side of a choice or of a join, or the step of a loop. */
  static Stream<CelExpr> branches(CelExpr node) {
    if (node.getKind() == CelExpr.ExprKind.Kind.COMPREHENSION) {
      CelComprehension loop = node.comprehension();
      return branches(
          CelTrees.identifier(loop.result()).equals(loop.accuVar())
              ? loop.loopStep()
              : loop.result());
    }
    return switch (CelTrees.function(node)) {
      case "_?_:_" -> node.call().args().stream().skip(1).flatMap(Assignability::branches);
      case "_+_" -> node.call().args().stream().flatMap(Assignability::branches);
      default -> Stream.of(node);
    };
  }

  private static Stream<CelMap.Entry> entries(List<CelExpr> sources) {
    return sources.stream().filter(CelTrees::isMap).flatMap(map -> map.map().entries().stream());
  }

  private static List<CelExpr> items(List<CelExpr> sources) {
    return sources.stream()
        .filter(CelTrees::isList)
        .flatMap(list -> list.list().elements().stream())
        .toList();
  }
}
