package dev.jackdaw.core.plan;

import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.graph.Graph;
import dev.jackdaw.core.graph.Node;
import dev.jackdaw.core.schema.DnsNames;
import dev.jackdaw.core.schema.ObjectRef;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Works out which objects rendered manifests stand for, and so the steps that a resource needs. */
record Addressing(Graph graph, Metadata instance, String instanceNamespace) {
  // No kind allows these names, because a name is a segment of a URL. Kinds add their own rules.
  private static final Pattern UNUSABLE_NAME = Pattern.compile("^\\.{0,2}\\z|[/%]");

  Attempt<List<Step>> steps(Node node, List<JsonNode> manifests) {
    List<Integer> indexes = IntStream.range(0, manifests.size()).boxed().toList();
    return Attempt.each(
        indexes, i -> step(node, manifests.get(i), new Step.Position(i, manifests.size())));
  }

  private Attempt<Step> step(Node node, JsonNode manifest, Step.Position position) {
    JsonNode metadata = manifest.path("metadata");
    return switch (node.form()) {
      case SINGLE -> apply(node, manifest, Optional.empty());
      case COLLECTION -> apply(node, manifest, Optional.of(position));
      case EXTERNAL -> ref(node, metadata).map(ref -> new Step.Read(node, ref));
      case EXTERNAL_COLLECTION ->
          namespace(node, metadata, "").then(in -> select(node, metadata, in));
      case DEF -> throw new IllegalArgumentException("a def has no object");
    };
  }

  private static Attempt<Step> select(Node node, JsonNode metadata, String namespace) {
    return LabelSelectors.toText(metadata.path("selector"))
        .map(selector -> new Step.Select(node, namespace, selector));
  }

  private Attempt<Step> apply(Node node, JsonNode manifest, Optional<Step.Position> position) {
    JsonNode metadata = manifest.path("metadata");
    for (String field : List.of("labels", "annotations")) {
      if (metadata.hasNonNull(field) && !metadata.path(field).isObject()) {
        return Attempt.failed("metadata.%s must be a map".formatted(field));
      }
    }
    return ref(node, metadata)
        .map(
            ref -> {
              ObjectNode placed = at(ref, node, manifest);
              UnsetFields unset = UnsetFields.in(placed, node.schema());
              return new Step.Apply(node, ref, unset.removedFrom(placed), position, unset);
            });
  }

  private ObjectNode at(ObjectRef ref, Node node, JsonNode manifest) {
    ObjectNode placed = Json.object().setAll((ObjectNode) manifest);
    ObjectNode metadata =
        placed.putObject("metadata").setAll((ObjectNode) manifest.get("metadata"));
    if (ref.type().namespaced()) {
      metadata.put("namespace", ref.namespace());
    }
    ArgoCdAnnotations.protect(instance, graph, node, metadata);
    ArgoCdAnnotations.show(instance, node, metadata);
    RotationRequest.passOn(instance, ref, metadata);
    return placed;
  }

  private Attempt<ObjectRef> ref(Node node, JsonNode metadata) {
    String name = Json.text(metadata.path("name"));
    if (UNUSABLE_NAME.matcher(name).find()) {
      return Attempt.failed(
          "metadata.name must be a non-empty string with no `/` or `%`, other than `.` and `..`");
    }
    return namespace(node, metadata, instanceNamespace)
        .then(
            namespace ->
                (node.type().namespaced() && namespace.isEmpty())
                    ? Attempt.failed(
                        "it needs metadata.namespace, because a cluster-scoped instance has no namespace to give it")
                    : Attempt.of(new ObjectRef(node.type(), namespace, name)));
  }

  private static Attempt<String> namespace(Node node, JsonNode metadata, String byDefault) {
    if (!node.type().namespaced()) {
      return Attempt.of("");
    }
    JsonNode given = metadata.path("namespace");
    if (!metadata.hasNonNull("namespace") || (given.isString() && given.stringValue().isEmpty())) {
      return Attempt.of(byDefault);
    }
    return DnsNames.isLabel(Json.text(given))
        ? Attempt.of(given.stringValue())
        : Attempt.failed("metadata.namespace must be a DNS label of at most 63 characters");
  }
}
