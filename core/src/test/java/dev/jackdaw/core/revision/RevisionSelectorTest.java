package dev.jackdaw.core.revision;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jackdaw.core.definition.Addition;
import dev.jackdaw.core.definition.Compilation;
import dev.jackdaw.core.definition.Compiler;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.document.Yaml;
import dev.jackdaw.core.graph.Graph;
import dev.jackdaw.core.schema.BuiltInKinds;
import dev.jackdaw.core.schema.ObjectRef;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.node.ObjectNode;

/** A definition that has issued revisions 1 to 3, each of which edits the resource "edited". */
class RevisionSelectorTest {
  private static final Instant FAILING_SINCE = Instant.parse("2026-01-02T00:00:00Z");
  private static final String DEFINITION =
      """
      apiVersion: kro.run/v1alpha1
      kind: ResourceGraphDefinition
      metadata: {name: shop, generation: 3}
      spec:
        schema: {apiVersion: v1, kind: Shop}
        resources:
          - {id: same, template: {apiVersion: v1, kind: ConfigMap, metadata: {name: same}}}
          - {id: edited, template: {apiVersion: v1, kind: ConfigMap, metadata: {name: e%s}}}
      status: {lastIssuedRevision: 3}
      """;
  private static final Graph GRAPH =
      ((Compilation.Accepted)
              new Compiler(new BuiltInKinds(), new Compiler.Options(true, 10))
                  .compile(yaml(DEFINITION.formatted(1))))
          .graph();

