package dev.jackdaw.core.diagnostic;

import java.util.Optional;
import java.util.stream.Stream;

/** A line of kro's releases that a definition can be judged by, oldest first. */
public enum KroVersion {
  V0_9("0.9", "0.9.4"),
  V0_10("0.10", "0.10.0");

  public static final KroVersion DEFAULT = V0_9;

  private final String line;
  private final String release;

  KroVersion(String line, String release) {
    this.line = line;
    this.release = release;
  }

  /** Takes {@code 0.10}, or the release that we follow, with or without a leading {@code v}. */
  public static Optional<KroVersion> named(String text) {
    String bare = text.startsWith("v") ? text.substring(1) : text;
    return Stream.of(values())
        .filter(version -> version.line.equals(bare) || version.release.equals(bare))
        .findFirst();
  }

  /** The release of this line that we follow. */
  public String release() {
    return release;
  }

  @Override
  public String toString() {
    return line;
  }
}
