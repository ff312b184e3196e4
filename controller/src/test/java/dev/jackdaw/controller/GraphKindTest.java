package dev.jackdaw.controller;

import static dev.jackdaw.controller.TestBed.eventually;
import static dev.jackdaw.controller.TestBed.type;
import static dev.jackdaw.controller.TestBed.yaml;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.hash.Hashing;
import dev.jackdaw.controller.queue.Backoff;
import dev.jackdaw.controller.telemetry.Endpoint;
import dev.jackdaw.core.child.Contribution;
import dev.jackdaw.core.child.GraphInventory;
import dev.jackdaw.core.child.GraphOwnership;
import dev.jackdaw.core.child.PatchManagers;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.graph.GraphMarks;
import dev.jackdaw.core.prune.Approvals;
import dev.jackdaw.core.schema.KroKinds;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.core.schema.OwnCrds;
import dev.jackdaw.core.schema.ResourceType;
import dev.jackdaw.kube.lease.ShardAssignment;
import dev.jackdaw.kube.rest.ApiException;
import dev.jackdaw.kube.rest.ApiServer;
import dev.jackdaw.kube.rest.Connection;
import dev.jackdaw.kube.rest.ListOptions;
import dev.jackdaw.sandbox.Gateway;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import tools.jackson.databind.node.ObjectNode;

@Tag("cluster")
class GraphKindTest {
  private static final String RBAC = "rbac.authorization.k8s.io";
  private static final ResourceType ROLE = type(RBAC + "/v1", "Role", "roles", true);
  private static final ResourceType BINDING =
      type(RBAC + "/v1", "RoleBinding", "rolebindings", true);
  private static final ResourceType ACCOUNT = type("v1", "ServiceAccount", "serviceaccounts", true);
  private static final ResourceType SERVICE = type("v1", "Service", "services", true);
  private static final String CONVERGED = "ResourcesConverged";

  @RegisterExtension final TestBed bed = new TestBed();
  private final ObjectRef graph = bed.ref(KroKinds.GRAPH, "demo");
  private final ObjectRef a = bed.configMap("a");
  private final ObjectRef b = bed.configMap("b");
  private final ObjectRef target = bed.configMap("target");

  @BeforeEach
  void grantRights() {
    bed.grant("kro.run", "graphs", "list, watch, patch");
    bed.grant("kro.run", "graphs/status", "update");
    bed.put(bed.ref(ACCOUNT, "tenant"), "{}");
    bind(
        "act",
        "default",
        "controller",
        "{apiGroups: [''], resources: [serviceaccounts], verbs: [get, impersonate]}");
    allowTenant("'*'");
    awaitAnswer("yes", TestBed.ACCOUNT, "impersonate", "serviceaccounts");
    bed.restartWithGraphs();
  }

  @AfterEach
  void removeGraphs() {
    bed.stop();
    for (ObjectNode left : bed.list(ListOptions.all(KroKinds.GRAPH))) {
      ObjectRef ref = ObjectRef.of(KroKinds.GRAPH, left);
      bed.unhold(ref);
      bed.delete(ref, left);
    }
  }

