package dev.jackdaw.e2e;

import static dev.jackdaw.e2e.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.prune.Hold;
import dev.jackdaw.core.prune.Holds;
import dev.jackdaw.sandbox.Ports;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A running engine, and for each test a namespace with a Composition of the same name. */
abstract class CompositeCase {
  static final String XR = "bundle/x";
  static CompositeCluster cluster;
  static Puppet puppet;
  private static String metricsAddress;

  final Namespace namespace = cluster.newNamespace();

  @BeforeAll
  static void start() {
    puppet = Puppet.start();
    cluster = new CompositeCluster();
    cluster.grantFor(Ran.file(Puppet.BUNDLE));
    cluster.grant(
"""
{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: composed},
 rules: [{apiGroups: ["", test.jackdaw.dev], resources: [configmaps, secrets, namespaces, bundles], verbs: [get, list, watch, create, patch, delete]}]}
""");
    startController();
    CompositeCluster.define(cluster.newNamespace(), Puppet.BUNDLE);
  }

  @AfterAll
  static void stop() {
    cluster.close();
    puppet.close();
  }

  @BeforeEach
  void defineComposition() {
    namespace.apply(Puppet.composition(namespace.name()));
  }

  static void startController() {
    metricsAddress = "127.0.0.1:" + Ports.reserve();
    cluster.start(
        puppet.flag(),
        "--insecure-functions",
        "--function-timeout=5s",
        "--metrics-bind-address=" + metricsAddress);
  }

  static String metrics() throws IOException {
    try (InputStream page =
        URI.create("http://%s/metrics".formatted(metricsAddress)).toURL().openStream()) {
      return new String(page.readAllBytes(), StandardCharsets.UTF_8);
    }
  }

  static void whileStopped(Runnable changes) {
    cluster.stop();
    try {
      changes.run();
    } finally {
      startController();
    }
  }

  /** The test's Composition, with more fields in its first step's input. */
  String composition(String input) {
    return Puppet.composition(namespace.name()).replace("kind: Input", "kind: Input, " + input);
  }

  String xr(String spec) {
    return Puppet.xr(
        "x", "%s, crossplane: {compositionRef: {name: %s}}".formatted(spec, namespace.name()));
  }

  /** Applies the XR, and returns the UIDs of its Secrets once it is ready. */
  Map<String, String> ready(String spec) {
    namespace.apply(xr(spec));
    namespace.awaitReady(XR);
    return secrets();
  }

  Map<String, String> secrets() {
    return secretsIn(namespace);
  }

  /** The UID of each composed Secret that is not being deleted, by its key. */
  static Map<String, String> secretsIn(Namespace home) {
    var uids = new TreeMap<String, String>();
    CompositeCluster.composed(home, "secrets", "x")
        .forEach(
            (key, secret) -> {
              if (!Metadata.of(secret).isTerminating()) {
                uids.put(key, Metadata.of(secret).uid());
              }
            });
    return uids;
  }

  String secret(String key) {
    return "secret/"
        + Metadata.of(CompositeCluster.composed(namespace, "secrets", "x").get(key)).name();
  }

  /** Waits until the XR holds exactly these resources, and says so in its condition. */
  List<Hold> awaitHeld(String xr, String... keys) {
    eventually(() -> assertThat(holds(xr)).map(Hold::resource).containsExactlyInAnyOrder(keys));
    if (keys.length > 0) {
      namespace.awaitCondition(xr, "DeletionHeld", "True");
    } else {
      eventually(() -> assertThat(conditionsOf(xr)).doesNotContain("DeletionHeld"));
    }
    return holds(xr);
  }

  List<Hold> holds(String xr) {
    return Holds.on(Metadata.of(namespace.get(xr))).pending();
  }

  List<String> conditionsOf(String object) {
    return namespace.get(object).at("/status/conditions").findValuesAsString("type");
  }

  JsonNode refs() {
    return namespace.get(XR).at("/spec/crossplane/resourceRefs");
  }

  /** The composed resources and then the XR, with no managedFields, as kubectl prints them. */
  List<JsonNode> backUp() {
    String all = "secrets,configmaps,bundles";
    return Json.parse(namespace.kubectl("get", all, "-l", "crossplane.io/composite", "-o", "json"))
        .path("items")
        .valueStream()
        .toList();
  }

  /** As Velero does, with new UIDs and no status or owners. Returns the UIDs of the Secrets. */
  static Map<String, String> restore(List<JsonNode> backup, Namespace target) {
    backup.subList(0, backup.size() - 1).forEach(object -> createAfresh(object, target));
    Map<String, String> restored = secretsIn(target);
    createAfresh(backup.getLast(), target);
    return restored;
  }

  private static void createAfresh(JsonNode saved, Namespace target) {
    ObjectNode object = ((ObjectNode) saved.deepCopy()).without("status");
    object.withObjectProperty("metadata").retain("name", "labels", "annotations", "finalizers");
    target.kubectl("create", "-f", Ran.file(object.toString()).toString());
  }

  /** With a new UID, no status and no owners. The pause stands for a controller that is behind. */
  void restorePaused() {
    ready("secrets: [a, b], keys: [c]");
    ObjectNode saved = ((ObjectNode) namespace.get(XR)).without("status");
    namespace.kubectl("delete", XR, "--cascade=orphan");
    saved.withObjectProperty("metadata").retain("name", "labels", "annotations", "finalizers");
    saved.withObject("/metadata/annotations").put("crossplane.io/paused", "true");
    namespace.kubectl("create", "-f", Ran.file(saved.toString()).toString());
    namespace.awaitCondition(XR, "Synced", "False");
  }

  void resume() {
    namespace.kubectl("annotate", XR, "crossplane.io/paused-");
  }

  Collection<JsonNode> composed() {
    return CompositeCluster.composed(namespace, "secrets,configmaps", "x").values();
  }

  static String definitionOf(String kind) {
    return Puppet.BUNDLE.replace("bundle", lower(kind)).replace("Bundle", kind);
  }

  /** Returns the XRD's name. */
  String define(String kind) {
    cluster.grantFor(Ran.file(definitionOf(kind)));
    CompositeCluster.define(namespace, definitionOf(kind));
    return "xrd/%ss.test.jackdaw.dev".formatted(lower(kind));
  }

  void create(String kind, String name, String spec) {
    namespace.apply(Puppet.xr(name, spec).replace("Bundle", kind));
    namespace.awaitReady(lower(kind) + "/" + name);
  }

  private static String lower(String kind) {
    return kind.toLowerCase(Locale.ROOT);
  }

  /** Waits until the garbage collector has done its part of a deletion. */
  void awaitCollected(String object) {
    eventually(
        () ->
            assertThat(Metadata.of(namespace.get(object)).finalizers())
                .doesNotContain("orphan", "foregroundDeletion"));
  }
}
