package dev.jackdaw.controller.webhook;

import dev.jackdaw.kube.connect.TlsKeyPair;
import java.net.Socket;
import java.security.Principal;
import java.security.PrivateKey;
import java.security.cert.X509Certificate;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.X509ExtendedKeyManager;
import org.jspecify.annotations.Nullable;

/** A server's certificate, which can be replaced while handshakes are under way. */
final class RotatingKeyManager extends X509ExtendedKeyManager {
  /** A handshake asks for the alias, the key and the chain in turn, and they have to match. */
  private record Keys(long alias, TlsKeyPair current, TlsKeyPair previous) {
    TlsKeyPair named(String name) {
      return name.equals(Long.toString(alias)) ? current : previous;
    }
  }

  private volatile Keys keys;

  RotatingKeyManager(TlsKeyPair first) {
    keys = new Keys(0, first, first);
  }

  synchronized void present(TlsKeyPair next) {
    if (!next.equals(keys.current())) {
      keys = new Keys(keys.alias() + 1, next, keys.current());
    }
  }

  @Override
  public @Nullable String chooseEngineServerAlias(
      String type, Principal @Nullable [] issuers, @Nullable SSLEngine engine) {
    return chooseServerAlias(type, issuers, null);
  }

  @Override
  public @Nullable String chooseServerAlias(
      String type, Principal @Nullable [] issuers, @Nullable Socket socket) {
    Keys now = keys;
    return type.equals(now.current().key().getAlgorithm()) ? Long.toString(now.alias()) : null;
  }

  @Override
  public X509Certificate[] getCertificateChain(String alias) {
    return keys.named(alias).chain().toArray(X509Certificate[]::new);
  }

  @Override
  public PrivateKey getPrivateKey(String alias) {
    return keys.named(alias).key();
  }

  @Override
  public String[] getServerAliases(String type, Principal @Nullable [] issuers) {
    return new String[] {Long.toString(keys.alias())};
  }

  @Override
  public String[] getClientAliases(String type, Principal @Nullable [] issuers) {
    return new String[0];
  }

  @Override
  public @Nullable String chooseClientAlias(
      String[] types, Principal @Nullable [] issuers, @Nullable Socket socket) {
    return null;
  }
}
