package dev.jackdaw.controller;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jackdaw.controller.config.GraphSettings;
import dev.jackdaw.controller.config.Settings;
import dev.jackdaw.controller.memory.HeapLimits;
import dev.jackdaw.controller.queue.Backoff;
import dev.jackdaw.controller.telemetry.Metrics;
import dev.jackdaw.core.child.CreatedOnce;
import dev.jackdaw.core.definition.Compiler;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.document.Yaml;
import dev.jackdaw.core.graph.Policies.Adoption;
import dev.jackdaw.core.plan.Condition;
import dev.jackdaw.core.prune.Hold;
import dev.jackdaw.core.prune.Holds;
import dev.jackdaw.core.schema.ApiKind;
import dev.jackdaw.core.schema.KroKinds;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.core.schema.OwnCrds;
import dev.jackdaw.core.schema.ResourceType;
import dev.jackdaw.kube.lease.ShardAssignment;
import dev.jackdaw.kube.rest.ApiException;
import dev.jackdaw.kube.rest.ApiServer;
import dev.jackdaw.kube.rest.Connection;
import dev.jackdaw.kube.rest.ListOptions;
import dev.jackdaw.kube.rest.Watch;
import dev.jackdaw.sandbox.AuditRecord;
import dev.jackdaw.sandbox.Gateway;
import dev.jackdaw.sandbox.Sandbox;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import org.awaitility.Awaitility;
import org.awaitility.core.ThrowingRunnable;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * A controller of its own for each test, on the shared sandbox, with a fresh namespace and kind. It
 * runs with only the permissions that kro's users grant.
 */
final class TestBed implements BeforeEachCallback, AfterEachCallback {
  static final String GROUP = "test.jackdaw.dev";
  static final String ACCOUNT = "system:serviceaccount:default:controller";
  static final ResourceType CONFIG_MAP = type("v1", "ConfigMap", "configmaps", true);
  static final ResourceType SECRET = type("v1", "Secret", "secrets", true);
  static final ResourceType CLAIM =
      type("v1", "PersistentVolumeClaim", "persistentvolumeclaims", true);
  static final ResourceType JOB = type("batch/v1", "Job", "jobs", true);
  static final ResourceType NAMESPACE = type("v1", "Namespace", "namespaces", false);
  static final ResourceType CRD =
      type(
          "apiextensions.k8s.io/v1",
          "CustomResourceDefinition",
          "customresourcedefinitions",
          false);

  private static final String ROLE =
      """
      {apiVersion: v1, kind: ServiceAccount, metadata: {name: controller, namespace: default}}
      ---
      apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRole
      metadata: {name: controller}
      rules:
        - apiGroups: [kro.run, internal.kro.run, apiextensions.k8s.io]
          resources: [resourcegraphdefinitions, graphrevisions, customresourcedefinitions]
          verbs: [get, list, watch, create, update, patch, delete]
        - apiGroups: [kro.run, internal.kro.run]
          resources: [resourcegraphdefinitions/status, graphrevisions/status]
          verbs: [get, patch, update]
        - {apiGroups: [apiextensions.k8s.io], resources: [customresourcedefinitions/status], verbs: [update]}
        - {apiGroups: [""], resources: [events], verbs: [create, patch]}
        - {apiGroups: [test.jackdaw.dev], resources: ["*/status"], verbs: [update]}
        - apiGroups: [test.jackdaw.dev]
          resources: ["*"]
          verbs: [get, list, watch, create, patch, delete]
        - apiGroups: ["", apps, batch]
          resources: [configmaps, secrets, services, namespaces, deployments, jobs, persistentvolumeclaims]
          verbs: [get, list, watch, create, patch, delete]
      ---
      apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRoleBinding
      metadata: {name: controller}
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: controller}
      subjects: [{kind: ServiceAccount, name: controller, namespace: default}]
      """;

  private static final AtomicInteger TESTS = new AtomicInteger();
  static final Sandbox SANDBOX = Sandbox.shared();
  private static final ApiServer ADMIN = ApiServer.connect(Connection.to(SANDBOX.kubeconfig()));
  private static final Path KUBECONFIG = install();

  final int number = TESTS.incrementAndGet();
  final String namespace = "test-" + number;
  final ObjectRef definition = new ObjectRef(KroKinds.DEFINITION, "", "app" + number);
  final ObjectRef crd = new ObjectRef(CRD, "", "app" + number + "s." + GROUP);
  ResourceType kind = type(GROUP + "/v1", "App" + number, "app" + number + "s", true);

  final Metrics metrics = new Metrics();

