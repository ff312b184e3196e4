package dev.jackdaw.authoring.lint;

import dev.jackdaw.core.diagnostic.Code;
import dev.jackdaw.core.diagnostic.Messages;
import dev.jackdaw.core.document.Place;
import dev.jackdaw.core.graph.Node;
import dev.jackdaw.core.graph.Unresolved;
import java.util.stream.Stream;

/** Warns of each resource with {@code deferSchemaResolution} whose kind is not known. */
record UncheckedKindRule(LintContext context) {
  void check() {
    for (Node node : context.api().graph().nodes()) {
      if (node.unresolved().orElse(null) instanceof Unresolved.Absent absent) {
        context.warn(
            Code.UNCHECKED_KIND,
            node.id(),
            new Place.Value(context.api().manifestPathOf(node).key("kind")),
            "no schema is known for %s, so `%s` is not checked, and its kind counts as not installed"
                .formatted(node.type().kind(), node.id()),
            Messages.alternatives(
                Stream.concat(absent.suggestion().stream(), context.kinds().howToAdd().stream())
                    .toList()));
      }
    }
  }
}
