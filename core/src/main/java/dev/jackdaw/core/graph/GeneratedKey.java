package dev.jackdaw.core.graph;

import java.util.random.RandomGenerator;

/**
 * How one key of a Secret's {@code generate} is made.
 *
 * @param alphabet each character that the value may have, once
 */
public record GeneratedKey(int length, String alphabet) {
  public String draw(RandomGenerator random) {
    var value = new StringBuilder(length);
    for (int i = 0; i < length; i++) {
      value.append(alphabet.charAt(random.nextInt(alphabet.length())));
    }
    return value.toString();
  }
}
