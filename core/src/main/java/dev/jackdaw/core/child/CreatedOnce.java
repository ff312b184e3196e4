package dev.jackdaw.core.child;

import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.graph.Node;
import dev.jackdaw.core.graph.Policies;
import dev.jackdaw.core.plan.Cause;
import dev.jackdaw.core.plan.Plan;
import dev.jackdaw.core.plan.Progress;
import dev.jackdaw.core.schema.GroupKind;
import dev.jackdaw.core.schema.ObjectRef;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * The create-only objects that an instance has had, as recorded on it, so that one which has gone
 * is not made again. Each has a line, such as {@code ready Job.batch shop/migrate}. The first line
 * names the instance by its UID, which tells when the record came from a backup or a copy.
 *
 * @param states by kind and name. After the record was lost, also by {@code resource ID}
 */
public record CreatedOnce(SortedMap<String, State> states) {
  public static final CreatedOnce NONE = new CreatedOnce(Collections.emptySortedMap());

  public static final String KEY = "jackdaw.dev/created-once";

  /**
   * Keeps a new object until it has its line. Otherwise a Job could run and go while the controller
   * is down, and leave no sign that it had been made.
   */
  public static final String FINALIZER = "jackdaw.dev/created-once";

  private static final String RESOURCE = "resource ";

  /** Bounds the annotation of an instance whose definition names a new Job with each release. */
  private static final int MOST_UNWANTED = 500;

  private static final Set<GroupKind> RUN_TO_COMPLETION =
      Set.of(new GroupKind("batch", "Job"), new GroupKind("", "Pod"));

  /** The first word of a line. An object's state only ever advances. */
  public enum State {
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
    var states = new TreeMap<String, State>();
    List<String> lines = instance.annotation(KEY).lines().map(String::strip).toList();
    for (String line : lines.stream().skip(1).toList()) {
      String[] words = line.split(" ", 2);
      if (words.length == 2) {
        State state =
            Arrays.stream(State.values())
                .filter(known -> known.word().equals(words[0]))
                .findFirst()
                .orElse(State.CREATED);
        String key =
            lines.getFirst().equals(heading(instance)) ? words[1] : movedTo(instance, words[1]);
        states.put(key, key.equals(words[1]) ? state : State.UNKNOWN);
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

  /** Gives a line to each of these objects that has none. */
  public CreatedOnce withCreated(List<ObjectRef> objects) {
    var merged = new TreeMap<>(states);
    objects.forEach(object -> merged.putIfAbsent(key(object.identity()), State.CREATED));
    return new CreatedOnce(merged);
  }

  /** Whether the child is create-only, and has been created before. */
  public boolean has(ChildSpec spec) {
    return spec.isCreateOnly() && stateOf(spec).isPresent();
  }

  /** The decision for a recorded object that has gone. */
  public ChildDecision inPlaceOf(ChildSpec spec) {
    State state = stateOf(spec).orElse(State.UNKNOWN);
    if (hasCompleted(spec.ref().identity().kind(), state)) {
      return new ChildDecision.Completed();
    }
    String what =
        switch (state) {
          case UNKNOWN ->
              "it cannot be told whether it was made before, since the instance was replaced or copied";
          case CREATED -> "was deleted before it became ready";
          case READY, DONE ->
              "has been deleted, though it is not something that runs to completion";
        };
    return new ChildDecision.Refuse(
        new Cause.CreateOnlyLost(
            spec.ref(),
            ("is CreateOnly, and %s. Restore it, or edit its line in the annotation %s: remove the"
                    + " line to create it again, or start the line with `done` to go on without it")
                .formatted(what, KEY)));
  }

  /** For an instance that has run and lost its record: no create-only resource is made again. */
  public CreatedOnce afterLoss(List<Node> nodes, boolean wasReady) {
    var merged = new TreeMap<>(states);
    for (Node node : nodes) {
      if (node.policies().update() == Policies.Update.CREATE_ONLY) {
        merged.putIfAbsent(RESOURCE + node.id(), wasReady ? State.READY : State.UNKNOWN);
      }
    }
    return new CreatedOnce(merged);
  }

  /** Advances the lines of these objects. */
  public CreatedOnce with(Map<ObjectRef.Identity, Progress> seen) {
    var merged = new TreeMap<>(states);
    seen.forEach(
        (object, progress) ->
            merged.merge(
                key(object), stateOf(object, progress), (a, b) -> a.compareTo(b) > 0 ? a : b));
    return new CreatedOnce(merged);
  }

  /** Adds what a reconcile has seen, and the objects that had {@code completed} and gone. */
  public CreatedOnce with(Plan plan, Set<ObjectRef.Identity> completed) {
    var merged = new TreeMap<>(with(plan.createdOnce()).states());
    completed.forEach(object -> merged.putIfAbsent(key(object), State.DONE));
    merged
        .keySet()
        .removeIf(
            key -> key.startsWith(RESOURCE) && plan.isDecided(key.substring(RESOURCE.length())));
    return new CreatedOnce(merged);
  }

  /** Drops the lines of objects that the instance's editor has given up, which start afresh. */
  public CreatedOnce without(List<ObjectRef> givenUp) {
    var kept = new TreeMap<>(states);
    givenUp.forEach(object -> kept.remove(key(object.identity())));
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
    Set<String> keys =
        wanted.stream().map(CreatedOnce::key).collect(Collectors.toCollection(HashSet::new));
    states.keySet().stream()
        .filter(
            key ->
                !keys.contains(key)
                    && hasCompleted(GroupKind.parse(key.split(" ", 2)[0]), states.get(key)))
        .limit(MOST_UNWANTED)
        .toList()
        .forEach(keys::add);
    var kept = new TreeMap<>(states);
    kept.keySet().retainAll(keys);
    return new CreatedOnce(kept);
  }

  private static boolean hasCompleted(GroupKind kind, @Nullable State state) {
    return state == State.DONE || (state == State.READY && RUN_TO_COMPLETION.contains(kind));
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

  private static State stateOf(ObjectRef.Identity object, Progress progress) {
    return switch (progress) {
      case CREATED -> State.CREATED;
      case READY -> State.READY;
      // For these kinds READY already means completed, which saves a second write.
      case COMPLETED -> RUN_TO_COMPLETION.contains(object.kind()) ? State.READY : State.DONE;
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
