package dev.jackdaw.core.conversion;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.jackdaw.core.crd.CrdVersions;
import dev.jackdaw.core.crd.KeptFields;
import dev.jackdaw.core.diagnostic.Findings;
import dev.jackdaw.core.document.FieldPath;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.document.Nesting;
import dev.jackdaw.core.graph.RecordAnnotations;
import dev.jackdaw.core.schema.ApiKind;
import dev.jackdaw.core.schema.Defaults;
import dev.jackdaw.core.schema.Schema;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Converts the instances of a generated CRD between any two of its versions, by way of the hub. It
 * needs nothing but the CRD, never fails on an object's content, and does bounded work. Immutable,
 * and safe to share among threads.
 *
 * <p>It fills in no defaults. Server-side apply converts partial objects to find out which fields
 * to remove, and a default would make a removed field look wanted.
 */
public final class Converter {
  /** Maps each version to the {@link Remainder} that a conversion to it restores. */
  public static final String DATA = RecordAnnotations.CONVERSION_DATA;

  /** The API server fails a conversion whose annotations are larger than this. */
  private static final int MAX_ANNOTATION_BYTES = 256 << 10;

  /** Leaves room for the annotations that a write adds. */
  private static final int SPARE_BYTES = 8 << 10;

  private static final int MAX_DATA_DEPTH = 400;

  /**
   * The API server fills in a converted object's defaults later, and that must not look like an
   * edit. So a remainder is for the object with its defaults, and this key has the one for before.
   */
  public static final String UNDEFAULTED = "/undefaulted";

  /** Marks the remainder of the version that was the hub when the data was written. */
  private static final String OF_HUB = "hub";

  /**
   * @param keepsData false if the API server converts this version by itself
   */
  private record Spoke(Mapping toHub, Mapping fromHub, boolean keepsData) {}

  private final String hub;
  private final Map<String, Spoke> spokes;

  /** Everything in the CRD that it was made from. */
  private final JsonNode source;

  private final String mappings;

  private Converter(JsonNode crd, Map<String, Spoke> spokes) {
    this.hub = new CrdVersions(crd).hub();
    this.source = sourceOf(crd);
    this.mappings =
        Remainder.digest(List.of(Metadata.of(crd).annotations().path(CrdVersions.ANNOTATION)));
    this.spokes = spokes;
  }

  /** Takes a stored CRD or a compiled one. It compiles expressions, so keep the result. */
  public static Converter of(JsonNode crd) {
    var versions = new CrdVersions(crd);
    var spokes = new HashMap<String, Spoke>();
    for (String name : versions.declared()) {
      // A field that is kept for an older revision may have lost the type that the author checked.
      Version declaredHub = Version.of(new CrdVersions(KeptFields.without(crd)), versions.hub());
      Schema hub = Version.of(versions, versions.hub()).schema();
      Version old = Version.of(versions, name);
      JsonNode conversion = versions.conversion(name).orElseGet(Json::object);
      List<Assignment> up = compile(conversion.path(ConversionCheck.TO_HUB), old, declaredHub);
      List<Assignment> down = compile(conversion.path(ConversionCheck.FROM_HUB), declaredHub, old);
      spokes.put(
          name,
          new Spoke(
              new Mapping(old.schema(), hub, up),
              new Mapping(hub, old.schema(), down),
              versions.needsWebhook() || versions.conversion(name).isPresent()));
    }
    return new Converter(crd, Map.copyOf(spokes));
  }

  /** Whether {@link #of} would give an equal converter for this CRD. */
  public boolean isOf(JsonNode crd) {
    return source.equals(sourceOf(crd));
  }

  /** A digest that changes whenever an author edits a conversion. */
  public String mappings() {
    return mappings;
  }

  public String hub() {
    return hub;
  }

  /** Takes a bare version, such as {@code v1}. */
  public boolean knows(String version) {
    return version.equals(hub) || spokes.containsKey(version);
  }

