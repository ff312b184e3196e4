package dev.jackdaw.controller.webhook;

import dev.jackdaw.kube.connect.TlsKeyPair;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.Optional;

/** A certificate that something else renews, in a folder laid out like a mounted TLS Secret. */
record MountedCertificate(Path folder, String host) implements CertificateSource {
  @Override
  public List<ServingCertificate> load(boolean leads) {
    List<X509Certificate> authorities = TlsKeyPair.readBundle(read("ca.crt"));
    if (authorities.isEmpty()) {
      throw unusable("ca.crt holds no certificate");
    }
    ServingCertificate found;
    try {
      found =
          new ServingCertificate(TlsKeyPair.read(read("tls.crt"), read("tls.key")), authorities);
    } catch (IllegalArgumentException e) {
      throw unusable(String.valueOf(e.getMessage()));
    }
    Optional<String> fault = found.faultAt(host);
    if (fault.isPresent()) {
      throw unusable(fault.get());
    }
    return List.of(found);
  }

  private byte[] read(String file) {
    try {
      return Files.readAllBytes(folder.resolve(file));
    } catch (IOException _) {
      throw unusable(file + " cannot be read");
    }
  }

  private WebhookUnavailable unusable(String why) {
    return new WebhookUnavailable(
        "the files in --webhook-cert-dir (%s) cannot be used, because %s".formatted(folder, why));
  }
}
