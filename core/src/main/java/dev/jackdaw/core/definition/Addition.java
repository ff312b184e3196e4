package dev.jackdaw.core.definition;

import dev.jackdaw.core.document.FieldPath;
import dev.jackdaw.core.document.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/**
 * A use of something that Jackdaw adds to kro's definitions.
 *
 * @param resource the id of the resource that it is on, or the empty string
 * @param underKro what kro would do instead; empty if the value asks for what kro does anyway
 */
public record Addition(FieldPath path, String resource, String field, Optional<String> underKro) {
  /** The annotation that lets a deleted definition go while it has instances. */
  public static final String ABANDON = "jackdaw.dev/abandon-instances";

  /** The heading under which the manual lists them. */
  public static final String TOPIC = "Additions";

  public static final String OWN_ACCOUNT =
      "read and write children and references with its own account";

  /** Those of a definition, in the order of its parts. Takes any input. */
  public static List<Addition> in(JsonNode rgd) {
    var found = new ArrayList<Addition>();
    FieldPath annotation = FieldPath.of("metadata", "annotations", ABANDON);
    if (annotation.in(rgd).isString()) {
      found.add(new Addition(annotation, "", ABANDON, Optional.empty()));
    }
    JsonNode spec = rgd.path("spec");
    for (String field : List.of(AccountFields.NAME, AccountFields.NAMESPACE)) {
      if (spec.hasNonNull(field)) {
        found.add(
            new Addition(
                FieldPath.of("spec", field), "", field, underKro(field, spec.path(field))));
      }
    }
    for (int i = 0; i < spec.path("resources").size(); i++) {
      FieldPath path = Definition.RESOURCES.index(i);
      JsonNode resource = path.in(rgd);
      for (String field : ResourcePolicies.FIELDS) {
        if (resource.hasNonNull(field)) {
          String id = Json.text(resource.path("id"));
          found.add(
              new Addition(path.key(field), id, field, underKro(field, resource.path(field))));
        }
      }
    }
    return List.copyOf(found);
  }

  private static Optional<String> underKro(String field, JsonNode value) {
    if (field.equals(AccountFields.NAME)) {
      return Optional.of(OWN_ACCOUNT);
    }
    if (field.equals(ResourcePolicies.IGNORED) && !value.isEmpty()) {
      return Optional.of(
          "reset %s to what the template says".formatted(String.join(", ", Json.texts(value))));
    }
    return Optional.ofNullable(
        switch (field + ": " + Json.text(value)) {
          case "adoptionPolicy: Refuse" -> "take over an existing object of the same name";
          case "deletionPolicy: Orphan" ->
              "delete the object when it is pruned or its instance goes";
          case "updatePolicy: CreateOnly" ->
              "update the object, and create it again if it has gone";
          case "updatePolicy: Recreate" -> "fail on a change to an immutable field";
          default -> null;
        });
  }
}
