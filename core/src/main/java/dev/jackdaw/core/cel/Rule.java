package dev.jackdaw.core.cel;

import dev.jackdaw.core.cel.check.Checked;
import dev.jackdaw.core.cel.check.Checker;
import dev.jackdaw.core.cel.check.FreeNames;
import dev.jackdaw.core.cel.check.LiteralArguments;
import dev.jackdaw.core.cel.library.CelLibrary;
import dev.jackdaw.core.cel.run.Program;
import dev.jackdaw.core.cel.syntax.Parsed;
import dev.jackdaw.core.cel.type.Origin;
import dev.jackdaw.core.cel.type.Type;
import dev.jackdaw.core.cel.type.Type.OptionalOf;
import dev.jackdaw.core.cel.type.Type.Scalar;
import dev.jackdaw.core.cel.value.Budget;
import dev.jackdaw.core.cel.value.JsonOutput;
import dev.jackdaw.core.cel.value.StoredJson;
import dev.jackdaw.core.diagnostic.Code;
import dev.jackdaw.core.diagnostic.Diagnostic;
import dev.jackdaw.core.diagnostic.Findings;
import dev.jackdaw.core.document.Place;
import dev.jackdaw.core.schema.Schema;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import tools.jackson.databind.JsonNode;

/**
 * One of a CRD's {@code x-kubernetes-validations}, in the API server's environment.
 *
 * @param usesOldSelf whether it judges a change, so that it does not apply to a new object
 */
public record Rule(Program program, Type self, boolean usesOldSelf) {
  private static final String SELF = "self";
  private static final String OLD_SELF = "oldSelf";

  /** Empty once the mistakes are reported, all of them at the given place. */
  public static Optional<Rule> compile(String rule, Schema self, Place at, Findings findings) {
    Type type = typeOf(self);
    var own = new Findings();
    // A rule with optionalOldSelf sees an optional, and that flag is not passed here.
    Optional<Checked> checked =
        Parsed.of(rule, at.path(), own)
            .flatMap(
                parsed ->
                    check(parsed, type, type, own)
                        .or(() -> check(parsed, type, new OptionalOf(type), new Findings())));
    if (checked.isEmpty()) {
      for (Diagnostic error : own.errors()) {
        findings.error(
            error.code(), at, "the rule does not compile: " + error.message(), error.hint());
      }
    }
    return checked.map(valid -> of(valid, type));
  }

  /** Empty once the mistakes are reported. */
  public static Optional<Rule> check(Parsed rule, Schema self, Findings findings) {
    Type type = typeOf(self);
    var own = new Findings(); // What kro would refuse in an expression has no bearing on a rule.
    Optional<Checked> checked = check(rule, type, type, own);
    checked.ifPresent(valid -> LiteralArguments.check(valid, own));
    own.errors().forEach(findings::error);
    return own.hasErrors() ? Optional.empty() : checked.map(valid -> of(valid, type));
  }

  private static Rule of(Checked checked, Type self) {
    return new Rule(
        Program.of(checked, Set.of(SELF, OLD_SELF)),
        self,
        FreeNames.in(checked.parsed(), CelLibrary.ofRules()).stream()
            .anyMatch(use -> use.name().equals(OLD_SELF)));
  }

  private static Type typeOf(Schema self) {
    return Origin.variable(SELF, false, false).typeOf(self).orElse(Scalar.DYN);
  }

  private static Optional<Checked> check(
      Parsed parsed, Type self, Type oldSelf, Findings findings) {
    Optional<Checked> checked =
        Checker.check(
            parsed, CelLibrary.ofRules(), Map.of(SELF, self, OLD_SELF, oldSelf), findings);
    if (checked.isPresent() && checked.get().type() != Scalar.BOOL) {
      findings.error(
          Code.TYPE_MISMATCH,
          parsed.snippet().place(),
          "it must evaluate to a bool, not " + checked.get().type());
      return Optional.empty();
    }
    return checked;
  }

  /** The verdict on a new object. A rule that reads an absent field is pending. */
  public Evaluation evaluate(JsonNode value, Budget budget) {
    return Evaluation.of(
        () -> {
          Object verdict =
              program.run(
                  name ->
                      name.equals(SELF) ? StoredJson.read(value, self, budget) : Optional.empty(),
                  budget);
          return new Evaluation.Value(new JsonOutput(budget).of(verdict, Scalar.BOOL));
        });
  }
}