  @Test
  void everySortOfNodeConvergesAndWhatIsUnchangedCostsNoRequest() {
    ObjectRef source = bed.configMap("source");
    ObjectRef service = bed.ref(SERVICE, "theirs");
    bed.put(source, "data: {x: one}");
    bed.put(service, "spec: {type: LoadBalancer, ports: [{port: 80}]}");
    submit(
        """
        {id: in1, ref: {CM, metadata: {name: source}}}, {id: v, def: {kind: ConfigMap}},
        {id: outer, graph: {nodes: [{id: inner, template: {CM, metadata: {name: a}, data: {x: fixed}}}]}},
        {id: all, forEach: [{k: '${["p", "q"]}'}], template: {apiVersion: v1, kind: '${v.kind}', metadata: {name: '${k}'}}},
        {id: copy, template: {CM, metadata: {name: b}, data: {x: '${in1.data.x}', z: '${outer.inner.data.x}'}}},
        {id: mark, patch: {CM, metadata: {name: target}, data: {mine: set}}},
        {id: report, patch: {apiVersion: v1, kind: Service, metadata: {name: theirs}, status: {loadBalancer: {ingress: [{hostname: h}]}}}}""");
    bed.awaitCondition(graph, CONVERGED, "False", "target not found");
    bed.put(target, "data: {theirs: kept}");
    bed.awaitReady(graph);

    bed.await(
        a,
        "metadata: {labels: {kro.run/node-id: outer.inner}, annotations: {internal.kro.run/node-path: outer/inner}, ownerReferences: null}");
    bed.await(
        bed.configMap("q"),
        "metadata: {labels: {kro.run/collection-index: '1', kro.run/instance-id: %s}}"
            .formatted(bed.metadata(graph).uid()));
    bed.await(target, "data: {theirs: kept, mine: set}");
    bed.await(service, "status: {loadBalancer: {ingress: [{hostname: h}]}}");
    bed.await(graph, "status: {appliedServiceAccount: '%s'}".formatted(tenant()));
    GraphInventory listed = GraphInventory.on(bed.get(graph));
    assertThat(listed.objects())
        .extracting(GraphInventory.Entry::name)
        .containsExactly("a", "p", "q", "b");
    assertThat(listed.objects().getFirst().uid()).isEqualTo(bed.metadata(a).uid());
    assertThat(listed.contributions())
        .extracting(Contribution::subresource)
        .containsExactlyInAnyOrder("", "status");

    bed.stop();
    // The log lags, so a request of our own making marks where the new process begins.
    TestBed.SANDBOX.kubectl(
        "--kubeconfig=" + TestBed.SANDBOX.kubeconfigFor("default", "controller"),
        "-n",
        bed.namespace,
        "get",
        "configmap",
        "source");
    eventually(() -> assertThat(bed.requests()).contains("get configmaps/source"));
    bed.restartWithGraphs();
    for (String value : List.of("two", "three")) {
      bed.put(source, "data: {x: %s}".formatted(value));
      bed.await(b, "data: {x: %s, z: fixed}".formatted(value));
    }
    eventually(
        () ->
            assertThat(
                    bed.requests().stream()
                        .dropWhile(request -> !request.equals("get configmaps/source"))
                        .skip(1)
                        .filter(
                            request -> !request.matches("(list|watch) .*|get serviceaccounts/.*")))
                .containsExactly("patch configmaps/b", "patch configmaps/b"));

    bed.patch(target, "data: {mine: null}");
    bed.await(target, "data: {mine: set}");
    bed.hold(b);
    bed.delete(graph);
    bed.awaitCondition(
        graph, CONVERGED, "False", "waiting for the deletion of ConfigMap " + b.qualifiedName());
    assertThat(bed.metadata(a).isTerminating()).isFalse();
    bed.unhold(b);
    bed.awaitGone(graph);
    assertThat(bed.exists(a)).isFalse();
    assertThat(bed.get(target).path("data")).isEqualTo(yaml("theirs: kept"));
    bed.await(service, "status: {loadBalancer: {ingress: null}}");
  }

  /** Checks of the account depend on the time, so {@code AccessReviewCacheTest} counts those. */
  @Test
  void creatingTenObjectsCostsThirteenRequests() {
    // Until one Graph is ready, a right that was just granted may yet be refused.
    ObjectRef earlier = bed.ref(KroKinds.GRAPH, "earlier");
    bed.put(earlier, specOf("{id: a, template: {CM, metadata: {name: a}}}"));
    bed.awaitReady(earlier);
    var nodes = new ArrayList<String>();
    var expected =
        new ArrayList<>(
            List.of("patch graphs/demo", "update graphs/demo/status", "update graphs/demo/status"));
    for (int i = 0; i < 10; i++) {
      nodes.add("{id: c%1$s, template: {CM, metadata: {name: demo%1$s}}}".formatted(i));
      expected.add("patch configmaps/demo" + i);
    }

    submit(String.join(", ", nodes));
    bed.awaitReady(graph);

    eventually(
        () ->
            assertThat(bed.requests())
                .filteredOn(request -> request.contains("/demo"))
                .containsExactlyInAnyOrderElementsOf(expected));
  }

