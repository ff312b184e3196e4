package dev.jackdaw.core.simulate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jackdaw.core.child.ApplySet;
import dev.jackdaw.core.child.ChildSpec;
import dev.jackdaw.core.child.CreatedOnce;
import dev.jackdaw.core.definition.Compilation;
import dev.jackdaw.core.definition.Compiler;
import dev.jackdaw.core.document.Yaml;
import dev.jackdaw.core.graph.Policies;
import dev.jackdaw.core.plan.Cause;
import dev.jackdaw.core.plan.Limits;
import dev.jackdaw.core.plan.Outcome;
import dev.jackdaw.core.plan.Step;
import dev.jackdaw.core.plan.StepResult;
import dev.jackdaw.core.schema.Buckets;
import dev.jackdaw.core.schema.BuiltInKinds;
import dev.jackdaw.core.schema.ObjectRef;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.node.ObjectNode;

class SimulatorTest {
  private static final BuiltInKinds KINDS = new BuiltInKinds();
  private static final String INSTANCE =
      "{metadata: {name: demo, namespace: shop, uid: u}, spec: {}}";
  private static final String ADOPTABLE = "annotations: {jackdaw.dev/adoptable: 'true'}";
  private static final String TERMINATING = "deletionTimestamp: '2026-01-01T00:00:00Z'";

  private List<ExistingChild> children = List.of();
  private Optional<ObjectNode> unowned = Optional.empty();
  private CreatedOnce history = CreatedOnce.NONE;

  @Test
  void aNewFieldThatIsIgnoredIsNotWritten() {
    converge("ignoreFields: [data.free],", "data: {a: b}");

    Simulation next = converge("ignoreFields: [data.free],", "data: {a: b, free: c}");

    assertThat(writesOf(next)).containsExactly("None");
    assertThat(children.getFirst().manifest().path("data")).isEqualTo(yaml("a: b"));
    assertThat(children.getFirst().object().path("data")).isEqualTo(yaml("a: b"));
  }

  @Test
  void anIgnoredFieldThatLeavesTheTemplateStaysOnTheObject() {
    converge("ignoreFields: [data.free],", "data: {a: b, free: c}");

    assertThat(writesOf(converge("ignoreFields: [data.free],", "data: {a: x}")))
        .containsExactly("Update data.a");
    assertThat(children.getFirst().object().path("data")).isEqualTo(yaml("{a: x, free: c}"));
  }

