package dev.jackdaw.core.prune;

import dev.jackdaw.core.cel.Bindings;
import dev.jackdaw.core.cel.Term;
import dev.jackdaw.core.document.FieldPath;
import dev.jackdaw.core.graph.Graph;
import dev.jackdaw.core.graph.Node;
import dev.jackdaw.core.graph.Policies;
import dev.jackdaw.core.graph.Template;
import dev.jackdaw.core.schema.GroupKind;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/**
 * The parts of an instance that a graph's guarded resources depend on, derived from the graph
 * alone.
 *
 * @param resources the resources whose objects are guarded, are create-only, or are themselves
 *     instances or XRs
 * @param specFields the paths under {@code spec} that decide which of those objects exist, and the
 *     content of the objects that could lose data in an update
 * @param seeded the guarded resources whose name or content is derived from the instance's UID
 */
public record GuardedInputs(
    Set<String> resources, Set<List<String>> specFields, Set<String> seeded) {
  private static final Term.Read UID = new Term.Read(Graph.INSTANCE, List.of("metadata", "uid"));
  private static final FieldPath METADATA = FieldPath.of("metadata");
  private static final List<FieldPath> ADDRESS =
      List.of(METADATA.key("name"), METADATA.key("namespace"));

  /** Parses the expressions again, so cache the result for as long as the graph lives. */
  public static GuardedInputs of(Graph graph, PruneGuard guard, Set<GroupKind> nestedKinds) {
    var resources = new HashSet<String>();
    var read = new HashSet<String>();
    var needed = new HashSet<String>();
    var specFields = new HashSet<List<String>>();
    // Visit dependents first, so that we know what is read from a resource when we reach it.
    for (Node node : graph.nodes().reversed()) {
      boolean nested =
          node.form().isWritten() && nestedKinds.contains(node.type().kind().groupKind());
      if (nested || guard.guards(node) || node.policies().isCreatedOnce()) {
        resources.add(node.id());
      } else if (!needed.contains(node.id())) {
        continue;
      }
      needed.addAll(node.dependencies());
      boolean whole =
          nested
              || read.contains(node.id())
              || (guard.guards(node) && node.policies().update() == Policies.Update.RECREATE);
      for (Term.Read input : inputsOf(node, field -> whole || isAddress(field))) {
        if (!input.variable().equals(Graph.INSTANCE)) {
          read.add(input.variable());
        } else if (input.path().isEmpty() || input.path().getFirst().equals("spec")) {
          specFields.add(input.path().stream().skip(1).toList());
        }
      }
    }
    return new GuardedInputs(
        Set.copyOf(resources),
        Set.copyOf(specFields),
        resources.isEmpty() ? Set.of() : seededIn(graph, guard));
  }

  private static Set<String> seededIn(Graph graph, PruneGuard guard) {
    // The UID itself, and each value of a def that is made from it.
    var carriers = new ArrayList<>(List.of(UID));
    var seeded = new HashSet<String>();
    for (Node node : graph.nodes()) {
      if (node.isDef()) {
        for (Template.Computed field : node.template().computedFields()) {
          if (readsAny(carriers, inputsOf(node, field.path()::equals))) {
            carriers.add(new Term.Read(node.id(), leadingKeys(field.path())));
          }
        }
      } else if (guard.guards(node)
          && node.policies().update() != Policies.Update.CREATE_ONLY
          && readsAny(
              carriers, inputsOf(node, field -> isAddress(field) || !field.startsWith(METADATA)))) {
        seeded.add(node.id());
      }
    }
    return Set.copyOf(seeded);
  }

  private static boolean readsAny(List<Term.Read> values, List<Term.Read> inputs) {
    return inputs.stream().anyMatch(input -> values.stream().anyMatch(input::overlaps));
  }

  private static List<String> leadingKeys(FieldPath path) {
    return path.steps().stream()
        .takeWhile(FieldPath.Key.class::isInstance)
        .map(step -> ((FieldPath.Key) step).name())
        .toList();
  }

  private static boolean isAddress(FieldPath field) {
    return ADDRESS.stream().anyMatch(part -> part.startsWith(field));
  }

  private static List<Term.Read> inputsOf(Node node, Predicate<FieldPath> includes) {
    var expressions = new ArrayList<>(node.includeWhen());
    node.forEach().forEach(dimension -> expressions.add(dimension.items()));
    node.template().computedFields().stream()
        .filter(field -> includes.test(field.path()))
        .forEach(field -> expressions.add(field.expression()));
    return expressions.stream()
        .flatMap(expression -> expression.term(GuardedInputs::variable).reads().stream())
        .toList();
  }

  private static Term variable(String name) {
    // Mapping `resources` to Absent makes `resources.?id` count as a read of that resource.
    return name.equals(Bindings.EXCLUDED) ? new Term.Absent() : new Term.Read(name, List.of());
  }
}
