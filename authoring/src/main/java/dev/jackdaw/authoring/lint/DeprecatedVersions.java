package dev.jackdaw.authoring.lint;

import dev.jackdaw.authoring.workspace.Problem;
import dev.jackdaw.authoring.workspace.Workspace;
import dev.jackdaw.core.diagnostic.Code;
import dev.jackdaw.core.document.Document;
import dev.jackdaw.core.document.FieldPath;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.schema.ApiKind;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/** Gives the warning that an API server gives for an instance of a deprecated version. */
public final class DeprecatedVersions {
  private DeprecatedVersions() {}

  public static List<Problem> in(Workspace workspace) {
    return workspace.instances().stream()
        .flatMap(one -> of(one.document(), one.definition().document().root()).stream())
        .toList();
  }

  public static Optional<Problem> of(Document instance, JsonNode definition) {
    ApiKind kind = ApiKind.of(instance.root());
    JsonNode schema = definition.at("/spec/schema");
    String hint = "`jackdaw convert` rewrites the file as " + Json.text(schema.path("apiVersion"));
    return schema
        .path("previousVersions")
        .valueStream()
        .filter(version -> Json.text(version.path("apiVersion")).equals(kind.version()))
        .filter(version -> version.path("deprecated").booleanValue(false))
        .findFirst()
        .map(version -> Json.text(version.path("deprecationWarning")))
        .map(own -> kind + " is deprecated" + (own.isEmpty() ? "" : ": " + own))
        .map(
            message ->
                Problem.in(instance, Code.DEPRECATED_VERSION, FieldPath.of("apiVersion"), message)
                    .withHint(hint));
  }
}
