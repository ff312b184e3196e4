package dev.jackdaw.sandbox;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/**
 * A running etcd, kube-apiserver and kube-controller-manager, private to this user. No container
 * runs in it: every pod is marked ready as soon as it appears.
 *
 * <p>Its processes and files go when it is closed, or else when this JVM ends.
 */
public final class Sandbox implements AutoCloseable {
  private static @Nullable Sandbox shared;

  private final SandboxDirectory directory;
  private final Credentials credentials;
  private final ControlPlane controlPlane;
  private final AdminClient client;

  private final Options options;
  private final Kubectl kubectl;
  private final PodMarker pods;
  private final AuditLog auditLog;

  /**
   * How to start a sandbox.
   *
   * @param binaries the folder of etcd, kube-apiserver, kube-controller-manager and kubectl
   * @param audit whether to keep a record of each request
   */
  public record Options(Path binaries, boolean audit) {
    /** The binaries in {@code JACKDAW_K8S_BIN}, and no audit log. */
    public static Options defaults() {
      String folder = System.getenv("JACKDAW_K8S_BIN");
      if (folder == null || folder.isEmpty()) {
        throw new SandboxException(
            "JACKDAW_K8S_BIN is not set: point it at a folder that holds etcd, kube-apiserver,"
                + " kube-controller-manager and kubectl, or use ./jackdaw or scripts/test, which"
                + " install them.");
      }
      return new Options(Path.of(folder), false);
    }

    public Options withAudit() {
      return new Options(binaries, true);
    }
  }

  public static Sandbox start() {
    return start(Options.defaults());
  }

  /** Returns once the API server is ready and the controller manager is at work. */
  public static Sandbox start(Options options) {
    Binaries binaries = Binaries.in(options.binaries());
    SandboxDirectory directory = SandboxDirectory.create();
    try {
      return new Sandbox(directory, binaries, options);
    } catch (IOException e) {
      directory.close();
      throw new SandboxException("The sandbox could not start: " + e.getMessage(), e);
    } catch (RuntimeException e) {
      directory.close();
      throw e;
    }
  }

  /** One audited sandbox for all the tests in a JVM, started on first use. Do not close it. */
  public static synchronized Sandbox shared() {
    if (shared == null) {
      shared = start(Options.defaults().withAudit());
    }
    return shared;
  }

  private Sandbox(SandboxDirectory directory, Binaries binaries, Options options)
      throws IOException {
    this.directory = directory;
    this.options = options;
    credentials = new Credentials(directory.folder());
    controlPlane = new ControlPlane(directory, binaries, credentials);
    client = controlPlane.start(options.audit());

    kubectl = new Kubectl(binaries.kubectl(), credentials.adminKubeconfig(client.server()));
    pods = new PodMarker(client);
    auditLog = new AuditLog(directory.folder().resolve(ControlPlane.AUDIT_LOG));
  }

  /** The kubeconfig of a cluster administrator, whose user name is {@code sandbox-admin}. */
  public Path kubeconfig() {
    return kubectl.kubeconfig();
  }

  public URI server() {
    return client.server();
  }

  /** A folder that only this user can read, and that goes with the sandbox. */
  public Path folder() {
    return directory.folder();
  }

  /** kubectl, as the administrator. */
  public Kubectl kubectl() {
    return kubectl;
  }

  public Kubectl.Result kubectl(String... arguments) {
    return kubectl.run(arguments);
  }

  /** Applies a stream of CRDs, and waits until their kinds are served. */
  public void install(String crds) {
    awaitServed(
        kubectl.runWithInput(crds, "apply", "--server-side", "-oname", "-f", "-").orThrow());
  }

  /**
   * Waits until the kinds of these CRDs are served. They are named as by {@code kubectl -o name}.
   */
  public void awaitServed(String crds) {
    crds.lines().forEach(crd -> controlPlane.awaitServed(client, crd.replaceFirst(".*/", "")));
  }

  /** Creates a namespace whose name starts with the prefix, and returns the name. */
  public String newNamespace(String prefix) {
    String name = prefix + "-" + UUID.randomUUID().toString().substring(0, 8);
    kubectl.run("create", "namespace", name).orThrow();
    return name;
  }

  /** A kubeconfig for a service account that exists. It may do only what RBAC grants it. */
  public Path kubeconfigFor(String namespace, String serviceAccount) {
    String token =
        kubectl.run("create", "token", serviceAccount, "-n", namespace, "--duration=24h").orThrow();
    return credentials.kubeconfig(server(), serviceAccount, token.strip());
  }

  /** A copy of one of the sandbox's kubeconfigs that names another port on loopback. */
  public Path kubeconfigVia(Path direct, int port) {
    try {
      return Files.writeString(
          Files.createTempFile(folder(), "kubeconfig-", ""),
          Files.readString(direct).replace(server().toString(), "https://127.0.0.1:" + port));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** For a proxy in front of the API server. It serves and trusts the server's certificate. */
  public SSLContext serverTls() {
    Path key = folder().resolve("apiserver.key");
    return ServerTls.of(credentials.serverCertificate(), Optional.of(key));
  }

  /**
   * The {@code caBundle} with which the API server trusts a webhook that has {@link #serverTls}.
   */
  public String caBundle() {
    return credentials.caBundle();
  }

  /** Every request answered so far, oldest first, except the API server's calls to itself. */
  public List<AuditRecord> auditLog() {
    if (!options.audit()) {
      throw new IllegalStateException("This sandbox was started without an audit log.");
    }
    return auditLog.records();
  }

  /** Kills the API server, and returns once another is ready at its address, with its data. */
  public void restartApiServer() {
    try {
      controlPlane.restartApiServer(client);
    } catch (IOException e) {
      throw new SandboxException("The API server could not start again: " + e.getMessage(), e);
    }
  }

  /** Kills etcd, and returns once another has its data and the API server has found it. */
  public void restartEtcd() {
    try {
      controlPlane.restartEtcd(client);
    } catch (IOException e) {
      throw new SandboxException("etcd could not start again: " + e.getMessage(), e);
    }
  }

  /** The Unix socket on which etcd listens. */
  public Path etcdSocket() {
    return folder().resolve(ControlPlane.ETCD_SOCKET);
  }

  /**
   * Starts a second API server, which takes the same credentials, and returns its address.
   *
   * @param etcdSocket {@link #etcdSocket()}, or a socket in {@link #folder()} that leads to it. Its
   *     name must have the form {@code host:port}
   */
  public URI startSecondApiServer(Path etcdSocket) {
    try {
      return controlPlane.startSecondApiServer(folder().relativize(etcdSocket).toString());
    } catch (IOException e) {
      throw new SandboxException("A second API server could not start: " + e.getMessage(), e);
    }
  }

  /** Completes, with the reason, if a part of the control plane ends while the sandbox is open. */
  public CompletableFuture<String> failure() {
    return directory.failure().copy();
  }

  @Override
  public void close() {
    pods.close();
    directory.close();
  }
}
