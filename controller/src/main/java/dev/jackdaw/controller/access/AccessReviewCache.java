package dev.jackdaw.controller.access;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.Expiry;
import java.time.Duration;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;

/** Remembers the API server's yes or no briefly, since nothing announces a change of rights. */
final class AccessReviewCache {
  /** The longest that a revoked right goes on working. The manual promises this figure. */
  static final Duration ALLOWED_TTL = Duration.ofSeconds(10);

  static final Duration DENIED_TTL = Duration.ofSeconds(1);

  private final LongSupplier nanoTime;
  private final Cache<Object, Answer> known;

  /** Its age counts from the question, since the right may be revoked before the answer arrives. */
  private record Answer(boolean yes, long askedAt) {
    Duration timeLeft(long now) {
      return (yes ? ALLOWED_TTL : DENIED_TTL).minusNanos(now - askedAt);
    }
  }

  AccessReviewCache(LongSupplier nanoTime) {
    this.nanoTime = nanoTime;
    Expiry<Object, Answer> expiry =
        Expiry.writing((_, answer) -> answer.timeLeft(nanoTime.getAsLong()));
    known = Caffeine.newBuilder().ticker(nanoTime::getAsLong).expireAfter(expiry).build();
  }

  /** It asks outside the cache's lock, so that one slow review does not hold up others. */
  boolean isAllowed(Object question, BooleanSupplier ask) {
    Answer answer = known.getIfPresent(question);
    if (answer == null) {
      long askedAt = nanoTime.getAsLong();
      answer = new Answer(ask.getAsBoolean(), askedAt);
      known.put(question, answer);
    }
    return answer.yes();
  }

  void forget(Object question) {
    known.invalidate(question);
  }
}
