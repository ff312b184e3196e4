package dev.jackdaw.core.child;

import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.graph.Node;
import dev.jackdaw.core.plan.Cause;
import dev.jackdaw.core.plan.ManagedChild;
import dev.jackdaw.core.plan.Plan;
import dev.jackdaw.core.plan.Progress;
import dev.jackdaw.core.prune.GivenUp;
import dev.jackdaw.core.schema.GroupKind;
import dev.jackdaw.core.schema.ObjectRef;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * The create-only objects and generated Secrets that an instance has had, as recorded on it, so
 * that one which has gone is not made again. Each has a line, such as {@code ready Job.batch
 * shop/migrate}. The first line names the instance by its UID, which tells when the record came
 * from a backup or a copy.
 *
 * @param states by kind and name, those that were wanted longest ago first. After the record was
 *     lost, also by {@code resource ID}
 */
public record CreatedOnce(Map<String, State> states) {
  public static final CreatedOnce NONE = new CreatedOnce(Map.of());

  public static final String KEY = "jackdaw.dev/created-once";

  /**
   * Keeps a new object until it has its line. Otherwise a Job could run and go while the controller
   * is down, and leave no sign that it had been made.
   */
  public static final String FINALIZER = "jackdaw.dev/created-once";

  private static final String RESOURCE = "resource ";

  /** Bounds the annotation of an instance whose definition names a new Job with each release. */
  private static final int MOST_UNWANTED = 500;

  /** The first word of a line. An object's state only advances, unless it fails or is retried. */
  public enum State {
    /** A user has asked for it to be created again. */
    RETRY,
    /** It may or may not have run: the record was lost, or is that of another namespace. */
    UNKNOWN,
    CREATED,
    READY,
    /** It ran to its end, so it may be gone whatever its kind. */
    DONE;

    String word() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  public static CreatedOnce on(Metadata instance) {
    var states = new LinkedHashMap<String, State>();
    List<String> lines = instance.annotation(KEY).lines().map(String::strip).toList();
    for (String line : lines.stream().skip(1).toList()) {
      String[] words = line.split(" ", 2);
      if (words.length == 2) {
        State state =
            Arrays.stream(State.values())
                .filter(known -> known.word().equals(words[0]))
                .findFirst()
                .orElse(State.CREATED);
        boolean isOwn = lines.getFirst().equals(heading(instance));
        String key = isOwn ? words[1] : movedTo(instance, words[1]);
        // A retry that is in a backup may have been carried out since.
        boolean holds = isOwn || (key.equals(words[1]) && state != State.RETRY);
        states.put(key, holds ? state : State.UNKNOWN);
      }
    }
    return new CreatedOnce(states);
  }

  /**
   * An instance under a new namespace may be a fresh copy, whose Job must run, or a restore, whose
   * Job must not.
   */
  private static String movedTo(Metadata instance, String key) {
    String home = Json.text(instance.json().path("namespace"));
    String[] parts = key.split("[ /]", 3);
    return parts.length < 3
            || home.isEmpty()
            || Inventory.listedOn(instance).namespaces().contains(parts[1])
        ? key
        : "%s %s/%s".formatted(parts[0], home, parts[2]);
  }

  public static boolean awaitsRecord(JsonNode object) {
    return Metadata.of(object).finalizers().contains(FINALIZER);
  }

  /** Records objects that have just been created. */
  public CreatedOnce withCreated(List<ObjectRef> objects) {
    var merged = new LinkedHashMap<>(states);
    objects.forEach(
        object ->
            merged.merge(
                key(object.identity()),
                State.CREATED,
                (old, made) -> old == State.RETRY ? made : old));
    return new CreatedOnce(merged);
  }

  /** Lets these objects be created again. */
  public CreatedOnce retrying(List<ObjectRef> objects) {
    var merged = new LinkedHashMap<>(states);
    objects.forEach(object -> merged.put(key(object.identity()), State.RETRY));
    return new CreatedOnce(merged);
  }

  /** Whether the child is created only once, and has been. */
  public boolean has(ChildSpec spec) {
    return spec.policies().isCreatedOnce()
        && stateOf(spec).filter(state -> state != State.RETRY).isPresent();
  }

  public boolean hasAnyOf(GroupKind kind) {
    return states.keySet().stream().anyMatch(key -> kindIn(key).equals(kind));
  }

