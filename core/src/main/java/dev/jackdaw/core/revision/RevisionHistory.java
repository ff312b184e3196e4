package dev.jackdaw.core.revision;

import static java.util.stream.Collectors.toUnmodifiableMap;
import static java.util.stream.Collectors.toUnmodifiableSet;

import com.google.common.base.Suppliers;
import dev.jackdaw.core.definition.RolloutPolicy;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.graph.RevisionId;
import dev.jackdaw.core.revision.Rollout.ObservedSpec;
import dev.jackdaw.core.revision.Rollout.RevisionNumbers;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import tools.jackson.databind.JsonNode;

/** A definition as it is stored, with its revisions. */
public final class RevisionHistory {
  private final JsonNode definition;
  private final List<Revision> revisions;
  private final JsonNode status;
  private final Supplier<Map<Long, String>> hashes;

  /** Takes the revisions newest first. */
  public RevisionHistory(JsonNode definition, List<Revision> revisions) {
    this.definition = definition;
    this.revisions = revisions;
    status = SavedRolloutState.statusOf(definition, revisions);
    hashes =
        Suppliers.memoize(
            () ->
                revisions.stream()
                    .collect(
                        toUnmodifiableMap(Revision::number, Revision::hash, (first, _) -> first)));
  }

  public JsonNode definition() {
    return definition;
  }

  /** Newest first. */
  public List<Revision> revisions() {
    return revisions;
  }

  /** Empty if every instance without a pin belongs on the newest revision. */
  public Optional<RevisionAssignment> assignment(Predicate<Revision> compiles) {
    Optional<Rollout> stored = rollout();
    if (stored.isPresent()
        || revisions.isEmpty()
        || !(isStaged() || isUnreported(revisions.getFirst(), RevisionHistory::hasBatches))) {
      return stored.map(this::assignment);
    }
    // Until the first status is stored, each instance stays where it is.
    long baseline = baseline(compiles);
    return Optional.of(
        new RevisionAssignment(
            Optional.empty(), baseline, Optional.of(baseline), Set.of(), hashes(), false));
  }

  /**
   * Present while the strategy {@code Manual} is in force. Only an accepted edit ends it, or lets
   * it interrupt a rollout.
   */
  public Optional<ManualStrategy> manual(Predicate<Revision> compiles) {
    boolean begins =
        (RolloutPolicy.isManual(definition.path("spec")) && rollout().isEmpty())
            || (!revisions.isEmpty()
                && isUnreported(revisions.getFirst(), RolloutPolicy::isManual));
    return begins ? Optional.of(manualFromNow(compiles)) : ManualStrategy.in(status);
  }

  /** The strategy {@code Manual} as it is stored, or else as it would begin. */
  public ManualStrategy manualFromNow(Predicate<Revision> compiles) {
    return ManualStrategy.in(status)
        .orElseGet(() -> new ManualStrategy(revisions.isEmpty() ? 0 : baseline(compiles)));
  }

  /** Whether instances without a pin may be on older revisions. */
  public boolean holdsBack(Predicate<Revision> compiles) {
    return assignment(compiles).isPresent() || manual(compiles).isPresent();
  }

  /** Whether it is the latest revision, and the definition still has its spec. */
  public boolean isCurrent(Revision revision) {
    return revision.number() == latest() && revision.holds(definition.path("spec"));
  }

  /**
   * The spec to compile. The hash ignores the order of resources, so the definition's order wins.
   */
  public JsonNode specOf(Revision revision) {
    return isCurrent(revision) ? definition.path("spec") : revision.spec();
  }

  public Set<Long> numbers() {
    return revisions.stream().map(Revision::number).collect(toUnmodifiableSet());
  }

  /** The hash of each revision's spec, by its number. */
  public Map<Long, String> hashes() {
    return hashes.get();
  }

  public Optional<Revision> revision(long number) {
    return revisions.stream().filter(revision -> revision.number() == number).findFirst();
  }

  /** The last number that was used, though the revision may not have been restored yet. */
  public long lastIssued() {
    return status.path("lastIssuedRevision").asLong(0);
  }

