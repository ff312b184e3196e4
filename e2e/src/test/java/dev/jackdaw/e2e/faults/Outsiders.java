package dev.jackdaw.e2e.faults;

import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Metadata;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Everyone else who writes to children's names. What they do is on record, to tell it from the
 * controller's doing.
 */
final class Outsiders {
  private static final String MARK = "stranger";

  private final Admin admin;
  private final History history;
  private final Map<Key, Metadata> strangers = new LinkedHashMap<>();
  private final Set<String> deletedUids = ConcurrentHashMap.newKeySet();
  private int knob;

  Outsiders(Rig rig) {
    admin = rig.admin();
    history = rig.history();
  }

  /**
   * As it was made. The controller could add to its content, but has no reason to take this out.
   */
  static boolean isStrangers(Kind kind, JsonNode object) {
    return kind.contentOf(object).containsKey(MARK);
  }

  /** The strangers' objects that should exist, each as it was created. */
  synchronized Map<Key, Metadata> strangers() {
    return Map.copyOf(strangers);
  }

  boolean deleted(String uid) {
    return deletedUids.contains(uid);
  }

  /**
   * Puts a stranger's object under the name, in place of any child. Returns whether it got there.
   *
   * @param copyLabels whether it wears the labels of the child that it replaces
   */
  synchronized boolean takeName(Key key, boolean copyLabels) {
    if (strangers.containsKey(key) || !Kind.CHILDREN.contains(key.kind())) {
      return false;
    }
    ObjectNode object = key.blank().set(key.kind().contentField(), Json.object().put(MARK, "mine"));
    deleteChild(key)
        .filter(child -> copyLabels && child.labels().isObject())
        .ifPresent(child -> object.withObjectProperty("metadata").set("labels", child.labels()));
    Optional<Metadata> made = admin.create(key, object).map(Metadata::of);
    made.ifPresent(
        stranger -> {
          strangers.put(key, stranger);
          history.add(
              "stranger",
              "creates " + key + (stranger.labels().isEmpty() ? "" : ", with copied labels"));
          history.count("strangers' objects");
        });
    return made.isPresent();
  }

  synchronized Optional<Metadata> deleteChild(Key key) {
    Optional<Metadata> child = child(key);
    child.ifPresent(found -> delete(key, found));
    return child;
  }

  synchronized void editChild(Key key) {
    patchChild(key, "value", "scribbled");
  }

  /** Each value is higher than the last, so that any reset shows. */
  synchronized void tune(Key key) {
    patchChild(key, Blueprint.KNOB, String.valueOf(++knob));
  }

  private void patchChild(Key key, String field, String value) {
    child(key)
        .flatMap(
            child -> {
              ObjectNode patch = Json.object();
              patch.putObject("metadata").put("resourceVersion", child.resourceVersion());
              patch.putObject(key.kind().contentField()).put(field, value);
              return admin.patch(key, patch);
            })
        .ifPresent(
            _ -> history.add("stranger", "sets %s of %s to %s".formatted(field, key, value)));
  }

  /** The oldest go first. */
  synchronized void leave(int quarters) {
    for (int left = Math.ceilDiv(strangers.size() * quarters, 4); left > 0; left--) {
      Key key = strangers.keySet().iterator().next();
      delete(key, strangers.remove(key));
    }
  }

  private Optional<Metadata> child(Key key) {
    return strangers.containsKey(key) ? Optional.empty() : admin.get(key).map(Metadata::of);
  }

  private void delete(Key key, Metadata object) {
    deletedUids.add(object.uid());
    history.add("stranger", "deletes " + key);
    admin.delete(key, object.uid());
  }
}