  @Test
  void aChangeOfPolicyOnlyRelabels() {
    converge("", "data: {a: b}");

    assertThat(writesOf(converge("deletionPolicy: Orphan,", "data: {a: b}")))
        .containsExactly("Relabel deletionPolicy");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "updatePolicy: CreateOnly,"})
  void theBucketThatAShardedControllerAddedIsNoChange(String policies) {
    Simulation first = converge(policies, "data: {a: b}");
    Step.Apply step = first.applied().getFirst();
    ApplySet owner =
        ApplySet.forTools(
            first.plan().graph().instanceType(),
            yaml(INSTANCE),
            List.of(),
            Policies.Adoption.REFUSE,
            _ -> Optional.empty());
    ObjectNode live = owner.withOwnership(ChildSpec.of(step), Optional.empty());
    live.withObject("/metadata/labels").put(Buckets.CHILD_LABEL, "7");
    ObjectNode entry = yaml("{manager: kro.run/applyset, operation: Apply}");
    entry.set("fieldsV1", yaml("{'f:data': {}, 'f:metadata': {'f:annotations': {}}}"));
    for (String label : live.at("/metadata/labels").propertyNames()) {
      entry.withObject("/fieldsV1/f:metadata/f:labels").putObject("f:" + label);
    }
    live.withArray("/metadata/managedFields").add(entry);
    children = List.of(ExistingChild.readBack(owner, step.ref().type(), live));

    assertThat(writesOf(converge(policies, "data: {a: b}"))).containsExactly("None");
  }

  @Test
  void aCreateOnlyChildThatIsTerminatingIsNotCreatedAgain() {
    converge("updatePolicy: CreateOnly,", "data: {a: b}");
    history = history.withCreated(List.of(children.getFirst().ref()));
    children.getFirst().object().withObjectProperty("metadata").setAll(yaml(TERMINATING));

    Simulation next = converge("updatePolicy: CreateOnly,", "data: {a: b}");

    assertThat(next.writes()).isEmpty();
    assertThat(next.plan().outcome("config")).isEqualTo(new Outcome.Ready());
  }

  @Test
  void anAdoptableObjectThatIsTerminatingIsAwaited() {
    unowned = Optional.of(configMap(ADOPTABLE + ", " + TERMINATING, "data: {a: b}"));

    Simulation next = converge("", "data: {a: b}");

    assertThat(next.writes()).isEmpty();
    assertThat(next.plan().outcome("config"))
        .isEqualTo(new Outcome.Deferred(new Cause.Terminating(next.applied().getFirst().ref())));
  }

  @Test
  void theAdoptableAnnotationDoesNotAllowAChangeOfAnImmutableField() {
    unowned = Optional.of(configMap(ADOPTABLE, "immutable: true, data: {a: b}"));

    assertThat(writesOf(converge("", "data: {a: c}"))).containsExactly("Rejected data.a");
    assertThat(writesOf(converge("updatePolicy: Recreate,", "data: {a: c}")))
        .containsExactly("Rejected data.a");
    assertThat(writesOf(converge("", "data: {a: b}"))).containsExactly("Adopt");
  }

  @Test
  void anImmutableChildIsReplacedOnlyUnderRecreate() {
    converge("", "immutable: true, data: {a: b}");

    assertThat(writesOf(converge("updatePolicy: Recreate,", "immutable: true, data: {a: c}")))
        .containsExactly("Replace data.a");
    assertThat(writesOf(converge("", "immutable: true, data: {a: d}")))
        .containsExactly("Rejected data.a");
  }

  @Test
  void aFailedStatusHoldsDependentsBackUnlessTheEditChangesThatObjectsSpec() {
    assertThat(rollOut(1).assumed()).hasSize(1);
    children
        .getFirst()
        .object()
        .set("status", yaml("conditions: [{type: ReplicaFailure, status: 'True'}]"));

    assertThat(rollOut(1).plan().outcome("after")).isEqualTo(new Outcome.Blocked("web"));
    assertThat(rollOut(2).plan().outcome("after")).isEqualTo(new Outcome.Ready());
  }

  /** Simulates a Deployment with automatic readiness and a dependent, as {@code diff} does. */
  private Simulation rollOut(int replicas) {
    return simulate(
        """
        {id: web, readiness: Auto, template: {apiVersion: apps/v1, kind: Deployment, metadata: {name: a}, spec: {replicas: %s}}},
        {id: after, dependsOn: [web], template: {apiVersion: v1, kind: ConfigMap, metadata: {name: a}}}
        """
            .formatted(replicas)
            .replace('\n', ' '),
        Assumptions.Ready.CREATED);
  }

  /** Simulates a definition of one ConfigMap. */
  private Simulation converge(String policies, String content) {
    return simulate(
        "{id: config, %s template: {apiVersion: v1, kind: ConfigMap, metadata: {name: a}, %s}}"
            .formatted(policies, content),
        Assumptions.Ready.NONE);
  }

  /** Keeps the children for the next call. */
  private Simulation simulate(String resources, Assumptions.Ready ready) {
    ObjectNode definition =
        yaml(
            """
            {apiVersion: kro.run/v1alpha1, kind: ResourceGraphDefinition, metadata: {name: app}, spec: {
              schema: {apiVersion: v1, kind: App},
              resources: [%s]}}
            """
                .formatted(resources));
    var compiled =
        (Compilation.Accepted)
            new Compiler(KINDS, new Compiler.Options(true, 10)).compile(definition);
    var assume =
        new Assumptions(
            Limits.DEFAULTS,
            Assumptions.Writes.ALL,
            ready,
            Optional.of(new ImmutableFields(KINDS)),
            Optional.empty());
    Simulation simulation =
        Simulator.simulate(
            compiled.graph(), yaml(INSTANCE), new View(children, unowned, history), assume);
    children = simulation.writes().stream().flatMap(write -> write.after().stream()).toList();
    return simulation;
  }

  private record View(
      List<ExistingChild> children, Optional<ObjectNode> unowned, CreatedOnce history)
      implements ClusterView {
    @Override
    public StepResult read(Step step) {
      return new StepResult.Observed(List.of());
    }

    @Override
    public ClusterView.Lookup find(ObjectRef ref) {
      return ClusterView.Lookup.of(unowned);
    }
  }

  private static List<String> writesOf(Simulation simulation) {
    return simulation.writes().stream()
        .map(
            write ->
                write.kind().getClass().getSimpleName()
                    + write.fields().stream()
                        .map(field -> " " + field.path())
                        .collect(Collectors.joining()))
        .toList();
  }

  private static ObjectNode configMap(String metadata, String content) {
    return yaml(
        "{apiVersion: v1, kind: ConfigMap, metadata: {name: a, namespace: shop, %s}, %s}"
            .formatted(metadata, content));
  }

  private static ObjectNode yaml(String text) {
    return (ObjectNode) Yaml.parse(text).getFirst();
  }
}
