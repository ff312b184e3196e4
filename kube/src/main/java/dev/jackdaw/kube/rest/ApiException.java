package dev.jackdaw.kube.rest;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.jackdaw.core.document.Json;
import io.fabric8.kubernetes.client.http.HttpResponse;
import java.time.Duration;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/** A request that was refused or not answered. The message is the server's, if it gave one. */
public final class ApiException extends RuntimeException {
  private static final long serialVersionUID = 1;
  private static final String NO_ANSWER = "NoAnswer";
  private static final String UID = "metadata.uid";
  private static final int LONGEST_EXCERPT = 200;
  private static final int LONGEST_WAIT_SECONDS = 99;

  /** The refusals that come of a request's address alone: no permission, or no namespace. */
  private static final Pattern BEFORE_THE_BODY =
      Pattern.compile(
          "\\S+ (\"[^\"]*\" )?is forbidden: User \"[^\"]*\" cannot \\w+ resource .*|namespaces \"[^\"]*\" not found");

  private final int code;
  private final String reason;

  /** The fields that the server blames, each with the sort of its fault. */
  private final String blame;

  private @Nullable Duration retryAfter;

  public ApiException(int code, String reason, String message) {
    this(code, reason, message, "", null);
  }

  private ApiException(
      int code, String reason, String message, String blame, @Nullable Throwable cause) {
    super(message, cause);
    this.blame = blame;
    this.code = code;
    this.reason = reason;
  }

  static ApiException noAnswer(String message, @Nullable Throwable cause) {
    return new ApiException(0, NO_ANSWER, message, "", cause);
  }

  static ApiException ofStatus(JsonNode status) {
    return new ApiException(
        status.path("code").asInt(0),
        Json.text(status.path("reason")),
        Json.text(status.path("message")));
  }

  static ApiException ofResponse(HttpResponse<?> response, byte[] body) {
    ApiException refusal = ofResponse(response.code(), body);
    String seconds = String.valueOf(response.header("Retry-After"));
    if (response.code() == 429 && seconds.matches("\\d{1,9}")) {
      refusal.retryAfter =
          Duration.ofSeconds(Math.min(Integer.parseInt(seconds), LONGEST_WAIT_SECONDS));
    }
    return refusal;
  }

  /** The body is a Status, except from a proxy or for a path that the server does not know. */
  static ApiException ofResponse(int code, byte[] body) {
    JsonNode status;
    try {
      status = Json.parse(body);
    } catch (JacksonException _) {
      status = Json.object();
    }
    String message = Json.text(status.path("message"));
    if (message.isEmpty()) {
      String excerpt = new String(body, 0, Math.min(body.length, LONGEST_EXCERPT), UTF_8);
      message = "the server answered %d: %s".formatted(code, excerpt.strip());
    }
    // An apply meant for an object that was replaced fails as an edit of the immutable UID, while
    // for one that was deleted it is a conflict. To the caller they are the same.
    if (code == 422 && status.at("/details/causes").findValuesAsString("field").contains(UID)) {
      return new ApiException(409, "Conflict", message);
    }
    String blame =
        status
            .at("/details/causes")
            .valueStream()
            .filter(cause -> cause.has("field"))
            .map(cause -> Json.text(cause.path("field")) + ": " + Json.text(cause.path("reason")))
            .distinct()
            .collect(Collectors.joining(", "));
    return new ApiException(code, Json.text(status.path("reason")), message, blame, null);
  }

  /**
   * The same failure without the server's words, for a request about a Secret's values. Validation,
   * policies and webhooks may all quote what was sent, whole or in part and in any form.
   */
  public ApiException withoutEcho() {
    Matcher harmless = BEFORE_THE_BODY.matcher(getMessage());
    if (code == 0 || ((isForbidden() || isNotFound()) && harmless.matches())) {
      return this;
    }
    String message =
        "the API server answered %s%s; its words are withheld, since they may quote a Secret"
            .formatted((code + " " + reason).strip(), blame.isEmpty() ? "" : " (" + blame + ")");
    return new ApiException(code, reason, message, blame, null);
  }

  /** How long a server that answered 429 asked us to wait, if it did. */
  public Optional<Duration> retryAfter() {
    return Optional.ofNullable(retryAfter);
  }

  /** The HTTP status, or 0 if there was no answer. */
  public int code() {
    return code;
  }

  /** For example {@code AlreadyExists}. May be empty. */
  public String reason() {
    return reason;
  }

  @Override
  public String getMessage() {
    return String.valueOf(super.getMessage());
  }

  public boolean isNotFound() {
    return code == 404;
  }

  public boolean isConflict() {
    return code == 409;
  }

  public boolean isForbidden() {
    return code == 403;
  }

  public boolean isInvalid() {
    return code == 422;
  }

  /** Whether validation found fault with a field, which an admission policy's denial does not. */
  public boolean blamesAField() {
    return isInvalid() && !blame.isEmpty();
  }

  /** Whether the server is unreachable or overloaded, which says nothing of the request. */
  public boolean isOutage() {
    return code == 0 || code == 429;
  }

  /** Whether a write that failed this way may have been stored all the same. */
  public boolean outcomeUnknown() {
    return code >= 500 || reason.equals(NO_ANSWER);
  }
}
