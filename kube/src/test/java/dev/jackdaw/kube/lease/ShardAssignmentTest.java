package dev.jackdaw.kube.lease;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jackdaw.core.schema.Buckets;
import dev.jackdaw.core.schema.KroKinds;
import dev.jackdaw.kube.rest.ListOptions;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ShardAssignmentTest {
  @Test
  void theHashIsFixed() {
    // The published check value of CRC-32 is 0xCBF43926, which leaves 38 when divided by 256.
    assertThat(Buckets.labelFor("123456789")).isEqualTo("38");
    assertThat(
            IntStream.range(0, 12)
                .filter(shard -> new ShardAssignment(12, Set.of(shard), false).covers("123456789")))
        .containsExactly(1);
  }

  @Test
  void aReplicaLeavesOutOnlyTheBucketsOfOthers() {
    ListOptions all = ListOptions.all(KroKinds.GRAPH);
    Set<Integer> allButTheLast = IntStream.range(0, 63).boxed().collect(Collectors.toSet());
    var share = new ShardAssignment(64, allButTheLast, false);

    assertThat(share.narrow(all, "key").labelSelector()).isEqualTo("key notin (252,253,254,255)");
    assertThat(List.of("", "251", "256", "0255", "-1", "text")).allMatch(share::selects);
    assertThat(List.of("252", "255")).noneMatch(share::selects);
    assertThat(ShardAssignment.WHOLE.narrow(all, "key")).isEqualTo(all);
  }

  @ParameterizedTest
  @CsvSource({"38,''", "30,''", "0,0", "255,11", "text,''", "'',''"})
  void onlyTheReplicaThatAWrongLabelNamesHandsTheObjectBack(String label, String shard) {
    assertThat(
            IntStream.range(0, 12)
                .filter(
                    i -> new ShardAssignment(12, Set.of(i), false).withholds(label, "123456789"))
                .mapToObj(String::valueOf)
                .collect(Collectors.joining(",")))
        .isEqualTo(shard);
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 3, 12, 31, 64})
  void shardsAreOfAboutOneSize(int shards) {
    for (int shard = 0; shard < shards; shard++) {
      var share = new ShardAssignment(shards, Set.of(shard), false);
      assertThat(
              IntStream.range(0, 500 * shards)
                  .filter(i -> share.covers("applyset-" + i + "-v1"))
                  .count())
          .isBetween(400L, 600L);
    }
  }
}
