package dev.jackdaw.e2e.corpus;

import static org.awaitility.Awaitility.await;

import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.schema.ApiKind;
import dev.jackdaw.core.schema.Crds;
import dev.jackdaw.core.schema.OpenApi;
import dev.jackdaw.e2e.corpus.Batch.Member;
import dev.jackdaw.e2e.corpus.Verdict.Outcome;
import dev.jackdaw.sandbox.Kubectl;
import dev.jackdaw.sandbox.Sandbox;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Runs the real kro controller over a batch, in a sandbox of its own. */
final class Kro {
  private final Sandbox sandbox;
  private final Process controller;
  private final Map<String, Verdict> verdicts = new TreeMap<>();

  private Kro(Sandbox sandbox, Process controller) {
    this.sandbox = sandbox;
    this.controller = controller;
  }

  /** The verdicts, by each definition's origin. */
  static Map<String, Verdict> judge(Path program, Batch batch) throws IOException {
    Path ownCrds = Corpus.kroCrds();
    try (Sandbox sandbox = Sandbox.start()) {
      sandbox.awaitServed(sandbox.kubectl("create", "-oname", "-f", ownCrds.toString()).orThrow());
      Process controller =
          new ProcessBuilder(
                  program.toString(),
                  "--kubeconfig=" + sandbox.kubeconfig(),
                  "--metrics-bind-address=0",
                  "--health-probe-bind-address=0",
                  "--feature-gates=CELOmitFunction=true",
                  "--resource-graph-definition-concurrent-reconciles=8",
                  "--graph-revision-concurrent-reconciles=4",
                  "--rgd-progress-requeue-delay=300ms",
                  "--zap-log-level=error")
              .redirectErrorStream(true)
              .redirectOutput(sandbox.folder().resolve("kro.log").toFile())
              .start();
      try {
        return new Kro(sandbox, controller).judge(batch);
      } finally {
        controller.destroyForcibly().onExit().join();
      }
    }
  }

  private Map<String, Verdict> judge(Batch batch) {
    if (!batch.crds().isEmpty()) {
      create(batch.crds()).orThrow();
    }
    Set<ApiKind> used =
        batch.members().stream().flatMap(m -> m.uses().stream()).collect(Collectors.toSet());
    awaitSchemas(batch.crds(), used);
    for (List<Member> layer : batch.layers()) {
      awaitSchemas(judge(layer), used);
    }
    return verdicts;
  }

  /** Returns the CRDs that came of it. */
  private List<JsonNode> judge(List<Member> layer) {
    create(layer.stream().map(Member::rgd).toList());
    until(() -> byName("rgd").values().stream().allMatch(rgd -> outcome(rgd).isPresent()));
    Map<String, JsonNode> rgds = byName("rgd");
    Map<String, JsonNode> crds =
        byOwner("crd", "/metadata/labels/kro.run~1resource-graph-definition-name");
    Map<String, JsonNode> revisions = byOwner("graphrevisions", "/spec/snapshot/name");
    for (Member member : layer) {
      JsonNode rgd = rgds.get(member.name());
      ObjectNode none = Json.object();
      verdicts.put(
          member.origin(),
          rgd == null
              ? new Verdict(Outcome.REFUSED, create(List.of(member.rgd())).stderr(), none, none, "")
              : new Verdict(
                  outcome(rgd).orElseThrow(),
                  failure(rgd, "GraphAccepted").or(() -> failure(rgd, "KindReady")).orElse(""),
                  rgd.path("status"),
                  crds.getOrDefault(member.name(), none),
                  Json.text(
                      revisions
                          .getOrDefault(member.name(), none)
                          .at("/metadata/labels/kro.run~1graph-revision-hash"))));
    }
    return List.copyOf(crds.values());
  }

  private static Optional<Outcome> outcome(JsonNode rgd) {
    if (Json.text(rgd.at("/status/state")).equals("Active")) {
      return Optional.of(Outcome.ACTIVE);
    }
    return failure(rgd, "GraphAccepted")
        .map(_ -> Outcome.REFUSED)
        .or(() -> failure(rgd, "KindReady").map(_ -> Outcome.CRD_REFUSED));
  }

  private static Optional<String> failure(JsonNode rgd, String type) {
    return rgd.at("/status/conditions")
        .valueStream()
        .filter(c -> Json.text(c.path("type")).equals(type))
        .filter(c -> Json.text(c.path("status")).equals("False"))
        .map(c -> Json.text(c.path("message")))
        .findAny();
  }

  /** kro reads schemas from the OpenAPI documents, which lag behind the CRDs. */
  private void awaitSchemas(List<JsonNode> crds, Set<ApiKind> used) {
    Set<ApiKind> pending =
        crds.stream()
            .flatMap(crd -> Crds.kinds(crd).stream())
            .map(kind -> kind.type().kind())
            .filter(used::contains)
            .collect(Collectors.toCollection(HashSet::new));
    until(
        () -> {
          Map<String, JsonNode> documents = new HashMap<>();
          pending.removeIf(
              kind ->
                  OpenApi.schemaOf(
                          documents.computeIfAbsent(kind.apiVersion(), this::openApi), kind)
                      .isPresent());
          return pending.isEmpty();
        });
  }

  private JsonNode openApi(String apiVersion) {
    Kubectl.Result result = sandbox.kubectl("get", "--raw", "/openapi/v3/apis/" + apiVersion);
    return result.succeeded() ? Json.parse(result.stdout()) : Json.object();
  }

  private Kubectl.Result create(Collection<JsonNode> objects) {
    String stream = objects.stream().map(JsonNode::toString).collect(Collectors.joining("\n"));
    return sandbox.kubectl().runWithInput(stream, "create", "-f", "-");
  }

  private Map<String, JsonNode> byName(String resource) {
    return byOwner(resource, "/metadata/name");
  }

  private Map<String, JsonNode> byOwner(String resource, String pointer) {
    return Json.parse(sandbox.kubectl("get", resource, "-o", "json").orThrow())
        .path("items")
        .valueStream()
        .filter(object -> object.at(pointer).isString())
        .collect(Collectors.toMap(o -> o.at(pointer).stringValue(), o -> o, (first, _) -> first));
  }

  private void until(Callable<Boolean> condition) {
    await()
        .atMost(Duration.ofMinutes(4))
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofSeconds(1))
        .failFast("kro has ended", () -> !controller.isAlive())
        .until(condition);
  }
}
