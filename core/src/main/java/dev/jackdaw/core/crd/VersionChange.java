package dev.jackdaw.core.crd;

import dev.jackdaw.core.schema.ApiVersions;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** What an edit does to the versions of a live CRD, and whether it may. */
public record VersionChange(CrdVersions live, CrdVersions wanted) {
  public static VersionChange of(JsonNode liveCrd, JsonNode wantedCrd) {
    return new VersionChange(new CrdVersions(liveCrd), new CrdVersions(wantedCrd));
  }

  /**
   * Why an edit is refused, whatever the definition's annotations say.
   *
   * @param reason that of the definition's condition
   * @param isPending whether the controller is at work to lift it
   */
  public record Refusal(String reason, String message, boolean isPending) {
    /** For a cause that has nothing to do with versions. */
    public static Refusal failed(String message) {
      return new Refusal("Failed", message, false);
    }

    public static Refusal retiring(String version) {
      return new Refusal(
          "VersionRemovalBlocked",
          "%s is no longer served, and will be removed once every instance has been rewritten"
              .formatted(version),
          true);
    }

    public static Refusal removalBlocked(String version, String why) {
      return new Refusal(
          "VersionRemovalBlocked",
          "%s cannot be retired yet, because %s".formatted(version, why),
          false);
    }
  }

  public boolean movesHub() {
    return !live.hub().equals(wanted.hub());
  }

  /** False for a kind that has one version before and after, though it may be another. */
  public boolean hasSeveralVersions() {
    return live.names().size() > 1 || wanted.names().size() > 1;
  }

  public List<String> removed() {
    return live.names().stream().filter(version -> !wanted.names().contains(version)).toList();
  }

  public boolean movesBack() {
    return ApiVersions.isNewer(live.hub(), wanted.hub());
  }

  /** The versions that clients can use now, and could not afterwards. */
  public List<String> noLongerServed() {
    return live.names().stream()
        .filter(one -> live.isServed(one) && !wanted.isServed(one))
        .toList();
  }

  /** Whether a previous version would break what is served under its name. */
  public boolean breaksPreviousVersion(CrdComparison comparison) {
    return !ofPreviousVersions(comparison).breaking().isEmpty();
  }

  /** As far as the CRD can tell. The controller also waits for the revisions that are in use. */
  public Optional<Refusal> refusal() {
    if (!hasSeveralVersions()) {
      return Optional.empty();
    }
    if (movesBack()) {
      return Optional.of(
          new Refusal(
              "VersionMovedBack",
              "instances are stored as %s, and the version cannot go back to %s. To return to an older graph, undo its rollout or pin its revision"
                  .formatted(live.hub(), wanted.hub()),
              false));
    }
    return removed().stream()
        .filter(live::isStored)
        .findFirst()
        .map(
            version ->
                live.isServed(version)
                    ? Refusal.removalBlocked(version, "instances may still be stored as it")
                    : Refusal.retiring(version));
  }

  /** How each previous version differs from what is served under its name now. */
  SchemaChanges ofPreviousVersions(CrdComparison comparison) {
    var all = new SchemaChanges(new ArrayList<>(), new ArrayList<>(), List.of());
    for (String version : wanted.previous()) {
      if (live.isStored(version) || (live.isServed(version) && wanted.isServed(version))) {
        SchemaChanges changes =
            SchemaChanges.between(asDeclared(live, version), asDeclared(wanted, version))
                .judgedBy(comparison);
        changes.breaking().forEach(change -> all.breaking().add(in(version, change)));
        changes.tightening().forEach(change -> all.tightening().add(in(version, change)));
      }
    }
    return all;
  }

  private static String in(String version, String change) {
    return "in %s, %s".formatted(version, change);
  }

  /** Fields that are kept for older revisions stay in, since they hold values too. */
  private static JsonNode asDeclared(CrdVersions versions, String version) {
    JsonNode schema = versions.schema(version).deepCopy();
    if (schema.path("properties") instanceof ObjectNode fields) {
      fields.remove(CrdVersions.OWN_FIELDS);
    }
    if (schema.path(InstanceRules.KEYWORD) instanceof ArrayNode rules) {
      rules.removeIf(CrdVersions::isOwnRule);
    }
    return schema;
  }

  /** What would break clients if one version's objects were taken for another's, unconverted. */
  public static List<String> breakingStep(JsonNode previousSchema, JsonNode hubSchema) {
    return SchemaChanges.between(previousSchema, hubSchema).breaking();
  }
}