  /** It takes effect at the next restart with options. */
  int applyConcurrency = Settings.defaults().applyConcurrency();

  /** It takes effect at the next restart with options. */
  Duration watchSyncTimeout = Settings.defaults().watchSyncTimeout();

  private ApiServer api;
  private Controller controller;
  private Gateway gateway;
  private Future<Void> hook;
  private Duration waitWarningDelay = Settings.defaults().waitWarningDelay().orElseThrow();
  private Compiler.Options language = Settings.defaults().language();
  private Optional<GraphSettings> graphs = Optional.empty();
  private ShardAssignment share = ShardAssignment.WHOLE;
  private HeapLimits heap = HeapLimits.ofThisProcess();

  private static Path install() {
    SANDBOX.kubectl().runWithInput("---\n" + ROLE, "apply", "--server-side", "-f", "-").orThrow();
    SANDBOX.install(OwnCrds.yaml());
    return SANDBOX.kubeconfigFor("default", "controller");
  }

  @Override
  public void beforeEach(ExtensionContext context) {
    put(ref(NAMESPACE, namespace), "{}");
    start(Settings.defaults());
  }

  @Override
  public void afterEach(ExtensionContext context) throws Exception {
    stop();
    if (gateway != null) {
      gateway.close();
    }
    // A kind whose webhook has gone would stall the garbage collector, and busy the next
    // controller.
    for (ObjectNode left : list(ListOptions.all(CRD).labelled("jackdaw.dev/conversion-webhook"))) {
      patch(
          ObjectRef.of(CRD, left),
          """
          metadata: {labels: {jackdaw.dev/conversion-webhook: null}}
          spec: {conversion: {strategy: None, webhook: null}}
          """);
    }
    for (ResourceType type : List.of(KroKinds.REVISION, KroKinds.DEFINITION)) {
      for (ObjectNode object : list(ListOptions.all(type))) {
        ObjectRef ref = ObjectRef.of(type, object);
        patch(ref, "metadata: {finalizers: null}");
        ADMIN.delete(ref, Metadata.of(object).uid());
      }
    }
    if (hook != null) {
      assertThat(hook).as("the action before a write").isDone();
      hook.get();
    }
  }

  /** Restarts the controller behind a load balancer, which lasts until the end of the test. */
  Gateway restartBehindGateway() {
    gateway = new Gateway(SANDBOX);
    restart();
    return gateway;
  }

  private void start(Settings settings) {
    api =
        ApiServer.connect(
            Connection.to(gateway == null ? KUBECONFIG : gateway.kubeconfig(KUBECONFIG)));
    controller = Controller.start(api, settings, metrics, share, heap);
  }

  /**
   * Holds back the first write to this object whose method or body has these words, as a pause of
   * the controller would. The test fails if there is none. Call {@link #restartBehindGateway}
   * first.
   */
  void beforeWrite(ObjectRef ref, String words, Runnable meanwhile) {
    String path = "/%s/%s".formatted(ref.type().plural(), ref.name());
    var task = new FutureTask<Void>(meanwhile, null);
    hook = task;
    gateway.decide(
        call -> {
          if (call.isWrite()
              && !call.target().contains("dryRun")
              && call.target().split("\\?", 2)[0].endsWith(path)
              && (call.method() + " " + call.body()).contains(words)) {
            task.run(); // It runs only once.
          }
          return Gateway.Action.FORWARD;
        });
  }

  /** Runs before each write from now on, on whichever thread sends it. */
  void beforeEachWrite(Runnable check) {
    api.guardWrites(
        () -> {
          check.run();
          return Optional.empty();
        });
  }

  /** Refuses every write once the object exists, as if the controller had died on creating it. */
  void stopWritingOnceCreated(ObjectRef ref) {
    stopWritingOnce(() -> exists(ref));
  }

  /** Refuses every write while the condition holds, as if the controller had died. */
  void stopWritingOnce(BooleanSupplier condition) {
    api.guardWrites(() -> Optional.of("stopped").filter(_ -> condition.getAsBoolean()));
  }

  /** Watches the objects of a kind in this test's namespace, from just after this one's version. */
  Watch watchAfter(ObjectRef ref) {
    return ADMIN.watch(
        ListOptions.all(ref.type()).inNamespace(namespace), metadata(ref).resourceVersion());
  }

  void stop() {
    if (controller != null) {
      controller.close();
      api.close();
      controller = null;
    }
  }

  void restart() {
    stop();
    start(Settings.defaults());
  }

