package dev.jackdaw.inspect.prune;

import dev.jackdaw.authoring.workspace.Graphs;
import dev.jackdaw.core.diagnostic.Spelling;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.graph.DeletionAnnotation;
import dev.jackdaw.core.schema.Crds;
import dev.jackdaw.core.schema.KroKinds;
import dev.jackdaw.core.schema.KroNames;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.core.schema.ResourceType;
import dev.jackdaw.core.simulate.SimulatedObject;
import dev.jackdaw.crossplane.model.CrossplaneKinds;
import dev.jackdaw.crossplane.model.Xrd;
import dev.jackdaw.inspect.Refusal;
import dev.jackdaw.inspect.live.LiveDefinitions;
import dev.jackdaw.kube.discovery.Discovery;
import dev.jackdaw.kube.rest.ApiException;
import dev.jackdaw.kube.rest.ApiServer;
import dev.jackdaw.kube.rest.ListOptions;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

/** A ResourceGraphDefinition or an XRD, with the kind that it makes; or the Graphs of one name. */
public record ApiDefinition(ObjectNode object, ResourceType type, boolean isXrd) {
  private static final Pattern OF_DEFINITION =
      Pattern.compile("(?i)^(rgds?|resourcegraphdefinitions?)(\\.kro\\.run)?/");
  private static final Pattern OF_GRAPH = Pattern.compile("(?i)graphs?(\\.kro\\.run)?/(?=.)");
  private static final Pattern OF_XRD =
      Pattern.compile(
          "(?i)^(xrds?|compositeresourcedefinitions?)(\\.apiextensions\\.crossplane\\.io)?/");

  /** Throws a {@link Refusal} unless exactly one has the name. */
  public static ApiDefinition called(String word, ApiServer server) {
    Matcher graph = OF_GRAPH.matcher(word);
    if (graph.lookingAt()) {
      return ofGraphs(word.substring(graph.end()));
    }
    List<ApiDefinition> all = allIn(server);
    List<ApiDefinition> called = all.stream().filter(one -> one.isCalled(word)).toList();
    if (called.size() == 1) {
      return called.getFirst();
    }
    List<String> names = all.stream().map(ApiDefinition::name).toList();
    throw new Refusal(
        called.isEmpty()
            ? "there is no definition or XRD `%s`%s"
                .formatted(word, Spelling.hint(word, names).map("; "::concat).orElse(""))
            : "`%1$s` could be rgd/%1$s or xrd/%1$s".formatted(word));
  }

  static List<ApiDefinition> allIn(ApiServer server) {
    var found = new ArrayList<ApiDefinition>();
    var discovery = new Discovery(server);
    for (ObjectNode graph : server.listIfServed(ListOptions.all(KroKinds.DEFINITION))) {
      LiveDefinitions.typeServedFor(graph, discovery)
          .ifPresent(type -> found.add(new ApiDefinition(graph, type, false)));
    }
    found.addAll(ApiException.unlessForbidden(() -> deletedIn(server, found), _ -> List.of()));
    // Someone who uses no XRs is seldom allowed to list their definitions.
    for (ObjectNode object : server.listIfAllowed(ListOptions.all(CrossplaneKinds.XRD))) {
      var xrd = new Xrd(object);
      if (xrd.mistakes().isEmpty()) {
        found.add(new ApiDefinition(object, xrd.type(), true));
      }
    }
    return found;
  }

  /** A deleted definition leaves its CRD, and may leave objects. All that is known is its name. */
  private static List<ApiDefinition> deletedIn(ApiServer server, List<ApiDefinition> existing) {
    var deleted = new ArrayList<ApiDefinition>();
    server.list(
        ListOptions.all(Crds.TYPE).labelled(KroNames.DEFINITION_NAME),
        crd -> {
          String name = Metadata.of(crd).label(KroNames.DEFINITION_NAME);
          if (Stream.concat(existing.stream(), deleted.stream())
              .noneMatch(one -> one.name().equals(name))) {
            ObjectNode standIn = Json.object();
            standIn.putObject("metadata").put("name", name);
            Crds.kinds(crd).stream()
                .limit(1)
                .forEach(kind -> deleted.add(new ApiDefinition(standIn, kind.type(), false)));
          }
        });
    return deleted;
  }

  static ApiDefinition ofGraphs(String name) {
    return new ApiDefinition(
        SimulatedObject.named(new ObjectRef(KroKinds.GRAPH, "", name)), KroKinds.GRAPH, false);
  }

  /** The name that its Graphs have, if it stands for Graphs. */
  Optional<String> graphName() {
    return Optional.of(Metadata.of(object).name()).filter(_ -> Graphs.isGraph(object));
  }

  boolean isDeleted() {
    return !object.has("spec");
  }

  public String name() {
    return graphName().map(Graphs::nameOf).orElse(Metadata.of(object).name());
  }

  /** Whether the word is its name, with or without its own kind before it. */
  private boolean isCalled(String word) {
    return (isXrd ? OF_XRD : OF_DEFINITION).matcher(word).replaceFirst("").equals(name());
  }

  Set<String> orphaning() {
    return object
        .at("/spec/resources")
        .valueStream()
        .filter(DeletionAnnotation::isOrphanIn)
        .map(resource -> Json.text(resource.path("id")))
        .collect(Collectors.toSet());
  }
}
