package dev.jackdaw.controller.revision;

import java.nio.charset.StandardCharsets;
import java.util.Locale;

/** Names revisions as kro does, so that either controller continues the other's series. */
final class RevisionNames {
  private static final int MAX_NAME = 253;

  private RevisionNames() {}

  static String of(String definition, long number) {
    String suffix = String.format(Locale.ROOT, "-r%05d", number);
    if (definition.length() + suffix.length() <= MAX_NAME) {
      return definition + suffix;
    }
    String ending = suffix + "-%08x".formatted(fnv1a32(definition));
    return definition.substring(0, MAX_NAME - ending.length()).replaceAll("[.-]+$", "") + ending;
  }

  private static int fnv1a32(String text) {
    int hash = 0x811c9dc5;
    for (byte octet : text.getBytes(StandardCharsets.UTF_8)) {
      hash = (hash ^ (octet & 0xff)) * 0x01000193;
    }
    return hash;
  }
}
