package dev.jackdaw.kube.rest;

import static dev.jackdaw.kube.Fixtures.ADMIN;
import static dev.jackdaw.kube.Fixtures.CONFIG_MAPS;
import static dev.jackdaw.kube.Fixtures.NAMESPACES;
import static dev.jackdaw.kube.Fixtures.SANDBOX;
import static dev.jackdaw.kube.Fixtures.apply;
import static dev.jackdaw.kube.Fixtures.asRobotOf;
import static dev.jackdaw.kube.Fixtures.eventually;
import static dev.jackdaw.kube.Fixtures.failureOf;
import static dev.jackdaw.kube.Fixtures.installWidgets;
import static dev.jackdaw.kube.Fixtures.json;
import static dev.jackdaw.kube.Fixtures.meta;
import static dev.jackdaw.kube.Fixtures.newNamespace;
import static dev.jackdaw.kube.Fixtures.object;
import static dev.jackdaw.kube.Fixtures.type;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.kube.Relay;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.node.ObjectNode;

@Tag("cluster")
class ApiServerTest {
  private final String namespace = newNamespace();
  private final ObjectRef ref = new ObjectRef(CONFIG_MAPS, namespace, "settings");

  @Test
  void everyWriteButApplyIsMadeAsKro() {
    var widget = new ObjectRef(installWidgets(), namespace, "w");
    assertThat(ADMIN.get(widget)).isEmpty();

    ObjectNode created = ADMIN.create(widget.type(), object(widget, "{'spec': {'a': 1}}"));
    ObjectNode updated = ADMIN.update(widget, created.deepCopy().set("spec", json("{'b': 2}")));
    ADMIN.updateStatus(widget, updated.set("status", json("{'ok': true}")));
    assertThat(failureOf(() -> ADMIN.replaceStatusByPatch(widget, updated)).isConflict()).isTrue();
    ADMIN.mergePatch(widget, json("{'spec': {'c': 9007199254740993}}"));

    ObjectNode live = ADMIN.get(widget).orElseThrow();
    assertThat(live.get("spec")).isEqualTo(json("{'b': 2, 'c': 9007199254740993}"));
    assertThat(live.get("status")).isEqualTo(json("{'ok': true}"));
    assertThat(live.findValuesAsString("manager")).containsOnly("kro");
    assertThat(failureOf(() -> ADMIN.update(widget, created)).isConflict()).isTrue();
  }

  @Test
  void applyTakesFieldsFromOtherManagers() {
    apply(ref, "{'data': {'a': 'theirs'}}");
    ObjectNode live = ADMIN.apply(ref, object(ref, "{'data': {'a': 'ours'}}"), "kro.run/applyset");
    assertThat(live.get("data")).isEqualTo(json("{'a': 'ours'}"));
    assertThat(live.findValuesAsString("manager")).contains("kro.run/applyset");
  }

  @Test
  void applyKeepsEveryCharacterAlthoughTheServerReadsItAsYaml() {
    var text = new StringBuilder();
    IntStream.concat(IntStream.rangeClosed(0, 0xFFFF), IntStream.of(0x1F426, 0x10FFFF))
        .filter(c -> Character.getType(c) != Character.SURROGATE)
        .forEach(c -> text.append(' ').appendCodePoint(c).append(' '));
    ObjectNode body = object(ref, "{}");
    body.putObject("data").put("all", text.toString());

    String stored = Json.text(ADMIN.apply(ref, body, "test").at("/data/all"));
    assertThat(stored.contentEquals(text)).isTrue();
  }

  @Test
  void aListIsPagedAndItsItemsSayWhatTheyAre() {
    try (var threads = Executors.newVirtualThreadPerTaskExecutor()) {
      for (int i = 0; i < 502; i++) {
        var each = new ObjectRef(CONFIG_MAPS, namespace, "c%03d".formatted(i));
        String labels = i == 0 ? "{}" : "{'tier': 'web'}";
        threads.execute(() -> apply(each, "{'metadata': {'labels': %s}}".formatted(labels)));
      }
    }
    ListOptions here = ListOptions.all(CONFIG_MAPS).inNamespace(namespace);
    Listing listing = ADMIN.list(here.labelled("tier in (web, db)"));

    assertThat(listing.items()).hasSize(501).doesNotHaveDuplicates();
    assertThat(listing.items().getLast().retain("apiVersion", "kind"))
        .isEqualTo(json("{'apiVersion': 'v1', 'kind': 'ConfigMap'}"));
    assertThat(listing.resourceVersion()).containsOnlyDigits();
    assertThat(ADMIN.list(here.named("c007")).items()).hasSize(1);
    assertThat(ADMIN.list(here.named("c007,metadata.name=c007")).items()).isEmpty();
  }

