package dev.jackdaw.controller.webhook;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.jackdaw.core.document.Json;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ConversionReviewsTest {
  private static final long DISK = 30 << 20;

  private final AtomicLong diskLeft = new AtomicLong(DISK);

  @Test
  void theFieldsOfAReviewMayComeInAnyOrder() throws Exception {
    String answer =
        answer(
            """
            {"other": {"uid": "no"},
             "request": {"objects": [{"n": 9007199254740993}, {}], "desiredAPIVersion": "g/v2", "uid": "a\\"b"}}
            """);

    assertThat(Json.parse(answer))
        .isEqualTo(
            Json.parse(
                """
                {"apiVersion": "apiextensions.k8s.io/v1", "kind": "ConversionReview",
                 "response": {"uid": "a\\"b", "result": {"status": "Success"}, "convertedObjects": [
                   {"n": 9007199254740993, "apiVersion": "g/v2"}, {"apiVersion": "g/v2"}]}}
                """));
  }

  @Test
  void aListMayBeLargerThanAnyObjectAndGivesItsDiskBack() throws Exception {
    String objects =
        IntStream.range(0, 1_000)
            .mapToObj(
                i -> "{\"apiVersion\":\"g/v2\",\"a\":\"%s\"}".formatted(i + "x".repeat(10_000)))
            .collect(joining(","));

    assertThat(answer(review(objects)).endsWith("[" + objects + "]}}")).isTrue();
    assertThat(diskLeft).hasValue(DISK);

    diskLeft.set(1 << 20);
    assertRefused(503, review(objects));
    assertThat(diskLeft).hasValue(1 << 20);
    diskLeft.set(DISK);
    assertRefused(413, review("{\"a\": \"%s\"}".formatted("x".repeat(9 << 20))));
  }

  @Test
  void whatNoApiServerSendsIsRefusedBeforeItFillsTheHeap() throws Exception {
    String full = "{\"a\":[%s0],\"apiVersion\":\"g/v2\"}".formatted("0,".repeat(750_000));
    String objects = String.join(",", full, full, full);

    assertThat(answer(review(objects)).endsWith("[" + objects + "]}}")).isTrue();
    assertRefused(413, review("{\"a\": [%s0]}".formatted("[],".repeat(800_000))));
    assertRefused(400, review("").replace("g/v2", "g".repeat(1_000)));
  }

  @Test
  void whateverAnApiServerCanStoreComesBackWhole() throws Exception {
    String deep = "{\"a\":[".repeat(4_999) + "1.5" + "]}".repeat(4_999);
    String marked = "[".repeat(300) + "\"jackdaw.dev/folded:[}\"" + "]".repeat(300);
    String object =
        "{\"apiVersion\":\"g/v2\",\"deep\":%s,\"marked\":%s,\"%s\":\"jackdaw.dev/folded:[]\"}"
            .formatted(deep, marked, "k".repeat(100_000));

    assertThat(answer(review(object)).endsWith("[" + object + "]}}")).isTrue();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "[]",
        "hunter2",
        "{\"request\": {\"uid\": 1}}",
        "{\"request\": {\"uid\": \"\", \"desiredAPIVersion\": \"\", \"objects\": [1]}}",
        "{\"request\": {\"uid\": \"\", \"desiredAPIVersion\": \"\", \"objects\": [{\"a\": hunter2"
      })
  void anythingElseIsRefusedWithoutBeingQuoted(String body) {
    assertRefused(400, body);
  }

  private void assertRefused(int status, String body) {
    assertThatThrownBy(() -> answer(body))
        .isInstanceOfSatisfying(RefusedReview.class, e -> assertThat(e.status).isEqualTo(status))
        .hasMessageNotContaining("hunter2");
  }

  private static String review(String objects) {
    return "{\"request\": {\"uid\": \"1\", \"desiredAPIVersion\": \"g/v2\", \"objects\": [%s]}}"
        .formatted(objects);
  }

  private String answer(String body) throws Exception {
    try (var request = new Spool(diskLeft);
        var response = new Spool(diskLeft)) {
      request.write(body.getBytes(UTF_8));
      new ConversionReviews()
          .answer(request, (object, apiVersion) -> object.put("apiVersion", apiVersion), response);
      byte[] answer = response.read().readAllBytes();
      assertThat(response.size()).isEqualTo(answer.length);
      return new String(answer, UTF_8);
    }
  }
}
