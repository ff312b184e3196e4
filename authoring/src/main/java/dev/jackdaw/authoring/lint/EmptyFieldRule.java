package dev.jackdaw.authoring.lint;

import dev.jackdaw.core.admission.EmptyFields;
import dev.jackdaw.core.cel.Expression;
import dev.jackdaw.core.cel.Term;
import dev.jackdaw.core.diagnostic.Code;
import dev.jackdaw.core.document.FieldPath;
import dev.jackdaw.core.document.Place;
import dev.jackdaw.core.graph.Node;
import dev.jackdaw.core.graph.Template;
import dev.jackdaw.core.schema.Schema;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Expressions that need a map or a list which the API server drops while it is empty. */
record EmptyFieldRule(LintContext context) {
  /** The controller adds entries of its own to these. */
  private static final List<List<String>> NEVER_EMPTY =
      List.of(List.of("metadata", "labels"), List.of("metadata", "annotations"));

  void check() {
    for (Resource reader : context.resources()) {
      Node node = reader.node();
      for (Template.Computed computed : node.template().computedFields()) {
        check(reader, reader.manifest().path().resolve(computed.path()), computed.expression());
      }
      for (int i = 0; i < node.includeWhen().size(); i++) {
        check(reader, reader.includeWhen().get(i).path(), node.includeWhen().get(i));
      }
      for (int i = 0; i < node.forEach().size(); i++) {
        check(reader, reader.forEach().get(i).path(), node.forEach().get(i).items());
      }
    }
  }

  private void check(Resource reader, FieldPath at, Expression expression) {
    expression.term(Resolver::live).reads().stream()
        .flatMap(EmptyFieldRule::withHolders)
        .distinct()
        .filter(field -> needs(expression, field) && !isGuarded(reader, expression, field))
        .forEach(field -> droppable(field).ifPresent(schema -> warn(reader, at, field, schema)));
  }

  private static Stream<Term.Read> withHolders(Term.Read read) {
    return IntStream.rangeClosed(1, read.path().size())
        .mapToObj(length -> new Term.Read(read.variable(), read.path().subList(0, length)));
  }

  /**
   * A term does not say which selections are optional, so this looks at the source. A read of one
   * required entry does not count, because it would wait for that entry anyway.
   */
  private static boolean needs(Expression expression, Term.Read field) {
    return Pattern.compile(
            "(?<![\\w.?])" + Pattern.quote(field.toString()) + "(?!\\w|\\.\\w++(?!\\()|\\[[^?])")
        .matcher(expression.source())
        .find();
  }

  private static boolean isGuarded(Resource reader, Expression expression, Term.Read field) {
    return Stream.concat(Stream.of(expression), reader.node().includeWhen().stream())
        .anyMatch(guard -> guard.source().contains("has(" + field + ")"));
  }

  /** The field's schema, if the field may be empty and is then dropped. */
  private Optional<Schema> droppable(Term.Read field) {
    return context.resources().stream()
        .filter(source -> source.id().equals(field.variable()) && !source.node().isDef())
        .filter(
            source ->
                source.node().form() == Node.Form.EXTERNAL
                    ? source.groupKind().equals("ConfigMap") && field.path().size() == 1
                    : !NEVER_EMPTY.contains(field.path()) && mayBeEmpty(written(source, field)))
        .findFirst()
        .flatMap(source -> EmptyFields.droppedWhenEmpty(source.node().type().kind(), field.path()));
  }

  private static Term written(Resource source, Term.Read field) {
    TermLocation location = source.at(String.join(".", field.path()));
    boolean isSecretData = source.isSecret() && field.path().contains("data");
    return isSecretData && source.at("stringData").isPresent()
        ? source.at("stringData").term()
        : location.term();
  }

  private boolean mayBeEmpty(Term written) {
    return written.alternatives().stream()
        .anyMatch(
            term ->
                switch (term) {
                  case Term.Fields _, Term.Items _ -> term.parts().isEmpty();
                  case Term.Read read when InputFields.isInput(read) ->
                      allowsEmpty(context.inputs().schemaOf(read));
                  case Term.Call(var function, var parts) ->
                      function.equals(Term.LOOP) && mayBeEmpty(parts.getFirst());
                  default -> false;
                });
  }

  private static boolean allowsEmpty(JsonNode input) {
    return !input.has("properties")
        && input.path("minItems").asInt(0) == 0
        && input.path("minProperties").asInt(0) == 0;
  }

  private void warn(Resource reader, FieldPath at, Term.Read field, Schema schema) {
    var holder = new Term.Read(field.variable(), field.path().subList(0, field.path().size() - 1));
    String empty = schema.items().isPresent() ? "[]" : "{}";
    context.warn(
        Code.DROPPED_WHEN_EMPTY,
        reader.id(),
        new Place.Value(at),
        "the API server drops `%s` when it is empty, and `%s` then waits for ever"
            .formatted(field, reader.id()),
        "write `%s.?%s.orValue(%s)`".formatted(holder, field.path().getLast(), empty));
  }
}
