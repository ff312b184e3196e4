package dev.jackdaw.core.definition;

import static dev.jackdaw.core.definition.Shape.Plain.FREE_FORM;
import static dev.jackdaw.core.definition.Shape.Plain.INTEGER;
import static dev.jackdaw.core.definition.Shape.Plain.STRING;

import dev.jackdaw.core.definition.Shape.Fields;
import dev.jackdaw.core.definition.Shape.ListOf;
import dev.jackdaw.core.definition.Shape.MapOf;
import dev.jackdaw.core.diagnostic.Code;
import dev.jackdaw.core.diagnostic.Findings;
import dev.jackdaw.core.diagnostic.Spelling;
import dev.jackdaw.core.document.FieldPath;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Place;
import dev.jackdaw.core.schema.DnsNames;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;

/** The first pass: what an API server checks when a definition is applied. */
final class Admission {
  static final Pattern KIND = Pattern.compile("[A-Z][a-zA-Z0-9]{0,62}");
  static final Pattern VERSION = Pattern.compile("v[0-9]+(alpha[0-9]+|beta[0-9]+)?");

  private static final List<String> SCOPES = List.of("Namespaced", "Cluster");
  private static final int MAX_ALIASES = 32;
  private static final String LABEL =
      "at most 63 lower-case letters, digits and inner hyphens, starting with a letter";

  static final Shape STRINGS = new ListOf(STRING);
  static final Shape STRING_MAP = new MapOf(STRING);

  private static final Shape COLUMN =
      new Fields()
          .required(STRING, "name", "type", "jsonPath")
          .optional(STRING, "format", "description")
          .optional(INTEGER, "priority");

  private static final Shape RULE =
      new Fields().required(STRING, "rule").optional(STRING, "message");

  private static final Shape CRD_METADATA =
      new Fields()
          .optional(STRING_MAP, "labels", "annotations")
          .optional(new Fields().optional(STRING, "name"), "validation");

  private static final Shape SCHEMA =
      new Fields()
          .required(STRING, "kind", "apiVersion")
          .optional(STRING, "group", "scope", DefinitionSpec.PLURAL)
          .optional(FREE_FORM, "spec", "types", "status")
          .optional(new ListOf(COLUMN), "additionalPrinterColumns")
          .optional(STRINGS, "shortNames", "categories")
          .optional(new ListOf(RULE), Validations.FIELD)
          .optional(PreviousVersions.shape(RULE, COLUMN), PreviousVersions.FIELD)
          .optional(CRD_METADATA, "metadata");

  static final Shape TARGET =
      new Fields()
          .choice(STRING, "name")
          .choice(Selectors.SHAPE, "selector")
          .optional(STRING, "namespace");

  private static final Shape EXTERNAL_REF =
      new Fields()
          .required(STRING, "apiVersion", "kind")
          .required(TARGET, "metadata")
          .optional(Shape.Plain.BOOLEAN, DefinitionSpec.OPTIONAL);

  private static final Shape RESOURCE =
      new Fields()
          .required(STRING, "id")
          .choice(FREE_FORM, "template")
          .choice(EXTERNAL_REF, "externalRef")
          .choice(FREE_FORM, DefCheck.FIELD)
          .optional(STRINGS, "readyWhen", "includeWhen", DefinitionSpec.DEPENDS_ON)
          .optional(STRING, HealthFields.READINESS)
          .optional(HealthFields.RULES, HealthFields.FAIL_WHEN)
          .optional(new ListOf(STRING_MAP), "forEach")
          .optional(GenerateCheck.SHAPE, GenerateCheck.FIELD)
          .optional(Shape.Plain.BOOLEAN, DeferredSchemas.FIELD)
          .optional(STRING, ResourcePolicies.ADOPTION, ResourcePolicies.UPDATE)
          .optional(STRING, ResourcePolicies.DELETION, ResourcePolicies.PRUNE)
          .optional(STRINGS, ResourcePolicies.IGNORED);

  private static final Shape SPEC =
      new Fields()
          .required(SCHEMA, "schema")
          .optional(new ListOf(RESOURCE), "resources")
          .optional(STRING, AccountFields.NAME, AccountFields.NAMESPACE)
          .optional(RolloutPolicy.SHAPE, RolloutPolicy.FIELD);

