package dev.jackdaw.core.child;

import dev.jackdaw.core.cel.Term;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.graph.Graph;
import dev.jackdaw.core.graph.Node;
import dev.jackdaw.core.graph.Template;
import dev.jackdaw.core.plan.ManagedChild;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.core.status.ReconcileReport;
import dev.jackdaw.core.status.StoredConditions;
import dev.jackdaw.core.status.UnservedStatus;
import java.time.Instant;
import java.util.List;
import tools.jackson.databind.JsonNode;

/**
 * The signs that an instance has been reconciled before, for one that may have lost its records.
 */
public final class PastRuns {
  private PastRuns() {}

  /**
   * Whether nothing on the instance says that a controller has started on it. It may have children
   * all the same, as when it is applied again from Git and they are restored from a backup.
   */
  public static boolean looksNew(JsonNode instance) {
    return !Finalizer.isOn(instance)
        && Inventory.isAbsentFrom(Metadata.of(instance))
        && !showInStatus(instance);
  }

  /** A new instance has no status, or only one that says why it could not start. */
  public static boolean showInStatus(JsonNode instance) {
    if (UnservedStatus.isRefused(instance)) {
      return false;
    }
    var conditions = new StoredConditions(instance, Instant.EPOCH);
    return conditions.get(ReconcileReport.MANAGED).isEmpty()
        ? !Json.text(instance.at("/status/state")).isEmpty()
        : conditions
            .get(ReconcileReport.RESOURCES)
            .filter(found -> found.isMet() || found.isUnmet())
            .isPresent();
  }

  /** Whether the child's template could have put it in its namespace. Used with no inventory. */
  public static boolean couldHaveMade(ManagedChild child, ObjectRef instance, List<Node> nodes) {
    return Inventory.EMPTY.reaches(child.ref(), instance)
        || nodes.stream()
            .filter(node -> node.id().equals(child.nodeId()))
            .flatMap(node -> node.template().entry("metadata").stream())
            .flatMap(metadata -> metadata.entry("namespace").stream())
            .anyMatch(namespace -> mayBe(namespace, child.ref().namespace()));
  }

  private static boolean mayBe(Template template, String namespace) {
    return switch (template) {
      case Template.Literal(var name) -> Json.text(name).equals(namespace);
      case Template.Computed(_, var expression) ->
          !expression
              .term(variable -> new Term.Read(variable, List.of()))
              .equals(new Term.Read(Graph.INSTANCE, List.of("metadata", "namespace")));
      case Template.Mapping _, Template.Sequence _ -> false;
    };
  }
}
