package dev.jackdaw.authoring.diff;

import dev.jackdaw.core.cel.Expression;
import dev.jackdaw.core.cel.Term;
import dev.jackdaw.core.document.FieldPath;
import dev.jackdaw.core.graph.Graph;
import dev.jackdaw.core.graph.Node;
import dev.jackdaw.core.graph.Template;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Follows the secret values that a graph does not read from a Secret: an input or a def that goes
 * into one, and what a nested instance reports of its own Secrets. {@link Node#holdsSecret} covers
 * the rest.
 */
public final class SecretFlow {
  private static final FieldPath STATUS = FieldPath.of("status");
  private static final FieldPath NAME = FieldPath.of("metadata", "name");

  private final Graph graph;
  private final List<FieldPath> inputs;
  private final Set<Term.Read> secret = new LinkedHashSet<>();
  private final Set<String> fedInstances = new HashSet<>();

  /**
   * Follows them through one graph.
   *
   * @param inputs as {@code SecretInputs} gives them
   * @param nested the flows of the revisions that a resource's objects may run
   */
  public SecretFlow(
      Graph graph, List<List<String>> inputs, Function<Node, List<SecretFlow>> nested) {
    this.graph = graph;
    this.inputs = inputs.stream().map(SecretFlow::wholeOf).toList();
    this.inputs.forEach(input -> secret.add(read(Graph.INSTANCE, input)));
    graph.nodes().reversed().forEach(this::addDefsReadBy);
    graph.nodes().stream().flatMap(SecretFlow::partsOfName).forEach(secret::remove);
    graph.nodes().forEach(node -> follow(node, nested.apply(node)));
  }

  private void follow(Node node, List<SecretFlow> nested) {
    List<FieldPath> given = placesIn(node);
    var places = new ArrayList<>(given);
    for (SecretFlow inner : nested) {
      places.addAll(inner.placesInInstance());
      if (given.stream().anyMatch(place -> inner.inputs.stream().noneMatch(place::startsWith))) {
        fedInstances.add(node.id());
        places.add(STATUS);
      }
    }
    if (node.form() == Node.Form.NESTED && node.dependencies().stream().anyMatch(this::touches)) {
      places.add(FieldPath.ROOT);
    }
    places.forEach(place -> secret.add(read(node.id(), place)));
  }

  /**
   * Whether the resource is an instance that is given such a value in a field it takes as plain.
   */
  public boolean passesOn(String resource) {
    return fedInstances.contains(resource);
  }

  /** The fields of the spec that end up in a Secret. */
  public List<FieldPath> inputs() {
    return inputs;
  }

  /** The inputs, and the fields of the status that are computed from any secret value. */
  public List<FieldPath> placesInInstance() {
    Stream<FieldPath> computed =
        graph.status().computedFields().stream()
            .filter(field -> readsSecret(field.expression()))
            .map(field -> STATUS.resolve(field.path()));
    return Stream.concat(
            Stream.concat(inputs.stream(), computed),
            ObjectRedactor.placesInStatus(graph, false).stream())
        .toList();
  }

  /** The fields of the resource's template that are computed from such a value. */
  public List<FieldPath> placesIn(Node node) {
    List<String> iterators =
        node.forEach().stream()
            .filter(dimension -> readsSecret(dimension.items()))
            .map(Node.Dimension::iterator)
            .toList();
    return node.template().computedFields().stream()
        .filter(
            field ->
                readsSecret(field.expression())
                    || field.expression().references().stream().anyMatch(iterators::contains))
        .map(Template.Computed::path)
        .toList();
  }

  /** Whether this part of the instance or of a resource may hold such a value. */
  public boolean holds(String variable, FieldPath path) {
    return holds(read(variable, path));
  }

  private boolean holds(Term.Read read) {
    // A collection is read through its items, so it counts as a whole.
    return graph.node(read.variable()).filter(node -> node.form().isList()).isPresent()
        ? touches(read.variable())
        : secret.stream().anyMatch(read::overlaps);
  }

  private boolean touches(String variable) {
    return secret.stream().anyMatch(one -> one.variable().equals(variable));
  }

  private boolean readsSecret(Expression expression) {
    return !secret.isEmpty() && termOf(expression).reads().stream().anyMatch(this::holds);
  }

  private void addDefsReadBy(Node node) {
    for (Template.Computed field : node.template().computedFields()) {
      boolean isSecret =
          node.isDef()
              ? holds(node.id(), field.path())
              : node.type().isSecret()
                  && ObjectRedactor.SECRET_FIELDS.stream().anyMatch(field.path()::startsWith);
      if (isSecret) {
        termOf(field.expression()).reads().stream()
            .filter(one -> graph.node(one.variable()).filter(Node::isDef).isPresent())
            .forEach(one -> secret.add(read(one.variable(), wholeOf(one.path()))));
      }
    }
  }

  /** What is spelt out in an object's name is public, even if a Secret has it too. */
  private static Stream<Term> partsOfName(Node node) {
    return node.template().computedFields().stream()
        .filter(field -> node.form().isWritten() && field.path().equals(NAME))
        .flatMap(field -> termOf(field.expression()).pieces().stream());
  }

  private static Term termOf(Expression expression) {
    return expression.term(name -> new Term.Read(name, List.of()));
  }

  /** A list or a map counts as a whole. */
  private static FieldPath wholeOf(List<String> keys) {
    return FieldPath.of(
        keys.stream().takeWhile(key -> !key.matches("\\*|\\d+")).toArray(String[]::new));
  }

  private static Term.Read read(String variable, FieldPath path) {
    return new Term.Read(
        variable,
        path.steps().stream()
            .takeWhile(FieldPath.Key.class::isInstance)
            .map(step -> ((FieldPath.Key) step).name())
            .toList());
  }
}
