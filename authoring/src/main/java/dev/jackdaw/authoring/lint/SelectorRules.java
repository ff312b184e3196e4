package dev.jackdaw.authoring.lint;

import dev.jackdaw.core.cel.Term;
import dev.jackdaw.core.diagnostic.Code;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;

/** Selectors that take in too few pods, or too many. */
record SelectorRules(LintContext context) {

  void check() {
    List<Pods> all = Pods.in(context);
    boolean knowsEveryPod =
        !all.isEmpty()
            && !context.hasUnseenObjects()
            && context.resources().stream()
                .noneMatch(
                    resource -> resource.node().form().isExternal() && Pods.isWorkload(resource));
    for (Resource resource : context.written()) {
      Selector selector = Selector.of(resource).orElse(null);
      if (selector == null || selector.isEmpty()) {
        continue;
      }
      List<Pods> selected = all.stream().filter(selector::maySelect).toList();
      if (!selected.isEmpty()) {
        tooWide(selector, selected);
      } else if (knowsEveryPod && !Pods.isWorkload(resource) && !isChosenElsewhere(selector, all)) {
        matchesNothing(selector, all);
      }
    }
  }

  /** By an input or a reference that has no part in the graph's own pods. */
  private static boolean isChosenElsewhere(Selector selector, List<Pods> all) {
    var unrelated = new HashSet<>(TermComparison.unknowns(selector.whole().term()));
    for (Pods pods : all) {
      pods.template().at("metadata.labels").term().reads().forEach(unrelated::remove);
      pods.owner().name().term().reads().forEach(unrelated::remove);
    }
    return !unrelated.isEmpty();
  }

  private void matchesNothing(Selector selector, List<Pods> all) {
    Pods nearest =
        Collections.min(all, Comparator.comparingInt(pods -> selector.unmetBy(pods).size()));
    TermLocation unmet = selector.unmetBy(nearest).getFirst();
    String key =
        selector.labels().contains(unmet) ? unmet.keys().getFirst() : unmet.key("key").text();
    Term theirs = nearest.label(key);
    context.warn(
        Code.SELECTOR_MATCHES_NOTHING,
        unmet,
        "no pod in this definition has these labels, so the %s will select no pods"
            .formatted(selector.owner().kind()),
        "the pods of `%s` have %s; share one set of labels, through a reference or a def"
            .formatted(
                nearest.owner().id(),
                theirs instanceof Term.Absent
                    ? "no `%s`".formatted(key)
                    : "`%s: %s`".formatted(key, TermComparison.describe(theirs))));
  }

  private void tooWide(Selector selector, List<Pods> selected) {
    if (!context.api().isGraphKind()
        && TermComparison.isShared(selector.whole().term())
        && TermComparison.isShared(selector.owner().namespace())) {
      context.warn(
          Code.SELECTOR_TOO_WIDE,
          selector.whole(),
          "this selector is the same for every instance, so it also selects the pods of other instances in the namespace",
          "add a label that holds ${schema.metadata.name}, here and on the pods");
    }
    for (Pods pods : selected) {
      if (selector.owner().kind().equals("InferencePool")
          && pods.isFollower()
          && selector.labels().stream()
              .allMatch(label -> pods.label(label.keys().getFirst()).equals(label.term()))) {
        context.warn(
            Code.SELECTOR_TOO_WIDE,
            selector.whole(),
            "the pool also selects the workers of `%s`, which serve no requests"
                .formatted(pods.owner().id()),
            "select only the leaders, with `%s: \"0\"`".formatted(Pods.WORKER_INDEX));
        return;
      }
    }
  }
}
