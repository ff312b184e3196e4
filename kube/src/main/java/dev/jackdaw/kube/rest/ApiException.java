package dev.jackdaw.kube.rest;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.jackdaw.core.document.Json;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import okhttp3.Response;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/** A request that was refused or not answered. The message is the server's, if it gave one. */
public final class ApiException extends RuntimeException {
  private static final long serialVersionUID = 1;
  private static final String NO_ANSWER = "NoAnswer";
  private static final String UID = "metadata.uid";
  private static final int LONGEST_EXCERPT = 200;

  /** The API server sets this header on every response, even when it keeps no audit log. */
  private static final String SERVER_HEADER = "Audit-Id";

  /** Errors that depend only on the URL and cannot quote the body: RBAC, or a missing namespace. */
  private static final Pattern SAFE_TO_QUOTE =
      Pattern.compile(
          "\\S+ (\"[^\"]*\" )?is forbidden: User \"[^\"]*\" cannot \\w+ resource .*|namespaces \"[^\"]*\" not found");

  /** RBAC's own refusals, as opposed to those of admission, which are 403s too. */
  private static final Pattern MISSING_PERMISSION =
      Pattern.compile(
          "\\S+ (\"[^\"]*\" )?is forbidden: (User \"[^\"]*\" cannot \\w+ resource |user .* is attempting to grant RBAC permissions)");

  /** A webhook picks its denial's code, reason and details. The API server adds this prefix. */
  private static final Pattern DENIAL =
      Pattern.compile("admission webhook \"[^\"]*\" denied the request");

  private final int code;
  private final String reason;

  /** The fields that the server found invalid, each with its reason. */
  private final String invalidFields;

  private boolean isOutage;
  private boolean isDenial;
  private boolean isOfUnknownOrigin;
  private boolean isServerTimeout;
  private @Nullable Duration retryAfter;

  public ApiException(int code, String reason, String message) {
    this(code, reason, message, "", null);
  }

  private ApiException(
      int code, String reason, String message, String invalidFields, @Nullable Throwable cause) {
    super(message, cause);
    this.invalidFields = invalidFields;
    this.code = code;
    this.reason = reason;
    isOutage = code == 0 || code == 429 || code == 502 || code == 503 || code == 504;
  }

  /** The call's result or, if it is forbidden, what {@code otherwise} makes of that. */
  public static <T> T unlessForbidden(Supplier<T> call, Function<ApiException, T> otherwise) {
    try {
      return call.get();
    } catch (ApiException e) {
      if (!e.isForbidden()) {
        throw e;
      }
      return otherwise.apply(e);
    }
  }

  /** The call's result, or empty if it fails in the expected way. */
  public static <T> Optional<T> unless(Predicate<ApiException> isExpected, Supplier<T> call) {
    try {
      return Optional.of(call.get());
    } catch (ApiException e) {
      if (!isExpected.test(e)) {
        throw e;
      }
      return Optional.empty();
    }
  }

  static ApiException noAnswer(String message, @Nullable Throwable cause) {
    return new ApiException(0, NO_ANSWER, message, "", cause);
  }

  static ApiException ofStatus(JsonNode status) {
    var failure =
        new ApiException(
            status.path("code").asInt(0),
            Json.text(status.path("reason")),
            Json.text(status.path("message")));
    failure.isOutage &= !isAheadOfServer(status);
    return failure;
  }

  static ApiException ofResponse(Response response, byte[] body) {
    JsonNode status;
    try {
      status = Json.parse(body);
    } catch (JacksonException _) {
      status = Json.object();
    }
    int code = response.code();
    ApiException failure = ofResponse(code, status, body);
    if (failure.isOutage) {
      failure.retryAfter =
          RetryAfter.parse(response.header("Retry-After"), Instant.now()).orElse(null);
    }
    boolean hasServerHeader = response.header(SERVER_HEADER) != null;
    failure.isServerTimeout = hasServerHeader && (code == 502 || code == 504);
    failure.isDenial =
        DENIAL.matcher(Json.text(status.path("message"))).lookingAt()
            || (code == 404 && hasServerHeader && !reportsAbsence(status));
    if (failure.isDenial) {
      failure.isOutage = false;
    } else if (code == 404) {
      failure.isOfUnknownOrigin = !hasServerHeader && !status.path("details").has("kind");
      failure.isOutage = failure.isOfUnknownOrigin;
    } else if (code == 503 && failure.retryAfter == null) {
      // A server that is starting or stopping sends Retry-After. Its other 503s mean that one
      // aggregated API is down.
      failure.isOfUnknownOrigin = !hasServerHeader;
      failure.isOutage = failure.isOfUnknownOrigin;
    } else if (isAheadOfServer(status)) {
      failure.isOutage = false;
    } else if (code >= 500 && !hasServerHeader && !isStatus(status)) {
      failure.isOutage = true;
    }
    return failure;
  }

  /**
   * The 404 for an absent object says so in its Status. The 404 for an unknown path may have none.
   */
  private static boolean reportsAbsence(JsonNode status) {
    return !isStatus(status)
        || Json.text(status.path("reason")).equals("NotFound")
        || status.path("details").has("kind");
  }