  @Test
  void noObjectOfAnotherOwnerIsTakenInEitherDirection() {
    bed.define(
        "{schema: {spec: {name: string}}, resources: [{id: c, adoptionPolicy: Adopt, template: {apiVersion: v1, kind: ConfigMap, metadata: {name: '${schema.spec.name}'}}}]}");
    bed.awaitReady(bed.instance("first", "name: b"));
    bed.put(a, "data: {x: theirs}");
    bed.put(target, "data: {x: theirs}");
    // As if the instance's template had copied it.
    bed.patch(
        b, "metadata: {labels: {%s: %s}}".formatted(GraphMarks.OWNER, GraphOwnership.idOf(graph)));
    submit(
        """
        {id: all, forEach: [{k: '${["a", "b", "c"]}'}], template: {CM, metadata: {name: '${k}'}, data: {x: ours}}},
        {id: count, template: {CM, metadata: {name: count}, data: {x: '${string(size(all))}'}}},
        {id: mark, patch: {CM, metadata: {name: target}, data: {x: ours}}}""");
    bed.awaitCondition(
        graph,
        "Ready",
        "False",
        "was not made by this Graph",
        "belongs to an instance",
        "another field manager");
    bed.await(bed.configMap("count"), "data: {x: '1'}");

    bed.awaitCondition(bed.instance("second", "name: c"), "Ready", "False", "belongs to a Graph");
    ObjectRef other = bed.ref(KroKinds.GRAPH, "other");
    bed.put(other, specOf("{id: c, adoptionPolicy: Adopt, template: {CM, metadata: {name: c}}}"));
    bed.awaitCondition(other, "Ready", "False", "belongs to another Graph");

    bed.patch(bed.configMap("c"), "immutable: true");
    submit(
        """
        {id: all, forEach: [{k: '${["c"]}'}], template: {CM, metadata: {name: '${k}'}, data: {x: changed}}},
        {id: count, template: {CM, metadata: {name: count}, data: {x: '${all[0].data.x}'}}}""");
    assertThat(bed.awaitCondition(graph, "Ready", "False", "immutable").reason())
        .isEqualTo("ApplyFailed");
    bed.await(bed.configMap("count"), "data: {x: ours}");

    bed.delete(graph);
    bed.awaitGone(graph);
    bed.await(a, "data: {x: theirs}");
    bed.await(target, "data: {x: theirs}");
    assertThat(bed.exists(b)).isTrue();
  }

  @Test
  void aGraphReadsAndWritesOnlyWhatItsAccountMay() {
    bed.put(bed.ref(TestBed.SECRET, "hidden"), "stringData: {x: sesame}");
    allowTenant("configmaps");
    awaitAnswer("no", tenant(), "get", "secrets");
    submit(
        """
        {id: one, ref: {apiVersion: v1, kind: Secret, metadata: {name: hidden}}},
        {id: many, ref: {apiVersion: v1, kind: Secret, metadata: {selector: {}}}},
        {id: write, template: {apiVersion: v1, kind: Secret, metadata: {name: made}}},
        {id: leak, template: {CM, metadata: {name: b}, data: {x: '${string(one.data.x)}'}}},
        {id: fine, template: {CM, metadata: {name: a}}}""");
    bed.awaitCondition(
        graph,
        "Ready",
        "False",
        "cannot get resource \"secrets\" named \"hidden\"",
        "cannot list resource \"secrets\"",
        "named \"made\"");
    assertThat(bed.exists(b)).isFalse();

    // The controller may not watch Roles, which must show, and must stop nothing else.
    allowTenant("'*'");
    submit(
        "{id: role, template: {apiVersion: %s/v1, kind: Role, metadata: {name: r}}}, {id: fine, template: {CM, metadata: {name: a}}}"
            .formatted(RBAC));
    bed.awaitCondition(graph, "Ready", "False", TestBed.ACCOUNT, "roles");
    bed.delete(a);
    bed.await(a, "{}");

    var own = new ObjectRef(KroKinds.GRAPH, "default", "own");
    bed.put(own, specOf("{id: d, def: {}}").replace("tenant", "controller"));
    bed.awaitCondition(own, "Accepted", "False", "the controller's own service account");
  }

  @Test
  void aFailedGraphStillFollowsWhatItReadWhileAnotherWaitsForAList() {
    // No retry comes within the test, so only a watch can wake a Graph.
    Duration never = Duration.ofHours(1);
    Gateway gateway = bed.restartBehindGateway();
    var lists = new AtomicInteger();
    var listMayEnd = new CompletableFuture<Gateway.Action>();
    gateway.decide(
        call -> {
          if (!call.target().contains("/secrets?")) {
            return Gateway.Action.FORWARD;
          }
          lists.incrementAndGet();
          return listMayEnd.join();
        });
    bed.watchSyncTimeout = never;
    bed.restartWith(new Backoff(never, never), false);
    ObjectRef stuck = bed.ref(KroKinds.GRAPH, "stuck");
    bed.put(stuck, specOf("{id: s, ref: {apiVersion: v1, kind: Secret, metadata: {name: any}}}"));
    eventually(() -> assertThat(lists).hasPositiveValue());

    bed.put(target, "data: {parts: '0'}");
    submit(
        """
        {id: source, ref: {CM, metadata: {name: target}}},
        {id: share, template: {CM, metadata: {name: a}, data: {x: '${string(6 / int(source.data.parts))}'}}}""");
    bed.awaitCondition(graph, "Ready", "False", "by zero");
    assertThat(lists).as("the first list is still unanswered").hasValue(1);
    eventually(() -> assertThat(scrape()).contains("jackdaw_failing_graphs 1.0"));

    bed.put(target, "data: {parts: '2'}");
    bed.await(a, "data: {x: '3'}");
    bed.awaitReady(graph);
    eventually(() -> assertThat(scrape()).contains("jackdaw_failing_graphs 0.0"));
    listMayEnd.complete(Gateway.Action.FORWARD);
  }

