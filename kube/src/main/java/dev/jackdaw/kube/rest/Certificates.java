package dev.jackdaw.kube.rest;

import io.fabric8.kubernetes.client.internal.SSLUtils;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.util.List;
import javax.net.ssl.KeyManager;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;

/** A client's side of mutual TLS, from a folder as a Kubernetes TLS Secret is mounted. */
public record Certificates(List<KeyManager> keys, List<TrustManager> trust) {

  /**
   * Reads {@code ca.crt}, {@code tls.crt} and {@code tls.key}. The key may be PKCS#1, which the JDK
   * alone cannot read.
   */
  public static Certificates in(Path folder) throws IOException, GeneralSecurityException {
    KeyStore trusted = KeyStore.getInstance(KeyStore.getDefaultType());
    trusted.load(null, null);
    try (InputStream authorities = Files.newInputStream(folder.resolve("ca.crt"));
        InputStream certificate = Files.newInputStream(folder.resolve("tls.crt"));
        InputStream key = Files.newInputStream(folder.resolve("tls.key"))) {
      for (Certificate authority :
          CertificateFactory.getInstance("X.509").generateCertificates(authorities)) {
        trusted.setCertificateEntry("ca-" + trusted.size(), authority);
      }
      TrustManagerFactory trust =
          TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
      trust.init(trusted);
      return new Certificates(
          List.of(SSLUtils.keyManagers(certificate, key, null, "changeit", null, "changeit")),
          List.of(trust.getTrustManagers()));
    }
  }
}