  /**
   * The instance at another version. The result may share parts with it. Only {@code apiVersion},
   * the spec, the status, {@link #DATA} and {@link CrdVersions#OWN_FIELDS} differ.
   *
   * @throws IllegalArgumentException unless it {@link #knows} both versions
   */
  public ObjectNode convert(ObjectNode instance, String version) {
    String from = ApiKind.of(instance).version();
    if (from.equals(version)) {
      return instance;
    }
    ObjectNode converted = from.equals(hub) ? instance : byWayOfFormerHub(toHub(instance));
    return version.equals(hub) ? converted : fromHub(converted, version);
  }

  /**
   * The {@code managedFields} of an instance at the hub, with no entry that names another version.
   * Once a version has gone, such an entry would fail every server-side apply.
   */
  public ArrayNode managedFieldsAtHub(JsonNode instance) {
    var entries = new LinkedHashMap<List<JsonNode>, ObjectNode>();
    for (JsonNode stored : instance.at("/metadata/managedFields")) {
      ObjectNode entry = Json.fieldsOf(stored.deepCopy());
      String version = ApiKind.of(entry).version();
      if (!version.equals(hub)) {
        Spoke spoke = spokes.get(version);
        if (spoke != null) {
          Mapping toHub = spoke.toHub();
          entry.set(
              "fieldsV1",
              FieldSets.mapped(entry.path("fieldsV1"), toHub.assignments(), instance, toHub.to()));
        }
        entry.set("apiVersion", instance.path("apiVersion"));
      }
      // A manager that updates has an entry for each version that it has used.
      ObjectNode first =
          entries.putIfAbsent(
              Stream.of("manager", "operation", "subresource").map(entry::path).toList(), entry);
      if (first != null) {
        FieldSets.addTo(first.withObjectProperty("fieldsV1"), entry.path("fieldsV1"));
      }
    }
    return Json.array().addAll(entries.values());
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Converter converter && source.equals(converter.source);
  }

  @Override
  public int hashCode() {
    return mappings.hashCode();
  }

  private static JsonNode sourceOf(JsonNode crd) {
    return Json.array()
        .add(Metadata.of(crd).annotation(CrdVersions.ANNOTATION))
        .add(Metadata.of(crd).annotation(KeptFields.ANNOTATION))
        .add(new CrdVersions(crd).needsWebhook())
        .add(crd.at("/spec/versions"));
  }

  private Spoke spoke(String version) {
    Spoke spoke = spokes.get(version);
    if (spoke == null) {
      throw new IllegalArgumentException("the CRD declares no version " + version);
    }
    return spoke;
  }

  private ObjectNode toHub(ObjectNode instance) {
    Spoke spoke = spoke(ApiKind.of(instance).version());
    return step(instance, hub, spoke.toHub(), spoke.fromHub(), spoke.keepsData());
  }

  private ObjectNode fromHub(ObjectNode instance, String version) {
    Spoke spoke = spoke(version);
    return step(instance, version, spoke.fromHub(), spoke.toHub(), spoke.keepsData());
  }

  /**
   * A client's cache or a backup may hold a copy from before the hub last moved. Its kept values
   * are in the terms of the former hub, so they are restored there and converted from there.
   */
  private ObjectNode byWayOfFormerHub(ObjectNode instance) {
    JsonNode data = dataOf(instance);
    for (String version : data.propertyNames()) {
      if (data.path(version).has(OF_HUB)
          && spokes.containsKey(version)
          && spoke(version).keepsData()) {
        ObjectNode former = fromHub(instance, version);
        var _ = record(dataOf(former).without(List.of(hub, hub + UNDEFAULTED)), former);
        return toHub(former);
      }
    }
    return instance;
  }

