package dev.jackdaw.core.crd;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.google.common.hash.Hashing;
import dev.jackdaw.core.document.Metadata;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The value of {@link CrdUpdate#ALLOW_BREAKING} that allows one breaking edit and no other, so that
 * it can stay in Git. The value {@code true} allows every edit.
 */
public record Consent(String value) {
  private static final String PREFIX = "change-";
  private static final Pattern SEPARATOR = Pattern.compile("[,\\s]+");

  /**
   * The value depends only on what breaks. It is therefore the same in every cluster and in a diff
   * of files, and a harmless edit leaves it valid.
   */
  public static Consent to(String crd, List<String> changes) {
    String text = changes.stream().distinct().sorted().collect(joining("\n", crd + "\n", ""));
    return new Consent(
        PREFIX + Hashing.sha256().hashString(text, UTF_8).toString().substring(0, 12));
  }

  /** Whether the definition consents to particular changes, which kro takes for no consent. */
  public static boolean isNamedOn(Metadata definition) {
    return valuesOn(definition).anyMatch(one -> one.startsWith(PREFIX));
  }

  public boolean isGivenBy(Metadata definition) {
    return definition.annotation(CrdUpdate.ALLOW_BREAKING).equals("true")
        || valuesOn(definition).anyMatch(value::equals);
  }

  /** The annotation to add, as YAML. It says so if the definition has a value that does not do. */
  public String adviceFor(Metadata definition) {
    return "%s: %s%s"
        .formatted(
            CrdUpdate.ALLOW_BREAKING,
            value,
            definition.annotation(CrdUpdate.ALLOW_BREAKING).isEmpty()
                ? ""
                : ", since its present value does not cover this edit");
  }

  private static Stream<String> valuesOn(Metadata definition) {
    return SEPARATOR.splitAsStream(definition.annotation(CrdUpdate.ALLOW_BREAKING));
  }
}
