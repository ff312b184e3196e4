package dev.jackdaw.authoring.lint;

import dev.jackdaw.core.cel.Expression;
import dev.jackdaw.core.cel.Term;
import dev.jackdaw.core.diagnostic.Code;
import dev.jackdaw.core.document.FieldPath;
import dev.jackdaw.core.document.Place;
import dev.jackdaw.core.graph.Graph;
import dev.jackdaw.core.graph.Node;
import dev.jackdaw.core.graph.Template;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Inputs that an instance may omit, and without which a resource waits. Each is named once. */
final class UnguardedInputRule {
  private final LintContext context;
  private final Map<String, Term> defs = new HashMap<>();
  private final Set<Term.Read> reported = new HashSet<>();

  UnguardedInputRule(LintContext context) {
    this.context = context;
  }

  void check() {
    for (Resource resource : context.resources()) {
      check(resource);
      if (resource.node().isDef()) {
        defs.put(resource.id(), resource.manifest().term());
      }
    }
  }

  /** Goes in the order of evaluation, since each condition or list guards what comes after it. */
  private void check(Resource reader) {
    Node node = reader.node();
    var guards = new ArrayList<Term>();
    context.resources().stream()
        .filter(other -> reader.ancestors().contains(other.id()))
        .forEach(other -> other.includeWhen().forEach(when -> guards.add(when.term())));
    var roots = new HashMap<>(Map.of(Graph.INSTANCE, Resolver.live(Graph.INSTANCE)));
    for (int i = 0; i < node.includeWhen().size(); i++) {
      TermLocation when = reader.includeWhen().get(i);
      check(reader, when.path(), node.includeWhen().get(i), roots, guards);
      guards.add(when.term());
    }
    for (int i = 0; i < node.forEach().size(); i++) {
      TermLocation list = reader.forEach().get(i);
      check(reader, list.path(), node.forEach().get(i).items(), roots, guards);
      guards.add(list.term());
      roots.put(node.forEach().get(i).iterator(), list.term().get(Term.ITEM));
    }
    for (Template.Computed field : node.template().computedFields()) {
      check(
          reader,
          reader.manifest().path().resolve(field.path()),
          field.expression(),
          roots,
          guards);
    }
  }

  private void check(
      Resource reader,
      FieldPath at,
      Expression expression,
      Map<String, Term> roots,
      List<Term> guards) {
    List<Term.Read> needed =
        expression.neededReads(
            name -> roots.getOrDefault(name, defs.getOrDefault(name, Resolver.live(name))),
            roots::containsKey);
    for (Term.Read input : needed) {
      if (InputFields.isInput(input)
          && context.inputs().mayBeOmitted(input)
          && guards.stream().noneMatch(guard -> guard.looksAt(input))
          && reported.add(input)) {
        context.warn(
            Code.UNGUARDED_INPUT,
            InputFields.nameOf(input),
            new Place.Value(at),
            "`%s` is neither required nor defaulted, so `%s` is stuck for good in an instance that omits it"
                .formatted(InputFields.nameOf(input), reader.id()),
            hintFor(input));
      }
    }
  }

  /** A group of fields that is written out in place can carry no marker. */
  private String hintFor(Term.Read input) {
    String fix =
        context.inputs().schemaOf(input).has("properties")
            ? "give it a type from `types` and mark it `required=true`"
            : "mark the field `required=true`, give it a default";
    return "%s, or read it as `.?%s`".formatted(fix, input.path().getLast());
  }
}
