package dev.jackdaw.core.crd;

import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.schema.Schema;
import dev.jackdaw.core.schema.Schemas;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * An author's rules over the whole instance, as a CRD holds them. The API server runs such a rule
 * on every write, so each is guarded to pass while the spec is unchanged. Otherwise an instance
 * that is older than a rule, and breaks it, could get no status and never lose its finalizer.
 */
public final class InstanceRules {
  public static final String KEYWORD = "x-kubernetes-validations";
  public static final String ALSO_ON_CREATE = "optionalOldSelf";

  private static final String UNLESS_EDITED = "oldSelf.hasValue() || (";
  private static final String UNLESS_SAME_SPEC =
      "(has(self.spec) ? has(oldSelf.spec) && self.spec == oldSelf.spec : !has(oldSelf.spec)) || (";

  /** On a line of its own, since a rule may end in a comment. */
  private static final String END = "\n)";

  private InstanceRules() {}

  /**
   * One form for edits, and unless the rule {@code judgesChange}, one for creation. A single form
   * will not do: the server cannot compare a free-form object with its like in an optional {@code
   * oldSelf}.
   */
  public static List<ObjectNode> of(String rule, Optional<String> message, boolean judgesChange) {
    ObjectNode onEdit =
        Json.object()
            .put("rule", UNLESS_SAME_SPEC + rule.strip() + END)
            .put("message", message.orElseGet(() -> defaultMessage(rule)));
    ObjectNode onCreate =
        onEdit.deepCopy().put("rule", UNLESS_EDITED + rule.strip() + END).put(ALSO_ON_CREATE, true);
    return judgesChange ? List.of(onEdit) : List.of(onCreate, onEdit);
  }

  /** What the API server would say of the rule, were it not guarded. */
  public static String defaultMessage(String rule) {
    return "failed rule: " + rule.strip().replaceAll("\\s+", " ");
  }

  /** Any of a CRD's rules as its author wrote it, so without a guard. */
  public static String asWritten(JsonNode validation) {
    String rule = Json.text(validation.path("rule"));
    return Stream.of(UNLESS_EDITED, UNLESS_SAME_SPEC)
        .filter(guard -> rule.startsWith(guard) && rule.endsWith(END))
        .map(guard -> rule.substring(guard.length(), rule.length() - END.length()))
        .findFirst()
        .orElse(rule);
  }

  /** What such a rule may read. The status is left out, since no user writes it. */
  public static Schema selfOf(JsonNode spec) {
    return closed(InstanceCrd.objectSchema(Schemas.objectOfStrings("name", "generateName"), spec));
  }

  /** Unlike an expression in a template, a rule cannot see into a free-form object. */
  public static Schema closed(JsonNode schema) {
    JsonNode copy = schema.deepCopy();
    copy.findParents(Schemas.PRESERVE)
        .forEach(open -> ((ObjectNode) open).remove(Schemas.PRESERVE));
    return Schema.of(copy);
  }
}
