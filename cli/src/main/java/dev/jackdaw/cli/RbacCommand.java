package dev.jackdaw.cli;

import dev.jackdaw.authoring.rbac.CompositeRules;
import dev.jackdaw.authoring.rbac.Roles;
import dev.jackdaw.authoring.report.Printable;
import dev.jackdaw.authoring.workspace.Workspace;
import dev.jackdaw.cli.support.BadInput;
import dev.jackdaw.cli.support.CannotProceed;
import dev.jackdaw.cli.support.Exit;
import dev.jackdaw.cli.support.Subcommand;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "rbac",
    description =
        "Prints a ClusterRole with only the permissions that the controller needs for these definitions.",
    footer = "%nExample: jackdaw rbac definition.yaml --users | kubectl apply -f -")
final class RbacCommand extends Subcommand {
  enum Format {
    YAML,
    JSON
  }

  @Mixin private WorkspaceOptions files = new WorkspaceOptions();

  @Option(
      names = "--service-account",
      description = "Also prints a Role and a binding for each definition's service account.")
  private boolean accounts;

  @Option(
      names = {"-n", "--namespace"},
      paramLabel = "NAME",
      description = "Names the namespace of the service account. The default is `default`.")
  private @Nullable String namespace;

  @Option(
      names = "--default-service-account",
      paramLabel = "NAME",
      description =
          "Names the service account for definitions that name none. Give the same value as the controller has.")
  private String defaultAccount = "";

  @Option(
      names = "--name",
      paramLabel = "NAME",
      description =
          "Names the ClusterRole. The default is `jackdaw:` followed by the definition's name.")
  private String name = "";

  @Option(
      names = "--users",
      description =
          "Also prints ClusterRoles for the people or tools that use instances. Two of them add the namespaced kinds to the built-in roles edit and view.")
  private boolean users;

  @Option(
      names = "--base",
      description =
          "Also prints the ClusterRole that the controller always needs, whichever definitions it runs.")
  private boolean base;

  @Option(
      names = {"-o", "--output"},
      paramLabel = "FORMAT",
      description = "Sets the output format to yaml (the default) or json.")
  private Format format = Format.YAML;

  @Override
  public Integer call() {
    Workspace workspace = files.load(terminal);
    BadInput.checkSchemas(workspace, format == Format.JSON);
    var roles =
        new Roles(
            workspace.apisAndGraphs(),
            new CompositeRules(workspace.composites(), workspace.kinds()),
            WorkspaceOptions.namespace(namespace),
            defaultAccount,
            name);
    var objects = new ArrayList<>(List.of(roles.controller()));
    if (base) {
      objects.addAll(
          0,
          workspace.composites().isEmpty()
              ? List.of(Roles.base())
              : List.of(Roles.base(), Roles.crossplaneBase()));
    }
    if (accounts) {
      Optional<String> obstacle = roles.accountObstacle();
      if (obstacle.isPresent()) {
        throw new CannotProceed("--service-account: " + Printable.of(obstacle.get()));
      }
      objects.addAll(roles.accounts());
    }
    if (users) {
      objects.addAll(roles.users());
    }
    terminal.print(format == Format.JSON ? Manifests.json(objects) : Manifests.yaml(objects));
    roles.warnings().forEach(warning -> terminal.remark("warning: " + warning));
    return Exit.OK;
  }
}
