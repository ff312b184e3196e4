package dev.jackdaw.core.definition;

import dev.jackdaw.core.cel.CelSource;
import dev.jackdaw.core.definition.DefinitionSpec.Resource;
import dev.jackdaw.core.diagnostic.Code;
import dev.jackdaw.core.diagnostic.Findings;
import dev.jackdaw.core.document.FieldPath;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Place;
import dev.jackdaw.core.graph.Node.Form;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Objects of a collection differ in name or namespace only if every iterator goes into them. */
final class CollectionNames {
  private CollectionNames() {}

  static void check(ParsedResource resource, Names names, Findings findings) {
    Resource declared = resource.declared();
    if ((declared.form() != Form.COLLECTION && declared.form() != Form.PATCH_COLLECTION)
        || !declared.manifest().path("metadata").isObject()) {
      return;
    }
    boolean namespaced = resource.kind().map(kind -> kind.type().namespaced()).orElse(true);
    FieldPath metadata = declared.manifestPath().key("metadata");
    var missing = new ArrayList<>(declared.iterators());
    missing.removeAll(names.refused());
    // Objects of different kinds may share a name.
    resource.holes().stream()
        .map(TemplateWalk.Hole::source)
        .filter(
            hole ->
                declared.form() == Form.COLLECTION
                    && hole.path().equals(declared.manifestPath().key("kind")))
        .forEach(hole -> hole.mentions().forEach(mention -> missing.remove(mention.name())));
    for (String key : namespaced ? List.of("name", "namespace") : List.of("name")) {
      Optional<CelSource> source =
          resource.holes().stream()
              .map(TemplateWalk.Hole::source)
              .filter(hole -> hole.path().equals(metadata.key(key)))
              .findAny();
      String text = Json.text(declared.manifest().path("metadata").path(key));
      if (source.isEmpty() && CelSource.hasExpression(text)) {
        return; // It has been reported, and may well be meant to hold the iterators.
      }
      source.ifPresent(s -> s.mentions().forEach(mention -> missing.remove(mention.name())));
      source.ifPresent(s -> missing.removeAll(s.possibleIterators()));
    }
    if (!missing.isEmpty()) {
      boolean named = declared.manifest().path("metadata").has("name");
      findings.error(
          Code.INVALID_RESOURCE,
          named ? new Place.Value(metadata.key("name")) : new Place.Key(metadata),
          "the name must use every forEach variable, so that each object gets its own name; it does not use [%s]"
              .formatted(String.join(" ", missing)));
    }
  }
}
