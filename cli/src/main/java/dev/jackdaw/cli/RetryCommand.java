package dev.jackdaw.cli;

import dev.jackdaw.authoring.report.JsonReport;
import dev.jackdaw.authoring.report.Printable;
import dev.jackdaw.cli.support.Exit;
import dev.jackdaw.cli.support.Subcommand;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.inspect.live.LiveInstance;
import dev.jackdaw.inspect.live.Retry;
import dev.jackdaw.kube.rest.ApiServer;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

@Command(
    name = "retry",
    description =
        "Has a `CreateOnly` resource, such as a failed Job, or a deleted generated Secret created again.",
    footer = {
      "%nExample: jackdaw retry webservice/shop migrate -n shop",
      "%nThe exit status is 0 if the retry was requested, 1 if there is nothing to retry, and 2 if the cluster could not be reached."
    })
final class RetryCommand extends Subcommand {
  @Mixin private InstanceSubject subject = new InstanceSubject();

  @Parameters(
      index = "1",
      paramLabel = "RESOURCE",
      description = "Gives the id of the resource in the definition.")
  private String resource = "";

  @Mixin private TextOrJson output = new TextOrJson();
  @Mixin private LimitOptions limits = new LimitOptions();

  @Override
  public Integer call() {
    try (ApiServer server = subject.connect(terminal)) {
      LiveInstance instance = subject.resolve(server);
      List<Retry.Target> targets = instance.retry(resource, limits.limits());
      if (output.isJson()) {
        terminal.print(JsonReport.print(toJson(instance, targets)));
      } else {
        targets.forEach(target -> terminal.out().println(Printable.of(describe(target))));
      }
      return Exit.OK;
    }
  }

  private static String describe(Retry.Target target) {
    return target.object()
        + (target.deletedUid().isPresent() ? " was deleted, and" : "")
        + " will be created again";
  }

  private ObjectNode toJson(LiveInstance instance, List<Retry.Target> targets) {
    ObjectNode json = Json.object().set("instance", JsonReport.address(instance.ref()));
    ArrayNode objects = json.put("resource", resource).putArray("objects");
    for (Retry.Target target : targets) {
      objects.add(
          JsonReport.address(target.object()).put("deleted", target.deletedUid().isPresent()));
    }
    return json;
  }
}
