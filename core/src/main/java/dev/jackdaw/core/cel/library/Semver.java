package dev.jackdaw.core.cel.library;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.collect.Comparators;
import com.google.common.primitives.UnsignedLong;
import dev.jackdaw.core.cel.type.Type.Opaque;
import dev.jackdaw.core.cel.value.OpaqueValue;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A semantic version, without its build metadata, which takes no part in comparisons. */
record Semver(List<UnsignedLong> release, List<String> prerelease)
    implements OpaqueValue, Comparable<Semver> {
  private static final Opaque TYPE = new Opaque("kubernetes.Semver");
  private static final String EXAMPLE = "a version such as 1.2.3";
  private static final Pattern FORM =
      Pattern.compile("([\\d.]++)(?:-([0-9A-Za-z.-]++))?(?:\\+([0-9A-Za-z.-]++))?");
  private static final CharMatcher DIGITS = CharMatcher.inRange('0', '9');

  static void declare(CelDeclarations all) {
    all.parsed("Semver", TYPE, "semver", "isSemver", EXAMPLE, Semver::parse);
    all.ordered("Semver", Semver.class);

    all.member("major(Semver) int", a -> a.get(0, Semver.class).release.get(0).longValue());
    all.member("minor(Semver) int", a -> a.get(0, Semver.class).release.get(1).longValue());
    all.member("patch(Semver) int", a -> a.get(0, Semver.class).release.get(2).longValue());
  }

  /** The API server has these forms, and kro does not. */
  static void declareNormalizing(CelDeclarations all) {
    all.global("isSemver(string, bool) bool", a -> parse(a.toParse(0), a.flag(1)).isPresent());
    all.global(
        "semver(string, bool) Semver", a -> a.parse(0, text -> parse(text, a.flag(1)), EXAMPLE));
  }

  private static Optional<Semver> parse(String text, boolean normalize) {
    return normalize ? normalized(text).flatMap(Semver::parse) : parse(text);
  }

  /** Without a leading v or leading zeros, and with the parts that were left out. */
  private static Optional<String> normalized(String text) {
    var parts = new ArrayList<String>();
    for (String part :
        Splitter.on('.').limit(3).split(text.startsWith("v") ? text.substring(1) : text)) {
      String bare = CharMatcher.is('0').trimLeadingFrom(part);
      parts.add(
          part.length() <= 1
              ? part
              : (bare.isEmpty() || !DIGITS.matches(bare.charAt(0)) ? "0" : "") + bare);
    }
    if (parts.size() < 3 && CharMatcher.anyOf("+-").matchesAnyOf(parts.getLast())) {
      return Optional.empty();
    }
    return Optional.of(String.join(".", parts) + ".0".repeat(3 - parts.size()));
  }

  static Optional<Semver> parse(String text) {
    Matcher form = FORM.matcher(text);
    if (!form.matches()) {
      return Optional.empty();
    }
    List<String> release = dotted(form.group(1));
    List<String> prerelease = dotted(form.group(2));
    boolean valid =
        release.size() == 3
            && release.stream().allMatch(Semver::isNumber)
            && prerelease.stream().allMatch(part -> isNumber(part) || !DIGITS.matchesAllOf(part))
            && !dotted(form.group(3)).contains("");
    return valid
        ? Optional.of(new Semver(release.stream().map(UnsignedLong::valueOf).toList(), prerelease))
        : Optional.empty();
  }

  private static List<String> dotted(@Nullable String text) {
    return text == null ? List.of() : Splitter.on('.').splitToList(text);
  }

  private static boolean isNumber(String part) {
    return !part.isEmpty()
        && part.length() <= 20
        && DIGITS.matchesAllOf(part)
        && (part.equals("0") || !part.startsWith("0"))
        && new BigInteger(part).bitLength() <= Long.SIZE;
  }

  @Override
  public Opaque type() {
    return TYPE;
  }

  @Override
  public int weight() {
    return prerelease.stream().mapToInt(String::length).sum();
  }

  @Override
  public int compareTo(Semver other) {
    return Comparator.comparing(
            Semver::release, Comparators.lexicographical(Comparator.<UnsignedLong>naturalOrder()))
        .thenComparing(version -> version.prerelease.isEmpty())
        .thenComparing(Semver::prerelease, Comparators.lexicographical(Semver::compareParts))
        .compare(this, other);
  }

  /** Numbers come before words, and among numbers the shorter is the smaller. */
  private static int compareParts(String a, String b) {
    int byLength =
        Integer.compare(
            isNumber(a) ? a.length() : Integer.MAX_VALUE,
            isNumber(b) ? b.length() : Integer.MAX_VALUE);
    return byLength != 0 ? byLength : a.compareTo(b);
  }
}
