package dev.jackdaw.core.cel;

import static java.util.Objects.requireNonNull;

import dev.jackdaw.core.cel.check.Checked;
import dev.jackdaw.core.cel.check.Checker;
import dev.jackdaw.core.cel.check.FreeNames;
import dev.jackdaw.core.cel.check.LiteralArguments;
import dev.jackdaw.core.cel.library.CelLibrary;
import dev.jackdaw.core.cel.run.Program;
import dev.jackdaw.core.cel.syntax.Parsed;
import dev.jackdaw.core.cel.type.Origin;
import dev.jackdaw.core.cel.type.Type;
import dev.jackdaw.core.cel.type.Type.Scalar;
import dev.jackdaw.core.cel.value.Budget;
import dev.jackdaw.core.cel.value.JsonOutput;
import dev.jackdaw.core.cel.value.StoredJson;
import dev.jackdaw.core.diagnostic.Findings;
import dev.jackdaw.core.document.FieldPath;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * A bare expression over named variables, in the API server's environment. Safe to share among
 * threads.
 *
 * @param variables only those that it reads
 */
public record Formula(String source, Program program, Map<String, Type> variables, Type result) {
  /** Empty once the mistakes are reported. */
  public static Optional<Formula> compile(
      String source, FieldPath at, Map<String, StaticType> scope, Findings findings) {
    var types = new LinkedHashMap<String, Type>();
    scope.forEach((name, type) -> types.put(name, type.at(Origin.variable(name, true, false))));
    var own = new Findings();
    Optional<Checked> checked =
        Parsed.of(source, at, own)
            .flatMap(parsed -> Checker.check(parsed, CelLibrary.ofRules(), types, own));
    checked.ifPresent(valid -> LiteralArguments.check(valid, own));
    own.errors().forEach(findings::error);
    if (checked.isEmpty() || own.hasErrors()) {
      return Optional.empty();
    }
    Checked valid = checked.get();
    Program program = Program.of(valid, Set.copyOf(types.keySet()));
    List<FreeNames.Use> uses = FreeNames.in(valid.parsed(), CelLibrary.ofRules());
    types.keySet().retainAll(uses.stream().map(FreeNames.Use::name).toList());
    return Optional.of(new Formula(source, program, types, valid.type()));
  }

  public StaticType type() {
    return new StaticType(result);
  }

  /** The variables that it reads. */
  public Set<String> references() {
    return Collections.unmodifiableSet(variables.keySet());
  }

  /** Any variable may be null. */
  public Evaluation evaluate(Bindings bindings, Budget budget) {
    return Evaluation.of(
        () -> {
          Object value = program.run(name -> read(name, bindings, budget), budget);
          return new Evaluation.Value(new JsonOutput(budget).of(value, result));
        });
  }

  private @Nullable Object read(String name, Bindings bindings, Budget budget) {
    JsonNode value = bindings.valueOf(name);
    if (value == null) {
      return null;
    }
    return StoredJson.read(
        value, value.isNull() ? Scalar.DYN : requireNonNull(variables.get(name)), budget);
  }
}
