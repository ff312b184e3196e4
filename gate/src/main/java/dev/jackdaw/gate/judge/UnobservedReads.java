package dev.jackdaw.gate.judge;

import dev.jackdaw.authoring.render.Observed;
import dev.jackdaw.core.cel.Expression;
import dev.jackdaw.core.cel.Term;
import dev.jackdaw.core.document.FieldPath;
import dev.jackdaw.core.graph.Node;
import dev.jackdaw.core.graph.Template;
import dev.jackdaw.core.simulate.Simulation;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * Finds what a Graph computes from objects that the gate has not been shown. A simulated object
 * lacks what a cluster adds to it, so a test such as {@code has(x.metadata.resourceVersion)} would
 * let a Graph's author show the gate one thing and the cluster another.
 */
final class UnobservedReads {
  private static final Set<List<String>> KNOWN_FIELDS =
      Set.of(List.of("metadata", "name"), List.of("metadata", "namespace"));

  private final Simulation simulation;
  private final Observed observed;
  private final Set<String> affected = new HashSet<>();

  UnobservedReads(Simulation simulation, Observed observed) {
    this.simulation = simulation;
    this.observed = observed;
    // A node comes after those that it reads.
    for (Node node : simulation.plan().graph().nodes()) {
      if (node.dependencies().stream().anyMatch(affected::contains)
          || Stream.concat(node.includeWhen().stream(), expressionsOf(node, _ -> true))
              .anyMatch(this::affect)) {
        affected.add(node.id());
      }
    }
  }

  boolean affect(Node node) {
    return affected.contains(node.id());
  }

  boolean affectNamespaceOf(Node node) {
    FieldPath namespace = FieldPath.of("metadata", "namespace");
    return node.template().computedFields().stream()
            .anyMatch(field -> namespace.startsWith(field.path()))
        && expressionsOf(node, namespace::startsWith).anyMatch(this::affect);
  }

  /** Those of some fields, and of {@code forEach}, whose items the fields may read. */
  private static Stream<Expression> expressionsOf(Node node, Predicate<FieldPath> fields) {
    return Stream.concat(
        node.forEach().stream().map(Node.Dimension::items),
        node.template().computedFields().stream()
            .filter(field -> fields.test(field.path()))
            .map(Template.Computed::expression));
  }

  private boolean affect(Expression expression) {
    return expression.term(name -> new Term.Read(name, List.of())).reads().stream()
        .anyMatch(read -> isUnknown(read.variable(), read.path()));
  }

  private boolean isUnknown(String id, List<String> path) {
    Node node = simulation.plan().node(id).orElse(null);
    if (node == null) {
      return false;
    }
    if (node.form() == Node.Form.NESTED) {
      return path.isEmpty()
          || path.getFirst().equals(Term.ITEM)
          || isUnknown(id + "." + path.getFirst(), path.subList(1, path.size()));
    }
    if (affected.contains(id)) {
      return true;
    }
    if (node.form().isExternal()) {
      // That a selector finds nothing in the files says nothing about the cluster.
      JsonNode found = simulation.plan().observed().get(id);
      return found == null || found.isEmpty();
    }
    return !KNOWN_FIELDS.contains(path)
        && simulation.applied().stream()
            .anyMatch(step -> step.node().id().equals(id) && observed.get(step.ref()).isEmpty());
  }
}
