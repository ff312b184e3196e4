package dev.jackdaw.core.plan;

import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** What an object's own status says of it. {@link StatusRules} works it out. */
sealed interface Health {
  record Ready() implements Health {}

  /** Its controller has yet to write a status. */
  record Unreported() implements Health {}

  /**
   * It is on its way.
   *
   * @param what what is awaited, in our own words, which quote no text of the object's
   */
  record Progressing(String what, Optional<Report> report) implements Health {
    Progressing(String what) {
      this(what, Optional.empty());
    }
  }

  /** Its controller says that it has failed, and says so of its current generation. */
  record Failed(Report report) implements Health {}

  /** An object's own words. Either part may be empty. */
  record Report(String reason, String message) {
    private static final Pattern ONE_WORD = Pattern.compile("[A-Za-z_]{1,64}");

    /** The part of a refusal that tells of a quota, and of the refused pod only its size. */
    private static final Pattern QUOTA =
        Pattern.compile(
            "(?:exceeded|failed) quota: [\\w.-]+(?:, (?:requested|used|limited): [\\w./=,-]*\\w){0,3}");

    static Report of(Condition condition) {
      return new Report(
          condition.reason().isEmpty()
              ? condition.type() + "=" + condition.status()
              : condition.reason(),
          condition.message());
    }

    /**
     * A message can quote any part of its object in any encoding, as an API server's error can. So
     * it is withheld if the object may hold a Secret's value.
     */
    String text(boolean holdsSecret) {
      if (!holdsSecret) {
        return message.isBlank() ? reason : reason + ": " + message.strip();
      }
      String word = ONE_WORD.matcher(reason).matches() ? reason : "a problem";
      if (message.isBlank()) {
        return word;
      }
      return QUOTA
          .matcher(message)
          .results()
          .map(MatchResult::group)
          .findFirst()
          .map(quota -> word + ": " + quota)
          .orElse(word + " (its message is withheld, since it may quote a Secret)");
    }
  }

  /** The object's own reason for not being ready, if it gives one. */
  default Optional<Report> ownReason() {
    return switch (this) {
      case Ready _, Unreported _ -> Optional.empty();
      case Progressing(_, var report) -> report;
      case Failed(var report) -> Optional.of(report);
    };
  }
}
