package dev.jackdaw.authoring.lint;

import dev.jackdaw.authoring.workspace.Api;
import dev.jackdaw.core.cel.Mention;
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
import tools.jackson.databind.JsonNode;

/**
 * Turns a rule off. It is written {@code RULE} or {@code RULE:SUBJECT}.
 *
 * @param subject empty for all
 */
public record Suppression(Code rule, String subject) {
  private static final String ANNOTATION = "jackdaw.dev/lint-ignore";
  private static final FieldPath PATH = FieldPath.of("metadata", "annotations", ANNOTATION);
  private static final Pattern ENTRY = Pattern.compile("[^,\\s]+");

  /** Throws an {@link IllegalArgumentException} if there is no such rule. */
  public static Suppression parse(String text) {
    String[] parts = text.split(":", 2);
    List<String> known = Code.warnings().stream().map(Code::id).toList();
    if (!known.contains(parts[0])) {
      throw new IllegalArgumentException(
          "there is no lint rule `%s`%s"
              .formatted(parts[0], Spelling.hint(parts[0], known).map("; "::concat).orElse("")));
    }
    return new Suppression(
        Code.warnings().get(known.indexOf(parts[0])), parts.length > 1 ? parts[1] : "");
  }

  /** The subjects that a definition's or a Graph's own suppressions name. It takes any input. */
  public static List<Mention> subjectsIn(JsonNode definition) {
    String listed = Metadata.of(definition).annotation(ANNOTATION);
    var subjects = new ArrayList<Mention>();
    for (MatchResult entry : ENTRY.matcher(listed).results().toList()) {
      int start = entry.start() + entry.group().indexOf(':') + 1;
      if (start > entry.start()) {
        var at = new Place.Within(PATH, start, entry.end());
        subjects.add(new Mention(listed.substring(start, entry.end()), at, false));
      }
    }
    return subjects;
  }

  static List<Suppression> declaredIn(Api api, Findings mistakes) {
    var suppressions = new ArrayList<Suppression>();
    String listed = Metadata.of(api.definition()).annotation(ANNOTATION);
    for (MatchResult entry : ENTRY.matcher(listed).results().toList()) {
      var at = new Place.Within(PATH, entry.start(), entry.end());
      try {
        Suppression suppression = parse(entry.group());
        suppressions.add(suppression);
        if (!suppression.subject.matches("|status|spec\\..+")
            && api.node(suppression.subject).isEmpty()) {
          mistakes.error(
              Code.UNKNOWN_IDENTIFIER,
              at,
              "no resource has the id `%s`".formatted(suppression.subject));
        }
      } catch (IllegalArgumentException e) {
        mistakes.error(Code.INVALID_VALUE, at, String.valueOf(e.getMessage()));
      }
    }
    return suppressions;
  }
}
