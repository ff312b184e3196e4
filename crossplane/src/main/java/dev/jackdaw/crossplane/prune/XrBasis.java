package dev.jackdaw.crossplane.prune;

import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.prune.Approvals;
import dev.jackdaw.core.prune.GuardedInputs;
import dev.jackdaw.core.prune.HoldReview;
import dev.jackdaw.core.prune.PruneBasis;
import dev.jackdaw.core.schema.Defaults;
import dev.jackdaw.core.schema.Schema;
import dev.jackdaw.crossplane.model.Xr;
import dev.jackdaw.crossplane.model.XrConversion;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * The spec by which an XR's resources were last decided, as recorded on it. A function may read any
 * field, so the record has all that is outside {@code spec.crossplane}.
 *
 * @param schema that of the whole XR, as its XRD has it now
 * @param revision the hash of the pipeline that the XR runs now
 */
public record XrBasis(Xr xr, Schema schema, String revision) {
  private static final String MACHINERY = "crossplane";
  private static final Set<List<String>> WHOLE_SPEC = Set.of(List.of());

  /** The XR as it was before its editor changed it. Empty unless that is known to have happened. */
  public Optional<Xr> beforeRequest() {
    ObjectNode now = normalised(xr.object());
    return PruneBasis.on(xr.metadata())
        .filter(basis -> basis.revision().equals(revision))
        .flatMap(basis -> basis.beforeRequest(now, schema))
        .map(this::normalised)
        .filter(earlier -> !Json.same(earlier, now))
        .map(this::withMachinery);
  }

  /** What to record once the resources are decided. Nothing if there is no guarded one. */
  public Optional<PruneBasis> next(Set<String> guardedKeys) {
    var inputs = new GuardedInputs(guardedKeys, WHOLE_SPEC, Set.of());
    Optional<PruneBasis> now = PruneBasis.of(normalised(xr.object()), schema, inputs, revision);
    return PruneBasis.next(xr.metadata(), now, Set.of(), Set.of());
  }

  /** For a prediction: this XR as if it had last been composed as {@code earlier}. */
  public XrBasis after(XrBasis earlier, Set<String> guardedKeys) {
    ObjectNode edited = xr.object().deepCopy();
    edited.withObjectProperty("metadata").put("generation", earlier.xr.metadata().generation() + 1);
    earlier
        .next(guardedKeys)
        .ifPresent(
            basis ->
                edited
                    .withObject("/metadata/annotations")
                    .put(PruneBasis.ANNOTATION, basis.toAnnotation()));
    return new XrBasis(new Xr(edited), schema, revision);
  }

  /** Judges what is not a request, by the holds that are on record. */
  public HoldReview review(Approvals approvals) {
    return HoldReview.of(xr.metadata(), revision, PruneBasis.on(xr.metadata()), approvals);
  }

  /** As the API server would read it today, so that an edit of the XRD is no edit of the XR. */
  private ObjectNode normalised(JsonNode object) {
    ObjectNode copy = (ObjectNode) object.deepCopy();
    Defaults.apply(copy, schema);
    ObjectNode spec = copy.withObject("/spec", JsonNode.OverwriteMode.ALL, false);
    spec.remove(MACHINERY);
    XrConversion.dropUnknownFields(
        spec, schema.property("spec").orElseGet(() -> Schema.of(Json.object())));
    return copy;
  }

  private Xr withMachinery(ObjectNode earlier) {
    xr.machinery()
        .asOptional()
        .ifPresent(present -> earlier.withObject("/spec").set(MACHINERY, present));
    return new Xr(earlier);
  }
}
