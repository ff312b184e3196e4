package dev.jackdaw.core.definition;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.jackdaw.core.cel.CelSource;
import dev.jackdaw.core.conversion.ConversionCheck;
import dev.jackdaw.core.crd.CrdVersions;
import dev.jackdaw.core.crd.StatusSchema;
import dev.jackdaw.core.diagnostic.Code;
import dev.jackdaw.core.diagnostic.Findings;
import dev.jackdaw.core.document.FieldPath;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Place;
import dev.jackdaw.core.schema.ApiVersions;
import dev.jackdaw.core.simpleschema.Imports;
import dev.jackdaw.core.simpleschema.SimpleSchema;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Checks {@code schema.previousVersions}, and adds those versions to the CRD. */
record PreviousVersions(
    DefinitionSpec definition, Imports imports, CompileBudget compileBudget, Findings findings) {
  static final String FIELD = "previousVersions";
  static final FieldPath PATH = DefinitionSpec.SCHEMA.key(FIELD);

  private static final int MAX_VERSIONS = 8;
  private static final int MAX_WARNING_BYTES = 256;

  /** They go into an annotation of the CRD. */
  private static final int MAX_CONVERSION_KIBIBYTES = 64;

  private static final Shape MAPPING =
      new Shape.Fields().optional(Shape.Plain.FREE_FORM, "spec", "status");

  static Shape shape(Shape rule, Shape column) {
    return new Shape.ListOf(
        new Shape.Fields()
            .required(Shape.Plain.STRING, "apiVersion")
            .optional(Shape.Plain.BOOLEAN, "served", "deprecated")
            .optional(Shape.Plain.STRING, "deprecationWarning")
            .optional(Shape.Plain.FREE_FORM, "spec", "types", "status")
            .optional(new Shape.ListOf(rule), Validations.FIELD)
            .optional(new Shape.ListOf(column), "additionalPrinterColumns")
            .optional(
                new Shape.Fields()
                    .optional(MAPPING, ConversionCheck.TO_HUB, ConversionCheck.FROM_HUB)
                    .optional(new Shape.ListOf(Shape.Plain.STRING), ConversionCheck.DROPPED),
                ConversionCheck.FIELD));
  }

  /**
   * The CRD with each version that is sound.
   *
   * @param isHubSound false if mistakes have left a part of the hub's schema open
   */
  ObjectNode addTo(ObjectNode crd, boolean isHubSound) {
    JsonNode declared = definition.schema().path(FIELD);
    if (declared.isEmpty() || !isWithinLimits(declared)) {
      return crd;
    }
    var hub = new CrdVersions(crd);
    var names = new HashSet<String>();
    var sound = new LinkedHashMap<FieldPath, CrdVersions.Previous>();
    for (int i = 0; i < declared.size(); i++) {
      FieldPath at = PATH.index(i);
      checkName(declared.path(i), at, hub.hub(), names);
      checkWarning(declared.path(i), at);
      CrdVersions.Previous version = expand(declared.path(i), at, hub);
      if (isSound(at)) {
        sound.put(at, version);
      }
    }
    ObjectNode all = CrdVersions.with(List.copyOf(sound.values()), crd);
    if (isHubSound) {
      sound.forEach(
          (at, version) ->
              ConversionCheck.check(
                  new CrdVersions(all),
                  Json.text(version.declared().path("apiVersion")),
                  at,
                  compileBudget::admits,
                  findings));
    }
    return all;
  }

  private boolean isWithinLimits(JsonNode declared) {
    long bytes =
        declared
            .valueStream()
            .mapToLong(one -> one.path(ConversionCheck.FIELD).toString().getBytes(UTF_8).length)
            .sum();
    if (declared.size() <= MAX_VERSIONS && bytes <= MAX_CONVERSION_KIBIBYTES << 10) {
      return true;
    }
    findings.error(
        Code.LIMIT_EXCEEDED,
        new Place.Key(PATH),
        "a kind may have at most %d previous versions, with %d KiB of conversions in all"
            .formatted(MAX_VERSIONS, MAX_CONVERSION_KIBIBYTES));
    return false;
  }

  private boolean isSound(FieldPath at) {
    return findings.errors().stream().noneMatch(error -> error.at().path().startsWith(at));
  }

  private void checkName(JsonNode version, FieldPath at, String hub, Set<String> earlier) {
    String name = version.path("apiVersion").stringValue(null);
    var place = new Place.Value(at.key("apiVersion"));
    if (name == null) {
      return;
    }
    if (!Admission.VERSION.matcher(name).matches()) {
      findings.error(
          Code.INVALID_VALUE, place, "`apiVersion` must be a bare version, such as v1 or v1alpha1");
    } else if (!earlier.add(name)) {
      findings.error(Code.INVALID_VALUE, place, "%s is listed twice".formatted(name));
    } else if (!ApiVersions.isNewer(hub, name)) {
      findings.error(
          Code.INVALID_VALUE,
          place,
          "a previous version must be older than %s, and %s is not".formatted(hub, name),
          "Kubernetes ranks every alpha below every beta, and every beta below every stable version");
    }
  }

  private void checkWarning(JsonNode version, FieldPath at) {
    String warning = Json.text(version.path("deprecationWarning"));
    var place = new Place.Value(at.key("deprecationWarning"));
    if (warning.getBytes(UTF_8).length > MAX_WARNING_BYTES
        || warning.chars().anyMatch(Character::isISOControl)) {
      findings.error(
          Code.INVALID_VALUE,
          place,
          "a warning must be one line of at most %d bytes".formatted(MAX_WARNING_BYTES));
    } else if (!warning.isEmpty() && !version.path("deprecated").booleanValue(false)) {
      findings.error(
          Code.INVALID_VALUE,
          place,
          "only a deprecated version can have a warning",
          "add `deprecated: true`");
    }
  }

  private CrdVersions.Previous expand(JsonNode version, FieldPath at, CrdVersions hub) {
    ObjectNode spec = SimpleSchema.toOpenApi(version, at, imports, findings);
    JsonNode status =
        version.has("status")
            ? statusOf(version, at)
            : hub.schema(hub.hub()).at("/properties/status");
    ArrayNode rules = isSound(at) ? rulesOf(version, at, spec, hub.hub()) : Json.array();
    return new CrdVersions.Previous(version, spec, status, rules);
  }

  private JsonNode statusOf(JsonNode version, FieldPath at) {
    ObjectNode fields = Json.fieldsOf(version.path("status")).without("conditions");
    if (reportsExpressions(fields, at.key("status"))) {
      return StatusSchema.of(Map.of());
    }
    ObjectNode declared = Json.fieldsOf(version).set("status", fields);
    var properties = new LinkedHashMap<String, JsonNode>();
    SimpleSchema.toOpenApi(declared, "status", at, imports, findings)
        .path("properties")
        .forEachEntry(properties::put);
    return StatusSchema.of(properties);
  }

  private boolean reportsExpressions(JsonNode value, FieldPath at) {
    boolean found = CelSource.hasExpression(Json.text(value));
    if (found) {
      findings.error(
          Code.MISPLACED_EXPRESSION,
          new Place.Value(at),
          "the status of a previous version declares types, not expressions",
          "write the field's type, such as `string`. Its value comes from the newest version");
    }
    for (var entry : value.properties()) {
      found |= reportsExpressions(entry.getValue(), at.key(entry.getKey()));
    }
    return found;
  }

  /** The API server runs only the rules of the version that a client writes. */
  private ArrayNode rulesOf(JsonNode version, FieldPath at, JsonNode spec, String hub) {
    if (version.has(Validations.FIELD)) {
      return Validations.check(version, at, spec, compileBudget, findings);
    }
    var trial = new Findings();
    ArrayNode inherited =
        Validations.check(definition.schema(), DefinitionSpec.SCHEMA, spec, compileBudget, trial);
    if (!trial.hasErrors()) {
      return inherited;
    }
    if (version.path("served").booleanValue(true)
        && isSound(DefinitionSpec.SCHEMA.key(Validations.FIELD))) {
      findings.error(
          Code.MISSING_FIELD,
          new Place.Key(at),
          "the validations of %s do not fit this version, so its clients would escape them"
              .formatted(hub),
          "give it `validations` of its own, or an empty list");
    }
    return Json.array();
  }
}
