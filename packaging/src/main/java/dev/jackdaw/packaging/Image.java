package dev.jackdaw.packaging;

import com.google.cloud.tools.jib.api.CacheDirectoryCreationException;
import com.google.cloud.tools.jib.api.Containerizer;
import com.google.cloud.tools.jib.api.ImageReference;
import com.google.cloud.tools.jib.api.InvalidImageReferenceException;
import com.google.cloud.tools.jib.api.Jib;
import com.google.cloud.tools.jib.api.JibContainerBuilder;
import com.google.cloud.tools.jib.api.RegistryException;
import com.google.cloud.tools.jib.api.RegistryImage;
import com.google.cloud.tools.jib.api.TarImage;
import com.google.cloud.tools.jib.api.buildplan.AbsoluteUnixPath;
import com.google.cloud.tools.jib.api.buildplan.FileEntriesLayer;
import com.google.cloud.tools.jib.api.buildplan.FilePermissions;
import com.google.cloud.tools.jib.api.buildplan.ImageFormat;
import com.google.cloud.tools.jib.api.buildplan.Platform;
import com.google.cloud.tools.jib.api.buildplan.Port;
import com.google.cloud.tools.jib.frontend.CredentialRetrieverFactory;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.stream.Stream;

/** Lays an unpacked archive over a base image, and writes the result as an OCI archive. */
final class Image {
  private static final AbsoluteUnixPath HOME = AbsoluteUnixPath.get("/opt/jackdaw");

  /** By number, or a kubelet could not tell that it is not root. */
  private static final String USER = "65532:65532";

  /** No shell, so that a base need not have one. A container's arguments are then only flags. */
  private static final List<String> ENTRY_POINT =
      List.of(
          HOME + "/runtime/bin/java",
          "@" + HOME + "/app/jvm.options",
          "@" + HOME + "/app/controller.options",
          "@" + HOME + "/app/image.options",
          "-cp",
          HOME + "/app/jackdaw.jar",
          "dev.jackdaw.cli.Jackdaw",
          "controller");

  private Image() {}

  /** Takes the archive's folder, the base, the version, the architecture and the file to write. */
  public static void main(String[] arguments) throws InterruptedException {
    Path archive = Path.of(arguments[0]);
    String base = arguments[1];
    String version = arguments[2];
    Path output = Path.of(arguments[4]);
    String name = "jackdaw:" + version;
    try {
      from(base)
          .setPlatforms(Set.of(new Platform(arguments[3], "linux")))
          .setFormat(ImageFormat.OCI)
          .setFileEntriesLayers(layers(archive))
          .setUser(USER)
          .setEntrypoint(ENTRY_POINT)
          .setExposedPorts(Port.tcp(8078), Port.tcp(8079))
          .addEnvironmentVariable("PATH", HOME + "/bin:/usr/local/bin:/usr/bin:/bin")
          .addEnvironmentVariable("LANG", "C.UTF-8")
          .addEnvironmentVariable("MALLOC_ARENA_MAX", "1") // As in launch.sh.
          .addLabel("org.opencontainers.image.title", "Jackdaw")
          .addLabel("org.opencontainers.image.licenses", "Apache-2.0")
          .addLabel("org.opencontainers.image.version", version)
          .containerize(
              Containerizer.to(TarImage.at(output).named(name))
                  .setBaseImageLayersCache(archive.resolveSibling("layers"))
                  .setApplicationLayersCache(archive.resolveSibling("layers")));
      ContainerdName.set(output, "localhost/" + name);
    } catch (IOException
        | InvalidImageReferenceException
        | RegistryException
        | CacheDirectoryCreationException
        | ExecutionException e) {
      System.err.println("jackdaw: cannot build the image on " + base + ": " + e.getMessage());
      System.exit(2);
    }
  }

  private static JibContainerBuilder from(String base) throws InvalidImageReferenceException {
    if (base.endsWith(".tar")) {
      return Jib.from(TarImage.at(Path.of(base)));
    }
    ImageReference reference = ImageReference.parse(base);
    return Jib.from(
        RegistryImage.named(reference)
            .addCredentialRetriever(
                CredentialRetrieverFactory.forImage(reference, _ -> {}).dockerConfig()));
  }

  /** The runtime changes least, so it comes first. */
  private static List<FileEntriesLayer> layers(Path archive) throws IOException {
    return List.of(
        layer(archive, "runtime"),
        layer(
            archive,
            "app",
            "bin",
            "LICENSE",
            "NOTICE",
            "sbom.cdx.json",
            "THIRD-PARTY-NOTICES.txt"));
  }

  private static FileEntriesLayer layer(Path archive, String... parts) throws IOException {
    FileEntriesLayer.Builder layer = FileEntriesLayer.builder().setName(parts[0]);
    for (String part : parts) {
      try (Stream<Path> files = Files.walk(archive.resolve(part))) {
        for (Path file : files.toList()) {
          layer.addEntry(
              file,
              HOME.resolve(archive.relativize(file)),
              FilePermissions.fromOctalString(Files.isExecutable(file) ? "755" : "644"),
              // The ahead-of-time cache is only used with jars of the times that it recorded.
              Files.getLastModifiedTime(file).toInstant());
        }
      }
    }
    return layer.build();
  }
}
