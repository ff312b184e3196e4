package dev.jackdaw.e2e.faults;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Deals changes for the {@link Kiosks}, whose kind has up to three versions at a time. */
final class KioskDealer implements Dealer {
  private final Dice dice;
  private final List<Key> kiosks = new ArrayList<>();
  private KioskVersions versions = KioskVersions.FIRST;
  private boolean mayBeMigrating;
  private int created;

  KioskDealer(Dice dice) {
    this.dice = dice;
  }

  @Override
  public List<Change> opening() {
    var changes = new ArrayList<Change>();
    while (kiosks.size() < 3) {
      changes.add(create());
    }
    changes.add(redefine());
    return changes;
  }

  @Override
  public Change next() {
    int roll = dice.below(10);
    if (roll < 2 && mayBeMigrating) {
      mayBeMigrating = false;
      return new KioskChange.AwaitMigration();
    } else if (roll < 3) {
      return redefine();
    } else if (roll == 3) {
      return kiosks.size() < 3 ? create() : new KioskChange.Delete(kiosks.removeFirst());
    }
    return write(dice.pick(kiosks));
  }

  @Override
  public Optional<Change> afterthought(Change first) {
    return switch (first) {
      case KioskChange.Write write -> Optional.of(write(write.kiosk()));
      case KioskChange.Redefine _ -> Optional.of(write(dice.pick(kiosks)));
      default -> Optional.empty();
    };
  }

  @Override
  public List<Change> farewell() {
    versions = new KioskVersions(versions.hub(), versions.hub(), versions.hub());
    var changes = new ArrayList<Change>(List.of(new KioskChange.Redefine(versions)));
    kiosks.forEach(kiosk -> changes.add(new KioskChange.Delete(kiosk)));
    kiosks.clear();
    return changes;
  }

  private Change redefine() {
    int previous = versions.hub() - versions.oldest();
    if (previous == 0 || (previous == 1 && dice.oneIn(3))) {
      versions = versions.moved();
    } else if (versions.oldest() == versions.oldestServed() && dice.oneIn(2)) {
      versions = versions.withOldestOff();
    } else {
      versions = versions.withoutOldest();
    }
    mayBeMigrating = true;
    return new KioskChange.Redefine(versions);
  }

  private Change create() {
    kiosks.add(Kiosks.numbered(++created));
    return new KioskChange.Create(kiosks.getLast(), someVersion(), dice.roll());
  }

  private Change write(Key kiosk) {
    return new KioskChange.Write(
        kiosk, someVersion(), dice.pick(List.of(KioskChange.Method.values())), dice.roll());
  }

  /** It may be the newest of those that have been turned off. */
  private int someVersion() {
    return Math.max(1, versions.hub() - dice.below(versions.hub() - versions.oldestServed() + 2));
  }
}
