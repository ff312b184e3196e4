package dev.jackdaw.controller.definition;

import dev.jackdaw.controller.revision.Revisions;
import dev.jackdaw.core.definition.Compiler;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.revision.Revision;
import dev.jackdaw.core.schema.ApiKind;
import dev.jackdaw.core.simpleschema.Imports;
import dev.jackdaw.kube.cache.Informer;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import tools.jackson.databind.JsonNode;

/** Finds the specs that definitions use as types, and knows whom a change to one concerns. */
final class ImportedSchemas {
  /** What a definition has for those that import it. */
  private record Offer(JsonNode spec, boolean isAccepted) {}

  private final Informer definitions;
  private final Revisions revisions;

  /** By importer, then by the name that it asked for: what it found. */
  private final Map<String, Map<String, Optional<Offer>>> seen = new ConcurrentHashMap<>();

  private final Dependents<String> importers = new Dependents<>();

  ImportedSchemas(Informer definitions, Revisions revisions) {
    this.definitions = definitions;
    this.revisions = revisions;
  }

  Imports of(JsonNode definition) {
    String importer = Metadata.of(definition).name();
    var found = new ConcurrentHashMap<String, Optional<Offer>>();
    importers.forget(importer);
    seen.put(importer, found);
    return Imports.of(
        definition,
        name -> {
          // Noted before it is read, so that no change is missed.
          found.put(name, Optional.empty());
          importers.add(importer, name);
          Optional<Offer> offer = offerOf(name);
          found.put(name, offer);
          return offer.map(it -> schemaFor(definition, name, it));
        });
  }

  /**
   * While an edit of the other definition has not been accepted, the importer keeps what it has, or
   * else takes what was last accepted, so that a refused edit does not reach its CRD. It cannot
   * wait for a definition that nests it, which may need that CRD to change first.
   */
  private JsonNode schemaFor(JsonNode importer, String name, Offer offer) {
    JsonNode schema = offer.spec().path("schema");
    return offer.isAccepted() || nests(offer.spec(), importer)
        ? schema
        : newest(Metadata.of(importer).name())
            .flatMap(revision -> revision.imports().schemaOf(name))
            .or(() -> newest(name).map(revision -> revision.spec().path("schema")))
            .orElse(schema);
  }

  private static boolean nests(JsonNode spec, JsonNode definition) {
    Set<ApiKind> used = Compiler.kindsUsedBy(Json.object().set("spec", spec));
    return Compiler.typeDeclaredBy(definition)
        .filter(type -> used.contains(type.kind()))
        .isPresent();
  }

  /** Call after each reconcile of the definition, since its own writes raise no event. */
  void wakeImportersOf(String name, Consumer<String> wake) {
    List<String> concerned = importers.of(name);
    if (concerned.isEmpty()) {
      return;
    }
    Optional<Offer> offer = offerOf(name);
    for (String importer : concerned) {
      Map<String, Optional<Offer>> found = seen.getOrDefault(importer, Map.of());
      if (found.containsKey(name) && !offer.equals(found.get(name))) {
        wake.accept(importer);
      }
    }
  }

  void forget(String importer) {
    importers.forget(importer);
    seen.remove(importer);
  }

  private Optional<Offer> offerOf(String name) {
    return definitions
        .get("", name)
        .map(definition -> definition.path("spec"))
        .map(
            spec ->
                new Offer(spec, newest(name).filter(revision -> revision.holds(spec)).isPresent()));
  }

  private Optional<Revision> newest(String definition) {
    return revisions.of(definition).stream().findFirst();
  }
}
