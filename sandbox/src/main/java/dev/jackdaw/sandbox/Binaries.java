package dev.jackdaw.sandbox;

import java.nio.file.Files;
import java.nio.file.Path;

/** The programs that a sandbox runs, checked before any is started. */
record Binaries(Path etcd, Path apiServer, Path controllerManager, Path kubectl) {
  static Binaries in(Path folder) {
    return new Binaries(
        find(folder, "etcd"),
        find(folder, "kube-apiserver"),
        find(folder, "kube-controller-manager"),
        find(folder, "kubectl"));
  }

  private static Path find(Path folder, String name) {
    Path program = folder.resolve(name).toAbsolutePath();
    if (!Files.isExecutable(program)) {
      throw new SandboxException(
          "There is no program `%s` in %s: add it, or unset JACKDAW_K8S_BIN to have it installed."
              .formatted(name, folder));
    }
    return program;
  }
}
