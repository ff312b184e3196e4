package dev.jackdaw.e2e.faults;

import java.util.Set;

/** One part of the workload, with its own namespaces, users and model. All are played at once. */
interface Scenario extends Witness.Judge {
  enum Name {
    SHOPS,
    STORES,
    CRATES,
    FLEET,
    GRAPHS,
    KIOSKS
  }

  /** Where its objects are. */
  Set<String> namespaces();

  /** Called once, before its first change. */
  void install();

  /** Carries out a change, on the model first and then on the cluster. */
  void make(Change change);

  /** Compares the cluster at rest with the model. */
  void inspect(Findings findings);

  /** The controller has seen everything, so no earlier state excuses anything from now on. */
  void caughtUp();
}
