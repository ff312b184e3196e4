package dev.jackdaw.core.cel.check;

import dev.cel.common.ast.CelExpr;
import dev.cel.common.ast.CelExpr.CelMap;
import dev.jackdaw.core.cel.syntax.CelTrees;
import dev.jackdaw.core.cel.syntax.Parsed;
import dev.jackdaw.core.cel.value.CelCondition;
import dev.jackdaw.core.diagnostic.Code;
import dev.jackdaw.core.diagnostic.Findings;
import dev.jackdaw.core.diagnostic.Spelling;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The rules for calls of {@code runtime.*} that can be judged from their literal arguments. */
public record ConditionCalls(Parsed parsed, Findings findings) {
  private static final List<String> BUILT_IN =
      List.of("Ready", "InstanceManaged", "GraphResolved", "ResourcesReady");

  public static void check(Parsed parsed, Findings findings) {
    var calls = new ConditionCalls(parsed, findings);
    made(parsed).forEach(calls::checkFields);
    for (CelExpr call : parsed.calls("runtime", "condition")) {
      List<CelExpr> arguments = call.call().args();
      if (arguments.size() == 2 && CelTrees.identifier(arguments.getFirst()).equals("schema")) {
        calls.requireOneOf(
            BUILT_IN, arguments.getLast(), "unknown condition type: that of `schema`");
      }
    }
  }

  /** The types that the expression gives to new conditions as string literals. */
  public static Stream<String> literalTypes(Parsed parsed) {
    return made(parsed)
        .filter(CelTrees::isMap)
        .flatMap(fields -> fields.map().entries().stream())
        .filter(entry -> CelTrees.stringLiteral(entry.key()).equals(Optional.of("type")))
        .flatMap(entry -> CelTrees.stringLiteral(entry.value()).stream());
  }

  private static Stream<CelExpr> made(Parsed parsed) {
    return parsed.calls("runtime", "newCondition").stream()
        .flatMap(call -> call.call().args().stream().limit(1));
  }

  private void checkFields(CelExpr fields) {
    if (!CelTrees.isMap(fields)) {
      report(
          fields,
          "runtime.newCondition takes a map literal, such as {type: 'Ready', status: 'True'}");
      return;
    }
    var seen = new HashSet<String>();
    for (CelMap.Entry entry : fields.map().entries()) {
      String key = CelTrees.stringLiteral(entry.key()).orElse("");
      if (key.isEmpty()
          || !parsed.snippet().whole().startsWith(key, parsed.placeOf(entry.key()).start())) {
        report(
            entry.key(),
            "write the keys of a condition as plain names, without quotes or expressions");
        seen.add(key);
      } else if (!CelCondition.FIELDS.contains(key)) {
        String keys = String.join(", ", CelCondition.FIELDS);
        String message = "a condition has no key `" + key + "`; the keys are " + keys;
        report(entry.key(), message, Spelling.hint(key, CelCondition.FIELDS));
        Spelling.closest(key, CelCondition.FIELDS).ifPresent(seen::add);
      } else if (!seen.add(key)) {
        report(entry.key(), "this condition already has the key `" + key + "`");
      } else {
        checkValue(key, entry.value());
      }
    }
    for (String key : List.of("type", "status")) {
      if (!seen.contains(key) && !seen.contains("")) {
        findings.error(
            Code.MISSING_FIELD,
            parsed.placeOf(fields),
            "runtime.newCondition: `" + key + "` is required");
      }
    }
  }

  private void checkValue(String key, CelExpr value) {
    if (CelTrees.isConstant(value) && CelTrees.stringLiteral(value).isEmpty()) {
      report(value, "runtime.newCondition: `" + key + "` must be a string");
    } else if (key.equals("status")) {
      requireOneOf(CelCondition.STATUSES, value, "runtime.newCondition: status");
    } else if (key.equals("type") && CelTrees.stringLiteral(value).equals(Optional.of(""))) {
      report(value, "a condition needs a type that is not empty");
    }
  }

  private void requireOneOf(List<String> allowed, CelExpr value, String what) {
    Optional<String> text = CelTrees.stringLiteral(value);
    if (text.isPresent() && !allowed.contains(text.get())) {
      String message = what + " must be one of " + String.join(", ", allowed);
      report(value, message, Spelling.hint(text.get(), allowed));
    }
  }

  private void report(CelExpr node, String message) {
    report(node, message, Optional.empty());
  }

  private void report(CelExpr node, String message, Optional<String> hint) {
    findings.error(Code.INVALID_VALUE, parsed.placeOf(node), message, hint);
  }
}
