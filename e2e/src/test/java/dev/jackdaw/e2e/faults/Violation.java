package dev.jackdaw.e2e.faults;

/** A promise that the controller has broken. */
final class Violation extends RuntimeException {
  private static final long serialVersionUID = 1;

  enum Rule {
    SPARES_STRANGERS("a stranger's object changed"),
    KEEPS_WANTED("a wanted object was deleted"),
    LEAVES_IGNORED_FIELDS("an ignored field was reset"),
    ROLLS_IN_BATCHES("a rollout left its batch"),
    LEAKS_NOTHING("an object leaked"),
    CONVERGES("no convergence"),
    GOES_QUIET("the controller did not go quiet");

    private final String breach;

    Rule(String breach) {
      this.breach = breach;
    }
  }

  final Rule rule;

  Violation(Rule rule, String detail) {
    super(rule.breach + ": " + detail);
    this.rule = rule;
  }
}
