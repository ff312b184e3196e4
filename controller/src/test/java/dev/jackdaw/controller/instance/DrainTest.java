package dev.jackdaw.controller.instance;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Ticker;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class DrainTest {
  private long seconds;
  private final Drain drain =
      new Drain(
          new Ticker() {
            @Override
            public long read() {
              return Duration.ofSeconds(seconds).toNanos();
            }
          });

  @Test
  void onlyAbandoningStallsAndOnlyWhenNoInstanceMakesProgress() {
    assertThat(hasStalledAt(0, false, 3)).isFalse();
    assertThat(hasStalledAt(100, false, 3)).isFalse();
    assertThat(hasStalledAt(200, true, 3)).isFalse();
    assertThat(hasStalledAt(229, true, 2)).isFalse();
    assertThat(hasStalledAt(258, true, 2)).isFalse();
    assertThat(hasStalledAt(260, true, 2)).isTrue();
    assertThat(hasStalledAt(261, false, 2)).isFalse();
  }

  private boolean hasStalledAt(long second, boolean isAbandoning, int awaited) {
    seconds = second;
    return drain.hasStalled(isAbandoning, awaited);
  }
}
