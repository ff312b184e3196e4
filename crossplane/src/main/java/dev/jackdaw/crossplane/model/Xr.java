package dev.jackdaw.crossplane.model;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.schema.ApiKind;
import dev.jackdaw.core.schema.DnsNames;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.core.schema.ResourceType;
import java.nio.ByteBuffer;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Function;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** A composite resource, and the names that follow from it. */
public record Xr(ObjectNode object) {
  public static final String FINALIZER = "composite.apiextensions.crossplane.io";
  public static final String MANAGER = "apiextensions.crossplane.io/composite";
  public static final String COMPOSED_MANAGERS = "apiextensions.crossplane.io/composed/";
  public static final String LABEL = "crossplane.io/composite";
  public static final String KEY = "crossplane.io/composition-resource-name";

  /** On a composed resource that has lost its label, with the label's value. */
  public static final String LOST_LABEL = "jackdaw.dev/composite";

  private static final int LONGEST_PREFIX = 51;

  /** An item of {@code resourceRefs}. Those of a namespaced XR are all in its namespace. */
  public record Ref(ApiKind kind, String namespace, String name) {}

  public Metadata metadata() {
    return Metadata.of(object);
  }

  /** Empty at cluster scope. */
  public String namespace() {
    return Json.text(object.at("/metadata/namespace"));
  }

  /** {@code spec.crossplane}. */
  public JsonNode machinery() {
    return object.at("/spec/crossplane");
  }

  public String compositionName() {
    return Json.text(machinery().at("/compositionRef/name"));
  }

  /** With its XRD's default revision selector, unless it has a selector or a revision already. */
  public Xr withDefaultSelector(JsonNode xrdSpec) {
    ObjectNode copy = object.deepCopy();
    JsonNode labels = xrdSpec.at("/defaultCompositionRevisionSelector/matchLabels");
    if (labels.isObject()
        && !machinery().has("compositionRevisionSelector")
        && !machinery().has("compositionRevisionRef")) {
      copy.withObject("/spec/crossplane/compositionRevisionSelector").set("matchLabels", labels);
    }
    return new Xr(copy);
  }

  /**
   * With the Composition and revision of an earlier {@code spec.crossplane}, if {@code kubectl
   * replace} has wiped them. A replace wipes the resource references too, whereas a user who
   * removes only a choice wants a new one.
   */
  public Xr withWipedChoices(JsonNode earlier) {
    if (machinery().has("resourceRefs")) {
      return this;
    }
    ObjectNode copy = object.deepCopy();
    ObjectNode machinery = copy.withObject("/spec/crossplane");
    Consumer<String> restore =
        field -> earlier.optional(field).ifPresent(value -> machinery.putIfAbsent(field, value));
    if (machinery.path("compositionSelector").equals(earlier.path("compositionSelector"))) {
      restore.accept("compositionRef");
    }
    if (machinery.path("compositionRef").equals(earlier.path("compositionRef"))) {
      restore.accept("compositionRevisionRef");
    }
    return new Xr(copy);
  }

  public boolean isPaused() {
    return metadata().annotation("crossplane.io/paused").equals("true");
  }

  /** The name of the outermost XR. */
  public String root() {
    return metadata().labels().path(LABEL).stringValue(metadata().name());
  }

  public List<Ref> refs() {
    return machinery()
        .path("resourceRefs")
        .valueStream()
        .map(
            ref ->
                new Ref(
                    ApiKind.of(ref),
                    namespace().isEmpty() ? Json.text(ref.path("namespace")) : namespace(),
                    Json.text(ref.path("name"))))
        .filter(ref -> !ref.name().isEmpty())
        .toList();
  }

