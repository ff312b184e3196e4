package dev.jackdaw.authoring.lint;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jackdaw.authoring.Workspaces;
import dev.jackdaw.authoring.report.TextReport;
import dev.jackdaw.authoring.workspace.Workspace;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Fields that reach a nested instance through an expression. KEY stands for such a field. */
class NestedInstancesTest {
  private static final String DEFINITIONS =
"""
apiVersion: kro.run/v1alpha1
kind: ResourceGraphDefinition
metadata: {name: inner}
spec:
  schema:
    apiVersion: v1
    kind: Inner
    types: {Disk: {size: string, count: integer}}
    spec: {size: string, count: integer, disks: "[]Disk", free: object}
  resources:
    - {id: settings, template: {apiVersion: v1, kind: ConfigMap, metadata: {name: "${schema.metadata.name}"}}}
---
apiVersion: kro.run/v1alpha1
kind: ResourceGraphDefinition
metadata: {name: outer}
spec:
  schema:
    apiVersion: v1
    kind: Outer
    types: {Item: {KEY: string}}
    spec: {one: Item, many: "[]Item", names: "[]string", free: object}
  resources:
    - {id: site, externalRef: {apiVersion: v1, kind: ConfigMap, metadata: {name: site}}}
    - {id: shared, def: {spec: {KEY: a}}}
    - id: inner
      %s
      template:
        apiVersion: kro.run/v1
        kind: Inner
        metadata: {name: "%s"}
        spec: '%s'
""";
  private static final String INSTANCE =
      "---\n{apiVersion: kro.run/v1, kind: Outer, metadata: {name: a}, spec: {free: {KEY: a}}}\n";

  @ParameterizedTest
  @ValueSource(
      strings = {
        "${{\"KEY\": \"a\", \"count\": 1}}",
        "${dyn({\"KEY\": \"a\"})}",
        "${dyn(schema.spec.one)}",
        "${dyn(shared.spec)}",
        "${has(schema.spec.one) ? dyn({\"count\": 1}) : dyn({\"KEY\": \"a\"})}",
        "${dyn(schema.spec.free).deepMerge({\"KEY\": \"a\", \"count\": 1})}",
        "${{\"count\": 1, \"disks\": schema.spec.names.map(n, {\"KEY\": n})}}",
        "${{\"count\": 1, \"disks\": schema.spec.many}}"
      })
  void aFieldThatTheDefinitionSpellsIsChecked(String spec) {
    assertCaught(DEFINITIONS.formatted("", "a", spec), "files.yaml:31:");
  }

  @Test
  void soIsOneOfAnItemOfACollection() {
    assertCaught(
        DEFINITIONS.formatted(
            "forEach: [{entry: '${schema.spec.many}'}]", "${entry.KEY}", "${entry}"),
        "files.yaml:31:");
  }

  @ParameterizedTest
  @ValueSource(strings = {"a", "${site.data.name}"})
  void aFieldThatAnInstancePassesThroughIsChecked(String name) {
    assertCaught(
        DEFINITIONS.formatted("", name, "${schema.spec.free}") + INSTANCE, "files.yaml:33:");
  }

  @Test
  void aFreeFormFieldTakesAnyKey() {
    String files = DEFINITIONS.formatted("", "a", "${{\"count\": 1, \"free\": {\"KEY\": 1}}}");

    assertThat(Workspaces.errorsIn(load(files + INSTANCE, "sise"))).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"${schema.metadata.name}-nested", "${schema.spec.free.size}-nested"})
  void aNameThatBreaksTheRulesOfItsKindIsReported(String name) {
    assertThat(Workspaces.errorsIn(withNameLimit(8, name))).isEmpty();
    assertThat(new TextReport(false).write(Workspaces.errorsIn(withNameLimit(7, name))))
        .startsWith("files.yaml:34:")
        .containsOnlyOnce("in the nested Inner `a-nested` (resource `inner`)");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"${site.data.name}", "${schema.metadata.namespace}", "${schema.metadata.uid}"})
  void aNameThatOnlyTheClusterKnowsIsNotJudged(String name) {
    assertThat(Workspaces.errorsIn(withNameLimit(3, name))).isEmpty();
  }

  @Test
  void lintReportsTheMistakeOnce() {
    String files = DEFINITIONS.formatted("", "a", "${{\"KEY\": \"a\", \"count\": 1}}");

    assertThat(new TextReport(false).write(Workspaces.findingsIn(load(files, "sise"))))
        .containsOnlyOnce("error[unknown-field]")
        .doesNotContain("doubtful-type");
  }

  private void assertCaught(String files, String place) {
    assertThat(Workspaces.errorsIn(load(files, "size"))).isEmpty();
    assertThat(new TextReport(false).write(Workspaces.errorsIn(load(files, "sise"))))
        .startsWith(place)
        .containsOnlyOnce("error[unknown-field]")
        .contains("has no field `sise`", "did you mean `size`?");
  }

  private static Workspace withNameLimit(int length, String name) {
    String rule = "    metadata: {validation: {name: maxLength=%s}}\n".formatted(length);
    String files = DEFINITIONS.formatted("", name, "${schema.spec.free}") + INSTANCE;
    return load(files.replace("    types: {Disk", rule + "    types: {Disk"), "size");
  }

  private static Workspace load(String files, String key) {
    return Workspaces.of(files.replace("KEY", key));
  }
}
