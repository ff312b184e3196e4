package dev.jackdaw.e2e.corpus;

import tools.jackson.databind.JsonNode;

/**
 * What kro made of a definition.
 *
 * @param message why it is not active
 * @param status the definition's status
 * @param crd the CRD of an active definition
 * @param hash the label of its revision, if it has one
 */
record Verdict(Outcome outcome, String message, JsonNode status, JsonNode crd, String hash) {
  enum Outcome {
    ACTIVE,
    /** By the API server when it was applied, or by kro. */
    REFUSED,
    /** kro accepted the graph, but could not write its CRD. */
    CRD_REFUSED
  }
}