  private static GroupKind kindIn(String key) {
    return GroupKind.parse(key.split(" ", 2)[0]);
  }

  /** The decision for a recorded object that has gone. */
  public ChildDecision inPlaceOf(ChildSpec spec) {
    State state = stateOf(spec).orElse(State.UNKNOWN);
    if (!spec.isCreateOnly()) {
      String what =
          state == State.UNKNOWN
              ? "is missing, and may have been generated before the instance was restored, replaced or copied"
              : "has been deleted";
      return new ChildDecision.Refuse(lostValues(spec, what));
    }
    if (hasCompleted(spec.ref().identity().kind(), state)) {
      return new ChildDecision.Completed();
    }
    String what =
        switch (state) {
          case UNKNOWN ->
              "it cannot be told whether it was made before, since the instance was replaced or copied";
          case RETRY, CREATED ->
              Progress.runsToCompletion(spec.ref().identity().kind())
                  ? "was deleted before it was seen to complete"
                  : "was deleted before it became ready";
          case READY, DONE ->
              "has been deleted, though it is not something that runs to completion";
        };
    return new ChildDecision.Refuse(
        new Cause.CreateOnlyLost(
            spec.ref(),
            ("is CreateOnly, and %s. Restore it, have it created again with `jackdaw retry`, or edit its line in the annotation %s: remove the"
                    + " line to create it again, or start the line with `done` to go on without it")
                .formatted(what, KEY)));
  }

  /** The cause for a Secret whose generated values are gone. */
  static Cause lostValues(ChildSpec spec, String what) {
    return new Cause.CreateOnlyLost(
        spec.ref(),
        ("%s. New values are not generated, since stored data may need the old ones. Restore the Secret,"
                + " or ask for new values with `jackdaw retry` or by removing its line from the annotation %s")
            .formatted(what, KEY));
  }

  /** For an instance that has run and lost its record: no create-only resource is made again. */
  public CreatedOnce afterLoss(List<Node> nodes, boolean wasReady) {
    var merged = new LinkedHashMap<>(states);
    for (Node node : nodes) {
      if (node.policies().isCreatedOnce()) {
        merged.putIfAbsent(RESOURCE + node.id(), wasReady ? State.READY : State.UNKNOWN);
      }
    }
    return new CreatedOnce(merged);
  }

  /** Advances the lines of these objects. */
  public CreatedOnce with(Map<ObjectRef.Identity, Progress> seen) {
    var merged = new LinkedHashMap<>(states);
    seen.entrySet().stream()
        .sorted(Comparator.comparing(one -> key(one.getKey())))
        .forEach(
            one ->
                merged.compute(
                    key(one.getKey()), (_, old) -> next(old, one.getKey(), one.getValue())));
    return new CreatedOnce(merged);
  }

  /** Adds what a reconcile has seen, and the objects that had {@code completed} and gone. */
  public CreatedOnce with(Plan plan, Set<ObjectRef.Identity> completed) {
    var merged = new LinkedHashMap<>(with(plan.createdOnce()).states());
    completed.forEach(object -> merged.putIfAbsent(key(object), State.DONE));
    merged
        .keySet()
        .removeIf(
            key -> key.startsWith(RESOURCE) && plan.isDecided(key.substring(RESOURCE.length())));
    return new CreatedOnce(merged);
  }

  /**
   * Adds the Jobs that completed after their resource had moved on to another name, and that no
   * step therefore sees.
   */
  public CreatedOnce withSuperseded(Plan plan, List<ManagedChild> children) {
    var ended = new HashMap<ObjectRef.Identity, Progress>();
    for (ManagedChild child : children) {
      ObjectRef.Identity object = child.ref().identity();
      if (Progress.runsToCompletion(object.kind())
          && !plan.wanted().contains(object)
          && !child.metadata().isTerminating()
          && plan.named().contains(child.nodeId())
          && plan.node(child.nodeId())
              .filter(node -> node.form() == Node.Form.SINGLE && node.policies().isCreatedOnce())
              .isPresent()
          && Progress.of(child.object(), true) == Progress.COMPLETED) {
        ended.put(object, Progress.COMPLETED);
      }
    }
    return with(ended);
  }

