package dev.jackdaw.controller.graph;

import dev.jackdaw.controller.telemetry.Events;
import dev.jackdaw.core.diagnostic.Messages;
import dev.jackdaw.core.plan.Condition;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.core.status.StoredConditions;
import java.util.Optional;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.JsonNode;

/** Tells people what goes wrong with a Graph, in the log and, if {@code warns}, in Events. */
record GraphRecorder(Events events, boolean warns) {
  private static final Logger LOG = LoggerFactory.getLogger(GraphRecorder.class);
  private static final String SOURCE = "kro/graph-controller";
  private static final int LONGEST_MESSAGE = 1000;

  /** Announces a failure once, when the Graph's Ready condition gets its reason. */
  void announceFailure(GraphClient graph, JsonNode before) {
    Optional<Condition> ready = readyOf(graph.object());
    if (ready.isPresent()
        && !ready.map(Condition::reason).equals(readyOf(before).map(Condition::reason))) {
      warn(graph, "Graph is failing", ready.get().reason(), ready.get().message());
    }
  }

  void announceAbandoned(GraphClient graph, String why) {
    Stream<String> objects =
        graph.inventory().objects().stream()
            .map(
                entry ->
                    "%s %s"
                        .formatted(
                            entry.kind().kind(),
                            (entry.namespace().isEmpty() ? "" : entry.namespace() + "/")
                                + entry.name()));
    Stream<String> patches =
        graph.inventory().contributions().stream().map(one -> "the patch of " + one);
    String left = Messages.list(Stream.concat(objects, patches).toList());
    warn(
        graph,
        "Graph is deleted without its objects",
        "ObjectsAbandoned",
        "the Graph's account can no longer remove %s: %s".formatted(left, why));
  }

  void announceConflict(GraphClient graph, String message) {
    warn(graph, "Another client keeps changing an object of a Graph", "FieldConflict", message);
  }

  boolean isNamespaceTerminating(ObjectRef graph) {
    return events.isNamespaceTerminating(graph);
  }

  private void warn(GraphClient graph, String entry, String reason, String message) {
    LOG.atWarn().addKeyValue("graph", graph.ref()).addKeyValue("cause", message).log(entry);
    if (warns) {
      events.send(
          graph.ref(),
          graph.metadata(),
          SOURCE,
          new Events.Event(true, reason, Messages.shortened(message, LONGEST_MESSAGE)));
    }
  }

  private static Optional<Condition> readyOf(JsonNode graph) {
    return Condition.on(graph).filter(one -> one.type().equals(StoredConditions.READY)).findFirst();
  }
}
