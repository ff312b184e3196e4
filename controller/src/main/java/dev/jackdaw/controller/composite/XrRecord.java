package dev.jackdaw.controller.composite;

import dev.jackdaw.controller.apply.Digest;
import dev.jackdaw.controller.status.Finalizer;
import dev.jackdaw.controller.watch.ManagedFields;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.plan.Condition;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.crossplane.model.Composition;
import dev.jackdaw.crossplane.model.Xr;
import dev.jackdaw.crossplane.pipeline.XrConditions;
import java.time.Clock;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * An XR as it is stored, kept current through one pass's writes to it. None is sent that would
 * change nothing.
 */
final class XrRecord {
  private final ServedXrs.Found found;
  private final XrMemory memory;
  private final Clock clock;
  private final ObjectRef ref;
  private Xr xr;

  XrRecord(ServedXrs.Found found, XrMemory memory, Clock clock) {
    this.found = found;
    this.memory = memory;
    this.clock = clock;
    xr = new Xr(found.object());
    ref = ObjectRef.of(found.xrs().type(), found.object());
  }

  Xr xr() {
    return xr;
  }

  ObjectRef ref() {
    return ref;
  }

  /** The XR with its XRD's default revision selector, where that applies. */
  Xr withDefaults() {
    ObjectNode copy = xr.object().deepCopy();
    JsonNode selector = found.xrd().spec().at("/defaultCompositionRevisionSelector/matchLabels");
    if (selector.isObject()
        && !xr.machinery().has("compositionRevisionSelector")
        && !xr.machinery().has("compositionRevisionRef")) {
      copy.withObject("/spec/crossplane/compositionRevisionSelector").set("matchLabels", selector);
    }
    return new Xr(copy);
  }

  /** Its finalizer, its label and its choices, in one write. */
  void claim(Optional<Composition> composition, Optional<Composition> revision) {
    ObjectNode wanted = withDefaults().object();
    wanted.withObject("/metadata/labels").put(Xr.LABEL, xr.root());
    if (!xr.metadata().finalizers().contains(Xr.FINALIZER)) {
      wanted.withArray("/metadata/finalizers").add(Xr.FINALIZER);
    }
    composition.ifPresent(
        chosen -> wanted.withObject("/spec/crossplane/compositionRef").put("name", chosen.name()));
    revision.ifPresent(
        chosen ->
            wanted
                .withObject("/spec/crossplane/compositionRevisionRef")
                .put("name", chosen.name()));
    if (!wanted.equals(xr.object())) {
      xr = new Xr(found.xrs().update(wanted));
    }
  }

  void saveRefs(List<ObjectRef> composed) {
    ArrayNode refs = xr.refsTo(composed);
    if (!refs.equals(xr.machinery().path("resourceRefs"))) {
      ObjectNode body = asSeen();
      body.withObject("/spec/crossplane").set("resourceRefs", refs);
      noted(found.xrs().api().apply(ref, body, Xr.MANAGER));
    }
  }

  /** Leaves the other fields of the status as they are. */
  void report(List<Condition> conditions) {
    ObjectNode status = Json.object();
    xr.object().path("status").forEachEntry(status::set);
    xr =
        new Xr(
            found
                .xrs()
                .writeStatus(
                    xr.object(),
                    status.set(
                        "conditions",
                        XrConditions.merged(xr.object(), conditions, clock.instant()))));
  }

  /** A field that the functions no longer set goes. Others' fields stay. */
  void report(ObjectNode fields, List<Condition> conditions) {
    ObjectNode status =
        fields
            .deepCopy()
            .set("conditions", XrConditions.merged(xr.object(), conditions, clock.instant()));
    if (!Json.same(status, xr.object().path("status"))
        && !receiptOf(status).equals(memory.applied)) {
      noted(found.xrs().api().applyStatus(ref, asSeen().set("status", status), Xr.MANAGER));
      memory.applied = receiptOf(status);
    }
  }

  void letGo() {
    ObjectNode stored =
        found.xrs().api().mergePatch(ref, Finalizer.removing(xr.object(), Xr.FINALIZER));
    if (xr.metadata().finalizers().size() == 1) {
      found.xrs().cache().gone(ref, xr.metadata().uid());
    } else {
      noted(stored);
    }
  }

  private Optional<Digest> receiptOf(ObjectNode status) {
    ObjectNode applied = Json.object().setAll(status);
    applied.set(
        "conditions",
        Json.NODES.stringNode(
            status.path("conditions").valueStream().map(Condition::from).toList()
                + "@"
                + xr.metadata().generation()));
    return Optional.of(Digest.of(Json.array().add(applied).add(xr.object().get("status"))));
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
  }
}
