package dev.jackdaw.kube.rest;

import static dev.jackdaw.kube.Fixtures.ADMIN;
import static dev.jackdaw.kube.Fixtures.CONFIG_MAPS;
import static dev.jackdaw.kube.Fixtures.SANDBOX;
import static dev.jackdaw.kube.Fixtures.apply;
import static dev.jackdaw.kube.Fixtures.eventually;
import static dev.jackdaw.kube.Fixtures.failureOf;
import static dev.jackdaw.kube.Fixtures.meta;
import static dev.jackdaw.kube.Fixtures.newNamespace;
import static dev.jackdaw.kube.Fixtures.newWidgetType;
import static dev.jackdaw.kube.Fixtures.object;
import static dev.jackdaw.kube.Fixtures.type;
import static dev.jackdaw.kube.Fixtures.uniqueName;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.core.schema.ResourceType;
import dev.jackdaw.kube.cache.Informer;
import dev.jackdaw.sandbox.Gateway;
import dev.jackdaw.sandbox.Gateway.Action;
import dev.jackdaw.sandbox.Gateway.Call;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a load balancer says by itself is no word on any object. */
@Tag("cluster")
class GatewayTest {
  private static final String NAMESPACE = newNamespace();
  private static final Action.Reply NO_ROUTE = new Action.Reply(404, "404 page not found\n");

  private final Gateway gateway = new Gateway(SANDBOX);
  private final ApiServer server =
      ApiServer.connect(Connection.to(gateway.kubeconfig(SANDBOX.kubeconfig())));
  private final ApiServer once = server.urgent(Duration.ofMinutes(1));
  private final ObjectRef ref = new ObjectRef(CONFIG_MAPS, NAMESPACE, uniqueName());

  @AfterEach
  void close() {
    server.close();
    gateway.close();
  }

  @ParameterizedTest
  @ValueSource(ints = {404, 502, 503, 504, 521})
  void aReadIsSentAgain(int code) {
    apply(ref, "{}");
    gateway.once(_ -> true, new Action.Reply(code, "<html>try later</html>"));

    assertThat(server.get(ref)).isPresent();
  }

  @Test
  void soIsOneWhoseConnectionIsDropped() {
    apply(ref, "{}");
    gateway.once(_ -> true, new Action.HangUp());

    assertThat(server.get(ref)).isPresent();
  }

  @Test
  void butNoSoonerThanAsked() {
    gateway.once(_ -> true, new Action.Reply(503, "draining", Map.of("Retry-After", "1")));

    assertThat(server.get(ref)).isEmpty();

    List<Call> calls = gateway.calls(_ -> true);
    assertThat(calls).hasSize(2);
    assertThat(Duration.ofNanos(calls.getLast().nanoTime() - calls.getFirst().nanoTime()))
        .isGreaterThanOrEqualTo(Duration.ofSeconds(1));
  }

