package dev.jackdaw.e2e.faults;

/** A promise that the controller has broken. */
final class Violation extends RuntimeException {
  private static final long serialVersionUID = 1;

  enum Rule {
    GUARDS_DATA("data was deleted with no request and no approval"),
    SPARES_STRANGERS("a stranger's object changed"),
    KEEPS_WANTED("a wanted object was deleted"),
    AWAITS_SUCCESSORS("an object was deleted before its successor was ready"),
    KEEPS_VALUES("a value that must not change was overwritten"),
    KEEPS_SPECS("a user's spec was altered"),
    RUNS_ONCE("a CreateOnly Job ran twice"),
    OUTLIVES_CHILDREN("an instance went before its child"),
    USES_ACCOUNTS("a child was written without its service account"),
    LEAVES_IGNORED_FIELDS("an ignored field was reset"),
    ROLLS_IN_BATCHES("a rollout left its batch"),
    REMEMBERS_REJECTIONS("a rejected revision ran again"),
    STAYS_PAUSED("a paused rollout moved"),
    MIGRATES_FIRST("a version was given up before its migration"),
    OBEYS("a request or an approval was not carried out"),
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
