package dev.jackdaw.core.plan;

import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.graph.Graph;
import dev.jackdaw.core.graph.GraphMarks;
import dev.jackdaw.core.graph.Node;
import dev.jackdaw.core.graph.Unresolved;
import dev.jackdaw.core.schema.ApiKind;
import dev.jackdaw.core.schema.DnsNames;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.core.schema.ResourceType;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Works out which objects rendered manifests stand for, and so the steps that a resource needs. */
record Addressing(Graph graph, Metadata instance, String instanceNamespace, Kinds kinds) {
  // No kind allows these names, because a name is a segment of a URL. Kinds add their own rules.
  private static final Pattern UNUSABLE_NAME = Pattern.compile("^\\.{0,2}\\z|[/%]");

  Attempt<List<Step>> steps(Node node, List<JsonNode> manifests) {
    List<Integer> indexes = IntStream.range(0, manifests.size()).boxed().toList();
    return Attempt.each(
        indexes,
        i ->
            typed(node, manifests.get(i))
                .then(
                    typed ->
                        step(typed, manifests.get(i), new Step.Position(i, manifests.size()))));
  }

  /** Each item of a collection may compute another kind. */
  private Attempt<Node> typed(Node node, JsonNode manifest) {
    if (!node.hasComputedKind()) {
      return Attempt.of(node);
    }
    ApiKind kind = ApiKind.of(manifest);
    if (!DnsNames.isStrictLabel(kind.kind().toLowerCase(Locale.ROOT))
        || !DnsNames.isLabel(kind.version())
        || !(kind.group().isEmpty() || DnsNames.isSubdomain(kind.group()))) {
      return Attempt.failed("apiVersion and kind must give strings that can name a kind");
    }
    var absent = new Unresolved.Absent(new ResourceType(kind, "", true), false, Optional.empty());
    try {
      return kinds
          .typeOf(kind)
          .map(type -> Attempt.of(node.withType(type)))
          .orElseGet(
              () -> new Attempt.Stopped<>(new Outcome.Deferred(new Cause.SchemaPending(absent))));
    } catch (Kinds.Unavailable e) {
      String why =
          "cannot look up the kind %s %s: %s"
              .formatted(kind.apiVersion(), kind.kind(), e.getMessage());
      return new Attempt.Stopped<>(new Outcome.Failed(new Cause.Rejected(why)));
    }
  }

  /**
   * The API server tracks no manager of a value that came as stringData, so none could be released.
   */
  private static void encodeStringData(ObjectNode secret) {
    if (secret.get("stringData") instanceof ObjectNode texts
        && !secret.path("data").isValueNode()
        && !secret.path("data").isArray()) {
      texts.forEachEntry(
          (key, text) ->
              secret
                  .withObjectProperty("data")
                  .put(
                      key,
                      Base64.getEncoder()
                          .encodeToString(Json.text(text).getBytes(StandardCharsets.UTF_8))));
      secret.remove("stringData");
    }
  }

  private Attempt<Step> patch(Node node, JsonNode manifest) {
    return ref(node, manifest.path("metadata"))
        .map(
            ref -> {
              ObjectNode fields =
                  UnsetFields.in(manifest, node.schema()).removedFrom((ObjectNode) manifest);
              ObjectNode placed = ref.named(fields);
              // A patch may copy whole maps from an object that it reads, but may not set our
              // marks.
              if (placed.at("/metadata/labels") instanceof ObjectNode labels) {
                labels.remove(GraphMarks.LABELS);
              }
              if (placed.at("/metadata/annotations") instanceof ObjectNode annotations) {
                annotations.remove(GraphMarks.ANNOTATIONS);
              }
              if (ref.type().isSecret()) {
                encodeStringData(placed);
              }
              if (!ref.type().namespaced()) {
                placed.withObjectProperty("metadata").remove("namespace");
              }
              return new Step.Patch(node, ref, placed);
            });
  }

  private Attempt<Step> step(Node node, JsonNode manifest, Step.Position position) {
    JsonNode metadata = manifest.path("metadata");
    return switch (node.form()) {
      case SINGLE -> apply(node, manifest, Optional.empty());
      case COLLECTION -> apply(node, manifest, Optional.of(position));
      case EXTERNAL -> ref(node, metadata).map(ref -> new Step.Read(node, ref));
      case EXTERNAL_COLLECTION ->
          namespace(node, metadata, "").then(in -> select(node, metadata, in));
      case PATCH, PATCH_COLLECTION -> patch(node, manifest);
      case DEF, DEF_COLLECTION, NESTED -> throw new IllegalArgumentException("a def has no object");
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
    } else {
      metadata.remove("namespace"); // Only a computed kind can have one here.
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
