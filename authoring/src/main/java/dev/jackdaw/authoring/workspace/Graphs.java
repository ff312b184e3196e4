package dev.jackdaw.authoring.workspace;

import dev.jackdaw.core.definition.Compilation;
import dev.jackdaw.core.definition.Compiler;
import dev.jackdaw.core.definition.GraphCompilation;
import dev.jackdaw.core.definition.GraphCompiler;
import dev.jackdaw.core.diagnostic.KroDifference;
import dev.jackdaw.core.diagnostic.KroFeature;
import dev.jackdaw.core.document.Document;
import dev.jackdaw.core.document.FieldPath;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Place;
import dev.jackdaw.core.graph.Graph;
import dev.jackdaw.core.schema.ApiKind;
import dev.jackdaw.core.schema.Catalog;
import dev.jackdaw.core.schema.GroupKind;
import dev.jackdaw.core.schema.KindSchema;
import dev.jackdaw.core.schema.KroKinds;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/** Presents an object of the kind Graph to the tools, as a definition that is its own instance. */
public final class Graphs {
  /** All of a Graph but its spec, which is the compiler's to check. */
  static final KindSchema KIND = Definitions.envelope(KroKinds.GRAPH, Kinds.ANYTHING.json());

  /** The controller's flags are not known, so none is held against a Graph outside the files. */
  private static final Compiler.Options LENIENT = new Compiler.Options(true, Integer.MAX_VALUE);

  private static final KroDifference WHOLE_KIND =
      new KroDifference(
          KroDifference.VERSIONS,
          new Place.Value(FieldPath.of("kind")),
          "this version of kro has no kind `Graph`",
          KroFeature.GRAPH_KIND);

  static final KindVersions VERSIONS = new KindVersions(Json.object(), List.of(KIND));

  private Graphs() {}

  public static boolean isKind(GroupKind kind) {
    return kind.equals(KroKinds.GRAPH.kind().groupKind());
  }

  /** A definition may make a kind of this name too, where the gate {@code GraphKind} is off. */
  public static boolean isGraph(JsonNode object) {
    return ApiKind.of(object).equals(KroKinds.GRAPH.kind());
  }

  /** What commands and reports call a Graph, which sets it apart from a definition. */
  public static String nameOf(String name) {
    return "graph/" + name;
  }

  /** Compiles a Graph that is rendered, edited or live. Empty if it has a mistake. */
  public static Optional<Api> compile(JsonNode graph, Catalog kinds) {
    return Api.of(graph, compilationOf(graph, kinds));
  }

  /** Stands for a Graph that has no spec that compiles. */
  public static Api withoutNodes(JsonNode graph) {
    return new Api(graph, Graph.ofGraphKind(List.of()), Json.object(), KIND, VERSIONS);
  }

  public static Compilation compilationOf(JsonNode graph, Catalog kinds) {
    return compilationOf(graph, kinds, LENIENT);
  }

  static Instance load(Document document, Catalog kinds, Compiler.Options options) {
    Compilation compilation = compilationOf(document.root(), kinds, options);
    return Instance.of(
        document, new Definition(document, compilation, Optional.of(VERSIONS), List.of()));
  }

  public static Compilation compilationOf(JsonNode graph, Catalog kinds, Compiler.Options options) {
    GraphCompilation compiled = new GraphCompiler(kinds, options).compile(graph);
    var differences = new ArrayList<>(List.of(WHOLE_KIND));
    differences.addAll(compiled.differences());
    return switch (compiled) {
      case GraphCompilation.Accepted(var nodes, _) ->
          new Compilation.Accepted(nodes, Json.object(), differences);
      case GraphCompilation.Rejected(var errors, _) ->
          new Compilation.Rejected(errors, Optional.empty(), differences);
    };
  }
}
