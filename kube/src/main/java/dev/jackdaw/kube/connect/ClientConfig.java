package dev.jackdaw.kube.connect;

import dev.jackdaw.core.document.Json;
import java.net.URI;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Supplier;
import okhttp3.Headers;
import okhttp3.OkHttpClient;

/** The cluster, user and namespace that kubectl would choose. It never falls back to others. */
public final class ClientConfig {
  private static final Section NO_USER = new Section(Json.object(), Path.of(""), "no user");

  private final Cluster cluster;
  private final Renewing<Credential> credentials;
  private final Headers impersonation;
  private final String namespace;
  private final String context;
  private final Environment environment;

  /** {@code latest} reads the user's entry again. An empty namespace means the default one. */
  private ClientConfig(
      Cluster cluster,
      Section user,
      Supplier<Section> latest,
      String namespace,
      String context,
      Environment environment) {
    this.cluster = cluster;
    this.context = context;
    this.environment = environment;
    impersonation = Impersonation.of(user);
    credentials = CredentialSource.of(user, latest, cluster, environment);
    this.namespace =
        namespace.isEmpty()
            ? InCluster.find(environment).flatMap(InCluster::namespace).orElse("default")
            : namespace;
  }

  /**
   * Reads the configuration and gets the first credential, which may mean that a plugin has the
   * user log in. Nothing is sent to the cluster.
   *
   * @throws ConfigException if either fails
   */
  public static ClientConfig load(
      Optional<Path> file, Optional<String> context, Environment environment) {
    Kubeconfig kubeconfig = Kubeconfig.find(file, environment);
    Optional<String> name = context.filter(text -> !text.isEmpty()).or(kubeconfig::currentContext);
    return name.isPresent()
        ? ofContext(kubeconfig, name.get(), environment)
        : withoutContext(kubeconfig, environment);
  }

  /** The server's URL, which ends in a slash. */
  public URI server() {
    return cluster.address();
  }

  public String namespace() {
    return namespace;
  }

  /** The name of the kubeconfig's context. Empty if there is none, as in a pod. */
  public String context() {
    return context;
  }

  /** Whether the configuration itself puts a user's name on every request. */
  public boolean impersonates() {
    return impersonation.size() > 0;
  }

  /**
   * A client whose requests go to this cluster as this user.
   *
   * @throws ConfigException if the cluster's authority cannot be read
   */
  public OkHttpClient.Builder httpClient(String userAgent) {
    Headers.Builder headers = impersonation.newBuilder().set("User-Agent", userAgent);
    if (!cluster.compresses()) {
      headers.set("Accept-Encoding", "identity");
    }
    var tls = new Tls(cluster, environment.clock());
    return HttpClients.to(cluster, tls)
        .addInterceptor(new Authentication(credentials, tls, headers.build()));
  }

  private static ClientConfig ofContext(
      Kubeconfig kubeconfig, String name, Environment environment) {
    Section context =
        kubeconfig
            .entry("context", name)
            .orElseThrow(
                () ->
                    new ConfigException(
                        "the kubeconfig has no context named \"%s\": see `kubectl config get-contexts`"
                            .formatted(name)));
    Cluster cluster = Cluster.of(entryOf(context, "cluster", kubeconfig), environment);
    boolean needsUser = context.has("user") && cluster.server().isHttps();
    Section user =
        needsUser
            ? entryOf(context, "user", kubeconfig)
            : kubeconfig.entry("user", context.text("user")).orElse(NO_USER);
    // Pick up a token that is renewed in the file, unless the cluster or impersonation changed.
    Supplier<Section> latest =
        () -> {
          Kubeconfig now = kubeconfig.reread();
          return now.entry("cluster", context.text("cluster"))
              .filter(same -> same.node().equals(cluster.section().node()))
              .flatMap(_ -> now.entry("user", context.text("user")))
              .filter(same -> Impersonation.of(same).equals(Impersonation.of(user)))
              .orElse(user);
        };
    return new ClientConfig(cluster, user, latest, context.text("namespace"), name, environment);
  }

  private static ClientConfig withoutContext(Kubeconfig kubeconfig, Environment environment) {
    Optional<InCluster> pod = InCluster.find(environment);
    String master = environment.variable("KUBERNETES_MASTER");
    if (pod.isEmpty() && master.isEmpty()) {
      throw new ConfigException(
          kubeconfig.files().isEmpty()
              ? "no kubeconfig was found: pass --kubeconfig, or set KUBECONFIG"
              : "the kubeconfig selects no cluster: pass --context, or set its current-context");
    }
    Section named =
        new Section(Json.object().put("server", master), Path.of(""), "KUBERNETES_MASTER");
    Cluster cluster = Cluster.of(pod.map(InCluster::cluster).orElse(named), environment);
    Section user = pod.map(InCluster::user).orElse(NO_USER);
    return new ClientConfig(cluster, user, () -> user, "", "", environment);
  }

  private static Section entryOf(Section context, String kind, Kubeconfig kubeconfig) {
    String name = context.text(kind);
    return kubeconfig
        .entry(kind, name)
        .orElseThrow(
            () -> context.fault("the kubeconfig has no %s named \"%s\"".formatted(kind, name)));
  }
}
