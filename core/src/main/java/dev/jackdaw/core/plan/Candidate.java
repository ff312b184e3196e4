package dev.jackdaw.core.plan;

import dev.jackdaw.core.cel.Evaluation;
import dev.jackdaw.core.cel.value.Budget;
import dev.jackdaw.core.document.FieldPath;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.graph.Graph;
import dev.jackdaw.core.graph.Node;
import dev.jackdaw.core.graph.Template;
import dev.jackdaw.core.schema.GroupKind;
import dev.jackdaw.core.schema.ObjectRef;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * The object that an undecided resource may turn out to stand for. With no name, any of the kind.
 * An object can move from one resource to another, as when an id is edited, and must survive it.
 */
public record Candidate(GroupKind kind, Optional<String> name) {
  private static final FieldPath NAME = FieldPath.of("metadata", "name");

  /** One for each of the chosen resources whose objects' names are not known. */
  public static List<Candidate> in(Plan plan, Predicate<Node> isChosen) {
    Budget budget = plan.limits().newBudget();
    return plan.graph().nodes().stream()
        .filter(node -> isChosen.test(node) && !plan.hasKnownNames(node.id()))
        .filter(node -> node.form() != Node.Form.EXTERNAL_COLLECTION && !node.isDef())
        .map(node -> new Candidate(node.type().kind().groupKind(), knownName(node, plan, budget)))
        .toList();
  }

  public boolean mayBe(ObjectRef.Identity object) {
    return (kind.equals(object.kind()) || kind.equals(Node.COMPUTED.kind().groupKind()))
        && name.map(object.name()::equals).orElse(true);
  }

  private static Optional<String> knownName(Node node, Plan plan, Budget budget) {
    Set<String> settled =
        plan.graph().nodes().stream()
            .filter(def -> def.isDef() && !plan.provisional().contains(def.id()))
            .map(Node::id)
            .collect(Collectors.toSet());
    Optional<Template> name = node.template().entry("metadata").flatMap(map -> map.entry("name"));
    return switch (name.orElse(new Template.Literal(Json.NODES.missingNode()))) {
      case Template.Literal(var value) -> Optional.of(Json.text(value));
      case Template.Computed(var path, var expression)
          when path.equals(NAME)
              && expression.references().stream()
                  .allMatch(id -> id.equals(Graph.INSTANCE) || settled.contains(id))
              && expression.evaluate(plan.observed()::get, budget)
                  instanceof Evaluation.Value(var value) ->
          Optional.of(Json.text(value));
      default -> Optional.empty();
    };
  }
}
