package dev.jackdaw.core.admission;

import static java.util.stream.Collectors.toSet;

import dev.jackdaw.core.definition.Compiler;
import dev.jackdaw.core.diagnostic.Code;
import dev.jackdaw.core.diagnostic.Diagnostic;
import dev.jackdaw.core.diagnostic.Findings;
import dev.jackdaw.core.document.FieldPath;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Place;
import dev.jackdaw.core.schema.ResourceType;
import dev.jackdaw.core.schema.Schema;
import dev.jackdaw.core.simpleschema.Imports;
import dev.jackdaw.core.simpleschema.NameValidation;
import dev.jackdaw.core.simpleschema.Origins;
import dev.jackdaw.core.simpleschema.SimpleSchema;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** What an API server would refuse in a generated CRD, told as mistakes in its definition. */
public final class CrdCheck {
  private static final FieldPath SCHEMA = FieldPath.of("spec", "schema");
  private static final FieldPath PREVIOUS = SCHEMA.key("previousVersions");
  private static final String COLUMNS = "additionalPrinterColumns";
  private static final int MAX_KIND_LENGTH = 59;
  private static final String APPROVAL = "api-approved.kubernetes.io";
  private static final String AUTOMATIC =
      "an object whose fields have defaults gets the default `{}`, which the API server checks"
          + " before it fills them in";
  private static final List<String> COLUMN_TYPES =
      List.of("integer", "number", "string", "boolean", "date");
  private static final List<String> COLUMN_FORMATS =
      List.of("int32", "int64", "float", "double", "byte", "date", "date-time", "password");

  private final Findings findings = new Findings();

  private CrdCheck() {}

  /** Takes any definition, and leaves to the compiler what the compiler reports. */
  public static List<Diagnostic> of(JsonNode definition, Imports imports) {
    var check = new CrdCheck();
    JsonNode schema = SCHEMA.in(definition);
    Compiler.typeDeclaredBy(definition).ifPresent(type -> check.checkNames(type, schema));
    new MetadataCheck(new ErrorCollector(check.findings, SCHEMA, "the CRD"))
        .checkLabelsAndAnnotations(schema.path("metadata"));
    check.checkVersion(schema, SCHEMA, imports);
    for (int i = 0; i < PREVIOUS.in(definition).size(); i++) {
      check.checkVersion(PREVIOUS.index(i).in(definition), PREVIOUS.index(i), imports);
    }
    NameValidation.toOpenApi(schema, new Findings()).ifPresent(check::checkNameRules);
    return check.findings.errors();
  }

  private void checkVersion(JsonNode version, FieldPath at, Imports imports) {
    for (int i = 0; i < version.path(COLUMNS).size(); i++) {
      checkColumn(version.path(COLUMNS).path(i), at.key(COLUMNS).index(i));
    }
    checkFields(version, at, imports);
  }

  private void checkFields(JsonNode schema, FieldPath at, Imports imports) {
    var reported = new Findings();
    JsonNode spec = SimpleSchema.toOpenApi(schema, at, imports, reported);
    if (reported.errors().stream().anyMatch(error -> error.code() == Code.LIMIT_EXCEEDED)) {
      return;
    }
    Set<FieldPath> broken = reported.errors().stream().map(e -> e.at().path()).collect(toSet());
    var origins = new Origins(schema, at);
    for (Diagnostic found : SchemaCheck.of(Schema.of(spec))) {
      Place origin = origins.of(found.at(), spec);
      if (!broken.contains(origin.path())) {
        boolean isAutomatic =
            origin instanceof Place.Key
                && found.at().path().steps().contains(new FieldPath.Key("default"));
        Optional<String> hint = isAutomatic ? Optional.of(AUTOMATIC) : found.hint();
        findings.error(found.code(), origin, found.message(), hint);
      }
    }
  }

  private void checkNameRules(JsonNode name) {
    for (Diagnostic found : SchemaCheck.of(Schema.of(name))) {
      findings.error(
          found.code(), new Place.Value(NameValidation.PATH), found.message(), found.hint());
    }
  }

  private void checkNames(ResourceType type, JsonNode schema) {
    if (type.kind().kind().length() > MAX_KIND_LENGTH) {
      refuse(
          SCHEMA.key("kind"),
          "a kind must have at most %d characters, to leave room for `List`"
              .formatted(MAX_KIND_LENGTH));
    }
    String group = type.kind().group();
    FieldPath at = SCHEMA.key("group");
    String approval = Json.text(schema.path("metadata").path("annotations").path(APPROVAL));
    if (!StringFormat.DNS_SUBDOMAIN.accepts(group)) {
      refuse(at, "a group must be " + StringFormat.DNS_SUBDOMAIN.description());
    } else if (!group.contains(".")) {
      refuse(
          at,
          "a group must be a domain with a dot in it, such as `%s.example.com`".formatted(group));
    } else if (!StringFormat.DNS_SUBDOMAIN.accepts(type.resource())) {
      refuse(at, "the plural and the group together must have at most 253 characters");
    } else if (Stream.of(".k8s.io", ".kubernetes.io").anyMatch(("." + group)::endsWith)
        && !approval.matches("(?s)unapproved.*|[A-Za-z][-+.A-Za-z0-9]*://[^/ ]+.*")) {
      findings.error(
          Code.INVALID_CRD,
          new Place.Value(at),
          "the group `%s` is reserved for the Kubernetes project".formatted(group),
          "use a domain of your own, or give the URL of the approval in the annotation `%s`"
              .formatted(APPROVAL));
    }
  }

  /** A key that is absent or no string is a mistake in the definition's own shape. */
  private void checkColumn(JsonNode column, FieldPath at) {
    if (column.path("name").isString() && Json.text(column.path("name")).isEmpty()) {
      refuse(at.key("name"), "a column's name cannot be empty");
    }
    if (column.path("type").isString() && !COLUMN_TYPES.contains(Json.text(column.path("type")))) {
      refuse(at.key("type"), "a column's type must be one of " + String.join(", ", COLUMN_TYPES));
    }
    String format = Json.text(column.path("format"));
    if (!format.isEmpty() && !COLUMN_FORMATS.contains(format)) {
      refuse(
          at.key("format"),
          "a column's format must be one of " + String.join(", ", COLUMN_FORMATS));
    }
    if (column.path("jsonPath").isString() && !Json.text(column.path("jsonPath")).startsWith(".")) {
      refuse(at.key("jsonPath"), "a column's path must start with a dot, as in `.spec.size`");
    }
  }

  private void refuse(FieldPath at, String message) {
    findings.error(Code.INVALID_CRD, new Place.Value(at), message);
  }
}
