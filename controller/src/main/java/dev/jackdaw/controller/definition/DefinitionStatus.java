package dev.jackdaw.controller.definition;

import dev.jackdaw.controller.instance.ServedKind;
import dev.jackdaw.controller.instance.ServedKinds;
import dev.jackdaw.controller.migration.Migrations;
import dev.jackdaw.controller.revision.GraphStatus;
import dev.jackdaw.controller.rollout.Rollouts;
import dev.jackdaw.core.crd.VersionChange;
import dev.jackdaw.core.definition.AccountFields;
import dev.jackdaw.core.definition.Addition;
import dev.jackdaw.core.diagnostic.Messages;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.graph.Graph;
import dev.jackdaw.core.graph.Node;
import dev.jackdaw.core.graph.Unresolved;
import dev.jackdaw.core.plan.Condition;
import dev.jackdaw.core.revision.Account;
import dev.jackdaw.core.revision.ActiveRevision;
import dev.jackdaw.core.revision.HeldDeletionsCondition;
import dev.jackdaw.core.revision.NewestRevision;
import dev.jackdaw.core.revision.RevisionAssignment;
import dev.jackdaw.core.revision.RevisionSelector;
import dev.jackdaw.core.revision.RevisionSet;
import dev.jackdaw.core.revision.RolloutCondition;
import dev.jackdaw.core.revision.RunningRevisionMessage;
import dev.jackdaw.core.revision.SavedRolloutState;
import dev.jackdaw.core.schema.ResourceType;
import dev.jackdaw.core.status.StoredConditions;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Gathers what a reconcile finds into a definition's status. */
final class DefinitionStatus {
  private static final String GRAPH = "GraphAccepted";
  private static final String REVISIONS = NewestRevision.CONDITION;
  private static final String KIND = "KindReady";
  private static final String CONTROLLER = "ControllerReady";
  private static final List<String> PARTS = List.of(REVISIONS, GRAPH, KIND, CONTROLLER);
  private static final String DRAINED = "InstancesDeleted";
  private static final List<String> PARTS_WHILE_DRAINING =
      List.of(REVISIONS, GRAPH, KIND, CONTROLLER, DRAINED);
  private static final Set<String> NEEDED_TO_BE_ACTIVE = Set.of(GRAPH, KIND, CONTROLLER);

  /** What kro 0.8 called {@link #GRAPH}. */
  private static final String RETIRED = "ResourceGraphAccepted";

  private final JsonNode definition;
  private final Map<String, Condition> found = new LinkedHashMap<>();
  private final ObjectNode graphFields = Json.object();
  private ObjectNode rolloutFields;
  private long lastIssuedRevision;
  private long servingRevision;
  private Optional<Long> running = Optional.empty();
  private Optional<Account> account = Optional.empty();

  DefinitionStatus(JsonNode definition) {
    this.definition = definition;
    JsonNode stored = definition.path("status");
    lastIssuedRevision = stored.path("lastIssuedRevision").asLong(0);
    stored.forEachEntry(graphFields::set);
    graphFields.retain("topologicalOrder", "resources", "deferredResources");
    rolloutFields = SavedRolloutState.fieldsOf(definition);
  }

  static Condition ready(JsonNode status) {
    JsonNode conditions = status.path("conditions");
    return Condition.from(conditions.path(conditions.size() - 1));
  }

  long lastIssuedRevision() {
    return lastIssuedRevision;
  }

  void sawRevision(long number) {
    lastIssuedRevision = Math.max(lastIssuedRevision, number);
  }

  void graphAccepted(Graph graph) {
    graphFields.removeAll().setAll(GraphStatus.of(graph, definition.path("status")));
    var lacks = new ArrayList<String>();
    boolean onlyWaits = true;
    for (Node node : graph.nodes()) {
      if (node.unresolved().isPresent()) {
        lacks.add("resource \"%s\": %s".formatted(node.id(), node.unresolved().get().text()));
        onlyWaits &= node.awaitsKind();
      }
    }
    if (lacks.isEmpty()) {
      // This message is kro's, whose integration tests assert it.
      set(Condition.met(GRAPH, "Valid", "resource graph and schema are valid"));
    } else {
      String reason = onlyWaits ? Unresolved.PENDING : "SchemaMismatch";
      set(Condition.met(GRAPH, reason, Messages.list(lacks)));
    }
  }

  void graphRejected(String why) {
    graphFields.removeAll();
    set(Condition.unmet(GRAPH, "InvalidResourceGraph", why));
  }

