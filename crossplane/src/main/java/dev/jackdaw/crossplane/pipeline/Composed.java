package dev.jackdaw.crossplane.pipeline;

import dev.jackdaw.core.child.ChildSpec;
import dev.jackdaw.core.diagnostic.Messages;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.graph.Policies;
import dev.jackdaw.core.schema.ApiKind;
import dev.jackdaw.core.schema.DnsNames;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.core.schema.ResourceType;
import dev.jackdaw.crossplane.model.Owners;
import dev.jackdaw.crossplane.model.Xr;
import dev.jackdaw.crossplane.wire.Wire;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * One object that an XR wants, with its name and Crossplane's label, annotation and owner
 * reference.
 */
public record Composed(String key, ObjectRef ref, ObjectNode manifest, boolean isReady) {

  /**
   * Any composed resource may be released, by request or by the garbage collector. So, as for an
   * Orphan, an update requires the version that was read, and never takes a released object back.
   */
  private static final Policies RELEASABLE =
      new Policies(
          Optional.empty(),
          Policies.Update.APPLY,
          Policies.Deletion.ORPHAN,
          Optional.empty(),
          List.of());

  /** {@code sensitive} says whether the pipeline read a Secret. */
  public ChildSpec asChild(boolean sensitive) {
    return new ChildSpec(ref, manifest, key, RELEASABLE, sensitive);
  }

  /**
   * Builds it from what the functions wrote.
   *
   * @param observed what the XR has under this key, whose name and namespace stay
   */
  static Composed of(
      String key,
      Wire.Resource desired,
      Optional<JsonNode> observed,
      Xr xr,
      PipelineEnvironment.Types types,
      Consumer<PipelineEvent> events) {
    ObjectNode manifest = Structs.json(desired.getResource()).without("status");
    ApiKind kind = ApiKind.of(manifest);
    requireForm(key, kind, manifest.path("metadata"));
    ObjectNode metadata =
        manifest
            .withObjectProperty("metadata")
            .retain(
                "name",
                "generateName",
                "namespace",
                "labels",
                "annotations",
                "finalizers",
                "ownerReferences");
    String asked = Json.text(metadata.path("namespace"));
    observed
        .filter(live -> ApiKind.of(live).groupKind().equals(kind.groupKind()))
        .ifPresent(
            live -> {
              metadata.remove("generateName");
              for (String field : List.of("name", "generateName", "namespace")) {
                live.path("metadata")
                    .optional(field)
                    .ifPresent(value -> metadata.set(field, value));
              }
            });
    boolean seemsNamespaced =
        !xr.namespace().isEmpty() || !Json.text(metadata.path("namespace")).isEmpty();
    ResourceType type =
        types
            .of(kind, seemsNamespaced)
            .orElseThrow(() -> new CannotCompose("its kind, %s, is not served".formatted(kind)));
    place(metadata, type, xr);
    if (!xr.namespace().isEmpty() && !asked.isEmpty() && !asked.equals(xr.namespace())) {
      events.accept(
          new PipelineEvent(
              true,
              "NamespaceOverridden",
              "composed resource \"%s\" goes in the XR's namespace, not in %s"
                  .formatted(key, Messages.shortened(asked, 80))));
    }
    name(key, metadata, kind, xr);
    metadata.withObjectProperty("labels").put(Xr.LABEL, xr.root());
    metadata.withObjectProperty("annotations").put(Xr.KEY, key);
    metadata
        .withArrayProperty("ownerReferences")
        .removeIf(
            owner ->
                owner.path("controller").booleanValue(false)
                    || Json.text(owner.path("uid")).equals(xr.metadata().uid()))
        .add(Owners.controlling(xr.object()));
    return new Composed(
        key,
        ObjectRef.of(type, manifest),
        manifest,
        desired.getReady() == Wire.Resource.Ready.TRUE);
  }

  private static void requireForm(String key, ApiKind kind, JsonNode metadata) {
    if (key.isEmpty() || kind.kind().isEmpty() || !DnsNames.isSubdomain(kind.version())) {
      throw new CannotCompose("it needs a key, an apiVersion and a kind");
    }
    Predicate<JsonNode> isAbsent = part -> part.isMissingNode() || part.isNull();
    boolean isSound =
        Stream.of(metadata, metadata.path("labels"), metadata.path("annotations"))
                .allMatch(isAbsent.or(JsonNode::isObject))
            && Stream.of(metadata.path("name"), metadata.path("namespace"))
                .allMatch(isAbsent.or(JsonNode::isString))
            && isAbsent.or(JsonNode::isArray).test(metadata.path("ownerReferences"));
    if (!isSound) {
      throw new CannotCompose("its metadata is malformed");
    }
  }

  private static void place(ObjectNode metadata, ResourceType type, Xr xr) {
    String given = Json.text(metadata.path("namespace"));
    if (!type.namespaced() && !xr.namespace().isEmpty()) {
      throw new CannotCompose(
          "a namespaced XR cannot compose the cluster-scoped kind " + type.kind().kind());
    }
    if (!type.namespaced()) {
      metadata.remove("namespace");
    } else if (xr.namespace().isEmpty() && !DnsNames.isLabel(given)) {
      throw new CannotCompose("a %s needs a valid namespace".formatted(type.kind().kind()));
    } else if (!xr.namespace().isEmpty()) {
      metadata.put("namespace", xr.namespace());
    }
  }

  private static void name(String key, ObjectNode metadata, ApiKind kind, Xr xr) {
    if (Json.text(metadata.path("name")).isEmpty()) {
      String given = Json.text(metadata.path("generateName"));
      String prefix = given.isEmpty() ? xr.root() + "-" : given;
      metadata.put("generateName", prefix).put("name", xr.generatedName(prefix, key));
    }
    String name = Json.text(metadata.path("name"));
    if (!DnsNames.isSubdomain(
        kind.group().equals("rbac.authorization.k8s.io") ? name.replace(':', '-') : name)) {
      throw new CannotCompose(
          "its name, \"%s\", is not a DNS subdomain".formatted(Messages.shortened(name, 80)));
    }
  }
}
