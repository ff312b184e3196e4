package dev.jackdaw.core.crd;

import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.schema.Schemas;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * The versions of a generated CRD. The first is the hub, which is stored and which the definition's
 * graph sees. An annotation holds the conversions of the others, so that the CRD alone is enough to
 * convert, and a schema and its conversion change in one write.
 */
public record CrdVersions(JsonNode crd) {
  /** Maps each previous version to its {@code conversion}, or to null if it has none. */
  public static final String ANNOTATION = "jackdaw.dev/previous-versions";

  /** A field of a previous version, set on an instance that cannot be written through it. */
  public static final String INCOMPLETE = "conversionIncomplete";

  /**
   * A field of a previous version, whose keys are the paths that only the conversion data holds.
   */
  public static final String KEPT = "conversionKept";

  /** The fields that a conversion adds to a previous version. */
  public static final List<String> OWN_FIELDS = List.of(INCOMPLETE, KEPT);

  /**
   * A version other than the hub, as a definition declares it.
   *
   * @param declared its item of {@code previousVersions}
   */
  public record Previous(JsonNode declared, JsonNode spec, JsonNode status, ArrayNode rules) {}

  /** A copy of a CRD that has only its hub, with these versions too. */
  public static ObjectNode with(List<Previous> versions, ObjectNode hubOnly) {
    if (versions.isEmpty()) {
      return hubOnly;
    }
    ObjectNode crd = hubOnly.deepCopy();
    ObjectNode conversions = Json.object();
    boolean converts = versions.stream().anyMatch(one -> one.declared().has("conversion"));
    for (Previous previous : versions) {
      ObjectNode version = entry(previous, crd.at("/spec/versions/0"));
      if (converts) {
        refuseWritesWhileIncomplete(version, new CrdVersions(crd).hub());
        version
            .withObject("/schema/openAPIV3Schema/properties")
            .set(
                KEPT,
                Schemas.mapOf(Schemas.typed("boolean"))
                    .put(
                        "description",
                        "The fields that only a newer version has. Leave it as it is"));
      }
      crd.withArray("/spec/versions").add(version);
      conversions.set(Json.text(version.path("name")), previous.declared().get("conversion"));
    }
    crd.withObject("/metadata/annotations").put(ANNOTATION, sorted(conversions).toString());
    return crd;
  }

  public String hub() {
    return Json.text(crd.at("/spec/versions/0/name"));
  }

  /** The hub, and then the others. */
  public List<String> names() {
    return crd.at("/spec/versions").valueStream().map(one -> Json.text(one.path("name"))).toList();
  }

  public List<String> previous() {
    return names().stream().skip(1).toList();
  }

  public boolean isServed(String version) {
    return entry(version).path("served").booleanValue(false);
  }

  /** Whether etcd may still hold an instance at this version. */
  public boolean isStored(String version) {
    return version.equals(hub()) || Json.texts(crd.at("/status/storedVersions")).contains(version);
  }

  /** The version's item of {@code spec.versions}, or a missing node. */
  public JsonNode entry(String version) {
    int index = names().indexOf(version);
    return crd.at("/spec/versions").path(index);
  }

  /** The schema of a whole instance, or a missing node. */
  public JsonNode schema(String version) {
    return entry(version).at("/schema/openAPIV3Schema");
  }

  /** The previous versions that came from a definition, and not from an edit of the CRD. */
  public List<String> declared() {
    JsonNode conversions = conversions();
    return previous().stream().filter(conversions::has).toList();
  }

  /** The version's {@code conversion} as its author wrote it. */
  public Optional<JsonNode> conversion(String version) {
    return conversions().optional(version).filter(JsonNode::isObject);
  }

  /**
   * Whether the API server cannot convert by itself. Ask it of a CRD that has its live status,
   * since a version that is no longer served may still be stored.
   */
  public boolean needsWebhook() {
    return previous().stream()
        .anyMatch(one -> (isServed(one) || isStored(one)) && conversion(one).isPresent());
  }

  private JsonNode conversions() {
    return Metadata.of(crd).jsonAnnotation(ANNOTATION);
  }

  private static ObjectNode entry(Previous previous, JsonNode hub) {
    JsonNode declared = previous.declared();
    ObjectNode version =
        InstanceCrd.version(
            Json.text(declared.path("apiVersion")),
            declared
                .optional("additionalPrinterColumns")
                .orElse(hub.path("additionalPrinterColumns")),
            hub.at("/schema/openAPIV3Schema/properties/metadata").deepCopy(),
            previous.spec(),
            previous.status(),
            previous.rules());
    version.put("served", declared.path("served").booleanValue(true)).put("storage", false);
    InstanceCrd.copyUnlessEmpty(declared, version, List.of("deprecated", "deprecationWarning"));
    return version;
  }

  /** Failing the conversion instead would make the instance, and every list of it, unreadable. */
  private static void refuseWritesWhileIncomplete(ObjectNode version, String hub) {
    ObjectNode root = version.withObject("/schema/openAPIV3Schema");
    root.withObjectProperty("properties")
        .set(
            INCOMPLETE,
            Schemas.typed("boolean")
                .put("description", "Set while this version cannot carry all of the instance"));
    root.withArrayProperty(InstanceRules.KEYWORD)
        .addObject()
        .put("rule", "!has(oldSelf.%s)".formatted(INCOMPLETE))
        .put("message", "this version cannot carry all of the instance, so write it as " + hub);
  }

  /** Whether a rule of a CRD is the one that guards {@link #INCOMPLETE}, and no author's. */
  static boolean isOwnRule(JsonNode validation) {
    return Json.text(validation.path("rule")).equals("!has(oldSelf.%s)".formatted(INCOMPLETE));
  }

  /** A file and the API server give the keys in different orders. */
  private static JsonNode sorted(JsonNode value) {
    if (value.isArray()) {
      return Json.array().addAll(value.valueStream().map(CrdVersions::sorted).toList());
    }
    if (!value.isObject()) {
      return value;
    }
    ObjectNode copy = Json.object();
    value.propertyNames().stream().sorted().forEach(key -> copy.set(key, sorted(value.path(key))));
    return copy;
  }
}
