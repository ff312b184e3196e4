package dev.jackdaw.controller.rollout;

import static java.util.stream.Collectors.toCollection;
import static java.util.stream.Collectors.toSet;

import dev.jackdaw.controller.instance.ServedKind;
import dev.jackdaw.controller.instance.ServedKinds.Serving;
import dev.jackdaw.core.crd.KeptFields;
import dev.jackdaw.core.definition.RolloutPolicy;
import dev.jackdaw.core.diagnostic.Messages;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.plan.Condition;
import dev.jackdaw.core.revision.BatchPlanner;
import dev.jackdaw.core.revision.HeldDeletionsCondition;
import dev.jackdaw.core.revision.InstanceList;
import dev.jackdaw.core.revision.ManualStrategy;
import dev.jackdaw.core.revision.Revision;
import dev.jackdaw.core.revision.RevisionCount;
import dev.jackdaw.core.revision.RevisionHistory;
import dev.jackdaw.core.revision.Rollout;
import dev.jackdaw.core.revision.Rollout.ObservedSpec;
import dev.jackdaw.core.revision.RolloutBlocker;
import dev.jackdaw.core.revision.RolloutCondition;
import dev.jackdaw.core.revision.RolloutRequest;
import dev.jackdaw.core.revision.SavedRolloutState;
import dev.jackdaw.core.revision.TargetResolver;
import dev.jackdaw.kube.rest.ApiServer;
import java.time.Clock;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongPredicate;
import java.util.function.Predicate;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Works out each definition's next rollout status. Only the leader uses it. */
public final class Rollouts implements AutoCloseable {
  private final ApiServer api;
  private final Clock clock;
  private final Map<String, InstanceInformer> informers = new ConcurrentHashMap<>();
  private volatile boolean closed;

  /** What the leader knows of each revision by compiling it. */
  public interface Compiled {
    boolean compiles(Revision revision);

    /** Whether it is not known to compile only because a request for a schema has failed. */
    boolean isUnread(Revision revision);

    /** What instances can no longer give the revision, because the CRD has changed since. */
    List<String> fieldsLostTo(Revision revision);
  }

  /**
   * What a reconcile adds to the definition's status.
   *
   * @param usage empty if that cannot be told
   */
  public record Result(ObjectNode fields, List<Condition> conditions, Optional<Usage> usage) {}

  /**
   * The revisions that are in use.
   *
   * @param stable the one that new instances start on, if a rollout decides that
   * @param running those that instances run, are pinned to or are on their way to
   * @param all with those that an undo or a resume would go to
   */
  public record Usage(Optional<Long> stable, Set<Long> running, Set<Long> all) {
    /** Takes one of {@link #all}. */
    public KeptFields.Use of(long revision) {
      if (stable.equals(Optional.of(revision))) {
        return KeptFields.Use.STABLE;
      }
      return running.contains(revision) ? KeptFields.Use.RUNNING : KeptFields.Use.PREVIOUS;
    }
  }

  public Rollouts(ApiServer api, Clock clock) {
    this.api = api;
    this.clock = clock;
  }

  /**
   * The step takes effect once the caller stores it. {@code served} is empty unless instances can
   * be listed.
   */
  public Result step(
      RevisionHistory history,
      boolean accepted,
      Optional<Serving> served,
      Compiled compiled,
      Runnable wake) {
    JsonNode definition = history.definition();
    ObjectNode fields = SavedRolloutState.fieldsOf(definition);
    Optional<RolloutRequest> request = handleRequest(history, compiled, fields);
    Optional<Rollout> stored = history.rollout();
    Optional<ManualStrategy> manual = manualOf(history, accepted, compiled);
    fields.remove(ManualStrategy.FIELD);
    boolean inPlay = history.holdsBack(compiled::compiles) || request.isPresent();
    boolean sawPin = served.isPresent() && served.get().watch().sawPin();
    if (history.revisions().isEmpty() || !(inPlay || sawPin)) {
      // Counts stay while the kind cannot be watched, since they are the only record of its pins.
      if (served.isPresent() || history.revisions().isEmpty()) {
        fields.remove("revisions");
      }
      stored.ifPresent(rollout -> fields.set("rollout", toJson(rollout, history)));
      manual.ifPresent(strategy -> fields.put(ManualStrategy.FIELD, strategy.unrecorded()));
      Set<Long> awaited = history.awaitedRevisions();
      return new Result(
          fields,
          holdsOf(definition, served, wake).stream().toList(),
          served.map(_ -> new Usage(Optional.empty(), awaited, awaited)));
    }
    Optional<InstanceInformer> informer =
        served.map(kind -> informerOf(Metadata.of(definition).name(), kind, wake));
    Optional<InstanceList> seen = informer.flatMap(open -> open.snapshot(history.hashes()));
    manual.ifPresent(
        old -> fields.put(ManualStrategy.FIELD, seen.map(old::after).orElse(old).unrecorded()));
    Optional<InstanceList> instances =
        seen.map(list -> manual.map(strategy -> strategy.pinning(list)).orElse(list));
    long baseline = history.baseline(compiled::compiles);
    Instant now = clock.instant().truncatedTo(ChronoUnit.MILLIS);
    var spec = new ObservedSpec(Metadata.of(definition).generation(), history.latest());
    LongPredicate isUsable =
        number -> history.revision(number).filter(compiled::compiles).isPresent();
    var resolver =
        new TargetResolver(
            history.isStaged() || (!accepted && stored.isPresent()),
            accepted ? Optional.of(spec) : Optional.empty(),
            isUsable,
            now);
    Optional<Rollout> rollout =
        stored
            .or(() -> first(history, compiled::compiles, instances, request))
            .flatMap(current -> resolver.resolve(current, request));
    Optional<RolloutBlocker> blocker = Optional.empty();
    if (rollout.isPresent() && instances.isPresent()) {
      var batches = new BatchPlanner(policyOf(history), history, instances.get(), isUsable, now);
      rollout = rollout.map(batches::advance);
      blocker = rollout.flatMap(batches::blockerOf);
      rollout.flatMap(batches::nextLookAt).ifPresent(informer.orElseThrow()::wakeAt);
    }
    return describe(history, rollout, blocker, instances, baseline, fields);
  }