  Instant latestRevisionFailingSince(Instant now) {
    return new StoredConditions(definition, now).unmetSince(REVISIONS);
  }

  void latestRevision(long number, boolean compiles) {
    if (compiles) {
      // This message is kro's, whose integration tests assert it.
      set(Condition.met(REVISIONS, "Resolved", "revision " + number + " compiled and active"));
    } else {
      String why = "revision %s, which is the latest, does not compile".formatted(number);
      set(Condition.unmet(REVISIONS, "Failed", why));
    }
  }

  void kindReady(ResourceType type) {
    set(Condition.met(KIND, "Ready", "the API server serves the kind " + type.kind().kind()));
  }

  void kindPending(ResourceType type) {
    String why = "waiting for CRD %s to be established".formatted(type.resource());
    set(Condition.unknown(KIND, "AwaitingReconciliation", why));
  }

  void kindRefused(String why) {
    kindRefused(VersionChange.Refusal.failed(why));
  }

  void kindRefused(VersionChange.Refusal refusal) {
    set(
        refusal.isPending()
            ? Condition.unknown(KIND, refusal.reason(), refusal.message())
            : Condition.unmet(KIND, refusal.reason(), refusal.message()));
  }

  void webhookUnavailable(String why) {
    set(
        Condition.unmet(
            KIND, "WebhookUnavailable", "the kind needs the conversion webhook, but " + why));
  }

  void serving(ServedKind kind, RevisionSelector revisions, ServedKinds.WatchStatus watch) {
    account = kind.account();
    Optional<Long> selected =
        revisions
            .all()
            .flatMap(RevisionSet::assignment)
            .map(RevisionAssignment::stable)
            .or(() -> revisions.newest().map(ActiveRevision::number));
    servingRevision = watch.watchFault().isPresent() ? 0 : selected.orElse(0L);
    if (watch.watchFault().isPresent()) {
      String why = watch.watchFault().get().getMessage();
      failedToStart("cannot watch %s: %s".formatted(kind.type().resource(), why));
    } else if (watch.unreported().isPresent()) {
      failedToStart("cannot report on instances: " + watch.unreported().get());
    } else {
      set(Condition.met(CONTROLLER, "Running", "instances are being reconciled"));
      running = selected;
    }
  }

  private void failedToStart(String why) {
    set(Condition.unmet(CONTROLLER, "FailedToStart", why));
  }

  void rollingOut(Rollouts.Result result) {
    rolloutFields = result.fields();
    result.conditions().forEach(this::set);
  }

  void draining(int instances) {
    String remain = instances == 1 ? "1 instance remains" : instances + " instances remain";
    set(
        Condition.unmet(
            DRAINED,
            "InstancesRemain",
            "%s, so the deleted definition keeps serving. To leave instances behind, annotate it with %s: \"true\""
                .formatted(remain, Addition.ABANDON)));
  }

  ObjectNode toJson(Instant now) {
    ArrayNode conditions =
        new StoredConditions(definition, now)
            .summarise(
                found.containsKey(DRAINED) ? PARTS_WHILE_DRAINING : PARTS,
                found.values().stream().map(this::withWhatStillRuns).toList(),
                type ->
                    !type.equals(RETIRED)
                        && !type.equals(HeldDeletionsCondition.TYPE)
                        && !type.equals(Migrations.CONDITION)
                        && (rolloutFields.has("rollout") || !type.equals(RolloutCondition.TYPE)));
    boolean active =
        conditions
            .valueStream()
            .map(Condition::from)
            .filter(condition -> NEEDED_TO_BE_ACTIVE.contains(condition.type()))
            .allMatch(Condition::isMet);
    ObjectNode status =
        Json.object()
            .setAll(graphFields)
            .setAll(rolloutFields)
            .put("state", active ? "Active" : "Inactive")
            .set("conditions", conditions);
    account.ifPresent(acting -> status.put(AccountFields.NAME, acting.name()));
    // Left out when it adds nothing, so that a healthy definition's status stays the same as kro's.
    if (servingRevision != lastIssuedRevision) {
      status.put("servingRevision", servingRevision);
    }
    return lastIssuedRevision > 0 ? status.put("lastIssuedRevision", lastIssuedRevision) : status;
  }

  private Condition withWhatStillRuns(Condition condition) {
    if (!condition.isUnmet() || !PARTS.contains(condition.type()) || running.isEmpty()) {
      return condition;
    }
    String message = condition.message() + RunningRevisionMessage.of(running.get());
    return Condition.unmet(condition.type(), condition.reason(), message);
  }

  void set(Condition condition) {
    found.put(condition.type(), condition);
  }
}
