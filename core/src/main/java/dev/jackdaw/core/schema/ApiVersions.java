package dev.jackdaw.core.schema;

import java.math.BigInteger;
import java.util.Comparator;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Orders the names of API versions as Kubernetes does. */
public final class ApiVersions {
  private static final Pattern NAME = Pattern.compile("v([0-9]+)(?:(alpha|beta)([0-9]+))?");

  private static final Comparator<Matcher> PRIORITY =
      Comparator.comparing((Matcher name) -> Objects.requireNonNullElse(name.group(2), "stable"))
          .thenComparing(name -> new BigInteger(Objects.requireNonNull(name.group(1))))
          .thenComparing(name -> new BigInteger(Objects.requireNonNullElse(name.group(3), "0")));

  private ApiVersions() {}

  /**
   * Stability counts before the numbers, so v1 is newer than v2beta1. False if either name has
   * another form.
   */
  public static boolean isNewer(String version, String than) {
    Matcher one = NAME.matcher(version);
    Matcher other = NAME.matcher(than);
    return one.matches() && other.matches() && PRIORITY.compare(one, other) > 0;
  }
}
