package dev.jackdaw.crossplane.pipeline;

import com.google.common.hash.Hashing;
import com.google.protobuf.Struct;
import dev.jackdaw.core.diagnostic.Messages;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.graph.RecordAnnotations;
import dev.jackdaw.core.plan.Condition;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.crossplane.model.Composition;
import dev.jackdaw.crossplane.model.Xr;
import dev.jackdaw.crossplane.wire.Wire;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * One run of a Composition's steps for one XR. It writes nothing, and a fault in any step fails the
 * whole.
 */
public final class Pipeline {
  private static final int MOST_CALLS = 6;
  private static final int LONGEST_MESSAGE = 2_000;
  private static final List<Wire.Capability> CAPABILITIES =
      List.of(
          Wire.Capability.CAPABILITY_CAPABILITIES,
          Wire.Capability.CAPABILITY_REQUIRED_RESOURCES,
          Wire.Capability.CAPABILITY_CREDENTIALS,
          Wire.Capability.CAPABILITY_CONDITIONS,
          Wire.Capability.CAPABILITY_REQUIRED_SCHEMAS);

  private final Xr xr;
  private final Map<String, ? extends JsonNode> observed;
  private final PipelineEnvironment environment;
  private final RequirementsFetcher fetcher;
  private final List<PipelineEvent> events = new ArrayList<>();
  private final Map<String, Condition> conditions = new LinkedHashMap<>();
  private final List<Duration> ttls = new ArrayList<>();

  /** For each key, the step that last changed its resource. */
  private final Map<String, JsonNode> authors = new HashMap<>();

  private Wire.State desired = Wire.State.getDefaultInstance();
  private Struct context;

  private Pipeline(
      Xr xr,
      Map<String, ? extends JsonNode> observed,
      JsonNode context,
      PipelineEnvironment environment) {
    this.xr = xr;
    this.observed = observed;
    this.context = Structs.of(context);
    this.environment = environment;
    fetcher = new RequirementsFetcher(environment);
  }

  /** The XR's existing objects come by their keys. */
  public static PipelineResult run(
      Composition composition,
      Xr xr,
      Map<String, ? extends JsonNode> observed,
      JsonNode context,
      PipelineEnvironment environment) {
    var pipeline = new Pipeline(xr, observed, context, environment);
    PipelineResult.Verdict verdict;
    try {
      verdict = pipeline.through(composition.steps());
    } catch (CannotCompose e) {
      verdict = new PipelineResult.Failed("", e.getMessage());
    }
    return new PipelineResult(
        verdict, List.copyOf(pipeline.events), List.copyOf(pipeline.conditions.values()));
  }

  private PipelineResult.Verdict through(List<JsonNode> steps) {
    if (steps.isEmpty()) {
      // An empty result would delete every composed resource.
      return new PipelineResult.Failed("", "the Composition has no pipeline");
    }
    // A function that copies annotations must not pass one owner's records and approvals to
    // another.
    Wire.State.Builder snapshot =
        Wire.State.newBuilder()
            .setComposite(
                Wire.Resource.newBuilder()
                    .setResource(Structs.of(RecordAnnotations.hiddenIn(xr.object()))));
    observed.forEach(
        (key, object) ->
            snapshot.putResources(key, fetcher.observed(RecordAnnotations.hiddenIn(object))));
    Wire.State state = snapshot.build();
    for (JsonNode step : steps) {
      Wire.Response response;
      try {
        response = call(step, state);
      } catch (CannotCompose e) {
        return blame(step, e.getMessage());
      }
      take(step, response);
      Optional<String> fatal = fatalIn(response);
      if (fatal.isPresent()) {
        return new PipelineResult.Failed(
            nameOf(step),
            "in pipeline step \"%s\", the function \"%s\" reported a fatal error: %s"
                .formatted(nameOf(step), Composition.functionOf(step), fatal.get()));
      }
    }
    return conclude(steps.getLast());
  }

  /** Calls again for as long as the function asks for other things than it did before. */
  private Wire.Response call(JsonNode step, Wire.State state) {
    Wire.Request.Builder first =
        Wire.Request.newBuilder().setObserved(state).setDesired(desired).setContext(context);
    step.optional("input").ifPresent(input -> first.setInput(Structs.of(input)));
    fetcher.addCredentials(step, first);
    fetcher.answer(RequirementsFetcher.declaredBy(step), first);
    Wire.Request.Builder request = first.clone();
    Wire.Requirements asked = Wire.Requirements.getDefaultInstance();
    for (int calls = 0; calls < MOST_CALLS; calls++) {
      Wire.Response response =
          environment.functions().call(Composition.functionOf(step), tagged(request));
      if (fatalIn(response).isEmpty()
          && !response.hasMeta()
          && !response.hasDesired()
          && !response.hasRequirements()) {
        throw new CannotCompose("its answer is empty");
      }
      if (fatalIn(response).isPresent() || response.getRequirements().equals(asked)) {
        return response;
      }
      asked = response.getRequirements();
      request = first.clone().setContext(response.getContext());
      fetcher.answer(asked, request);
    }
    throw new CannotCompose("its requirements still change after %s calls".formatted(MOST_CALLS));
  }

