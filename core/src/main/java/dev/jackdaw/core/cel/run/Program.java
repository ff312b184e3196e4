package dev.jackdaw.core.cel.run;

import dev.jackdaw.core.cel.check.Checked;
import dev.jackdaw.core.cel.library.CelLibrary;
import dev.jackdaw.core.cel.syntax.Snippet;
import dev.jackdaw.core.cel.value.Budget;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A checked expression as closures. Immutable, and safe to share among threads. */
public record Program(CelStep root, int locals) {
  /** Any free name that is not one of the variables is a type's. */
  public static Program of(Checked checked, Set<String> variables) {
    return new Translator(checked, variables).program();
  }

  /** Joins the values of a string template's pieces as {@code +} does. */
  public static Object add(Object left, Object right, Snippet at, Budget budget) {
    var site = new CallSite("_+_", false, at, at.start());
    return new Call(
            List.of(_ -> left, _ -> right), CelLibrary.ofDefinitions().overloads("_+_"), site)
        .run(new Frame(budget, new Object[0], _ -> null));
  }

  /**
   * The expression's value. It throws {@code CelFailure} or {@link Budget.LimitExceeded} if there
   * is none.
   *
   * @param variables gives a variable's value, or null if it has not been observed
   */
  public Object run(Function<String, @Nullable Object> variables, Budget budget) {
    budget.charge(1);
    return root.run(new Frame(budget, new Object[locals], variables));
  }
}
