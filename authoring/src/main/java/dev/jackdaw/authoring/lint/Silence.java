package dev.jackdaw.authoring.lint;

import dev.jackdaw.core.diagnostic.Code;
import dev.jackdaw.core.diagnostic.Findings;
import dev.jackdaw.core.diagnostic.Spelling;
import dev.jackdaw.core.document.FieldPath;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.document.Place;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/**
 * A wish not to hear of a rule, written {@code RULE} or {@code RULE:SUBJECT}.
 *
 * @param subject empty for all
 */
public record Silence(Code rule, String subject) {
  private static final String ANNOTATION = "jackdaw.dev/lint-ignore";
  private static final Pattern ENTRY = Pattern.compile("[^,\\s]+");

  /** Throws an {@link IllegalArgumentException} if there is no such rule. */
  public static Silence parse(String text) {
    String[] parts = text.split(":", 2);
    List<String> known = Code.warnings().stream().map(Code::id).toList();
    if (!known.contains(parts[0])) {
      throw new IllegalArgumentException(
          "there is no lint rule `%s`%s"
              .formatted(parts[0], Spelling.hint(parts[0], known).map("; "::concat).orElse("")));
    }
    return new Silence(
        Code.warnings().get(known.indexOf(parts[0])), parts.length > 1 ? parts[1] : "");
  }

  static List<Silence> declaredIn(Outline outline, Findings mistakes) {
    var silences = new ArrayList<Silence>();
    for (MatchResult entry :
        ENTRY
            .matcher(Metadata.of(outline.api().definition()).annotation(ANNOTATION))
            .results()
            .toList()) {
      var at =
          new Place.Within(
              FieldPath.of("metadata", "annotations", ANNOTATION), entry.start(), entry.end());
      try {
        Silence silence = parse(entry.group());
        silences.add(silence);
        if (!silence.subject.matches("|status|spec\\..+")
            && outline.api().node(silence.subject).isEmpty()) {
          mistakes.error(
              Code.UNKNOWN_IDENTIFIER,
              at,
              "no resource has the id `%s`".formatted(silence.subject));
        }
      } catch (IllegalArgumentException e) {
        mistakes.error(Code.INVALID_VALUE, at, String.valueOf(e.getMessage()));
      }
    }
    return silences;
  }

  boolean covers(Warning warning) {
    return rule == warning.diagnostic().code()
        && (subject.isEmpty() || subject.equals(warning.subject()));
  }
}
