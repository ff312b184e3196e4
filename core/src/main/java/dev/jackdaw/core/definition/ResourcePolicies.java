package dev.jackdaw.core.definition;

import com.google.common.collect.Maps;
import dev.jackdaw.core.diagnostic.Code;
import dev.jackdaw.core.diagnostic.Findings;
import dev.jackdaw.core.diagnostic.Spelling;
import dev.jackdaw.core.document.Place;
import dev.jackdaw.core.graph.DeletionAnnotation;
import dev.jackdaw.core.graph.FieldPattern;
import dev.jackdaw.core.graph.Policies;
import dev.jackdaw.core.graph.Policies.Adoption;
import dev.jackdaw.core.graph.Policies.Deletion;
import dev.jackdaw.core.graph.Policies.Update;
import dev.jackdaw.core.schema.KindSchema;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Reads the fields of a resource that say how its objects are treated. */
record ResourcePolicies(DefinitionSpec.Resource resource, Findings findings) {
  static final String ADOPTION = "adoptionPolicy";
  static final String UPDATE = "updatePolicy";
  static final String DELETION = "deletionPolicy";
  static final String PRUNE = "prunePolicy";
  static final String IGNORED = "ignoreFields";
  static final List<String> FIELDS =
      List.of(ADOPTION, UPDATE, DELETION, PRUNE, IGNORED, GenerateCheck.FIELD);

  Policies check(Optional<KindSchema> kind) {
    if (!resource.form().isWritten()) {
      String why =
          switch (resource.form()) {
            case EXTERNAL, EXTERNAL_COLLECTION ->
                (resource.isInGraph() ? "a ref" : "an externalRef") + " is only read";
            default -> "a %s creates nothing".formatted(resource.form().field());
          };
      FIELDS.stream()
          .filter(resource.json()::has)
          .forEach(field -> misplaced(field, why + ", so it takes no " + field));
      return new Policies(
          Optional.empty(), Update.APPLY, Deletion.DELETE, Optional.empty(), List.of());
    }
    Update update = choice(UPDATE, Update.values()).orElse(Update.APPLY);
    Deletion deletion =
        new DeletionAnnotationCheck(resource, findings).policy(choice(DELETION, Deletion.values()));
    if (update == Update.RECREATE && deletion == Deletion.ORPHAN) {
      String keeper =
          resource.json().has(DELETION) ? "deletionPolicy: Orphan" : DeletionAnnotation.KEY;
      misplaced(UPDATE, "Recreate would delete the object that `%s` keeps".formatted(keeper));
    }
    if (resource.hasComputedKind() && resource.json().has(IGNORED)) {
      misplaced(IGNORED, "ignoreFields needs the kind's schema, so the kind cannot be computed");
    }
    List<FieldPattern> ignored = kind.map(this::ignored).orElse(List.of());
    return new Policies(
        choice(ADOPTION, Adoption.values()),
        update,
        deletion,
        choice(PRUNE, Policies.Prune.values()),
        ignored,
        kind.flatMap(KindSchema::replicas).map(FieldPattern::of),
        new GenerateCheck(resource, findings).check(kind, update, ignored));
  }

  private List<FieldPattern> ignored(KindSchema kind) {
    boolean isSecret = kind.type().isSecret();
    return resource.entries(IGNORED).stream()
        .flatMap(entry -> new FieldPatterns(entry, findings).read(kind.schema()).stream())
        .flatMap(pattern -> isSecret ? withTwin(pattern) : Stream.of(pattern))
        .toList();
  }

  /** A Secret's {@code data} and {@code stringData} are two ways to write the same values. */
  private static Stream<FieldPattern> withTwin(FieldPattern pattern) {
    List<FieldPattern.Step> maps =
        List.of(new FieldPattern.Key("data"), new FieldPattern.Key("stringData"));
    if (!maps.contains(pattern.steps().getFirst())) {
      return Stream.of(pattern);
    }
    List<FieldPattern.Step> rest = pattern.steps().subList(1, pattern.steps().size());
    return maps.stream()
        .map(map -> new FieldPattern(Stream.concat(Stream.of(map), rest.stream()).toList()));
  }

  private <T extends Enum<T>> Optional<T> choice(String field, T[] values) {
    Map<String, T> choices = Maps.uniqueIndex(List.of(values), Policies::asWritten);
    Optional<String> written = resource.json().path(field).stringValueOpt();
    if (written.isPresent() && !choices.containsKey(written.get())) {
      var names = new TreeSet<>(choices.keySet());
      findings.error(
          Code.INVALID_VALUE,
          new Place.Value(resource.path().key(field)),
          "`%s` must be one of %s".formatted(field, String.join(", ", names)),
          Spelling.hint(written.get(), names));
    }
    return written.map(choices::get);
  }

  private void misplaced(String field, String message) {
    findings.error(Code.INVALID_RESOURCE, new Place.Key(resource.path().key(field)), message);
  }
}
