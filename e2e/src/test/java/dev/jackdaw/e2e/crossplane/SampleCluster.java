package dev.jackdaw.e2e.crossplane;

import static dev.jackdaw.e2e.Eventually.eventually;
import static dev.jackdaw.e2e.crossplane.Provider.type;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.plan.Condition;
import dev.jackdaw.core.schema.ApiKind;
import dev.jackdaw.core.schema.Crds;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.core.schema.ResourceType;
import dev.jackdaw.crossplane.model.CrossplaneKinds;
import dev.jackdaw.crossplane.model.Xrd;
import dev.jackdaw.e2e.Program;
import dev.jackdaw.kube.rest.ApiServer;
import dev.jackdaw.kube.rest.Connection;
import dev.jackdaw.kube.rest.ListOptions;
import dev.jackdaw.sandbox.AuditRecord;
import dev.jackdaw.sandbox.Sandbox;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.awaitility.Awaitility;
import tools.jackson.databind.node.ObjectNode;

/** A sandbox that holds every sample, and on which either engine can run. */
final class SampleCluster implements AutoCloseable {
  private static final ResourceType NAMESPACE = type("v1", "Namespace", "namespaces", false);
  private static final ResourceType ENVIRONMENT =
      type("apiextensions.crossplane.io/v1beta1", "EnvironmentConfig", "environmentconfigs", false);

  private final Sandbox sandbox = Sandbox.start(Sandbox.Options.defaults().withAudit());
  private final ApiServer server = ApiServer.connect(Connection.to(sandbox.kubeconfig()));
  private final List<ResourceType> kinds = new ArrayList<>(Provider.KINDS);
  private final List<Program> started = new ArrayList<>();
  private final Path certificates;

  SampleCluster(Path certificates) {
    this.certificates = certificates;
    sandbox.install(
        Provider.crdsOf(Stream.concat(kinds.stream(), Stream.of(ENVIRONMENT)).toList()));
    kinds.addAll(
        List.of(
            CrossplaneKinds.XRD,
            CrossplaneKinds.COMPOSITION,
            CrossplaneKinds.REVISION,
            Provider.SECRET,
            type("v1", "ConfigMap", "configmaps", true),
            type("v1", "Service", "services", true),
            type("apps/v1", "Deployment", "deployments", true)));
    Sample.xrds().forEach(xrd -> kinds.add(new Xrd(xrd).type()));
    createNamespace(Engine.NAMESPACE);
    for (Engine engine : Engine.values()) {
      sandbox
          .kubectl("-n", Engine.NAMESPACE, "create", "serviceaccount", engine.toString())
          .orThrow();
    }
    sandbox
        .kubectl(
            "create",
            "clusterrolebinding",
            "engines",
            "--clusterrole=cluster-admin",
            "--group=system:serviceaccounts:" + Engine.NAMESPACE)
        .orThrow();
  }

  void installCrdsOf(Engine engine) {
    if (engine == Engine.CROSSPLANE) {
      // It fails if a new CRD is not served at once, and a kubelet would then start it again.
      eventually(() -> Engine.initialiseCrossplane(kubeconfigOf(engine)));
    } else {
      installOutputOf("crds", "--crossplane");
    }
  }

  void installOutputOf(String... arguments) {
    Program crds = Program.start("crds", Program.jackdaw(arguments));
    assertThat(crds.awaitExit()).isZero();
    sandbox.install(crds.stdout());
  }

  Program start(Engine engine) {
    started.add(engine.start(kubeconfigOf(engine), certificates));
    return started.getLast();
  }

  /** Each revision is paused, so that Crossplane's package manager fetches nothing. */
  void announceFunctions(Map<String, String> addresses) {
    addresses.forEach(
        (name, address) -> {
          ObjectNode revision =
              Sample.parse(
"""
{apiVersion: pkg.crossplane.io/v1, kind: FunctionRevision,
 metadata: {name: %s, labels: {pkg.crossplane.io/package: %1$s}, annotations: {crossplane.io/paused: 'true'}},
 spec: {desiredState: Active, image: '%s/%1$s:v1', revision: 1},
 status: {endpoint: 'dns:///%2$s', capabilities: [composition]}}
"""
                      .formatted(name, address));
          createWithStatus(CrossplaneKinds.FUNCTION_REVISION, revision);
        });
  }

