package dev.jackdaw.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jackdaw.core.child.ApplySet;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.schema.ApiKind;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.core.schema.ResourceType;
import dev.jackdaw.sandbox.AuditRecord;
import dev.jackdaw.sandbox.Sandbox;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Predicts each of a series of edits, makes it, and compares what the controller did. */
class DiffTest {
  private static final String KINDS = "configmaps,secrets,jobs,diffinners";
  private static final String INNER =
      """
      apiVersion: kro.run/v1alpha1
      kind: ResourceGraphDefinition
      metadata: {name: diff-inner}
      spec:
        schema: {apiVersion: v1, kind: DiffInner, spec: {text: string}}
        resources:
          - {id: note, template: {apiVersion: v1, kind: ConfigMap, metadata: {name: "${schema.metadata.name}-note"}, data: {text: "${schema.spec.text}"}}}
      """;
  private static final String OUTER =
      """
      apiVersion: kro.run/v1alpha1
      kind: ResourceGraphDefinition
      metadata: {name: diff-outer}
      spec:
        schema:
          apiVersion: v1
          kind: DiffOuter
          spec: {size: integer | default=2, zones: '[]string | default=["a","b"]'}
          status: {edit: "${'edit-0' + (base.metadata.name == '' ? '?' : '')}"}
        resources:
          - {id: base, ignoreFields: [data.free], template: {apiVersion: v1, kind: ConfigMap, metadata: {name: "${schema.metadata.name}-base"}, data: {colour: red, free: first, size: "${string(schema.spec.size)}"}}}
          - {id: copy, template: {apiVersion: v1, kind: ConfigMap, metadata: {name: "${schema.metadata.name}-copy"}, data: {colour: "${base.data.colour}", extra: x}}}
          - {id: zones, forEach: [{zone: "${schema.spec.zones}"}], template: {apiVersion: v1, kind: ConfigMap, metadata: {name: "${schema.metadata.name}-zone-${zone}"}}}
          - {id: kept, deletionPolicy: Orphan, template: {apiVersion: v1, kind: ConfigMap, metadata: {name: "${schema.metadata.name}-kept"}}}
          - {id: once, updatePolicy: CreateOnly, template: {apiVersion: v1, kind: ConfigMap, metadata: {name: "${schema.metadata.name}-once"}, data: {run: one}}}
          - {id: token, template: {apiVersion: v1, kind: Secret, metadata: {name: "${schema.metadata.name}-token"}, stringData: {token: old-password}}}
          - {id: inner, template: {apiVersion: kro.run/v1, kind: DiffInner, metadata: {name: "${schema.metadata.name}-inner"}, spec: {text: hello}}}
          - id: task
            updatePolicy: Recreate
            template:
              apiVersion: batch/v1
              kind: Job
              metadata: {name: "${schema.metadata.name}-task"}
              spec: {suspend: true, template: {spec: {restartPolicy: Never, containers: [{name: main, image: "task:1", resources: {requests: {cpu: "0.5"}}}]}}}
      """;
  private static final String INSTANCES =
      """
      ---
      {apiVersion: kro.run/v1, kind: DiffOuter, metadata: {name: one}, spec: {}}
      ---
      {apiVersion: kro.run/v1, kind: DiffOuter, metadata: {name: two}, spec: {size: 5}}
      """;

  private final Namespace namespace = Cluster.shared().newNamespace();
  private String files = OUTER + INSTANCES;
  private int edits;
  private Path reader;

