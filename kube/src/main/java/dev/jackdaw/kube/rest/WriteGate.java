package dev.jackdaw.kube.rest;

import java.util.Optional;

/** Asked just before each write is sent, after any wait for its turn. */
public interface WriteGate {
  /** Why nothing may be written now; empty if writing is allowed. */
  Optional<String> refusal();
}
