package dev.jackdaw.core.plan;

import dev.jackdaw.core.document.Footprint;
import dev.jackdaw.core.document.Nesting;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/**
 * Bounds what one reconcile renders. Items share their common values, so a collection is cheap to
 * render at any size, but every item would be stored whole in the caches that all instances share.
 */
final class RenderBudget {
  /** The largest request body that an API server accepts. */
  private static final long LARGEST_OBJECT = 3 << 20;

  /** An object is held as it is sent, and again as the API server answers. */
  private static final int COPIES = 2;

  private final String owner;
  private final long limit;
  private final MemoryAllowance allowance;
  private long used;
  private long footprint;

  RenderBudget(String owner, long limit, MemoryAllowance allowance) {
    this.owner = owner;
    this.allowance = allowance;
    this.limit = limit;
  }

  Attempt<List<JsonNode>> admit(List<JsonNode> manifests) {
    long total = used;
    long more = 0;
    for (JsonNode manifest : manifests) {
      long size = leastSizeOf(manifest);
      total += size;
      if (size > LARGEST_OBJECT) {
        return Attempt.failed("it renders an object of over 3 MiB, which no API server takes");
      }
      Optional<String> fault = Nesting.faultIn(manifest);
      if (fault.isPresent()) {
        return Attempt.failed("what it renders " + fault.get());
      }
      if (total > limit) {
        return Attempt.failed(
            "the %s's objects come to more than the limit of %s bytes".formatted(owner, limit));
      }
      more += Footprint.of(manifest);
      if (footprint + more > allowance.largestRendering()) {
        return Attempt.failed(
            ("the %s's objects need more than the %s MiB of memory that the controller has"
                    + " for them: render fewer values, or raise its memory limit")
                .formatted(owner, allowance.largestRendering() >> 20));
      }
    }
    allowance.take(COPIES * more);
    footprint += more;
    used = total;
    return Attempt.of(manifests);
  }

  /** A lower bound on its length as JSON. */
  private static long leastSizeOf(JsonNode value) {
    long size = value.isString() ? value.stringValue().length() + 2 : 1;
    for (String key : value.propertyNames()) {
      size += key.length() + 3;
    }
    for (JsonNode part : value) {
      size += leastSizeOf(part) + 1;
    }
    return size;
  }
}
