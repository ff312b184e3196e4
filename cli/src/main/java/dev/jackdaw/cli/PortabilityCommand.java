package dev.jackdaw.cli;

import dev.jackdaw.authoring.report.Printable;
import dev.jackdaw.cli.support.Exit;
import dev.jackdaw.cli.support.Subcommand;
import dev.jackdaw.cli.support.Terminal;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.inspect.portability.PortabilityCheck;
import dev.jackdaw.inspect.portability.PortabilityFinding;
import dev.jackdaw.kube.rest.ApiServer;
import java.io.PrintWriter;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

@Command(
    name = "portability",
    description =
        "Lists everything in a cluster that relies on a feature only Jackdaw has, and says what would happen to it under kro.",
    footer = {
      "%nExample: jackdaw portability --context production",
      "%nThe exit status is 0 if nothing relies on Jackdaw, 1 if something does, and 2 if the cluster could not be read."
    })
final class PortabilityCommand extends Subcommand {

  @Mixin private ClusterOptions cluster = new ClusterOptions();

  @Option(
      names = {"-n", "--namespace"},
      paramLabel = "NAME",
      description = "Looks only at the instances in this namespace. The default is all namespaces.")
  private String namespace = "";

  @Mixin private KroVersionOption kro = new KroVersionOption();

  @Mixin private TextOrJson output = new TextOrJson();

  @Override
  public Integer call() {
    List<PortabilityFinding> found;
    try (ApiServer api = cluster.connect(terminal)) {
      var check = new PortabilityCheck(api, namespace, kro.version());
      found = check.run();
      for (ObjectRef instance : check.unsettled()) {
        terminal.remark(
            instance + " is not ACTIVE, so it may want a name that is taken without saying so.");
      }
    }
    if (output.isJson()) {
      terminal.out().println(toJson(found).toPrettyString());
    } else {
      found.forEach(finding -> print(finding, terminal.out()));
    }
    long definitions = found.stream().map(PortabilityFinding::definition).distinct().count();
    terminal.remark(
        found.isEmpty()
            ? "Nothing relies on Jackdaw's additions."
            : "%s on Jackdaw. See \"Go back\" in the manual."
                .formatted(
                    definitions == 1 ? "1 definition relies" : definitions + " definitions rely"));
    return found.isEmpty() ? Exit.OK : Exit.BAD_INPUT;
  }

  private void print(PortabilityFinding finding, PrintWriter out) {
    out.println(
        terminal.paint(Terminal.Style.BOLD, Printable.of(finding.definition()))
            + ": "
            + Printable.of(finding.what()));
    out.println("  kro would " + Printable.of(finding.underKro()));
    finding.instances().forEach(ref -> out.println("  - " + Printable.of(ref.toString())));
    if (finding.instances().isEmpty()) {
      out.println("  (no instances)");
    }
  }

  private static ObjectNode toJson(List<PortabilityFinding> found) {
    ObjectNode json = Json.object();
    ArrayNode findings = json.putArray("findings");
    for (PortabilityFinding finding : found) {
      ArrayNode instances =
          findings
              .addObject()
              .put("definition", finding.definition())
              .put("reliesOn", finding.what())
              .put("kroWould", finding.underKro())
              .putArray("instances");
      for (ObjectRef ref : finding.instances()) {
        instances
            .addObject()
            .put("kind", ref.type().kind().kind())
            .put("namespace", ref.namespace())
            .put("name", ref.name());
      }
    }
    return json;
  }
}
