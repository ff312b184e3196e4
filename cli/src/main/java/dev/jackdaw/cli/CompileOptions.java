package dev.jackdaw.cli;

import dev.jackdaw.cli.controller.FeatureGates;
import dev.jackdaw.cli.support.CannotProceed;
import dev.jackdaw.cli.support.Terminal;
import dev.jackdaw.core.definition.Compiler;
import dev.jackdaw.kube.rest.ApiServer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say which kinds a definition may use, and how it is compiled. */
sealed class CompileOptions permits WorkspaceOptions {
  @Option(
      names = "--crds",
      paramLabel = "PATH",
      description = "Reads more CRDs from this file or folder. You can repeat this option.")
  private List<Path> crds = new ArrayList<>();

  @Option(
      names = "--kubeconfig",
      paramLabel = "FILE",
      description =
          "Reads schemas from the cluster in this kubeconfig file, instead of using the bundled schemas.")
  private @Nullable Path kubeconfig;

  @Option(
      names = "--context",
      paramLabel = "NAME",
      description = "Reads schemas from the cluster of this kubeconfig context.")
  private @Nullable String context;

  @Option(
      names = "--feature-gates",
      paramLabel = "GATES",
      description =
          "Names the feature gates that the controller or kro runs with. With CELOmitFunction=true, validate --portable accepts omit(). With ConservativeCRDComparison=true, diff and gate count more changes as breaking.")
  private String featureGates = "";

  @Option(
      names = "--rgd-max-collection-dimension-size",
      paramLabel = "N",
      description =
          "Limits how many lists one forEach may combine. The default is ${DEFAULT-VALUE}.")
  private int maxDimensions = Compiler.Options.DEFAULTS.maxDimensions();

  List<Path> crds() {
    return List.copyOf(crds);
  }

  /** Without one of the two options, no cluster is contacted for schemas. */
  boolean namesCluster() {
    return kubeconfig != null || context != null;
  }

  ApiServer connect(Terminal terminal) {
    return ClusterOptions.connect(terminal, kubeconfig, context);
  }

  Compiler.Options compilerOptions() {
    if (maxDimensions < 1) {
      throw new CannotProceed("--rgd-max-collection-dimension-size must be at least 1.");
    }
    try {
      FeatureGates gates = FeatureGates.parse(featureGates);
      return new Compiler.Options(
          gates.isOn(FeatureGates.OMIT),
          maxDimensions,
          gates.crdComparison(),
          gates.isOn(FeatureGates.DELETION_POLICY));
    } catch (IllegalArgumentException e) {
      throw new CannotProceed("--feature-gates: " + e.getMessage(), e);
    }
  }
}
