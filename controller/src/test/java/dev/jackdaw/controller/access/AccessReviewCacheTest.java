package dev.jackdaw.controller.access;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.google.common.util.concurrent.Futures;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Test;

class AccessReviewCacheTest {
  private final AtomicLong now = new AtomicLong();
  private final AccessReviewCache reviews = new AccessReviewCache(now::get);
  private final AtomicInteger furtherReviews = new AtomicInteger();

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

  @Test
  void callersShareTheReviewThatIsUnderWay() {
    assertThat(answersDuring(() -> true)).hasSize(10).containsOnly(true);
    assertThat(furtherReviews).hasValue(0);
  }

  @Test
  void aFailedReviewIsNeitherSharedNorKept() {
    BooleanSupplier failing =
        () -> {
          throw new IllegalStateException("no answer");
        };

    assertThat(answersDuring(failing)).hasSize(10).containsOnly(false);
    assertThat(furtherReviews).hasPositiveValue();
    reviews.forget("right");
    assertThatIllegalStateException().isThrownBy(() -> reviews.isAllowed("right", failing));
    assertThat(reviews.isAllowed("right", () -> true)).isTrue();
    assertThat(reviews.isAllowed("right", () -> false)).isTrue();
  }

  @Test
  void aReviewThatIsForgottenWhileUnderWayIsNotKept() {
    reviews.isAllowed(
        "right",
        () -> {
          reviews.forget("right");
          return !reviews.isAllowed("right", () -> false);
        });

    assertThat(reviews.isAllowed("right", () -> true)).isFalse();
  }

  /** What ten callers are told who arrive during a review. Their own reviews would say no. */
  private List<Boolean> answersDuring(BooleanSupplier review) {
    var callers = new ArrayList<FutureTask<Boolean>>();
    BooleanSupplier slow =
        () -> {
          var threads = new ArrayList<Thread>();
          for (int i = 0; i < 10; i++) {
            callers.add(
                new FutureTask<>(
                    () -> reviews.isAllowed("right", () -> furtherReviews.incrementAndGet() < 0)));
            threads.add(Thread.ofPlatform().daemon().start(callers.getLast()));
          }
          awaitEach(threads, Set.of(Thread.State.WAITING, Thread.State.TERMINATED));
          return review.getAsBoolean();
        };
    var _ = catchThrowable(() -> reviews.isAllowed("right", slow));
    return callers.stream().map(Futures::getUnchecked).toList();
  }

  private static void awaitEach(List<Thread> threads, Set<Thread.State> states) {
    Awaitility.await()
        .atMost(Duration.ofSeconds(90))
        .until(() -> threads.stream().map(Thread::getState).allMatch(states::contains));
  }
}
