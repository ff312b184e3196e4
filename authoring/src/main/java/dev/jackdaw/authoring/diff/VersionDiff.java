package dev.jackdaw.authoring.diff;

import dev.jackdaw.authoring.report.Words;
import dev.jackdaw.authoring.workspace.KindVersions;
import dev.jackdaw.core.conversion.Converter;
import dev.jackdaw.core.crd.CrdVersions;
import dev.jackdaw.core.crd.VersionChange;
import dev.jackdaw.core.document.FieldPath;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.simulate.FieldChange;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.function.UnaryOperator;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Says what an edit of a kind's versions means for its clients and its instances. */
record VersionDiff(VersionChange change) {
  List<String> consequences() {
    CrdVersions live = change.live();
    CrdVersions wanted = change.wanted();
    var found = new ArrayList<String>();
    if (change.movesHub() && change.hasSeveralVersions()) {
      found.add(
          "every instance is converted from %s and stored as %s, which cannot be undone"
              .formatted(live.hub(), wanted.hub()));
    }
    for (String version : change.noLongerServed()) {
      if (change.hasSeveralVersions()) {
        found.add("clients and files that still use %s stop working".formatted(version));
      }
    }
    if (wanted.needsWebhook() && !live.needsWebhook()) {
      found.add("the kind starts to depend on the controller's conversion webhook");
    }
    return found;
  }

  /** A version that comes or goes is listed without its schema. */
  List<FieldChange> ofPreviousVersions(UnaryOperator<JsonNode> outline) {
    ObjectNode before = Json.object();
    ObjectNode after = Json.object();
    var names = new LinkedHashSet<>(change.live().previous());
    names.addAll(change.wanted().previous());
    for (String name : names) {
      boolean stays =
          change.live().previous().contains(name) && change.wanted().previous().contains(name);
      UnaryOperator<JsonNode> schema = stays ? outline : _ -> Json.object();
      describe(change.live(), name, schema, before);
      describe(change.wanted(), name, schema, after);
    }
    FieldPath at = FieldPath.of("previousVersions");
    return FieldChange.between(before, after).stream()
        .map(field -> new FieldChange(at.resolve(field.path()), field.before(), field.after()))
        .toList();
  }

  private static void describe(
      CrdVersions versions, String name, UnaryOperator<JsonNode> outline, ObjectNode all) {
    if (versions.previous().contains(name)) {
      ObjectNode one =
          Json.fieldsOf(versions.entry(name)).retain("served", "deprecated", "deprecationWarning");
      versions.conversion(name).ifPresent(conversion -> one.set("conversion", conversion));
      all.set(name, one.setAll(Json.fieldsOf(outline.apply(versions.schema(name)))));
    }
  }

  /** Notes whose subject is an instance that is stored as the hub before the edit. */
  List<String> notesOn(ObjectNode stored, KindVersions versions) {
    if (!change.movesHub() || !change.hasSeveralVersions()) {
      return List.of();
    }
    String from = change.live().hub();
    String to = change.wanted().hub();
    String converted = "is converted from %s to %s".formatted(from, to);
    List<String> lost =
        versions
            .notCarried(versions.convert(stored, from).deepCopy().without("status"), to)
            .stream()
            .map(field -> field.path().toString())
            .toList();
    return lost.isEmpty()
        ? List.of(converted)
        : List.of(
            converted,
            "keeps %s only in the annotation %s, since the conversion does not carry that to %s"
                .formatted(Words.some(lost, 5), Converter.DATA, to));
  }
}
