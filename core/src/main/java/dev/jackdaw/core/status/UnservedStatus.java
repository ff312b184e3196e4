package dev.jackdaw.core.status;

import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.plan.Condition;
import dev.jackdaw.core.status.ReconcileReport.State;
import java.time.Instant;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * The status of an instance that its deleted definition does not serve. It sets {@code Ready} even
 * among an author's conditions, since nothing evaluates those any more. The other conditions and
 * the fields stay, because other objects may be built from them.
 */
public final class UnservedStatus {
  private static final String REFUSED = "DefinitionDeleted";
  private static final String ABANDONED = "Abandoned";

  private UnservedStatus() {}

  /** For an instance that arrived too late to be started. */
  public static ObjectNode refused(JsonNode instance, String definition, Instant now) {
    Condition ready = Condition.unmet(StoredConditions.READY, REFUSED, refusal(definition));
    return with(instance, State.ERROR, ready, now);
  }

  public static String refusal(String definition) {
    return "ResourceGraphDefinition \"%s\" has been deleted, and takes no new instances"
        .formatted(definition);
  }

  /** Nothing is known to have failed, so this is no error that a parent should act on. */
  public static ObjectNode abandoned(JsonNode instance, String definition, Instant now) {
    String message =
        "ResourceGraphDefinition \"%s\" has been deleted, so nothing reconciles or deletes this instance until the definition is created again"
            .formatted(definition);
    State state = Metadata.of(instance).isTerminating() ? State.DELETING : State.IN_PROGRESS;
    return with(
        instance, state, Condition.unknown(StoredConditions.READY, ABANDONED, message), now);
  }

  public static boolean isRefused(JsonNode instance) {
    return Condition.on(instance).anyMatch(one -> isMark(one) && one.reason().equals(REFUSED));
  }

  /** Whether the instance says that it was refused or abandoned. */
  public static boolean isOn(JsonNode instance) {
    return Condition.on(instance).anyMatch(UnservedStatus::isMark);
  }

  /** For an instance that is served again, which must not keep the condition as its author's. */
  static ObjectNode removedFrom(ObjectNode instance) {
    if (!isOn(instance)) {
      return instance;
    }
    ObjectNode status = (ObjectNode) instance.path("status").deepCopy();
    status.withArrayProperty("conditions").removeIf(one -> isMark(Condition.from(one)));
    return Json.object().setAll(instance).set("status", status);
  }

  private static boolean isMark(Condition condition) {
    return condition.type().equals(StoredConditions.READY)
        && (condition.reason().equals(REFUSED) || condition.reason().equals(ABANDONED))
        && condition.message().startsWith("ResourceGraphDefinition ");
  }

  private static ObjectNode with(JsonNode instance, State state, Condition ready, Instant now) {
    var stored = new StoredConditions(instance, now);
    ArrayNode conditions =
        Json.array()
            .addAll(stored.where(type -> !type.equals(StoredConditions.READY)))
            .add(stored.stamp(ready));
    return Json.fieldsOf(instance.path("status"))
        .put("state", state.name())
        .set("conditions", conditions);
  }
}
