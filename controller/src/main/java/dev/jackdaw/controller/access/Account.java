package dev.jackdaw.controller.access;

import dev.jackdaw.core.definition.AccountFields;
import dev.jackdaw.core.document.Json;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/**
 * The service account that a definition's instances act as.
 *
 * @param namespace where it is if the instances have no namespace; may be empty
 */
public record Account(String name, String namespace) {
  /** Read from the spec whether or not it compiles, so that a bad edit widens no one's rights. */
  public static Optional<Account> of(JsonNode spec, Optional<String> defaultName) {
    return spec.path(AccountFields.NAME)
        .stringValueOpt()
        .or(() -> defaultName)
        .map(name -> new Account(name, Json.text(spec.path(AccountFields.NAMESPACE))));
  }
}
