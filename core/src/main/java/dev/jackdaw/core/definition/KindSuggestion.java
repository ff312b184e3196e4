package dev.jackdaw.core.definition;

import dev.jackdaw.core.diagnostic.Spelling;
import dev.jackdaw.core.schema.ApiKind;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * What the author of an unknown kind may have meant.
 *
 * @param field the field to correct: {@code kind} or {@code apiVersion}
 */
record KindSuggestion(String field, String text) {
  static Optional<KindSuggestion> of(ApiKind kind, List<ApiKind> known) {
    if (known.contains(kind)) {
      return Optional.of(
          new KindSuggestion("kind", "the API server lists it, but has not published its schema"));
    }
    List<ApiKind> ofGroup = known.stream().filter(k -> k.group().equals(kind.group())).toList();
    return servedAs(kind, ofGroup)
        .or(
            () ->
                Spelling.hint(kind.kind(), ofGroup.stream().map(ApiKind::kind).toList())
                    .map(hint -> new KindSuggestion("kind", hint)))
        .or(() -> servedAs(kind, known));
  }

  private static Optional<KindSuggestion> servedAs(ApiKind kind, List<ApiKind> candidates) {
    String versions =
        candidates.stream()
            .filter(candidate -> candidate.kind().equals(kind.kind()) && !candidate.equals(kind))
            .map(candidate -> "`" + candidate.apiVersion() + "`")
            .distinct()
            .sorted()
            .collect(Collectors.joining(", "));
    String text = "%s is served as %s".formatted(kind.kind(), versions);
    return versions.isEmpty()
        ? Optional.empty()
        : Optional.of(new KindSuggestion("apiVersion", text));
  }
}
