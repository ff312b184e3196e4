package dev.jackdaw.controller.instance;

import dev.jackdaw.core.child.Digest;
import dev.jackdaw.core.document.Json;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/**
 * What earlier reconciles wrote and logged for an instance, so that neither is repeated in vain.
 */
final class StatusMemory {
  /** Just after a CRD gains a status field, a server may still drop that field. */
  private static final int TRIES = 4;

  private Optional<Digest> exchange = Optional.empty();
  private int tries;
  private List<String> faults = List.of();

  boolean haveFaultsChanged(List<String> latest) {
    boolean news = !latest.isEmpty() && !latest.equals(faults);
    faults = latest;
    return news;
  }

  /** Whether the server keeps storing this status differently from how it is sent. */
  boolean isFutile(JsonNode wanted, JsonNode stored) {
    return tries >= TRIES && exchange.equals(digest(wanted, stored));
  }

  /** Records the status that the server stored, and says whether to write again. */
  boolean needsRetry(JsonNode wanted, JsonNode stored) {
    if (Json.same(wanted, stored)) {
      tries = 0;
      return false;
    }
    Optional<Digest> latest = digest(wanted, stored);
    tries = latest.equals(exchange) ? tries + 1 : 1;
    exchange = latest;
    return tries < TRIES;
  }

  private static Optional<Digest> digest(JsonNode wanted, JsonNode stored) {
    return Optional.of(Digest.of(Json.array().add(wanted).add(stored)));
  }
}
