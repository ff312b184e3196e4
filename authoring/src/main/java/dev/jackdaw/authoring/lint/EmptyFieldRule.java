package dev.jackdaw.authoring.lint;

import dev.jackdaw.core.admission.EmptyFields;
import dev.jackdaw.core.cel.Expression;
import dev.jackdaw.core.cel.Term;
import dev.jackdaw.core.diagnostic.Code;
import dev.jackdaw.core.document.FieldPath;
import dev.jackdaw.core.document.Place;
import dev.jackdaw.core.graph.Node;
import dev.jackdaw.core.graph.Template;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Expressions that need a map or a list which the API server drops while it is empty. */
final class EmptyFieldRule {
  /** The controller adds entries of its own to these. */
  private static final List<List<String>> NEVER_EMPTY =
      List.of(List.of("metadata", "labels"), List.of("metadata", "annotations"));

  private EmptyFieldRule() {}

  static void check(LintContext context) {
    for (Resource reader : context.resources()) {
      Node node = reader.node();
      for (Template.Computed computed : node.template().computedFields()) {
        check(
            reader,
            reader.manifest().path().resolve(computed.path()),
            computed.expression(),
            context);
      }
      for (int i = 0; i < node.includeWhen().size(); i++) {
        check(reader, reader.includeWhen().get(i).path(), node.includeWhen().get(i), context);
      }
      for (int i = 0; i < node.forEach().size(); i++) {
        check(reader, reader.forEach().get(i).path(), node.forEach().get(i).items(), context);
      }
    }
  }

  private static void check(
      Resource reader, FieldPath at, Expression expression, LintContext context) {
    expression.term(name -> new Term.Read(name, List.of())).reads().stream()
        .flatMap(EmptyFieldRule::withHolders)
        .distinct()
        .filter(field -> needs(expression, field) && !isGuarded(reader, expression, field))
        .filter(field -> mayBeDropped(field, context))
        .forEach(field -> warn(reader, at, field, context));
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

  private static boolean mayBeDropped(Term.Read field, LintContext context) {
    return context.resources().stream()
        .filter(source -> source.id().equals(field.variable()) && !source.node().isDef())
        .filter(source -> EmptyFields.isDroppedWhenEmpty(source.node().type().kind(), field.path()))
        .anyMatch(
            source ->
                source.node().form() == Node.Form.EXTERNAL
                    ? source.groupKind().equals("ConfigMap") && field.path().size() == 1
                    : !NEVER_EMPTY.contains(field.path())
                        && mayBeEmpty(written(source, field), context));
  }

  private static Term written(Resource source, Term.Read field) {
    TermLocation location = source.at(String.join(".", field.path()));
    boolean isSecretData = source.isSecret() && field.path().contains("data");
    return isSecretData && source.at("stringData").isPresent()
        ? source.at("stringData").term()
        : location.term();
  }

  private static boolean mayBeEmpty(Term written, LintContext context) {
    return written.alternatives().stream()
        .anyMatch(
            term ->
                switch (term) {
                  case Term.Fields _, Term.Items _ -> term.parts().isEmpty();
                  case Term.Read read when InputFields.isInput(read) ->
                      allowsEmpty(context.inputs().schemaOf(read));
                  case Term.Call(var function, var parts) ->
                      function.equals(Term.LOOP) && mayBeEmpty(parts.getFirst(), context);
                  default -> false;
                });
  }

  private static boolean allowsEmpty(JsonNode input) {
    return !input.has("properties")
        && input.path("minItems").asInt(0) == 0
        && input.path("minProperties").asInt(0) == 0;
  }

  private static void warn(Resource reader, FieldPath at, Term.Read field, LintContext context) {
    var kind = context.api().node(field.variable()).orElseThrow().type().kind();
    var schema = context.kinds().find(kind).map(found -> found.schema());
    for (String key : field.path()) {
      schema = schema.flatMap(holder -> holder.property(key));
    }
    String whole = field.toString();
    String last = field.path().getLast();
    String safe =
        "%s?%s.orValue(%s)"
            .formatted(
                whole.substring(0, whole.length() - last.length()),
                last,
                schema.filter(found -> found.items().isPresent()).isPresent() ? "[]" : "{}");
    context.warn(
        Code.DROPPED_WHEN_EMPTY,
        reader.id(),
        new Place.Value(at),
        "the API server drops `%s` when it is empty, and `%s` then waits for ever"
            .formatted(field, reader.id()),
        "write `%s`".formatted(safe));
  }
}