  /** Reconciles get the memory that they would in a heap of this size. */
  void restartWithHeap(long bytes) {
    heap = new HeapLimits(bytes);
    restart();
  }

  /** After the next restart with options, a wait gets its Warning Event within a second. */
  void warnOfWaitsPromptly() {
    waitWarningDelay = Duration.ofSeconds(1);
  }

  void restartWith(Compiler.Options options) {
    language = options;
    restartWith(Settings.defaults().backoff(), false);
  }

  /** With the feature gate GraphKind. A plain {@link #restart} turns it off again. */
  void restartWithGraphs() {
    graphs = Optional.of(GraphSettings.DEFAULTS);
    restartWith(Adoption.REFUSE, Optional.empty());
  }

  /** From the next restart on, the controller works on these shards only. */
  void assignShards(ShardAssignment assignment) {
    share = assignment;
  }

  /** With CRD deletion, condition Events and condition metrics. */
  void restartWithOptionsOn() {
    restartWith(Settings.defaults().backoff(), true);
  }

  void restartWith(Backoff backoff, boolean options) {
    restartWith(backoff, options, Adoption.REFUSE, Optional.empty());
  }

  void restartWith(Adoption adoption, Optional<String> defaultAccount) {
    restartWith(Settings.defaults().backoff(), false, adoption, defaultAccount);
  }

  private void restartWith(
      Backoff backoff, boolean options, Adoption adoption, Optional<String> defaultAccount) {
    stop();
    Settings usual = Settings.defaults();
    start(
        new Settings(
            usual.definitionWorkers(),
            usual.instanceWorkers(),
            applyConcurrency,
            watchSyncTimeout,
            backoff,
            usual.requeueInterval(),
            usual.shutdownTimeout(),
            options,
            usual.maxRevisions(),
            language,
            usual.limits(),
            Optional.of(waitWarningDelay),
            options,
            options,
            adoption,
            usual.pruneGuard(),
            defaultAccount,
            Optional.empty(),
            graphs));
  }

  /** Creates or replaces this test's definition, and waits until it is ready. */
  void define(String spec) {
    submit(spec);
    awaitReady(definition);
  }

  /** The spec needs no kind, version or group. */
  void submit(String spec) {
    submit(definition, kind, spec);
  }

  void submit(ObjectRef ref, ResourceType declared, String spec) {
    ObjectNode body = (ObjectNode) yaml(spec);
    body.withObjectProperty("schema")
        .put("apiVersion", declared.kind().version())
        .put("group", declared.kind().group())
        .put("kind", declared.kind().kind())
        .put("scope", declared.namespaced() ? "Namespaced" : "Cluster");
    put(ref, Json.object().set("spec", body));
  }

  /** Creates or edits an instance of this test's kind. */
  ObjectRef instance(String name, String spec) {
    ObjectRef ref = ref(kind, name);
    put(ref, Json.object().set("spec", yaml(spec)));
    return ref;
  }

  ObjectRef ref(ResourceType type, String name) {
    return new ObjectRef(type, type.namespaced() ? namespace : "", name);
  }

  ObjectRef configMap(String name) {
    return ref(CONFIG_MAP, name);
  }

  /** Installs a CRD with an open spec and status, and gives its kind. */
  ResourceType installCrd(ResourceType type, String specSchema) {
    var ref = new ObjectRef(CRD, "", type.resource());
    put(
        ref,
        """
        spec:
          group: %s
          names: {kind: %s, plural: %s}
          scope: Namespaced
          versions:
            - name: v1
              served: true
              storage: true
              schema: {openAPIV3Schema: {type: object, properties: {spec: %s}}}
        """
            .formatted(type.kind().group(), type.kind().kind(), type.plural(), specSchema));
    awaitCondition(ref, "Established", "True");
    return type;
  }

  void grant(String group, String resource, String verbs) {
    String name = "grant-" + number + "-" + TESTS.incrementAndGet();
    String rbac = "rbac.authorization.k8s.io";
    put(
        new ObjectRef(type(rbac + "/v1", "ClusterRole", "clusterroles", false), "", name),
        "rules: [{apiGroups: [%s], resources: ['%s'], verbs: [%s]}]"
            .formatted(group, resource, verbs));
    put(
        new ObjectRef(
            type(rbac + "/v1", "ClusterRoleBinding", "clusterrolebindings", false), "", name),
        """
        roleRef: {apiGroup: %s, kind: ClusterRole, name: %s}
        subjects: [{kind: ServiceAccount, name: controller, namespace: default}]
        """
            .formatted(rbac, name));
  }