  private final ObjectNode definition = yaml(DEFINITION.formatted(3));
  private List<String> finalizers = List.of();

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          # stored | compile | running | chosen
          321 | 321 | 0 | 3
          321 | 21  | 0 | 2, fallback [edited]
          321 | 1   | 0 | 1, fallback [edited]
          321 | 21  | 3 | 3
          321 | 1   | 2 | 2
          321 | 0   | 0 | none
          21  | 21  | 0 | 2, fallback [edited]
          """)
  void theNewestRevisionThatCompilesRuns(
      String stored, String compiling, int running, String chosen) {
    Optional<ActiveRevision> before = compiler("321").apply(revision(running));

    assertThat(
            NewestRevision.of(history(stored), 3, before, FAILING_SINCE, compiler(compiling))
                .map(active -> active.number() + describe(active.fallback()))
                .orElse("none"))
        .isEqualTo(chosen);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          # status.rollout | compile | the instance's annotations | selection
          {} | 321 | {} | 3
          {} | 21 | {} | 2, fallback [edited]
          {} | 321 | {jackdaw.dev/pin-revision: '1'} | 1
          {} | 21 | {jackdaw.dev/pin-revision: '2'} | 2
          {} | 32 | {jackdaw.dev/pin-revision: '1'} | it is pinned to revision 1, which does not compile, so nothing is changed
          {} | 321 | {jackdaw.dev/pin-revision: '7'} | it is pinned to revision 7, which does not exist, so nothing is changed
          {} | 321 | {jackdaw.dev/pin-revision: old} | the annotation jackdaw.dev/pin-revision must be a revision's number, such as "3"
          {} | 321 | {kro.run/graph-revision: '1'} | 1
          {} | 321 | {kro.run/graph-revision: '1', jackdaw.dev/pin-revision: '2'} | 2
          {} | 321 | {kro.run/graph-revision: latest, jackdaw.dev/pin-revision: '2'} | 2
          {} | 321 | {kro.run/graph-revision: Latest} | the annotation kro.run/graph-revision must be a revision's number, such as "3", or "latest"
          {phase: Progressing, stable: 2, target: 3} | 321 | {kro.run/graph-revision: latest} | 2
          {phase: Progressing, stable: 2, target: 3} | 321 | {} | 2
          {phase: Progressing, stable: 2, target: 3} | 321 | {jackdaw.dev/revision: '3'} | 3, keeping what 2 needs
          {phase: Progressing, stable: 2, target: 3, batch: [{name: ns/a}]} | 321 | {} | 3, on trial, keeping what 2 needs
          {phase: Progressing, stable: 2, target: 3, batch: [{name: ns/a}]} | 21 | {} | 2, on trial
          {phase: Progressing, stable: 2, target: 3, batch: [{name: ns/a}]} | 321 | {jackdaw.dev/pin-revision: '1'} | 1
          {phase: RolledBack, stable: 2, target: 3} | 321 | {jackdaw.dev/revision: '3'} | 2
          {phase: RolledBack, stable: 2, target: 3} | 31 | {} | it belongs on revision 2, which does not compile, so nothing is changed
          {phase: Complete, previous: 2, stable: 3, target: 3} | 321 | {} | 3, keeping what 2 needs
          """)
  void aPinComesFirstThenTheRolloutAndThenTheNewest(
      String rollout, String compiling, String annotations, String selection) {
    definition.withObjectProperty("status").set("rollout", yaml("x: " + rollout).get("x"));

    assertThat(select(compiling, annotations, "2026-01-01")).isEqualTo(selection);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          # spec.rollout | status | claimed | the instance's annotations | selection
          {strategy: Latest} | {} | true | {jackdaw.dev/revision: '1'} | 3
          {} | {} | true | {jackdaw.dev/revision: '1'} | 1
          {strategy: Latest, batch: 1} | {} | true | {jackdaw.dev/revision: '1'} | 1
          {strategy: Manual} | {} | true | {jackdaw.dev/revision: '1'} | 1
          {strategy: Manual} | {} | true | {jackdaw.dev/revision: '1', kro.run/graph-revision: latest} | 3
          {strategy: Manual} | {} | true | {jackdaw.dev/revision: '1', kro.run/graph-revision: '2'} | 2
          {strategy: Manual} | {} | true | {jackdaw.dev/revision: '1', jackdaw.dev/revision-hashes: 1=SECOND} | 2
          {strategy: Manual} | {} | true | {jackdaw.dev/revision: '1', jackdaw.dev/revision-hashes: 1=other} | the strategy Manual keeps it on revision 1, which is now another spec
          {strategy: Manual} | {unrecordedRevision: 2} | true | {} | 2
          {strategy: Manual} | {unrecordedRevision: 2} | false | {} | 3
          {strategy: Manual} | {unrecordedRevision: 0} | true | {} | the strategy is Manual, and it has no record
          {strategy: Latest} | {unrecordedRevision: 0} | true | {jackdaw.dev/revision: '1'} | 1
          {strategy: Manual} | {rollout: {phase: RolledBack, stable: 2, target: 3}} | true | {jackdaw.dev/revision: '3'} | 2
          {strategy: Latest} | {} | true | {kro.run/graph-revision: '1', jackdaw.dev/revision-hashes: 1=SECOND} | 2
          """)
  void theStrategyManualPinsAnInstanceToWhatItLastRan(
      String rollout, String status, boolean isClaimed, String annotations, String selection) {
    definition.withObjectProperty("spec").set("rollout", yaml(rollout));
    definition.withObjectProperty("status").setAll(yaml(status));
    finalizers = isClaimed ? List.of("kro.run/finalizer") : List.of();

    assertThat(select("321", annotations.replace("SECOND", revision(2).hash()), "2026-01-01"))
        .startsWith(selection);
  }

  @ParameterizedTest
  @CsvSource({"{strategy: Latest}, false", "{strategy: Manual}, true", "{}, true"})
  void kroWouldActDifferentlyOnlyIfInstancesAreHeldBack(String rollout, boolean differs) {
    definition.withObjectProperty("spec").set("rollout", yaml(rollout));

    assertThat(Addition.in(definition))
        .map(addition -> addition.underKro().isPresent())
        .containsExactly(differs);
  }

  @ParameterizedTest
  @CsvSource({"2026-01-01, '2, fallback [edited]'", "2026-01-03, 2"})
  void aFallbackRestrictsOnlyInstancesThatAreOlderThanIt(String created, String selection) {
    assertThat(select("21", "{}", created)).isEqualTo(selection);
  }

  @ParameterizedTest
  @CsvSource({"1, it last ran another spec", "2, 3"})
  void anUneditedCopyOfADefinitionMovesNoInstanceThatRanAnotherSpec(int generation, String start) {
    definition.withObjectProperty("metadata").put("generation", generation);
    String ran = "{jackdaw.dev/revision: '2', jackdaw.dev/revision-hashes: 2=other}";

    assertThat(select("321", ran, "2026-01-01")).startsWith(start);
  }

  private String select(String compiling, String annotations, String created) {
    RevisionHistory history = history("321");
    var selector =
        new RevisionSelector(
            "shop",
            NewestRevision.of(history, 3, Optional.empty(), FAILING_SINCE, compiler(compiling)),
            Optional.of(RevisionSet.of(history, GRAPH.instanceType(), compiler(compiling), false)),
            history.mayLackHistory());
    ObjectNode object =
        yaml(
            "metadata: {creationTimestamp: '%sT00:00:00Z', annotations: %s}"
                .formatted(created, annotations));
    finalizers.forEach(object.withArray("/metadata/finalizers")::add);
    Metadata instance = Metadata.of(object);
    return switch (selector.select(new ObjectRef(GRAPH.instanceType(), "ns", "a"), object)) {
      case RevisionSelection.On on ->
          on.revision().orElseThrow().number()
              + describe(on.revision().orElseThrow().fallbackFor(instance))
              + (on.isOnTrial() ? ", on trial" : "")
              + on.retention()
                  .map(kept -> ", keeping what %s needs".formatted(kept.revision().number()))
                  .orElse("");
      case RevisionSelection.Refused(var why) -> why;
      case RevisionSelection.Unknown() -> "unknown";
    };
  }

  private static String describe(Optional<ActiveRevision.Fallback> fallback) {
    return fallback.map(one -> ", fallback " + one.changedNodes()).orElse("");
  }

  private RevisionHistory history(String numbers) {
    List<Revision> revisions =
        Stream.of(numbers.split("", -1))
            .filter(digit -> !digit.isEmpty())
            .map(digit -> revision(Integer.parseInt(digit)))
            .toList();
    return new RevisionHistory(definition, revisions);
  }

  private static Revision revision(int number) {
    ObjectNode object = Json.object();
    object
        .putObject("spec")
        .put("revision", number)
        .putObject("snapshot")
        .set("spec", yaml(DEFINITION.formatted(number)).get("spec"));
    return new Revision(object);
  }

  /** Only the revisions with these numbers compile. */
  private static Function<Revision, Optional<ActiveRevision>> compiler(String numbers) {
    return revision ->
        numbers.contains(String.valueOf(revision.number()))
            ? Optional.of(
                new ActiveRevision(
                    revision.number(),
                    revision.hash(),
                    GRAPH,
                    Json.object(),
                    Set.of(),
                    Set.of(),
                    Optional.empty(),
                    Optional.empty(),
                    Optional.empty()))
            : Optional.empty();
  }

  private static ObjectNode yaml(String text) {
    return (ObjectNode) Yaml.parse(text).getFirst();
  }
}
