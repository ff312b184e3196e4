package dev.jackdaw.core.prune;

import dev.jackdaw.core.plan.ManagedChild;
import dev.jackdaw.core.prune.HoldReview.Verdict;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Which UID an instance's expressions see. The whole instance uses one UID, so that all the values
 * derived from it agree.
 *
 * @param seed empty for the instance's own UID
 */
public record SeedPlan(Optional<Seed> seed, List<Hold> holds) {
  private static final String CAUSE =
      "it was made from an earlier UID of the instance, as before a restore, and would be overwritten";

  /** Takes the children of the {@link GuardedInputs#seeded} resources. */
  public static SeedPlan of(String instanceUid, List<ManagedChild> seeded, HoldReview review) {
    Optional<Seed> earlier = Optional.empty();
    var holds = new ArrayList<Hold>();
    for (ManagedChild child : seeded) {
      Optional<Seed> own =
          Seed.of(child.metadata()).filter(seed -> !seed.uid().equals(instanceUid));
      if (own.isEmpty()) {
        continue;
      }
      Verdict verdict =
          own.get().isKept()
              ? new Verdict.Released()
              : review.judge(child, Hold.Reason.OVERWRITE, CAUSE);
      switch (verdict) {
        case Verdict.Released() -> {
          return new SeedPlan(Optional.of(new Seed(own.get().uid(), true)), List.of());
        }
        case Verdict.Held(var hold) -> {
          holds.add(hold);
          earlier = earlier.or(() -> own);
        }
        case Verdict.Approved(var hold) -> holds.add(hold);
      }
    }
    return new SeedPlan(earlier, List.copyOf(holds));
  }
}
