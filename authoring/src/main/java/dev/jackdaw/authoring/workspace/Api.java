package dev.jackdaw.authoring.workspace;

import dev.jackdaw.core.definition.Compilation;
import dev.jackdaw.core.definition.GraphCompiler;
import dev.jackdaw.core.document.FieldPath;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.graph.Graph;
import dev.jackdaw.core.graph.Node;
import dev.jackdaw.core.revision.ActiveRevision;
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
 * @param kind the version that its graph sees
 * @param versions those of the CRD that serves its instances, which may be a newer revision's
 */
public record Api(
    JsonNode definition, Graph graph, ObjectNode crd, KindSchema kind, KindVersions versions) {
  public static Optional<Api> of(JsonNode definition, Compilation compilation) {
    return compilation instanceof Compilation.Accepted accepted
        ? Optional.of(
            of(
                definition,
                accepted,
                accepted.graph().isGraphKind()
                    ? Graphs.VERSIONS
                    : new KindVersions(accepted.crd())))
        : Optional.empty();
  }

  static Api of(JsonNode definition, Compilation.Accepted accepted, KindVersions versions) {
    return new Api(definition, accepted.graph(), accepted.crd(), versions.hub(), versions);
  }

  /** This revision under another CRD of its kind, if that CRD has its version. */
  public Api servedBy(KindVersions others) {
    return others.knows(version()) ? new Api(definition, graph, crd, kind, others) : this;
  }

  /** The version and the conversions through which its graph reads an instance. */
  public String viewName() {
    return ActiveRevision.viewName(version(), versions.converterIfSeveral());
  }

  public String version() {
    return type().kind().version();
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

  /** A copy of the instance as the graph sees it: at this version, and with its defaults. */
  public ObjectNode defaulted(JsonNode instance) {
    ObjectNode copy = versions.convert((ObjectNode) instance, version()).deepCopy();
    Defaults.apply(copy, kind.schema());
    return copy;
  }
}
