package dev.jackdaw.controller.config;

import java.util.Optional;

/**
 * How Graphs are reconciled.
 *
 * @param controllerAccount the user name that flags give for the controller. No Graph may act as
 *     that user, nor as the one that the API server reports
 */
public record GraphSettings(int workers, Optional<String> controllerAccount) {
  public static final GraphSettings DEFAULTS = new GraphSettings(16, Optional.empty());
}
