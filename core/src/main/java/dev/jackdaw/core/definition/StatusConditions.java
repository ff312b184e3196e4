package dev.jackdaw.core.definition;

import dev.jackdaw.core.cel.CelSource;
import dev.jackdaw.core.cel.Expression;
import dev.jackdaw.core.cel.Scope;
import dev.jackdaw.core.definition.DefinitionSpec.Entry;
import dev.jackdaw.core.diagnostic.Code;
import dev.jackdaw.core.diagnostic.Findings;
import dev.jackdaw.core.document.FieldPath;
import dev.jackdaw.core.document.Place;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import tools.jackson.databind.JsonNode;

/** Checks the conditions that an author publishes in place of the controller's. */
final class StatusConditions {
  static final FieldPath PATH = StatusFieldsCheck.PATH.key("conditions");
  private static final String HINT =
      "write ${runtime.newCondition({type: \"Ready\", status: \"True\"})}";

  private StatusConditions() {}

  static List<Expression> check(
      JsonNode status, ReferencesCheck references, Scope graph, Findings findings) {
    if (!status.has("conditions")) {
      return List.of();
    }
    JsonNode entries = status.path("conditions");
    if (!entries.isArray()) {
      findings.error(
          Code.TYPE_MISMATCH,
          new Place.Value(PATH),
          "write status.conditions as a list of expressions",
          "to copy a resource's conditions, give the field another name");
      return List.of();
    }
    Scope scope = graph.withRuntime();
    var conditions = new ArrayList<Expression>();
    var literalTypes = new HashSet<String>();
    for (int i = 0; i < entries.size(); i++) {
      Optional<CelSource> source = parse(entries.path(i), PATH.index(i), findings);
      source.ifPresent(parsed -> checkTypesAreNew(parsed, literalTypes, findings));
      source
          .filter(references::allowsInCondition)
          .flatMap(parsed -> typeCheck(parsed, scope, findings))
          .ifPresent(conditions::add);
    }
    return List.copyOf(conditions);
  }

  private static Optional<CelSource> parse(JsonNode entry, FieldPath path, Findings findings) {
    if (entry.isString()) {
      return StandaloneExpressions.parse(new Entry(entry.stringValue(), path), findings);
    }
    String message = "write each condition as one `${ }` expression";
    findings.error(Code.TYPE_MISMATCH, new Place.Value(path), message, HINT);
    return Optional.empty();
  }

  private static void checkTypesAreNew(CelSource source, Set<String> earlier, Findings findings) {
    for (String type : source.literalConditionTypes()) {
      if (earlier.contains(type)) {
        String message = "duplicate condition type `%s`: an earlier entry has it".formatted(type);
        findings.error(Code.INVALID_VALUE, new Place.Value(source.path()), message);
      }
    }
    earlier.addAll(source.literalConditionTypes());
  }

  private static Optional<Expression> typeCheck(CelSource source, Scope scope, Findings findings) {
    Optional<Expression> checked = source.check(scope, findings);
    if (checked.isPresent() && !checked.get().type().isConditions()) {
      String message =
          "a condition must return a Condition or a list of them, not " + checked.get().type();
      findings.error(Code.TYPE_MISMATCH, new Place.Value(source.path()), message, HINT);
    }
    return checked;
  }
}
