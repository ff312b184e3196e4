package dev.jackdaw.controller;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jackdaw.controller.telemetry.LogSettings;
import dev.jackdaw.controller.telemetry.Logs;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.prune.Approvals;
import dev.jackdaw.core.prune.Hold;
import dev.jackdaw.core.prune.Holds;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.core.schema.ResourceType;
import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import tools.jackson.databind.node.ObjectNode;

/** What the instance's own editor asks for is deleted, and any other deletion of data waits. */
@Tag("cluster")
class PruneGuardTest {
  @RegisterExtension final TestBed bed = new TestBed();

  private static final String CLAIM =
      """
      apiVersion: v1, kind: PersistentVolumeClaim,
      spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}"""
          .replace("\n", " ");

  private static final String SCHEMA =
      "schema: {spec: {note: string | default=one, persist: boolean | default=true, name: string | default=data}}\n";

  private static final String FROM_LIST =
      """
      schema: {spec: {note: string | default=one, extra: '[]string | default=[]'}}
      resources:
        - id: list
          externalRef: {apiVersion: v1, kind: ConfigMap, metadata: {name: list}}
        - id: data
          forEach: [{name: "${list.data.names.split(',').filter(n, n != '') + schema.spec.extra}"}]
          template: {metadata: {name: "${name}"}, %s}
      """
          .formatted(CLAIM);

  private final ObjectRef data = bed.ref(TestBed.CLAIM, "data");
  private final ObjectRef demo = bed.ref(bed.kind, "demo");

  private static String claimNamed(String name, String further) {
    return SCHEMA
        + """
        resources:
          - {id: data, includeWhen: ["${schema.spec.persist}"], template: {metadata: {name: "%s"}, %s}, %s}
        """
            .formatted(name, CLAIM, further);
  }

  private ObjectNode start(String definition) {
    bed.define(definition);
    bed.awaitReady(bed.instance("demo", "{}"));
    return bed.await(data, "metadata: {finalizers: [kubernetes.io/pvc-protection]}");
  }

  private void assertKept(ObjectNode before) {
    assertThat(bed.metadata(data).uid()).isEqualTo(Metadata.of(before).uid());
    assertThat(bed.metadata(data).isTerminating()).isFalse();
  }

  @Test
  void aMisspeltNameIsHeldAndShownAndTheSameClaimIsTakenUpAgain() {
    ObjectNode claim = start(claimNamed("data", ""));

    bed.define(claimNamed("dtaa", ""));

    Hold hold = bed.awaitHold(demo, data);
    assertThat(hold.cause())
        .isEqualTo("resource \"data\" no longer renders it since an edit of the definition");
    bed.awaitCondition(demo, "DeletionHeld", "True", data.toString(), "jackdaw prune list");
    bed.awaitReady(demo);
    TestBed.eventually(
        () ->
            assertThat(bed.eventMessages("DeletionHeld"))
                .singleElement()
                .asString()
                .contains(data.toString()));

    bed.define(claimNamed("data", ""));

    bed.awaitHold(demo, bed.ref(TestBed.CLAIM, "dtaa"));
    assertThat(Holds.on(bed.metadata(demo)).pending()).hasSize(1);
    assertKept(claim);
  }

  @Test
  void aDroppedClaimOutlastsARestartAndOtherEditsAndGoesOnApproval() {
    ObjectNode claim = start(claimNamed("data", ""));
    bed.stop();
    bed.instance("demo", "note: two");
    bed.submit(SCHEMA + "resources: []");
    bed.restart();
    Hold hold = bed.awaitHold(demo, data);

    bed.awaitReady(bed.instance("demo", "{note: three, persist: false}"));
    bed.restart();
    bed.awaitReady(bed.instance("demo", "note: four"));
    assertKept(claim);

    bed.annotate(demo, Approvals.APPROVE, hold.token());
    bed.awaitGone(data);
    bed.await(
        demo,
        "metadata: {annotations: {jackdaw.dev/held-deletions: null, jackdaw.dev/prune-basis: null, applyset.kubernetes.io/contains-group-kinds: ''}}");
  }

  @Test
  void whatTheEditorAsksForIsDeletedEvenIfNoControllerRan() {
    start(claimNamed("${schema.spec.name}", ""));

    bed.instance("demo", "name: other");
    bed.awaitGone(data);

    bed.awaitReady(demo);
    bed.stop();
    bed.instance("demo", "{name: other, persist: false}");
    bed.restart();
    bed.awaitGone(bed.ref(TestBed.CLAIM, "other"));
  }

