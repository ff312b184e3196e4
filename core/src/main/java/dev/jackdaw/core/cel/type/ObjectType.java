package dev.jackdaw.core.cel.type;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Suppliers;
import dev.jackdaw.core.cel.type.Type.ListOf;
import dev.jackdaw.core.cel.type.Type.MapOf;
import dev.jackdaw.core.cel.type.Type.Scalar;
import dev.jackdaw.core.schema.KubernetesTypes;
import dev.jackdaw.core.schema.Schema;
import dev.jackdaw.core.schema.Schemas;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** An object with declared fields. Two are the same type only if they are at the same path. */
public final class ObjectType implements Type {
  /** What {@code runtime.newCondition} makes. */
  public static final ObjectType CONDITION =
      new ObjectType(
          Schema.of(Schemas.objectOfStrings("type", "status", "reason", "message")),
          Origin.variable("Condition", true, false));

  private static final Pattern REACHABLE = Pattern.compile("[A-Za-z_./-][A-Za-z0-9_./-]*");
  private static final Set<String> RESERVED =
      Set.of(
          "true",
          "false",
          "null",
          "in",
          "as",
          "break",
          "const",
          "continue",
          "else",
          "for",
          "function",
          "if",
          "import",
          "let",
          "loop",
          "package",
          "namespace",
          "return",
          "var",
          "void",
          "while");

  /**
   * A declared field.
   *
   * @param key its name in JSON
   * @param name its name in an expression
   * @param hidden whether its schema has no type, so that kro cannot select it (E5)
   */
  public record Member(String key, String name, Type type, boolean hidden) {}

  private record Members(Map<String, Member> byKey, Map<String, Member> byName) {}

  private final Schema schema;
  private final Origin origin;
  private final boolean computed;

  // Lazy, because a kind's schema is large and an expression reads little of it.
  private final Supplier<Members> members;

  ObjectType(Schema schema, Origin origin) {
    this.schema = schema;
    this.origin = origin;
    this.computed = false;
    this.members = Suppliers.memoize(this::readMembers);
  }

  private ObjectType(String path, Map<String, Type> fields) {
    this.schema = Schema.of(Schemas.typed("object"));
    this.origin = Origin.variable(path, true, false);
    this.computed = true;
    var byKey = new TreeMap<String, Member>();
    fields.forEach((key, type) -> byKey.put(key, new Member(key, escape(key), type, false)));
    this.members = Suppliers.ofInstance(index(byKey));
  }

  /** An object that no schema describes, and that has each of its fields. */
  public static ObjectType computed(String path, Map<String, Type> fields) {
    return new ObjectType(path, fields);
  }

  /** If so, a null in it is a value. In a stored object it counts as absent. */
  public boolean isComputed() {
    return computed;
  }

  Collection<Member> members() {
    return members.get().byKey().values();
  }

  public String path() {
    return origin.path();
  }

  /** What the schema says of the field with this JSON key, or the empty string. */
  public String descriptionOf(String key) {
    return schema.descriptionOf(key);
  }

  public boolean inCollection() {
    return origin.inCollection();
  }

  public boolean preservesUnknownFields() {
    return schema.preservesUnknownFields();
  }

  /**
   * Whether this is one of Kubernetes' types, and the other is that type in some release. A CRD
   * does not name the types that it copies, so there it is enough to have no field of its own.
   */
  public boolean isReleaseOf(ObjectType other) {
    Optional<String> name = KubernetesTypes.nameOf(schema);
    Optional<String> otherName = KubernetesTypes.nameOf(other.schema);
    List<String> otherFields = other.schema.propertyNames();
    return schema.json().has("title")
        && name.isPresent()
        && (otherName.isPresent()
            ? name.equals(otherName)
            : !otherFields.isEmpty() && schema.propertyNames().containsAll(otherFields));
  }

  /** Whether the schema allows fields that {@link #visible()} does not list under their own key. */
  boolean holdsMoreThanItShows() {
    return preservesUnknownFields()
        || isRecursive()
        || members().stream()
            .anyMatch(m -> m.hidden() || !m.name().equals(m.key()) || !isReachable(m));
  }

