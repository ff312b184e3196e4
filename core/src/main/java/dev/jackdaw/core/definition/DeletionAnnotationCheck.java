package dev.jackdaw.core.definition;

import static dev.jackdaw.core.graph.DeletionAnnotation.DELETE;
import static dev.jackdaw.core.graph.DeletionAnnotation.KEY;
import static dev.jackdaw.core.graph.DeletionAnnotation.ORPHANED;

import dev.jackdaw.core.diagnostic.Code;
import dev.jackdaw.core.diagnostic.Findings;
import dev.jackdaw.core.diagnostic.KroDifference;
import dev.jackdaw.core.diagnostic.KroFeature;
import dev.jackdaw.core.diagnostic.Spelling;
import dev.jackdaw.core.document.FieldPath;
import dev.jackdaw.core.document.Place;
import dev.jackdaw.core.graph.DeletionAnnotation;
import dev.jackdaw.core.graph.Policies.Deletion;
import java.util.List;
import java.util.Optional;
import java.util.TreeSet;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;

/** Reads the annotation {@code kro.run/deletion-policy} of a resource's template. */
record DeletionAnnotationCheck(DefinitionSpec.Resource resource, Findings findings) {
  private static final Pattern EXPRESSION = Pattern.compile("\\$\\{.*}", Pattern.DOTALL);

  /** The resource's policy, given what its field {@code deletionPolicy} says. */
  Deletion policy(Optional<Deletion> ofField) {
    Optional<Deletion> annotated = literal();
    if (ofField.isPresent() && annotated.isPresent() && !ofField.equals(annotated)) {
      findings.error(
          Code.INVALID_RESOURCE,
          new Place.Value(path()),
          "`%s` contradicts the resource's `%s`".formatted(KEY, ResourcePolicies.DELETION),
          "remove one of the two");
    }
    return ofField.or(() -> annotated).orElse(Deletion.DELETE);
  }

  /** {@code kroAllows} says whether kro runs with its gate. */
  void notePortability(boolean kroAllows) {
    if (!resource.form().isWritten() || value().isMissingNode()) {
      return;
    }
    var at = new Place.Key(path());
    if (resource.isInGraph()) {
      findings.kroRefuses(KroDifference.ADDITION, at, "kro ignores `%s` in a Graph".formatted(KEY));
    } else if (kroAllows) {
      findings.kroRefusesWithout(
          KroFeature.DELETION_POLICY_ANNOTATION, at, "kro has no `%s`".formatted(KEY));
    } else {
      findings.kroRefuses(
          KroDifference.VERSIONS,
          at,
          "kro needs version 0.10 and --feature-gates DeletionPolicy=true for `%s`".formatted(KEY));
    }
  }

  private Optional<Deletion> literal() {
    // The template's check reports a value that is no string.
    Optional<String> text = value().stringValueOpt().filter(EXPRESSION.asPredicate().negate());
    if (text.isEmpty()) {
      return Optional.empty();
    }
    if (text.get().equals(DELETE) || text.get().equals(ORPHANED)) {
      return Optional.of(text.get().equals(DELETE) ? Deletion.DELETE : Deletion.ORPHAN);
    }
    findings.error(
        Code.INVALID_VALUE,
        new Place.Value(path()),
        "`%s` must be %s, %s or an expression".formatted(KEY, DELETE, ORPHANED),
        Spelling.hint(text.get(), new TreeSet<>(List.of(DELETE, ORPHANED))));
    return Optional.empty();
  }

  private JsonNode value() {
    return DeletionAnnotation.PATH.in(resource.manifest());
  }

  private FieldPath path() {
    return resource.manifestPath().resolve(DeletionAnnotation.PATH);
  }
}
