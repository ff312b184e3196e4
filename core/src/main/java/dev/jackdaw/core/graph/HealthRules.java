package dev.jackdaw.core.graph;

import dev.jackdaw.core.cel.Expression;
import java.util.List;
import java.util.Optional;

/**
 * How a resource's objects are judged, besides by {@code readyWhen}.
 *
 * @param auto whether an object is ready only when its own status says so
 * @param builtInFailures whether a failure in an object's own status fails the resource
 */
public record HealthRules(
    boolean auto, boolean builtInFailures, List<FailWhen> failWhen, StatusStyle style) {
  public static final HealthRules NONE =
      new HealthRules(false, false, List.of(), StatusStyle.UNKNOWN);

  /** One entry of {@code failWhen}. Its message is either literal or computed. */
  public record FailWhen(Expression when, Optional<Template> message) {}

  /** What the schema of a kind promises about its status. */
  public enum StatusStyle {
    /** A definition generated the kind. */
    INSTANCE,
    /** It is a custom kind whose controller reports through conditions. */
    CONDITIONS,
    UNKNOWN
  }
}