  @Test
  void noChildIsPredictedForAnInstanceThatADeletedDefinitionRefuses() {
    String definition = INNER.replace("diff-inner", "diff-gone").replace("DiffInner", "DiffGone");
    String instance =
        "---\n{apiVersion: kro.run/v1, kind: DiffGone, metadata: {name: %s}, spec: {text: %s}}\n";
    namespace.define(definition);
    namespace.apply(instance.formatted("old", "one"));
    namespace.awaitReady("diffgone/old");
    namespace.kubectl("delete", "rgd/diff-gone", "--wait=false");
    namespace.awaitCondition("rgd/diff-gone", "InstancesDeleted", "False");
    namespace.apply(instance.formatted("late", "one"));
    namespace.awaitCondition("diffgone/late", "Ready", "False");
    ResourceType type = new ResourceType(ApiKind.of("kro.run/v1", "DiffGone"), "diffgones", true);
    namespace.apply(
        "{apiVersion: v1, kind: ConfigMap, metadata: {name: restored-note, labels: {applyset.kubernetes.io/part-of: %s}}}"
            .formatted(ApplySet.idOf(new ObjectRef(type, namespace.name(), "restored"))));
    reader = readOnlyKubeconfig();

    JsonNode prediction =
        diff(Stream.of("old", "late", "later", "restored")
                .map(name -> instance.formatted(name, "two"))
                .reduce(definition, String::concat))
            .json();

    assertThat(actions(prediction))
        .containsExactly(
            "adopt ConfigMap restored-note", "fail DiffGone ", "update ConfigMap old-note");
    assertThat(prediction.toString()).contains("gets no children, because");
    JsonNode tree =
        Ran.jackdaw(
                "explain",
                "diffgone/late",
                "-o",
                "json",
                "-n",
                namespace.name(),
                "--kubeconfig",
                reader)
            .json();
    assertThat(tree.path("children")).isEmpty();
    assertThat(tree.path("details").toString()).contains("takes no new instances");
  }

  @Test
  void theControllerDoesJustWhatWasPredicted() {
    namespace.define(INNER);
    namespace.define(OUTER);
    namespace.apply(INSTANCES);
    awaitSettled();
    reader = readOnlyKubeconfig();
    namespace.patch("configmap/one-base", "data: {free: someone-elses}");
    assertThat(diff(files).exitCode()).isZero();

    assertThat(
            edit(
                true,
                "colour: red",
                "colour: blue",
                ", extra: x",
                "",
                "free: first",
                "free: second",
                "run: one",
                "run: two"))
        .containsExactly(
            "update ConfigMap one-base",
            "update ConfigMap one-copy",
            "update ConfigMap two-base",
            "update ConfigMap two-copy");
    assertThat(
            edit(
                true,
                "task:1",
                "task:2",
                "old-password",
                "new-password",
                "text: hello",
                "text: bye"))
        .contains(
            "replace Job one-task",
            "update Secret one-token",
            "update DiffInner one-inner",
            "update ConfigMap one-inner-note");
    assertThat(edit(true, "{size: 5}", "{size: 6, zones: [b, c, d]}", "default=2", "default=3"))
        .containsExactly(
            "create ConfigMap two-zone-c",
            "create ConfigMap two-zone-d",
            "delete ConfigMap two-zone-a",
            "relabel ConfigMap two-zone-b",
            "update ConfigMap two-base");
    assertThat(edit(true, "-kept\"", "-kept2\"", "-inner\"", "-nested\"", "id: copy", "id: twin"))
        .contains(
            "release ConfigMap one-kept",
            "delete ConfigMap one-inner-note",
            "create ConfigMap one-nested-note",
            "relabel ConfigMap one-copy");

    namespace.apply(
        """
        {apiVersion: v1, kind: ConfigMap, metadata: {name: one-moved, annotations: {jackdaw.dev/adoptable: "true"}}, data: {colour: green}}
        ---
        {apiVersion: v1, kind: ConfigMap, metadata: {name: two-moved}}
        """);
    assertThat(edit(false, "-copy\"", "-moved\""))
        .containsExactly(
            "adopt ConfigMap one-moved", "delete ConfigMap one-copy", "refuse ConfigMap two-moved");

    assertThat(
            Sandbox.shared().auditLog().stream()
                .filter(request -> request.user().endsWith(namespace.name() + ":reader")))
        .isNotEmpty()
        .noneMatch(AuditRecord::isWrite);
    Ran stricter =
        diff(files.substring(0, files.indexOf("---")).replace("default=3", "default=3 maximum=4"));
    assertThat(stricter.json().findValuesAsString("action")).contains("break", "invalid");
    assertThat(stricter.stderr()).contains("diff-outer: compared 2 of 2 instances");
  }

