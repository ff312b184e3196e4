package dev.jackdaw.core.graph;

import static java.util.function.Predicate.not;
import static java.util.stream.Collectors.joining;

import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Metadata;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

/** The annotations that tie an instance to a revision. */
public final class RevisionAnnotations {
  /** Set by a user to keep the instance on a revision. */
  public static final String PIN = "jackdaw.dev/pin-revision";

  /** kro's spelling of {@link #PIN}, which yields to it. It may also be {@link #LATEST}. */
  public static final String KRO_PIN = "kro.run/graph-revision";

  /** No pin, even under the strategy {@code Manual}. */
  public static final String LATEST = "latest";

  /**
   * Repeats a pin that is in no manifest, so that the controller can restore the pin if it is
   * wiped.
   */
  public static final String PIN_KEPT = "jackdaw.dev/pin-kept";

  /** The revision that the instance runs, written before anything of that revision is applied. */
  public static final String RUNNING = "jackdaw.dev/revision";

  /** The revision that the instance's status describes. */
  public static final String REPORTED = "jackdaw.dev/reported-revision";

  /** The spec hash of each revision that the other annotations name, as {@code number=hash,...}. */
  public static final String HASHES = "jackdaw.dev/revision-hashes";

  /** When a child began to fail, and on which revision, as {@code number@time}. */
  public static final String FAILED_SINCE = "jackdaw.dev/failed-since";

  public static final List<String> ALL =
      List.of(PIN, KRO_PIN, PIN_KEPT, RUNNING, REPORTED, HASHES, FAILED_SINCE);
  private static final Pattern NUMBER = Pattern.compile("[1-9][0-9]{0,17}");

  private RevisionAnnotations() {}

  public static boolean isPinned(Metadata instance) {
    return instance.annotations().has(pinKey(instance)) && !followsLatest(instance);
  }

  public static boolean followsLatest(Metadata instance) {
    return !instance.annotations().has(PIN) && instance.annotation(KRO_PIN).equals(LATEST);
  }

  /** The annotation that holds the instance's pin, if it has one. */
  public static String pinKey(Metadata instance) {
    return instance.annotations().has(PIN) ? PIN : KRO_PIN;
  }

  public static boolean isPinKept(Metadata instance) {
    return instance.annotations().has(PIN)
        && instance.annotation(PIN).equals(instance.annotation(PIN_KEPT));
  }

  /** The annotations that pin the instance to this spec, whatever the number stood for before. */
  public static ObjectNode changesToPin(Metadata instance, long number, String hash) {
    Stream<String> others =
        Stream.of(instance.annotation(HASHES).split(","))
            .filter(entry -> !entry.isEmpty() && !entry.startsWith(number + "="));
    return Json.object()
        .put(PIN, Long.toString(number))
        .put(PIN_KEPT, Long.toString(number))
        .put(HASHES, Stream.concat(Stream.of(number + "=" + hash), others).collect(joining(",")));
  }

  /** As {@link #read}, with the hash of the spec that the number stood for. */
  public static Optional<RevisionId> identify(Metadata instance, String annotation) {
    return read(instance, annotation)
        .map(number -> new RevisionId(number, hashOf(instance, number)));
  }

  private static Optional<String> hashOf(Metadata instance, long number) {
    return Stream.of(instance.annotation(HASHES).split(","))
        .filter(entry -> entry.startsWith(number + "="))
        .map(entry -> entry.substring(entry.indexOf('=') + 1))
        .findFirst();
  }

  /** The current number of the revision in this annotation. See {@link RevisionId#numberAmong}. */
  public static Optional<Long> resolve(
      Metadata instance, String annotation, Map<Long, String> hashes) {
    return identify(instance, annotation).map(id -> id.numberAmong(hashes));
  }

  /**
   * The annotations to change before the instance runs a revision, with null for those to remove.
   *
   * @param isRecorded whether a rollout needs the running revision recorded
   */
  public static ObjectNode changesToRun(
      Metadata instance, long number, String hash, boolean isRecorded) {
    ObjectNode changes = Json.object();
    Optional<Long> running = isRecorded ? Optional.of(number) : Optional.empty();
    if (!running.equals(read(instance, RUNNING))
        || identify(instance, RUNNING)
            .flatMap(RevisionId::hash)
            .filter(not(hash::equals))
            .isPresent()) {
      // Clear the reported revision too, so that a rollout does not trust an old status.
      changes.put(RUNNING, running.map(String::valueOf).orElse(null)).putNull(REPORTED);
    }
    String hashes =
        Stream.concat(read(instance, pinKey(instance)).stream(), running.stream())
            .distinct()
            .map(marked -> marked + "=" + hash)
            .collect(joining(","));
    if (!hashes.equals(instance.annotation(HASHES))) {
      changes.put(HASHES, hashes.isEmpty() ? null : hashes);
    }
    return changes;
  }

  /** Empty if the annotation is absent, or is no revision's number. */
  public static Optional<Long> read(Metadata instance, String annotation) {
    return Optional.of(instance.annotation(annotation))
        .filter(NUMBER.asMatchPredicate())
        .map(Long::valueOf);
  }
}
