package dev.jackdaw.core.child;

import com.google.common.collect.Sets;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.schema.GroupKind;
import dev.jackdaw.core.schema.KroNames;
import dev.jackdaw.core.schema.ObjectRef;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

/**
 * Where an instance's children may be, as recorded on the instance. It alone guides deletion, so an
 * entry is written before its object and removed after it.
 *
 * @param namespaces those other than the instance's own
 */
public record Inventory(Set<GroupKind> kinds, Set<String> namespaces) {
  public static final Inventory EMPTY = new Inventory(Set.of(), Set.of());
  public static final String MANAGER = "kro.run/applyset-parent";

  public static final String ID = "applyset.kubernetes.io/id";
  private static final String TOOLING = "applyset.kubernetes.io/tooling";
  private static final String KINDS = "applyset.kubernetes.io/contains-group-kinds";
  private static final String NAMESPACES = "applyset.kubernetes.io/additional-namespaces";
  private static final String HASH = "internal.kro.run/applyset-inventory-hash";
  static final List<String> ANNOTATIONS = List.of(TOOLING, KINDS, NAMESPACES, HASH);

  // kro refuses to finish deleting an instance whose tooling names anything else.
  private static final String TOOL = "kro/";

  public Inventory {
    kinds = Set.copyOf(kinds);
    namespaces = Set.copyOf(namespaces);
  }

  /** The smallest inventory of this instance that covers these children. */
  public static Inventory covering(Collection<ObjectRef.Identity> children, ObjectRef instance) {
    return new Inventory(
        children.stream().map(ObjectRef.Identity::kind).collect(Collectors.toSet()),
        children.stream()
            .map(ObjectRef.Identity::namespace)
            .filter(namespace -> !namespace.isEmpty() && !namespace.equals(instance.namespace()))
            .collect(Collectors.toSet()));
  }

  /** Whatever the instance lists, whether or not the record as a whole is valid. */
  public static Inventory listedOn(Metadata instance) {
    Stream<String> kinds = entries(instance, KINDS).filter(entry -> !entry.isEmpty());
    Stream<String> namespaces = entries(instance, NAMESPACES).filter(entry -> !entry.isEmpty());
    return new Inventory(
        kinds.map(GroupKind::parse).collect(Collectors.toSet()),
        namespaces.collect(Collectors.toSet()));
  }

  public static boolean isAbsentFrom(Metadata instance) {
    return !instance.labels().has(ID)
        && ANNOTATIONS.stream().noneMatch(instance.annotations()::has);
  }

  /** Why the record on this instance cannot be trusted, if it cannot. */
  public static Optional<String> flaw(ObjectRef ref, Metadata instance) {
    String id = ApplySet.idOf(ref);
    if (!instance.label(ID).equals(id)) {
      return Optional.of("the label %s must be %s".formatted(ID, id));
    }
    if (!instance.annotation(TOOLING).startsWith(TOOL)) {
      return Optional.of("the annotation %s must start with %s".formatted(TOOLING, TOOL));
    }
    for (String list : List.of(KINDS, NAMESPACES)) {
      if (!instance.annotations().has(list) || entries(instance, list).anyMatch(String::isEmpty)) {
        return Optional.of("the annotation %s is missing or has an empty entry".formatted(list));
      }
    }
    if (instance.annotations().has(HASH)
        && !instance.annotation(HASH).equals(listedOn(instance).hash(id))) {
      return Optional.of(
          "the lists were edited: check %s and %s, then remove the annotation %s"
              .formatted(KINDS, NAMESPACES, HASH));
    }
    return Optional.empty();
  }

  /** Whether the instance holds a complete and valid record, which needs no rewriting. */
  public static boolean isSoundOn(ObjectRef ref, Metadata instance) {
    return instance.annotations().has(HASH) && flaw(ref, instance).isEmpty();
  }

  public List<GroupKind> sortedKinds() {
    return kinds.stream().sorted(Comparator.comparing(GroupKind::toString)).toList();
  }

  /** Whether the object is in a namespace where this instance may have children. */
  public boolean reaches(ObjectRef object, ObjectRef instance) {
    return reaches(object.namespace(), instance);
  }

  public boolean reaches(String namespace, ObjectRef instance) {
    return namespace.isEmpty()
        || namespace.equals(instance.namespace())
        || namespaces.contains(namespace);
  }

  public boolean covers(Inventory other) {
    return kinds.containsAll(other.kinds) && namespaces.containsAll(other.namespaces);
  }

  public Inventory with(Inventory other) {
    return new Inventory(Sets.union(kinds, other.kinds), Sets.union(namespaces, other.namespaces));
  }

  /** The label and annotations that record this inventory on the instance. */
  public ObjectNode toMetadata(ObjectRef ref, Metadata instance) {
    String id = ApplySet.idOf(ref);
    String tooling = instance.annotation(TOOLING);
    ObjectNode metadata = Json.object();
    metadata.putObject("labels").put(ID, id);
    metadata
        .putObject("annotations")
        .put(TOOLING, tooling.startsWith(TOOL) ? tooling : TOOL + KroNames.RELEASE)
        .put(KINDS, joined(kinds))
        .put(NAMESPACES, joined(namespaces))
        .put(HASH, hash(id));
    return metadata;
  }

  private String hash(String id) {
    return "sha256:" + Digest.base64(String.join("\0", id, joined(kinds), joined(namespaces)));
  }

  private static String joined(Set<?> entries) {
    return entries.stream().map(Object::toString).sorted().collect(Collectors.joining(","));
  }

  private static Stream<String> entries(Metadata instance, String annotation) {
    String list = instance.annotation(annotation);
    return list.isEmpty() ? Stream.of() : Arrays.stream(list.split(",", -1)).map(String::strip);
  }
}