  @Test
  void aBadEditASuspensionOrAReplaceLosesNothingAndPruningIsGuarded() {
    ObjectRef secret = bed.ref(TestBed.SECRET, "data");
    String first = "{id: a, template: {CM, metadata: {name: a}, data: {x: good}}}";
    submit(
        first
            + """
        , {id: s, template: {apiVersion: v1, kind: Secret, metadata: {name: data}}},
        {id: kept, deletionPolicy: Orphan, template: {CM, metadata: {name: b}}},
        {id: plain, template: {CM, metadata: {name: plain}}},
        {id: mark, patch: {CM, metadata: {name: target}, data: {mine: set}}}""");
    bed.put(target, "{}");
    bed.awaitReady(graph);

    bed.replace(graph, specOf("{id: a, template: {CM, metadata: {name: a}, dta: {}}}"));
    bed.awaitCondition(graph, "Accepted", "False", "spec.nodes[0].template.dta", "still applied");
    bed.stop();
    bed.delete(a);
    bed.restartWithGraphs();
    bed.await(a, "data: {x: good}");
    bed.await(graph, "metadata: {finalizers: [kro.run/graph-finalizer]}");

    bed.annotate(graph, "kro.run/reconcile", "suspended");
    bed.awaitCondition(graph, CONVERGED, "False", "suspended");
    bed.replace(
        graph,
        specOf(first)
            .replaceFirst("\\{", "{metadata: {annotations: {kro.run/reconcile: suspended}}, "));
    bed.awaitCondition(graph, "Ready", "False", "suspended");
    assertThat(bed.exists(bed.configMap("plain"))).isTrue();
    bed.patch(graph, "metadata: {annotations: {kro.run/reconcile: null}}");
    bed.awaitGone(bed.configMap("plain"));
    bed.await(b, "metadata: {labels: {kro.run/node-id: null}}");
    bed.await(target, "data: {mine: null}");
    bed.awaitCondition(graph, "DeletionHeld", "True", "has left the Graph");
    eventually(
        () ->
            assertThat(scrape())
                .contains(
                    "jackdaw_held_deletions{definition=\"graphs.kro.run\",reason=\"prune\"} 1.0"));
    bed.annotate(graph, Approvals.APPROVE, bed.awaitHold(graph, secret).token());
    bed.awaitGone(secret);
    eventually(() -> assertThat(GraphInventory.on(bed.get(graph)).objects()).hasSize(1));
  }

  @Test
  void aRestoredGraphKeepsItsObjectsAndItsPatches() {
    String nodes =
        """
        {id: a, template: {CM, metadata: {name: a}, data: {x: %1$s}}}, {id: b, template: {CM, metadata: {name: b}, data: {x: %1$s}}},
        {id: mark, patch: {CM, metadata: {name: target}, data: {mine: %1$s}}}""";
    bed.put(target, "{}");
    submit(nodes.formatted("old") + ", {id: gone, template: {CM, metadata: {name: gone}}}");
    bed.awaitReady(graph);
    bed.stop();
    ObjectNode backup = bed.get(graph);
    bed.unhold(graph);
    bed.delete(graph);
    // One object keeps its managedFields, as with Velero, and one loses them, as with kubectl.
    ObjectNode copy = bed.get(b);
    bed.delete(b);
    copy.withObjectProperty("metadata").remove(List.of("uid", "resourceVersion", "managedFields"));
    bed.create(b.type(), copy);
    List<String> uids = List.of(bed.metadata(a).uid(), bed.metadata(b).uid());
    backup
        .withObjectProperty("metadata")
        .remove(List.of("uid", "resourceVersion", "managedFields"));
    bed.create(
        KroKinds.GRAPH,
        backup.without("status").setAll((ObjectNode) yaml(specOf(nodes.formatted("new")))));

    bed.restartWithGraphs();

    bed.awaitReady(graph);
    bed.await(a, "{data: {x: new}, metadata: {uid: %s}}".formatted(uids.getFirst()));
    bed.await(b, "{data: {x: new}, metadata: {uid: %s}}".formatted(uids.getLast()));
    bed.await(target, "data: {mine: new}");
    bed.awaitGone(bed.configMap("gone"));
    bed.delete(graph);
    bed.awaitGone(graph);
    bed.await(target, "data: {mine: null}");
  }

