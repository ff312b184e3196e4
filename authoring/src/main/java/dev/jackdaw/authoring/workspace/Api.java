package dev.jackdaw.authoring.workspace;

import dev.jackdaw.core.definition.Compilation;
import dev.jackdaw.core.definition.GraphCompiler;
import dev.jackdaw.core.document.FieldPath;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.graph.Graph;
import dev.jackdaw.core.graph.Node;
import dev.jackdaw.core.schema.Crds;
import dev.jackdaw.core.schema.Defaults;
import dev.jackdaw.core.schema.GroupKind;
import dev.jackdaw.core.schema.KindSchema;
import dev.jackdaw.core.schema.ResourceType;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * A definition that compiles, and the kind that it makes; or a Graph that compiles.
 *
 * @param crd empty for a Graph
 */
public record Api(JsonNode definition, Graph graph, ObjectNode crd, KindSchema kind) {
  public static Optional<Api> of(JsonNode definition, Compilation compilation) {
    return compilation instanceof Compilation.Accepted(var graph, var crd, _)
        ? Optional.of(
            new Api(
                definition,
                graph,
                crd,
                graph.isGraphKind() ? Graphs.KIND : Crds.kinds(crd).getFirst()))
        : Optional.empty();
  }

  public String name() {
    String name = Metadata.of(definition).name();
    return isGraphKind() ? Graphs.nameOf(name) : name;
  }

  public boolean isGraphKind() {
    return graph.isGraphKind();
  }

  /** Where the resource's template, reference, values or patch are written. */
  public FieldPath manifestPathOf(Node node) {
    return isGraphKind()
        ? Objects.requireNonNull(GraphCompiler.manifestPathsIn(definition).get(node.id()))
        : pathOf(node).key(node.form().field());
  }

  public ResourceType type() {
    return graph.instanceType();
  }

  public GroupKind groupKind() {
    return type().kind().groupKind();
  }

  public Optional<Node> node(String id) {
    return graph.nodes().stream().filter(node -> node.id().equals(id)).findFirst();
  }

  /** The resources that create objects, as opposed to references and defs. */
  public List<Node> writtenResources() {
    return graph.nodes().stream().filter(node -> node.form().isWritten()).toList();
  }

  /** Where in the definition the resource is written. */
  public FieldPath pathOf(Node node) {
    if (isGraphKind()) {
      return manifestPathOf(node).parent();
    }
    FieldPath resources = FieldPath.of("spec", "resources");
    List<String> ids =
        resources
            .in(definition)
            .valueStream()
            .map(resource -> Json.text(resource.path("id")))
            .toList();
    return resources.index(ids.indexOf(node.id()));
  }

  /** A copy of the instance with this kind's defaults, as the API server would serve it. */
  public ObjectNode defaulted(JsonNode instance) {
    var copy = (ObjectNode) instance.deepCopy();
    Defaults.apply(copy, kind.schema());
    return copy;
  }
}
