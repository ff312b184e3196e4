package dev.jackdaw.authoring.lint;

import dev.jackdaw.authoring.workspace.Api;
import dev.jackdaw.core.cel.Term;
import dev.jackdaw.core.crd.InstanceRules;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.graph.Graph;
import dev.jackdaw.core.schema.Schema;
import dev.jackdaw.core.simulate.ImmutableFields;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** What the instance's schema says of the fields that terms read. */
record InputFields(Api api) {

  static boolean isInput(Term.Read read) {
    return read.startsWith(Graph.INSTANCE, "spec");
  }

  static List<Term.Read> in(Term term) {
    return term.reads().stream().filter(InputFields::isInput).toList();
  }

  /** For example {@code spec.region}. */
  static String nameOf(Term.Read input) {
    return String.join(".", input.path()).replace("." + Term.ITEM, "[]");
  }

  /** Missing inside a free-form object. */
  JsonNode schemaOf(Term.Read input) {
    List<Schema> way = wayTo(input);
    return way.size() > input.path().size() ? way.getLast().json() : Json.NODES.missingNode();
  }

  boolean isEditable(Term.Read input) {
    return wayTo(input).stream().noneMatch(ImmutableFields::forbidsChange)
        && schemaOf(input).path("enum").size() != 1
        && rules(input).noneMatch(rule -> rule.contains("oldSelf") && mentions(rule, input));
  }

  /** Whether every instance has to give it a value of its own. */
  boolean lacksDefault(Term.Read input) {
    return !schemaOf(input).has("default");
  }

  /** Whether it is a declared field with no default, which no marker or rule requires. */
  boolean mayBeOmitted(Term.Read input) {
    List<Schema> way = wayTo(input);
    if (input.path().size() < 2 || way.size() <= input.path().size()) {
      return false;
    }
    Schema holder = way.get(way.size() - 2);
    String key = input.path().getLast();
    var tested =
        Pattern.compile("has\\([\\w.]*\\.%1$s\\b|\\?%1$s\\b".formatted(Pattern.quote(key)));
    return holder.property(key).isPresent()
        && lacksDefault(input)
        && !Json.texts(holder.json().path("required")).contains(key)
        && rules(input).noneMatch(rule -> !rule.contains("oldSelf") && tested.matcher(rule).find());
  }

  boolean isRuledWith(Term.Read input, Term.Read other) {
    return rules(input).anyMatch(rule -> mentions(rule, input) && mentions(rule, other));
  }

  /** Whether a rule or a column of the CRD names it. */
  boolean isNamedInCrd(Term.Read input) {
    JsonNode schema = api.definition().at("/spec/schema");
    return (schema.path("validations").toString() + schema.path("additionalPrinterColumns"))
        .contains("." + nameOf(input));
  }

  /** Those on the field and on all that hold it, as their author wrote them. */
  private Stream<String> rules(Term.Read input) {
    return wayTo(input).stream()
        .flatMap(schema -> schema.json().path(InstanceRules.KEYWORD).valueStream())
        .map(InstanceRules::asWritten);
  }

  private static boolean mentions(String rule, Term.Read input) {
    return Pattern.compile("[.?]" + Pattern.quote(input.path().getLast()) + "\\b")
        .matcher(rule)
        .find();
  }

  /** From the whole instance down, as far as there are schemas. */
  private List<Schema> wayTo(Term.Read input) {
    var way = new ArrayList<>(List.of(api.kind().schema()));
    for (String key : input.path()) {
      Optional<Schema> next = way.getLast().items().or(() -> way.getLast().field(key));
      if (next.isEmpty()) {
        break;
      }
      way.add(next.get());
    }
    return way;
  }
}
