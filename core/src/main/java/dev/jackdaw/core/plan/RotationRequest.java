package dev.jackdaw.core.plan;

import com.google.common.base.Ascii;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.graph.RecordAnnotations;
import dev.jackdaw.core.schema.ObjectRef;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

/**
 * One entry of an instance's annotation {@code jackdaw.dev/rotate}: {@code SECRET=TOKEN}, or {@code
 * SECRET/KEY=TOKEN}. It names the Secret and not its resource, whose id may change.
 *
 * @param key empty for every generated key
 * @param token tells this request from earlier ones. Empty if the entry is malformed
 */
public record RotationRequest(String secret, String key, String token) {
  public static final String ANNOTATION = RecordAnnotations.ROTATE;
  private static final int MOST_QUOTED = 300;

  /** The requests on an instance, or those that were passed on to a Secret's manifest. */
  public static List<RotationRequest> on(Metadata object) {
    return Arrays.stream(object.annotation(ANNOTATION).split("[,\n]"))
        .filter(entry -> !entry.isBlank())
        .map(RotationRequest::parse)
        .toList();
  }

  private static RotationRequest parse(String entry) {
    String[] sides = entry.split("=", 2);
    String[] names = sides[0].strip().split("/", 2);
    boolean lacksKey = names.length == 2 && names[1].isEmpty();
    return new RotationRequest(
        names[0],
        names.length == 2 ? names[1] : "",
        sides.length == 2 && !lacksKey ? sides[1].strip() : "");
  }

  /** Puts the requests for a Secret on its manifest, from which they are taken before any write. */
  static void passOn(Metadata instance, ObjectRef ref, ObjectNode metadata) {
    if (!ref.type().isSecret()) {
      return;
    }
    String entries =
        on(instance).stream()
            .filter(request -> request.isFor(ref.name()))
            .map(request -> request.subject() + "=" + request.token)
            .collect(Collectors.joining(","));
    if (!entries.isEmpty()) {
      ObjectNode annotations = Json.fieldsOf(metadata.path("annotations"));
      metadata.set("annotations", annotations.put(ANNOTATION, entries));
    }
  }

  private boolean isFor(String name) {
    return !token.isEmpty() && secret.equals(name);
  }

  public boolean covers(String generatedKey) {
    return key.isEmpty() || key.equals(generatedKey);
  }

  /** Describes the first of the instance's requests that matches nothing in a finished plan. */
  public static Optional<String> firstMistakeIn(Plan plan) {
    return plan.rotations().stream()
        .flatMap(request -> request.mistakeIn(plan).stream())
        .findFirst()
        .map(mistake -> "the annotation %s %s".formatted(ANNOTATION, mistake));
  }

  private Optional<String> mistakeIn(Plan plan) {
    if (token.isEmpty()) {
      return Optional.of("has an entry that is neither SECRET=TOKEN nor SECRET/KEY=TOKEN");
    }
    boolean matches =
        plan.graph().nodes().stream()
            .filter(node -> node.policies().generated().keySet().stream().anyMatch(this::covers))
            .map(node -> plan.observed().getOrDefault(node.id(), Json.array()))
            .flatMap(value -> value.isArray() ? value.valueStream() : Stream.of(value))
            .anyMatch(object -> isFor(Metadata.of(object).name()));
    return matches
        ? Optional.empty()
        : Optional.of(
            "names \"%s\", which this instance does not generate"
                .formatted(Ascii.truncate(subject(), MOST_QUOTED, "...")));
  }

  private String subject() {
    return key.isEmpty() ? secret : secret + "/" + key;
  }
}
