package dev.jackdaw.controller.composite;

import dev.jackdaw.core.child.Digest;
import dev.jackdaw.core.child.Finalizer;
import dev.jackdaw.core.child.ManagedFields;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.graph.RecordAnnotations;
import dev.jackdaw.core.plan.Condition;
import dev.jackdaw.core.prune.Holds;
import dev.jackdaw.core.prune.PruneBasis;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.core.status.StoredConditions;
import dev.jackdaw.crossplane.model.Composition;
import dev.jackdaw.crossplane.model.RecordedSelection;
import dev.jackdaw.crossplane.model.Xr;
import dev.jackdaw.crossplane.model.Xrd;
import dev.jackdaw.crossplane.pipeline.XrConditions;
import dev.jackdaw.kube.rest.ApiException;
import java.time.Clock;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * An XR as it is stored, kept current through one reconcile's writes to it. No write is sent that
 * would change nothing, and each names only our own fields, since the cache may lack one of the
 * user's.
 */
final class XrClient {
  private static final String SELECTOR = "compositionRevisionSelector";
  private static final String REFS = "resourceRefs";
  private static final List<String> ANNOTATIONS =
      List.of(PruneBasis.ANNOTATION, Holds.ANNOTATION, RecordAnnotations.HOLD_ROUND);

  private final ServedXrs.Found found;
  private final XrMemory memory;
  private final Clock clock;
  private final ObjectRef ref;
  private Xr xr;

  XrClient(ServedXrs.Found found, XrMemory memory, Clock clock) {
    this.found = found;
    this.memory = memory;
    this.clock = clock;
    xr = new Xr(found.object());
    ref = ObjectRef.of(found.xrs().type(), found.object());
    rememberChoices();
  }

  Xr xr() {
    return xr;
  }

  ObjectRef ref() {
    return ref;
  }

  Xrd xrd() {
    return found.xrd();
  }

  /**
   * The XR with the records put back that {@code kubectl replace} has wiped since the last
   * reconcile.
   */
  Xr withLostRecords() {
    ObjectNode copy = xr.object().deepCopy();
    if (memory.saved.isPresent()) {
      Xr saved = memory.saved.get();
      copy.withObject("/spec/crossplane").putIfAbsent(REFS, saved.machinery().path(REFS));
      JsonNode annotations = saved.metadata().annotations();
      annotations.forEachEntry((key, value) -> annotationsOf(copy).putIfAbsent(key, value));
    }
    return new Xr(copy);
  }

  /** Whether its references may name objects that it has never had a controller reference on. */
  boolean mayBeFreshlyRestored() {
    return PruneBasis.on(xr.metadata())
        .map(basis -> !basis.isOf(xr.metadata()))
        .orElseGet(
            () ->
                Condition.on(xr.object())
                    .map(Condition::type)
                    .noneMatch(StoredConditions.READY::equals));
  }

  /**
   * Throws a conflict unless the API server has this very XR, with this spec, and no more deleted.
   */
  void requireCurrent() {
    ObjectNode live = found.xrs().api().get(ref).orElse(null);
    if (live == null
        || !Metadata.of(live).uid().equals(xr.metadata().uid())
        || Metadata.of(live).isTerminating() != xr.metadata().isTerminating()
        || !Json.same(live.path("spec"), xr.object().path("spec"))) {
      throw new ApiException(409, "Conflict", "the XR has changed since it was read");
    }
  }

  /** The XR with its defaults, and with the choices that {@code kubectl replace} has wiped. */
  Xr withChoices(Function<String, Optional<Composition>> compositions) {
    Xr defaulted = xr.withDefaultSelector(found.xrd().spec());
    return memory
        .lastWithRefs
        .or(() -> RecordedSelection.on(xr).map(choice -> asMachinery(choice, compositions)))
        .map(defaulted::withWipedChoices)
        .orElse(defaulted);
  }

  /** The earlier selector is not known, so the present one counts as unchanged if it still fits. */
  private JsonNode asMachinery(
      RecordedSelection choice, Function<String, Optional<Composition>> compositions) {
    ObjectNode machinery = Json.object();
    machinery.putObject("compositionRef").put("name", choice.composition());
    machinery.putObject("compositionRevisionRef").put("name", choice.revision());
    xr.machinery()
        .optional("compositionSelector")
        .filter(
            selector ->
                compositions.apply(choice.composition()).stream()
                    .anyMatch(earlier -> earlier.hasLabels(selector.path("matchLabels"))))
        .ifPresent(selector -> machinery.set("compositionSelector", selector));
    return machinery;
  }

  private void rememberChoices() {
    if (xr.machinery().has(REFS)) {
      memory.lastWithRefs = Optional.of(Json.fieldsOf(xr.machinery()).without(REFS));
    }
  }