  /** The condition on held deletions, for a definition whose instances need no other count. */
  public Optional<Condition> holdsOf(JsonNode definition, Optional<Serving> served, Runnable wake) {
    String name = Metadata.of(definition).name();
    if (served.isEmpty() || !served.get().watch().sawHold()) {
      forget(name);
      return served.isPresent() ? Optional.empty() : holdsOf(definition, Optional.empty());
    }
    return holdsOf(definition, informerOf(name, served.orElseThrow(), wake).snapshot(Map.of()));
  }

  /** Stops watching the definition's instances. */
  public void forget(String definition) {
    Optional.ofNullable(informers.remove(definition)).ifPresent(InstanceInformer::close);
  }

  @Override
  public void close() {
    closed = true;
    informers.keySet().forEach(this::forget);
  }

  /**
   * A definition that was restored without its status finds its place in its instances' records.
   */
  private static Optional<Rollout> first(
      RevisionHistory history,
      Predicate<Revision> compiles,
      Optional<InstanceList> instances,
      Optional<RolloutRequest> request) {
    long baseline = history.baseline(compiles);
    if (!history.isStaged()) {
      boolean undoes =
          request.orElse(null) instanceof RolloutRequest.Undo(var number)
              && history.revision(number).filter(compiles).isPresent();
      var observed = new ObservedSpec(0, history.latest());
      return undoes ? Optional.of(Rollout.restingOn(baseline).with(observed)) : Optional.empty();
    }
    if (instances.isEmpty() && baseline == history.latest() && request.isEmpty()) {
      return Optional.empty(); // Nothing is lost by waiting for the records.
    }
    Optional<Long> recorded =
        instances.flatMap(InstanceList::oldestRecorded).filter(history.numbers()::contains);
    return Optional.of(Rollout.restingOn(recorded.orElse(baseline)));
  }

  /** A refused edit leaves the strategy as it was. */
  private static Optional<ManualStrategy> manualOf(
      RevisionHistory history, boolean accepted, Compiled compiled) {
    if (!accepted) {
      return history.manual(compiled::compiles);
    }
    return RolloutPolicy.isManual(history.definition().path("spec"))
        ? Optional.of(history.manualFromNow(compiled::compiles))
        : Optional.empty();
  }

  /** A refused edit that drops {@code spec.rollout} leaves the newest revision's in force. */
  private static RolloutPolicy policyOf(RevisionHistory history) {
    return RolloutPolicy.in(history.definition().path("spec"))
        .or(() -> RolloutPolicy.in(history.revisions().getFirst().spec()))
        .orElse(RolloutPolicy.DEFAULTS);
  }

