package dev.jackdaw.controller.watch;

import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.kube.rest.ApiException;
import dev.jackdaw.kube.rest.ApiServer;
import tools.jackson.databind.node.ObjectNode;

/**
 * Writes one kind's statuses with the verb that last worked. A role that was written for kro 0.9
 * grants {@code update}, and one for kro 0.10 may grant only {@code patch}.
 */
public final class StatusVerb {
  private volatile boolean patches;

  /** If both verbs are forbidden, the refusal of {@code update} is thrown. */
  ObjectNode write(ApiServer api, ObjectRef ref, ObjectNode object) {
    boolean first = patches;
    try {
      return write(first, api, ref, object);
    } catch (ApiException refusal) {
      if (!refusal.lacksPermission()) {
        throw refusal;
      }
      try {
        ObjectNode stored = write(!first, api, ref, object);
        patches = !first;
        return stored;
      } catch (ApiException other) {
        throw other.lacksPermission() && !first ? refusal : other;
      }
    }
  }

  private static ObjectNode write(boolean patch, ApiServer api, ObjectRef ref, ObjectNode object) {
    return patch ? api.replaceStatusByPatch(ref, object) : api.updateStatus(ref, object);
  }
}