  void createSamples() {
    Sample.requiredObjects().forEach(object -> createWithStatus(typeOf(object), object));
    Sample.xrds().forEach(xrd -> server.create(CrossplaneKinds.XRD, xrd));
    for (Sample sample : Sample.ALL) {
      ObjectNode composition = sample.composition();
      if (sample.isNamespaced()) {
        createNamespace(sample.name());
        // With kubectl, which adds an annotation that counts for the revision's hash.
        sandbox.kubectl().runWithInput(composition.toString(), "apply", "-f", "-").orThrow();
      } else {
        server.create(CrossplaneKinds.COMPOSITION, composition);
      }
    }
    eventually(
        () ->
            assertThat(server.list(ListOptions.all(CrossplaneKinds.XRD)).items())
                .allMatch(xrd -> isMet(xrd, "Established")));
    for (Sample sample : Sample.ALL) {
      server.create(typeOf(sample.xr()), sample.xr());
    }
  }

  /** Edits the XRs, some so that they lose resources, and gives one Composition a new revision. */
  void editSamples() {
    for (Sample sample : Sample.ALL) {
      server.mergePatch(refTo(sample.xr()), sample.patch());
    }
    server.mergePatch(
        refTo(Sample.ALL.getFirst().composition()),
        Sample.parse("metadata: {labels: {channel: stable}}"));
  }

  void deleteXrs() {
    for (Sample sample : Sample.ALL) {
      ObjectRef ref = refTo(sample.xr());
      server.delete(ref, Metadata.of(server.get(ref).orElseThrow()).uid());
    }
  }

  /** Waits until every XR is synced and ready, and nothing has changed for a while. */
  Stored settle() {
    return settle(
        stored ->
            assertThat(
                    stored.xrs().stream()
                        .filter(
                            xr ->
                                !isMet(xr, "Synced")
                                    || (reportsReadiness(xr) && !isMet(xr, "Ready")))
                        .map(xr -> Metadata.of(xr).name() + ": " + xr.path("status")))
                .isEmpty());
  }

  Stored settle(Consumer<Stored> expectation) {
    var last = new AtomicReference<>(new Stored(List.of()));
    Awaitility.await()
        .pollInSameThread()
        .pollInterval(Duration.ofSeconds(1))
        .during(Duration.ofSeconds(5))
        .atMost(Duration.ofSeconds(2 * Long.getLong("jackdaw.patience", 120)))
        .untilAsserted(
            () -> {
              Stored now = read();
              Stored before = last.getAndSet(now);
              now.composed().forEach(one -> Provider.serve(server, typeOf(one), one));
              expectation.accept(now);
              assertThat(now.equals(before)).as("nothing changes any more").isTrue();
            });
    return last.get();
  }

  /** Oldest first, but for Events and Leases. */
  List<AuditRecord> writesOf(Engine engine) {
    return sandbox.auditLog().stream()
        .filter(request -> request.isWrite() && request.user().endsWith(":" + engine))
        .filter(request -> !request.resource().matches("events|leases|self.*"))
        .toList();
  }

  Stored read() {
    var objects = new ArrayList<ObjectNode>();
    kinds.forEach(kind -> objects.addAll(server.listIfServed(ListOptions.all(kind))));
    Sample.xrds().forEach(xrd -> server.get(ObjectRef.of(Crds.TYPE, xrd)).ifPresent(objects::add));
    objects.removeIf(
        object ->
            Json.text(object.at("/metadata/namespace"))
                    .matches("default|kube-.*|" + Engine.NAMESPACE)
                || Metadata.of(object).name().equals("kube-root-ca.crt"));
    return new Stored(objects);
  }

  /** The other samples have no step that finds their resources ready. */
  private static boolean reportsReadiness(ObjectNode xr) {
    return Metadata.of(xr).name().matches("(ar|pt|v2)-.*");
  }

  private static boolean isMet(ObjectNode object, String type) {
    return object
        .at("/status/conditions")
        .valueStream()
        .filter(one -> one.path("observedGeneration").asLong(0) == Metadata.of(object).generation())
        .map(Condition::from)
        .anyMatch(condition -> condition.type().equals(type) && condition.isMet());
  }

  private void createWithStatus(ResourceType type, ObjectNode object) {
    server.create(type, object);
    if (object.has("status")) {
      server.mergePatchStatus(
          ObjectRef.of(type, object), Json.object().set("status", object.get("status")));
    }
  }

  private void createNamespace(String name) {
    server.create(
        NAMESPACE,
        Sample.parse("{apiVersion: v1, kind: Namespace, metadata: {name: %s}}".formatted(name)));
  }

  private Path kubeconfigOf(Engine engine) {
    return sandbox.kubeconfigFor(Engine.NAMESPACE, engine.toString());
  }

  private ObjectRef refTo(ObjectNode object) {
    return ObjectRef.of(typeOf(object), object);
  }

  private ResourceType typeOf(ObjectNode object) {
    return Stream.concat(kinds.stream(), Stream.of(ENVIRONMENT))
        .filter(type -> type.kind().equals(ApiKind.of(object)))
        .findFirst()
        .orElseThrow();
  }

  @Override
  public void close() {
    started.forEach(Program::close);
    server.close();
    sandbox.close();
  }
}
