package dev.jackdaw.controller.webhook;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jackdaw.kube.connect.TlsKeyPair;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class RotationTest {
  private static final Instant NOW = Instant.parse("2030-01-01T00:00:00Z");
  private static final Rotation.Timing TIMING = Rotation.Timing.DEFAULTS;
  private static final Instant SETTLED = NOW.plus(TIMING.settle());
  private static final Instant OVERLAPPED = NOW.plus(TIMING.overlap());
  private static final ServingCertificate OLD = validFor(Duration.ofDays(100));
  private static final ServingCertificate NEW = validFor(Duration.ofDays(365));
  private static final List<X509Certificate> BOTH = bundle(OLD, NEW);

  /** The Secret was deleted or restored, so only this process still has the old certificate. */
  @Test
  void aNewCaIsPublishedThenUsedAndOnlyThenLeftAlone() {
    Rotation running =
        Rotation.start(TIMING, List.of(OLD), Set.of(bundle(OLD)), NOW.minusSeconds(9_999));

    Rotation replaced = running.next(List.of(NEW), Set.of(bundle(OLD)), NOW);
    assertThat(replaced.serving()).isEqualTo(OLD);
    assertThat(replaced.bundleAfter(bundle(OLD), NOW)).isEqualTo(BOTH);
    assertThat(replaced.bundleAfter(List.of(), NOW)).as("of a new CRD").isEqualTo(BOTH);

    Rotation published = replaced.next(List.of(NEW), Set.of(BOTH), NOW);
    assertThat(published.next(List.of(NEW), Set.of(BOTH), SETTLED.minusSeconds(1)).serving())
        .isEqualTo(OLD);
    Rotation used = published.next(List.of(NEW), Set.of(BOTH), SETTLED);
    assertThat(used.serving()).isEqualTo(NEW);
    assertThat(used.bundleAfter(BOTH, OVERLAPPED.minusSeconds(1))).isEqualTo(BOTH);
    assertThat(used.bundleAfter(BOTH, OVERLAPPED)).isEqualTo(bundle(NEW));
  }

  @Test
  void oneCrdThatCannotBeUpdatedKeepsTheOldCaInUseAndInEveryBundle() {
    Set<List<X509Certificate>> stuck = Set.of(BOTH, bundle(OLD));

    Rotation later =
        Rotation.start(TIMING, List.of(NEW, OLD), stuck, NOW)
            .next(List.of(NEW, OLD), stuck, OVERLAPPED);

    assertThat(later.serving()).isEqualTo(OLD);
    assertThat(later.bundleAfter(BOTH, OVERLAPPED)).isEqualTo(BOTH);
  }

  @Test
  void aReplicaStartsWithWhatTheCrdsTrustAndDoesNotPublishAWithdrawnCaAgain() {
    assertThat(Rotation.start(TIMING, List.of(NEW, OLD), Set.of(bundle(OLD)), NOW).serving())
        .isEqualTo(OLD);

    Rotation afterwards = Rotation.start(TIMING, List.of(NEW, OLD), Set.of(bundle(NEW)), NOW);
    assertThat(afterwards.serving()).isEqualTo(NEW);
    assertThat(afterwards.bundleAfter(bundle(NEW), NOW)).isEqualTo(bundle(NEW));
  }

  @Test
  void anExpiredCaIsDroppedAtOnce() {
    ServingCertificate expired = validFor(Duration.ofDays(-1));

    Rotation rotation = Rotation.start(TIMING, List.of(NEW, expired), Set.of(bundle(expired)), NOW);

    assertThat(rotation.serving()).isEqualTo(NEW);
    assertThat(rotation.bundleAfter(bundle(expired), NOW)).isEqualTo(bundle(NEW));
  }

  /** Its mounted files are renewed later than those of another replica, which was the leader. */
  @Test
  void aLeaderThatLagsDoesNotWithdrawANewerCa() {
    Rotation lagging =
        Rotation.start(TIMING, List.of(OLD), Set.of(bundle(OLD)), NOW.minusSeconds(9_999))
            .next(List.of(OLD), Set.of(BOTH), NOW);

    assertThat(lagging.bundleAfter(BOTH, SETTLED)).isEqualTo(BOTH);
  }

  private static ServingCertificate validFor(Duration time) {
    TlsKeyPair ca = TlsKeyPair.newAuthority("test", NOW.minus(Duration.ofDays(9)), NOW.plus(time));
    return new ServingCertificate(ca.issueFor("hook.example"), ca.chain());
  }

  private static List<X509Certificate> bundle(ServingCertificate... certificates) {
    return Stream.of(certificates).flatMap(one -> one.authorities().stream()).toList();
  }
}
