package dev.jackdaw.kube.lease;

import com.google.common.primitives.Ints;
import dev.jackdaw.core.schema.Buckets;
import dev.jackdaw.kube.rest.ListOptions;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * The shards that one replica works on. Each shard is a range of {@link Buckets}.
 *
 * @param shards the total number of shards
 * @param leads whether the replica also does the work that is not sharded
 */
public record ShardAssignment(int shards, Set<Integer> held, boolean leads) {
  public static final ShardAssignment WHOLE = new ShardAssignment(1, Set.of(0), true);

  public ShardAssignment {
    held = Set.copyOf(held);
  }

  static ShardAssignment none(int shards) {
    return new ShardAssignment(shards, Set.of(), false);
  }

  public boolean isSharded() {
    return shards > 1;
  }

  /** Whether this replica works on the owner with this id. */
  public boolean covers(String id) {
    return holds(Buckets.of(id));
  }

  /**
   * Leaves out the objects whose label names another replica's bucket. Every replica selects an
   * object that lacks the label, or whose label names no bucket.
   */
  public ListOptions narrow(ListOptions listOptions, String label) {
    if (hasEveryShard()) {
      return listOptions;
    }
    String others =
        IntStream.range(0, Buckets.COUNT)
            .filter(bucket -> !holds(bucket))
            .mapToObj(String::valueOf)
            .collect(Collectors.joining(","));
    return listOptions.labelled("%s notin (%s)".formatted(label, others));
  }

  /** Whether {@link #narrow} selects an object whose label has this value. */
  public boolean selects(String value) {
    return !namesABucket(value) || holds(Integer.parseInt(value));
  }

  /** Whether a label with this value shows another replica's object to this replica alone. */
  public boolean withholds(String value, String id) {
    return namesABucket(value) && selects(value) && !covers(id);
  }

  public boolean hasEveryShard() {
    return held.size() == shards;
  }

  public boolean isEmpty() {
    return held.isEmpty() && !leads;
  }

  private boolean holds(int bucket) {
    return held.contains(bucket * shards / Buckets.COUNT);
  }

  /** A selector compares text, so {@code 007} names no bucket. */
  private static boolean namesABucket(String value) {
    Integer number = Ints.tryParse(value);
    return number != null && number >= 0 && number < Buckets.COUNT && value.equals("" + number);
  }
}
