package dev.jackdaw.sandbox;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyPairGenerator;
import java.security.NoSuchAlgorithmException;
import java.security.SecureRandom;
import java.util.Base64;
import java.util.HexFormat;

/** Tokens and keys that are made for one sandbox, and the kubeconfigs that carry them. */
final class Credentials {
  private static final String ADMIN = "sandbox-admin";
  private static final String MANAGER = "system:kube-controller-manager";
  private static final SecureRandom RANDOM = new SecureRandom();

  private final Path folder;
  private final String adminToken = newToken();
  private final String managerToken = newToken();
  private final String ownToken = newToken();

  Credentials(Path folder) {
    this.folder = folder;
  }

  /** The token that the sandbox itself uses to probe the server and mark pods ready. */
  String ownToken() {
    return ownToken;
  }

  /** Where kube-apiserver writes its self-signed certificate, with this folder as its cert-dir. */
  Path serverCertificate() {
    return folder.resolve("apiserver.crt");
  }

  String caBundle() {
    try {
      return Base64.getEncoder().encodeToString(Files.readAllBytes(serverCertificate()));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  Path writeTokenFile() throws IOException {
    return Files.writeString(
        folder.resolve("tokens.csv"),
        administrator(adminToken, ADMIN)
            + administrator(managerToken, MANAGER)
            + administrator(ownToken, "sandbox"));
  }

  Path serviceAccountKey() {
    return folder.resolve("service-accounts.key");
  }

  void writeServiceAccountKey() throws IOException {
    try {
      var generator = KeyPairGenerator.getInstance("RSA");
      generator.initialize(2048);
      byte[] key = generator.generateKeyPair().getPrivate().getEncoded();
      Files.writeString(
          serviceAccountKey(),
          """
          -----BEGIN PRIVATE KEY-----
          %s
          -----END PRIVATE KEY-----
          """
              .formatted(Base64.getMimeEncoder().encodeToString(key)));
    } catch (NoSuchAlgorithmException e) {
      throw new AssertionError("Every JDK has RSA.", e);
    }
  }

  Path adminKubeconfig(URI server) throws IOException {
    return Files.move(kubeconfig(server, ADMIN, adminToken), folder.resolve("kubeconfig"));
  }

  Path managerKubeconfig(URI server) {
    return kubeconfig(server, MANAGER, managerToken);
  }

  Path kubeconfig(URI server, String user, String token) {
    try {
      return Files.writeString(
          Files.createTempFile(folder, "kubeconfig-", ""),
          """
          apiVersion: v1
          kind: Config
          current-context: jackdaw-sandbox
          clusters:
            - name: jackdaw-sandbox
              cluster:
                server: %1$s
                certificate-authority-data: %2$s
          users:
            - name: "%3$s"
              user:
                token: "%4$s"
          contexts:
            - name: jackdaw-sandbox
              context:
                cluster: jackdaw-sandbox
                user: "%3$s"
          """
              .formatted(server, caBundle(), user, token));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static String administrator(String token, String user) {
    return String.join(",", token, user, user, "system:masters") + "\n";
  }

  private static String newToken() {
    byte[] bytes = new byte[32];
    RANDOM.nextBytes(bytes);
    return HexFormat.of().formatHex(bytes);
  }
}
