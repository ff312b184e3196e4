package dev.jackdaw.controller.instance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jackdaw.core.child.Inventory;
import dev.jackdaw.core.schema.ApiKind;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class LateCreateTrackerTest {
  private static final Inventory SECRETS =
      new Inventory(Set.of(ApiKind.SECRET.groupKind()), Set.of());

  private final List<Duration> alarms = new ArrayList<>();
  private Instant now = Instant.EPOCH;
  private final LateCreateTracker lateCreates =
      new LateCreateTracker(() -> now, Instant.EPOCH, alarms::add);

  @Test
  void aNewLeaderWatchesADroppedKindForAWhileAndSetsOneAlarm() {
    lateCreates.beginReconcile(SECRETS, false);
    assertThat(lateCreates.kindsOutside(SECRETS)).isEmpty();
    assertThat(alarms).isEmpty();

    lateCreates.beginReconcile(Inventory.EMPTY, false);
    assertThat(lateCreates.kindsOutside(Inventory.EMPTY))
        .containsExactly(ApiKind.SECRET.groupKind());
    assertThat(lateCreates.kindsOutside(Inventory.EMPTY))
        .containsExactly(ApiKind.SECRET.groupKind());
    assertThat(alarms).hasSize(1);

    now = now.plus(alarms.getFirst());
    assertThat(lateCreates.kindsOutside(Inventory.EMPTY)).isEmpty();
  }

  @Test
  void anEstablishedLeaderDoesSoOnlyAfterAWriteThatGotNoAnswer() {
    now = now.plus(LateCreateTracker.LATENESS);
    lateCreates.beginReconcile(SECRETS, false);
    assertThat(lateCreates.kindsOutside(Inventory.EMPTY)).isEmpty();

    lateCreates.beginReconcile(SECRETS, true);

    assertThat(lateCreates.kindsOutside(Inventory.EMPTY))
        .containsExactly(ApiKind.SECRET.groupKind());
  }
}
