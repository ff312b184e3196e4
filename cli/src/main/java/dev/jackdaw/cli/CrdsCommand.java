package dev.jackdaw.cli;

import dev.jackdaw.controller.OwnCrds;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;

@Command(
    name = "crds",
    description = "Prints Jackdaw's own CRDs.",
    footer = "%nExample: jackdaw crds | kubectl apply --server-side -f -")
record CrdsCommand(Terminal terminal) implements Callable<Integer> {
  @Override
  public Integer call() {
    terminal.out().print(OwnCrds.yaml());
    return Exit.OK;
  }
}