  /** Records the request in {@code fields} as handled, and returns it unless it is refused. */
  private static Optional<RolloutRequest> handleRequest(
      RevisionHistory history, Compiled compiled, ObjectNode fields) {
    Optional<RolloutRequest> request = RolloutRequest.pendingOn(history.definition());
    // A failed read of a schema says nothing of a revision, so the request waits for the retry.
    Optional<Revision> destination =
        switch (request.orElse(null)) {
          case RolloutRequest.Undo(var number) -> history.revision(number);
          case RolloutRequest.Resume() -> history.revisions().stream().findFirst();
          case null, default -> Optional.empty();
        };
    if (destination.filter(compiled::isUnread).isPresent()) {
      return Optional.empty();
    }
    RolloutRequest.noteAnswered(history.definition(), fields);
    request.ifPresent(_ -> fields.remove(RolloutRequest.REFUSAL));
    if (request.orElse(null) instanceof RolloutRequest.Undo(var number)) {
      whyNotUndo(history.revision(number), compiled)
          .map(why -> "cannot return to revision %s: %s".formatted(number, why))
          .ifPresent(refusal -> fields.put(RolloutRequest.REFUSAL, refusal));
    }
    return fields.has(RolloutRequest.REFUSAL) ? Optional.empty() : request;
  }

  private static Optional<String> whyNotUndo(Optional<Revision> revision, Compiled compiled) {
    if (revision.filter(compiled::compiles).isEmpty()) {
      return Optional.of(revision.isEmpty() ? "it does not exist" : "it does not compile");
    }
    List<String> lost = compiled.fieldsLostTo(revision.orElseThrow());
    return lost.isEmpty()
        ? Optional.empty()
        : Optional.of(
            "instances no longer have the values that it ran with, since %s. Edit the definition instead, and set those fields again"
                .formatted(Messages.list(lost)));
  }

  private static Result describe(
      RevisionHistory history,
      Optional<Rollout> rollout,
      Optional<RolloutBlocker> blocker,
      Optional<InstanceList> instances,
      long baseline,
      ObjectNode fields) {
    long byDefault = rollout.map(Rollout::stable).orElse(baseline);
    List<RevisionCount> counts =
        instances.isPresent()
            ? instances.get().count(byDefault, history.numbers())
            : RevisionCount.of(history.definition());
    fields.remove(List.of("rollout", "revisions"));
    rollout.ifPresent(next -> fields.set("rollout", toJson(next, history)));
    if (rollout.isPresent() || instances.map(InstanceList::hasPins).orElse(true)) {
      counts.forEach(count -> fields.withArrayProperty("revisions").add(count.toJson()));
    }
    return new Result(
        fields,
        Stream.concat(
                rollout.map(next -> RolloutCondition.of(next, history, counts, blocker)).stream(),
                holdsOf(history.definition(), instances).stream())
            .toList(),
        instances
            .filter(InstanceList::showsAllRevisionsInUse)
            .map(seen -> usage(history, rollout, seen)));
  }

  private static Usage usage(
      RevisionHistory history, Optional<Rollout> next, InstanceList instanceList) {
    // Include the stored rollout, since instances follow it until the next one is written.
    List<Rollout> both = Stream.concat(history.rollout().stream(), next.stream()).toList();
    Set<Long> running = instanceList.revisionsInUse().collect(toCollection(HashSet::new));
    running.addAll(history.awaitedRevisions());
    for (Rollout rollout : both) {
      running.add(rollout.stable());
      running.add(rollout.phase().isUnderWay() ? rollout.target() : rollout.stable());
    }
    return new Usage(
        next.map(Rollout::stable),
        running,
        Stream.concat(running.stream(), both.stream().flatMap(Rollout::revisions))
            .collect(toSet()));
  }

  /** While the instances cannot be watched, the stored condition is kept. */
  private static Optional<Condition> holdsOf(
      JsonNode definition, Optional<InstanceList> instances) {
    return instances.isPresent()
        ? HeldDeletionsCondition.of(Metadata.of(definition).name(), instances.get())
        : Condition.on(definition)
            .filter(one -> one.type().equals(HeldDeletionsCondition.TYPE))
            .findFirst();
  }

  private static ObjectNode toJson(Rollout rollout, RevisionHistory history) {
    ObjectNode json = rollout.toJson();
    for (long number : rollout.revisions().sorted().toList()) {
      Optional<String> hash = history.hashOf(number);
      if (hash.isPresent()) {
        json.withObjectProperty(Rollout.HASHES).put(Long.toString(number), hash.get());
      }
    }
    return json;
  }

  private InstanceInformer informerOf(String definition, Serving served, Runnable wake) {
    ServedKind kind = served.kind();
    InstanceInformer open = informers.get(definition);
    if (open != null && !open.isOf(kind.type(), kind.crdUid())) {
      forget(definition);
    }
    InstanceInformer informer =
        informers.computeIfAbsent(
            definition, _ -> new InstanceInformer(api, kind.type(), kind.crdUid(), clock, wake));
    if (closed) {
      close(); // A reconcile can outlive its controller, and nothing else would end this watch.
    }
    return informer;
  }
}