  @Test
  void deleteSparesAnObjectWithAnotherUid() {
    String uid = meta(apply(ref, "{}"), "uid");
    assertThat(failureOf(() -> ADMIN.delete(ref, "another")).isConflict()).isTrue();
    assertThat(ADMIN.get(ref)).isPresent();

    assertThat(ADMIN.delete(ref, uid)).isEmpty();
    assertThat(ADMIN.get(ref)).isEmpty();
    assertThat(ADMIN.delete(ref, uid)).isEmpty();
  }

  @Test
  void deleteGivesTheObjectOnlyIfItLingers() {
    ObjectNode held = apply(ref, "{'metadata': {'finalizers': ['example.com/hold']}}");
    assertThat(ADMIN.delete(ref, meta(held, "uid"))).isPresent();

    var pod = new ObjectRef(type("v1", "Pod", "pods", true), namespace, "unscheduled");
    ObjectNode created = apply(pod, "{'spec': {'containers': [{'name': 'c', 'image': 'i'}]}}");
    assertThat(ADMIN.delete(pod, meta(created, "uid"))).isEmpty();
    assertThat(ADMIN.get(pod)).isEmpty();

    var home = new ObjectRef(NAMESPACES, "", namespace);
    assertThat(ADMIN.delete(home, meta(ADMIN.get(home).orElseThrow(), "uid"))).isPresent();
  }

  @ParameterizedTest
  @ValueSource(strings = {"", ".", "..", "settings/status"})
  void aNameCannotAddressSomethingElse(String name) {
    String uid = meta(apply(ref, "{}"), "uid");
    ApiException refusal =
        failureOf(() -> ADMIN.delete(new ObjectRef(CONFIG_MAPS, namespace, name), uid));
    assertThat(refusal).hasMessageStartingWith("invalid name").matches(ApiException::isInvalid);
    assertThat(ADMIN.get(new ObjectRef(CONFIG_MAPS, namespace, "settings?x #"))).isEmpty();
    assertThat(ADMIN.get(ref)).isPresent();
  }

  @Test
  void aRefusalCarriesTheServersWords() {
    try (ApiServer robot = asRobotOf(namespace)) {
      assertThat(robot.identity()).isEqualTo("system:serviceaccount:" + namespace + ":robot");
      ApiException refusal = failureOf(() -> robot.get(ref));
      assertThat(refusal.isForbidden()).isTrue();
      assertThat(refusal.reason()).isEqualTo("Forbidden");
      assertThat(refusal.outcomeUnknown()).isFalse();
      assertThat(refusal).hasMessageContainingAll(robot.identity(), "cannot get");
    }
  }

  @Test
  void aWriteWhoseAnswerIsLostIsOfUnknownOutcomeAndIsNotRepeated() throws IOException {
    try (var relay = new Relay()) {
      List<RequestObserver.Exchange> seen = new ArrayList<>();
      relay.client().observe(seen::add);
      assertThat(relay.client().get(ref)).isEmpty();
      relay.holdAnswers();

      ApiServer hurried = relay.client().urgent(Duration.ofSeconds(3));
      ApiException lost = failureOf(() -> hurried.create(CONFIG_MAPS, object(ref, "{}")));

      assertThat(lost.outcomeUnknown()).isTrue();
      eventually().until(() -> ADMIN.get(ref).isPresent());
      assertThat(seen).map(e -> e.method() + " " + e.code()).containsExactly("GET 404", "POST 0");
    }
  }

  @Test
  void aClosedGateStopsWritesButNotReadsOrUrgentCalls() {
    try (var server = ApiServer.connect(Connection.to(SANDBOX.kubeconfig()))) {
      server.guardWrites(() -> Optional.of("not the leader"));
      ApiException refusal = failureOf(() -> server.apply(ref, object(ref, "{}"), "test"));

      assertThat(refusal).hasMessage("not the leader");
      assertThat(refusal.outcomeUnknown()).isFalse();
      assertThat(server.get(ref)).isEmpty();
      server.urgent(Duration.ofSeconds(30)).create(CONFIG_MAPS, object(ref, "{}"));
      assertThat(server.get(ref)).isPresent();
    }
  }
}
