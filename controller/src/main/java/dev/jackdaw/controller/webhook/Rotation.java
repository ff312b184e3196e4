package dev.jackdaw.controller.webhook;

import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Decides which certificate is served, and which CAs are published. A new CA is first published
 * beside the old one, then used, and only later left alone in the bundle. Replicas agree without
 * talking to each other, because each goes by the bundles that it sees in the CRDs.
 *
 * @param bundles the distinct {@code caBundle}s of the CRDs
 * @param since when the newest CA or the bundles were last seen to change
 */
record Rotation(
    Timing timing,
    ServingCertificate newest,
    ServingCertificate serving,
    Set<List<X509Certificate>> bundles,
    Instant since) {

  /**
   * @param settle how long API servers get to learn of a new CA, before it is used
   * @param overlap how long replicas get to move to a new CA, before the old one is withdrawn
   */
  record Timing(Duration settle, Duration overlap) {
    static final Timing DEFAULTS = new Timing(Duration.ofSeconds(30), Duration.ofMinutes(10));
  }

  /** The state of a replica that has not served yet. The newest certificate is offered first. */
  static Rotation start(
      Timing timing,
      List<ServingCertificate> offered,
      Set<List<X509Certificate>> bundles,
      Instant now) {
    return new Rotation(timing, offered.getFirst(), offered.getLast(), bundles, now)
        .next(offered, bundles, now);
  }

  Rotation next(List<ServingCertificate> offered, Set<List<X509Certificate>> seen, Instant now) {
    ServingCertificate wanted = offered.getFirst();
    boolean isUnchanged = seen.equals(bundles) && wanted.authorities().equals(newest.authorities());
    var moved = new Rotation(timing, wanted, wanted, seen, isUnchanged ? since : now);
    if (moved.hasBeenPublishedFor(timing.settle(), now)) {
      return moved;
    }
    Optional<ServingCertificate> meanwhile =
        Stream.concat(Stream.of(serving), offered.stream().skip(1))
            .filter(older -> older.pair().expiry().isAfter(now) && moved.isPublished(older))
            .findFirst();
    return new Rotation(timing, wanted, meanwhile.orElse(wanted), seen, moved.since);
  }

  /** The bundle for a CRD that has this one now. */
  List<X509Certificate> bundleAfter(List<X509Certificate> existing, Instant now) {
    Stream<X509Certificate> kept =
        hasBeenPublishedFor(timing.overlap(), now)
            ? Stream.empty()
            : existing.stream().filter(ca -> ca.getNotAfter().toInstant().isAfter(now));
    Stream<X509Certificate> needed =
        Stream.of(serving, newest).flatMap(certificate -> certificate.authorities().stream());
    return Stream.concat(kept, needed).distinct().toList();
  }

  private boolean hasBeenPublishedFor(Duration time, Instant now) {
    return isPublished(newest) && !now.isBefore(since.plus(time));
  }

  private boolean isPublished(ServingCertificate certificate) {
    return bundles.stream().allMatch(certificate::isTrustedBy);
  }
}
