package dev.jackdaw.kube.cache;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class DeltaTest {
  @Test
  void anyBytesComeBackExactly() {
    for (int seed = 0; seed < 3000; seed++) {
      var random = new Random(seed);
      // With few distinct bytes, most blocks recur in places where the run does not go on.
      int distinct = 1 << random.nextInt(9);
      byte[] base = noise(random, random.nextInt(1 << random.nextInt(12)), distinct);
      var target = new ByteArrayOutputStream();
      for (int pieces = random.nextInt(6); pieces > 0; pieces--) {
        int from = random.nextInt(base.length + 1);
        target.write(base, from, random.nextInt(base.length - from + 1));
        target.writeBytes(noise(random, random.nextInt(1 << random.nextInt(9)), distinct));
      }

      assertThat(Delta.apply(base, Delta.between(base, target.toByteArray())))
          .as("seed %d", seed)
          .isEqualTo(target.toByteArray());
    }
  }

  @Test
  void aLongFileCostsLittleMoreThanTheValuesThatWereFilledIn() {
    byte[] base = file("shop");
    byte[] target = file("warehouse");

    byte[] delta = Delta.between(base, target);

    assertThat(Delta.apply(base, delta)).isEqualTo(target);
    assertThat(target).hasSizeGreaterThan(200_000);
    assertThat(delta).hasSizeLessThan(300);
  }

  private static byte[] file(String name) {
    var random = new Random(1);
    return IntStream.range(0, 8000)
        .mapToObj(i -> "setting-" + i + ": " + (i % 800 == 0 ? name : random.nextLong()))
        .collect(Collectors.joining("\n"))
        .getBytes(UTF_8);
  }

  private static byte[] noise(Random random, int length, int distinct) {
    byte[] bytes = new byte[length];
    for (int i = 0; i < length; i++) {
      bytes[i] = (byte) -random.nextInt(distinct);
    }
    return bytes;
  }
}
