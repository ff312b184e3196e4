package dev.jackdaw.core.cel;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jackdaw.core.cel.syntax.Fragment;
import dev.jackdaw.core.diagnostic.Findings;
import dev.jackdaw.core.document.FieldPath;
import java.util.List;
import org.junit.jupiter.api.Test;

class SymbolsTest {
  /** The parser cannot list its macros, so an unfinished expression is read by a list of ours. */
  @Test
  void eachMacroBindsTheVariablesThatTheParserBinds() {
    Fragment.MACROS.forEach(
        (macro, count) -> {
          List<String> variables = List.of("a", "b").subList(0, count);
          String start = "${source.%s(%s, ".formatted(macro, String.join(", ", variables));
          CelSource whole =
              CelSource.parse(start + "a + b)}", FieldPath.ROOT, new Findings()).orElseThrow();

          assertThat(whole.mentions())
              .as(macro)
              .extracting(Mention::name)
              .doesNotContainAnyElementsOf(variables);
          assertThat(Symbols.inExpression(Fragment.openIn(start).orElseThrow(), Scope.empty()))
              .filteredOn(Symbol.Bound.class::isInstance)
              .extracting(Symbol::name)
              .isEqualTo(variables);
        });
  }
}
