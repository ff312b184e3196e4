package dev.jackdaw.cli;

import dev.jackdaw.cli.support.CannotProceed;
import dev.jackdaw.cli.support.Exit;
import dev.jackdaw.cli.support.Subcommand;
import dev.jackdaw.core.document.Document;
import dev.jackdaw.gate.export.ClusterPolicy;
import dev.jackdaw.gate.policy.Policy;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import tools.jackson.databind.JsonNode;

@Command(
    name = "gate export",
    description =
        "Prints a policy's hard rules as a ValidatingAdmissionPolicy, and its GPU limit as ResourceQuotas, so that a cluster can enforce them.",
    footer =
        "%nExample: jackdaw gate export --policy policy.yaml --context-file search=search.yaml apis/ | kubectl apply -f -")
final class GateExportCommand extends Subcommand {
  @Mixin private GateOptions options = new GateOptions();

  @Option(
      names = "--context-file",
      paramLabel = "[NAMESPACE=]FILE",
      description =
          "Reads the context of one namespace, from which the policy computes that namespace's limits. Repeat this option for every namespace.")
  private List<String> contextFiles = new ArrayList<>();

  @Option(
      names = "--parameters-namespace",
      paramLabel = "NAME",
      description =
          "Puts the ConfigMap that holds the limits in this namespace. Choose a namespace that no team may write to. The default is ${DEFAULT-VALUE}.")
  private String parametersNamespace = "kube-system";

  @Override
  public Integer call() {
    Policy policy = Policy.of(options.policy(terminal), options.validChangeSet(terminal).newer());
    var contexts = new TreeMap<String, JsonNode>();
    for (String given : contextFiles) {
      String[] parts = given.split("=", 2);
      String namespace =
          parts.length == 2 ? WorkspaceOptions.namespace(parts[0]) : options.namespace();
      Document file = GateOptions.context(Path.of(parts[parts.length - 1]), terminal);
      if (contexts.put(namespace, policy.checkedContext(Optional.of(file))) != null) {
        throw new CannotProceed(
            "two context files are for the namespace %s: write each as NAMESPACE=FILE."
                .formatted(namespace));
      }
    }
    var cluster = new ClusterPolicy(policy, WorkspaceOptions.namespace(parametersNamespace));
    terminal.print(Manifests.yaml(cluster.objects(contexts)));
    for (String rule : cluster.leftOut()) {
      terminal.remark(
          "not exported: the rule %s reads what a cluster does not know, and has no `cluster` form"
              .formatted(rule));
    }
    if (contexts.isEmpty() && cluster.needsContexts()) {
      terminal.remark("warning: with no --context-file, no namespace has a limit or a quota");
    }
    return Exit.OK;
  }
}