  /** Its finalizer, its label and its choices, in one write. */
  void claim(Optional<Composition> composition, Optional<Composition> revision) {
    ObjectNode patch =
        xr.metadata().finalizers().contains(Xr.FINALIZER)
            ? asSeen()
            : Finalizer.adding(xr.object(), Xr.FINALIZER);
    if (!xr.metadata().labels().has(Xr.LABEL)) {
      patch.withObject("/metadata/labels").put(Xr.LABEL, xr.root());
    }
    ObjectNode choices = Json.object();
    xr.withDefaultSelector(found.xrd().spec())
        .machinery()
        .optional(SELECTOR)
        .ifPresent(selector -> choices.set(SELECTOR, selector));
    composition.ifPresent(chosen -> choices.putObject("compositionRef").put("name", chosen.name()));
    revision.ifPresent(
        chosen -> choices.putObject("compositionRevisionRef").put("name", chosen.name()));
    choices.forEachEntry(
        (field, value) -> {
          if (!value.equals(xr.machinery().path(field))) {
            patch.withObject("/spec/crossplane").set(field, value);
          }
        });
    if (!patch.equals(asSeen())) {
      noted(found.xrs().api().mergePatch(ref, patch));
    }
  }

  /** Its references, and what the guard on pruning records, in one write. */
  void save(ArrayNode refs, Optional<PruneBasis> basis, Holds holds) {
    ObjectNode body = asSeen();
    body.withObject("/spec/crossplane").set(REFS, refs);
    basis.ifPresent(known -> annotationsOf(body).put(PruneBasis.ANNOTATION, known.toAnnotation()));
    holds.toAnnotation().ifPresent(held -> annotationsOf(body).put(Holds.ANNOTATION, held));
    holds
        .nextRound(xr.metadata())
        .ifPresent(round -> annotationsOf(body).put(RecordAnnotations.HOLD_ROUND, round));
    var saved = new Xr(body);
    if (!saved.machinery().path(REFS).equals(xr.machinery().path(REFS))
        || !differingFrom(saved).isEmpty()) {
      noted(found.xrs().api().apply(ref, body, Xr.MANAGER));
    }
    // An apply removes only what it alone had set, and a restore sets everything.
    List<String> outdated =
        differingFrom(saved).stream()
            .filter(key -> !saved.metadata().annotations().has(key))
            .toList();
    if (!outdated.isEmpty()) {
      ObjectNode patch = asSeen();
      outdated.forEach(annotationsOf(patch)::putNull);
      noted(found.xrs().api().mergePatch(ref, patch));
    }
    memory.saved = Optional.of(saved);
  }

  private List<String> differingFrom(Xr saved) {
    return ANNOTATIONS.stream()
        .filter(key -> !saved.metadata().annotation(key).equals(xr.metadata().annotation(key)))
        .toList();
  }

  /** Leaves the other fields of the status as they are. */
  void report(List<Condition> conditions) {
    patchConditions(XrConditions.merged(xr.object(), conditions, clock.instant()));
  }

  /** A field that the functions no longer set goes. Others' fields stay. */
  void report(ObjectNode fields, List<Condition> conditions) {
    JsonNode merged = XrConditions.mergedWithHolds(xr.object(), conditions, clock.instant());
    ObjectNode status = fields.deepCopy().set("conditions", merged);
    if (!Json.same(status, xr.object().path("status"))
        && !receiptOf(status).equals(memory.applied)) {
      noted(found.xrs().api().applyStatus(ref, asSeen().set("status", status), Xr.MANAGER));
      if (xr.object().at("/status/conditions").size() > merged.size()) {
        patchConditions(merged); // Another manager shares the one that should go.
      }
      memory.applied = receiptOf(status);
    }
  }

  private void patchConditions(JsonNode conditions) {
    if (!Json.same(conditions, xr.object().at("/status/conditions"))) {
      ObjectNode patch = asSeen();
      patch.putObject("status").set("conditions", conditions);
      noted(found.xrs().api().mergePatchStatus(ref, patch));
    }
  }

  private Optional<Digest> receiptOf(ObjectNode status) {
    List<Condition> conditions =
        status.path("conditions").valueStream().map(Condition::from).toList();
    ObjectNode applied = Json.object().setAll(status);
    applied.put("conditions", conditions + "@" + xr.metadata().generation());
    return Optional.of(Digest.of(Json.array().add(applied).add(xr.object().get("status"))));
  }

  private static ObjectNode annotationsOf(ObjectNode object) {
    return object.withObject("/metadata/annotations");
  }

  private ObjectNode asSeen() {
    ObjectNode body = xr.blank();
    body.withObjectProperty("metadata")
        .put("uid", xr.metadata().uid())
        .put("resourceVersion", xr.metadata().resourceVersion());
    return body;
  }

  private void noted(ObjectNode stored) {
    found.xrs().cache().wrote(stored);
    xr = new Xr(ManagedFields.without(stored));
    rememberChoices();
  }
}
