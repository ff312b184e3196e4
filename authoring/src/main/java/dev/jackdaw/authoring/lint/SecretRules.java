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
record SecretRules(LintContext context) {
  private static final Pattern CREDENTIAL =
      Pattern.compile("(?i).*(password|passwd|secret|token|api[-_]?key|private[-_]?key)");
  private static final Pattern NOT_A_CREDENTIAL =
      Pattern.compile("(?i).*(name|user|host|bucket|url|id|suffix|requestToken)");

  /** Functions whose result gives nothing of their operands away. */
  private static final Pattern OPAQUE =
      Pattern.compile("hash\\..*|has|hasValue|size|_[=!<>]=?_|@in|random\\..*");

  void check() {
    Set<String> secrets =
        context.resources().stream().filter(Resource::isSecret).map(Resource::id).collect(toSet());
    context.status().stream()
        .flatMap(TermLocation::leaves)
        .forEach(field -> exposed(field, "the instance's status", secrets));
    for (Resource resource : context.writtenOrPatched()) {
      for (TermLocation field : resource.manifest().leaves().toList()) {
        if (!(field.term() instanceof Term.Constant)) {
          publicPlace(resource, field).ifPresent(place -> exposed(field, place, secrets));
        }
      }
      credentials(resource).forEach(field -> seeded(field));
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

  private void exposed(TermLocation field, String place, Set<String> secrets) {
    for (Term term : field.term().within(SecretRules::shownParts)) {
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
  private static List<Term> shownParts(Term term) {
    return switch (term) {
      case Term.Call(var function, var parts) when function.equals(Term.CHOICE) ->
          parts.subList(1, parts.size());
      case Term.Call(var function, _) when OPAQUE.matcher(function).matches() -> List.of();
      // A loop over the data yields its keys.
      case Term.Call(var function, var parts) when function.equals(Term.LOOP) ->
          parts.stream()
              .filter(p -> !(p instanceof Term.Read read && read.path().equals(List.of("data"))))
              .toList();
      default -> term.parts();
    };
  }

  private static Stream<TermLocation> credentials(Resource resource) {
    TermLocation manifest = resource.manifest();
    return Stream.concat(
        manifest.leaves().filter(field -> isCredential(resource, field.keys())),
        manifest
            .all()
            .filter(env -> CREDENTIAL.matcher(env.term().get("name").constant()).matches())
            .map(env -> env.key("value")));
  }

  private static boolean isCredential(Resource resource, List<String> keys) {
    boolean isInSecret = resource.isSecret() && !keys.contains("metadata");
    return (isInSecret || CREDENTIAL.matcher(keys.getFirst()).matches())
        && !NOT_A_CREDENTIAL.matcher(keys.getFirst()).matches();
  }

  private void seeded(TermLocation field) {
    for (Term call : field.term().within(Term::parts)) {
      if (call instanceof Term.Call(var function, _) && function.equals("random.seededString")) {
        String hint =
            "have a Secret make the credential, with `generate: {password: {}}` on its resource";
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
