package dev.jackdaw.controller.webhook;

import dev.jackdaw.kube.connect.TlsKeyPair;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.Optional;

/** A certificate for the webhook, and the CAs that an API server needs in order to accept it. */
record ServingCertificate(TlsKeyPair pair, List<X509Certificate> authorities) {
  boolean isTrustedBy(List<X509Certificate> bundle) {
    return bundle.containsAll(authorities);
  }

  Optional<String> faultAt(String host) {
    return pair.faultAt(host, authorities);
  }
}
