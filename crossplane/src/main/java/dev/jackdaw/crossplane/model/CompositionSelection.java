package dev.jackdaw.crossplane.model;

import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.plan.Condition;
import dev.jackdaw.core.schema.ApiKind;
import dev.jackdaw.core.status.StoredConditions;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Which Composition an XR runs, and which revision of it. */
public sealed interface CompositionSelection {
  record Made(Composition chosen) implements CompositionSelection {}

  record None(String why) implements CompositionSelection {}

  /**
   * Where Crossplane would pick at random, this takes the first by name. A Composition that is
   * named may be for another version of the kind, so XRs keep theirs when the referenceable version
   * changes.
   */
  static CompositionSelection ofComposition(Xr xr, JsonNode xrdSpec, List<Composition> all) {
    JsonNode selector = xr.machinery().at("/compositionSelector/matchLabels");
    Optional<String> named =
        Stream.of(
                Json.text(xrdSpec.at("/enforcedCompositionRef/name")),
                xr.compositionName(),
                selector.isMissingNode()
                    ? Json.text(xrdSpec.at("/defaultCompositionRef/name"))
                    : "")
            .filter(name -> !name.isEmpty())
            .findFirst();
    ApiKind kind = ApiKind.of(xr.object());
    if (named.isEmpty()) {
      return all.stream()
          .filter(one -> one.composes().equals(kind) && one.hasLabels(selector))
          .min(Comparator.comparing(Composition::name))
          .<CompositionSelection>map(Made::new)
          .orElse(
              new None(
                  selector.isEmpty()
                      ? "there is no Composition for " + kind
                      : "no Composition for %s has the labels of the compositionSelector"
                          .formatted(kind)));
    }
    for (Composition one : all) {
      if (one.name().equals(named.get())) {
        return one.composes().groupKind().equals(kind.groupKind())
            ? new Made(one)
            : new None(
                "the Composition \"%s\" is for %s, not %s"
                    .formatted(one.name(), one.composes(), kind));
      }
    }
    return new None("the Composition \"%s\" does not exist".formatted(named.get()));
  }

  /** Among the revisions of its Composition. */
  static CompositionSelection ofRevision(Xr xr, JsonNode xrdSpec, List<Composition> revisions) {
    String held = Json.text(xr.machinery().at("/compositionRevisionRef/name"));
    boolean isManual = isManual(xr, xrdSpec);
    if (isManual && !held.isEmpty()) {
      return revisions.stream()
          .filter(revision -> revision.name().equals(held))
          .findFirst()
          .<CompositionSelection>map(Made::new)
          .orElse(new None("its Composition has no revision \"%s\"".formatted(held)));
    }
    JsonNode selector = xr.machinery().at("/compositionRevisionSelector/matchLabels");
    return revisions.stream()
        .filter(revision -> isManual || revision.hasLabels(selector))
        .max(Comparator.comparingLong(Composition::revision))
        .<CompositionSelection>map(Made::new)
        .orElse(
            new None(
                revisions.isEmpty()
                    ? "its Composition has no revision yet"
                    : "no revision of its Composition has the labels of the compositionRevisionSelector"));
  }

  /** This revision, unless its pipeline is invalid or has not been checked. */
  default CompositionSelection ifValid() {
    if (!(this instanceof Made(var revision))) {
      return this;
    }
    Optional<Condition> valid =
        new StoredConditions(revision.object(), Instant.EPOCH).get(Composition.VALID);
    return valid.filter(Condition::isMet).isPresent()
        ? this
        : new None(
            "the revision %s has no valid pipeline: %s"
                .formatted(
                    revision.name(),
                    valid.map(Condition::message).orElse("it has not been checked yet")));
  }

  /** Empty if none was selected. */
  default Optional<Composition> selected() {
    return this instanceof Made(var chosen) ? Optional.of(chosen) : Optional.empty();
  }

  static boolean isManual(Xr xr, JsonNode xrdSpec) {
    return xr.machinery()
        .path("compositionUpdatePolicy")
        .stringValue(Json.text(xrdSpec.path("defaultCompositionUpdatePolicy")))
        .equals("Manual");
  }
}
