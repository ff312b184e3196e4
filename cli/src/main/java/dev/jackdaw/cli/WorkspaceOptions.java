package dev.jackdaw.cli;

import dev.jackdaw.authoring.workspace.Inputs;
import dev.jackdaw.authoring.workspace.Workspace;
import dev.jackdaw.cli.controller.FeatureGates;
import dev.jackdaw.core.definition.Compiler;
import dev.jackdaw.core.schema.BuiltInKinds;
import dev.jackdaw.core.schema.Catalog;
import dev.jackdaw.kube.discovery.Discovery;
import dev.jackdaw.kube.rest.ApiServer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The arguments of every command that works on definitions in files. */
final class WorkspaceOptions {
  @Parameters(
      paramLabel = "PATH",
      arity = "1..*",
      description = "Files, folders or - for stdin, holding definitions, instances and CRDs.")
  private List<Path> paths = new ArrayList<>();

  @Option(
      names = "--crds",
      paramLabel = "PATH",
      description = "A file or folder of more CRDs. May be repeated.")
  private List<Path> crds = new ArrayList<>();

  @Option(
      names = "--kubeconfig",
      paramLabel = "FILE",
      description = "Takes schemas from this cluster, in place of the bundled ones.")
  private @Nullable Path kubeconfig;

  @Option(
      names = "--context",
      paramLabel = "NAME",
      description = "Takes schemas from the cluster of this kubeconfig context.")
  private @Nullable String context;

  @Option(
      names = "--feature-gates",
      paramLabel = "GATES",
      description = "As on the controller. CELOmitFunction=true allows omit().")
  private String featureGates = "";

  @Option(
      names = "--rgd-max-collection-dimension-size",
      paramLabel = "N",
      description = "The most entries in one forEach. Default: ${DEFAULT-VALUE}.")
  private int maxDimensions = Compiler.Options.DEFAULTS.maxDimensions();

  Workspace load(Terminal terminal) {
    if (kubeconfig == null && context == null) {
      return load(terminal, new BuiltInKinds());
    }
    try (ApiServer server = ClusterOptions.connect(terminal, kubeconfig, context)) {
      return load(terminal, new Discovery(server));
    }
  }

  private Workspace load(Terminal terminal, Catalog served) {
    Compiler.Options options = compilerOptions();
    Inputs inputs = Inputs.read(paths, terminal.workingDirectory(), terminal.in());
    return Workspace.load(
        inputs, inputs.readCrds(crds, terminal.workingDirectory(), terminal.in()), served, options);
  }

  private Compiler.Options compilerOptions() {
    if (maxDimensions < 1) {
      throw new CannotProceed("--rgd-max-collection-dimension-size must be at least 1.");
    }
    try {
      boolean omit = FeatureGates.parse(featureGates).isOn(FeatureGates.OMIT);
      return new Compiler.Options(omit, maxDimensions);
    } catch (IllegalArgumentException e) {
      throw new CannotProceed("--feature-gates: " + e.getMessage(), e);
    }
  }
}
