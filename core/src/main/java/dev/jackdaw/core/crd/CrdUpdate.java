package dev.jackdaw.core.crd;

import dev.jackdaw.core.document.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * What it takes to bring a live CRD to the wanted one. Each version is compared with the live one
 * of its name, and {@link KeptFields} are left out. {@link VersionChange} has the refusals that no
 * annotation overrides.
 *
 * @param spec the spec to store
 * @param differs whether the live spec is another, defaults of the API server aside
 * @param breaking the changes that kro also refuses without {@link #ALLOW_BREAKING}
 * @param tightening changes that can invalidate stored instances, and that kro does not see
 */
public record CrdUpdate(
    ObjectNode spec, boolean differs, List<String> breaking, List<String> tightening) {
  /** The annotation on a definition that allows breaking changes. */
  public static final String ALLOW_BREAKING = "kro.run/allow-breaking-changes";

  /** It covers the tightenings too, so that it is the same whether or not the spec is new. */
  public Consent consent() {
    return Consent.to(
        Json.text(spec.at("/names/plural")) + "." + Json.text(spec.path("group")),
        needingAnnotation(true));
  }

  /**
   * The changes that are refused without {@link #ALLOW_BREAKING}. kro does not notice a tightening,
   * so a spec that already has a revision must not be refused for one.
   */
  public List<String> needingAnnotation(boolean isNewSpec) {
    return isNewSpec ? Stream.concat(breaking.stream(), tightening.stream()).toList() : breaking;
  }

  public static CrdUpdate plan(JsonNode liveCrd, ObjectNode wantedCrd) {
    return plan(liveCrd, wantedCrd, CrdComparison.STANDARD);
  }

  public static CrdUpdate plan(JsonNode liveCrd, ObjectNode wantedCrd, CrdComparison comparison) {
    JsonNode live =
        (KeptFields.areIn(liveCrd) ? KeptFields.without(liveCrd) : liveCrd).path("spec");
    var spec = (ObjectNode) wantedCrd.path("spec").deepCopy();
    var change = VersionChange.of(liveCrd, Json.object().set("spec", spec));
    for (String version : change.wanted().names()) {
      String counterpart = change.live().names().contains(version) ? version : change.live().hub();
      keepLiveTypes(
          change.live().schema(counterpart).at("/properties/status"),
          change.wanted().schema(version).at("/properties/status"));
    }

    var breaking = new ArrayList<String>();
    if (change.movesHub() && !change.hasSeveralVersions()) {
      breaking.add(
          "the version changed from %s to %s".formatted(versionName(live), versionName(spec)));
    }
    SchemaChanges changes = change.ofPreviousVersions(comparison);
    if (!change.movesHub() || !change.hasSeveralVersions()) {
      SchemaChanges ofHub =
          SchemaChanges.between(rootSchema(live), rootSchema(spec)).judgedBy(comparison);
      changes.breaking().addAll(0, ofHub.breaking());
      changes.tightening().addAll(0, ofHub.tightening());
    }
    breaking.addAll(changes.breaking());
    boolean differs =
        Stream.of("group", "names", "scope", "versions")
            .anyMatch(key -> !Json.same(live.path(key), spec.path(key)));
    return new CrdUpdate(spec, differs, List.copyOf(breaking), List.copyOf(changes.tightening()));
  }

  /** Where kro chose another type, its choice stands: changing it would be breaking. */
  private static void keepLiveTypes(JsonNode live, JsonNode wanted) {
    if (!(live instanceof ObjectNode stored && wanted instanceof ObjectNode schema)) {
      return;
    }
    if (StatusSchema.departsFromKro(schema) && !stored.path("type").equals(schema.path("type"))) {
      schema.removeAll().setAll(stored.deepCopy());
      return;
    }
    keepLiveTypes(stored.path("items"), schema.path("items"));
    keepLiveTypes(stored.path("additionalProperties"), schema.path("additionalProperties"));
    schema
        .path("properties")
        .forEachEntry((name, field) -> keepLiveTypes(stored.path("properties").path(name), field));
  }

  private static String versionName(JsonNode spec) {
    return Json.text(spec.path("versions").path(0).path("name"));
  }

  private static JsonNode rootSchema(JsonNode spec) {
    return spec.path("versions").path(0).path("schema").path("openAPIV3Schema");
  }
}
