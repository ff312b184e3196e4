package dev.jackdaw.cli;

import dev.jackdaw.authoring.composite.XrRendering;
import dev.jackdaw.authoring.lint.DeprecatedVersions;
import dev.jackdaw.authoring.render.Observed;
import dev.jackdaw.authoring.render.Rendering;
import dev.jackdaw.authoring.report.JsonReport;
import dev.jackdaw.authoring.report.Printable;
import dev.jackdaw.authoring.workspace.Instance;
import dev.jackdaw.authoring.workspace.Problem;
import dev.jackdaw.authoring.workspace.Workspace;
import dev.jackdaw.cli.support.BadInput;
import dev.jackdaw.cli.support.CannotProceed;
import dev.jackdaw.cli.support.Exit;
import dev.jackdaw.cli.support.Subcommand;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Yaml;
import dev.jackdaw.core.plan.Step;
import dev.jackdaw.core.simulate.Assumptions;
import dev.jackdaw.crossplane.pipeline.PipelineEvent;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

@Command(
    name = "render",
    description =
        "Prints the objects that each instance would create, or a Crossplane composite resource (XR) and the objects that it composes. It needs no cluster.",
    footer = {
      "%nExample: jackdaw render definition.yaml instance.yaml --observed live.yaml",
      "%nThe exit status is 0 if the files were rendered, even if some resources are still waiting, 1 if there are errors, and 2 if a path could not be read or a function could not be reached."
    })
final class RenderCommand extends Subcommand {
  enum Format {
    YAML,
    JSON
  }

  @Mixin private WorkspaceOptions files = new WorkspaceOptions();

  @Option(
      names = {"--observed", "--observed-resources"},
      paramLabel = "PATH",
      description =
          "Reads live objects and external references from these files, and merges them over the rendered objects. You can repeat this option.")
  private List<Path> observedPaths = new ArrayList<>();

  @Option(
      names = "--exact-readiness",
      description =
          "Treats a resource as not ready if its readyWhen reads data that is missing, as the controller does. By default, such a resource is assumed to be ready.")
  private boolean exactReadiness;

  @Option(
      names = {"-n", "--namespace"},
      paramLabel = "NAME",
      description =
          "Puts instances that have no namespace in this namespace. The default is `default`.")
  private @Nullable String namespace;

  @Option(
      names = {"-o", "--output"},
      paramLabel = "FORMAT",
      description =
          "Sets the output format to yaml (the default) or json. The JSON also has each instance's status.")
  private Format format = Format.YAML;

  @Mixin private LimitOptions limits = new LimitOptions();

  @Mixin private XrRenderOptions pipelines = new XrRenderOptions();

  @Override
  public Integer call() {
    boolean json = format == Format.JSON;
    String home = WorkspaceOptions.namespace(namespace);
    Workspace workspace = files.load(terminal);
    BadInput.check(workspace.failures(), workspace.problemsWithUndefined(Set.of()), json);
    Observed observed = WorkspaceOptions.observed(observedPaths, terminal, json);
    if (workspace.definitionsAndGraphs().isEmpty() && workspace.xrs().isEmpty()) {
      throw new CannotProceed("there is no XR to render: give one among the paths.");
    }
    BadInput.check(List.of(), workspace.nothingToRender(), json);
    var assume =
        new Assumptions(
            limits.limits(),
            Assumptions.Writes.ALL,
            exactReadiness ? Assumptions.Ready.NONE : Assumptions.Ready.ALL);
    List<Rendering> renderings =
        workspace.instancesAndGraphs().stream()
            .map(instance -> Rendering.of(instance, home, observed, workspace.kinds(), assume))
            .toList();
    List<Problem> problems = renderings.stream().flatMap(one -> one.problems().stream()).toList();
    BadInput.check(List.of(), problems, json);

    List<XrRendering> composed = pipelines.render(workspace, home, observed, terminal, json);
    List<ObjectNode> objects =
        Stream.concat(
                renderings.stream()
                    .flatMap(one -> one.simulation().applied().stream())
                    .map(Step.Apply::manifest),
                composed.stream().flatMap(pipelines::documentsOf))
            .toList();
    terminal.print(
        json
            ? JsonReport.print(toJson(objects, renderings))
            : Manifests.yaml(objects) + patchesIn(renderings));
    if (namespace == null
        && workspace.instancesAndGraphs().stream().anyMatch(Instance::lacksNamespace)) {
      terminal.remark(
          "assumed: an instance that names no namespace is in `default`; -n chooses another");
    }
    DeprecatedVersions.in(workspace)
        .forEach(one -> terminal.remark("warning: %s: %s".formatted(one.at(), one.message())));
    renderings.forEach(this::remarkOn);
    composed.stream()
        .flatMap(one -> one.run().events().stream())
        .filter(PipelineEvent::isWarning)
        .forEach(event -> terminal.remark("warning: " + event.message()));
    observed.unusedRemark().ifPresent(terminal::remark);
    return Exit.OK;
  }

  /** As comments, since kubectl would take a patch for a whole object. */
  private static String patchesIn(List<Rendering> renderings) {
    var text = new StringBuilder();
    for (Rendering rendering : renderings) {
      for (Step.Patch patch : rendering.simulation().plan().patches()) {
        String heading =
            "%s patches, as `%s`:\n".formatted(rendering.instance(), patch.node().id());
        (heading + Yaml.write(patch.manifest()))
            .lines()
            .forEach(line -> text.append("# ").append(Printable.of(line)).append('\n'));
      }
    }
    return text.toString();
  }

  private void remarkOn(Rendering rendering) {
    for (String assumption : assumptions(rendering)) {
      terminal.remark("assumed: %s: %s".formatted(rendering.instance(), assumption));
    }
    rendering
        .simulation()
        .waiting()
        .forEach(
            (id, why) ->
                terminal.remark("waiting: %s: %s: %s".formatted(rendering.instance(), id, why)));
  }

  private static List<String> assumptions(Rendering rendering) {
    Stream<String> readiness =
        rendering.simulation().assumed().stream()
            .map(
                unready ->
                    "%s is ready, though %s lacks its data"
                        .formatted(unready.object().type().kind().kind(), unready.requirement()))
            .distinct();
    return Stream.concat(readiness, rendering.simulation().missing().stream()).toList();
  }

  /** A {@code List} for kubectl, which ignores the extra field {@code instances}. */
  private static ObjectNode toJson(List<ObjectNode> objects, List<Rendering> renderings) {
    ObjectNode list = Manifests.list(objects);
    ArrayNode instances = list.putArray("instances");
    for (Rendering rendering : renderings) {
      ObjectNode instance =
          JsonReport.address(rendering.instance()).set("status", rendering.status());
      instance.set("waiting", Json.object(rendering.simulation().waiting()));
      instance.set("excluded", Json.object(rendering.simulation().excluded()));
      instance.set("defs", rendering.simulation().defs());
      for (Step.Patch patch : rendering.simulation().plan().patches()) {
        instance.withArrayProperty("patches").add(patch.manifest());
      }
      assumptions(rendering).forEach(instance.putArray("assumed")::add);
      instances.add(instance);
    }
    return list;
  }
}
