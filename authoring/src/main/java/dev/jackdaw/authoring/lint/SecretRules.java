package dev.jackdaw.authoring.lint;

import static java.util.stream.Collectors.toSet;

import dev.jackdaw.core.cel.Term;
import dev.jackdaw.core.diagnostic.Code;
import dev.jackdaw.core.graph.Graph;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Credentials that are published, or that can be guessed. */
final class SecretRules {
  private static final Pattern CREDENTIAL =
      Pattern.compile("(?i).*(password|passwd|secret|token|api[-_]?key|private[-_]?key)");
  private static final Pattern NOT_A_CREDENTIAL =
      Pattern.compile("(?i).*(name|user|host|bucket|url|id|suffix|requestToken)");

  /** Functions whose result gives nothing of their operands away. */
  private static final Pattern OPAQUE =
      Pattern.compile("hash\\..*|has|hasValue|size|_[=!<>]=?_|@in|random\\..*");

  private SecretRules() {}

  static void check(LintContext context) {
    Set<String> secrets =
        context.resources().stream().filter(Resource::isSecret).map(Resource::id).collect(toSet());
    context.status().stream()
        .flatMap(TermLocation::leaves)
        .forEach(field -> exposed(field, "the instance's status", secrets, context));
    for (Resource resource : context.written()) {
      for (TermLocation field : resource.manifest().leaves().toList()) {
        if (!(field.term() instanceof Term.Constant)) {
          publicPlace(resource, field).ifPresent(place -> exposed(field, place, secrets, context));
        }
      }
      credentials(resource).forEach(field -> seeded(field, context));
    }
  }

  private static Optional<String> publicPlace(Resource resource, TermLocation field) {
    List<String> keys = field.keys().reversed();
    if (Collections.indexOfSubList(keys, List.of("metadata", "labels")) >= 0) {
      return Optional.of("a label");
    }
    if (Collections.indexOfSubList(keys, List.of("metadata", "annotations")) >= 0) {
      return Optional.of("an annotation");
    }
    return resource.groupKind().equals("ConfigMap") ? Optional.of("a ConfigMap") : Optional.empty();
  }

  private static void exposed(
      TermLocation field, String place, Set<String> secrets, LintContext context) {
    for (Term term : shownBy(field.term()).toList()) {
      if (term instanceof Term.Read read && secrets.contains(read.variable()) && isData(read)) {
        context.warn(
            Code.EXPOSED_SECRET,
            field,
            "data of the Secret `%s` is copied into %s, which many more people can read"
                .formatted(read.variable(), place),
            "pass on the Secret's name, or a hash of its data");
        return;
      }
    }
  }

  private static boolean isData(Term.Read read) {
    return !read.path().equals(List.of("data", Term.ITEM)) // A key, in a loop.
        && read.path().stream()
            .dropWhile(key -> key.matches("\\*|\\d+"))
            .findFirst()
            .filter(key -> key.equals("data"))
            .isPresent();
  }

  /** The parts that can be read back from the value. */
  private static Stream<Term> shownBy(Term value) {
    return value
        .within(
            term ->
                switch (term) {
                  case Term.Call(var function, var parts) when function.equals(Term.CHOICE) ->
                      parts.subList(1, parts.size());
                  case Term.Call(var function, _) when OPAQUE.matcher(function).matches() ->
                      List.of();
                  // A loop over the data yields its keys.
                  case Term.Call(var function, var parts) when function.equals(Term.LOOP) ->
                      parts.stream()
                          .filter(
                              part ->
                                  !(part instanceof Term.Read read
                                      && read.path().equals(List.of("data"))))
                          .toList();
                  default -> term.parts();
                })
        .stream();
  }

  private static Stream<TermLocation> credentials(Resource resource) {
    Stream<TermLocation> named =
        resource
            .manifest()
            .leaves()
            .filter(
                field -> {
                  List<String> keys = field.keys();
                  boolean isInSecret = resource.isSecret() && !keys.contains("metadata");
                  return (isInSecret || CREDENTIAL.matcher(keys.getFirst()).matches())
                      && !NOT_A_CREDENTIAL.matcher(keys.getFirst()).matches();
                });
    Stream<TermLocation> variables =
        resource
            .manifest()
            .all()
            .filter(
                variable -> CREDENTIAL.matcher(variable.term().get("name").constant()).matches())
            .map(variable -> variable.key("value"));
    return Stream.concat(named, variables);
  }

  private static void seeded(TermLocation field, LintContext context) {
    for (Term call : field.term().within(Term::parts)) {
      if (call instanceof Term.Call(var function, _) && function.equals("random.seededString")) {
        String hint =
            "have the operator or a generator make the credential, and refer to its Secret";
        context.warn(
            Code.WEAK_SECRET,
            field,
            "`random.seededString` repeats after eight characters, so this has about 41 bits whatever its length",
            hint);
        List<Term.Read> seed = call.parts().getLast().reads();
        if (seed.stream().allMatch(read -> read.variable().equals(Graph.INSTANCE))) {
          context.warn(
              Code.EXPOSED_SECRET,
              field,
              "anyone who can read the instance can compute this credential",
              hint);
        }
        return;
      }
    }
  }
}