  @Test
  void anEditShowsInTheDefinitionsThatUseItsSpecAsAType() {
    String definition =
        """
        apiVersion: kro.run/v1alpha1
        kind: ResourceGraphDefinition
        metadata: {name: diff-%s}
        spec:
          schema: {apiVersion: v1, kind: Diff%s, spec: {%s}}
          resources: [{id: main, template: {%s}}]
        """;
    String map = "apiVersion: v1, kind: ConfigMap, metadata: {name: a}";
    String used = definition.formatted("used", "Used", "text: string", map);
    namespace.define(used);
    namespace.define(
        definition.formatted(
            "middle",
            "Middle",
            "used: rgd.diff-used",
            map + ", data: {a: '${schema.spec.used.text}'}"));
    namespace.define(
        definition.formatted(
            "top",
            "Top",
            "middle: rgd.diff-middle",
            "apiVersion: kro.run/v1, kind: DiffMiddle, metadata: {name: a}, spec: '${schema.spec.middle}'"));
    reader = Sandbox.shared().kubeconfig();

    assertThat(diff(used).exitCode()).isZero();
    assertThat(changesToDefinitions(used.replace("text: string", "text: string, more: string")))
        .containsExactlyInAnyOrder("define diff-used", "define diff-middle", "define diff-top");
    String renamed = used.replace("text:", "words:");
    assertThat(changesToDefinitions(renamed)).contains("break diff-middle", "break diff-top");
    assertThat(diff(renamed).stdout())
        .contains("it would be refused", "spec.middle.used.text was removed");
  }

  private List<String> changesToDefinitions(String edited) {
    return diff(edited)
        .json()
        .path("changes")
        .valueStream()
        .map(
            change -> change.path("action").asString() + " " + change.path("definition").asString())
        .toList();
  }

  @Test
  void aNamespaceIsKeptForAnOrphanThatTheSameChangeUpdates() {
    String home = namespace.name() + "-home";
    String estate =
        """
        apiVersion: kro.run/v1alpha1
        kind: ResourceGraphDefinition
        metadata: {name: diff-estate}
        spec:
          schema: {apiVersion: v1, kind: DiffEstate, scope: Cluster, spec: {wanted: boolean}}
          resources:
            - id: home
              template: {apiVersion: v1, kind: Namespace, metadata: {name: %s}}
              includeWhen: ['${schema.spec.wanted}']
        """
            .formatted(home);
    String shed =
        """
        apiVersion: kro.run/v1alpha1
        kind: ResourceGraphDefinition
        metadata: {name: diff-shed}
        spec:
          schema: {apiVersion: v1, kind: DiffShed, spec: {}}
          resources:
            - id: tools
              deletionPolicy: %s
              template: {apiVersion: v1, kind: ConfigMap, metadata: {name: tools}, data: {a: %s}}
        """;
    String plot =
        "{apiVersion: kro.run/v1, kind: DiffEstate, metadata: {name: a}, spec: {wanted: %s}}";
    namespace.define(estate);
    namespace.define(shed.formatted("Orphan", "old"));
    namespace.apply(plot.formatted(true));
    namespace.await("diffestate/a", "status: {state: ACTIVE}");
    var inside = new Namespace(namespace.client(), home);
    inside.apply("{apiVersion: kro.run/v1, kind: DiffShed, metadata: {name: a}, spec: {}}");
    inside.await("diffshed/a", "status: {state: ACTIVE}");
    String emptied = "---\n" + estate + "---\n" + plot.formatted(false);

    assertThat(actionsIn(shed.formatted("Orphan", "new") + emptied))
        .contains("update tools", "release home");
    assertThat(actionsIn(shed.formatted("Delete", "new") + emptied))
        .contains("update tools", "delete home");
  }