  /**
   * Drops the lines of the Jobs and Pods that this pruning stops. One can be ready while it runs,
   * and would then count as completed when its name returns.
   */
  public CreatedOnce withoutInterrupted(List<ManagedChild> toDelete) {
    var kept = new LinkedHashMap<>(states);
    for (ManagedChild child : toDelete) {
      ObjectRef.Identity object = child.ref().identity();
      if (Progress.runsToCompletion(object.kind()) && !hasSucceeded(child.object())) {
        kept.remove(key(object), State.READY);
      }
    }
    return new CreatedOnce(kept);
  }

  /** A Job counts its last pod as succeeded a moment before it reports that it is complete. */
  private static boolean hasSucceeded(JsonNode object) {
    return Progress.of(object, true) == Progress.COMPLETED
        || (object.at("/status/succeeded").asInt(0) > 0
            && object.at("/status/active").asInt(0) == 0);
  }

  /**
   * Drops the lines of objects that the instance's editor has given up, which start afresh. One
   * that completed and was only superseded keeps its line, so that a Job runs once for each name.
   */
  public CreatedOnce without(List<GivenUp> givenUp) {
    var kept = new LinkedHashMap<>(states);
    for (GivenUp one : givenUp) {
      ObjectRef.Identity object = one.object().identity();
      if (!one.isSuperseded() || !hasCompleted(object.kind(), kept.get(key(object)))) {
        kept.remove(key(object));
      }
    }
    return new CreatedOnce(kept);
  }

  /**
   * Drops the lines of objects that are not wanted, but not of those that have completed: a
   * reference that comes back, or an edit that is reverted, must not run a Job again.
   */
  public CreatedOnce keeping(Set<ObjectRef.Identity> wanted) {
    if (states.isEmpty()) {
      return this;
    }
    Set<String> keys = wanted.stream().map(CreatedOnce::key).collect(Collectors.toSet());
    List<String> completed =
        states.keySet().stream()
            .filter(key -> !keys.contains(key))
            .filter(key -> hasCompleted(kindIn(key), states.get(key)))
            .toList();
    // The wanted lines go last, so the line that was wanted longest ago is the first to be dropped.
    var kept = new LinkedHashMap<String, State>();
    Stream.concat(
            completed.stream().skip(Math.max(0, completed.size() - MOST_UNWANTED)),
            states.keySet().stream().filter(keys::contains))
        .forEach(key -> kept.put(key, Objects.requireNonNull(states.get(key))));
    return new CreatedOnce(kept);
  }

  private static boolean hasCompleted(GroupKind kind, @Nullable State state) {
    return state == State.DONE || (state == State.READY && Progress.runsToCompletion(kind));
  }

  /** Empty if there should be no annotation. */
  public Optional<String> toAnnotation(Metadata instance) {
    if (states.isEmpty()) {
      return Optional.empty();
    }
    return Optional.of(
        states.entrySet().stream()
            .map(entry -> entry.getValue().word() + " " + entry.getKey())
            .collect(Collectors.joining("\n", heading(instance) + "\n", "")));
  }

  private Optional<State> stateOf(ChildSpec spec) {
    return Optional.ofNullable(states.get(key(spec.ref().identity())))
        .or(() -> Optional.ofNullable(states.get(RESOURCE + spec.resourceId())));
  }

  private static State next(@Nullable State old, ObjectRef.Identity object, Progress progress) {
    if (Progress.runsToCompletion(object.kind())) {
      // A cache may still show the Job that a retry deleted. Its successor has the finalizer.
      if (old == State.RETRY) {
        return old;
      }
      // A Job may meet its readyWhen and then fail, and must not count as completed.
      if (old == State.READY && progress == Progress.FAILED) {
        return State.CREATED;
      }
    }
    State seen = stateOf(object, progress);
    return old != null && old.compareTo(seen) > 0 ? old : seen;
  }

  private static State stateOf(ObjectRef.Identity object, Progress progress) {
    return switch (progress) {
      case FAILED, CREATED -> State.CREATED;
      case READY -> State.READY;
      // For these kinds READY already means completed, which saves a second write.
      case COMPLETED -> Progress.runsToCompletion(object.kind()) ? State.READY : State.DONE;
    };
  }

  private static String heading(Metadata instance) {
    return "instance " + instance.uid();
  }

  private static String key(ObjectRef.Identity object) {
    String namespace = object.namespace().isEmpty() ? "" : object.namespace() + "/";
    return object.kind() + " " + namespace + object.name();
  }
}
