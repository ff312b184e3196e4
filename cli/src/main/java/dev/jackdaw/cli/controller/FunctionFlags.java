package dev.jackdaw.cli.controller;

import dev.jackdaw.authoring.report.Printable;
import dev.jackdaw.cli.support.CannotProceed;
import dev.jackdaw.controller.config.FunctionSettings;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that say how composition functions are reached. */
public final class FunctionFlags {
  @Option(
      names = "--function",
      paramLabel = "NAME=HOST:PORT",
      description =
          "Gives the address of a Crossplane composition function. You can repeat this option.")
  List<String> given = new ArrayList<>();

  @Option(
      names = "--function-tls-dir",
      paramLabel = "FOLDER",
      description =
          "Reads ca.crt, tls.crt and tls.key from this folder, and uses them for mutual TLS with composition functions.")
  @Nullable Path certificates;

  @Option(
      names = "--insecure-functions",
      arity = "0..1",
      paramLabel = "BOOL",
      description = "Calls composition functions without TLS.")
  boolean insecure;

  @Option(
      names = "--function-timeout",
      paramLabel = "TIME",
      description =
          "Limits how long one call to a composition function may take. The default is 20s.")
  Duration timeout = Duration.ofSeconds(20);

  public boolean isInsecure() {
    return insecure;
  }

  /** Throws {@link CannotProceed} if a flag is wrong. */
  public FunctionSettings settings(Path workingDirectory, Optional<Path> usualCertificates) {
    if (!timeout.isPositive()) {
      throw new CannotProceed("--function-timeout must be positive");
    }
    if (insecure && certificates != null) {
      throw new CannotProceed("give --insecure-functions or --function-tls-dir, not both");
    }
    Optional<Path> folder =
        certificates == null
            ? usualCertificates
            : Optional.of(workingDirectory.resolve(certificates));
    return new FunctionSettings(addresses(), insecure ? Optional.empty() : folder, timeout);
  }

  Map<String, String> addresses() {
    var addresses = new HashMap<String, String>();
    for (String flag : given) {
      if (!flag.matches("[^=]+=(dns:///)?[\\w.:\\[\\]-]+:[0-9]{1,5}")) {
        throw new CannotProceed(
            "--function takes NAME=HOST:PORT, not `%s`".formatted(Printable.of(flag)));
      }
      addresses.put(flag.substring(0, flag.indexOf('=')), flag.substring(flag.indexOf('=') + 1));
    }
    return addresses;
  }
}
