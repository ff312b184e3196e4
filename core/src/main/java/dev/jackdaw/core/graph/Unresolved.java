package dev.jackdaw.core.graph;

import dev.jackdaw.core.diagnostic.Diagnostic;
import dev.jackdaw.core.diagnostic.Messages;
import dev.jackdaw.core.schema.ResourceType;
import java.util.List;
import java.util.Optional;

/** Why a resource with {@code deferSchemaResolution} was compiled without its kind's schema. */
public sealed interface Unresolved {
  /** The reason of a condition that waits for a kind. */
  String PENDING = "SchemaPending";

  ResourceType type();

  /**
   * The kind is not served.
   *
   * @param type its plural and scope are guesses, so no request may be made with it
   * @param hasOtherVersion whether objects of the kind may exist all the same
   * @param suggestion a known kind that may have been meant
   */
  record Absent(ResourceType type, boolean hasOtherVersion, Optional<String> suggestion)
      implements Unresolved {}

  /** The kind is served, but the resource or an expression that reads it does not fit. */
  record Mismatch(ResourceType type, List<Diagnostic> errors) implements Unresolved {}

  default String text() {
    return switch (this) {
      case Absent(var type, _, var suggestion) ->
          "the kind %s is not installed%s"
              .formatted(type.kind(), suggestion.map(" (%s)"::formatted).orElse(""));
      case Mismatch(var type, var errors) ->
          "the definition does not fit the installed schema of %s: %s"
              .formatted(
                  type.kind(), Messages.list(errors.stream().map(Diagnostic::describe).toList()));
    };
  }
}
