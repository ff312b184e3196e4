package dev.jackdaw.lsp;

import dev.jackdaw.core.document.FieldPath;
import java.util.List;
import java.util.Optional;

/**
 * A path that leads into a step of a test.
 *
 * @param inStep the rest of the path, below the step
 */
record TestStep(FieldPath test, FieldPath step, FieldPath inStep) {
  static Optional<TestStep> at(FieldPath path) {
    List<FieldPath.Step> steps = path.steps();
    if (steps.size() < 4 || !path.startsWith(FieldPath.of("tests"))) {
      return Optional.empty();
    }
    var step = new FieldPath(steps.subList(0, 4));
    return Optional.of(new TestStep(step.parent().parent(), step, path.below(step)))
        .filter(found -> step.parent().equals(found.test().key("steps")));
  }
}