  /** The stored rollout, or else the restored one, with the numbers that its specs have now. */
  public Optional<Rollout> rollout() {
    return Rollout.in(status).map(this::renumbered);
  }

  /**
   * A definition that has older revisions, but has never been edited, was restored. Instances that
   * need those revisions may be yet to come.
   */
  public boolean mayBeRestoring() {
    return Metadata.of(definition).generation() == 1;
  }

  /**
   * Whether it may have been created again from Git, with no record of the specs that came before.
   * Its own spec may then be one that was rolled back, undone or paused.
   */
  public boolean mayLackHistory() {
    return !isConfirmed()
        && rollout().stream().flatMap(Rollout::revisions).map(this::hashOf).distinct().count() < 2;
  }

  /** During a restore, the revisions that instances ran when they were backed up. */
  public Set<Long> awaitedRevisions() {
    return mayBeRestoring() ? SavedRolloutState.revisionsInUse(definition, revisions) : Set.of();
  }

  /** Also that of a revision that has gone, if the rollout has recorded it. */
  public Optional<String> hashOf(long number) {
    return Optional.ofNullable(hashes().get(number))
        .or(() -> recordedHashOf(number))
        .or(() -> recordedHashOf(-number));
  }

  public boolean isStaged() {
    return hasBatches(definition.path("spec"));
  }

  public long latest() {
    return revisions.getFirst().number();
  }

  /** The revision that instances were on before there was a rollout. */
  public long baseline(Predicate<Revision> compiles) {
    return revisions.stream()
        .dropWhile(revision -> isUnreported(revision, RolloutPolicy::holdsBack))
        .filter(compiles)
        .findFirst()
        .orElse(revisions.getFirst())
        .number();
  }

  private RevisionAssignment assignment(Rollout rollout) {
    long previous = rollout.numbers().previous();
    boolean wasTurnedBack = previous == rollout.target() && !rollout.phase().isUnderWay();
    boolean isUnderWay = rollout.phase().isUnderWay();
    return new RevisionAssignment(
        previous > 0 && !wasTurnedBack ? Optional.of(previous) : Optional.empty(),
        rollout.stable(),
        isUnderWay ? Optional.of(rollout.target()) : Optional.empty(),
        isUnderWay ? rollout.batch().names() : Set.of(),
        hashes(),
        isConfirmed());
  }

  /** Whether someone has said what is to run since the definition was created. */
  private boolean isConfirmed() {
    return !mayBeRestoring()
        || RolloutRequest.carriedOutIn(definition.path("status"))
            .filter(request -> !(request instanceof RolloutRequest.Pause))
            .isPresent();
  }

  private Rollout renumbered(Rollout rollout) {
    RevisionNumbers route = rollout.numbers();
    long latest = rollout.observed().latest();
    return rollout
        .with(
            new RevisionNumbers(
                numberNow(route.previous(), latest),
                numberNow(route.stable(), latest),
                numberNow(route.target(), latest)))
        .with(new ObservedSpec(rollout.observed().generation(), numberNow(latest, latest)));
  }

  /** A restore may issue the latest spec again under a new number, which is not an edit. */
  private long numberNow(long number, long latest) {
    Optional<String> hash = recordedHashOf(number);
    return number == latest && !revisions.isEmpty() && hash.equals(hashOf(latest()))
        ? latest()
        : new RevisionId(number, hash).numberAmong(hashes());
  }

  private Optional<String> recordedHashOf(long number) {
    return status.path("rollout").path(Rollout.HASHES).path(Long.toString(number)).stringValueOpt();
  }

  /** One edit can add {@code spec.rollout} and a change, whose revision comes before its status. */
  private boolean isUnreported(Revision revision, Predicate<JsonNode> withSpec) {
    return revision.number() > lastIssued() && withSpec.test(revision.spec());
  }

  private static boolean hasBatches(JsonNode spec) {
    return RolloutPolicy.in(spec).isPresent();
  }
}
