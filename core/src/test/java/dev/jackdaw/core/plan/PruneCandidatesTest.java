package dev.jackdaw.core.plan;

import static dev.jackdaw.core.plan.Pass.configMap;
import static dev.jackdaw.core.plan.Pass.resources;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.graph.Policies;
import dev.jackdaw.core.schema.ApiKind;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.core.schema.ResourceType;
import java.util.List;
import org.junit.jupiter.api.Test;

class PruneCandidatesTest {
  private static final String SCHEMA = "{spec: {name: string, unset: string, existing: boolean}}";
  private static final String WAITS = "{k: '${schema.spec.unset}'}";

  @Test
  void aRenamedObjectAndARemovedNodesObjectAreDeleted() {
    Plan plan = new Pass(resources(SCHEMA, configMap("a", "new", "{}", ""))).run("{}");

    assertThat(
            plan.pruneCandidates(
                    List.of(member("a", "new"), member("a", "old"), member("removed", "x")))
                .toDelete())
        .containsExactly(member("a", "old"), member("removed", "x"));
  }

  @Test
  void aNodeWhoseApplyWasRefusedKeepsItsOldObject() {
    Plan plan =
        new Pass(resources(SCHEMA, configMap("a", "new", "{}", "")))
            .answering("a", new StepResult.Refused(new Cause.Rejected("denied")))
            .run("{}");

    assertThat(plan.pruneCandidates(List.of(member("a", "old"))).toDelete()).isEmpty();
  }

  @Test
  void aWaitingNodeKeepsOnlyWhatItMayTurnOutToBe() {
    Plan named =
        new Pass(resources(SCHEMA, configMap("a", "${schema.spec.name}", WAITS, "")))
            .run("{name: data}");
    Plan unnamed =
        new Pass(resources(SCHEMA, configMap("a", "${schema.spec.unset}", "{}", ""))).run("{}");
    List<ManagedChild> members = List.of(member("removed", "data"), member("removed", "other"));

    assertThat(named.pruneCandidates(members).toDelete())
        .containsExactly(member("removed", "other"));
    assertThat(unnamed.pruneCandidates(members).toDelete()).isEmpty();
  }

  @Test
  void anOldObjectStaysWhileADependentMayStillPointAtIt() {
    Plan plan =
        new Pass(
                resources(
                    SCHEMA,
                    configMap(
                        "database", "new", "{}", "readyWhen: ['${database.data.up == \"yes\"}']"),
                    configMap("app", "app", "{host: '${database.metadata.name}'}", "")))
            .run("{}");

    assertThat(
            plan.pruneCandidates(List.of(member("database", "old"), member("app", "app")))
                .toDelete())
        .isEmpty();
    assertThat(UnwantedChild.among(List.of(member("database", "old")), plan))
        .extracting(UnwantedChild::standing)
        .containsExactly(UnwantedChild.Standing.SUPERSEDED);
  }

  @Test
  void anObjectThatAnotherNodeNowRefersToIsReleased() {
    Plan plan =
        new Pass(
                resources(
                    SCHEMA,
                    configMap("made", "data", "{}", "includeWhen: ['${!schema.spec.existing}']"),
                    "{id: found, includeWhen: ['${schema.spec.existing}'], externalRef: {apiVersion: v1, kind: ConfigMap, metadata: {name: data}}}"))
            .observing("found", "metadata: {name: data}")
            .run("{existing: true}");

    assertThat(plan.pruneCandidates(List.of(member("made", "data"))))
        .isEqualTo(new PruneCandidates(List.of(), List.of(member("made", "data"))));
  }

  @Test
  void anIdReusedForAReferenceToSomethingElseDoesNotSaveItsOldObject() {
    Plan plan =
        new Pass(
                resources(
                    SCHEMA,
                    "{id: a, externalRef: {apiVersion: v1, kind: ConfigMap, metadata: {name: other}}}"))
            .run("{}");

    assertThat(plan.pruneCandidates(List.of(member("a", "data"))).toDelete()).hasSize(1);
  }

  private static ManagedChild member(String nodeId, String name) {
    var type = new ResourceType(ApiKind.of("v1", "ConfigMap"), "configmaps", true);
    return new ManagedChild(
        new ObjectRef(type, "shop", name), Json.object(), nodeId, 1, 0, Policies.Deletion.DELETE);
  }

  @Test
  void anOldObjectStaysWhileADependentMayStillPointAtItThroughADef() {
    Plan plan =
        new Pass(
                resources(
                    SCHEMA,
                    configMap("database", "new", "{}", ""),
                    "{id: link, def: {host: '${database.metadata.name}'}}",
                    configMap(
                        "app", "app", "{host: '${link.host}', k: '${schema.spec.unset}'}", "")))
            .run("{}");

    assertThat(
            plan.pruneCandidates(List.of(member("database", "old"), member("app", "app")))
                .toDelete())
        .isEmpty();
    assertThat(plan.pruneCandidates(List.of(member("database", "old"))).toDelete()).hasSize(1);
  }

  @Test
  void anItemWaitsForASuccessorButNotForItsSiblings() {
    var pass =
        new Pass(
            resources(
                "{spec: {names: '[]string'}}",
                configMap(
                    "a",
                    "${name}",
                    "{}",
                    "forEach: [{name: '${schema.spec.names}'}], readyWhen: ['${each.data.up == \"yes\"}']")));
    ManagedChild old = member("a", "old");
    old.object().withObject("/metadata/labels").put(ManagedChild.COLLECTION_SIZE, "2");

    assertThat(pass.run("{names: [first, new]}").pruneCandidates(List.of(old)).toDelete())
        .isEmpty();
    assertThat(pass.run("{names: [first]}").pruneCandidates(List.of(old)).toDelete())
        .containsExactly(old);
  }
}
