package dev.jackdaw.crossplane.model;

import static java.util.stream.Collectors.joining;

import dev.jackdaw.core.document.GoYaml;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.prune.Approvals;
import dev.jackdaw.core.schema.ApiKind;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.ObjectWriter;
import tools.jackson.databind.cfg.JsonNodeFeature;
import tools.jackson.databind.node.ObjectNode;

/** A Composition, or one of its revisions. */
public record Composition(JsonNode object) {
  public static final String NAME_LABEL = "crossplane.io/composition-name";

  /** The condition of a revision that says whether its functions can compose. */
  public static final String VALID = "ValidPipeline";

  private static final String HASH_LABEL = "crossplane.io/composition-hash";
  private static final String CONTENT_HASH = "jackdaw.dev/content-hash";
  private static final int LONGEST_LABEL = 63;
  private static final String LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration";
  private static final ObjectWriter IN_KEY_ORDER =
      Json.mapper().writer().with(JsonNodeFeature.WRITE_PROPERTIES_SORTED);

  public String name() {
    return Metadata.of(object).name();
  }

  public ApiKind composes() {
    return ApiKind.of(object.at("/spec/compositeTypeRef"));
  }

  public List<JsonNode> steps() {
    return object.at("/spec/pipeline").valueStream().toList();
  }

  public static String functionOf(JsonNode step) {
    return Json.text(step.at("/functionRef/name"));
  }

  /** 0 for a Composition itself. */
  public long revision() {
    return object.at("/spec/revision").asLong(0);
  }

  /**
   * Identifies what it runs. A file, the Composition that it becomes and each revision of that have
   * the same one, whatever their labels and annotations.
   */
  public String pipelineHash() {
    return Sha256.hex(
        composes() + "\n" + IN_KEY_ORDER.writeValueAsString(object.at("/spec/pipeline")));
  }

  /**
   * Identifies what it runs, and on which version of the XR. A conversion changes the XR's spec,
   * which must not pass for its editor's request.
   */
  public String pipelineHashFor(Xr xr) {
    ApiKind given = ApiKind.of(xr.object());
    return given.equals(composes()) ? pipelineHash() : Sha256.hex(pipelineHash() + "\n" + given);
  }

  public boolean hasLabels(JsonNode wanted) {
    return wanted
        .propertyStream()
        .allMatch(
            label -> label.getValue().equals(Metadata.of(object).labels().path(label.getKey())));
  }

  /** A revision that was restored from a backup has no controller. */
  public boolean owns(Composition revision) {
    Metadata other = Metadata.of(revision.object);
    return other.label(NAME_LABEL).equals(name())
        && (Owners.controls(object, revision.object) || other.controllerUid().isEmpty());
  }

  /**
   * The revision to write so that the present content has the highest number: a new one, or an old
   * one with a new number. Empty if the highest has that content already.
   */
  public Optional<Composition> revisionToIssue(List<Composition> revisions) {
    long highest = revisions.stream().mapToLong(Composition::revision).max().orElse(0);
    Optional<Composition> same =
        revisions.stream()
            .filter(this::isHeldBy)
            .max(Comparator.comparingLong(Composition::revision));
    if (same.isEmpty()) {
      return Optional.of(new Composition(newRevision(highest + 1)));
    }
    if (same.get().revision() == highest) {
      return Optional.empty();
    }
    JsonNode renumbered = same.get().object.deepCopy();
    renumbered.withObjectProperty("spec").put("revision", highest + 1);
    return Optional.of(new Composition(renumbered));
  }

  /**
   * By content, or by a hash or the name, since a webhook may have altered the rest. The hash of
   * the content is in an annotation, or in the label and name of an older revision.
   */
  public boolean isHeldBy(Composition revision) {
    Metadata metadata = Metadata.of(revision.object);
    return Json.same(content(), revision.content())
        || metadata.annotation(CONTENT_HASH).equals(contentHash())
        || Stream.of(contentHash(), crossplanesHash())
            .anyMatch(
                hash ->
                    metadata.label(HASH_LABEL).equals(hash)
                        || (revisionName(hash).equals(revision.name())
                            && pipelineHash().equals(revision.pipelineHash())));
  }

  /** Named and labelled as by Crossplane, which would otherwise issue its own after a switch. */
  public ObjectNode newRevision(long number) {
    String hash = crossplanesHash();
    ApiKind kind = CrossplaneKinds.REVISION.kind();
    ObjectNode revision =
        Json.object()
            .put("apiVersion", kind.apiVersion())
            .put("kind", kind.kind())
            .setAll(content());
    revision.withObjectProperty("spec").put("revision", number);
    ObjectNode metadata = revision.withObjectProperty("metadata").put("name", revisionName(hash));
    metadata.withObjectProperty("labels").put(NAME_LABEL, name()).put(HASH_LABEL, hash);
    metadata.withObjectProperty("annotations").put(CONTENT_HASH, contentHash());
    metadata.putArray("ownerReferences").add(Owners.controlling(object));
    return revision;
  }

  private String revisionName(String hash) {
    return name() + "-" + hash.substring(0, 7);
  }

  /** Unlike Crossplane's, it does not change with an approval. */
  private String contentHash() {
    return Sha256.hex(content().toString()).substring(0, LONGEST_LABEL);
  }

  private String crossplanesHash() {
    JsonNode spec = object.path("spec").deepCopy();
    // Crossplane's Go types leave these out when they are empty.
    for (JsonNode step : spec.path("pipeline")) {
      step.at("/requirements/requiredResources").forEach(one -> dropEmpty(one, "matchLabels"));
      dropEmpty(step.path("requirements"), "requiredResources");
      dropEmpty(step.path("requirements"), "requiredSchemas");
      dropEmpty(step, "credentials");
    }
    return Sha256.hex(
            Stream.of(object.at("/metadata/labels"), object.at("/metadata/annotations"), spec)
                .map(GoYaml::write)
                .collect(joining()))
        .substring(0, LONGEST_LABEL);
  }

  private static void dropEmpty(JsonNode parent, String field) {
    if (parent instanceof ObjectNode fields && fields.path(field).isEmpty()) {
      fields.remove(field);
    }
  }

  private ObjectNode content() {
    ObjectNode content = Json.object().set("spec", object.path("spec").deepCopy());
    content.withObjectProperty("spec").remove("revision");
    for (String field : List.of("labels", "annotations")) {
      ObjectNode kept = content.withObjectProperty("metadata").putObject(field);
      object.path("metadata").path(field).forEachEntry(kept::set);
      kept.remove(
          List.of(
              NAME_LABEL,
              HASH_LABEL,
              CONTENT_HASH,
              LAST_APPLIED,
              Approvals.APPROVE,
              Approvals.RELEASE));
    }
    return content;
  }
}