  @Test
  void whatKroLeavesIsTakenOverAndAnEntryWithNoUidIsLookedUp() {
    bed.stop();
    submit(
        "{id: a, template: {CM, metadata: {name: a}, data: {x: same}}}, {id: mark, patch: {CM, metadata: {name: target}, data: {mine: new}}}");
    String uid = bed.metadata(graph).uid();
    String marks =
        "{data: {x: same}, metadata: {labels: {kro.run/node-id: %1$s}, annotations: {internal.kro.run/node-path: %1$s, internal.kro.run/apply-order: '1'}}}";
    String first =
        Metadata.of(
                bed.putAs(
                    "kro-graphengine.tmpl." + hash(uid),
                    a,
                    (ObjectNode) yaml(marks.formatted("a"))))
            .uid();
    bed.putAs("kro-graphengine.tmpl." + hash(uid), b, (ObjectNode) yaml(marks.formatted("b")));
    bed.put(bed.configMap("unowned"), "{}");
    String manager = "kro-graphengine.patch.%s.%s".formatted(hash(uid), hash(uid + "/mark"));
    bed.putAs(manager, target, (ObjectNode) yaml("data: {mine: old}"));
    bed.setStatus(
        graph,
        manifests(
                """
        managedResources: [{nodeID: a, CM, namespace: %1$s, name: a, uid: %2$s}, {nodeID: b, CM, namespace: %1$s, name: b},
          {nodeID: c, CM, namespace: %1$s, name: unowned}, {nodeID: d, apiVersion: gone.example.com/v1, kind: Gone, name: d, uid: d}]
        contributions: [{CM, namespace: %1$s, name: target, fieldManager: %3$s}]""")
            .formatted(bed.namespace, first, manager));

    bed.restartWithGraphs();

    bed.awaitReady(graph);
    assertThat(GraphInventory.on(bed.get(graph)).objects())
        .extracting(GraphInventory.Entry::uid)
        .containsExactly(first);
    assertThat(bed.exists(b)).isFalse();
    assertThat(bed.exists(bed.configMap("unowned"))).isTrue();
    bed.await(target, "data: {mine: new}");
  }

  @Test
  void deletionOutlastsACrdAndWaitsForRightsOnlyWhileTheyCanReturn() {
    ResourceType widget =
        type(TestBed.GROUP + "/v1", "Widget" + bed.number, "widget" + bed.number + "s", true);
    submit(
        "{id: a, template: {CM, metadata: {name: a}}}, {id: w, template: {apiVersion: %s/v1, kind: '${\"%s\"}', metadata: {name: w}}}"
            .formatted(TestBed.GROUP, widget.kind().kind()));
    assertThat(bed.awaitCondition(graph, CONVERGED, "False", "is not installed").reason())
        .isEqualTo("DataPending");
    bed.installCrd(widget, "{type: object}");
    bed.awaitReady(graph);
    var crd = new ObjectRef(TestBed.CRD, "", widget.resource());
    bed.delete(crd);
    bed.awaitGone(crd);

    allowTenant("secrets");
    awaitAnswer("no", tenant(), "delete", "configmaps");
    bed.delete(graph);
    assertThat(bed.awaitCondition(graph, CONVERGED, "False", "cannot delete").reason())
        .isEqualTo("DeleteFailed");
    bed.delete(bed.ref(ACCOUNT, "tenant"));
    bed.awaitGone(graph);
    assertThat(bed.exists(a)).isTrue();
    assertThat(bed.eventMessages("ObjectsAbandoned"))
        .anyMatch(message -> message.contains(a.qualifiedName()));
  }

  @Test
  void deletionKeepsWhatAnUnappliedEditAsksToKeepAndTakesAJobsDependents() {
    ObjectRef home = bed.ref(TestBed.NAMESPACE, bed.namespace);
    ObjectRef job = bed.ref(TestBed.JOB, "job");
    ObjectRef dependent = bed.configMap("dependent");
    bed.annotate(home, "jackdaw.dev/adoptable", "true");
    bed.put(
        new ObjectRef(
            type(RBAC + "/v1", "ClusterRoleBinding", "clusterrolebindings", false),
            "",
            bed.namespace),
        "{roleRef: {apiGroup: %s, kind: ClusterRole, name: controller}, subjects: [{kind: ServiceAccount, namespace: %s, name: tenant}]}"
            .formatted(RBAC, bed.namespace));
    bed.put(target, "data: {policy: Delete}");
    String nodes =
        """
        {id: home, template: {apiVersion: v1, kind: Namespace, metadata: {name: %s}}},
        {id: mark, patch: {CM, metadata: {name: target}, data: {mine: set}}},
        {id: in1, ref: {CM, metadata: {name: target}}},
        {id: a, template: {CM, metadata: {name: a, annotations: {kro.run/deletion-policy: '${in1.data.policy}'}}}},
        {id: job, template: {apiVersion: batch/v1, kind: Job, metadata: {name: job},
          spec: {template: {spec: {restartPolicy: Never, containers: [{name: c, image: i}]}}}}},
        {id: b, template: {CM, metadata: {name: b}}"""
            .formatted(bed.namespace);
    submit(nodes + "}");
    bed.awaitReady(graph);
    bed.put(
        dependent,
        "metadata: {ownerReferences: [{apiVersion: batch/v1, kind: Job, name: job, uid: %s}]}"
            .formatted(bed.metadata(job).uid()));
    bed.stop();

    bed.patch(target, "data: {policy: Orphaned}");
    submit(nodes + ", deletionPolicy: Orphan}, {id: typo, def: {x: '${nothing}'}}");
    bed.delete(graph);
    bed.restartWithGraphs();

    bed.awaitGone(graph);
    for (ObjectRef kept : List.of(a, b, home)) {
      bed.await(kept, "metadata: {deletionTimestamp: null, labels: {jackdaw.dev/graph: null}}");
    }
    bed.awaitGone(job);
    bed.awaitGone(dependent);
  }