  private Admission() {}

  /** The definition's spec, in which whatever is present has the right JSON type. */
  static JsonNode admit(JsonNode rgd, Findings findings) {
    if (!rgd.hasNonNull("spec")) {
      findings.error(Code.MISSING_FIELD, new Place.Value(FieldPath.ROOT), "`spec` is required");
      return Json.object();
    }
    JsonNode spec = SPEC.admit(rgd.path("spec"), FieldPath.of("spec"), findings);
    JsonNode schema = spec.path("schema");
    checkVersion(schema.path("apiVersion"), findings);
    checkScope(schema.path("scope"), findings);
    checkPlural(schema.path(DefinitionSpec.PLURAL), findings);
    checkAliases("shortNames", schema, findings);
    checkAliases("categories", schema, findings);
    for (int i = 0; i < spec.path("resources").size(); i++) {
      FieldPath resource = DefinitionSpec.RESOURCES.index(i);
      checkResource(resource.in(rgd), resource, "externalRef", findings);
    }
    return spec;
  }

  private static void checkVersion(JsonNode version, Findings findings) {
    if (version.isString() && !VERSION.matcher(version.stringValue()).matches()) {
      findings.error(
          Code.INVALID_VALUE,
          new Place.Value(DefinitionSpec.SCHEMA.key("apiVersion")),
          "`apiVersion` must be a bare version, such as v1 or v1alpha1",
          version.stringValue().contains("/")
              ? Optional.of("the group goes in `group`")
              : Optional.empty());
    }
  }

  private static void checkScope(JsonNode scope, Findings findings) {
    if (scope.isString() && !SCOPES.contains(scope.stringValue())) {
      findings.error(
          Code.INVALID_VALUE,
          new Place.Value(DefinitionSpec.SCHEMA.key("scope")),
          "`scope` must be Namespaced or Cluster",
          Spelling.hint(scope.stringValue(), SCOPES));
    }
  }

  private static void checkPlural(JsonNode plural, Findings findings) {
    if (plural.isString() && !DnsNames.isStrictLabel(plural.stringValue())) {
      var at = new Place.Value(DefinitionSpec.SCHEMA.key(DefinitionSpec.PLURAL));
      findings.error(Code.INVALID_NAME, at, "`plural` must be " + LABEL);
    }
  }

  private static void checkAliases(String key, JsonNode schema, Findings findings) {
    FieldPath path = DefinitionSpec.SCHEMA.key(key);
    JsonNode aliases = schema.path(key);
    if (aliases.size() > MAX_ALIASES) {
      String message = "`%s` may have at most %d items".formatted(key, MAX_ALIASES);
      findings.error(Code.INVALID_VALUE, new Place.Key(path), message);
    }
    var seen = new HashSet<String>();
    for (DefinitionSpec.Entry alias : DefinitionSpec.Entry.allOf(aliases, path)) {
      var at = new Place.Value(alias.path());
      if (!DnsNames.isStrictLabel(alias.text())) {
        findings.error(Code.INVALID_NAME, at, "`%s` must be %s".formatted(alias.text(), LABEL));
      } else if (!seen.add(alias.text())) {
        findings.error(Code.INVALID_NAME, at, "`%s` is listed twice".formatted(alias.text()));
      }
    }
  }

  /** Reads the resource as written, so that a part that was refused does not count as absent. */
  static void checkResource(
      JsonNode resource, FieldPath path, String reference, Findings findings) {
    for (int i = 0; i < resource.path("forEach").size(); i++) {
      JsonNode dimension = resource.path("forEach").path(i);
      if (dimension.isObject() && dimension.valueStream().filter(v -> !v.isNull()).count() != 1) {
        findings.error(
            Code.INVALID_VALUE,
            new Place.Value(path.key("forEach").index(i)),
            "a `forEach` item must have exactly one entry",
            "write each as its own item: `- name: ${list}`");
      }
    }
    GenerateCheck.checkWritten(resource, path, findings);
    JsonNode name = resource.path(reference).path("metadata").path("name");
    if (name.isString() && name.stringValue().isEmpty()) {
      var at = new Place.Value(path.key(reference).key("metadata").key("name"));
      findings.error(Code.INVALID_VALUE, at, "`name` must not be empty");
    }
  }
}
