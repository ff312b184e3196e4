package dev.jackdaw.core.plan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jackdaw.core.document.Yaml;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

class ReadinessTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          {} | Unreported[] | Unreported[]
          {state: ACTIVE} | Ready[] | Ready[]
          {state: IN_PROGRESS} | NotReady[why=its state is IN_PROGRESS] | NotReady[why=its state is IN_PROGRESS]
          {state: ACTIVE, conditions: [{type: Ready, status: 'True', observedGeneration: 2}]} | Ready[] | Ready[]
          {state: ACTIVE, conditions: [{type: Ready, status: 'True', observedGeneration: 1}]} | Unreported[] | Ready[]
          {state: ACTIVE, conditions: [{type: Ready, status: 'False', message: cold, observedGeneration: 2}]} | NotReady[why=cold] | NotReady[why=cold]
          {state: ACTIVE, conditions: [{type: Ready, status: Unknown, observedGeneration: 2}]} | NotReady[why=Ready is Unknown] | NotReady[why=Ready is Unknown]
          {state: ACTIVE, conditions: [{type: Warm, status: 'False', observedGeneration: 2}]} | Ready[] | Ready[]
          {state: ERROR, conditions: [{type: Ready, status: 'True', observedGeneration: 2}]} | Failed[why=its state is ERROR] | Failed[why=its state is ERROR]
          {state: ERROR, conditions: [{type: Ready, status: 'False', message: denied, observedGeneration: 1}]} | Unreported[] | Failed[why=denied]
          """)
  void theStateAndTheReadyConditionMustAgree(String status, String now, String lastReported) {
    JsonNode instance = Yaml.parse("metadata: {generation: 2}\nstatus: " + status).getFirst();

    assertThat(Readiness.of(instance)).hasToString(now);
    assertThat(Readiness.lastReported(instance)).hasToString(lastReported);
  }
}
