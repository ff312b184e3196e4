package dev.jackdaw.kube.rest;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.jackdaw.core.document.Json;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/** A request that was refused or not answered. The message is the server's, if it gave one. */
public final class ApiException extends RuntimeException {
  private static final long serialVersionUID = 1;
  private static final String NO_ANSWER = "NoAnswer";
  private static final String UID = "metadata.uid";
  private static final int LONGEST_EXCERPT = 200;

  private final int code;
  private final String reason;

  public ApiException(int code, String reason, String message) {
    this(code, reason, message, null);
  }

  private ApiException(int code, String reason, String message, @Nullable Throwable cause) {
    super(message, cause);
    this.code = code;
    this.reason = reason;
  }

  static ApiException noAnswer(String message, @Nullable Throwable cause) {
    return new ApiException(0, NO_ANSWER, message, cause);
  }

  static ApiException ofStatus(JsonNode status) {
    return new ApiException(
        status.path("code").asInt(0),
        Json.text(status.path("reason")),
        Json.text(status.path("message")));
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
    return new ApiException(code, Json.text(status.path("reason")), message);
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

  /** Whether the server is unreachable or overloaded, which says nothing of the request. */
  public boolean isOutage() {
    return code == 0 || code == 429;
  }

  /** Whether a write that failed this way may have been stored all the same. */
  public boolean outcomeUnknown() {
    return code >= 500 || reason.equals(NO_ANSWER);
  }
}