  private static Wire.Request tagged(Wire.Request.Builder request) {
    String tag = Hashing.sha256().hashBytes(request.build().toByteArray()).toString();
    return request
        .setMeta(Wire.Request.Meta.newBuilder().setTag(tag).addAllCapabilities(CAPABILITIES))
        .build();
  }

  private void take(JsonNode step, Wire.Response response) {
    for (var entry : response.getDesired().getResourcesMap().entrySet()) {
      Wire.Resource earlier = desired.getResourcesMap().get(entry.getKey());
      if (earlier == null || !earlier.getResource().equals(entry.getValue().getResource())) {
        authors.put(entry.getKey(), step);
      }
    }
    desired = response.getDesired();
    context = response.getContext();
    var ttl = response.getMeta().getTtl();
    if (ttl.getSeconds() > 0 || ttl.getNanos() > 0) {
      ttls.add(Duration.ofSeconds(Math.clamp(ttl.getSeconds(), 1, Duration.ofDays(1).toSeconds())));
    }
    response.getResultsList().stream()
        .takeWhile(result -> result.getSeverity() != Wire.Result.Severity.FATAL)
        .map(
            result ->
                new PipelineEvent(
                    result.getSeverity() != Wire.Result.Severity.NORMAL,
                    result.getReason().isEmpty()
                        ? PipelineEvent.COMPOSE
                        : Messages.shortened(result.getReason(), 128),
                    "Pipeline step \"%s\": %s"
                        .formatted(
                            nameOf(step),
                            Messages.shortened(result.getMessage(), LONGEST_MESSAGE))))
        .forEach(events::add);
    response.getConditionsList().stream()
        .map(Pipeline::conditionOf)
        .filter(
            condition ->
                !condition.type().isEmpty() && !XrConditions.RESERVED.contains(condition.type()))
        .forEach(condition -> conditions.put(condition.type(), condition));
  }

  private PipelineResult.Verdict conclude(JsonNode last) {
    var resources = new TreeMap<String, Composed>();
    var keys = new HashMap<ObjectRef.Identity, String>();
    for (var entry : new TreeMap<>(desired.getResourcesMap()).entrySet()) {
      String key = entry.getKey();
      try {
        Composed composed =
            Composed.of(
                key,
                entry.getValue(),
                Optional.ofNullable(observed.get(key)),
                xr,
                environment.types(),
                events::add);
        String otherKey = keys.put(composed.ref().identity(), key);
        if (otherKey != null) {
          throw new CannotCompose("\"%s\" is %s too".formatted(otherKey, composed.ref()));
        }
        resources.put(key, composed);
      } catch (CannotCompose e) {
        return blame(
            authors.getOrDefault(key, last),
            "composed resource \"%s\": %s".formatted(key, e.getMessage()));
      }
    }
    try {
      ObjectNode status =
          Json.fieldsOf(Structs.json(desired.getComposite().getResource()).path("status"));
      Wire.Resource.Ready ready = desired.getComposite().getReady();
      return new PipelineResult.Desired(
          resources,
          status.without("conditions"),
          ready == Wire.Resource.Ready.UNSPECIFIED
              ? Optional.empty()
              : Optional.of(ready == Wire.Resource.Ready.TRUE),
          Structs.json(context),
          ttls.stream().min(Comparator.naturalOrder()));
    } catch (CannotCompose e) {
      return blame(last, "the XR or the context: " + e.getMessage());
    }
  }

  private static PipelineResult.Failed blame(JsonNode step, String why) {
    return new PipelineResult.Failed(
        nameOf(step),
        Messages.shortened(
            "pipeline step \"%s\", function \"%s\": %s"
                .formatted(nameOf(step), Composition.functionOf(step), why),
            LONGEST_MESSAGE));
  }

  private static Optional<String> fatalIn(Wire.Response response) {
    return response.getResultsList().stream()
        .filter(result -> result.getSeverity() == Wire.Result.Severity.FATAL)
        .findFirst()
        .map(result -> Messages.shortened(result.getMessage(), LONGEST_MESSAGE));
  }

  private static Condition conditionOf(Wire.Condition given) {
    String status =
        switch (given.getStatus()) {
          case TRUE -> "True";
          case FALSE -> "False";
          case UNKNOWN, UNSPECIFIED, UNRECOGNIZED -> "Unknown";
        };
    return new Condition(
        given.getType(),
        status,
        given.getReason(),
        Messages.shortened(given.getMessage(), LONGEST_MESSAGE));
  }

  private static String nameOf(JsonNode step) {
    return Json.text(step.path("step"));
  }
}
