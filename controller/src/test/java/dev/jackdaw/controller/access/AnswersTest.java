package dev.jackdaw.controller.access;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class AnswersTest {
  private final AtomicLong now = new AtomicLong();
  private final Answers answers = new Answers(now::get);

  @Test
  void aYesHoldsForTenSecondsFromTheAsking() {
    answers.to("right", () -> now.addAndGet(Duration.ofSeconds(4).toNanos()) > 0);

    now.set(Duration.ofMillis(9_999).toNanos());
    assertThat(answers.to("right", () -> false)).isTrue();
    now.set(Duration.ofSeconds(10).toNanos());
    assertThat(answers.to("right", () -> false)).isFalse();
  }

  @Test
  void aNoHoldsForOne() {
    answers.to("right", () -> false);

    assertThat(answers.to("right", () -> true)).isFalse();
    now.set(Duration.ofSeconds(1).toNanos());
    assertThat(answers.to("right", () -> true)).isTrue();
  }
}
