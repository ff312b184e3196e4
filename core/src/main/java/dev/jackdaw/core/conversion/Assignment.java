package dev.jackdaw.core.conversion;

import dev.jackdaw.core.cel.Evaluation;
import dev.jackdaw.core.cel.Term;
import dev.jackdaw.core.cel.value.Budget;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.graph.Graph;
import dev.jackdaw.core.graph.Template;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * One field that a mapping sets. In a path, {@link Term#ITEM} stands for any item of a list.
 *
 * @param reads the parts of the source that the value depends on
 * @param carries those of them that are used for more than their presence, size or keys
 * @param moves present if the value is a field of the source, unchanged
 */
record Assignment(
    List<String> target,
    Template value,
    List<List<String>> reads,
    List<List<String>> carries,
    Optional<List<String>> moves) {
  private static final Pattern PLAIN_READ =
      Pattern.compile("\\$\\{\\s*" + Graph.INSTANCE + "(\\.\\??\\w+)+\\s*}");

  static Assignment of(List<String> target, Template value) {
    List<Term> terms =
        value.computedFields().stream()
            .map(field -> field.expression().term(Assignment::variable))
            .toList();
    boolean isMove =
        value instanceof Template.Computed(_, var expression)
            && PLAIN_READ.matcher(expression.source()).matches();
    List<List<String>> reads = pathsIn(terms, Term::parts);
    return new Assignment(
        target,
        value,
        reads,
        pathsIn(terms, Assignment::carriedParts),
        isMove ? reads.stream().findFirst() : Optional.empty());
  }

  /** Missing if a source is, or if an expression fails. */
  JsonNode evaluate(JsonNode source, Budget budget) {
    return moves.map(path -> Paths.get(source, path)).orElseGet(() -> fill(value, source, budget));
  }

  private static JsonNode fill(Template template, JsonNode source, Budget budget) {
    return switch (template) {
      case Template.Literal(var literal) -> literal;
      case Template.Computed(_, var expression) ->
          expression.evaluate(name -> name.equals(Graph.INSTANCE) ? source : null, budget)
                      instanceof Evaluation.Value(var json)
                  && !json.isNull()
              ? json
              : Json.NODES.missingNode();
      case Template.Mapping(var entries) -> {
        ObjectNode object = Json.object();
        entries.forEach((key, entry) -> object.set(key, fill(entry, source, budget)));
        yield object.removeIf(JsonNode::isMissingNode).isEmpty()
            ? Json.NODES.missingNode()
            : object;
      }
      case Template.Sequence(var items) -> {
        ArrayNode list = Json.array();
        items.forEach(item -> list.add(fill(item, source, budget)));
        yield list.removeIf(JsonNode::isMissingNode).isEmpty() ? Json.NODES.missingNode() : list;
      }
    };
  }

  private static Term variable(String name) {
    return name.equals(Graph.INSTANCE) ? new Term.Read(name, List.of()) : new Term.Absent();
  }

  private static List<List<String>> pathsIn(List<Term> terms, Function<Term, List<Term>> enters) {
    return terms.stream()
        .flatMap(term -> term.within(enters).stream())
        .flatMap(term -> term instanceof Term.Read read ? Stream.of(read.path()) : Stream.empty())
        .distinct()
        .toList();
  }

  /** A loop carries what its body reads of each item, and not the whole list. */
  private static List<Term> carriedParts(Term term) {
    if (term instanceof Term.Call(var function, var parts)
        && List.of(Term.LOOP, "has", "size", "hasValue").contains(function)
        && !parts.isEmpty()) {
      return Stream.concat(
              parts.getFirst().alternatives().stream().filter(one -> !(one instanceof Term.Read)),
              parts.stream().skip(1))
          .toList();
    }
    return term.parts();
  }
}
