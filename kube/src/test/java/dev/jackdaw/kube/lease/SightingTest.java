package dev.jackdaw.kube.lease;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jackdaw.core.schema.ObjectRef;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class SightingTest {
  @Test
  void anOldSightingProvesNoExpiry() {
    Duration duration = Duration.ofSeconds(15);
    Lease lease = Lease.blank(new ObjectRef(Lease.TYPE, "home", "one")).heldBy("them", duration);
    long listedAt = System.nanoTime() - 2 * duration.toNanos();
    var sighting = new Sighting(lease, listedAt);

    assertThat(sighting.wasHeldAt(listedAt)).isTrue();
    assertThat(sighting.wasHeldAt(listedAt + duration.toNanos())).isFalse();
  }
}
