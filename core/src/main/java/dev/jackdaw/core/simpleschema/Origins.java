package dev.jackdaw.core.simpleschema;

import dev.jackdaw.core.diagnostic.Findings;
import dev.jackdaw.core.document.FieldPath;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Place;
import dev.jackdaw.core.schema.Schemas;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/** Leads from a keyword that {@link SimpleSchema#toOpenApi} wrote back to the marker behind it. */
public record Origins(JsonNode schema, FieldPath schemaPath) {

  /** The marker behind a place in {@code expanded}, or the field if no marker is. */
  public Place of(Place place, JsonNode expanded) {
    List<FieldPath.Step> steps = place.path().steps();
    Field field = new Field(schemaPath.key("spec"), schema.path("spec"));
    // The declarations that apply at the level reached, from the place of use to its last alias.
    var declarations = new ArrayList<Declaration>();
    int containers = 0;
    for (int next = 0; next < steps.size(); next++) {
      while (containers == 0 && field.value().isString()) {
        var declaration = new Declaration(field.value().stringValue(), field.path());
        if (declarations.contains(declaration)) {
          break; // A type that contains itself.
        }
        declarations.add(declaration);
        Optional<TypeExpression> type = TypeExpression.parse(declaration, new Findings());
        containers = type.map(t -> t.containers().size()).orElse(0);
        field = custom(type.map(TypeExpression::name).orElse(""), field);
      }
      switch (nameOf(steps.get(next))) {
        case "items", "additionalProperties" -> containers--;
        case "properties" -> {
          if (!field.value().isObject()) { // The type is not declared here.
            return new Place.Key(field.path());
          }
          field = field.child(nameOf(steps.get(++next)));
        }
        default -> {
          String keyword = nameOf(steps.get(next));
          return marker(declarations, keyword, Json.text(place.path().in(expanded)))
              .orElse(new Place.Key(field.path()));
        }
      }
      declarations.clear();
    }
    return new Place.Key(field.path());
  }

  /** A value of {@code spec} or {@code types}, and where it is in the definition. */
  private record Field(FieldPath path, JsonNode value) {
    Field child(String name) {
      return new Field(path.key(name), value.path(name));
    }
  }

  private Field custom(String name, Field user) {
    return SimpleSchema.BUILT_IN.containsKey(name) || !schema.path("types").has(name)
        ? new Field(user.path(), Json.NODES.missingNode())
        : new Field(schemaPath.key("types"), schema.path("types")).child(name);
  }

  private static Optional<Place> marker(
      List<Declaration> declarations, String keyword, String value) {
    for (Declaration declaration : declarations) {
      for (Marker marker : MarkerParser.parse(declaration, new Findings()).reversed()) {
        if (gives(marker, keyword, value)) {
          return Optional.of(marker.at());
        }
      }
    }
    return Optional.empty();
  }

  private static boolean gives(Marker marker, String keyword, String value) {
    return switch (marker.key()) {
      case "validation" ->
          keyword.equals("x-kubernetes-validations") && marker.value().equals(value);
      case "immutable" ->
          keyword.equals("x-kubernetes-validations") && value.equals("self == oldSelf");
      case "listType", "uniqueItems" -> keyword.equals(Schemas.LIST_TYPE);
      case "listMapKey" -> keyword.equals(Schemas.LIST_MAP_KEYS) && marker.value().equals(value);
      default -> marker.key().equals(keyword);
    };
  }

  private static String nameOf(FieldPath.Step step) {
    return step instanceof FieldPath.Key(var name) ? name : "";
  }
}
