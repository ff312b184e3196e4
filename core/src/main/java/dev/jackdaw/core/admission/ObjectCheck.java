package dev.jackdaw.core.admission;

import dev.jackdaw.core.diagnostic.Code;
import dev.jackdaw.core.diagnostic.Diagnostic;
import dev.jackdaw.core.diagnostic.Findings;
import dev.jackdaw.core.document.FieldPath;
import dev.jackdaw.core.schema.Defaults;
import dev.jackdaw.core.schema.KindSchema;
import dev.jackdaw.core.schema.Schema;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * The API server's answer to creating a custom resource with strict field validation.
 *
 * @param stored the object with its defaults, and without {@code status}, which a create ignores
 */
public record ObjectCheck(JsonNode stored, List<Diagnostic> errors) {
  public static ObjectCheck of(JsonNode object, KindSchema kind) {
    var findings = new Findings();
    var report = new ErrorCollector(findings, FieldPath.ROOT, "the " + kind.type().kind().kind());
    UnknownFields.check(object, kind.schema(), FieldPath.ROOT, report);

    JsonNode stored = object.deepCopy();
    if (!Defaults.apply(stored, kind.schema())) {
      String predicate = "takes more defaults than the limit of " + Defaults.MAX_VALUES + " values";
      report.value(Code.LIMIT_EXCEEDED, FieldPath.ROOT, predicate);
      return new ObjectCheck(object, findings.errors());
    }
    if (stored instanceof ObjectNode fields) {
      fields.remove("status");
    }
    new MetadataCheck(report).checkObject(stored.path("metadata"), kind.type().namespaced());
    new ValueCheck(report, new ValidationRules()).check(stored, kind.schema(), FieldPath.ROOT);
    GeneratedNameCheck.check(stored, kind.schema(), findings);
    for (String name : stored.propertyNames()) {
      Optional<Schema> field = kind.schema().field(name);
      // The list types of metadata are published, but not enforced.
      if (field.isPresent() && !name.equals("metadata")) {
        DuplicateItems.check(stored.path(name), field.get(), FieldPath.of(name), report);
      }
    }
    return new ObjectCheck(stored, findings.errors());
  }
}
