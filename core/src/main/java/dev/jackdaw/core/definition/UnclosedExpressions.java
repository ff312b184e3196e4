package dev.jackdaw.core.definition;

import dev.jackdaw.core.cel.CelSource;
import dev.jackdaw.core.diagnostic.Findings;
import dev.jackdaw.core.diagnostic.KroFeature;
import dev.jackdaw.core.document.FieldPath;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Place;
import java.util.function.Consumer;
import tools.jackson.databind.JsonNode;

/** Finds each opening of an expression that never closes, and so is text. */
public final class UnclosedExpressions {
  private UnclosedExpressions() {}

  /** Gives the first in each string of a value that lies at this path. */
  public static void forEachIn(JsonNode value, FieldPath path, Consumer<Place> found) {
    CelSource.unclosedIn(Json.text(value))
        .ifPresent(offset -> found.accept(new Place.Within(path, offset, offset + 2)));
    value.forEachEntry((key, entry) -> forEachIn(entry, path.key(key), found));
    for (int i = 0; value.isArray() && i < value.size(); i++) {
      forEachIn(value.path(i), path.index(i), found);
    }
  }

  private static Consumer<Place> noteIn(Findings findings) {
    return at ->
        findings.kroRefusesWithout(
            KroFeature.UNCLOSED_EXPRESSION_AS_TEXT, at, "kro refuses a `${` that never closes");
  }

  static void check(DefinitionSpec.Resource resource, Findings findings) {
    forEachIn(resource.manifest(), resource.manifestPath(), noteIn(findings));
  }

  static void check(DefinitionSpec definition, Findings findings) {
    definition.resources().forEach(resource -> check(resource, findings));
    forEachIn(
        definition.schema().path("status"), DefinitionSpec.SCHEMA.key("status"), noteIn(findings));
  }
}
