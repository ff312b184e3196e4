package dev.jackdaw.e2e.faults;

/** Something that a user, or someone else, does to the cluster. */
sealed interface Change
    permits ShopChange, StoreChange, CrateChange, FleetChange, GraphChange, KioskChange {
  /** Whether it sets the controller writing definitions, revisions or CRDs. */
  default boolean isOfDefinition() {
    return false;
  }
}
