package dev.jackdaw.kube.rest;

import io.fabric8.kubernetes.api.model.NamedContext;
import io.fabric8.kubernetes.client.Config;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/** Finds the cluster that a connection means, and never falls back on another. */
final class Kubeconfig {
  private Kubeconfig() {}

  static Config load(Connection connection) {
    Config config = read(connection);
    Optional<NamedContext> chosen = Optional.ofNullable(config.getCurrentContext());
    Optional<String> wanted = connection.context();
    // For an unknown context fabric8 takes the current one, and for none a guessed host.
    if (wanted.isPresent() && !wanted.equals(chosen.map(NamedContext::getName))) {
      throw unusable(
          "the kubeconfig has no context named \"%s\": see `kubectl config get-contexts`"
              .formatted(wanted.get()));
    }
    if (config.getMasterUrl().equals(Config.empty().getMasterUrl()) && !isInPod()) {
      throw unusable(
          connection.kubeconfig().isEmpty() && config.getContexts().isEmpty()
              ? "no kubeconfig was found: pass --kubeconfig, or set KUBECONFIG"
              : "the kubeconfig selects no cluster: pass --context, or set its current-context");
    }
    return config;
  }

  static ApiException unusable(String message) {
    return new ApiException(0, "BadKubeconfig", message);
  }

  private static Config read(Connection connection) {
    String context = connection.context().orElse(null);
    Optional<Path> file = connection.kubeconfig();
    if (file.isPresent() && !Files.isReadable(file.get())) {
      throw unusable(
          "cannot read the kubeconfig %s: check the path given to --kubeconfig"
              .formatted(file.get()));
    }
    try {
      return file.isPresent()
          ? Config.fromKubeconfig(context, file.get().toFile())
          : Config.autoConfigure(context);
    } catch (RuntimeException _) {
      // The parser's own message quotes the file, which holds credentials.
      throw unusable(
          "%s is not a valid kubeconfig: check it with `kubectl config view`"
              .formatted(
                  file.map(Path::toString)
                      .orElseGet(() -> String.join(" or ", Config.getKubeconfigFilenames()))));
    }
  }

  private static boolean isInPod() {
    return System.getenv("KUBERNETES_SERVICE_HOST") != null;
  }
}