  /**
   * Where the objects are that its references name. Whoever may edit an XR may edit its references,
   * so those that lead out of its namespace, or nowhere, are dropped.
   */
  public List<ObjectRef> composed(Function<ApiKind, Optional<ResourceType>> served) {
    var composed = new LinkedHashSet<ObjectRef>();
    for (Ref ref : refs()) {
      ResourceType type = served.apply(ref.kind()).orElse(null);
      if (type != null
          && ref.name().matches("[a-z0-9][-a-z0-9.:]*")
          && (type.namespaced() ? DnsNames.isLabel(ref.namespace()) : namespace().isEmpty())) {
        composed.add(new ObjectRef(type, type.namespaced() ? ref.namespace() : "", ref.name()));
      }
    }
    return List.copyOf(composed);
  }

  /** The {@code resourceRefs} that name these objects. */
  public ArrayNode refsTo(Collection<ObjectRef> composed) {
    ArrayNode refs = Json.array();
    Comparator<ObjectRef> order =
        Comparator.comparing(
            ref ->
                ref.type().kind().apiVersion()
                    + ref.type().kind().kind()
                    + ref.name()
                    + ref.namespace());
    for (ObjectRef ref : composed.stream().sorted(order).toList()) {
      ApiKind kind = ref.type().kind();
      ObjectNode item =
          refs.addObject().put("apiVersion", kind.apiVersion()).put("kind", kind.kind());
      item.put("name", ref.name());
      if (namespace().isEmpty() && !ref.namespace().isEmpty()) {
        item.put("namespace", ref.namespace());
      }
    }
    return refs;
  }

  /** Its present {@code resourceRefs}, with some objects added and others removed. */
  public ArrayNode refsWith(Collection<ObjectRef> added, Collection<ObjectRef> removed) {
    var refs = new LinkedHashSet<JsonNode>();
    machinery().path("resourceRefs").forEach(refs::add);
    refsTo(added).forEach(refs::add);
    refsTo(removed).forEach(refs::remove);
    return Json.array().addAll(refs);
  }

  /** Whether the object itself says that it is this XR's, in a way that a restore keeps. */
  public boolean isNamedBy(JsonNode composed) {
    Metadata other = Metadata.of(composed);
    return other.label(LABEL).equals(root()) || other.annotation(LOST_LABEL).equals(root());
  }

  /** What a restore leaves of a cluster-scoped XR's identity. */
  String kindAndName() {
    return ApiKind.of(object).groupKind() + "/" + metadata().name();
  }

  /** One for each XR, so that a second cannot take an object by applying it. */
  public String composedManager() {
    return COMPOSED_MANAGERS + Sha256.hex(metadata().name() + ApiKind.of(object).groupKind());
  }

  public String generatedName(String prefix, String key) {
    String start = prefix.endsWith("-") ? prefix : prefix + "-";
    return (start.length() > LONGEST_PREFIX ? start.substring(0, LONGEST_PREFIX - 1) + "-" : start)
        + Sha256.hex(metadata().uid() + key).substring(0, 12);
  }

  /** With nothing but its address. */
  public ObjectNode blank() {
    ObjectNode blank = Json.object().setAll(object).retain("apiVersion", "kind");
    blank.putObject("metadata").setAll((ObjectNode) metadata().json()).retain("name", "namespace");
    return blank;
  }

  /**
   * With the UID that {@code crossplane render} gives one that has none, since generated names
   * follow from it.
   */
  @SuppressWarnings("deprecation") // A version 5 UUID is defined by SHA-1.
  public Xr withUid() {
    if (!metadata().uid().isEmpty()) {
      return this;
    }
    ApiKind kind = ApiKind.of(object);
    String name =
        "%s/%s, Kind=%s\0%s\0%s"
            .formatted(kind.group(), kind.version(), kind.kind(), namespace(), metadata().name());
    ByteBuffer hash =
        ByteBuffer.wrap(
            Hashing.sha1()
                .newHasher()
                .putBytes(new byte[16])
                .putString(name, UTF_8)
                .hash()
                .asBytes());
    var uid =
        new UUID(
            (hash.getLong() & ~0xF000L) | 0x5000L, (hash.getLong() & (-1L >>> 2)) | Long.MIN_VALUE);
    ObjectNode copy = object.deepCopy();
    copy.withObjectProperty("metadata").put("uid", uid.toString());
    return new Xr(copy);
  }
}
