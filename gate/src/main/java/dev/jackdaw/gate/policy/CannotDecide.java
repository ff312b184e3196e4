package dev.jackdaw.gate.policy;

import dev.jackdaw.authoring.report.Words;
import dev.jackdaw.authoring.workspace.Problem;
import dev.jackdaw.core.diagnostic.Diagnostic;
import dev.jackdaw.core.document.Document;
import java.util.List;

/** The gate has no verdict, which is never an approval. */
public final class CannotDecide extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final transient List<Problem> problems;

  public CannotDecide(String why) {
    this(why, List.of());
  }

  public CannotDecide(String why, List<Problem> problems) {
    super(why, null, false, false);
    this.problems = problems;
  }

  /** Throws if there are any mistakes. */
  public static void check(Document document, List<Diagnostic> mistakes) {
    if (!mistakes.isEmpty()) {
      throw new CannotDecide(
          document.file() + " has " + Words.count(mistakes.size(), "mistake"),
          Problem.inOrder(Problem.allIn(document, mistakes).stream()));
    }
  }

  public List<Problem> problems() {
    return problems;
  }

  @Override
  public String getMessage() {
    return String.valueOf(super.getMessage());
  }
}
