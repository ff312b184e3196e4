package dev.jackdaw.core.plan;

import static dev.jackdaw.core.plan.Pass.configMap;
import static dev.jackdaw.core.plan.Pass.resources;
import static dev.jackdaw.core.plan.Pass.yaml;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class StatusTest {
  @Test
  void e11EachLeafStandsAloneAndNoHoleIsSent() {
    StatusFields fields =
        project(
            new Pass(
                resources(
                    """
                    {spec: {zero: integer}, status: {
                      broken: '${1 / schema.spec.zero}',
                      nested: {pending: '${a.data.later}'},
                      empty: '${a.data.?later}',
                      list: ['${a.data.later}', '${a.metadata.name}']}}
                    """,
                    configMap("a", "a", "{}", ""))),
            "{zero: 0}");

    assertThat(fields.values()).isEqualTo(yaml("{list: [a]}"));
    assertThat(fields.errors())
        .singleElement()
        .asString()
        .startsWith("status.broken: ${1 / schema.spec.zero}");
  }

  @Test
  void e14StatusSeesTheLatestObservationAndLeavesOutWhatIsExcluded() {
    var pass =
        new Pass(
                resources(
                    "{spec: {wanted: boolean}, status: {value: '${a.data.k}', other: '${b.metadata.name}'}}",
                    configMap("a", "a", "{k: sent}", ""),
                    configMap(
                        "b", "b", "{k: '${a.data.k}'}", "includeWhen: ['${schema.spec.wanted}']")))
            .observing("a", "{metadata: {name: a}, data: {k: stored}}");

    assertThat(project(pass, "{wanted: false}").values()).isEqualTo(yaml("{value: stored}"));
  }

  @Test
  void aConditionTypeProducedTwiceIsDroppedEverywhere() {
    Plan plan =
        new Pass(
                """
                schema:
                  spec: {types: "[]string"}
                  status:
                    conditions:
                      - "${runtime.newCondition({type: 'Twice', status: 'True'})}"
                      - "${schema.spec.types.map(t, runtime.newCondition({type: t, status: 'False'}))}"
                """)
            .run("{types: [Once, Twice]}");

    var authors =
        AuthorConditions.evaluate(
            plan.graph(), plan.statusBindings(List.of()), yaml("[]"), plan.limits());

    assertThat(authors.produced()).containsExactly(Condition.unmet("Once", "", ""));
    assertThat(authors.errors()).singleElement().asString().contains("Twice");
    assertThat(authors.complete()).isFalse();
  }

  private static StatusFields project(Pass pass, String spec) {
    Plan plan = pass.run(spec);
    return StatusFields.project(plan.graph(), plan.statusBindings(List.of()), plan.limits());
  }
}
