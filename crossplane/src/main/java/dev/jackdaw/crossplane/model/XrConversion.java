package dev.jackdaw.crossplane.model;

import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.schema.ApiKind;
import dev.jackdaw.core.schema.Defaults;
import dev.jackdaw.core.schema.Schema;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Reads an XR as another version of its kind, as the API server does. Only the tools need it. */
public record XrConversion(Xrd xrd) {
  /** Why the XR cannot be given the version that is composed, if it cannot. */
  public Optional<String> obstacleFor(JsonNode xr) {
    String from = ApiKind.of(xr).version();
    String to = xrd.type().kind().version();
    return !from.equals(to) && Json.text(xrd.spec().at("/conversion/strategy")).equals("Webhook")
        ? Optional.of(
            "it is composed as %s, and only its XRD's webhook can convert it from %s"
                .formatted(to, from))
        : Optional.empty();
  }

  public ObjectNode asComposed(ObjectNode xr) {
    return as(xrd.type().kind(), xr);
  }

  /** With no webhook, a field keeps its place, and is lost if the version does not declare it. */
  public ObjectNode as(ApiKind version, ObjectNode xr) {
    if (ApiKind.of(xr).equals(version)) {
      return xr;
    }
    ObjectNode converted = xr.deepCopy().put("apiVersion", version.apiVersion());
    for (JsonNode declared : xrd.crd().at("/spec/versions")) {
      if (Json.text(declared.path("name")).equals(version.version())) {
        Schema schema = Schema.of(declared.at("/schema/openAPIV3Schema"));
        for (String part : List.of("spec", "status")) {
          schema.property(part).ifPresent(own -> dropUnknownFields(converted.path(part), own));
        }
        Defaults.apply(converted, schema);
      }
    }
    return converted;
  }

  /** Prunes in place, as the API server does. */
  public static void dropUnknownFields(JsonNode value, Schema schema) {
    if (value instanceof ObjectNode object) {
      boolean isOpen =
          schema.preservesUnknownFields()
              || schema.isEmbeddedResource()
              || schema.json().path("additionalProperties").booleanValue(false);
      for (String name : List.copyOf(object.propertyNames())) {
        Optional<Schema> field = schema.field(name);
        if (field.isPresent()) {
          dropUnknownFields(object.path(name), field.get());
        } else if (!isOpen) {
          object.remove(name);
        }
      }
    } else if (value.isArray()) {
      schema.items().ifPresent(items -> value.forEach(item -> dropUnknownFields(item, items)));
    }
  }
}
