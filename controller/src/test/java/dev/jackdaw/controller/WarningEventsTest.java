package dev.jackdaw.controller;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jackdaw.controller.config.Settings;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.core.schema.ResourceType;
import dev.jackdaw.kube.rest.ListOptions;
import dev.jackdaw.sandbox.Gateway;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import tools.jackson.databind.node.ObjectNode;

/** The Events of an instance whose own conditions do not give the cause. */
@Tag("cluster")
class WarningEventsTest {
  private static final ResourceType EVENT = TestBed.type("v1", "Event", "events", true);
  private static final String AUTHORED =
      """
      schema:
        spec: {name: string | default=note, open: boolean | default=true}
        status:
          conditions:
            - "${runtime.newCondition({type: 'Ready', status: note.data.open == 'true' ? 'True' : 'False', reason: 'Door', message: 'the door is shut'})}"
      resources:
        - {id: login, externalRef: {apiVersion: v1, kind: Secret, metadata: {name: login}}}
        - id: note
          template:
            apiVersion: v1
            kind: ConfigMap
            metadata: {name: "${schema.spec.name}"}
            data: {from: "${login.metadata.name}", open: "${string(schema.spec.open)}"}
      """;

  @RegisterExtension final TestBed bed = new TestBed();

  @Test
  void describeGivesEachCauseInOneEventThatOutlastsARestartAndItsExpiry() {
    bed.warnOfWaitsPromptly();
    bed.restartWith(Settings.defaults().backoff(), false);
    bed.define(AUTHORED);
    ObjectRef demo = bed.instance("demo", "name: Not_A_Name");
    awaitDescribed("StillWaiting", "external reference \"login\"");

    bed.put(bed.ref(TestBed.SECRET, "login"), "{}");
    awaitDescribed("ReconcileFailed", "Not_A_Name");
    assertThat(bed.get(demo).path("status").toString()).doesNotContain("Not_A_Name");
    ObjectNode first = failures().getFirst();
    ObjectRef event = ObjectRef.of(EVENT, first);

    bed.restartWith(Settings.defaults().backoff(), false);
    bed.await(event, "{count: 2, metadata: {uid: '%s'}}".formatted(Metadata.of(first).uid()));
    assertThat(failures()).hasSize(1);

    // The cause returns, first to its Event and then after the Event has expired.
    failAgain();
    bed.await(event, "count: 3");
    bed.delete(event);
    failAgain();
    bed.await(event, "count: 1");

    bed.instance("demo", "open: false");
    awaitDescribed("StillWaiting", "the door is shut");
  }

  @Test
  void aRefusedEventHoldsUpNothingAndARefusedStatusIsNamed() {
    Gateway gateway = bed.restartBehindGateway();
    var refused = new AtomicInteger();
    var forbidden =
        new Gateway.Action.Reply(
            403,
            "{\"kind\":\"Status\",\"apiVersion\":\"v1\",\"code\":403,\"reason\":\"Forbidden\",\"message\":\"not allowed here\"}",
            Map.of("Content-Type", "application/json"));
    var invalid =
        new Gateway.Action.Reply(
            422,
            "{\"kind\":\"Status\",\"apiVersion\":\"v1\",\"code\":422,\"reason\":\"Invalid\",\"message\":\"denied by a policy\"}",
            Map.of("Content-Type", "application/json"));
    gateway.decide(
        call -> {
          if (call.target().contains("/denied/status")) {
            return invalid;
          }
          boolean isEvent = call.target().contains("/events");
          return (isEvent && refused.getAndIncrement() == 0)
                  || call.target().contains("/mute/status")
              ? forbidden
              : Gateway.Action.FORWARD;
        });
    bed.put(bed.ref(TestBed.SECRET, "login"), "{}");
    bed.define(AUTHORED);
    bed.instance("demo", "name: Not_A_Name");
    TestBed.eventually(() -> assertThat(refused).hasValue(1));

    bed.awaitReady(bed.instance("demo", "{}"));
    bed.instance("mute", "name: other");

    TestBed.eventually(
        () ->
            assertThat(bed.eventMessages("ReconcileFailed"))
                .singleElement()
                .asString()
                .contains("403 Forbidden")
                .doesNotContain("not allowed here"));

    bed.instance("denied", "name: third");
    TestBed.eventually(
        () ->
            assertThat(bed.eventMessages("ReconcileFailed"))
                .anyMatch(message -> message.contains("denied by a policy")));
  }

  @Test
  void aFirstListThatOutlastsItsTimeoutIsNamed() {
    Gateway gateway = bed.restartBehindGateway();
    bed.warnOfWaitsPromptly();
    bed.watchSyncTimeout = Duration.ofMillis(1);
    bed.restartWith(Settings.defaults().backoff(), false);
    gateway.decide(
        call ->
            call.target().contains("/secrets")
                ? new Gateway.Action.Stall()
                : Gateway.Action.FORWARD);
    bed.define(AUTHORED);
    bed.instance("demo", "{}");

    awaitDescribed("StillWaiting", "the first list of secrets");
  }

  private void failAgain() {
    bed.awaitReady(bed.instance("demo", "{}"));
    bed.instance("demo", "name: Not_A_Name");
  }

  private List<ObjectNode> failures() {
    return bed.list(
        ListOptions.all(EVENT).inNamespace(bed.namespace).withField("reason=ReconcileFailed"));
  }

  private void awaitDescribed(String reason, String words) {
    TestBed.eventually(
        () -> assertThat(bed.eventMessages(reason)).anyMatch(message -> message.contains(words)));
    assertThat(
            TestBed.SANDBOX
                .kubectl("describe", "-n", bed.namespace, bed.kind.resource() + "/demo")
                .orThrow())
        .containsPattern("Warning +%s .*%s".formatted(reason, words));
  }
}