  ObjectNode put(ObjectRef ref, String fields) {
    return put(ref, (ObjectNode) yaml(fields));
  }

  ObjectNode put(ObjectRef ref, ObjectNode body) {
    return putAs("a-person", ref, body);
  }

  ObjectNode putAs(String manager, ObjectRef ref, ObjectNode body) {
    body.put("apiVersion", ref.type().kind().apiVersion()).put("kind", ref.type().kind().kind());
    body.withObjectProperty("metadata").put("name", ref.name());
    return ADMIN.apply(ref, body, manager);
  }

  /** Makes an empty object, and fails if the name is taken. */
  ObjectNode create(ObjectRef ref) {
    ObjectNode body = Json.object();
    body.putObject("metadata").put("name", ref.name()).put("namespace", ref.namespace());
    return ADMIN.create(ref.type(), body);
  }

  ObjectNode create(ResourceType type, ObjectNode object) {
    return ADMIN.create(type, object);
  }

  Optional<ObjectNode> find(ObjectRef ref) {
    return ADMIN.get(ref);
  }

  ObjectNode patch(ObjectRef ref, String mergePatch) {
    return ADMIN.mergePatch(ref, (ObjectNode) yaml(mergePatch));
  }

  void annotate(ObjectRef ref, String key, String value) {
    ObjectNode patch = Json.object();
    patch.withObject("/metadata/annotations").put(key, value);
    ADMIN.mergePatch(ref, patch);
  }

  /** As {@code kubectl replace} does with a manifest: all metadata but the name goes. */
  void replace(ObjectRef ref, String fields) {
    ObjectNode body = (ObjectNode) yaml(fields);
    body.put("apiVersion", ref.type().kind().apiVersion()).put("kind", ref.type().kind().kind());
    body.withObjectProperty("metadata").put("name", ref.name()).put("namespace", ref.namespace());
    SANDBOX.kubectl().replace(body.toString());
  }

  /** Waits until the instance says that this object waits for approval. */
  Hold awaitHold(ObjectRef instance, ObjectRef object) {
    var found = new AtomicReference<Hold>();
    eventually(
        () -> {
          List<Hold> holds = Holds.on(metadata(instance)).pending();
          assertThat(holds)
              .as("held by %s", get(instance))
              .extracting(Hold::object)
              .contains(object);
          holds.stream().filter(hold -> hold.object().equals(object)).forEach(found::set);
        });
    assertThat(metadata(object).isTerminating()).isFalse();
    return found.get();
  }

  List<String> eventMessages(String reason) {
    return list(
            ListOptions.all(type("v1", "Event", "events", true))
                .inNamespace(namespace)
                .withField("reason=" + reason))
        .stream()
        .map(event -> Json.text(event.path("message")))
        .toList();
  }

  void setStatus(ObjectRef ref, String status) {
    // A controller may write between the read and the update.
    eventually(
        () ->
            assertThat(
                    ApiException.unless(
                        ApiException::isConflict,
                        () -> ADMIN.updateStatus(ref, get(ref).set("status", yaml(status)))))
                .isPresent());
  }

  void applyStatusAs(String manager, ObjectRef ref, String status) {
    ADMIN.applyStatus(ref, ref.named(Json.object().set("status", yaml(status))), manager);
  }

  /** Completes a create-only Job that no controller runs, and waits until that is recorded. */
  void completeJob(ObjectRef instance, ObjectRef job) {
    setStatus(
        job,
        """
        succeeded: 1
        startTime: '2026-01-01T00:00:00Z'
        completionTime: '2026-01-01T00:00:00Z'
        conditions: [{type: SuccessCriteriaMet, status: 'True'}, {type: Complete, status: 'True'}]
        """);
    eventually(
        () -> assertThat(metadata(instance).annotation(CreatedOnce.KEY)).contains("ready Job"));
  }

  /**
   * Has an admission policy deny these operations on objects labelled {@code checked: <namespace>}.
   */
  void deny(String resource, String operations, String reason, String messageExpression) {
    String group = "admissionregistration.k8s.io/v1";
    put(
        ref(
            type(group, "ValidatingAdmissionPolicy", "validatingadmissionpolicies", false),
            namespace),
        """
        spec:
          matchConstraints:
            objectSelector: {matchLabels: {checked: %s}}
            resourceRules: [{apiGroups: [""], apiVersions: [v1], resources: [%s], operations: [%s]}]
          validations: [{expression: "false", reason: %s, messageExpression: "%s"}]
        """
            .formatted(namespace, resource, operations, reason, messageExpression));
    put(
        ref(
            type(
                group,
                "ValidatingAdmissionPolicyBinding",
                "validatingadmissionpolicybindings",
                false),
            namespace),
        "spec: {policyName: %s, validationActions: [Deny]}".formatted(namespace));
  }

