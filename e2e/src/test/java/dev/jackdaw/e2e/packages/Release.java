package dev.jackdaw.e2e.packages;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.jackdaw.e2e.Checkout;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** What {@code scripts/package} builds, once for all the tests. */
public final class Release {
  private Release() {}

  /** In a copy of the checkout, since a build here would rewrite the jars that these tests run. */
  static synchronized Path dist() {
    assumeFalse(
        Files.isDirectory(Path.of(System.getProperty("java.home"), "../../conda-meta")),
        "conda-forge's JDK cannot be packaged: set JAVA_HOME to another, such as Temurin.");
    Path copy = Checkout.path("e2e/target/release");
    Path builtBy = copy.resolve("built-by");
    String thisBuild = System.getProperty("jackdaw.build");
    // The test classes may be in different JVMs.
    try (var file = FileChannel.open(copy.resolveSibling("release.lock"), CREATE, WRITE);
        var _ = file.lock()) {
      if (!Files.exists(builtBy) || !Files.readString(builtBy).equals(thisBuild)) {
        build(copy);
        Files.writeString(builtBy, thisBuild);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return copy.resolve("target/dist");
  }

  private static void build(Path copy) {
    Sh.in(
        Checkout.path(""),
        """
        rm -rf "$1" && mkdir -p "$1"
        tar -cf - --exclude target --exclude .git --exclude .build --exclude node_modules . | tar -xf - -C "$1"
        """,
        copy);
    if (isLinux()) {
      Sh.in(copy, "e2e/src/test/image/base base.tar && scripts/package --base base.tar");
    } else {
      Sh.in(copy, "scripts/package");
    }
  }

  /** Unpacks the archive into the folder, and returns its launcher. */
  public static Path unpackInto(Path folder) {
    Sh.in(folder, "tar -xzf \"$1\" --strip-components 1", file("jackdaw-*64.tar.gz"));
    return folder.resolve("bin/jackdaw");
  }

  static Path file(String glob) {
    List<String> names = Sh.in(dist(), "ls -d $1", glob).lines().toList();
    assertThat(names).hasSize(1);
    return dist().resolve(names.getFirst());
  }

  static void assertLicenceIn(Path folder) {
    for (String name : List.of("LICENSE", "NOTICE")) {
      assertThat(folder.resolve(name)).hasSameBinaryContentAs(Checkout.path(name));
    }
  }

  static boolean isLinux() {
    return System.getProperty("os.name").equals("Linux");
  }
}
