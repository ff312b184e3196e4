package dev.jackdaw.e2e.faults;

/** What happens to the {@link Kiosks}. Versions are numbered from 1. */
sealed interface KioskChange extends Change {
  /** How a client writes. */
  enum Method {
    PATCH,
    APPLY,
    REPLACE
  }

  record Create(Key kiosk, int version, int value) implements KioskChange {}

  /** A client that finds its version turned off goes on to the hub. */
  record Write(Key kiosk, int version, Method method, int value) implements KioskChange {}

  record Delete(Key kiosk) implements KioskChange {}

  /** Its author waits until the hub is served, and for nothing else. */
  record Redefine(KioskVersions versions) implements KioskChange {
    @Override
    public boolean isOfDefinition() {
      return true;
    }
  }

  /** Everyone waits, so that the traps are left for the migration and the retirement. */
  record AwaitMigration() implements KioskChange {
    @Override
    public boolean isOfDefinition() {
      return true;
    }
  }
}
