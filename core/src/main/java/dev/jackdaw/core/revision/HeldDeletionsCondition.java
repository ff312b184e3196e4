package dev.jackdaw.core.revision;

import static java.util.stream.Collectors.joining;

import dev.jackdaw.core.diagnostic.Messages;
import dev.jackdaw.core.plan.Condition;
import dev.jackdaw.core.prune.Approvals;
import dev.jackdaw.core.prune.Hold;
import dev.jackdaw.core.status.HeldCondition;
import java.util.List;
import java.util.Optional;

/** The condition that sums up, on a definition, what its instances hold. It is no part of Ready. */
public final class HeldDeletionsCondition {
  public static final String TYPE = HeldCondition.TYPE;

  private static final int NAMES_SHOWN = 3;
  private static final int VALUES_SHOWN = 10;
  private static final int LONGEST_ITEM = 400;

  private HeldDeletionsCondition() {}

  public static Optional<Condition> of(String definition, InstanceList instanceList) {
    List<InstanceSummary> holders =
        instanceList.instances().stream().filter(one -> !one.holds().pending().isEmpty()).toList();
    if (holders.isEmpty()) {
      return Optional.empty();
    }
    List<Hold> holds = holders.stream().flatMap(one -> one.holds().pending().stream()).toList();
    long unlisted = holders.stream().mapToLong(one -> one.holds().unlisted()).sum();

    return Optional.of(
        Condition.met(
            TYPE,
            HeldCondition.reasonFor(holds),
            "%s waiting for a decision about %s. To decide, %s"
                .formatted(
                    holders.size() == 1 ? "1 instance is" : holders.size() + " instances are",
                    names(holds, unlisted),
                    advice(definition, holds))));
  }

  /** For example {@code 30 objects: A, B, C and others}. */
  static String names(List<Hold> holds, long unlisted) {
    long count = holds.size() + unlisted;
    return "%s: %s%s"
        .formatted(
            count == 1 ? "1 object" : count + " objects",
            holds.stream()
                .limit(NAMES_SHOWN)
                .map(hold -> Messages.shortened(hold.object().toString(), LONGEST_ITEM))
                .collect(joining(", ")),
            count > NAMES_SHOWN ? " and others" : "");
  }

  static String advice(String definition, List<Hold> holds) {
    List<String> values = holds.stream().map(Hold::approval).distinct().toList();
    return "see `jackdaw prune list %1$s`, and then run `jackdaw prune approve %1$s` or `jackdaw prune release %1$s`. To approve%2$s from Git, annotate the definition with %3$s: \"%4$s\""
        .formatted(
            definition,
            values.size() > VALUES_SHOWN ? " the first of them" : "",
            Approvals.APPROVE,
            values.stream()
                .limit(VALUES_SHOWN)
                .map(value -> Messages.shortened(value, LONGEST_ITEM))
                .collect(joining(",")));
  }
}
