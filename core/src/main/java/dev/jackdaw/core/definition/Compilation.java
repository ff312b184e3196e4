package dev.jackdaw.core.definition;

import dev.jackdaw.core.diagnostic.Diagnostic;
import dev.jackdaw.core.diagnostic.KroDifference;
import dev.jackdaw.core.diagnostic.KroVersion;
import dev.jackdaw.core.graph.Graph;
import dev.jackdaw.core.graph.Node;
import dev.jackdaw.core.graph.Unresolved;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import tools.jackson.databind.node.ObjectNode;

/** The outcome of compiling a definition. Places are relative to the definition's root. */
public sealed interface Compilation {
  /** What some version of kro would refuse in the definition, though we do not. */
  List<KroDifference> differences();

  default List<KroDifference> refusedBy(KroVersion version) {
    return differences().stream().filter(difference -> difference.isRefusedBy(version)).toList();
  }

  /**
   * Rejects a definition that does not fit the schema of a deferred kind. A tool does so always,
   * since it can report the mistake before it is applied. The controller goes by {@link
   * DeferredEdit}.
   */
  default Compilation refusingMismatches() {
    return refusingMismatches(_ -> true);
  }

  /** The same, for these resources only. */
  default Compilation refusingMismatches(Predicate<Node> counts) {
    if (!(this instanceof Accepted(var graph, var crd, var differences))) {
      return this;
    }
    var errors = new LinkedHashSet<Diagnostic>();
    for (Node node : graph.nodes()) {
      if (node.unresolved().orElse(null) instanceof Unresolved.Mismatch mismatch
          && counts.test(node)) {
        errors.addAll(mismatch.errors());
      }
    }
    return errors.isEmpty()
        ? this
        : new Rejected(List.copyOf(errors), Optional.of(crd), differences);
  }

  /** The CRD has the author's labels and annotations, and none of the controller's. */
  record Accepted(Graph graph, ObjectNode crd, List<KroDifference> differences)
      implements Compilation {}

  /**
   * At least one mistake.
   *
   * @param crd present when the kind and its spec are sound, with an open status, so that users of
   *     the kind can still be checked
   */
  record Rejected(
      List<Diagnostic> errors, Optional<ObjectNode> crd, List<KroDifference> differences)
      implements Compilation {}
}