  @ParameterizedTest
  @ValueSource(ints = {502, 503, 504})
  void aWriteIsNotSentAgainSinceItMayHaveLanded(int code) {
    var reply = new Action.Reply(code, "upstream reset", Map.of("Retry-After", "7"));
    gateway.once(Call::isWrite, new Action.Replace(reply));

    ApiException failure = failureOf(() -> server.apply(ref, object(ref, "{}"), "test"));

    assertThat(List.of(failure, failure.redacted()))
        .allMatch(ApiException::isOutage)
        .allMatch(ApiException::outcomeUnknown)
        .allMatch(one -> one.retryAfter().orElseThrow().toSeconds() == 7);
    assertThat(gateway.calls(Call::isWrite)).hasSize(1);
    assertThat(ADMIN.get(ref)).isPresent();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "404 page not found\n",
        "{\"message\": \"no route\"}",
        "{\"kind\": \"Status\", \"code\": 404, \"message\": \"no such cluster\"}"
      })
  void itsOwn404IsNotTakenForAbsence(String body) {
    String uid = meta(apply(ref, "{}"), "uid");
    var reply = new Action.Reply(404, body);
    gateway.decide(call -> call.target().contains("configmaps") ? reply : Action.FORWARD);

    assertThat(
            List.of(
                failureOf(() -> server.delete(ref, uid)),
                failureOf(() -> once.get(ref)),
                failureOf(() -> once.listIfServed(ListOptions.all(CONFIG_MAPS))),
                failureOf(() -> server.watch(ListOptions.all(CONFIG_MAPS), "").close())))
        .allMatch(ApiException::isOutage)
        .noneMatch(ApiException::isNotFound);
  }

  @Test
  void norIsItWhenDiscoveryGetsOneToo() {
    gateway.decide(_ -> NO_ROUTE);

    assertThat(failureOf(() -> once.document("apis/apps/v1", Request.JSON)).isOutage()).isTrue();
    assertThat(failureOf(() -> once.get(ref))).hasMessageContaining("load balancer");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void theServersOwn404IsBelievedThoughItLooksTheSame(boolean withoutHeaders) {
    if (withoutHeaders) {
      gateway.dropHeaders();
    }
    assertThat(once.get(ref)).isEmpty();
    for (ResourceType absent :
        List.of(
            newWidgetType(),
            type("apps/v9", "Deployment", "deployments", true),
            type("apps/v1", "Widget", "widgets", true),
            type("v1", "Widget", "widgets", true))) {
      assertThat(once.delete(new ObjectRef(absent, NAMESPACE, "a"), "uid")).isEmpty();
      assertThat(failureOf(() -> server.watch(ListOptions.all(absent), "").close()).isNotFound())
          .isTrue();
    }
    assertThat(once.document("apis/absent.example.com", Request.JSON)).isEmpty();
    assertThat(once.document("openapi/v3/apis/absent.example.com/v1", Request.JSON)).isEmpty();
  }

  @Test
  void oneAggregatedApiThatIsDownIsNoOutage() {
    ResourceType widgets = newWidgetType();
    var apiServices = type("apiregistration.k8s.io/v1", "APIService", "apiservices", false);
    var service = new ObjectRef(apiServices, "", "v1." + widgets.kind().group());
    String spec =
        """
        {'spec': {'group': '%s', 'version': 'v1', 'groupPriorityMinimum': 1, 'versionPriority': 1,
          'service': {'namespace': 'default', 'name': 'absent'}}}
        """
            .formatted(widgets.kind().group());
    String uid = meta(apply(service, spec), "uid");
    Runnable isItsOwnFault =
        () -> {
          ApiException failure = failureOf(() -> once.list(ListOptions.all(widgets)));
          assertThat(failure.code()).isEqualTo(503);
          assertThat(failure.isOutage()).isFalse();
        };
    try {
      eventually().untilAsserted(isItsOwnFault::run);
      gateway.dropHeaders();
      eventually().untilAsserted(isItsOwnFault::run);
    } finally {
      ADMIN.delete(service, uid);
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {404, 502, 503, 504})
  void aWatchKeepsItsPlace(int code) {
    ListOptions listOptions = ListOptions.all(CONFIG_MAPS).inNamespace(NAMESPACE);
    // The server can resume a watch only from a version that its cache has seen.
    apply(ref, "{}");
    try (var cache = Informer.start(server, listOptions, Informer.Options.PLAIN, (_, _) -> {})) {
      cache.awaitSynced();
      gateway.decide(_ -> new Action.Reply(code, "no healthy upstream"));
      gateway.endWatches();
      eventually().until(() -> cache.fault().isPresent());
      cache.awaitUsable();
      apply(ref, "{'data': {'a': 'b'}}");

      gateway.forwardAll();

      eventually().until(() -> cache.get(NAMESPACE, ref.name()).orElseThrow().has("data"));
      assertThat(gateway.calls(call -> call.target().contains("limit="))).hasSize(1);
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {301, 302, 303, 307, 308})
  void aWriteThatIsRedirectedFailsThoughAReadFollows(int code) {
    String uid = meta(apply(ref, "{}"), "uid");
    var moved = new Action.Reply(code, "moved", Map.of("Location", "/" + Paths.of(ref) + "?moved"));
    gateway.decide(call -> call.target().endsWith("?moved") ? Action.FORWARD : moved);

    assertThat(failureOf(() -> server.delete(ref, uid))).hasMessageContaining("redirected");
    assertThat(failureOf(() -> server.apply(ref, object(ref, "{}"), "test")))
        .hasMessageContaining("redirected");
    assertThat(gateway.calls(_ -> true)).hasSize(2);
    assertThat(server.get(ref)).isPresent();
  }

  @Test
  void aWriteIsNotSentAgainEvenIfA503AsksForThatAtOnce() {
    var reply = new Action.Reply(503, "draining", Map.of("Retry-After", "0"));
    gateway.once(Call::isWrite, new Action.Replace(reply));

    assertThat(failureOf(() -> server.apply(ref, object(ref, "{}"), "test")).isOutage()).isTrue();
    assertThat(gateway.calls(Call::isWrite)).hasSize(1);
  }

  @ParameterizedTest
  @ValueSource(ints = {429, 503})
  void aRequestFailsAtOnceIfAskedToWaitLong(int code) {
    gateway.decide(_ -> new Action.Reply(code, "later", Map.of("Retry-After", "120")));

    assertThat(failureOf(() -> server.get(ref)).retryAfter()).isPresent();
    assertThat(failureOf(() -> server.delete(ref, "uid")).retryAfter()).isPresent();
    assertThat(gateway.calls(_ -> true)).hasSize(2);
  }

  @ParameterizedTest
  @ValueSource(ints = {429, 502, 503, 504})
  void aWebhooksDenialIsNoOutageWhateverItsCode(int code) {
    String status =
        """
        {"kind": "Status", "message": "admission webhook \\"a.example.com\\" denied the request: no"}
        """;
    gateway.decide(_ -> new Action.Reply(code, status, Map.of("Audit-Id", "1")));

    assertThat(failureOf(() -> server.delete(ref, "uid")).isOutage()).isFalse();
  }

  @Test
  void theServers404IsNoAbsenceIfItsStatusGivesAnotherReason() {
    String status = "{\"kind\": \"Status\", \"reason\": \"NoSuchTeam\"}";
    gateway.decide(_ -> new Action.Reply(404, status, Map.of("Audit-Id", "1")));

    ApiException failure = failureOf(() -> server.delete(ref, "uid"));

    assertThat(failure.isNotFound()).isFalse();
    assertThat(failure.isOutage()).isFalse();
  }

  @Test
  void theServersOwn504IsAnOutageUntilOneWriteKeepsGettingIt() {
    Runnable write = () -> server.apply(ref, object(ref, "{}"), "test");
    Supplier<List<Boolean>> outages =
        () -> Stream.generate(() -> failureOf(write).isOutage()).limit(4).toList();
    var own = new Action.Reply(504, "{\"kind\": \"Status\"}", Map.of("Audit-Id", "1"));

    gateway.decide(_ -> new Action.Reply(504, own.body()));
    assertThat(outages.get()).containsOnly(true);
    gateway.decide(_ -> own);
    assertThat(outages.get()).containsExactly(true, true, false, false);
    gateway.forwardAll();
    write.run();
    gateway.decide(_ -> own);
    assertThat(outages.get()).containsExactly(true, true, false, false);
  }

  @Test
  void aPassing405DoesNotEndWatching() {
    ListOptions listOptions = ListOptions.all(CONFIG_MAPS).inNamespace(NAMESPACE);
    var mayPoll =
        new Informer.Options(object -> object, _ -> "", _ -> true, true, Optional.empty());
    gateway.once(Call::isWatch, new Action.Reply(405, "not allowed"));

    try (var _ = Informer.start(server, listOptions, mayPoll, (_, _) -> {})) {
      eventually()
          .untilAsserted(() -> assertThat(gateway.calls(Call::isWatch)).hasSizeGreaterThan(1));
    }
  }
}
