package dev.jackdaw.controller.rollout;

import static java.util.stream.Collectors.toSet;

import dev.jackdaw.controller.revision.Revision;
import dev.jackdaw.controller.rollout.Rollout.Followed;
import dev.jackdaw.core.definition.RolloutPolicy;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.plan.Condition;
import dev.jackdaw.core.schema.ResourceType;
import dev.jackdaw.kube.rest.ApiServer;
import java.time.Clock;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The leader's part: works out each definition's next rollout status. */
public final class Rollouts implements AutoCloseable {
  private final ApiServer api;
  private final Clock clock;
  private final Map<String, Census> censuses = new ConcurrentHashMap<>();

  /**
   * A kind whose instances can be listed.
   *
   * @param sawPin whether any of them has been seen with a pin
   */
  public record Served(ResourceType type, String crdUid, boolean sawPin) {}

  /**
   * What a pass adds to the definition's status.
   *
   * @param inUse the revisions that must not be trimmed; empty if that cannot be told
   */
  public record Finding(
      ObjectNode fields, Optional<Condition> condition, Optional<Set<Long>> inUse) {}

  public Rollouts(ApiServer api, Clock clock) {
    this.api = api;
    this.clock = clock;
  }

  /** The rollout's fields as they are stored, for a pass that does not step it. */
  public static ObjectNode fieldsOf(JsonNode definition) {
    ObjectNode fields = Json.object();
    definition.path("status").forEachEntry(fields::set);
    return fields.retain("rollout", "revisions", Request.ANSWER);
  }

  /** Nothing comes of the step until the caller has stored it. */
  public Finding step(
      Lineage lineage,
      boolean accepted,
      Optional<Served> served,
      Predicate<Revision> compiles,
      Runnable wake) {
    JsonNode definition = lineage.definition();
    ObjectNode fields = fieldsOf(definition);
    Optional<Request> request = Request.pendingOn(definition);
    Metadata.of(definition)
        .annotations()
        .optional(Request.ANNOTATION)
        .ifPresent(text -> fields.set(Request.ANSWER, text));
    boolean inPlay =
        lineage.isStaged() || Rollout.of(definition).isPresent() || request.isPresent();
    if (lineage.revisions().isEmpty() || !(inPlay || served.filter(Served::sawPin).isPresent())) {
      forget(Metadata.of(definition).name());
      fields.remove("revisions");
      return new Finding(fields, Optional.empty(), served.map(_ -> Set.of()));
    }
    Optional<Census> census =
        served.map(kind -> censusOf(Metadata.of(definition).name(), kind, wake));
    Optional<Fleet> fleet = census.flatMap(Census::take);
    long baseline = lineage.baseline(compiles);
    Instant now = clock.instant().truncatedTo(ChronoUnit.MILLIS);
    var spec = new Followed(Metadata.of(definition).generation(), lineage.latest());
    var steering =
        new Steering(
            lineage.isStaged() || (!accepted && Rollout.of(definition).isPresent()),
            Optional.of(spec).filter(_ -> accepted),
            number -> lineage.revision(number).filter(compiles).isPresent(),
            now);
    Optional<Rollout> rollout =
        Rollout.of(definition)
            .or(() -> first(lineage, compiles, fleet, request))
            .flatMap(current -> steering.steer(current, request));
    if (rollout.isPresent() && fleet.isPresent()) {
      var batches = new Batches(policyOf(lineage), fleet.get(), now);
      rollout = rollout.map(batches::advance);
      rollout.flatMap(batches::deadlineOf).ifPresent(census.orElseThrow()::wakeAt);
    }
    return describe(lineage, rollout, fleet, baseline, fields);
  }

  /** Stops watching the definition's instances. */
  public void forget(String definition) {
    Optional.ofNullable(censuses.remove(definition)).ifPresent(Census::close);
  }

  @Override
  public void close() {
    censuses.keySet().forEach(this::forget);
  }

  /**
   * A definition that was restored without its status finds its place in its instances' records.
   */
  private static Optional<Rollout> first(
      Lineage lineage,
      Predicate<Revision> compiles,
      Optional<Fleet> fleet,
      Optional<Request> request) {
    long baseline = lineage.baseline(compiles);
    if (!lineage.isStaged()) {
      return request
          .filter(Request.Undo.class::isInstance)
          .flatMap(undo -> lineage.revision(((Request.Undo) undo).revision()))
          .filter(compiles)
          .map(_ -> Rollout.restingOn(baseline).with(new Followed(0, lineage.latest())));
    }
    if (fleet.isEmpty() && baseline == lineage.latest() && request.isEmpty()) {
      return Optional.empty(); // Nothing is lost by waiting for the records.
    }
    return Optional.of(
        Rollout.restingOn(
            fleet
                .flatMap(Fleet::oldestRecorded)
                .filter(lineage.numbers()::contains)
                .orElse(baseline)));
  }

  /** A refused edit that drops {@code spec.rollout} leaves the newest revision's in force. */
  private static RolloutPolicy policyOf(Lineage lineage) {
    return RolloutPolicy.in(lineage.definition().path("spec"))
        .or(() -> RolloutPolicy.in(lineage.revisions().getFirst().spec()))
        .orElse(RolloutPolicy.DEFAULTS);
  }

  private static Finding describe(
      Lineage lineage,
      Optional<Rollout> rollout,
      Optional<Fleet> fleet,
      long baseline,
      ObjectNode fields) {
    List<Headcount> counts =
        fleet
            .map(
                seen ->
                    seen.count(rollout.map(Rollout::stable).orElse(baseline), lineage.numbers()))
            .orElseGet(() -> Headcount.of(lineage.definition()));
    fields.remove(List.of("rollout", "revisions"));
    rollout.ifPresent(next -> fields.set("rollout", next.toJson()));
    if (rollout.isPresent() || fleet.map(Fleet::hasPins).orElse(true)) {
      counts.forEach(count -> fields.withArrayProperty("revisions").add(count.toJson()));
    }
    // The stored one too, since instances go by it until the next has been written.
    Set<Long> onRoute =
        Stream.concat(Rollout.of(lineage.definition()).stream(), rollout.stream())
            .flatMap(one -> Stream.of(one.route().previous(), one.stable(), one.target()))
            .collect(toSet());
    long generation = Metadata.of(lineage.definition()).generation();
    return new Finding(
        fields,
        rollout.map(next -> RolledOut.of(next, counts, generation)),
        fleet.map(seen -> Stream.concat(seen.revisionsInUse(), onRoute.stream()).collect(toSet())));
  }

  private Census censusOf(String definition, Served kind, Runnable wake) {
    Census open = censuses.get(definition);
    if (open != null && !open.isOf(kind.crdUid())) {
      forget(definition);
    }
    return censuses.computeIfAbsent(
        definition, _ -> new Census(api, kind.type(), kind.crdUid(), clock, wake));
  }
}
