package dev.jackdaw.controller.access;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class AccessReviewCacheTest {
  private final AtomicLong now = new AtomicLong();
  private final AccessReviewCache reviews = new AccessReviewCache(now::get);

  @Test
  void aYesHoldsForTenSecondsFromTheAsking() {
    reviews.isAllowed("right", () -> now.addAndGet(Duration.ofSeconds(4).toNanos()) > 0);

    now.set(Duration.ofMillis(9_999).toNanos());
    assertThat(reviews.isAllowed("right", () -> false)).isTrue();
    now.set(Duration.ofSeconds(10).toNanos());
    assertThat(reviews.isAllowed("right", () -> false)).isFalse();
  }

  @Test
  void anAnswerThatTookLongerThanItHoldsIsUsedOnce() {
    assertThat(
            reviews.isAllowed("right", () -> now.addAndGet(Duration.ofSeconds(11).toNanos()) > 0))
        .isTrue();

    assertThat(reviews.isAllowed("right", () -> false)).isFalse();
  }

  @Test
  void aNoHoldsForOne() {
    reviews.isAllowed("right", () -> false);

    assertThat(reviews.isAllowed("right", () -> true)).isFalse();
    now.set(Duration.ofSeconds(1).toNanos());
    assertThat(reviews.isAllowed("right", () -> true)).isTrue();
  }
}
