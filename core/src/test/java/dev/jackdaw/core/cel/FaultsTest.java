package dev.jackdaw.core.cel;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jackdaw.core.cel.value.Budget;
import dev.jackdaw.core.document.Json;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

/** Where we depart from kro on purpose. E4, E11 and E14 are the planner's; E12 has its own test. */
class FaultsTest {
  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      quoteCharacter = '~',
      textBlock =
          """
      E1 => ${'}'} => "}"
      E1 => ${'say "hi'} => "say \\"hi"
      E1 => ${'${x}'} => "${x}"
      E2 => ${type(deployment.spec.port) == string} => true
      E2 => ${type(1) in [int]} => true
      E2 => ${type(duration("1s")) == google.protobuf.Duration} => true
      E5 => ${deployment.spec.sizeLimit} => "1Gi"
      E5 => ${deployment.?spec.?sizeLimit.orValue("")} => "1Gi"
      E15 => ${(true ? schema.spec.ports : deployment.spec.ports)[0].port} => 80
      E15 => ${(false ? deployment : absent).metadata.name} => pending: absent
      """)
  void acceptsAndNotesWhatKroRefuses(String fault, String text, String outcome) {
    Trial trial = Trial.of(text);
    assertThat(trial.outcome()).isEqualTo(outcome);
    assertThat(trial.faults()).containsExactly(fault);
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      quoteCharacter = '~',
      textBlock =
          """
      E1 => ${'a'}'}' => "a'}'"
      E3 => ${eachSecret.data.password} => "aHVudGVyMg=="
      E3 => ${size(eachSecret.data.password)} => 12
      E3 => ${string(eachSecret.data.password)} => "hunter2"
      E3 => ${each.metadata.creationTimestamp} => "2031-05-06T07:08:09.5+02:00"
      E3 => ${each.metadata.creationTimestamp < timestamp("2040-01-01T00:00:00Z")} => true
      E3 => ${each.spec.weight * 1.5} => 3
      E3 => ${each.metadata.__namespace__} => "team"
      E3 => ${each.status.conditions[0].status == "True"} => pending: each.status.conditions[0].status
      E5 => ${dyn(deployment.spec).sizeLimit} => "1Gi"
      E8 => ${int("no such key")} => error: int(string): the text is not a whole number (at column 3)
      E8 => ${"a".substring(2)} => error: string.substring(int): the index is out of range (at column 7)
      E8 => ${workers.map(w, w.status.conditions)} => pending: w.status.conditions
      E9 => ${(schema.spec.ports + dyn([{"name": "x"}])).map(p, p.name)} => ["http","https","x"]
      E9 => ${schema.metadata.deepMerge({"name": "x"})} => {"name":"x","namespace":"team"}
      E9 => ${dyn(schema.metadata).map(k, k)} => ["name","namespace"]
      E9 => ${json.encode(schema.spec.tags)} => "[\\"a\\",\\"b\\"]"
      E10 => ${random.seededString(20, "jackdaw")} => "uf8eqn5huf8eqn5huf8e"
      E13 => ${deployment.metadata.labels.map(k, k)} => ["app","tier"]
      E13 => ${{"b": 1, "a": 2}.transformList(k, v, v)} => [2,1]
      E13 => ${lists.range(60).sortBy(i, i % 2).slice(28, 32)} => [56,58,1,3]
      """)
  void evaluatesWhatKroAccepts(String fault, String text, String outcome) {
    Trial trial = Trial.of(text);
    assertThat(trial.outcome()).as(fault).isEqualTo(outcome);
    assertThat(trial.faults()).isEmpty();
  }

  @Test
  void objectsOfDifferentShapesStillCannotMeet() {
    assertThat(Trial.of("${true ? schema.spec : deployment.spec}").outcome())
        .startsWith("rejected")
        .contains("object(schema.spec)");
  }

  @Test
  void aComputedDoubleIsStillADoubleAsAnIterator() {
    JsonNode element = ((Evaluation.Value) Trial.of("${2.0}").evaluate()).json();
    Trial use =
        Trial.of(
            "${i * 1.5}",
            Scope.empty().withRaw("i", StaticType.dyn()),
            new Field(Optional.empty(), false));
    assertThat(element.toString()).isEqualTo("2");
    assertThat(use.expression().orElseThrow().evaluate(_ -> element, new Budget(100)))
        .isEqualTo(new Evaluation.Value(Json.parse("3")));
  }
}
