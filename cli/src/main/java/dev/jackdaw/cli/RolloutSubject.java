package dev.jackdaw.cli;

import dev.jackdaw.authoring.report.Printable;
import dev.jackdaw.cli.support.CannotProceed;
import dev.jackdaw.cli.support.Terminal;
import dev.jackdaw.core.definition.AccountFields;
import dev.jackdaw.inspect.rollout.RolloutClient;
import dev.jackdaw.kube.rest.ApiServer;
import java.util.function.Function;
import java.util.regex.Pattern;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** The arguments that name a definition in a cluster. */
final class RolloutSubject {
  private static final Pattern PREFIX =
      Pattern.compile("(?i)^(rgds?|resourcegraphdefinitions?)(\\.kro\\.run)?/");

  @Parameters(
      paramLabel = "DEFINITION",
      description = "Names the definition, with or without the prefix rgd/.")
  private String subject = "";

  @Mixin private ClusterOptions cluster = new ClusterOptions();

  /** Connects, and runs the command on the definition's rollout. */
  <T> T with(Terminal terminal, Function<RolloutClient, T> command) {
    String name = PREFIX.matcher(subject).replaceFirst("");
    if (!AccountFields.isName(name)) {
      throw new CannotProceed(
          "`%s` cannot be a definition's name.".formatted(Printable.of(subject)));
    }
    try (ApiServer server = cluster.connect(terminal)) {
      return command.apply(new RolloutClient(server, name));
    }
  }
}