  @Test
  void anInventoryThatCouldNotBeStoredIsRefusedBeforeAnyWriteAndARemovedGraphIsForgotten()
      throws IOException {
    submit(
        "{id: d, def: {pad: %s}}, {id: all, forEach: [{i: '${lists.range(1000)}'}], template: {CM, metadata: {name: '%s${string(i)}'}}}"
            .formatted("x".repeat(550_000), "n".repeat(200)));

    bed.awaitCondition(graph, "Ready", "False", "too large to store");

    assertThat(
            bed.list(
                ListOptions.all(TestBed.CONFIG_MAP)
                    .inNamespace(bed.namespace)
                    .labelled(GraphMarks.OWNER)))
        .isEmpty();
    assertThat(scrape())
        .contains("graphengine_watch_owner_count 1.0", "graphengine_watch_request_count{");
    bed.delete(graph);
    bed.find(graph)
        .ifPresent(
            _ ->
                TestBed.SANDBOX.kubectl(
                    "patch",
                    "graph",
                    "demo",
                    "-n",
                    bed.namespace,
                    "--type=merge",
                    "-p",
                    "{\"metadata\":{\"finalizers\":null}}"));
    eventually(
        () ->
            assertThat(scrape())
                .contains("graphengine_watch_owner_count 0.0")
                .doesNotContain("graphengine_watch_request_count{"));
  }

  @Test
  void aGraphsEditOfAnInstanceIsNoRequestAndAMissingCrdStopsNothingElse() {
    bed.stop();
    var crd = new ObjectRef(TestBed.CRD, "", KroKinds.GRAPH.resource());
    try {
      bed.delete(crd);
      bed.awaitGone(crd);
      bed.restartWithGraphs();
      bed.define(
          "{schema: {spec: {name: string}}, resources: [{id: s, template: {apiVersion: v1, kind: Secret, metadata: {name: '${schema.spec.name}'}}}]}");
    } finally {
      TestBed.SANDBOX.install(OwnCrds.yaml());
    }
    ObjectRef made = bed.ref(bed.kind, "made");
    ObjectRef patched = bed.instance("patched", "name: p1");
    bed.awaitReady(patched);
    String nodes =
        """
        {id: made, template: {apiVersion: %1$s/v1, kind: %2$s, metadata: {name: made}, spec: {name: m%3$s}}},
        {id: edit, patch: {apiVersion: %1$s/v1, kind: %2$s, metadata: {name: patched}, spec: {name: p%3$s}}}""";
    submit(nodes.formatted(TestBed.GROUP, bed.kind.kind().kind(), 1));
    bed.awaitReady(graph);
    bed.awaitReady(made);
    bed.put(patched, "{}");

    submit(nodes.formatted(TestBed.GROUP, bed.kind.kind().kind(), 2));

    bed.awaitHold(made, bed.ref(TestBed.SECRET, "m1"));
    bed.awaitHold(patched, bed.ref(TestBed.SECRET, "p1"));
    TestBed.SANDBOX
        .kubectl("delete", "graph", "demo", "-n", bed.namespace, "--cascade=orphan", "--wait=false")
        .orThrow();
    bed.awaitGone(graph);
    bed.await(made, "metadata: {deletionTimestamp: null, labels: {jackdaw.dev/graph: null}}");
    bed.await(patched, "spec: {name: p2}");
  }

