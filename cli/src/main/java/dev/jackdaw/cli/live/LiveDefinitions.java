package dev.jackdaw.cli.live;

import dev.jackdaw.authoring.workspace.Api;
import dev.jackdaw.controller.apply.ApplySet;
import dev.jackdaw.controller.definition.DefinitionController;
import dev.jackdaw.controller.revision.Revision;
import dev.jackdaw.controller.revision.Revisions;
import dev.jackdaw.core.definition.Compiler;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.graph.Node;
import dev.jackdaw.core.schema.Catalog;
import dev.jackdaw.core.schema.GroupKind;
import dev.jackdaw.core.schema.ResourceType;
import dev.jackdaw.kube.rest.ApiException;
import dev.jackdaw.kube.rest.ApiServer;
import dev.jackdaw.kube.rest.Selection;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A cluster's definitions as they were at one moment. Each is compiled when first asked for. */
public final class LiveDefinitions {
  private final ApiServer server;
  private final Compiler compiler;
  private final Map<GroupKind, ObjectNode> byKind = new LinkedHashMap<>();
  private final Map<GroupKind, Optional<Api>> running = new ConcurrentHashMap<>();

  public LiveDefinitions(ApiServer server, Catalog kinds) {
    this.server = server;
    // The controller's flags are not known, so none is held against a definition.
    compiler = new Compiler(kinds, new Compiler.Options(true, Integer.MAX_VALUE));
    for (ObjectNode definition : listIfServed(server, Selection.all(DefinitionController.TYPE))) {
      Compiler.typeDeclaredBy(definition)
          .ifPresent(type -> byKind.putIfAbsent(type.kind().groupKind(), definition));
    }
  }

  static List<ObjectNode> listIfServed(ApiServer server, Selection selection) {
    try {
      return server.list(selection).items();
    } catch (ApiException e) {
      if (!e.isNotFound()) {
        throw e;
      }
      return List.of();
    }
  }

  public Set<GroupKind> kinds() {
    return Collections.unmodifiableSet(byKind.keySet());
  }

  /** The kinds that kubectl would take this word for: a kind, a plural or a short name. */
  public List<ResourceType> named(String word) {
    var found = new ArrayList<ResourceType>();
    for (ObjectNode definition : byKind.values()) {
      ResourceType type = Compiler.typeDeclaredBy(definition).orElseThrow();
      Stream<String> names =
          Stream.concat(
              Stream.of(type.kind().kind(), type.plural()),
              Json.texts(definition.at("/spec/schema/shortNames")).stream());
      if (names.anyMatch(
          name ->
              word.equalsIgnoreCase(name)
                  || word.equalsIgnoreCase(name + "." + type.kind().group()))) {
        found.add(type);
      }
    }
    return found;
  }

  Optional<ObjectNode> definitionOf(GroupKind kind) {
    return Optional.ofNullable(byKind.get(kind));
  }

  /** Whether the instance is the child of another, which may put a Secret's value in its spec. */
  boolean isFedSecret(JsonNode instance) {
    Metadata child = Metadata.of(instance);
    return ApplySet.parentKindOf(child)
        .filter(byKind::containsKey)
        .map(
            kind ->
                running(kind)
                    .flatMap(parent -> parent.node(ApplySet.nodeOf(child)))
                    .map(Node::holdsSecret)
                    .orElse(true))
        .orElse(false);
  }

  /** The newest revision that compiles, as the controller chooses it. */
  Optional<Api> running(GroupKind kind) {
    return definitionOf(kind)
        .flatMap(definition -> running.computeIfAbsent(kind, _ -> compile(definition)));
  }

  private Optional<Api> compile(ObjectNode definition) {
    for (JsonNode spec : specsOf(definition)) {
      ObjectNode revised = Json.object().setAll(definition).set("spec", spec);
      Optional<Api> api = Api.of(revised, compiler.compile(revised));
      if (api.isPresent()) {
        return api;
      }
    }
    return Optional.empty();
  }

  /** Newest first. Users are often not allowed revisions, and then the spec has to do. */
  private List<JsonNode> specsOf(ObjectNode definition) {
    JsonNode spec = definition.path("spec");
    try {
      List<JsonNode> revised =
          listIfServed(
                  server,
                  Selection.all(Revisions.TYPE)
                      .withField("spec.snapshot.name=" + Metadata.of(definition).name()))
              .stream()
              .map(Revision::new)
              .sorted(Comparator.comparingLong(Revision::number).reversed())
              .map(revision -> revision.holds(spec) ? spec : revision.spec())
              .toList();
      return revised.isEmpty() ? List.of(spec) : revised;
    } catch (ApiException e) {
      if (!e.isForbidden()) {
        throw e;
      }
      return List.of(spec);
    }
  }
}