  @Test
  void aNamespaceIsKeptForAnOrphanThatItsOwnInstanceFirstMakesInTheSameChange() {
    String home = namespace.name() + "-home";
    String farm =
        """
        apiVersion: kro.run/v1alpha1
        kind: ResourceGraphDefinition
        metadata: {name: diff-farm}
        spec:
          schema: {apiVersion: v1, kind: DiffFarm, spec: {moved: boolean}}
          resources:
            - id: home
              template: {apiVersion: v1, kind: Namespace, metadata: {name: %s}}
              includeWhen: ['${!schema.spec.moved}']
            - id: tools
              deletionPolicy: Orphan
              template: {apiVersion: v1, kind: ConfigMap, metadata: {name: tools, namespace: %1$s}}
              includeWhen: ['${schema.spec.moved}']
        """
            .formatted(home);
    String instance =
        "{apiVersion: kro.run/v1, kind: DiffFarm, metadata: {name: a, namespace: %s}, spec: {moved: %s}}";
    namespace.define(farm);
    namespace.apply(instance.formatted(namespace.name(), false));
    namespace.awaitReady("difffarm/a");
    String moved = instance.formatted(namespace.name(), true);

    assertThat(actionsIn(farm + "---\n" + moved)).contains("create tools", "release home");

    namespace.apply(moved);
    namespace.awaitReady("difffarm/a");
    Metadata released = Metadata.of(namespace.get("namespace/" + home));
    assertThat(released.isTerminating()).isFalse();
    assertThat(released.annotations().has("jackdaw.dev/released-by")).isTrue();
  }

  private static List<String> actionsIn(String files) {
    Ran diff =
        Ran.jackdaw(
            "diff", Ran.file(files), "--kubeconfig", Sandbox.shared().kubeconfig(), "-o", "json");
    assertThat(diff.json().has("changes")).as(diff.stdout()).isTrue();
    return diff.json()
        .path("changes")
        .valueStream()
        .map(change -> Json.text(change.path("action")) + " " + Json.text(change.path("resource")))
        .toList();
  }

  /** Returns what happened, having checked that it is what `diff` said. */
  private Set<String> edit(boolean knownOffline, String... replacements) {
    String next = files.replace("edit-" + edits, "edit-" + (edits + 1));
    for (int i = 0; i < replacements.length; i += 2) {
      assertThat(next).contains(replacements[i]);
      next = next.replace(replacements[i], replacements[i + 1]);
    }
    // Whatever would be held is approved from the files, with the value that diff gives.
    String approvals =
        diff(next).json().findValues("approvals").stream()
            .flatMap(values -> Json.texts(values).stream())
            .collect(Collectors.joining(","));
    next =
        next.replaceFirst(
            "metadata: \\{name: diff-outer.*",
            "metadata: {name: diff-outer, annotations: {jackdaw.dev/approve-prune: '%s'}}"
                .formatted(approvals));
    Ran prediction = diff(next);
    assertThat(prediction.json().findValues("held")).isEmpty();
    assertThat(prediction.exitCode()).as(prediction.stderr()).isEqualTo(1);
    assertThat(prediction.stdout() + prediction.stderr()).doesNotContain("-password");
    Set<String> predicted = actions(prediction.json());
    if (knownOffline) {
      Ran offline =
          Ran.jackdaw(
              "diff",
              Ran.file(INNER + "---\n" + next),
              "--from",
              Ran.file(INNER + "---\n" + files),
              "-n",
              namespace.name(),
              "-o",
              "json");
      assertThat(offline.json().findValues("held")).isEmpty();
      assertThat(actions(offline.json())).isEqualTo(predicted);
    }

    Map<String, JsonNode> before = objects();
    files = next;
    edits++;
    namespace.apply(files);
    awaitSettled();
    Map<String, JsonNode> after = objects();
    assertThat(happened(before, after)).isEqualTo(predicted);
    assertFields(prediction.json(), before, after);
    return predicted;
  }

  private Ran diff(String text) {
    return Ran.jackdaw(
        "diff", Ran.file(text), "--kubeconfig", reader, "-n", namespace.name(), "-o", "json");
  }

