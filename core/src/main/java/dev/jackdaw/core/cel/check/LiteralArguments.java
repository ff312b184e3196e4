package dev.jackdaw.core.cel.check;

import dev.cel.common.ast.CelExpr;
import dev.jackdaw.core.cel.library.AddedFunctions;
import dev.jackdaw.core.cel.library.CelFormat;
import dev.jackdaw.core.cel.library.Regex;
import dev.jackdaw.core.cel.syntax.CelTrees;
import dev.jackdaw.core.cel.type.Type;
import dev.jackdaw.core.cel.value.CelFailure;
import dev.jackdaw.core.diagnostic.Code;
import dev.jackdaw.core.diagnostic.Findings;
import java.util.List;
import java.util.Optional;

/** Checks literal formats and patterns. Those of {@code matches} are left, as kro leaves them. */
public record LiteralArguments(Checked checked, Findings findings) {
  public static void check(Checked checked, Findings findings) {
    checked.parsed().nodes().forEach(new LiteralArguments(checked, findings)::checkCall);
  }

  private void checkCall(CelExpr node) {
    String function = CelTrees.function(node);
    List<CelExpr> operands = CelTrees.children(node);
    if (function.equals("find") || function.equals("findAll")) {
      CelExpr pattern = node.call().args().getFirst();
      CelTrees.stringLiteral(pattern)
          .flatMap(Regex::mistakeIn)
          .ifPresent(why -> report(Code.INVALID_VALUE, pattern, why));
    } else if (checked.functionOf(node).equals(AddedFunctions.REGEX_REPLACE)) {
      checkReplacement(node.call().args().get(1), node.call().args().get(2));
    } else if (function.equals("format")
        && CelTrees.stringLiteral(operands.getFirst()).isPresent()
        && CelTrees.isList(operands.getLast())) {
      checkFormat(operands.getFirst(), operands.getLast().list().elements());
    }
  }

  private void checkReplacement(CelExpr pattern, CelExpr replacement) {
    Optional<String> regex = CelTrees.stringLiteral(pattern);
    regex
        .flatMap(Regex::mistakeIn)
        .ifPresentOrElse(
            why -> report(Code.INVALID_VALUE, pattern, why),
            () ->
                CelTrees.stringLiteral(replacement)
                    .flatMap(
                        text -> regex.flatMap(valid -> Regex.mistakeInReplacement(text, valid)))
                    .ifPresent(why -> report(Code.INVALID_VALUE, replacement, why)));
  }

  private void checkFormat(CelExpr format, List<CelExpr> arguments) {
    try {
      List<CelFormat.Clause> clauses = CelFormat.clauses(format.constant().stringValue());
      if (clauses.size() != arguments.size()) {
        String message =
            "the format takes %s argument(s), but the list has %s"
                .formatted(clauses.size(), arguments.size());
        report(Code.INVALID_VALUE, format, message);
        return;
      }
      for (int i = 0; i < clauses.size(); i++) {
        checkArgument(clauses.get(i), arguments.get(i));
      }
    } catch (CelFailure malformed) {
      report(Code.INVALID_VALUE, format, "bad format: " + malformed.getMessage());
    }
  }

  private void checkArgument(CelFormat.Clause clause, CelExpr argument) {
    Type type = checked.typeOf(argument);
    if (!clause.takes(type)) {
      report(
          Code.TYPE_MISMATCH, argument, "the clause %" + clause.verb() + " does not take " + type);
    } else if (CelTrees.isList(argument) || CelTrees.isMap(argument)) {
      CelTrees.children(argument).forEach(part -> checkArgument(clause, part));
    }
  }

  private void report(Code code, CelExpr node, String message) {
    findings.error(code, checked.parsed().placeOf(node), message);
  }
}
