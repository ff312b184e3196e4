package dev.jackdaw.core.conversion;

import dev.jackdaw.core.cel.CelSource;
import dev.jackdaw.core.cel.Field;
import dev.jackdaw.core.cel.Mention;
import dev.jackdaw.core.cel.Scope;
import dev.jackdaw.core.cel.StaticType;
import dev.jackdaw.core.cel.Term;
import dev.jackdaw.core.diagnostic.Code;
import dev.jackdaw.core.diagnostic.Findings;
import dev.jackdaw.core.diagnostic.Spelling;
import dev.jackdaw.core.document.FieldPath;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Place;
import dev.jackdaw.core.graph.Graph;
import dev.jackdaw.core.graph.Template;
import dev.jackdaw.core.schema.Schema;
import dev.jackdaw.core.schema.Schemas;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Checks {@code toHub} or {@code fromHub} against both schemas, and finds what it assigns. */
final class MappingCheck {
  private static final List<String> OWN_STATUS = List.of("state", "conditions");

  private final Version from;
  private final Version to;
  private final Predicate<CelSource> hasBudget;
  private final Findings findings;
  private final List<Assignment> assignments = new ArrayList<>();

  private MappingCheck(
      Version from, Version to, Predicate<CelSource> hasBudget, Findings findings) {
    this.from = from;
    this.to = to;
    this.hasBudget = hasBudget;
    this.findings = findings;
  }

  /** Leaves out the fields that it reports. */
  static List<Assignment> of(
      JsonNode template,
      FieldPath at,
      Version from,
      Version to,
      Predicate<CelSource> hasBudget,
      Findings findings) {
    var check = new MappingCheck(from, to, hasBudget, findings);
    for (String section : Mapping.SECTIONS) {
      if (template.path(section).isObject()) {
        var root = new Position(List.of(section), at.key(section), to.schema().property(section));
        check.assignFields(template.path(section), root);
      }
    }
    return List.copyOf(check.assignments);
  }

  /**
   * @param written where it is in the definition
   * @param schema empty if the field takes anything
   */
  private record Position(List<String> target, FieldPath written, Optional<Schema> schema) {}

  private void assignFields(JsonNode fields, Position parent) {
    for (var entry : fields.properties()) {
      JsonNode value = entry.getValue();
      Optional<Position> entered =
          value.isNull() ? Optional.empty() : enter(parent, entry.getKey());
      if (entered.isEmpty()) {
        continue;
      }
      Position at = entered.get();
      if (!value.isObject() || value.isEmpty()) {
        template(value, at).ifPresent(valid -> assignments.add(Assignment.of(at.target(), valid)));
      } else if (fits(value, at)) {
        assignFields(value, at);
      }
    }
  }

  private Optional<Template> template(JsonNode value, Position at) {
    if (CelSource.hasExpression(Json.text(value))) {
      return CelSource.parse(value.stringValue(), at.written(), findings)
          .filter(source -> source.isStandalone() || fits(value, at))
          .filter(this::readsOnlyTheSource)
          .filter(hasBudget)
          .flatMap(source -> source.checkFor(new Field(at.schema(), false), scope(at), findings))
          .map(expression -> new Template.Computed(at.written(), expression));
    }
    if (!fits(value, at)) {
      return Optional.empty();
    }
    if (value.isEmpty()) {
      return Optional.of(new Template.Literal(value));
    }
    if (value.isObject()) {
      var entries = new LinkedHashMap<String, Template>();
      value.forEachEntry(
          (key, entry) ->
              enter(at, key)
                  .flatMap(inner -> template(entry, inner))
                  .ifPresent(valid -> entries.put(key, valid)));
      return Optional.of(new Template.Mapping(entries));
    }
    var items = new ArrayList<Template>();
    for (int i = 0; i < value.size(); i++) {
      var item =
          new Position(
              Paths.then(at.target(), Term.ITEM),
              at.written().index(i),
              at.schema().flatMap(Schema::items));
      template(value.path(i), item).ifPresent(items::add);
    }
    return Optional.of(new Template.Sequence(List.copyOf(items)));
  }

  private Optional<Position> enter(Position parent, String key) {
    var at =
        new Position(
            Paths.then(parent.target(), key),
            parent.written().key(key),
            parent.schema().flatMap(schema -> schema.field(key)));
    if (parent.target().equals(List.of("status")) && OWN_STATUS.contains(key)) {
      findings.error(
          Code.INVALID_VALUE,
          new Place.Key(at.written()),
          "status.%s is the controller's, and is the same in every version".formatted(key));
      return Optional.empty();
    }
    Optional<Schema> closed =
        parent
            .schema()
            .filter(schema -> !schema.preservesUnknownFields() && !schema.allowsAnyKey());
    if (at.schema().isEmpty() && closed.isPresent()) {
      findings.error(
          Code.UNKNOWN_FIELD,
          new Place.Key(at.written()),
          "%s has no field %s".formatted(to.name(), Paths.text(at.target())),
          Spelling.hint(key, closed.get().propertyNames()));
      return Optional.empty();
    }
    return Optional.of(at);
  }

  private boolean fits(JsonNode literal, Position at) {
    Optional<Schema> unfit = at.schema().filter(schema -> !Mapping.hasType(literal, schema));
    unfit.ifPresent(
        schema ->
            findings.error(
                Code.TYPE_MISMATCH,
                new Place.Value(at.written()),
                "%s of %s must be of type %s, not %s"
                    .formatted(
                        Paths.text(at.target()),
                        to.name(),
                        schema.isIntOrString() ? "string or integer" : schema.type(),
                        Schemas.typeOf(literal))));
    return unfit.isEmpty();
  }

  private boolean readsOnlyTheSource(CelSource source) {
    List<Mention> others =
        source.mentions().stream().filter(one -> !one.name().equals(Graph.INSTANCE)).toList();
    for (Mention other : others) {
      findings.error(
          Code.UNKNOWN_IDENTIFIER,
          other.at(),
          "a conversion cannot read `%s`".formatted(other.name()),
          "it reads only `schema`, which is the instance as " + from.name());
    }
    return others.isEmpty();
  }

  /** Only what cannot change unless the section does, or a conversion would edit a spec. */
  private Scope scope(Position at) {
    ObjectNode root = Schemas.typed("object");
    ObjectNode fields = root.putObject("properties");
    fields.set("metadata", Schemas.objectOfStrings("name", "namespace"));
    fields.set("spec", from.section("spec"));
    if (at.target().getFirst().equals("status")) {
      fields.set("status", from.section("status"));
    }
    return Scope.empty().withInstance(Graph.INSTANCE, StaticType.of(Schema.of(root)));
  }
}
