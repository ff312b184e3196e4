package dev.jackdaw.kube.cache;

import dev.jackdaw.core.document.Footprint;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.JsonDecoder;
import dev.jackdaw.core.document.Metadata;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonPointer;
import tools.jackson.core.JsonToken;
import tools.jackson.core.filter.FilteringParserDelegate;
import tools.jackson.core.filter.JsonPointerBasedFilter;
import tools.jackson.core.filter.TokenFilter;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** One version of one object, reduced and held as packed JSON, which is far smaller than a tree. */
final class Entry {
  final String key;
  final String uid;
  final long version;
  final String indexKey;

  /** The heap that the whole object takes once it is parsed. */
  final long footprint;

  /** The whole object, unless it has a {@link #body}. */
  final StoredJson json;

  /** The budget that this entry counts against. Null if the object is always kept whole. */
  private final @Nullable LargeObjects largeObjects;

  /** The full JSON of a large object. Null once it has been evicted. */
  private volatile @Nullable StoredJson body;

  /** Takes ownership of the tree, which the options may modify. */
  Entry(ObjectNode object, Informer.Options options) {
    key = keyOf(object);
    uid = Metadata.of(object).uid();
    version = version(Metadata.of(object).resourceVersion());
    ObjectNode reduced = options.reduce().apply(object);
    indexKey = options.indexKey().apply(reduced).intern(); // All of an owner's children have it.
    footprint = Footprint.of(reduced);
    byte[] whole = Json.mapper().writeValueAsBytes(reduced);
    largeObjects =
        whole.length > LargeObjects.THRESHOLD ? options.largeObjects().orElse(null) : null;
    StoredJson packed = pack(reduced, whole);
    json = largeObjects == null ? packed : pack(outline(reduced));
    keepBody(packed);
  }

  static StoredJson pack(ObjectNode object) {
    return pack(object, Json.mapper().writeValueAsBytes(object));
  }

  private static StoredJson pack(ObjectNode object, byte[] json) {
    return json.length > LargeObjects.THRESHOLD
        ? SplitJson.of(object, json)
        : PackedJson.of(object, json);
  }

  static String keyOf(ObjectNode object) {
    JsonNode metadata = object.path("metadata");
    return key(Json.text(metadata.path("namespace")), Json.text(metadata.path("name")));
  }

  /** Keys sort in the same order as the server's storage keys. */
  static String key(String namespace, String name) {
    return namespace + "/" + name;
  }

  /** Zero for an extension server whose versions are not numbers, and so have no order. */
  static long version(String resourceVersion) {
    try {
      return Long.parseLong(resourceVersion);
    } catch (NumberFormatException _) {
      return 0;
    }
  }

  boolean isSameVersionAs(Entry other) {
    return version == other.version && uid.equals(other.uid);
  }

  /** The same resourceVersion can have different content after its CRD has changed. */
  boolean hasSameContentAs(Entry other) {
    StoredJson mine = wholeJson();
    StoredJson theirs = other.wholeJson();
    return mine != null
        && theirs != null
        && (mine.equals(theirs) || parse(mine).equals(parse(theirs)));
  }

  /** The string at this pointer, or an empty one. Stops parsing there, and builds no tree. */
  String text(JsonPointer place) {
    return JsonDecoder.read(
        json.json(),
        whole -> {
          var parser =
              new FilteringParserDelegate(
                  whole,
                  new JsonPointerBasedFilter(place),
                  TokenFilter.Inclusion.ONLY_INCLUDE_ALL,
                  false);
          return parser.nextToken() == JsonToken.VALUE_STRING ? parser.getString() : "";
        });
  }

  /** For one of the {@link LargeObjects}, this is only the {@link #outline}. */
  ObjectNode tree() {
    return parse(json);
  }

  /** The full object, or empty if it has been evicted. */
  Optional<ObjectNode> whole() {
    StoredJson whole = wholeJson();
    if (whole == null) {
      return Optional.empty();
    }
    if (largeObjects != null) {
      largeObjects.used(this, whole);
    }
    return Optional.of(parse(whole));
  }

  void keepBody(StoredJson whole) {
    if (largeObjects != null) {
      body = whole;
      largeObjects.used(this, whole);
    }
  }

  /** Call it when the store drops the entry. Whoever still holds the entry can go on reading it. */
  void releaseBudget() {
    StoredJson kept = body;
    if (largeObjects != null && kept != null) {
      largeObjects.free(this, kept);
    }
  }

  void dropBody() {
    body = null;
  }

  private @Nullable StoredJson wholeJson() {
    return largeObjects == null ? json : body;
  }

  private static ObjectNode parse(StoredJson packed) {
    return (ObjectNode) Json.parse(packed.json());
  }

  /** The fields that identify the object and its owner, which are never evicted. */
  private static ObjectNode outline(ObjectNode object) {
    ObjectNode outline = Json.object().setAll(object).retain("apiVersion", "kind");
    ObjectNode metadata = outline.putObject("metadata");
    object.path("metadata").forEachEntry(metadata::set);
    metadata.remove(List.of("annotations", "managedFields"));
    for (JsonNode manager : object.at("/metadata/managedFields")) {
      metadata
          .withArrayProperty("managedFields")
          .addObject()
          .put("manager", Json.text(manager.path("manager")));
    }
    return outline;
  }
}
