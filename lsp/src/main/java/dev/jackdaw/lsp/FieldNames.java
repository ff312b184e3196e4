package dev.jackdaw.lsp;

import static java.util.stream.Collectors.joining;

import dev.jackdaw.authoring.schema.FieldDocs;
import dev.jackdaw.core.definition.Outline;
import dev.jackdaw.core.document.FieldPath;
import dev.jackdaw.core.schema.Schema;
import dev.jackdaw.lsp.Name.Target;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.eclipse.lsp4j.CompletionItemKind;

/** The keys and the values that a schema allows. */
record FieldNames(Site site) {
  /** For the map at this path. */
  List<Name> keys(FieldPath map) {
    return Shape.at(map, site).stream()
        .flatMap(
            shape ->
                shape.of(map).stream()
                    .flatMap(
                        parent ->
                            parent.propertyNames().stream()
                                .filter(
                                    key ->
                                        !(shape.isWritten()
                                            && map.key(key).equals(shape.top().key("status"))))
                                .map(
                                    key ->
                                        field(parent, key)
                                            .declaredAt(() -> declarationOf(map.key(key), shape)))))
        .toList();
  }

  private static Name field(Schema parent, String key) {
    FieldDocs docs = FieldDocs.of(parent, key);
    var facts = new ArrayList<String>();
    docs.schema().json().optional("default").ifPresent(value -> facts.add("default " + value));
    facts.addAll(docs.constraints());
    String description =
        Name.escaped(parent.descriptionOf(key))
            + "\n"
            + facts.stream().map(fact -> "\n- " + Name.escaped(fact)).collect(joining());
    return new Name(
        key,
        CompletionItemKind.Property,
        docs.type() + (docs.isRequired() ? ", required" : ""),
        description.strip());
  }

  /** A field of an instance is declared in its definition. */
  private Optional<Target> declarationOf(FieldPath path, Shape shape) {
    return shape
        .kind()
        .flatMap(
            kind ->
                site.definitionOf(kind.groupKind())
                    .flatMap(
                        definition ->
                            new Outline(definition.root())
                                .declarationOfField(path.below(shape.top()), kind.version())
                                .map(place -> Target.in(definition, place))));
  }

  List<Name> values(FieldPath path) {
    Optional<Schema> schema = Shape.at(path, site).flatMap(shape -> shape.of(path));
    if (schema.filter(found -> found.type().equals("boolean")).isPresent()) {
      return Stream.of("true", "false").map(FieldNames::literal).toList();
    }
    return schema.stream()
        .flatMap(found -> found.json().path("enum").valueStream())
        .filter(value -> value.isString() || value.isNumber())
        .map(
            value ->
                value.isString()
                    ? new Name(value.stringValue(), CompletionItemKind.Value, "", "")
                    : literal(value.toString()))
        .toList();
  }

  private static Name literal(String text) {
    return new Name(text, CompletionItemKind.Constant, "", "");
  }
}
