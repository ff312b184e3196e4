package dev.jackdaw.controller.rollout;

import static java.util.stream.Collectors.toUnmodifiableSet;

import dev.jackdaw.controller.revision.Revision;
import dev.jackdaw.core.definition.RolloutPolicy;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import tools.jackson.databind.JsonNode;

/**
 * A definition as it is stored, with its revisions.
 *
 * @param revisions newest first
 */
public record Lineage(JsonNode definition, List<Revision> revisions) {
  /** Empty if every instance without a pin belongs on the newest revision. */
  public Optional<Assignment> assignment(Predicate<Revision> compiles) {
    Optional<Rollout> stored = Rollout.of(definition);
    if (stored.isPresent()
        || revisions.isEmpty()
        || !(isStaged() || isHeldBack(revisions.getFirst()))) {
      return stored.map(Rollout::assignment);
    }
    // Until the first status is stored, each instance stays where it is.
    long baseline = baseline(compiles);
    return Optional.of(new Assignment(baseline, Optional.of(baseline), Set.of()));
  }

  public Set<Long> numbers() {
    return revisions.stream().map(Revision::number).collect(toUnmodifiableSet());
  }

  public Optional<Revision> revision(long number) {
    return revisions.stream().filter(revision -> revision.number() == number).findFirst();
  }

  boolean isStaged() {
    return definition.path("spec").has(RolloutPolicy.FIELD);
  }

  long latest() {
    return revisions.getFirst().number();
  }

  /** The revision that instances were on before there was a rollout. */
  long baseline(Predicate<Revision> compiles) {
    return revisions.stream()
        .dropWhile(this::isHeldBack)
        .filter(compiles)
        .findFirst()
        .orElse(revisions.getFirst())
        .number();
  }

  /** One edit can add {@code spec.rollout} and a change, whose revision comes before its status. */
  private boolean isHeldBack(Revision revision) {
    return revision.number() > definition.at("/status/lastIssuedRevision").asLong(0)
        && revision.spec().has(RolloutPolicy.FIELD);
  }
}
