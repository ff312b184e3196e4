package dev.jackdaw.sandbox;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The browser with which the tests and the benchmark open the console. */
public record Chromium(Path program, Path driver) {
  public static final String MISSING =
      "JACKDAW_CHROMIUM_BIN and JACKDAW_CHROMEDRIVER_BIN do not name Chromium and its driver";

  /** The one that {@code scripts/toolchain.sh} has provided. */
  public static Optional<Chromium> find() {
    String program = System.getenv().getOrDefault("JACKDAW_CHROMIUM_BIN", "");
    String driver = System.getenv().getOrDefault("JACKDAW_CHROMEDRIVER_BIN", "");
    return program.isEmpty() || driver.isEmpty()
        ? Optional.empty()
        : Optional.of(new Chromium(Path.of(program), Path.of(driver)));
  }

  /** With these it needs no display, and reaches nothing but loopback. */
  public static List<String> flags() {
    var flags =
        new ArrayList<>(
            List.of(
                "--headless",
                "--disable-gpu",
                "--disable-dev-shm-usage",
                "--disable-quic",
                "--no-first-run",
                "--no-proxy-server",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync",
                "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"));
    if ("root".equals(System.getProperty("user.name"))) {
      flags.add("--no-sandbox"); // It refuses to start as root otherwise.
    }
    return flags;
  }
}