  private ObjectNode step(
      ObjectNode source, String version, Mapping forth, Mapping back, boolean keepsData) {
    ApiKind from = ApiKind.of(source);
    ObjectNode result = Json.fieldsOf(source).without(Mapping.SECTIONS);
    result.remove(CrdVersions.OWN_FIELDS);
    result.put("apiVersion", new ApiKind(from.group(), version, from.kind()).apiVersion());
    if (!keepsData) {
      return result.setAll(forth.apply(source));
    }
    ObjectNode data = dataOf(source);
    result.setAll(restored(source, forth, data, version));
    Stream.of(version, from.version()).forEach(one -> data.remove(List.of(one, one + UNDEFAULTED)));

    JsonNode sections = Json.fieldsOf(source).retain(Mapping.SECTIONS);
    JsonNode defaulted = defaulted(result, forth.to());
    var settled = Remainder.of(back, defaulted);
    var fresh = Json.same(defaulted, result) ? settled : Remainder.of(back, result);
    Optional<JsonNode> remainder = settled.patchTo(sections);
    remainder.ifPresent(patch -> data.set(from.version(), patch));
    fresh
        .patchTo(sections)
        .filter(patch -> !remainder.equals(Optional.of(patch)))
        .ifPresent(patch -> data.set(from.version() + UNDEFAULTED, patch));
    if (data.get(hub) instanceof ObjectNode patch) {
      patch.put(OF_HUB, true);
    }
    boolean fits = record(data, result);
    if (!version.equals(hub) && !fits) {
      result.put(CrdVersions.INCOMPLETE, true);
    } else if (!version.equals(hub) && !data.isEmpty()) {
      ObjectNode paths = result.putObject(CrdVersions.KEPT);
      Stream.of(settled, fresh).forEach(one -> KeptPaths.addTo(paths, sections, one.mapped()));
    }
    return result;
  }

  private static ObjectNode restored(
      JsonNode source, Mapping forth, JsonNode data, String version) {
    boolean isUndefaulted =
        data.has(version + UNDEFAULTED) && !Json.same(source, defaulted(source, forth.from()));
    var remainder = Remainder.of(forth, source);
    ObjectNode restored =
        remainder.restore(data.path(isUndefaulted ? version + UNDEFAULTED : version));
    KeptPaths.retainIn(restored, source.path(CrdVersions.KEPT), remainder.mapped());
    return restored;
  }

  private static JsonNode defaulted(JsonNode instance, Schema schema) {
    ObjectNode copy = Json.fieldsOf(instance);
    Mapping.SECTIONS.stream()
        .filter(copy::has)
        .forEach(one -> copy.set(one, copy.get(one).deepCopy()));
    Defaults.apply(copy, schema);
    return copy;
  }

  private static ObjectNode dataOf(JsonNode instance) {
    if (Metadata.of(instance).annotation(DATA).length() > MAX_ANNOTATION_BYTES) {
      return Json.object(); // No API server would have stored it.
    }
    JsonNode data = Metadata.of(instance).jsonAnnotation(DATA);
    return Nesting.exceeds(data, MAX_DATA_DEPTH) ? Json.object() : Json.fieldsOf(data);
  }

  /** False if the annotations have no room for the data, which is then left out. */
  private static boolean record(ObjectNode data, ObjectNode instance) {
    JsonNode before = Metadata.of(instance).annotations();
    if (data.isEmpty() && !before.has(DATA)) {
      return true;
    }
    ObjectNode annotations = Json.fieldsOf(before).without(DATA);
    boolean fits = data.isEmpty();
    if (!fits && !Nesting.exceeds(data, MAX_DATA_DEPTH)) {
      annotations.put(DATA, data.toString());
      fits = bytesIn(annotations) <= MAX_ANNOTATION_BYTES - SPARE_BYTES;
      if (!fits) {
        annotations.remove(DATA);
      }
    }
    ObjectNode metadata = Json.fieldsOf(instance.path("metadata")).set("annotations", annotations);
    instance.set("metadata", annotations.isEmpty() ? metadata.without("annotations") : metadata);
    return fits;
  }

  private static long bytesIn(JsonNode annotations) {
    return annotations
        .propertyStream()
        .mapToLong(one -> one.getKey().length() + Json.text(one.getValue()).getBytes(UTF_8).length)
        .sum();
  }

  /** The compiler has checked it. Should a field no longer check, its source stays in the data. */
  private static List<Assignment> compile(JsonNode template, Version from, Version to) {
    return MappingCheck.of(template, FieldPath.of("spec"), from, to, _ -> true, new Findings());
  }
}
