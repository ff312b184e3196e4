package dev.jackdaw.e2e.kro;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.jackdaw.e2e.Checkout;
import java.nio.file.Files;
import java.nio.file.Path;

/** Programs and files that are not ours. A test that asks for an absent one is skipped. */
final class Upstream {
  private Upstream() {}

  static String program(String variable) {
    String program = System.getenv(variable);
    assumeTrue(program != null, variable + " is not set");
    return program;
  }

  static Path path(String relative) {
    Path path = Checkout.path("../shared/conformance").resolve(relative).normalize();
    assumeTrue(Files.exists(path), "kro's files are not at " + path);
    return path;
  }

  static String read(String relative) {
    return Checkout.read(path(relative));
  }

  static void assumeKroIsHere() {
    program("JACKDAW_KRO_BIN");
    path("crds");
  }
}
