package dev.jackdaw.authoring.lint;

import dev.jackdaw.authoring.report.Words;
import dev.jackdaw.authoring.workspace.KindVersions;
import dev.jackdaw.core.diagnostic.Code;
import dev.jackdaw.core.document.FieldPath;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Place;
import dev.jackdaw.core.schema.Schema;
import java.util.ArrayList;
import java.util.List;
import tools.jackson.databind.JsonNode;

/** Warns of a previous version through which a write drops the fields that it lacks. */
record VersionRules(LintContext context) {
  private static final FieldPath PREVIOUS = FieldPath.of("spec", "schema", "previousVersions");

  void check() {
    KindVersions versions = context.api().versions();
    if (versions.crd().needsWebhook()) {
      return;
    }
    JsonNode declared = PREVIOUS.in(context.api().definition());
    for (int i = 0; i < declared.size(); i++) {
      FieldPath at = PREVIOUS.index(i).key("apiVersion");
      String version = Json.text(at.in(context.api().definition()));
      var dropped = new ArrayList<String>();
      findMissing("spec", specOf(versions.crd().hub()), specOf(version), dropped);
      if (versions.crd().isServed(version) && !dropped.isEmpty()) {
        context.warn(
            Code.LOSSY_VERSION,
            "",
            new Place.Value(at),
            "replacing an instance through %s drops %s, which that version lacks"
                .formatted(version, Words.some(dropped, 5)),
            "add `conversion: {}` to this version, so that the controller's webhook keeps those values, or set `served: false`");
      }
    }
  }

  private Schema specOf(String version) {
    return Schema.of(context.api().versions().crd().schema(version).at("/properties/spec"));
  }

  private static void findMissing(String path, Schema hub, Schema old, List<String> missing) {
    for (String name : hub.propertyNames()) {
      String field = path + "." + name;
      if (old.field(name).isPresent()) {
        findMissing(field, hub.field(name).orElseThrow(), old.field(name).get(), missing);
      } else if (!old.preservesUnknownFields() && !old.allowsAnyKey()) {
        missing.add("`" + field + "`");
      }
    }
    if (hub.items().isPresent() && old.items().isPresent()) {
      findMissing(path + "[*]", hub.items().get(), old.items().get(), missing);
    }
    if (hub.additionalProperties().isPresent() && old.additionalProperties().isPresent()) {
      findMissing(
          path + ".*", hub.additionalProperties().get(), old.additionalProperties().get(), missing);
    }
  }
}