  @Test
  void aListThatIsEmptyForAMomentCostsNothingThoughTheSpecChangesToo() {
    bed.put(bed.configMap("list"), "data: {names: data}");
    ObjectNode claim = start(FROM_LIST);
    bed.awaitReady(bed.instance("demo", "extra: [spare]"));

    bed.stop();
    bed.put(bed.configMap("list"), "data: {names: ''}");
    bed.instance("demo", "extra: []");
    bed.restart();

    bed.awaitGone(bed.ref(TestBed.CLAIM, "spare"));
    assertThat(bed.awaitHold(demo, data).edit()).isEmpty();
    bed.put(bed.configMap("list"), "data: {names: data}");
    bed.await(demo, "metadata: {annotations: {jackdaw.dev/held-deletions: null}}");
    assertKept(claim);
  }

  @Test
  void anOptionalReferenceThatGoesCostsNothing() {
    bed.put(bed.configMap("settings"), "data: {name: data}");
    ObjectNode claim =
        start(
            """
            resources:
              - id: settings
                externalRef: {apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, optional: true}
              - {id: data, template: {metadata: {name: "${settings.data.name}"}, %s}}
            """
                .formatted(CLAIM));

    bed.delete(bed.configMap("settings"));

    bed.awaitHold(demo, data);
    assertKept(claim);
  }

  @Test
  void anApprovalFromGitCoversItsEditAndNothingLater() {
    bed.put(bed.configMap("list"), "data: {names: data}");
    start(FROM_LIST);
    bed.define(FROM_LIST.replace("${name}", "${name}-2"));

    bed.annotate(bed.definition, Approvals.APPROVE, bed.awaitHold(demo, data).edit().orElseThrow());

    bed.awaitGone(data);
    bed.put(bed.configMap("list"), "data: {names: ''}");
    bed.awaitHold(demo, bed.ref(TestBed.CLAIM, "data-2"));
  }

  @Test
  void aReleasedObjectOutlivesItsInstanceAndAHeldOneDoesNot() {
    bed.put(bed.configMap("list"), "data: {names: 'data,other'}");
    ObjectNode claim = start(FROM_LIST);
    bed.put(bed.configMap("list"), "data: {names: ''}");

    bed.annotate(demo, Approvals.RELEASE, bed.awaitHold(demo, data).token());
    bed.await(data, "metadata: {labels: null}");
    bed.delete(demo);

    bed.awaitGone(demo);
    assertThat(bed.exists(bed.ref(TestBed.CLAIM, "other"))).isFalse();
    assertKept(claim);
  }

  @Test
  void aPolicyAppliesToAnyKindAndOutlastsItsResource() {
    start(
        claimNamed("data", "prunePolicy: Automatic")
            + """
              - {id: kept, prunePolicy: Confirm, template: {apiVersion: v1, kind: ConfigMap, metadata: {name: kept}}}
              - {id: plain, template: {apiVersion: v1, kind: ConfigMap, metadata: {name: plain}}}
            """);

    bed.define(SCHEMA + "resources: []");

    bed.awaitGone(data);
    bed.awaitGone(bed.configMap("plain"));
    bed.awaitHold(demo, bed.configMap("kept"));
  }

  @Test
  void aChangedDefaultIsNoRequestEvenWhenAnEditStoresIt() {
    ObjectNode claim = start(claimNamed("data", ""));
    bed.annotate(bed.definition, "kro.run/allow-breaking-changes", "true");
    bed.define(claimNamed("data", "").replace("default=true", "default=false"));

    TestBed.eventually(
        () -> {
          bed.replace(demo, "spec: {note: two}");
          assertThat(bed.get(demo).at("/spec/persist").booleanValue()).isFalse();
        });

    bed.awaitHold(demo, data);
    assertKept(claim);
  }

  @Test
  void aNamespaceIsNotDeletedFromUnderAHeldObject() {
    String home = bed.namespace + "-home";
    bed.define(
        """
        resources:
          - {id: home, prunePolicy: Automatic, template: {apiVersion: v1, kind: Namespace, metadata: {name: %s}}}
          - {id: login, template: {apiVersion: v1, kind: Secret, metadata: {name: login, namespace: "${home.metadata.name}"}}}
        """
            .formatted(home));
    bed.awaitReady(bed.instance("demo", "{}"));

    bed.define("resources: []");

    Hold hold = bed.awaitHold(demo, new ObjectRef(TestBed.SECRET, home, "login"));
    assertThat(bed.metadata(bed.ref(TestBed.NAMESPACE, home)).isTerminating()).isFalse();
    bed.annotate(demo, Approvals.APPROVE, hold.token());
    bed.awaitGone(bed.ref(TestBed.NAMESPACE, home));
  }

