package dev.jackdaw.core.admission;

import static dev.jackdaw.core.schema.Schemas.LIST_TYPE;

import dev.jackdaw.core.cel.Rule;
import dev.jackdaw.core.crd.InstanceRules;
import dev.jackdaw.core.diagnostic.Code;
import dev.jackdaw.core.diagnostic.Diagnostic;
import dev.jackdaw.core.diagnostic.Findings;
import dev.jackdaw.core.diagnostic.Spelling;
import dev.jackdaw.core.document.FieldPath;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Place;
import dev.jackdaw.core.schema.Schema;
import dev.jackdaw.core.schema.Schemas;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.JsonNode.OverwriteMode;

/**
 * The demands that an API server makes of a CRD's schema, as far as SimpleSchema can break them.
 * Places are within the schema.
 */
public final class SchemaCheck {

  private static final String EMBEDDED = "x-kubernetes-embedded-resource";

  private final Findings findings = new Findings();
  private final ValidationRules rulesOnDefaults = new ValidationRules();
  private final boolean onlyRules;

  private SchemaCheck(boolean onlyRules) {
    this.onlyRules = onlyRules;
  }

  static List<Diagnostic> of(Schema schema) {
    var check = new SchemaCheck(false);
    check.visit(schema, FieldPath.ROOT, Context.ROOT);
    return check.findings.errors();
  }

  /** Only the rules, of a schema that may be any, and that lies at this path. */
  public static List<Diagnostic> ofRules(Schema root, FieldPath at) {
    var check = new SchemaCheck(true);
    JsonNode resource = root.json().deepCopy();
    Stream.concat(Stream.of(resource), resource.findParents(EMBEDDED).stream())
        .forEach(SchemaCheck::addImpliedFields);
    check.visit(Schema.of(resource), at, Context.ROOT);
    return check.findings.errors();
  }

  /** A rule can read these in any resource, though its schema need not declare them. */
  private static void addImpliedFields(JsonNode resource) {
    for (String field :
        List.of(
            "apiVersion", "kind", "metadata/properties/name", "metadata/properties/generateName")) {
      resource.withObject("/properties/" + field, OverwriteMode.ALL, false).put("type", "string");
    }
    resource.withObject("/properties/metadata").put("type", "object");
  }

  /**
   * What lies above a schema.
   *
   * @param hasOldValue false below a list whose items cannot be matched with those before an update
   * @param defaultsChecked false below a map, where the server does not look at defaults
   */
  private record Context(boolean hasOldValue, boolean defaultsChecked) {
    static final Context ROOT = new Context(true, true);
  }

  /** Whether every type in the schema is known. One that is not has been reported. */
  private boolean visit(Schema schema, FieldPath at, Context context) {
    boolean known = !schema.type().isEmpty() || schema.isIntOrString();
    for (String name : schema.propertyNames()) {
      known &= visit(schema.property(name).orElseThrow(), at.key("properties").key(name), context);
    }
    if (schema.additionalProperties().isPresent()) {
      var inMap = new Context(context.hasOldValue(), false);
      known &= visit(schema.additionalProperties().get(), at.key("additionalProperties"), inMap);
    }
    if (schema.items().isPresent()) {
      boolean matched = context.hasOldValue() && schema.listType().equals("map");
      var inList = new Context(matched, context.defaultsChecked());
      known &= visit(schema.items().get(), at.key("items"), inList);
    }
    if (onlyRules) {
      checkRules(schema, at, context);
    } else if (known) {
      checkKeywords(schema, at, context);
    }
    return known;
  }

  private void checkKeywords(Schema schema, FieldPath at, Context context) {
    if (schema.listType().equals("set")) {
      schema.items().ifPresent(items -> checkSet(items, at));
    } else if (schema.listType().equals("map")) {
      schema.items().ifPresent(items -> checkMapList(schema.listMapKeys(), items, at));
    }
    checkRules(schema, at, context);
    if (context.defaultsChecked() && schema.json().has("default")) {
      var report = new ErrorCollector(findings, at.key("default"), "the default");
      JsonNode given = schema.json().path("default");
      UnknownFields.check(given, schema, FieldPath.ROOT, report);
      // As written: the server does not fill in the defaults of its fields first.
      new ValueCheck(report, rulesOnDefaults).check(given, schema, FieldPath.ROOT);
    }
  }

  private void checkRules(Schema schema, FieldPath at, Context context) {
    JsonNode validations = schema.json().path(InstanceRules.KEYWORD);
    for (int i = 0; i < validations.size(); i++) {
      FieldPath path = at.key(InstanceRules.KEYWORD).index(i).key("rule");
      String source = Json.text(validations.path(i).path("rule"));
      Optional<Rule> rule =
          Rule.compile(
              source, InstanceRules.closed(schema.json()), new Place.Value(path), findings);
      if (rule.isPresent() && rule.get().usesOldSelf() && !context.hasOldValue()) {
        refuse(
            path,
            "inside a list, a value can be compared with its old one only if the items have keys",
            Optional.of(
                onlyRules
                    ? "give the list `%s: map` and keys, or put this on the list"
                        .formatted(LIST_TYPE)
                    : "give the list `listType=map` and a `listMapKey`, or put this on the list"));
      }
    }
  }

  private void checkSet(Schema items, FieldPath at) {
    if (items.type().equals("object")) {
      String hint = "use `listType=map` with a `listMapKey` to keep objects unique";
      refuse(at.key(LIST_TYPE), "a list of objects or maps cannot be a set", Optional.of(hint));
    } else if (List.of("set", "map").contains(items.listType())) {
      refuse(at.key(LIST_TYPE), "the lists in a set must be atomic", Optional.empty());
    }
  }

  private void checkMapList(List<String> keys, Schema items, FieldPath at) {
    if (!items.type().equals("object")) {
      String hint = "`listType=set` keeps plain values unique";
      refuse(at.key(LIST_TYPE), "`listType=map` is only for lists of objects", Optional.of(hint));
    } else if (keys.isEmpty()) {
      refuse(at.key(LIST_TYPE), "`listType=map` needs a `listMapKey`", Optional.empty());
    } else {
      for (int i = 0; i < keys.size(); i++) {
        checkMapKey(keys.get(i), items, at.key(Schemas.LIST_MAP_KEYS).index(i));
      }
    }
  }

  private void checkMapKey(String key, Schema items, FieldPath at) {
    Optional<Schema> field = items.property(key);
    if (field.isEmpty()) {
      String message = "the items have no field `%s` to be their key".formatted(key);
      refuse(at, message, Spelling.hint(key, items.propertyNames()));
    } else if (List.of("object", "array").contains(field.get().type())) {
      refuse(
          at, "the key `%s` must be a string, number or boolean".formatted(key), Optional.empty());
    } else if (!field.get().json().has("default")
        && !Json.texts(items.json().path("required")).contains(key)) {
      refuse(
          at,
          "the key `%s` must be present in every item".formatted(key),
          Optional.of("give `%s` the marker `required=true`, or a default".formatted(key)));
    }
  }

  private void refuse(FieldPath at, String message, Optional<String> hint) {
    findings.error(Code.INVALID_CRD, new Place.Value(at), message, hint);
  }
}
