package dev.jackdaw.controller.watch;

import dev.jackdaw.core.child.ApplySetLabels;
import dev.jackdaw.core.child.Ownership;
import dev.jackdaw.core.schema.ResourceType;
import dev.jackdaw.kube.rest.ListOptions;

/**
 * Identifies something to watch. Equal keys share one informer.
 *
 * @param topicLabel the label whose value routes an object's events to its subscribers; if empty,
 *     every subscriber gets every event
 * @param manager the field manager whose managedFields the cache keeps; if it ends in a slash or
 *     dot, every manager with that prefix
 */
public record InformerKey(ListOptions listOptions, String topicLabel, String manager) {
  public static final String EVERY_MANAGER = "";

  /** The watch that all owners of one sort share for a kind. */
  public static InformerKey childrenOf(Ownership owner, ResourceType type) {
    return new InformerKey(
        ListOptions.all(type).labelled(owner.label()), owner.indexedBy(), owner.managers());
  }

  /** Only the children of instances are labelled with their bucket. */
  boolean hasBuckets() {
    return topicLabel.equals(ApplySetLabels.PART_OF);
  }
}