  private static boolean isStatus(JsonNode body) {
    return Json.text(body.path("kind")).equals("Status");
  }

  /** A 504 for a version that the server has not reached, as after etcd was restored. */
  private static boolean isAheadOfServer(JsonNode status) {
    return status
        .at("/details/causes")
        .findValuesAsString("reason")
        .contains("ResourceVersionTooLarge");
  }

  /** The body is a Status, except from a proxy or for a path that the server does not know. */
  private static ApiException ofResponse(int code, JsonNode status, byte[] body) {
    String message = Json.text(status.path("message"));
    if (message.isEmpty()) {
      String excerpt = new String(body, 0, Math.min(body.length, LONGEST_EXCERPT), UTF_8);
      message = "the server answered %d: %s".formatted(code, excerpt.strip());
    }
    // An apply with a UID gets a 422 if the object was replaced, because the UID is immutable, and
    // a 409 if it was deleted. Callers treat both alike, so both become a conflict.
    if (code == 422 && status.at("/details/causes").findValuesAsString("field").contains(UID)) {
      return new ApiException(409, "Conflict", message);
    }
    String invalidFields =
        status
            .at("/details/causes")
            .valueStream()
            .filter(cause -> cause.has("field"))
            .map(cause -> Json.text(cause.path("field")) + ": " + Json.text(cause.path("reason")))
            .distinct()
            .collect(Collectors.joining(", "));
    return new ApiException(code, Json.text(status.path("reason")), message, invalidFields, null);
  }

  /**
   * The same failure without the server's message, for a request that carried Secret values.
   * Validation, policies and webhooks may all quote what was sent, in any form.
   */
  public ApiException redacted() {
    boolean isHarmless = SAFE_TO_QUOTE.matcher(getMessage()).matches();
    if (code == 0 || ((isForbidden() || isNotFound()) && isHarmless)) {
      return this;
    }
    String message =
        "the API server answered %s%s; its words are withheld, since they may quote a Secret"
            .formatted(
                (code + " " + reason).strip(),
                invalidFields.isEmpty() ? "" : " (" + invalidFields + ")");
    return reworded(message);
  }

  /** Whether this 404 or 503 could have come from either the API server or a proxy before it. */
  boolean isOfUnknownOrigin() {
    return isOfUnknownOrigin;
  }

  /** Whether the API server itself gave up on something behind it, such as etcd or a webhook. */
  boolean isServerTimeout() {
    return isServerTimeout;
  }

  /** The same failure, now known to be the API server's response to this request and no outage. */
  ApiException confirmed() {
    ApiException copy = reworded(getMessage());
    copy.isOutage = false;
    return copy;
  }

  /** The same failure, after discovery could not confirm that the API server sent it. */
  ApiException unconfirmed() {
    return code != 404
        ? this
        : reworded(
            getMessage()
                + " (it seems to come from a load balancer or proxy, and not from the API server)");
  }

  private ApiException reworded(String message) {
    var copy = new ApiException(code, reason, message, invalidFields, null);
    copy.isOutage = isOutage;
    copy.isDenial = isDenial;
    copy.retryAfter = retryAfter;
    return copy;
  }

  /** The longer of this pause and the response's {@code Retry-After}. */
  public Duration atLeastRetryAfter(Duration pause) {
    return retryAfter().filter(asked -> asked.compareTo(pause) > 0).orElse(pause);
  }

  /** How long a server that is overloaded or unavailable asked us to wait, if it did. */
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

  /** Whether the API server itself says that the object or its kind is absent. */
  public boolean isNotFound() {
    return code == 404 && !isOutage && !isDenial;
  }

  public boolean isConflict() {
    return code == 409;
  }

  /** Whether an apply conflicts with another field manager, and not with a newer version. */
  public boolean isFieldConflict() {
    return isConflict() && invalidFields.contains("FieldManagerConflict");
  }

  public boolean isUnauthorized() {
    return code == 401;
  }

  public boolean isForbidden() {
    return code == 403;
  }

  /** Whether it was forbidden because of who asked, and not because of what was sent. */
  public boolean lacksPermission() {
    return isForbidden() && MISSING_PERMISSION.matcher(getMessage()).lookingAt();
  }

  /** Whether an admission webhook has looked at the request and denied it. */
  public boolean isDenial() {
    return isDenial;
  }

  public boolean isTooLarge() {
    return code == 413;
  }

  public boolean isInvalid() {
    return code == 422;
  }

  /** Whether validation rejected a field. An admission policy's denial names no field. */
  public boolean blamesAField() {
    return isInvalid() && !invalidFields.isEmpty();
  }

  /** Whether validation rejected the type of this field, such as {@code spec.ports[0].name}. */
  public boolean blamesTypeOf(String field) {
    return isInvalid() && (", " + invalidFields).contains(", " + field + ": FieldValueTypeInvalid");
  }

  /**
   * Whether the server is unreachable or overloaded, or a load balancer responded in its place. An
   * outage says nothing about the request itself. One aggregated API being down does not count.
   */
  public boolean isOutage() {
    return isOutage;
  }

  /** Whether a write that failed this way may still have been stored. */
  public boolean outcomeUnknown() {
    return code >= 500 || reason.equals(NO_ANSWER) || (code == 404 && isOutage);
  }
}
