package dev.jackdaw.core.simulate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jackdaw.core.child.ChildGuard;
import dev.jackdaw.core.child.PatchManagers;
import dev.jackdaw.core.definition.Compiler;
import dev.jackdaw.core.definition.GraphCompilation;
import dev.jackdaw.core.definition.GraphCompiler;
import dev.jackdaw.core.definition.SpecHash;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.document.Yaml;
import dev.jackdaw.core.graph.Graph;
import dev.jackdaw.core.plan.Kinds;
import dev.jackdaw.core.plan.Limits;
import dev.jackdaw.core.plan.PruneCandidates;
import dev.jackdaw.core.plan.Step;
import dev.jackdaw.core.plan.StepResult;
import dev.jackdaw.core.prune.Hold;
import dev.jackdaw.core.prune.PruneGuard;
import dev.jackdaw.core.schema.ApiKind;
import dev.jackdaw.core.schema.BuiltInKinds;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.core.schema.ResourceType;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.node.ObjectNode;

class GraphSimulationTest {
  private static final BuiltInKinds KINDS = new BuiltInKinds();

  private final Map<String, ObjectNode> others = new HashMap<>();
  private List<ExistingChild> children = List.of();
  private ObjectNode graph = Json.object();
  private String status = "{}";
  private ObjectNode reported = Json.object();

  @Test
  void readyWhenHoldsNoDependentBackButMissingDataDoes() {
    Simulation run =
        converge(
            """
        {id: a, readyWhen: ['${a.data.x == "y"}'], template: {CM, metadata: {name: a}, data: {x: z}}},
        {id: b, template: {CM, metadata: {name: b}, data: {x: '${a.data.x}'}}},
        {id: c, template: {CM, metadata: {name: c}, data: {x: '${a.data.later}'}}}""");

    assertThat(names()).containsExactly("a", "b");
    assertThat(reasonOf(run)).isEqualTo("DataPending");
    assertThat(reasonOf(converge("{id: d, def: {x: 1}, readyWhen: ['${d.x > 1}']}")))
        .isEqualTo("WaitingForReadiness");
  }

  @Test
  void nestedNodesShadowAndCaptureAndAreReadByPath() {
    Simulation run =
        converge(
            """
        {id: v, def: {x: outer}}, {id: w, def: {x: captured, shown: '${false}'}},
        {id: g, graph: {nodes: [
          {id: v, def: {x: inner}},
          {id: a, readyWhen: ['${a.data.x != ""}'], template: {CM, metadata: {name: '${v.x}'}, data: {x: '${w.x}'}}},
          {id: hidden, includeWhen: ['${w.shown}'], def: {x: none}},
          {id: late, ref: {CM, metadata: {name: absent}}}]}},
        {id: rows, forEach: [{k: '${["p", "q"]}'}], def: {name: '${k + v.x}'}},
        {id: each1, forEach: [{row: '${rows}'}], template: {CM, metadata: {name: '${row.name}'}}},
        {id: b, template: {CM, metadata: {name: '${g.a.data.x}'}}},
        {id: c, template: {CM, metadata: {name: '${g.hidden.x}'}}},
        {id: whole, def: {x: '${g}'}}""");

    assertThat(names()).containsExactlyInAnyOrder("inner", "captured", "pouter", "qouter");
    assertThat(run.excluded()).containsOnlyKeys("g.hidden", "c");
    assertThat(run.waiting()).containsOnlyKeys("g.late", "whole");
  }

  @Test
  void aComputedKindWaitsUntilItIsServedAndKeepsWhatItMayStandFor() {
    converge("{id: old, template: {CM, metadata: {name: a}}}");
    String node = "{id: a, template: {apiVersion: v1, kind: '${\"%s\"}', metadata: {name: a}}}";

    Simulation waiting = converge(node.formatted("Widget"));
    assertThat(waiting.waiting()).containsEntry("a", "the kind v1 Widget is not installed");
    assertThat(waiting.pruning().toDelete()).isEmpty();

    Simulation served = converge(node.formatted("Namespace"));
    assertThat(served.applied().getFirst().ref()).hasToString("Namespace a");
    assertThat(served.pruning().toDelete()).hasSize(1);
  }

