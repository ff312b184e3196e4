package dev.jackdaw.controller.instance;

import dev.jackdaw.core.child.CreatedOnce;
import dev.jackdaw.core.child.Inventory;
import dev.jackdaw.core.graph.RecordAnnotations;
import dev.jackdaw.core.graph.RevisionAnnotations;
import dev.jackdaw.kube.rest.ApiException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * An instance's records as this process last saw them. {@code kubectl replace} wipes them all at
 * once, which no one does on purpose.
 */
final class RecordMemory {
  private static final List<String> ANNOTATIONS =
      List.of(
          CreatedOnce.KEY,
          RecordAnnotations.PRUNE_BASIS,
          RecordAnnotations.HELD,
          RecordAnnotations.HOLD_ROUND,
          RecordAnnotations.INDIRECT_EDIT,
          RecordAnnotations.UNLABELLED,
          RevisionAnnotations.RUNNING,
          RevisionAnnotations.REPORTED,
          RevisionAnnotations.FAILED_SINCE,
          RevisionAnnotations.HASHES);

  private final PinMemory pin = new PinMemory();
  private String uid = "";
  private String searchedUid = "";
  private Inventory inventory = Inventory.EMPTY;
  private Map<String, Optional<String>> annotations = Map.of();
  private Optional<Narrowing> unconfirmed = Optional.empty();

  private record Narrowing(String fromVersion, Inventory to) {}

  /** Drops entries from the inventory, and remembers having tried until the outcome is known. */
  void narrow(InstanceClient instance, Inventory narrower) {
    unconfirmed = Optional.of(new Narrowing(instance.metadata().resourceVersion(), narrower));
    try {
      instance.writeInventory(narrower);
      unconfirmed = Optional.empty();
    } catch (ApiException e) {
      if (!e.isConflict() && !e.isOutage() && !e.outcomeUnknown()) {
        unconfirmed = Optional.empty();
      }
      throw e;
    }
  }

  /**
   * A narrowing that failed may have been stored, or may yet be, while the cache still shows the
   * wider inventory. A child created on that would have no entry, so the write is repeated first.
   */
  void settleNarrowing(InstanceClient instance) {
    unconfirmed =
        unconfirmed.filter(last -> last.fromVersion.equals(instance.metadata().resourceVersion()));
    unconfirmed.ifPresent(last -> narrow(instance, last.to));
  }

  /** Whether a terminating instance's record of unlabelled children has been made complete. */
  boolean hasSearchedByName(InstanceClient instance) {
    return searchedUid.equals(instance.metadata().uid());
  }

  void noteSearchedByName(InstanceClient instance) {
    searchedUid = instance.metadata().uid();
  }

  void remember(InstanceClient instance) {
    pin.remember(instance);
    if (instance.hasInventory() && instance.inventoryFlaw().isPresent()) {
      uid = ""; // Restoring an edited inventory would make it look valid.
    } else if (instance.hasInventory()) {
      uid = instance.metadata().uid();
      inventory = instance.inventory();
      annotations = instance.annotations(ANNOTATIONS);
    }
  }

  /** The inventory goes last, since its absence is what says that the records were lost. */
  void restore(InstanceClient instance) {
    pin.settle(instance);
    if (instance.hasInventory() || !instance.metadata().uid().equals(uid)) {
      return;
    }
    var missing = new HashMap<>(annotations);
    missing.keySet().removeIf(instance.metadata().annotations()::has);
    instance.annotate(missing);
    instance.writeInventory(inventory);
  }
}