  @Test
  void aPatchThatIsHeldUpCannotSetItsFieldsAfterTheGraphHasGone() {
    bed.put(target, "data: {own: x}");
    Gateway gateway = bed.restartBehindGateway();
    bed.restartWithGraphs();
    Predicate<Gateway.Call> patches =
        call -> call.isWrite() && call.target().contains("/configmaps/target");
    gateway.decide(
        call ->
            patches.test(call) && !bed.metadata(graph).isTerminating()
                ? new Gateway.Action.Reply(504, "")
                : Gateway.Action.FORWARD);
    submit("{id: mark, patch: {CM, metadata: {name: target}, data: {mine: set}}}");
    eventually(() -> assertThat(gateway.calls(patches)).isNotEmpty());
    bed.delete(graph);
    bed.awaitGone(graph);

    var late = (ObjectNode) Json.parse(gateway.calls(patches).getFirst().body());
    try (ApiServer admin = ApiServer.connect(Connection.to(TestBed.SANDBOX.kubeconfig()))) {
      assertThatThrownBy(() -> admin.applyUnforced(target, late, "late"))
          .isInstanceOfSatisfying(ApiException.class, e -> assertThat(e.isConflict()).isTrue());
    }
    assertThat(bed.get(target).path("data")).hasToString("{\"own\":\"x\"}");
  }

  @Test
  void aFieldPassesBetweenPatchesWithoutAGapAndARefusedReleaseQuotesNothing() {
    bed.put(bed.ref(TestBed.SECRET, "login"), "stringData: {x: sesame}");
    bed.put(target, "metadata: {labels: {checked: %s}}".formatted(bed.namespace));
    bed.put(b, "{}");
    String nodes =
        """
        {id: login, ref: {apiVersion: v1, kind: Secret, metadata: {name: login}}},
        {id: %s, patch: {CM, metadata: {name: %s}, data: {mine: '%s'}}}""";
    submit(nodes.formatted("first", "target", "plain"));
    bed.await(target, "data: {mine: plain}");
    Gateway gateway = bed.restartBehindGateway();
    bed.restartWithGraphs();
    var gaps = new AtomicInteger();
    gateway.decide(
        call -> {
          if (call.isWrite() && !bed.get(target).path("data").has("mine")) {
            gaps.incrementAndGet();
          }
          return call.target().contains("/apis/down.example")
              ? new Gateway.Action.Reply(500, "{\"kind\": \"Status\", \"message\": \"is down\"}")
              : Gateway.Action.FORWARD;
        });

    submit(
        "{id: w, template: {apiVersion: down.example/v1, kind: '${\"Widget\"}', metadata: {name: w}}}, "
            + nodes.formatted("second", "target", "${string(login.data.x)}"));
    bed.awaitCondition(graph, CONVERGED, "False", "cannot look up the kind", "is down");
    bed.await(target, "data: {mine: sesame}");
    String second = PatchManagers.of(bed.get(graph)).of("second");
    eventually(
        () ->
            assertThat(GraphInventory.on(bed.get(graph)).contributions())
                .extracting(Contribution::fieldManager)
                .containsExactly(second));
    assertThat(bed.get(target).path("data")).isEqualTo(yaml("mine: sesame"));
    assertThat(gaps).hasValue(0);

    bed.deny("configmaps", "UPDATE", "Forbidden", "'in use: ' + oldObject.data.mine");
    eventually(
        () -> assertThatThrownBy(() -> bed.patch(target, "{}")).hasMessageContaining("sesame"));
    // The node keeps its id, and no longer reads the Secret.
    submit(nodes.formatted("second", "b", "plain"));
    bed.awaitCondition(graph, CONVERGED, "False", "cannot release a patch", "withheld");
    assertThat(bed.get(graph).path("status").toString()).doesNotContain("sesame");
    eventually(() -> assertThat(bed.eventMessages("ReleaseFailed")).isNotEmpty());
    assertThat(bed.eventMessages("ReleaseFailed")).noneMatch(text -> text.contains("sesame"));
  }

