package dev.jackdaw.cli;

import dev.jackdaw.cli.support.Exit;
import dev.jackdaw.cli.support.Subcommand;
import dev.jackdaw.core.schema.OwnCrds;
import dev.jackdaw.crossplane.model.CrossplaneKinds;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "crds",
    description = "Prints the CustomResourceDefinitions (CRDs) that Jackdaw needs in a cluster.",
    footer = "%nExample: jackdaw crds | kubectl apply --server-side -f -")
final class CrdsCommand extends Subcommand {
  @Option(
      names = "--crossplane",
      description =
          "Also prints Crossplane's CRDs, for a cluster in which Crossplane has never been installed.")
  private boolean crossplane;

  @Override
  public Integer call() {
    terminal.print(
        OwnCrds.yaml() + (crossplane ? "---\n" + Manifests.yaml(CrossplaneKinds.crds()) : ""));
    return Exit.OK;
  }
}
