package dev.jackdaw.controller.migration;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class RetryDelaysTest {
  @Test
  void theWaitGrowsOnlyWhileNoInstanceIsRewritten() {
    var delays = new RetryDelays();

    assertThat(Stream.of(0, 0, 3, 7, 7, 7, 7, 7, 7, 7, 7, 8).map(delays::next))
        .extracting(Duration::toSeconds)
        .containsExactly(1L, 2L, 1L, 1L, 2L, 4L, 8L, 16L, 32L, 60L, 60L, 1L);
  }
}
