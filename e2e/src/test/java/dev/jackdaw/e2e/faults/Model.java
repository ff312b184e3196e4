package dev.jackdaw.e2e.faults;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * What users have asked for, and each step on the way since the controller last caught up. A change
 * is recorded before it is sent, so the controller can never be ahead of the model.
 */
final class Model {
  static final List<Key> INSTANCES =
      Kind.INSTANCES.stream()
          .flatMap(
              kind ->
                  IntStream.rangeClosed(1, 3)
                      .mapToObj(
                          n -> new Key(kind, Key.HOME, kind.title.toLowerCase(Locale.ROOT) + n)))
          .toList();

  private final Map<Kind, List<Blueprint>> blueprints = new EnumMap<>(Kind.class);
  private final Map<Key, List<Optional<Spec>>> specs = new HashMap<>();

  Model() {
    Kind.INSTANCES.forEach(kind -> blueprints.put(kind, new ArrayList<>(List.of(Blueprint.FIRST))));
    INSTANCES.forEach(key -> specs.put(key, new ArrayList<>(List.of(Optional.empty()))));
  }

  /** Every child's name starts with its instance's. */
  static Optional<Key> instanceOf(Key child) {
    return INSTANCES.stream().filter(key -> child.name().startsWith(key.name() + "-")).findFirst();
  }

  synchronized void define(Kind kind, Blueprint blueprint) {
    blueprints.get(kind).add(blueprint);
  }

  /** Empty for a deletion. */
  synchronized void ask(Key instance, Optional<Spec> spec) {
    specs.get(instance).add(spec);
  }

  synchronized Blueprint blueprint(Kind kind) {
    return blueprints.get(kind).getLast();
  }

  synchronized Optional<Spec> spec(Key instance) {
    return specs.get(instance).getLast();
  }

  synchronized List<Child> children(Key instance) {
    return spec(instance)
        .map(spec -> blueprint(instance.kind()).children(instance, spec))
        .orElse(List.of());
  }

  /** The controller has seen everything, so no earlier state excuses anything from now on. */
  synchronized void caughtUp() {
    blueprints.values().forEach(past -> past.subList(0, past.size() - 1).clear());
    specs.values().forEach(past -> past.subList(0, past.size() - 1).clear());
  }

  /**
   * Whether some view that the controller may hold has no use for the object. It watches
   * definitions and instances apart, so it may pair any version of one with any of the other, but
   * it never goes back in either.
   *
   * @param isNew made since the controller caught up, and so from a view that did want it
   */
  synchronized boolean mayDelete(Key child, boolean isNew) {
    Key instance = instanceOf(child).orElseThrow();
    List<Blueprint> definitions = blueprints.get(instance.kind());
    List<Optional<Spec>> asked = specs.get(instance);
    int firstWanting = isNew ? asked.size() : 0;
    for (Blueprint blueprint : definitions) {
      for (int i = 0; i < asked.size(); i++) {
        boolean wanted =
            asked.get(i).stream()
                .flatMap(spec -> blueprint.children(instance, spec).stream())
                .anyMatch(candidate -> candidate.key().equals(child));
        if (wanted) {
          firstWanting = Math.min(firstWanting, i);
        } else if (i >= firstWanting) {
          return true;
        }
      }
    }
    return false;
  }
}