  @Test
  void aGraphThatIsMadeByAnotherKeepsItsRightsUntilItHasGone() {
    bed.grant("''", "serviceaccounts", "list, watch");
    bed.grant(RBAC, "rolebindings", "list, watch");
    ObjectRef inner = bed.ref(KroKinds.GRAPH, "inner");
    List<ObjectRef> access = List.of(bed.ref(ACCOUNT, "inner"), bed.ref(BINDING, "inner"));
    submit(
        """
        {id: inner, template: {apiVersion: kro.run/v1alpha1, kind: Graph, metadata: {name: inner},
          spec: {serviceAccountName: inner, nodes: [{id: a, template: {CM, metadata: {name: a}}}]}}},
        {id: account, template: {apiVersion: v1, kind: ServiceAccount, metadata: {name: inner}}},
        {id: binding, template: {apiVersion: %1$s/v1, kind: RoleBinding, metadata: {name: inner},
          roleRef: {apiGroup: %1$s, kind: Role, name: tenant}, subjects: [{kind: ServiceAccount, name: inner}]}}"""
            .formatted(RBAC));
    bed.awaitReady(graph);
    bed.awaitReady(inner);
    bed.hold(a);

    submit("{id: d, def: {}}");
    bed.awaitHold(graph, inner);
    assertThat(access).allMatch(bed::exists);
    bed.delete(graph);
    bed.awaitCondition(inner, CONVERGED, "False", "waiting for the deletion");
    bed.awaitCondition(graph, CONVERGED, "False", "waiting for the deletion");
    assertThat(access).allMatch(bed::exists);

    bed.unhold(a);
    bed.awaitGone(graph);
    assertThat(access).noneMatch(bed::exists);
  }

  @Test
  void aTerminatingNamespaceDoesNotWaitForItsGraph() {
    bed.put(target, "{}");
    submit("{id: mark, patch: {CM, metadata: {name: target}, data: {mine: set}}}");
    bed.awaitReady(graph);
    bed.stop();
    bed.hold(target);
    bed.delete(bed.ref(TestBed.NAMESPACE, bed.namespace));
    bed.awaitGone(bed.ref(BINDING, "act"));
    awaitAnswer("no", TestBed.ACCOUNT, "impersonate", "serviceaccounts");
    bed.restartWithGraphs();

    bed.awaitGone(graph);
    bed.await(target, "data: {mine: set}");
    bed.unhold(target);
  }

  @Test
  void aReplicaServesAndRepairsOnlyTheGraphsOfItsShards() {
    var first = new ShardAssignment(2, Set.of(0), true);
    var mine =
        first.covers(GraphOwnership.idOf(graph)) ? first : new ShardAssignment(2, Set.of(1), true);
    ObjectRef other =
        IntStream.range(0, 100)
            .mapToObj(i -> bed.ref(KroKinds.GRAPH, "other" + i))
            .filter(ref -> !mine.covers(GraphOwnership.idOf(ref)))
            .findFirst()
            .orElseThrow();
    bed.assignShards(mine);
    bed.restartWithGraphs();

    bed.put(other, specOf("{id: b, template: {CM, metadata: {name: b}}}"));
    submit("{id: a, template: {CM, metadata: {name: a}, data: {x: ours}}}");
    bed.awaitReady(graph);
    bed.patch(a, "data: {x: drifted}");

    bed.await(a, "data: {x: ours}");
    assertThat(bed.metadata(other).finalizers()).isEmpty();
  }

  private String scrape() throws IOException {
    try (Endpoint endpoint =
            bed.metrics.serve(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
        InputStream page =
            URI.create("http://127.0.0.1:" + endpoint.port() + "/metrics").toURL().openStream()) {
      return new String(page.readAllBytes(), StandardCharsets.UTF_8);
    }
  }

  private void submit(String nodes) {
    bed.put(graph, specOf(nodes));
  }

  private static String specOf(String nodes) {
    return "{spec: {serviceAccountName: tenant, nodes: [%s]}}".formatted(manifests(nodes));
  }

  private static String manifests(String text) {
    return text.replace("CM", "apiVersion: v1, kind: ConfigMap");
  }

  private String tenant() {
    return "system:serviceaccount:%s:tenant".formatted(bed.namespace);
  }

  private void allowTenant(String resources) {
    bind(
        "tenant",
        bed.namespace,
        "tenant",
        "{apiGroups: ['*'], resources: [%s], verbs: ['*']}".formatted(resources));
    awaitAnswer("yes", tenant(), "delete", resources.equals("'*'") ? "services" : resources);
  }

  private void bind(String name, String accountNamespace, String account, String rule) {
    bed.put(bed.ref(ROLE, name), "rules: [%s]".formatted(rule));
    bed.put(
        bed.ref(BINDING, name),
        "{roleRef: {apiGroup: %s, kind: Role, name: %s}, subjects: [{kind: ServiceAccount, namespace: %s, name: %s}]}"
            .formatted(RBAC, name, accountNamespace, account));
  }

  private void awaitAnswer(String answer, String user, String verb, String resource) {
    eventually(
        () ->
            assertThat(
                    TestBed.SANDBOX
                        .kubectl(
                            "auth", "can-i", verb, resource, "-n", bed.namespace, "--as=" + user)
                        .succeeded())
                .isEqualTo(answer.equals("yes")));
  }

  private static String hash(String text) {
    return Hashing.sha256().hashString(text, StandardCharsets.UTF_8).toString().substring(0, 12);
  }
}
