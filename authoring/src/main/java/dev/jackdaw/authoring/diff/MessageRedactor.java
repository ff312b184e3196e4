package dev.jackdaw.authoring.diff;

import static java.util.stream.Collectors.joining;

import dev.jackdaw.core.plan.Cause;
import dev.jackdaw.core.plan.SecretValues;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Masks a message that may quote a value which we cannot search for. A webhook or an operator may
 * quote in any form, so all is masked but the phrases that are known to hold no value.
 */
public final class MessageRedactor {
  private static final List<String> KINDS_OF_ERROR =
      List.of(
          // The API server's.
          "is invalid",
          "is forbidden",
          "not found",
          "already exists",
          "(?:metadata|spec|data|status)(?:\\.[a-zA-Z]+|\\[\\d+])*(?=: (?:[A-Z][a-z]+ value|Forbidden|Too))",
          "(?:Invalid|Required|Unsupported|Duplicate) value|Too (?:long|many)|Forbidden",
          "field is immutable",
          "(?:exceeded|failed) quota: [\\w.-]+",
          "(?:admission|failed calling) webhook \"[\\w.-]+\"",
          "ValidatingAdmissionPolicy '[\\w.-]+'",
          "denied (?:the )?request",
          "User \"[^\"]*\" cannot \\w+ resource \"[\\w/]+\"(?: in API group \"[\\w.-]*\")?",
          // The controller's.
          "the API server answered \\d+ ?\\w*(?: \\([\\w.,\\[\\] ]*\\))?",
          "\\(?its (?:words are|message is) withheld, since (?:they|it) may quote a Secret\\)?",
          "(?:It )?reports (?:a problem|[A-Za-z_]{1,64}(?=: | \\(its|$))",
          "is not ready",
          "does not exist yet",
          Pattern.quote(Cause.Unowned.PHRASE) + " \\w+",
          "readyWhen \\$\\{.*?} is false",
          "(?:left out|data pending|you cannot read it|the reconcile failed)(?=:)",
          "^\\w+ is (?:False|Unknown)",
          "^its definition [\\w.-]+",
          "^no controller has reported on generation \\d+ yet",
          "^its status has no room for every failure, so more resources may be failing");

  /** The punctuation around a phrase. Any more of it could be a value. */
  private static final Pattern GAP = Pattern.compile("(?s)([:;,.]? ?)(.*?)((?:[:;,.]? )?)");

  private final Pattern kept;

  /** It also keeps these phrases, such as a resource's kind and the source of its expressions. */
  public MessageRedactor(Collection<String> phrases) {
    Stream<String> longestFirst =
        phrases.stream()
            .filter(phrase -> !phrase.isEmpty())
            .sorted(Comparator.comparingInt(String::length).reversed())
            .map(Pattern::quote);
    kept =
        Pattern.compile(
            Stream.concat(longestFirst, KINDS_OF_ERROR.stream())
                .collect(joining("|", "(?<!\\w)(?:", ")(?!\\w)")));
  }

  public String mask(String message) {
    var masked = new StringBuilder();
    int end = 0;
    for (Matcher phrase = kept.matcher(message); phrase.find(); end = phrase.end()) {
      masked.append(maskGap(message.substring(end, phrase.start()))).append(phrase.group());
    }
    return masked.append(maskGap(message.substring(end))).toString();
  }

  private static String maskGap(String text) {
    Matcher gap = GAP.matcher(text);
    return gap.matches() && gap.end(2) > gap.start(2)
        ? gap.group(1) + SecretValues.MASK + gap.group(3)
        : text;
  }
}
