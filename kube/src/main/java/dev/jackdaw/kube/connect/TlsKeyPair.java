package dev.jackdaw.kube.connect;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.stream.Collectors.joining;

import java.math.BigInteger;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.PrivateKey;
import java.security.SecureRandom;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import okhttp3.internal.tls.OkHostnameVerifier;
import okhttp3.tls.HeldCertificate;

/** The certificate of a server or of a CA, with any intermediates, and its key. */
public record TlsKeyPair(List<X509Certificate> chain, PrivateKey key) {
  /**
   * Reads both from PEM, in any form that kubectl reads.
   *
   * @throws IllegalArgumentException saying what is wrong with them, and quoting neither
   */
  public static TlsKeyPair read(byte[] certificates, byte[] key) {
    ClientCertificate read = ClientCertificate.read(certificates, key);
    return new TlsKeyPair(read.chain(), read.key());
  }

  /** The certificates that can be read in this PEM text, which may be none. */
  public static List<X509Certificate> readBundle(byte[] pem) {
    try {
      return Pem.certificates(pem);
    } catch (IllegalArgumentException _) {
      return List.of();
    }
  }

  public static byte[] writeBundle(List<X509Certificate> certificates) {
    return certificates.stream()
        .map(okhttp3.tls.Certificates::certificatePem)
        .collect(joining())
        .getBytes(US_ASCII);
  }

  /** A new, self-signed CA. Its name ends in its serial number, so that no two share a subject. */
  public static TlsKeyPair newAuthority(String name, Instant from, Instant until) {
    BigInteger serial = newSerialNumber();
    return of(
        new HeldCertificate.Builder()
            .commonName(name + "-" + serial.toString(16))
            .serialNumber(serial)
            .certificateAuthority(0)
            .validityInterval(from.toEpochMilli(), until.toEpochMilli())
            .build());
  }

  /** A server's certificate from this CA, for a DNS name or an IP address. It lasts as long. */
  public TlsKeyPair issueFor(String host) {
    return of(
        new HeldCertificate.Builder()
            .serialNumber(newSerialNumber())
            .addSubjectAlternativeName(host)
            .validityInterval(
                certificate().getNotBefore().toInstant().toEpochMilli(), expiry().toEpochMilli())
            .signedBy(held())
            .build());
  }

  /** Why a client that trusts only these CAs would now refuse this certificate at that host. */
  public Optional<String> faultAt(String host, List<X509Certificate> authorities) {
    if (!OkHostnameVerifier.INSTANCE.verify(host, certificate())) {
      return Optional.of("the certificate is not valid for " + host);
    }
    if (expiry().isBefore(Instant.now())) {
      return Optional.of("the certificate expired at " + expiry());
    }
    try {
      Trust.in(authorities).checkServerTrusted(chain.toArray(X509Certificate[]::new), "UNKNOWN");
      return Optional.empty();
    } catch (GeneralSecurityException e) {
      return Optional.of("its CA does not vouch for the certificate: " + e.getMessage());
    }
  }

  public X509Certificate certificate() {
    return chain.getFirst();
  }

  public Instant expiry() {
    return certificate().getNotAfter().toInstant();
  }

  public byte[] keyAsPem() {
    return held().privateKeyPkcs8Pem().getBytes(US_ASCII);
  }

  @Override
  public String toString() {
    return certificate().getSubjectX500Principal().toString();
  }

  private HeldCertificate held() {
    return new HeldCertificate(new KeyPair(certificate().getPublicKey(), key), certificate());
  }

  private static TlsKeyPair of(HeldCertificate held) {
    return new TlsKeyPair(List.of(held.certificate()), held.keyPair().getPrivate());
  }

  private static BigInteger newSerialNumber() {
    return new BigInteger(96, new SecureRandom()).setBit(96);
  }
}
