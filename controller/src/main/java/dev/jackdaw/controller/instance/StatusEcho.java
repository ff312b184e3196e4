package dev.jackdaw.controller.instance;

import dev.jackdaw.controller.apply.Digest;
import dev.jackdaw.core.document.Json;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/**
 * Remembers a status that the API server stored differently from how it was sent, so that it is not
 * sent on every pass. It gets a few tries first: just after a CRD gains a status field, a server
 * may still drop that field.
 */
final class StatusEcho {
  private static final int TRIES = 4;

  private Optional<Digest> exchange = Optional.empty();
  private int tries;

  boolean isFutile(JsonNode wanted, JsonNode stored) {
    return tries >= TRIES && exchange.equals(digest(wanted, stored));
  }

  /** Notes what came back, and says whether to try again. */
  boolean fellShort(JsonNode wanted, JsonNode stored) {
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
