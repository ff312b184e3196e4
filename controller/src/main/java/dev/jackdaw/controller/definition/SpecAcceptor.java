package dev.jackdaw.controller.definition;

import dev.jackdaw.controller.instance.ServedKinds;
import dev.jackdaw.controller.queue.RequeuePolicy;
import dev.jackdaw.controller.telemetry.Events;
import dev.jackdaw.controller.webhook.WebhookUnavailable;
import dev.jackdaw.core.child.HashedLabel;
import dev.jackdaw.core.crd.StoredCrd;
import dev.jackdaw.core.crd.VersionChange.Refusal;
import dev.jackdaw.core.definition.Compilation;
import dev.jackdaw.core.definition.RolloutPolicy;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.plan.Condition;
import dev.jackdaw.core.revision.Revision;
import dev.jackdaw.core.schema.KroKinds;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.core.schema.ResourceType;
import dev.jackdaw.core.simpleschema.Imports;
import dev.jackdaw.kube.rest.ApiException;
import java.util.List;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Turns a definition's compiled spec into its CRD and, if the spec is new, a revision. */
record SpecAcceptor(
    DefinitionReconciler.Context context,
    Metadata metadata,
    JsonNode spec,
    Imports imports,
    DefinitionStatus status,
    RequeuePolicy requeue) {
  private static final String EVENT_SOURCE = "kro/resourcegraphdefinition-controller";
  private static final Logger LOG = LoggerFactory.getLogger(DefinitionReconciler.class);

  /** The CRD comes first: a spec whose CRD is refused must not become the latest revision. */
  boolean accept(ObjectNode definition, Compilation.Accepted compiled) {
    status.graphAccepted(compiled.graph());
    List<Revision> revisions = context.revisions().of(metadata.name());
    boolean isNew = revisions.isEmpty() || !revisions.getFirst().holds(spec);
    boolean hasNewImports = !isNew && imports.differFrom(revisions.getFirst().imports());
    if (!ensureCrd(definition, compiled, isNew || hasNewImports)) {
      return false;
    }
    if (hasNewImports) {
      return recordImportsOn(revisions.getFirst());
    }
    if (isNew) {
      long number = status.lastIssuedRevision() + 1;
      try {
        context.revisions().issue(definition, number, imports);
      } catch (ApiException e) {
        status.graphRejected(
            "cannot create revision %s: %s".formatted(number, requeue.explainUnlessConflict(e)));
        return false;
      }
      status.sawRevision(number);
      context.metrics().issuedRevision(revisions.isEmpty());
      LOG.atInfo()
          .addKeyValue("definition", metadata.name())
          .addKeyValue("revision", number)
          .log("Issued a revision");
      announceHashedIds();
    }
    return true;
  }

  private void announceHashedIds() {
    var ref = new ObjectRef(KroKinds.DEFINITION, "", metadata.name());
    spec.path("resources")
        .valueStream()
        .filter(resource -> resource.hasNonNull("template"))
        .flatMap(
            resource -> HashedLabel.RESOURCE.warningFor(Json.text(resource.path("id"))).stream())
        .map(message -> new Events.Event(true, "NodeIDEncoded", message))
        .forEach(event -> context.events().send(ref, metadata, EVENT_SOURCE, event));
  }

  /** The latest revision follows the specs that it imports, since its own has not changed. */
  private boolean recordImportsOn(Revision latest) {
    try {
      context.revisions().patch(latest, imports.patchFor(latest.metadata()));
      return true;
    } catch (ApiException e) {
      status.graphRejected(
          "cannot update revision %s: %s"
              .formatted(latest.number(), requeue.explainUnlessConflict(e)));
      return false;
    }
  }

  private boolean ensureCrd(
      ObjectNode definition, Compilation.Accepted compiled, boolean isNewSpec) {
    ResourceType type = compiled.graph().instanceType();
    Optional<Refusal> refusal =
        context
            .crds()
            .find(type)
            .filter(live -> live.belongsTo(metadata.name()))
            .flatMap(live -> new VersionUsers(context, definition).refusalOf(live, compiled.crd()));
    if (refusal.isPresent()) {
      requeue.poll(); // Nothing tells us when another definition has moved on.
    }
    try {
      refusal =
          refusal.or(
              () ->
                  context
                      .crds()
                      .ensure(metadata, compiled.crd(), isNewSpec, mayRunOlderRevisions()));
    } catch (WebhookUnavailable e) {
      status.webhookUnavailable(String.valueOf(e.getMessage()));
      requeue.poll();
      return false;
    } catch (ApiException e) {
      refusal =
          Optional.of(
              Refusal.failed(
                  "the API server refused the CRD: " + requeue.explainUnlessConflict(e)));
    }
    if (refusal.isPresent()) {
      status.kindRefused(refusal.get());
      return false;
    }
    Optional<StoredCrd> crd = context.crds().find(type);
    Optional<Condition> clash =
        crd.flatMap(found -> found.condition("NamesAccepted")).filter(Condition::isUnmet);
    if (clash.isPresent()) {
      status.kindRefused(
          "the names of CRD %s are not accepted: %s"
              .formatted(type.resource(), clash.get().message()));
    } else if (crd.filter(StoredCrd::isEstablished).isPresent()) {
      status.kindReady(type);
    } else {
      status.kindPending(type);
    }
    return true;
  }

  /** Pins are not known until the kind is being served. */
  private boolean mayRunOlderRevisions() {
    Optional<ServedKinds.Serving> served = context.instances().servingOf(metadata);
    return status.lastIssuedRevision() > 0
        && (RolloutPolicy.holdsBack(spec)
            || served.isEmpty()
            || served.get().revisions().all().isPresent()
            || served.get().watch().sawPin());
  }
}
