package dev.jackdaw.controller.instance;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Ticker;
import dev.jackdaw.controller.apply.Drift;
import dev.jackdaw.controller.apply.RepairResponseCache;
import dev.jackdaw.controller.queue.StatusPacing;
import dev.jackdaw.controller.queue.WriteThrottle;
import dev.jackdaw.core.document.FieldPath;
import dev.jackdaw.core.document.Yaml;
import dev.jackdaw.core.graph.FieldPattern;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

class PacingTest {
  private Duration now = Duration.ZERO;
  private final StatusPacing pacing =
      new StatusPacing(
          new WriteThrottle(
              new Ticker() {
                @Override
                public long read() {
                  return now.toNanos();
                }
              },
              _ -> {}));
  private JsonNode stored = yaml("{}");

  @Test
  void aStatusWhoseStateFlapsIsWrittenAtMostThirtyTimesInTwentySeconds() {
    assertThat(writesInTwentySeconds(i -> i % 2 == 0 ? "state: ACTIVE" : "state: ERROR"))
        .isBetween(10, 30);
  }

  @Test
  void soIsOneWhoseFieldNeverRestsThoughANewVerdictDoesNotWait() {
    assertThat(writesInTwentySeconds(i -> "{state: IN_PROGRESS, step: " + i + "}"))
        .isBetween(15, 30);

    assertThat(pacing.mustWait(stored, yaml("{state: IN_PROGRESS, step: last}"))).isTrue();
    assertThat(pacing.mustWait(stored, yaml("state: ACTIVE"))).isFalse();
  }

  @Test
  void aDriftIsUndoneInOurFieldsAlone() {
    var drift =
        new Drift(
            yaml("spec: {size: 1, pods: [{cpu: '0.5'}], tags: {a: b}}"),
            yaml("{spec: {size: 1, pods: [{cpu: 500m, ip: x}], tags: {a: b}}, status: {up: 0}}"),
            yaml("{spec: {size: 1, pods: [{cpu: '2', ip: z}]}, status: {up: 1}}"),
            List.of());

    assertThat(drift.paths())
        .map(FieldPath::toString)
        .containsExactly("spec.pods[0].cpu", "spec.tags.a");
    assertThat(drift.repaired())
        .isEqualTo(
            yaml("{spec: {size: 1, pods: [{cpu: 500m, ip: z}], tags: {a: b}}, status: {up: 1}}"));
  }

  @Test
  void theCulpritManagesTheFieldOrElseWroteLast() {
    var drift =
        new Drift(yaml("stringData: {a: x}"), yaml("data: {a: eA==}"), yaml("data: {}"), List.of());
    String managers =
        """
        entries:
          - {manager: ours, time: '4', fieldsV1: {'f:data': {'f:a': {}}}}
          - {manager: rotator, time: '1', fieldsV1: {'f:data': {'f:%s': {}}}}
          - {manager: labeller, time: '2', fieldsV1: {'f:metadata': {'f:labels': {}}}}
          - {manager: reporter, time: '3', subresource: status}
        """;

    assertThat(drift.conflictingManager(yaml(managers.formatted("a")).path("entries"), "ours"))
        .contains("rotator");
    assertThat(drift.conflictingManager(yaml(managers.formatted("b")).path("entries"), "ours"))
        .contains("labeller");
  }

  @Test
  void aChangeToAnIgnoredFieldIsNoDrift() {
    ObjectNode ours = yaml("spec: {replicas: 1, image: a}");
    var replicas =
        new FieldPattern(List.of(new FieldPattern.Key("spec"), new FieldPattern.Key("replicas")));

    var drift = new Drift(ours, ours, yaml("spec: {replicas: 7, image: b}"), List.of(replicas));

    assertThat(drift.paths()).map(FieldPath::toString).containsExactly("spec.image");
    assertThat(drift.repaired()).isEqualTo(yaml("spec: {replicas: 7, image: a}"));
  }

  @Test
  void theAnswersThatAreKeptShareOneRoom() {
    var answers = new RepairResponseCache(2500);
    ObjectNode answer = yaml("data: " + "x".repeat(1000));
    List<Object> writes = List.of(new Object(), new Object(), new Object());

    writes.forEach(write -> answers.put(write, answer));

    assertThat(writes)
        .map(answers::get)
        .containsExactly(Optional.empty(), Optional.of(answer), Optional.of(answer));
  }

  private int writesInTwentySeconds(IntFunction<String> wantedAtStep) {
    int writes = 0;
    for (int i = 0; i < 400; i++) {
      now = Duration.ofMillis(50L * i);
      pacing.throttle().beginReconcile("a spec");
      JsonNode wanted = yaml(wantedAtStep.apply(i));
      if (!wanted.equals(stored) && !pacing.mustWait(stored, wanted)) {
        pacing.wrote(stored, wanted);
        stored = wanted;
        writes++;
      }
    }
    return writes;
  }

  private static ObjectNode yaml(String text) {
    return (ObjectNode) Yaml.parse(text).getFirst();
  }
}