  @Test
  void aFailedItemFailsTheGraphButHidesNoOtherItemAndStopsNoOtherPruning() {
    String nodes =
        """
        {id: all, forEach: [{k: '${%s}'}], template: {CM, metadata: {name: '${k}'}}},
        {id: copies, forEach: [{one: '${all}'}], template: {CM, metadata: {name: '${one.metadata.name}-copy'}}}""";
    converge(
        nodes.formatted("[\"a\"]")
            + ", {id: old, template: {apiVersion: v1, kind: Service, metadata: {name: old}}}");
    children = children.stream().filter(child -> !child.ref().name().equals("a")).toList();
    others.put("a", yaml("{CM, metadata: {name: a, namespace: shop}}"));

    Simulation run = converge(nodes.formatted("[\"a\", \"b\"]"));

    assertThat(run.failed().get("all")).contains("already exists and was not made by this Graph");
    assertThat(reasonOf(run)).isEqualTo("ApplyFailed");
    assertThat(run.manifestsOf("copies"))
        .extracting(one -> Metadata.of(one).name())
        .containsExactly("b-copy");
    assertThat(run.pruning().toDelete())
        .extracting(one -> one.child().ref().name())
        .containsExactly("old");
  }

  @Test
  void aJobThatHasFailedFailsTheGraph() {
    String job = "{id: j, template: {apiVersion: batch/v1, kind: Job, metadata: {name: j}}}";
    assertThat(reasonOf(converge(job))).isEqualTo("Applied");

    reported = yaml("status: {conditions: [{type: Failed, status: 'True', reason: TooOften}]}");

    assertThat(reasonOf(converge(job))).isEqualTo("ApplyFailed");
  }

  @Test
  void aNodeThatIsRenamedWhileItReadsAFailedItemKeepsTheObjectForThatItem() {
    String nodes =
        """
        {id: all, forEach: [{k: '${["a", "b"]}'}], template: {CM, metadata: {name: '${k}'}}},
        {id: d, def: {name: 'of${string(size(all))}'}}, {id: %1$sCount, template: {apiVersion: v1, kind: Service, metadata: {name: '${d.name}'}}},
        {id: %1$s, forEach: [{one: '${all}'}], template: {CM, metadata: {name: '${one.metadata.name}-copy'}}}""";
    converge(nodes.formatted("before"));
    children = children.stream().filter(child -> !child.ref().name().equals("a")).toList();
    others.put("a", yaml("{CM, metadata: {name: a, namespace: shop}}"));

    Simulation run = converge(nodes.formatted("after"));

    assertThat(run.failed()).containsOnlyKeys("all");
    assertThat(names()).contains("a-copy", "of2");
    assertThat(run.pruning().toDelete()).isEmpty();
  }

  @Test
  void aComputedKindThatCannotBeLookedUpFailsOnlyItsNode() {
    Simulation run =
        converge(
            """
        {id: w, template: {apiVersion: down.example/v1, kind: '${"Widget"}', metadata: {name: w}}},
        {id: a, template: {CM, metadata: {name: a}}}""");

    assertThat(run.failed())
        .containsOnly(Map.entry("w", "cannot look up the kind down.example/v1 Widget: no answer"));
    assertThat(names()).containsExactly("a");
  }

  @Test
  void anObjectWhoseTemplateBecomesAPatchIsNeverDeleted() {
    converge("{id: a, template: {CM, metadata: {name: a}}}");
    String patch =
        "{id: d, def: {m: {a: b}}}, {%s, patch: {CM, metadata: {name: a}, data: {x: '${d.m.%s}'}}}";

    Simulation waiting = converge(patch.formatted("id: p", "later"));
    assertThat(waiting.pruning().toDelete()).isEmpty();

    Simulation excluded = converge(patch.formatted("id: a, includeWhen: ['${false}']", "a"));
    assertThat(excluded.pruning().toRelease()).hasSize(1);
    assertThat(
            PruneCandidates.all(excluded.children(), excluded.plan().graph().nodes()).toRelease())
        .hasSize(1);
  }

  @Test
  void aRenamedPatchStaysUntilItsSuccessorCanTakeItsFields() {
    String patch =
        "{id: d, def: {m: {a: new}}}, {id: q, patch: {CM, metadata: {name: %s}, data: {x: '${d.m.%s}'}}}";
    converge("{id: d, def: {}}");
    String manager = PatchManagers.of(graph).of("p");
    status =
        "{contributions: [{CM, namespace: shop, name: t, fieldManager: %s}]}".formatted(manager);
    others.put(
        "t",
        yaml(
            """
        {CM, data: {x: old}, metadata: {name: t, namespace: shop, managedFields: [
          {manager: %s, operation: Apply, fieldsV1: {'f:data': {'f:x': {}}}}]}}"""
                .formatted(manager)));

    assertThat(converge(patch.formatted("t", "later")).releasedPatches()).isEmpty();
    assertThat(converge(patch.formatted("other", "later")).releasedPatches()).hasSize(1);
    Simulation run = converge(patch.formatted("t", "a"));
    assertThat(run.releasedPatches()).hasSize(1);
    assertThat(reasonOf(run)).isEqualTo("Applied");
  }

