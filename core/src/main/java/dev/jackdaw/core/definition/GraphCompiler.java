package dev.jackdaw.core.definition;

import dev.jackdaw.core.cel.CelSource;
import dev.jackdaw.core.definition.DefinitionSpec.Resource;
import dev.jackdaw.core.definition.ReferencesCheck.Linked;
import dev.jackdaw.core.diagnostic.Code;
import dev.jackdaw.core.diagnostic.Findings;
import dev.jackdaw.core.document.FieldPath;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Nesting;
import dev.jackdaw.core.document.Place;
import dev.jackdaw.core.graph.DeletionAnnotation;
import dev.jackdaw.core.graph.Graph;
import dev.jackdaw.core.graph.Node;
import dev.jackdaw.core.schema.ApiKind;
import dev.jackdaw.core.schema.Catalog;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Compiles objects of the kind Graph, with the passes that {@link Compiler} runs on resources. */
public record GraphCompiler(Catalog catalog, Compiler.Options options) {
  /** Reads only the spec. The catalog's exceptions pass through. */
  public GraphCompilation compile(JsonNode graph) {
    var findings = new Findings();
    var compileBudget = new CompileBudget(findings);
    Nesting.faultIn(graph.path("spec"))
        .ifPresent(
            why ->
                findings.error(
                    Code.LIMIT_EXCEEDED, new Place.Key(FieldPath.of("spec")), "the spec " + why));
    if (findings.hasErrors() || !compileBudget.admitsSpec(graph.path("spec"))) {
      return new GraphCompilation.Rejected(findings.errors(), List.of());
    }
    List<Resource> declared = GraphNodes.of(graph, findings);
    if (!compileBudget.admitsResources(declared.size())) {
      return new GraphCompilation.Rejected(findings.errors(), List.of());
    }
    for (Resource node : declared) {
      new GraphNodeCheck(node, findings).run();
      UnclosedExpressions.check(node, findings);
      for (Addition addition : Addition.inNode(node, graph)) {
        findings.kroRefuses(
            Addition.TOPIC,
            new Place.Key(addition.path()),
            "kro has no `%s`".formatted(addition.field()));
      }
    }
    Names names = Names.check(graph, declared, options.maxDimensions(), findings);

    var manifests = new ManifestsCheck(catalog, Set.of(), true, findings);
    List<ParsedResource> parsed =
        declared.stream()
            .map(
                node ->
                    ParsedResource.of(node, manifests.check(node), findings)
                        .mapSources(CelSource::withPlainResources))
            .toList();
    declared.forEach(node -> new DeletionAnnotationCheck(node, findings).notePortability(false));
    var omits = new OmitCheck(options.kroAllowsOmit(), true, findings);
    var references = new ReferencesCheck(names, omits, compileBudget, findings);
    List<Linked> linked =
        GraphLinks.complete(parsed.stream().map(references::link).toList(), names, findings);
    List<TopologicalOrder.Step> order = TopologicalOrder.of(linked, findings);

    var types = new TypeCheck(Optional.empty(), parsed, Map.of(), names, findings);
    List<Node> nodes = order.stream().map(types::check).flatMap(Optional::stream).toList();
    return findings.hasErrors()
        ? new GraphCompilation.Rejected(findings.errors(), findings.differences())
        : new GraphCompilation.Accepted(
            Graph.ofGraphKind(GraphLinks.withMembersRead(nodes)), findings.differences());
  }

  /** The kinds that compiling asks a catalog for, in the order written. Takes any input. */
  public static Set<ApiKind> kindsUsedBy(JsonNode graph) {
    return literalKinds(GraphNodes.of(graph, new Findings()).stream());
  }

  /** Those of them that templates make. Takes any input. */
  public static Set<ApiKind> kindsMadeBy(JsonNode graph) {
    return literalKinds(
        GraphNodes.of(graph, new Findings()).stream().filter(node -> node.form().isWritten()));
  }

  /** The ids of the nodes that say in so many words to keep their objects. Takes any input. */
  public static Set<String> orphansIn(JsonNode graph) {
    return GraphNodes.of(graph, new Findings()).stream()
        .filter(node -> DeletionAnnotation.isOrphanIn(node.path().in(graph)))
        .flatMap(node -> node.id().stream())
        .collect(Collectors.toSet());
  }

  private static Set<ApiKind> literalKinds(Stream<Resource> nodes) {
    return Compiler.kindsOf(nodes.filter(node -> !node.hasComputedKind()));
  }

  /** Where the template, ref, def, patch or graph of each node is written, by {@link Node#id()}. */
  public static Map<String, FieldPath> manifestPathsIn(JsonNode graph) {
    var paths = new LinkedHashMap<String, FieldPath>();
    GraphNodes.of(graph, new Findings())
        .forEach(node -> node.id().ifPresent(id -> paths.put(id, node.manifestPath())));
    return paths;
  }

  /** The additions that a Graph uses, in the order of its nodes. Takes any input. */
  public static List<Addition> additionsIn(JsonNode graph) {
    return GraphNodes.of(graph, new Findings()).stream()
        .flatMap(node -> Addition.inNode(node, graph).stream())
        .toList();
  }

  /** The name of the service account that the Graph acts as, in its own namespace. */
  public static String accountOf(JsonNode graph) {
    String name = Json.text(graph.path("spec").path(AccountFields.NAME));
    return name.isEmpty() ? "default" : name;
  }
}
