package dev.jackdaw.core.plan;

import static dev.jackdaw.core.plan.Pass.configMap;
import static dev.jackdaw.core.plan.Pass.resources;
import static dev.jackdaw.core.plan.Pass.yaml;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jackdaw.core.cel.value.Budget;
import dev.jackdaw.core.schema.ResourceType;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PlannerTest {
  private static final String GRID =
      resources(
          "{spec: {rows: '[]string', columns: '[]string'}}",
          configMap(
              "cells",
              "${row}${column}",
              "{}",
              "forEach: [{row: '${schema.spec.rows}'}, {column: '${schema.spec.columns}'}]"));

  private static final String SELECTING =
      resources(
          "{spec: {tier: string}}",
          """
          {id: peers, readyWhen: ['${each.data.up == "yes" && size(peers) > 1}'],
           externalRef: {apiVersion: v1, kind: ConfigMap, metadata: {selector: {
             matchLabels: {tier: '${schema.spec.tier}'},
             matchExpressions: [{key: old, operator: DoesNotExist}, {key: zone, operator: NotIn, values: [a, b]}]}}}}
          """);

  @Test
  void independentNodesShareARoundAndDependentsSeeTheResponse() {
    var pass =
        new Pass(
                resources(
                    "{}",
                    configMap("top", "top", "{uid: '${base.metadata.uid}'}", ""),
                    configMap("base", "base", "{}", ""),
                    configMap("lone", "lone", "{}", "")))
            .observing("base", "metadata: {name: base, uid: from-the-server}");

    assertThat(isDone(pass.run("{}"))).isTrue();

    assertThat(pass.nodesByRound()).containsExactly(List.of("base", "lone"), List.of("top"));
    assertThat(pass.applies().getLast().manifest())
        .isEqualTo(
            yaml(
                "{apiVersion: v1, kind: ConfigMap, metadata: {name: top, namespace: shop}, data: {uid: from-the-server}}"));
  }

  @Test
  void exclusionSpreadsToDependentsWhateverTheirOwnConditionsWouldDo() {
    var pass =
        new Pass(
            resources(
                "{spec: {wanted: boolean, unset: boolean}}",
                configMap(
                    "base",
                    "base",
                    "{}",
                    "includeWhen: ['${schema.spec.wanted}', '${schema.spec.unset}']"),
                configMap(
                    "top",
                    "top",
                    "{k: '${base.metadata.name}'}",
                    "includeWhen: ['${schema.spec.unset}']")));

    Plan plan = pass.run("{wanted: false}");

    assertThat(plan.outcomes().values()).allMatch(Outcome.Excluded.class::isInstance).hasSize(2);
    assertThat(pass.rounds).isEmpty();
  }

  @Test
  void missingDataInIncludeWhenWaitsOnAResourceButFailsOnTheInstance() {
    Plan plan =
        new Pass(
                resources(
                    "{spec: {unset: boolean}}",
                    configMap("base", "base", "{}", ""),
                    configMap("onBase", "a", "{}", "includeWhen: ['${base.data.flag == \"x\"}']"),
                    configMap("onSpec", "b", "{}", "includeWhen: ['${schema.spec.unset}']"),
                    configMap("optional", "c", "{}", "includeWhen: ['${schema.spec.?unset}']")))
            .run("{}");

    assertThat(plan.outcome("onBase")).isInstanceOf(Outcome.Waiting.class);
    assertThat(plan.outcome("onSpec")).isInstanceOf(Outcome.Failed.class);
    assertThat(plan.outcome("optional")).isInstanceOf(Outcome.Excluded.class);
  }

  @Test
  void e8WaitingNamesTheFieldTheExpressionAndTheMissingValue() {
    Plan plan =
        new Pass(
                resources(
                    "{spec: {host: string}}",
                    configMap("a", "a", "{url: 'http://${schema.spec.host}'}", "")))
            .run("{}");

    assertThat(plan.outcome("a").explain())
        .isEqualTo(
            "data pending: schema.spec.host is not set, and data.url reads it in http://${schema.spec.host}");
  }

  @Test
  void theKindsAheadLeaveOutWhatIsAlreadyKnownToBeExcluded() {
    var pass =
        new Pass(
            resources(
                "{spec: {wanted: boolean}}",
                configMap("base", "base", "{}", ""),
                "{id: later, includeWhen: ['${schema.spec.wanted}'], template: {apiVersion: v1, kind: Secret, metadata: {name: '${base.metadata.name}'}}}"));

    assertThat(pass.start("{wanted: true}").kindsAhead())
        .map(ResourceType::plural)
        .containsExactlyInAnyOrder("configmaps", "secrets");
    assertThat(pass.start("{wanted: false}").kindsAhead())
        .map(ResourceType::plural)
        .containsExactly("configmaps");
  }

  @Test
  void aCollectionIsTheProductWithTheLastDimensionFastest() {
    var pass = new Pass(GRID);

    pass.run("{rows: [a, b], columns: ['1', '2']}");

    assertThat(pass.applies())
        .map(step -> step.ref().name())
        .containsExactly("a1", "a2", "b1", "b2");
    assertThat(pass.applies().get(2).position()).contains(new Step.Position(2, 4));
  }

  @Test
  void anEmptyDimensionEndsTheExpansionAndTheCollectionIsReady() {
    Plan plan = new Pass(GRID).run("{rows: []}");

    assertThat(plan.outcome("cells")).isEqualTo(new Outcome.Ready());
    assertThat(plan.observed().get("cells")).isEqualTo(yaml("[]"));
  }

  @Test
  void anOversizedOrCollidingCollectionAppliesNothing() {
    var pass = new Pass(GRID).within(new Limits(3, Budget.DEFAULT_UNITS, 1 << 20));

    assertThat(pass.run("{rows: [a, b], columns: [c, d]}").outcome("cells").explain())
        .isEqualTo("forEach would make 4 objects, and the limit is 3");
    assertThat(pass.rounds).isEmpty();
    assertThat(pass.run("{rows: [a, a], columns: [c]}").outcome("cells").explain())
        .contains("identity collision", "shop/ac");
    assertThat(pass.rounds).isEmpty();
  }

  @Test
  void ofTwoNodesThatRenderOneObjectOnlyTheFirstWritesIt() {
    var pass =
        new Pass(
            resources(
                "{}", configMap("first", "same", "{}", ""), configMap("second", "same", "{}", "")));

    assertThat(pass.run("{}").outcome("second").explain()).contains("conflicts with \"first\"");
    assertThat(pass.nodesByRound()).containsExactly(List.of("first"));
  }

  @Test
  void omitRemovesAKeyOrAnItemWhileAnEmptyOptionalLeavesNullInAMap() {
    var pass =
        new Pass(
            resources(
                "{spec: {unset: string}}",
                """
                {id: a, template: {apiVersion: v1, kind: ConfigMap, metadata: {name: a, finalizers: ['${omit()}', kept]},
                 data: {gone: '${omit()}', empty: '${schema.spec.?unset}'}}}
                """));

    pass.run("{}");

    assertThat(pass.applies().getFirst().manifest().path("data")).isEqualTo(yaml("{empty: null}"));
    assertThat(pass.applies().getFirst().manifest().at("/metadata/finalizers"))
        .isEqualTo(yaml("[kept]"));
  }

  @Test
  void anEmptyOptionalLeavesOutADeclaredFieldAndNothingElse() {
    var pass =
        new Pass(
            resources(
                "{spec: {text: string, count: integer}}",
                "{id: d, def: {security: {runAsUser: '${schema.spec.?count}'}}}",
                """
                {id: a, template: {apiVersion: v1, kind: Pod, metadata: {name: a, namespace: '${schema.spec.?text}'}, spec: {
                  priority: '${schema.spec.?count}', hostname: '${dyn(null)}', securityContext: '${d.security}',
                  nodeSelector: {zone: '${schema.spec.?text}'}, os: '${{"name": schema.spec.?text}}',
                  containers: ['${omit()}', {name: c, image: '${schema.spec.?text}', args: ['${schema.spec.?text}']}]}}}
                """));

    pass.run("{}");

    Step.Apply step = pass.applies().getFirst();
    assertThat(step.manifest().path("spec"))
        .isEqualTo(
            yaml(
                """
                {hostname: null, securityContext: {}, nodeSelector: {zone: null}, os: {},
                 containers: [{name: c, args: [null]}]}
                """));
    assertThat(step.unset().paths())
        .map(Object::toString)
        .containsExactlyInAnyOrder(
            "spec.priority",
            "spec.securityContext.runAsUser",
            "spec.os.name",
            "spec.containers[0].image");
  }

  @Test
  void theCostLimitIsForEachExpressionAndNeverRaisesTheBudget() {
    String cheap = "'${string(lists.range(20).map(i, i).size())}'";
    String spec =
        resources(
            "{spec: {}}",
            configMap("dear", "dear", "{a: %s}".formatted(cheap.replace("20", "2000")), ""),
            configMap(
                "many",
                "many",
                "{a: %s, b: %1$s, c: %1$s, d: %1$s, e: %1$s}".formatted(cheap),
                ""));

    Plan limited = new Pass(spec).within(Limits.DEFAULTS.withExpressionCost(1000)).run("{}");
    assertThat(limited.outcome("dear").toString()).contains("cost limit of 1000 units");
    assertThat(limited.outcome("many")).isInstanceOf(Outcome.Ready.class);
    for (long cost : List.of(0L, Long.MAX_VALUE)) {
      Limits limits = new Limits(10, 1000, 1 << 20).withExpressionCost(cost);
      assertThat(new Pass(spec).within(limits).run("{}").outcome("dear").toString())
          .contains("work limit of 1000 units");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"''", "..", "a/status", "a%2Fb"})
  void aNameThatWouldAddressSomethingElseIsRefused(String name) {
    var pass =
        new Pass(
            resources("{spec: {name: string}}", configMap("a", "${schema.spec.name}", "{}", "")));

    assertThat(pass.run("{name: %s}".formatted(name)).outcome("a").explain())
        .startsWith("metadata.name must");
    assertThat(pass.rounds).isEmpty();
  }

  @Test
  void aSelectorSpansAllNamespacesAndRefusesAValueThatWouldRewriteIt() {
    var pass = new Pass(SELECTING);

    pass.run("{tier: gold}");
    var select = (Step.Select) pass.rounds.getFirst().getFirst();
    assertThat(select.namespace()).isEmpty();
    assertThat(select.labelSelector()).isEqualTo("tier in (gold),!old,zone notin (a,b)");

    assertThat(pass.run("{tier: 'gold,silver'}").outcome("peers").explain())
        .contains("not a valid label value");
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      textBlock =
          """
          {tier: db} => metadata.selector.tier: unknown field
          {matchLabel: {tier: db}} => did you mean `matchLabels`?
          {matchLabels: [tier]} => matchLabels: this must be a map
          {matchLabels: {tier: 1}} => not a valid label value
          {matchLabels: {a/b/c: db}} => not a valid label key
          {matchExpressions: {key: tier}} => matchExpressions: this must be a list
          {matchExpressions: [tier]} => matchExpressions[0]: this must be a map
          {matchExpressions: [{key: tier, operator: Exists, value: db}]} => did you mean `values`?
          {matchExpressions: [{key: tier, operator: Exists, values: db}]} => values: this must be a list
          {matchExpressions: [{key: tier}]} => the operator must be In
          """)
  void aComputedSelectorOfAnotherShapeReadsNothing(String selector, String why) {
    var pass =
        new Pass(
            resources(
                "{spec: {pick: object}}",
                "{id: peers, externalRef: {apiVersion: v1, kind: Pod, metadata: {selector: '${schema.spec.pick}'}}}"));

    assertThat(pass.run("{pick: %s}".formatted(selector)).outcome("peers").explain()).contains(why);
    assertThat(pass.rounds).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"matchLabels, labels", "matchExpressions, terms"})
  void aSelectorWhoseOnlyFieldIsUnsetReadsNothing(String field, String input) {
    Pass pass = selecting("{%s: '${schema.spec.?%s}'}".formatted(field, input));

    assertThat(pass.run("{}").outcome("peers").explain())
        .contains("metadata.selector.%s: this is null".formatted(field));
    assertThat(pass.rounds).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      quoteCharacter = '"',
      textBlock =
          """
          {matchLabels: {tier: db}, matchExpressions: '${schema.spec.?terms}'} => {} => tier in (db)
          {matchLabels: '${schema.spec.?labels}'} => {labels: {}} => ""
          {matchLabels: null} => {} => ""
          """)
  void aSelectorWithATermOrThatIsPlainlyEmptyIsRead(String selector, String spec, String text) {
    Pass pass = selecting(selector);

    pass.run(spec);

    assertThat(((Step.Select) pass.rounds.getFirst().getFirst()).labelSelector()).isEqualTo(text);
  }

  private static Pass selecting(String selector) {
    return new Pass(
        resources(
            "{spec: {labels: 'map[string]string', terms: '[]object'}}",
            "{id: peers, externalRef: {apiVersion: v1, kind: Pod, metadata: {selector: %s}}}"
                .formatted(selector)));
  }

  @Test
  void eachFieldOfASelectorMayBeOneExpression() {
    var pass =
        new Pass(
            resources(
                "{spec: {labels: 'map[string]string', terms: '[]object'}}",
                """
                {id: peers, externalRef: {apiVersion: v1, kind: Pod, metadata: {selector: {
                  matchLabels: '${schema.spec.labels}', matchExpressions: '${schema.spec.terms}'}}}}
                """));

    pass.run(
        "{labels: {example.com/tier: db}, terms: [{key: zone, operator: In, values: [a, b]}]}");

    assertThat(((Step.Select) pass.rounds.getFirst().getFirst()).labelSelector())
        .isEqualTo("example.com/tier in (db),zone in (a,b)");
  }

  @Test
  void e4ReadyWhenOnASelectorSeesEachMatchAndTheWholeList() {
    String up = "{metadata: {name: a}, data: {up: 'yes'}}";
    String down = "{metadata: {name: b}, data: {up: 'no'}}";

    assertThat(isDone(new Pass(SELECTING).observing("peers", up, up).run("{tier: gold}"))).isTrue();
    assertThat(isDone(new Pass(SELECTING).observing("peers", up).run("{tier: gold}"))).isFalse();
    assertThat(
            new Pass(SELECTING)
                .observing("peers", up, down)
                .run("{tier: gold}")
                .outcome("peers")
                .explain())
        .startsWith("ConfigMap b is not ready");
  }

  @Test
  void e4AnEmptyOptionalInACollectionsReadyWhenIsFalse() {
    Plan plan =
        new Pass(
                resources(
                    "{}",
                    configMap(
                        "notes",
                        "${n}",
                        "{}",
                        "forEach: [{'n': '${[\"a\"]}'}], readyWhen: ['${each.?immutable}']")))
            .run("{}");

    assertThat(plan.outcome("notes")).isInstanceOf(Outcome.Unready.class);
  }

  @Test
  void e12ARunawayExpressionFailsItsNodeAndStatusStillHasItsOwnBudget() {
    Plan plan =
        new Pass(
                resources(
                    "{status: {name: '${schema.metadata.name}'}}",
                    configMap(
                        "a",
                        "a",
                        "{k: '${string(size(lists.range(1000).map(x, lists.range(1000))))}'}",
                        "")))
            .within(new Limits(1000, 10_000, 1 << 20))
            .run("{}");

    assertThat(plan.outcome("a")).isInstanceOf(Outcome.Failed.class);
    assertThat(
            StatusFields.project(plan.graph(), plan.statusBindings(List.of()), plan.limits())
                .values())
        .isEqualTo(yaml("{name: demo}"));
  }

  private static boolean isDone(Plan plan) {
    return plan.outcomes().values().stream().allMatch(Outcome::isDone);
  }
}