  @Test
  void anEditOfANestedInstanceIsARequestOnlyIfTheOuterOneWas() {
    ResourceType innerKind =
        TestBed.type(TestBed.GROUP + "/v1", "Inner" + bed.number, "inner" + bed.number + "s", true);
    var innerDefinition = new ObjectRef(bed.definition.type(), "", "inner" + bed.number);
    bed.submit(innerDefinition, innerKind, claimNamed("${schema.spec.name}", ""));
    bed.awaitReady(innerDefinition);
    String outer =
        SCHEMA
            + """
            resources:
              - id: inner
                template: {apiVersion: %s/v1, kind: %s, metadata: {name: inner}, spec: {name: "${schema.spec.name}%%s"}}
            """
                .formatted(TestBed.GROUP, innerKind.kind().kind());
    ObjectRef inner = bed.ref(innerKind, "inner");
    ObjectNode claim = start(outer.formatted(""));

    bed.define(outer.formatted("x"));
    bed.awaitHold(inner, data);
    bed.awaitReady(inner);
    bed.await(bed.ref(TestBed.CLAIM, "datax"), "{}");

    bed.instance("demo", "name: other");
    bed.awaitGone(bed.ref(TestBed.CLAIM, "datax"));
    assertKept(claim);
  }

  @Test
  void aReplacementOfDataWaitsUnlessTheEditorAskedForIt() {
    String sealed =
        SCHEMA
            + """
            resources:
              - id: login
                updatePolicy: Recreate
                template: {apiVersion: v1, kind: Secret, metadata: {name: login}, immutable: true, stringData: {k: "${schema.spec.note}%s"}}
            """;
    ObjectRef login = bed.ref(TestBed.SECRET, "login");
    bed.define(sealed.formatted(""));
    bed.awaitReady(bed.instance("demo", "{}"));
    bed.awaitReady(bed.instance("demo", "note: two"));
    ObjectNode second = bed.await(login, "data: {k: dHdv}");

    bed.define(sealed.formatted("!"));

    Hold hold = bed.awaitHold(demo, login);
    assertThat(hold.reason()).isEqualTo(Hold.Reason.REPLACE);
    bed.awaitCondition(bed.instance("demo", "note: six"), "Ready", "False", "waits for approval");
    assertThat(bed.get(login)).isEqualTo(second);
    bed.annotate(demo, Approvals.APPROVE, hold.token());
    bed.awaitReady(demo);
    bed.await(login, "data: {k: c2l4IQ==}");
  }

  @Test
  void tenGuardedChildrenCostTwelveRequestsAndAnUnchangedInstanceNone() {
    bed.define(
        """
        schema: {spec: {count: integer | default=10}}
        resources:
          - id: logins
            forEach: [{i: "${lists.range(schema.spec.count)}"}]
            template: {apiVersion: v1, kind: Secret, metadata: {name: "${schema.metadata.name}-${string(i)}"}}
        """);
    bed.awaitReady(bed.instance("demo", "{}"));
    TestBed.eventually(() -> assertThat(bed.requests()).hasSize(12));

    bed.restart();
    bed.awaitReady(bed.instance("later", "count: 0"));

    TestBed.eventually(() -> assertThat(bed.requests()).contains("update instance/later/status"));
    assertThat(bed.requests()).filteredOn(request -> request.contains("demo")).hasSize(12);
  }

  @Test
  void eachDeletionHoldAndReleaseIsLoggedWithItsCause() {
    var log = new ByteArrayOutputStream();
    Logs.sendTo(log, LogSettings.DEFAULTS);
    try {
      start(claimNamed("${schema.spec.name}", ""));
      bed.instance("demo", "name: other");
      bed.awaitGone(data);
      bed.define(SCHEMA + "resources: []");
      bed.annotate(
          demo, Approvals.RELEASE, bed.awaitHold(demo, bed.ref(TestBed.CLAIM, "other")).token());

      TestBed.eventually(
          () ->
              assertThat(log.toString(StandardCharsets.UTF_8))
                  .containsPattern("INFO.*Deleted.*/data.*as the instance's spec asks")
                  .containsPattern("INFO.*Held.*/other.*has left the definition")
                  .containsPattern("INFO.*Released.*/other.*asked to be kept"));
    } finally {
      Logs.sendTo(System.err, LogSettings.DEFAULTS);
    }
  }

