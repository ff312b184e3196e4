package dev.jackdaw.e2e.faults;

import dev.jackdaw.core.document.Metadata;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import tools.jackson.databind.JsonNode;

/** What must never happen, even for a moment. It judges each event as a {@link Witness} sees it. */
final class Safety implements Witness.Judge {
  private final Model model;
  private final Predicate<String> deletedByOutsider;
  private final History history;
  private final Set<String> newUids = ConcurrentHashMap.newKeySet();

  Safety(Model model, Predicate<String> deletedByOutsider, History history) {
    this.model = model;
    this.deletedByOutsider = deletedByOutsider;
    this.history = history;
  }

  void caughtUp() {
    model.caughtUp();
    newUids.clear();
  }

  @Override
  public void created(JsonNode object) {
    newUids.add(Metadata.of(object).uid());
  }

  @Override
  public void changed(Key key, JsonNode before, JsonNode after) {
    if (Outsiders.isStrangers(key.kind(), before)) {
      breach(
          Violation.Rule.SPARES_STRANGERS,
          key + " was written, and now holds " + key.kind().contentOf(after));
    } else if (knob(key, after) < knob(key, before)) {
      breach(
          Violation.Rule.LEAVES_IGNORED_FIELDS,
          "%s went from %d to %d".formatted(key, knob(key, before), knob(key, after)));
    }
  }

  private static int knob(Key key, JsonNode object) {
    return Integer.parseInt(key.kind().contentOf(object).getOrDefault(Blueprint.KNOB, "-1"));
  }

  @Override
  public void deleted(Key key, JsonNode object) {
    String uid = Metadata.of(object).uid();
    if (deletedByOutsider.test(uid)) {
      return;
    }
    history.count("deletions by the controller, each one judged");
    if (Outsiders.isStrangers(key.kind(), object)) {
      breach(Violation.Rule.SPARES_STRANGERS, key + " was deleted");
    } else if (Blueprint.isKept(key) || !model.mayDelete(key, newUids.contains(uid))) {
      breach(Violation.Rule.KEEPS_WANTED, "%s, with UID %s".formatted(key, uid));
    }
  }

  private void breach(Violation.Rule rule, String detail) {
    history.breach(new Violation(rule, detail));
  }
}
