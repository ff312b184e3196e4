package dev.jackdaw.authoring.lint;

import dev.jackdaw.core.cel.Term;
import dev.jackdaw.core.diagnostic.Code;
import dev.jackdaw.core.graph.Node;
import dev.jackdaw.core.graph.Policies;
import dev.jackdaw.core.prune.PruneGuard;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Guarded objects that come and go with what a selector matches. Each one that goes would wait for
 * approval, so the author should say whether that is meant.
 */
final class PruneRules {
  private final LintContext context;

  /** By resource id, the selecting reference that decides which objects the resource has. */
  private final Map<String, String> selectors = new HashMap<>();

  /** By resource id, the selecting reference that can exclude the resource or a dependency. */
  private final Map<String, String> excluders = new HashMap<>();

  PruneRules(LintContext context) {
    this.context = context;
  }

  void check() {
    context.resources().forEach(this::trace);
    for (Resource resource : context.written()) {
      Policies policies = resource.node().policies();
      String selector = selectors.get(resource.id());
      if (selector != null
          && policies.prune().isEmpty()
          && policies.deletion() == Policies.Deletion.DELETE
          && PruneGuard.DEFAULTS.guards(resource.node())) {
        context.warn(
            Code.MISSING_PRUNE_POLICY,
            resource.manifest().key("kind"),
            "this %s follows the selector of `%s`, so its deletion waits for approval whenever an object stops matching"
                .formatted(resource.kind(), selector),
            "give `%s` the `prunePolicy: Automatic` if it holds no data, and otherwise `prunePolicy: Confirm`"
                .formatted(resource.id()));
      }
    }
  }

  /** Call it for each resource in topological order. */
  private void trace(Resource resource) {
    Node node = resource.node();
    Optional<String> inherited =
        node.dependencies().stream()
            .filter(id -> excluders.containsKey(id) && !node.dispensable().contains(id))
            .findFirst()
            .map(excluders::get);
    Optional<String> excluder =
        selectorIn(resource.includeWhen().stream().map(TermLocation::term)).or(() -> inherited);
    excluder.ifPresent(selector -> excluders.put(node.id(), selector));
    Stream<Term> naming =
        Stream.concat(
            Stream.of(resource.name().term(), resource.namespace()),
            resource.forEach().stream().map(TermLocation::term));
    (node.form() == Node.Form.EXTERNAL_COLLECTION ? Optional.of(node.id()) : selectorIn(naming))
        .or(() -> excluder)
        .ifPresent(selector -> selectors.put(node.id(), selector));
  }

  private Optional<String> selectorIn(Stream<Term> terms) {
    return terms
        .flatMap(term -> term.reads().stream())
        .map(Term.Read::variable)
        .filter(selectors::containsKey)
        .findFirst()
        .map(selectors::get);
  }
}
