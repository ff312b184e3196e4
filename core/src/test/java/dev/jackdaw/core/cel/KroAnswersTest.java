package dev.jackdaw.core.cel;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Where the specification is silent or kro departs from it, we give the answer that kro gave. */
class KroAnswersTest {
  static List<String> answers() {
    return Resource.lines("kro-answers.txt");
  }

  @ParameterizedTest
  @MethodSource("answers")
  void agrees(String line) {
    int arrow = line.indexOf(" => ");
    Trial trial = Trial.of("${json.marshal(" + line.substring(0, arrow) + ")}");
    String answer = "rejected";
    if (!trial.findings().hasErrors()) {
      answer =
          trial.evaluate() instanceof Evaluation.Value(var json) ? json.stringValue() : "fails";
    }
    assertThat(line.substring(0, arrow) + " => " + answer).isEqualTo(line);
  }
}
