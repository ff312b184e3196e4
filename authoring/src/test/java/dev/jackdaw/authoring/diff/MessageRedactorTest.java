package dev.jackdaw.authoring.diff;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MessageRedactorTest {
  private final MessageRedactor redactor = new MessageRedactor(List.of("Job", "Job shop/load"));

  /** {@code X} stands for the mask. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          Job "q7" is invalid: spec.ports[0].name: Invalid value: "q7": too short | Job X is invalid: spec.ports[0].name: Invalid value: X
          admission webhook "pins.example.com" denied the request: q7 is weak     | admission webhook "pins.example.com" denied the request: X
          Job shop/load is not ready. It reports Crashed: cannot log in with q7   | Job shop/load is not ready. It reports Crashed: X
          Job shop/q7 not found                                                   | Job X not found
          Job shop/load: %!?                                                      | Job shop/load: X
          words that nobody foresaw, with q7                                      | X
          """)
  void onlyTheObjectAndTheKindOfErrorAreKept(String message, String shown) {
    assertThat(redactor.mask(message)).isEqualTo(shown.replace("X", "[redacted]"));
  }
}
