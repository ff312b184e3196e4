package dev.jackdaw.controller.instance;

import dev.jackdaw.controller.queue.Next;
import dev.jackdaw.controller.status.StoredConditions;
import dev.jackdaw.core.cel.Bindings;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.graph.Graph;
import dev.jackdaw.core.graph.Node;
import dev.jackdaw.core.plan.AuthorConditions;
import dev.jackdaw.core.plan.Condition;
import dev.jackdaw.core.plan.Limits;
import dev.jackdaw.kube.rest.ApiException;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Turns a report into an instance's status, and writes it if it differs. */
final class StatusWriter {
  private static final Logger LOG = LoggerFactory.getLogger(StatusWriter.class);

  private final InstanceRecord instance;
  private final StatusMemory memory;
  private final Transitions transitions;
  private final Clock clock;
  private final Limits limits;

  StatusWriter(
      InstanceRecord instance,
      StatusMemory memory,
      Transitions transitions,
      Clock clock,
      Limits limits) {
    this.instance = instance;
    this.memory = memory;
    this.transitions = transitions;
    this.clock = clock;
    this.limits = limits;
  }

  Next write(Report report) {
    try {
      return send(statusOf(report));
    } catch (ApiException refusal) {
      ApiException e =
          instance.kind().nodes().stream().anyMatch(Node::holdsSecret)
              ? refusal.withoutEcho()
              : refusal;
      boolean blameFields = e.isInvalid() || e.code() == 413;
      if (!blameFields || report.observation().isEmpty()) {
        throw e;
      }
      // Keep the fields that are stored, so that at least the conditions can say what is wrong.
      String why = "the API server refused the status: " + e.getMessage();
      return send(statusOf(Report.failed(List.of(why), Optional.empty()))).or(Next.BACK_OFF);
    }
  }

  private Next send(ObjectNode status) {
    JsonNode before = instance.object();
    if (memory.isFutile(status, before.path("status"))) {
      return Next.ON_EVENT;
    }
    instance.writeStatus(status);
    transitions.announce(instance.ref(), before, instance.object());
    return memory.fellShort(status, instance.object().path("status"))
        ? Next.BACK_OFF
        : Next.ON_EVENT;
  }

  private ObjectNode statusOf(Report report) {
    var faults = new ArrayList<String>();
    report.fault().ifPresent(faults::add);
    ObjectNode status = compose(report, faults);
    // An author's conditions may leave the cause out of the status, so the log always has it.
    if (memory.areNews(faults)) {
      LOG.atWarn()
          .addKeyValue("instance", instance.ref())
          .addKeyValue("cause", String.join("; ", faults))
          .log("Instance is failing");
    }
    return status;
  }

  private ObjectNode compose(Report report, List<String> faults) {
    ObjectNode status = Json.object();
    JsonNode fields =
        report
            .observation()
            .<JsonNode>map(Report.Observation::fields)
            .orElse(instance.object().path("status"));
    fields.forEachEntry(status::set);
    status.put("state", report.state().name());

    var stored = new StoredConditions(instance.object(), clock.instant());
    ArrayNode builtIn = stored.summarise(Report.PARTS, report.conditions(), _ -> false);
    Optional<Graph> graph = instance.kind().revision().map(ActiveRevision::graph);
    // With no graph to ask, a list that lacks our own conditions is taken to be the author's.
    boolean authored =
        graph
            .map(known -> !known.conditions().isEmpty())
            .orElseGet(
                () -> stored.get(Report.MANAGED).isEmpty() && !stored.where(_ -> true).isEmpty());
    if (!authored) {
      return status.set("conditions", builtIn);
    }
    if (report.state() == Report.State.DELETING) {
      ArrayNode conditions = status.putArray("conditions");
      report.conditions().forEach(condition -> conditions.add(stored.stamp(condition)));
      conditions.addAll(stored.where(type -> !type.equals(Report.RESOURCES)));
    } else if (graph.isPresent()) {
      faults.addAll(publishAuthors(graph.get(), report, builtIn, stored, status));
    }
    return status;
  }

  /** Returns the errors of the entries that failed. */
  private List<String> publishAuthors(
      Graph graph, Report report, ArrayNode builtIn, StoredConditions stored, ObjectNode status) {
    Bindings bindings =
        report
            .observation()
            .map(Report.Observation::bindings)
            .orElse(Map.of(Graph.INSTANCE, instance.object())::get);
    AuthorConditions authors = AuthorConditions.evaluate(graph, bindings, builtIn, limits);
    ArrayNode conditions = status.putArray("conditions");
    for (Condition condition : authors.produced()) {
      conditions.add(
          stored
              .stamp(condition)
              .removeIf(value -> value.isString() && value.stringValue().isEmpty()));
    }
    if (!authors.complete()) {
      Set<String> produced =
          authors.produced().stream().map(Condition::type).collect(Collectors.toSet());
      conditions.addAll(stored.where(type -> !produced.contains(type)));
    }
    if (!authors.errors().isEmpty()) {
      status.put("state", Report.State.ERROR.name());
    }
    return authors.errors();
  }
}
