package dev.jackdaw.core.definition;

import dev.jackdaw.core.definition.DefinitionSpec.Resource;
import dev.jackdaw.core.diagnostic.Code;
import dev.jackdaw.core.diagnostic.Diagnostic;
import dev.jackdaw.core.diagnostic.Findings;
import dev.jackdaw.core.diagnostic.Messages;
import dev.jackdaw.core.diagnostic.Spelling;
import dev.jackdaw.core.document.FieldPath;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Place;
import dev.jackdaw.core.graph.DeletionAnnotation;
import dev.jackdaw.core.graph.Node.Form;
import dev.jackdaw.core.schema.ApiKind;
import dev.jackdaw.core.schema.Catalog;
import dev.jackdaw.core.schema.DnsNames;
import dev.jackdaw.core.schema.KindSchema;
import dev.jackdaw.core.schema.ResourceType;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * Checks that each resource is an object of a known kind, which a graph may hold.
 *
 * @param unresolved the paths of the resources whose kinds are not to be looked up
 */
record ManifestsCheck(
    Catalog catalog, Set<FieldPath> unresolved, boolean namespacedInstances, Findings findings) {
  private static final List<String> RESERVED_PREFIXES = List.of("kro.run/", "internal.kro.run/");

  private static final String HOW_TO_DEFER =
      "set `%s: true` on the resource if a cluster may lack the kind"
          .formatted(DeferredSchemas.FIELD);

  private static final String HOW_TO_COMPUTE =
      "write `kind` as an expression, so that the node waits for its CRD";

  void checkDeferred(DefinitionSpec definition) {
    for (Resource resource : definition.resources()) {
      if (resource.form() == Form.DEF && resource.json().has(DeferredSchemas.FIELD)) {
        findings.error(
            Code.INVALID_RESOURCE,
            new Place.Key(resource.path().key(DeferredSchemas.FIELD)),
            "a def has no kind, so it takes no " + DeferredSchemas.FIELD);
      }
    }
    List<Resource> deferred = definition.deferred();
    if (deferred.size() > DeferredSchemas.MAX_RESOURCES) {
      findings.error(
          Code.LIMIT_EXCEEDED,
          new Place.Key(deferred.getLast().path().key(DeferredSchemas.FIELD)),
          "at most %s resources may have %s"
              .formatted(DeferredSchemas.MAX_RESOURCES, DeferredSchemas.FIELD));
    }
  }

  /** The resource's kind, unless it has been reported, is unresolved or is a def. */
  Optional<KindSchema> check(Resource resource) {
    if (resource.form().isValue()) {
      if (!resource.isInGraph()) {
        DefCheck.checkForm(resource, findings);
      }
      return Optional.empty();
    }
    if (resource.form() == Form.EXTERNAL_COLLECTION && resource.isOptional()) {
      findings.error(
          Code.INVALID_RESOURCE,
          new Place.Key(resource.manifestPath().key(DefinitionSpec.OPTIONAL)),
          "`optional` cannot be combined with `selector`",
          "a selector that matches nothing gives an empty list, and blocks nothing");
    }
    if (resource.form() == Form.EXTERNAL_COLLECTION) {
      Selectors.checkIfLiteral(resource, findings);
    }
    if (resource.form().isExternal() && !resource.forEach().isEmpty()) {
      findings.error(
          Code.INVALID_RESOURCE,
          new Place.Key(resource.path().key("forEach")),
          "%s cannot have a `forEach`".formatted(resource.isInGraph() ? "a ref" : "an externalRef"),
          "to read several objects, use a `selector`");
    }
    if (!resource.form().isExternal() && resource.manifest().isObject()) {
      checkPart(resource, "apiVersion", "string");
      checkPart(resource, "kind", "string");
      checkPart(resource, "metadata", "object");
    }
    if (resource.form().isWritten() && !resource.isInGraph()) {
      checkReservedKeys(resource, "labels");
      checkReservedKeys(resource, "annotations");
    }
    Optional<KindSchema> kind = findKind(resource);
    if (kind.isPresent() && resource.manifest().path("metadata").isObject()) {
      checkNamespace(resource, kind.get().type());
    }
    return kind;
  }

  private void checkPart(Resource resource, String key, String type) {
    JsonNode value = resource.manifest().path(key);
    if (value.isMissingNode()) {
      findings.error(
          Code.MISSING_FIELD,
          new Place.Key(resource.manifestPath()),
          "the %s has no `%s`".formatted(resource.form().field(), key));
    } else if (!Shape.typeOf(value).equals(type)) {
      findings.error(
          Code.TYPE_MISMATCH,
          new Place.Value(resource.manifestPath().key(key)),
          "the %s's `%s` must be a %s"
              .formatted(resource.form().field(), key, type.equals("object") ? "map" : type));
    }
  }

  private void checkReservedKeys(Resource resource, String map) {
    FieldPath path = resource.manifestPath().key("metadata").key(map);
    for (String key : resource.manifest().path("metadata").path(map).propertyNames()) {
      boolean isPolicy = map.equals("annotations") && key.equals(DeletionAnnotation.KEY);
      for (String prefix : RESERVED_PREFIXES) {
        if (key.startsWith(prefix) && !isPolicy) {
          String message =
              "a template cannot set %s that start with \"%s\", because the controller sets those"
                  .formatted(map, prefix);
          findings.error(
              Code.INVALID_RESOURCE, new Place.Key(path.key(key)), message, policyHint(key));
        }
      }
    }
  }

  private static Optional<String> policyHint(String key) {
    String name = key.substring(key.indexOf('/') + 1);
    boolean isClose = Spelling.hint(name, new TreeSet<>(Set.of("deletion-policy"))).isPresent();
    return isClose || key.equals(DeletionAnnotation.KEY)
        ? Optional.of("did you mean the annotation `%s`?".formatted(DeletionAnnotation.KEY))
        : Optional.empty();
  }

  private Optional<KindSchema> findKind(Resource resource) {
    JsonNode manifest = resource.manifest();
    FieldPath path = resource.manifestPath();
    if (!manifest.path("apiVersion").isString()
        || !manifest.path("kind").isString()
        || resource.hasComputedKind()) {
      return Optional.empty();
    }
    ApiKind kind = ApiKind.of(manifest);
    var versionAt = new Place.Value(path.key("apiVersion"));
    var kindAt = new Place.Value(path.key("kind"));
    if (kind.version().contains("/")) {
      findings.error(Code.INVALID_RESOURCE, versionAt, "`apiVersion` may contain only one `/`");
    } else if (kind.toString().contains("${")) {
      findings.error(
          Code.MISPLACED_EXPRESSION,
          kind.kind().contains("${") ? kindAt : versionAt,
          "`apiVersion` and `kind` must be plain text, with no expression");
    } else if (!DnsNames.isStrictLabel(kind.kind().toLowerCase(Locale.ROOT))) {
      findings.error(Code.INVALID_NAME, kindAt, "`%s` cannot name a kind".formatted(kind.kind()));
    } else if (!unresolved.contains(resource.path())) {
      Optional<KindSchema> found = catalog.find(kind);
      if (found.isEmpty() && !resource.defersSchema()) {
        findings.error(notFound(kind, path, resource.isInGraph() ? HOW_TO_COMPUTE : HOW_TO_DEFER));
      }
      return found;
    }
    return Optional.empty();
  }

  private Diagnostic notFound(ApiKind kind, FieldPath manifest, String howToWait) {
    Optional<KindSuggestion> meant = KindSuggestion.of(kind, catalog.kinds());
    List<String> hints =
        Stream.of(meant.map(KindSuggestion::text), catalog.howToAdd(), Optional.of(howToWait))
            .flatMap(Optional::stream)
            .toList();
    var at = new Place.Value(manifest.key(meant.map(KindSuggestion::field).orElse("kind")));
    return new Diagnostic(Code.SCHEMA_NOT_FOUND, at, "no schema is known for " + kind)
        .withHint(Messages.alternatives(hints));
  }

  private void checkNamespace(Resource resource, ResourceType type) {
    FieldPath metadata = resource.manifestPath().key("metadata");
    JsonNode namespace = resource.manifest().path("metadata").path("namespace");
    String kind = type.kind().kind();
    if (!type.namespaced() && !namespace.isMissingNode()) {
      findings.error(
          Code.INVALID_RESOURCE,
          new Place.Key(metadata.key("namespace")),
          kind + " objects have no namespace, so remove metadata.namespace");
    } else if (type.namespaced()
        && !namespacedInstances
        && resource.form() != Form.EXTERNAL_COLLECTION
        && Json.text(namespace).isBlank()) {
      findings.error(
          Code.MISSING_FIELD,
          new Place.Key(metadata),
          kind
              + " objects need metadata.namespace here,"
              + " because a cluster-scoped instance has no namespace to give them");
    }
  }
}