  /** The fields that kro knows. */
  public List<Member> visible() {
    return members().stream().filter(m -> !m.hidden() && isReachable(m)).toList();
  }

  /** The field that an expression selects by this name. A reserved word also works bare. */
  public Optional<Member> select(String name) {
    Members known = members.get();
    return Optional.ofNullable(
        (RESERVED.contains(name) ? known.byKey() : known.byName()).get(name));
  }

  /** The field with this JSON key, or else with this escaped name. */
  public @Nullable Member find(String keyOrName) {
    Members known = members.get();
    Member member = known.byKey().get(keyOrName);
    return member != null ? member : known.byName().get(keyOrName);
  }

  /** The names to suggest for a misspelt one. */
  public List<String> spellings() {
    return members().stream()
        .filter(ObjectType::isReachable)
        .map(m -> RESERVED.contains(m.key()) ? m.key() : m.name())
        .toList();
  }

  /** Whether the other has the same fields with the same types, wherever it is (E15). */
  public boolean hasShapeOf(ObjectType other) {
    Map<String, Member> theirs = other.members.get().byKey();
    return preservesUnknownFields() == other.preservesUnknownFields()
        && members.get().byKey().keySet().equals(theirs.keySet())
        && members().stream()
            .allMatch(m -> sameShape(m.type(), requireNonNull(theirs.get(m.key())).type()));
  }

  static boolean sameShape(Type a, Type b) {
    return switch (a) {
      case ObjectType object -> b instanceof ObjectType other && object.hasShapeOf(other);
      case ListOf list -> b instanceof ListOf other && sameShape(list.element(), other.element());
      case MapOf map -> b instanceof MapOf other && sameShape(map.value(), other.value());
      default -> a.equals(b);
    };
  }

  private Members readMembers() {
    var byKey = new TreeMap<String, Member>();
    if (!isRecursive()) {
      declare(schema, byKey);
      if (schema.isEmbeddedResource()) {
        declare(Schema.of(embeddedFields(byKey)), byKey);
      }
    }
    return index(byKey);
  }

  private static Members index(SortedMap<String, Member> byKey) {
    var byName = new HashMap<String, Member>();
    byKey.values().stream().filter(ObjectType::isReachable).forEach(m -> byName.put(m.name(), m));
    return new Members(new LinkedHashMap<>(byKey), byName);
  }

  private void declare(Schema object, Map<String, Member> byKey) {
    for (String key : object.propertyNames()) {
      Optional<Type> type = object.property(key).flatMap(origin.field(schema, key)::typeOf);
      byKey.put(key, new Member(key, escape(key), type.orElse(Scalar.DYN), type.isEmpty()));
    }
  }

  private static ObjectNode embeddedFields(Map<String, Member> declared) {
    ObjectNode fields = Schemas.objectOfStrings("apiVersion", "kind");
    Member metadata = declared.get("metadata");
    if (metadata == null
        || !(metadata.type() instanceof ObjectType own)
        || own.find("name") == null) {
      fields
          .withObjectProperty("properties")
          .set("metadata", Schemas.objectOfStrings("name", "generateName"));
    }
    return fields;
  }

  private boolean isRecursive() {
    return origin.enclosing().stream().anyMatch(this::hasSchema);
  }

  @SuppressWarnings("ReferenceEquality") // Comparing two large schemas by value would be slow.
  private boolean hasSchema(Schema other) {
    return schema.json() == other.json();
  }

  private static boolean isReachable(Member member) {
    return REACHABLE.matcher(member.key()).matches();
  }

  private static String escape(String key) {
    return RESERVED.contains(key)
        ? "__" + key + "__"
        : key.replace("__", "__underscores__")
            .replace(".", "__dot__")
            .replace("-", "__dash__")
            .replace("/", "__slash__");
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof ObjectType that && path().equals(that.path()) && hasSchema(that.schema);
  }

  @Override
  public int hashCode() {
    return path().hashCode();
  }

  @Override
  public String toString() {
    return equals(CONDITION) ? path() : "object(" + path() + ")";
  }
}
