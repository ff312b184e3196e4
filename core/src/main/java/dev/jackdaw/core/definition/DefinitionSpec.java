package dev.jackdaw.core.definition;

import dev.jackdaw.core.cel.CelSource;
import dev.jackdaw.core.crd.Plural;
import dev.jackdaw.core.document.FieldPath;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.graph.Node.Form;
import dev.jackdaw.core.schema.ApiKind;
import dev.jackdaw.core.schema.DnsNames;
import dev.jackdaw.core.schema.ResourceType;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * An admitted spec, with the path of each part. A part that admission reported is absent, and later
 * passes work around it.
 *
 * @param schema the value of {@code spec.schema}
 */
record DefinitionSpec(JsonNode schema, List<Resource> resources) {
  static final FieldPath SCHEMA = FieldPath.of("spec", "schema");
  static final FieldPath RESOURCES = FieldPath.of("spec", "resources");
  static final String DEFAULT_GROUP = "kro.run";
  static final String PLURAL = "plural";
  static final String DEPENDS_ON = "dependsOn";
  static final String OPTIONAL = "optional";

  /** A string of a list or a map. */
  record Entry(String text, FieldPath path) {
    static List<Entry> allOf(JsonNode list, FieldPath path) {
      return IntStream.range(0, list.size())
          .filter(i -> list.path(i).isString())
          .mapToObj(i -> new Entry(list.path(i).stringValue(), path.index(i)))
          .toList();
    }
  }

  /** One entry of {@code forEach}. */
  record Dimension(String iterator, Entry items) {}

  /**
   * One item of {@code spec.resources}, or one node of a Graph.
   *
   * @param manifest its template, reference or def
   * @param level present for a node of a Graph: the id of the nested graph that it is in and a dot,
   *     or else the empty string
   */
  record Resource(
      FieldPath path,
      JsonNode json,
      Form form,
      JsonNode manifest,
      List<Dimension> forEach,
      Optional<String> level) {
    /** Unique in the whole graph, nested graphs included. */
    Optional<String> id() {
      return name().map(level.orElse("")::concat);
    }

    /** The id as it is written. */
    Optional<String> name() {
      return json.path("id").stringValueOpt();
    }

    boolean isInGraph() {
      return level.isPresent();
    }

    boolean hasComputedKind() {
      return isInGraph()
          && !form.isValue()
          && Stream.of("apiVersion", "kind")
              .anyMatch(key -> CelSource.hasExpression(Json.text(manifest.path(key))));
    }

    FieldPath manifestPath() {
      return path.key(isInGraph() && form.isExternal() ? GraphNodes.REF : form.field());
    }

    /** The strings of a list such as {@code readyWhen}. */
    List<Entry> entries(String field) {
      return Entry.allOf(json.path(field), path.key(field));
    }

    boolean isOptional() {
      return json.path("externalRef").path(OPTIONAL).booleanValue(false);
    }

    boolean defersSchema() {
      return form != Form.DEF && json.path(DeferredSchemas.FIELD).booleanValue(false);
    }

    List<String> iterators() {
      return forEach.stream().map(Dimension::iterator).toList();
    }
  }

  static DefinitionSpec of(JsonNode spec) {
    JsonNode resources = spec.path("resources");
    return new DefinitionSpec(
        spec.path("schema"),
        IntStream.range(0, resources.size())
            .mapToObj(i -> resource(resources.path(i), RESOURCES.index(i)))
            .toList());
  }

  List<Resource> deferred() {
    return resources.stream().filter(Resource::defersSchema).toList();
  }

  boolean isNamespaced() {
    return !Json.text(schema.path("scope")).equals("Cluster");
  }

  /** The kind of the instances, if it is well named. */
  Optional<ResourceType> instanceType() {
    String kind = Json.text(schema.path("kind"));
    String version = Json.text(schema.path("apiVersion"));
    if (!Admission.KIND.matcher(kind).matches() || !Admission.VERSION.matcher(version).matches()) {
      return Optional.empty();
    }
    String group = Json.text(schema.path("group"));
    var apiKind = new ApiKind(group.isEmpty() ? DEFAULT_GROUP : group, version, kind);
    // A plural that is refused gives way, so that the kind's instances can still be checked.
    String plural =
        schema
            .path(PLURAL)
            .stringValueOpt()
            .filter(DnsNames::isStrictLabel)
            .orElseGet(() -> Plural.of(kind));
    return Optional.of(new ResourceType(apiKind, plural, isNamespaced()));
  }

  static List<Dimension> dimensionsOf(JsonNode json, FieldPath path) {
    var forEach = new ArrayList<Dimension>();
    for (int i = 0; i < json.path("forEach").size(); i++) {
      for (var entry : json.path("forEach").path(i).properties()) {
        FieldPath at = path.key("forEach").index(i).key(entry.getKey());
        forEach.add(new Dimension(entry.getKey(), new Entry(Json.text(entry.getValue()), at)));
      }
    }
    return List.copyOf(forEach);
  }

  private static Resource resource(JsonNode json, FieldPath path) {
    List<Dimension> forEach = dimensionsOf(json, path);
    JsonNode reference = json.path("externalRef");
    Form form;
    if (json.has(DefCheck.FIELD) && !json.has("template") && reference.isMissingNode()) {
      form = Form.DEF;
    } else if (json.has("template") || reference.isMissingNode()) {
      form = forEach.isEmpty() ? Form.SINGLE : Form.COLLECTION;
    } else {
      form = reference.path("metadata").has("selector") ? Form.EXTERNAL_COLLECTION : Form.EXTERNAL;
    }
    JsonNode manifest = form.isExternal() ? targetOf(reference) : json.path(form.field());
    return new Resource(path, json, form, manifest, forEach, Optional.empty());
  }

  static JsonNode targetOf(JsonNode reference) {
    ObjectNode copy = ((ObjectNode) reference.deepCopy()).without(OPTIONAL);
    if (copy.path("metadata") instanceof ObjectNode metadata
        && Json.text(metadata.path("namespace")).isEmpty()) {
      metadata.remove("namespace");
    }
    return copy;
  }
}
