package dev.jackdaw.crossplane.model;

import dev.jackdaw.core.diagnostic.Code;
import dev.jackdaw.core.diagnostic.Diagnostic;
import dev.jackdaw.core.diagnostic.Findings;
import dev.jackdaw.core.document.FieldPath;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.document.Place;
import dev.jackdaw.core.schema.ApiKind;
import dev.jackdaw.core.schema.ResourceType;
import dev.jackdaw.core.schema.Schema;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A CompositeResourceDefinition. */
public record Xrd(JsonNode object) {
  public static final String FINALIZER = "defined.apiextensions.crossplane.io";

  private static final FieldPath SPEC = FieldPath.of("spec");
  private static final List<String> TYPES =
      List.of("object", "array", "string", "integer", "number", "boolean");

  public String name() {
    return Metadata.of(object).name();
  }

  public JsonNode spec() {
    return object.path("spec");
  }

  /** How its XRs are addressed, at the version that is composed. */
  public ResourceType type() {
    String version =
        referenceable().stream().findFirst().map(one -> Json.text(one.path("name"))).orElse("");
    return new ResourceType(
        new ApiKind(Json.text(spec().path("group")), version, Json.text(spec().at("/names/kind"))),
        Json.text(spec().at("/names/plural")),
        scope().equals("Namespaced"));
  }

  /** That of its XRs, without the engine's own fields, at the version that is composed. */
  public Schema schema() {
    return Schema.of(
        referenceable().stream()
            .findFirst()
            .map(one -> one.at("/schema/openAPIV3Schema"))
            .orElse(Json.object()));
  }

  /** By their names, in order. */
  public Map<String, JsonNode> versions() {
    var versions = new LinkedHashMap<String, JsonNode>();
    spec().path("versions").forEach(one -> versions.putIfAbsent(Json.text(one.path("name")), one));
    return versions;
  }

  public boolean serves(String version) {
    return versions().getOrDefault(version, Json.object()).path("served").booleanValue(false);
  }

  /** Whether its XRs can be the owners of Namespaces, and are this engine's to reconcile. */
  public boolean mayOwnNamespaces() {
    return legacy().isEmpty() && !type().namespaced();
  }

  /** The legacy feature that it uses, if any. Only Crossplane supports those. */
  public Optional<Diagnostic> legacy() {
    if (spec().has("claimNames")) {
      return Optional.of(
          new Diagnostic(
                  Code.INVALID_VALUE,
                  new Place.Key(SPEC.key("claimNames")),
                  "claims are not supported")
              .withHint(
                  "use `apiextensions.crossplane.io/v2` with `scope: Namespaced`, and create the XR in place of the claim"));
    }
    if (!scope().equals("LegacyCluster")) {
      return Optional.empty();
    }
    return Optional.of(
        new Diagnostic(
                Code.INVALID_VALUE,
                new Place.Value(
                    spec().has("scope") ? SPEC.key("scope") : FieldPath.of("apiVersion")),
                "the scope LegacyCluster, which is v1's default, is not supported")
            .withHint(
                "use `apiextensions.crossplane.io/v2`, with `scope: Namespaced` or `Cluster`"));
  }

  /** Mistakes that the XRD's own schema allows, but from which no CRD can be made. */
  public List<Diagnostic> mistakes() {
    var findings = new Findings();
    if (!name().equals(type().resource())) {
      findings.error(
          Code.INVALID_NAME,
          new Place.Value(FieldPath.of("metadata", "name")),
          "an XRD must be named `<plural>.<group>`, so `%s`".formatted(type().resource()));
    }
    for (String form : List.of("plural", "singular")) {
      if (!spec().path("names").path(form).stringValue("a").matches("[a-z]([-a-z0-9]*[a-z0-9])?")) {
        findings.error(
            Code.INVALID_NAME,
            new Place.Value(SPEC.key("names").key(form)),
            "the %s must be in lower case".formatted(form));
      }
    }
    if (referenceable().size() != 1
        || !referenceable().getFirst().path("served").booleanValue(false)) {
      findings.error(
          Code.INVALID_VALUE,
          new Place.Key(SPEC.key("versions")),
          "exactly one version must be referenceable, and it must be served");
    }
    for (int i = 0; i < spec().path("versions").size(); i++) {
      checkTypes(SPEC.key("versions").index(i).key("schema").key("openAPIV3Schema"), findings);
      if (!spec().path("versions").path(i).at("/schema/openAPIV3Schema").isObject()) {
        findings.error(
            Code.MISSING_FIELD,
            new Place.Value(SPEC.key("versions").index(i).key("name")),
            "this version has no `schema.openAPIV3Schema`");
      }
    }
    return findings.errors();
  }

  private void checkTypes(FieldPath at, Findings findings) {
    JsonNode schema = at.in(object);
    if (schema.has("type") && !TYPES.contains(Json.text(schema.path("type")))) {
      findings.error(
          Code.UNKNOWN_TYPE,
          new Place.Value(at.key("type")),
          "a type must be one of " + String.join(", ", TYPES));
    }
    schema
        .path("properties")
        .propertyNames()
        .forEach(name -> checkTypes(at.key("properties").key(name), findings));
    Stream.of("items", "additionalProperties")
        .filter(schema::has)
        .forEach(key -> checkTypes(at.key(key), findings));
  }

  public ObjectNode crd() {
    return XrCrd.of(this);
  }

  private String scope() {
    return spec()
        .path("scope")
        .stringValue(ApiKind.of(object).version().equals("v1") ? "LegacyCluster" : "Namespaced");
  }

  private List<JsonNode> referenceable() {
    return spec()
        .path("versions")
        .valueStream()
        .filter(version -> version.path("referenceable").booleanValue(false))
        .toList();
  }
}
