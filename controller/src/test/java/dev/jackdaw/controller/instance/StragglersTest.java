package dev.jackdaw.controller.instance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jackdaw.controller.apply.Inventory;
import dev.jackdaw.core.schema.GroupKind;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class StragglersTest {
  private static final Inventory SECRETS = new Inventory(Set.of(GroupKind.SECRET), Set.of());

  private final List<Duration> alarms = new ArrayList<>();
  private Instant now = Instant.EPOCH;
  private final Stragglers stragglers = new Stragglers(() -> now, Instant.EPOCH, alarms::add);

  @Test
  void aNewLeaderWatchesADroppedKindForAWhileAndSetsOneAlarm() {
    stragglers.notice(SECRETS, false);
    assertThat(stragglers.kindsOutside(SECRETS)).isEmpty();
    assertThat(alarms).isEmpty();

    stragglers.notice(Inventory.EMPTY, false);
    assertThat(stragglers.kindsOutside(Inventory.EMPTY)).containsExactly(GroupKind.SECRET);
    assertThat(stragglers.kindsOutside(Inventory.EMPTY)).containsExactly(GroupKind.SECRET);
    assertThat(alarms).hasSize(1);

    now = now.plus(alarms.getFirst());
    assertThat(stragglers.kindsOutside(Inventory.EMPTY)).isEmpty();
  }

  @Test
  void anEstablishedLeaderDoesSoOnlyAfterAWriteThatGotNoAnswer() {
    now = now.plus(Stragglers.LATENESS);
    stragglers.notice(SECRETS, false);
    assertThat(stragglers.kindsOutside(Inventory.EMPTY)).isEmpty();

    stragglers.notice(SECRETS, true);

    assertThat(stragglers.kindsOutside(Inventory.EMPTY)).containsExactly(GroupKind.SECRET);
  }
}