  void hold(ObjectRef ref) {
    patch(ref, "metadata: {finalizers: [example.com/hold]}");
  }

  void unhold(ObjectRef ref) {
    patch(ref, "metadata: {finalizers: null}");
  }

  void delete(ObjectRef ref) {
    ADMIN.delete(ref, metadata(ref).uid());
  }

  /** It may have gone since it was found. */
  void delete(ObjectRef ref, ObjectNode found) {
    ADMIN.delete(ref, Metadata.of(found).uid());
  }

  ObjectNode get(ObjectRef ref) {
    return ADMIN.get(ref).orElseThrow(() -> new AssertionError(ref + " does not exist"));
  }

  Metadata metadata(ObjectRef ref) {
    return Metadata.of(get(ref));
  }

  boolean exists(ObjectRef ref) {
    return ADMIN.get(ref).isPresent();
  }

  List<ObjectNode> list(ListOptions listOptions) {
    return ADMIN.list(listOptions).items();
  }

  List<String> revisionNames() {
    return list(
            ListOptions.all(KroKinds.REVISION).withField("spec.snapshot.name=" + definition.name()))
        .stream()
        .map(revision -> Metadata.of(revision).name())
        .toList();
  }

  /** Waits until the object has these fields: maps match as subsets, and null means absent. */
  ObjectNode await(ObjectRef ref, String fields) {
    JsonNode expected = yaml(fields);
    eventually(
        () -> {
          ObjectNode actual = get(ref);
          assertThat(contains(actual, expected))
              .as("%s has %s, being %s", ref, expected, actual)
              .isTrue();
        });
    return get(ref);
  }

  void awaitGone(ObjectRef ref) {
    eventually(() -> assertThat(ADMIN.get(ref)).isEmpty());
  }

  void awaitReady(ObjectRef ref) {
    awaitCondition(ref, "Ready", "True");
  }

  /** Waits for a condition at the object's current generation, with these words in its message. */
  Condition awaitCondition(ObjectRef ref, String type, String status, String... words) {
    Condition[] found = new Condition[1];
    eventually(
        () -> {
          ObjectNode object = get(ref);
          long generation = Metadata.of(object).generation();
          JsonNode json =
              object
                  .at("/status/conditions")
                  .valueStream()
                  .filter(condition -> Json.text(condition.path("type")).equals(type))
                  .findFirst()
                  .orElse(Json.object());
          found[0] = Condition.from(json);
          assertThat(found[0].status())
              .as("%s of %s in %s", type, ref, object.path("status"))
              .isEqualTo(status);
          assertThat(json.path("observedGeneration").asLong(generation)).isEqualTo(generation);
          for (String word : words) {
            assertThat(found[0].message()).contains(word);
          }
        });
    return found[0];
  }

  /**
   * What the controller has asked of this test's namespace, as "verb resource/name". The log lags a
   * little.
   */
  List<String> requests() {
    return SANDBOX.auditLog().stream()
        .filter(record -> record.user().equals(ACCOUNT) && record.namespace().equals(namespace))
        .map(TestBed::describe)
        .toList();
  }

  private static String describe(AuditRecord record) {
    String resource = record.resource().startsWith("app") ? "instance" : record.resource();
    String subresource = record.subresource().isEmpty() ? "" : "/" + record.subresource();
    return record.verb() + " " + resource + "/" + record.name() + subresource;
  }

  static void eventually(ThrowingRunnable assertion) {
    Awaitility.await()
        .pollDelay(Duration.ZERO)
        .pollInterval((polls, _) -> Duration.ofMillis(Math.min(200, 20L * polls)))
        .atMost(Duration.ofSeconds(Long.getLong("jackdaw.patience", 90)))
        .untilAsserted(assertion);
  }

  static JsonNode yaml(String text) {
    return Yaml.parse(text).getFirst();
  }

  static ResourceType type(String apiVersion, String kind, String plural, boolean namespaced) {
    return new ResourceType(ApiKind.of(apiVersion, kind), plural, namespaced);
  }

  private static boolean contains(JsonNode actual, JsonNode expected) {
    if (expected.isObject()) {
      return expected
          .propertyStream()
          .allMatch(field -> contains(actual.path(field.getKey()), field.getValue()));
    }
    return expected.isNull() ? actual.isMissingNode() : Json.same(actual, expected);
  }
}