  @Test
  void anApprovalThatCameTooLateDoesNotCoverTheNextHold() {
    bed.put(bed.configMap("list"), "data: {names: data}");
    ObjectNode claim = start(FROM_LIST);
    bed.put(bed.configMap("list"), "data: {names: ''}");
    Hold first = bed.awaitHold(demo, data);
    bed.put(bed.configMap("list"), "data: {names: data}");
    bed.await(demo, "metadata: {annotations: {jackdaw.dev/held-deletions: null}}");
    bed.annotate(demo, Approvals.APPROVE, first.token());

    bed.put(bed.configMap("list"), "data: {names: ''}");

    bed.awaitHold(demo, data);
    assertKept(claim);
  }

  @Test
  void anEditsApprovalEndsWithTheEditThoughAnotherResourceIsStuck() {
    String stuck =
        "  - {id: sealed, template: {apiVersion: v1, kind: Secret, metadata: {name: sealed}, immutable: true, stringData: {k: %s}}}\n";
    bed.put(bed.configMap("list"), "data: {names: data}");
    start(FROM_LIST + stuck.formatted("one"));
    bed.submit(FROM_LIST.replace("${name}", "${name}-2") + stuck.formatted("two"));
    bed.annotate(demo, Approvals.APPROVE, bed.awaitHold(demo, data).edit().orElseThrow());
    bed.awaitGone(data);

    bed.put(bed.configMap("list"), "data: {names: ''}");

    bed.awaitHold(demo, bed.ref(TestBed.CLAIM, "data-2"));
  }

  @Test
  void aKeyDroppedFromAListItemOfANestedInstanceIsAnEditLikeAnyOther() {
    ResourceType innerKind =
        TestBed.type(TestBed.GROUP + "/v1", "Inner" + bed.number, "inner" + bed.number + "s", true);
    var innerDefinition = new ObjectRef(bed.definition.type(), "", "inner" + bed.number);
    bed.submit(
        innerDefinition,
        innerKind,
        """
        schema: {types: {Volume: {name: string, keep: boolean | default=false, tier: string | default=any}}, spec: {volumes: "[]Volume"}}
        resources:
          - {id: data, forEach: [{v: "${schema.spec.volumes.filter(v, v.keep)}"}], template: {metadata: {name: "${v.name}"}, %s}}
        """
            .formatted(CLAIM));
    bed.awaitReady(innerDefinition);
    String outer =
        SCHEMA
            + """
            resources:
              - id: inner
                template: {apiVersion: %s/v1, kind: %s, metadata: {name: inner}, spec: {volumes: [{name: data%%s}, {name: spare, keep: "${schema.spec.persist}"}]}}
            """
                .formatted(TestBed.GROUP, innerKind.kind().kind());
    ObjectNode claim = start(outer.formatted(", keep: true"));
    bed.await(bed.ref(TestBed.CLAIM, "spare"), "{}");

    bed.instance("demo", "persist: false");
    bed.awaitGone(bed.ref(TestBed.CLAIM, "spare"));
    bed.define(outer.formatted(""));

    bed.awaitHold(bed.ref(innerKind, "inner"), data);
    assertKept(claim);
  }

  @Test
  void anOwnerIsHeldIfTheGarbageCollectorWouldTakeDataWithIt() {
    String owned =
        """
        resources:
          - {id: owner, updatePolicy: Recreate, template: {apiVersion: v1, kind: ConfigMap, metadata: {name: %s}, immutable: true, data: {k: %s}}}
          - id: login
            updatePolicy: CreateOnly
            template:
              apiVersion: v1
              kind: Secret
              metadata: {name: login, ownerReferences: [{apiVersion: v1, kind: ConfigMap, name: "${owner.metadata.name}", uid: "${owner.metadata.uid}"}]}
        """;
    bed.define(owned.formatted("owner", "one"));
    bed.awaitReady(bed.instance("demo", "{}"));

    bed.define(owned.formatted("owner", "two"));
    assertThat(bed.awaitHold(demo, bed.configMap("owner")).reason()).isEqualTo(Hold.Reason.REPLACE);
    bed.define(owned.formatted("renamed", "two"));
    bed.await(bed.configMap("renamed"), "{}");
    bed.awaitReady(demo);

    assertThat(bed.awaitHold(demo, bed.configMap("owner")).reason()).isEqualTo(Hold.Reason.PRUNE);
  }
}