  @Test
  void aNodeThatAFailedItemExcludesKeepsItsObjectsAndSoDoItsDependents() {
    String nodes =
        """
        {id: all, forEach: [{k: '${%s}'}], template: {CM, metadata: {name: '${k}'}}},
        {id: some, includeWhen: ['${size(all) > 0}'], template: {CM, metadata: {name: some}}},
        {id: next, template: {CM, metadata: {name: '${some.metadata.name}-next'}}}""";
    converge(nodes.formatted("[\"a\"]"));
    others.put("b", yaml("{CM, metadata: {name: b, namespace: shop}}"));

    Simulation run = converge(nodes.formatted("[\"b\"]"));

    assertThat(run.excluded()).containsOnlyKeys("some", "next");
    assertThat(run.pruning().toDelete()).isEmpty();
    assertThat(converge(nodes.formatted("[]")).pruning().toDelete()).hasSize(3);
  }

  @Test
  void aPolicyThatComesWithTheEditThatDropsAnObjectStillProtectsIt() {
    String nodes =
        """
        {id: a, %1$s template: {apiVersion: v1, kind: '${"ConfigMap"}', metadata: {name: a}}},
        {id: b, includeWhen: ['${%2$s}'], template: {CM, metadata: {name: b, annotations: {kro.run/deletion-policy: %3$s}}}}""";
    converge(nodes.formatted("", true, "Delete"));

    Simulation run =
        converge(
            nodes.formatted("prunePolicy: Confirm, includeWhen: ['${false}'],", false, "Orphaned"));

    assertThat(run.pruning().toDelete()).isEmpty();
    assertThat(run.pruning().holds()).extracting(hold -> hold.object().name()).containsExactly("a");
    assertThat(run.pruning().toRelease())
        .extracting(one -> one.child().ref().name())
        .containsExactly("b");
  }

  @Test
  void aPatchThatCopiesLabelsLeavesOutTheGraphsMarks() {
    Simulation run =
        converge(
            """
        {id: d, def: {labels: {team: x, jackdaw.dev/graph: g, kro.run/node-id: a}}},
        {id: p, patch: {CM, metadata: {name: t, labels: '${d.labels}'}}}""");

    assertThat(run.plan().patches().getFirst().manifest().at("/metadata/labels"))
        .isEqualTo(yaml("team: x"));
  }

  @Test
  void aStatusFromAnotherNamespaceReleasesNoneOfTheOriginalsPatches() {
    String copied =
        "{appliedServiceAccount: 'system:serviceaccount:%s:default', contributions: [{CM, namespace: common, name: t, fieldManager: m}]}";

    status = copied.formatted("shop");
    assertThat(converge("{id: d, def: {}}").releasedPatches()).hasSize(1);
    status = copied.formatted("original");
    assertThat(converge("{id: d, def: {}}").releasedPatches()).isEmpty();
  }

  @Test
  void anExpressionThatCostsTooMuchFailsItsNode() {
    Simulation run =
        converge(
            """
        {id: d, def: {x: '${lists.range(1000).all(a, lists.range(1000).all(b, lists.range(1000).all(c, a + b + c >= 0)))}'}}""");

    assertThat(run.failed().get("d")).contains("exceeded the work limit");
    assertThat(reasonOf(run)).isEqualTo("ApplyFailed");
  }

  @Test
  void noEditOfAGraphRequestsTheDeletionOfData() {
    converge("{id: a, template: {apiVersion: v1, kind: Secret, metadata: {name: a}}}");

    Simulation run = converge("{id: d, def: {}}");

    assertThat(run.pruning().toDelete()).isEmpty();
    assertThat(run.pruning().holds())
        .extracting(Hold::cause)
        .containsExactly("resource \"a\" has left the Graph");
  }

