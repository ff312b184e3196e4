package dev.jackdaw.console.view;

import dev.jackdaw.authoring.graph.Levels;
import dev.jackdaw.authoring.report.Printable;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.inspect.live.InstanceReport;
import dev.jackdaw.inspect.live.TreeRow;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** An instance's graph, with the state of each resource. */
record Drawing(List<Card> cards, List<Edge> edges, GraphLayout layout) {
  /**
   * What a box says.
   *
   * @param kind such as {@code Deployment, conditional}
   * @param name that of its one object, if it has one
   * @param counts the states of a collection's objects, or of a nested instance's resources
   * @param opens present for a nested instance, Graph or XR
   */
  record Card(
      String key,
      String title,
      String kind,
      String name,
      String state,
      boolean isCollection,
      List<States.Count> counts,
      Optional<Address> opens) {}

  /** {@code isOptional} if the second stays when the first is left out. */
  record Edge(String from, String to, boolean isOptional) {}

  static Drawing of(InstanceReport report, List<Box> boxes, List<Levels.Edge> dependencies) {
    List<String> keys = boxes.stream().map(Box::key).toList();
    Set<String> planned =
        boxes.stream()
            .filter(box -> box.node().isPresent())
            .map(Box::key)
            .collect(Collectors.toSet());
    var edges = new ArrayList<Edge>();
    dependencies.stream()
        .filter(edge -> planned.contains(edge.from()) && planned.contains(edge.to()))
        .forEach(edge -> edges.add(new Edge(edge.from(), edge.to(), edge.survivesExclusion())));
    Set<String> dependents = edges.stream().map(Edge::to).collect(Collectors.toSet());
    keys.stream()
        .filter(key -> !key.equals(Box.ROOT) && !dependents.contains(key))
        .forEach(key -> edges.add(new Edge(Box.ROOT, key, false)));
    return new Drawing(
        boxes.stream().map(box -> cardOf(box, report)).toList(),
        edges,
        GraphLayout.of(
            keys,
            edges.stream().map(edge -> new GraphLayout.Arrow(edge.from(), edge.to())).toList()));
  }

  private static Card cardOf(Box box, InstanceReport report) {
    TreeRow row = box.row();
    boolean isRoot = box.key().equals(Box.ROOT);
    String name = row.object().map(ref -> nameOf(ref, row.resource(), report)).orElse("");
    return new Card(
        box.key(),
        row.resource().isEmpty() ? name : Printable.of(row.resource()),
        Printable.of(box.node().map(Levels::describe).orElse(row.kind())),
        row.resource().isEmpty() ? "" : name,
        row.state().id(),
        !box.items().isEmpty()
            || box.node()
                .filter(node -> node.form().isWritten() && node.form().isList())
                .isPresent(),
        isRoot ? List.of() : States.count(row.children().stream().map(TreeRow::state)),
        row.object().filter(ref -> !isRoot && report.isOwner(ref)).map(Address::of));
  }

  static String nameOf(ObjectRef object, String resource, InstanceReport report) {
    return Printable.of(
        report.hasSecretName(resource) ? report.mask(object.name()) : object.name());
  }
}
