package dev.jackdaw.cli.demo;

import dev.jackdaw.authoring.workspace.Api;
import dev.jackdaw.authoring.workspace.Inputs;
import dev.jackdaw.authoring.workspace.Workspace;
import dev.jackdaw.cli.support.BadInput;
import dev.jackdaw.cli.support.Terminal;
import dev.jackdaw.core.definition.Compiler;
import dev.jackdaw.core.document.Document;
import dev.jackdaw.core.document.FieldPath;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.document.Yaml;
import dev.jackdaw.core.graph.Node;
import dev.jackdaw.core.schema.ApiKind;
import dev.jackdaw.core.schema.BuiltInKinds;
import dev.jackdaw.core.schema.Crds;
import dev.jackdaw.core.schema.ObjectRef;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import tools.jackson.databind.JsonNode;

/**
 * What it takes to play an example's first test in a cluster.
 *
 * @param nested the APIs of the examples that it nests
 * @param crds those of the kinds that it uses
 */
record Script(Example example, Api api, List<Api> nested, Document tests, List<JsonNode> crds) {
  /** Reports what {@code validate} would, such as a kind whose CRD is not among the paths. */
  static Script of(Example example, List<Path> crdPaths, Terminal terminal) {
    Inputs definitions =
        example.nested().stream()
            .map(inner -> inner.read("definition.yaml"))
            .reduce(example.read("definition.yaml"), Inputs::and);
    Inputs given = definitions.readCrds(crdPaths, terminal.workingDirectory(), terminal.in());
    var files = Workspace.load(definitions, given, new BuiltInKinds(), Compiler.Options.DEFAULTS);
    List<Api> apis = BadInput.apisOf(files, false);
    Api api =
        apis.stream().filter(one -> one.name().equals(example.name())).findAny().orElseThrow();
    List<Api> nested = apis.stream().filter(one -> !one.name().equals(api.name())).toList();
    Set<String> used =
        apis.stream()
            .flatMap(one -> one.graph().nodes().stream())
            .map(node -> node.type().resource())
            .collect(Collectors.toCollection(HashSet::new));
    List<JsonNode> crds =
        given.documents().stream()
            .map(Document::root)
            .filter(
                crd -> ApiKind.of(crd).equals(Crds.KIND) && used.remove(Metadata.of(crd).name()))
            .toList();
    return new Script(
        example,
        api,
        nested,
        example.read(example.name() + ".test.yaml").documents().getFirst(),
        crds);
  }

  JsonNode role() {
    return Yaml.parse(example.file("role.yaml")).getFirst();
  }

  ObjectRef instance() {
    return new ObjectRef(
        api.type(),
        api.type().namespaced() ? "default" : "",
        Metadata.of(Yaml.parse(example.file("instance.yaml")).getFirst()).name());
  }

  List<FieldPath> steps() {
    FieldPath steps = FieldPath.of("tests").index(0).key("steps");
    return IntStream.range(0, at(steps).size()).mapToObj(steps::index).toList();
  }

  JsonNode at(FieldPath path) {
    return path.in(tests.root());
  }

  Node node(String id) {
    return api.node(id).orElseThrow();
  }
}