  @Test
  void aPatchWaitsForItsObjectYieldsToOtherManagersAndIsReleasedOnceRetired() {
    String patch = "{id: p, patch: {CM, metadata: {name: t}, data: {%s: new}}}";
    assertThat(converge(patch.formatted("mine")).waiting())
        .containsEntry("p", "ConfigMap shop/t not found");

    others.put(
        "t",
        yaml(
            """
        {CM, data: {theirs: old}, metadata: {name: t, namespace: shop, managedFields: [
          {manager: helm, operation: Apply, fieldsV1: {'f:data': {'f:theirs': {}}}}]}}"""));
    assertThat(reasonOf(converge(patch.formatted("theirs")))).isEqualTo("FieldManagerConflict");
    Simulation run = converge(patch.formatted("mine"));
    assertThat(reasonOf(run)).isEqualTo("Applied");
    assertThat(run.patches().getFirst().fields())
        .extracting(field -> field.path().toString())
        .containsExactly("data.mine");

    status =
        "{contributions: [{CM, namespace: shop, name: t, fieldManager: %s}]}"
            .formatted(PatchManagers.of(graph).of("p"));
    assertThat(converge(patch.formatted("mine")).releasedPatches()).isEmpty();
    assertThat(
            converge(
                    "{id: d, def: {m: {a: b}}}, {id: p, patch: {CM, metadata: {name: '${d.m.later}'}, data: {}}}")
                .releasedPatches())
        .isEmpty();
    assertThat(converge("{id: d, def: {}}").releasedPatches()).hasSize(1);
  }

  @Test
  void moreObjectsThanAStatusCanListAreRefusedBeforeAnyIsWritten() {
    String node =
        "{id: %1$s, forEach: [{i: '${lists.range(1000)}'}], template: {CM, metadata: {name: '%1$s${string(i)}'}}}";

    Simulation run =
        converge(
            Stream.of("a", "b", "c", "d", "e", "f")
                .map(node::formatted)
                .collect(Collectors.joining(",")));

    assertThat(run.failed())
        .containsOnly(Map.entry("f", "the Graph would own more than the limit of 5000 objects"));
    assertThat(run.manifestsOf("f")).isEmpty();
  }

  private Simulation converge(String nodes) {
    graph =
        yaml(
            "{metadata: {name: demo, namespace: shop, uid: u}, spec: {nodes: [%s]}, status: %s}"
                .formatted(nodes, status));
    GraphCompilation compilation =
        new GraphCompiler(KINDS, Compiler.Options.DEFAULTS).compile(graph);
    assertThat(compilation).isInstanceOf(GraphCompilation.Accepted.class);
    Graph compiled = ((GraphCompilation.Accepted) compilation).graph();
    var assume =
        new Assumptions(
            Limits.DEFAULTS,
            Assumptions.Writes.ALL,
            Assumptions.Ready.NONE,
            Optional.empty(),
            Optional.of(
                ChildGuard.ofGraph(
                    compiled, graph, SpecHash.ofGraph(graph.path("spec")), PruneGuard.DEFAULTS)));
    Simulation run = Simulator.simulate(compiled, graph, new View(), assume);
    var after = new LinkedHashMap<ObjectRef, ExistingChild>();
    children.forEach(child -> after.put(child.ref(), child));
    run.writes().forEach(write -> write.after().ifPresent(child -> after.put(child.ref(), child)));
    children = List.copyOf(after.values());
    return run;
  }

  private final class View implements ClusterView {
    @Override
    public StepResult read(Step step) {
      return new StepResult.Observed(List.of());
    }

    @Override
    public List<ExistingChild> children() {
      return children;
    }

    @Override
    public ObjectNode withObservedState(Step.Apply step, ObjectNode applied, boolean isNew) {
      return applied.deepCopy().setAll(reported);
    }

    @Override
    public Lookup find(ObjectRef ref) {
      return Lookup.of(Optional.ofNullable(others.get(ref.name())));
    }

    @Override
    public Optional<ResourceType> typeOf(ApiKind kind) {
      if (kind.group().equals("down.example")) {
        throw new Kinds.Unavailable("no answer");
      }
      return KINDS.typeOf(kind);
    }
  }

  private List<String> names() {
    return children.stream().map(child -> child.ref().name()).toList();
  }

  private String reasonOf(Simulation run) {
    return Json.text(run.graphConditions(graph).path(1).path("reason"));
  }

  private static ObjectNode yaml(String text) {
    return (ObjectNode)
        Yaml.parse(text.replace("CM", "apiVersion: v1, kind: ConfigMap")).getFirst();
  }
}