  private void awaitSettled() {
    Eventually.eventually(
        () -> {
          for (JsonNode instance :
              Json.parse(namespace.kubectl("get", "diffouters,diffinners", "-o", "json"))
                  .path("items")) {
            assertThat(Metadata.of(instance).isTerminating()).isFalse();
            assertThat(instance.at("/status/state").asString("")).isIn("ACTIVE", "ERROR");
            assertThat(instance.at("/status/conditions/0/observedGeneration").asLong(0))
                .isEqualTo(Metadata.of(instance).generation());
            assertThat(instance.at("/status/edit").asString("edit-" + edits))
                .isEqualTo("edit-" + edits);
          }
        });
  }

  private Map<String, JsonNode> objects() {
    return Json.parse(namespace.kubectl("get", KINDS, "-o", "json"))
        .path("items")
        .valueStream()
        .collect(
            Collectors.toMap(
                one -> one.path("kind").asString() + " " + Metadata.of(one).name(), one -> one));
  }

  private Set<String> happened(Map<String, JsonNode> before, Map<String, JsonNode> after) {
    String refusals = namespace.kubectl("get", "diffouters", "-o", "jsonpath={..message}");
    var happened = new TreeSet<String>();
    before.keySet().stream()
        .filter(name -> !after.containsKey(name))
        .forEach(name -> happened.add("delete " + name));
    after.forEach(
        (name, now) -> {
          JsonNode was = before.get(name);
          if (was == null) {
            happened.add("create " + name);
          } else if (!Metadata.of(was).uid().equals(Metadata.of(now).uid())) {
            happened.add("replace " + name);
          } else if (isOwned(was) != isOwned(now)) {
            happened.add((isOwned(now) ? "adopt " : "release ") + name);
          } else if (!was.path("data").equals(now.path("data"))
              || !was.path("spec").equals(now.path("spec"))) {
            happened.add("update " + name);
          } else if (!Metadata.of(was).labels().equals(Metadata.of(now).labels())
              || !Metadata.of(was).annotations().equals(Metadata.of(now).annotations())) {
            happened.add("relabel " + name);
          } else if (refusals.contains(Metadata.of(now).name() + " already exists")) {
            happened.add("refuse " + name);
          }
        });
    return happened;
  }

  /** Each ConfigMap's data, with the predicted changes made to it, is what it has become. */
  private static void assertFields(
      JsonNode prediction, Map<String, JsonNode> before, Map<String, JsonNode> after) {
    for (JsonNode change : prediction.path("changes")) {
      if (!change.path("kind").asString().equals("ConfigMap")
          || !change.path("action").asString().matches("update|adopt")) {
        continue;
      }
      for (JsonNode target : change.path("targets")) {
        String name = "ConfigMap " + target.at("/object/name").asString();
        var data = (ObjectNode) before.get(name).path("data").deepCopy();
        for (JsonNode field : change.path("fields")) {
          String key = field.path("path").asString().replace("data.", "");
          assertThat(field.path("before")).isEqualTo(data.path(key));
          data.set(key, field.path("after"));
        }
        assertThat((JsonNode) data.removeIf(JsonNode::isMissingNode))
            .isEqualTo(after.get(name).path("data"));
      }
    }
  }

  private static boolean isOwned(JsonNode object) {
    return Metadata.of(object).labels().has("kro.run/instance-id");
  }

  private static Set<String> actions(JsonNode prediction) {
    var actions = new TreeSet<String>();
    for (JsonNode change : prediction.path("changes")) {
      change
          .path("targets")
          .forEach(
              target ->
                  actions.add(
                      "%s %s %s"
                          .formatted(
                              change.path("action").asString(),
                              change.path("kind").asString(),
                              target.at("/object/name").asString(""))));
    }
    return actions;
  }

  private Path readOnlyKubeconfig() {
    namespace.kubectl("create", "serviceaccount", "reader");
    namespace.apply(
        "{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: diff-reader}, rules: [{apiGroups: ['*'], resources: ['*'], verbs: [get, list]}]}");
    namespace.kubectl(
        "create",
        "clusterrolebinding",
        namespace.name() + "-reader",
        "--clusterrole=diff-reader",
        "--serviceaccount=" + namespace.name() + ":reader");
    return Sandbox.shared().kubeconfigFor(namespace.name(), "reader");
  }
}
