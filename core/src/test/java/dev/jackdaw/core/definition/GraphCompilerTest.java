package dev.jackdaw.core.definition;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jackdaw.core.diagnostic.Diagnostic;
import dev.jackdaw.core.document.Yaml;
import dev.jackdaw.core.schema.BuiltInKinds;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

class GraphCompilerTest {
  private static final GraphCompiler COMPILER =
      new GraphCompiler(new BuiltInKinds(), Compiler.Options.DEFAULTS);

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
      | spec.nodes: `nodes` needs at least one item
      {id: a} | spec.nodes[0]: exactly one of template, ref, def, graph, patch must be set
      {id: a, def: {}, patch: {}} | spec.nodes[0].patch: exactly one of
      {id: a, tempalte: {}} | spec.nodes[0].tempalte: unknown field
      {id: graphengine, def: {}} | spec.nodes[0].id: the id `graphengine` is a reserved word
      {id: a, def: {}, forEach: [{item: '${[1]}'}]} | spec.nodes[0].forEach[0].item: the forEach variable `item` is a reserved word
      {id: g, graph: {nodes: [{id: a, def: {}}, {id: a, def: {}}]}} | spec.nodes[0].graph.nodes[1].id: another resource already has
      {id: a, def: {x: '${schema.spec.x}'}} | spec.nodes[0].def.x: nothing named `schema` is available here (a Graph has no instance
      {id: a, def: {x: 1}}, {id: b, template: {CM, metadata: {name: '${a.x}'}}} | spec.nodes[1].template.metadata.name: the result does not fit
      {id: a, template: {apiVersion: v1, kind: ConfigMop, metadata: {name: a}}} | spec.nodes[0].template.kind: no schema is known
      {id: a, template: {CM, metadata: {name: a, labels: {kro.run/node-id: b}}}} | spec.nodes[0].template.metadata.labels["kro.run/node-id"]: the controller sets
      {id: a, ref: {CM, metadata: {name: a}}, forEach: [{i: '${[1]}'}]} | spec.nodes[0].forEach: a ref cannot have
      {id: a, ref: {CM, metadata: {name: '${b}'}}} | spec.nodes[0].ref.metadata.name: nothing named `b`
      {id: a, patch: {CM, metadata: {name: a}}} | spec.nodes[0].patch: the patch only names its object
      {id: a, patch: {CM, metadata: {name: a}, dta: {a: b}}} | spec.nodes[0].patch.dta: this kind has no field
      {id: a, patch: {CM, metadata: {name: a, finalizers: [x]}}} | spec.nodes[0].patch.metadata.finalizers: a patch cannot set
      {id: a, patch: {apiVersion: v1, kind: Service, metadata: {name: a}, spec: {}, status: {}}} | spec.nodes[0].patch.spec: a patch of `status` can set nothing else
      {id: a, patch: {CM, metadata: {name: a}, data: {}}, readyWhen: ['${true}']} | spec.nodes[0].readyWhen: a patch takes no readyWhen
      {id: a, patch: {CM, metadata: {name: a}, data: {}}, deletionPolicy: Orphan} | spec.nodes[0].deletionPolicy: a patch creates nothing
      {id: a, patch: {CM, metadata: {name: a}, data: {}}, forEach: [{i: '${[1]}'}]} | spec.nodes[0].patch.metadata.name: the name must use every
      {id: a, patch: {CM, metadata: {name: a}, data: {}}}, {id: b, def: {x: '${a.data}'}} | spec.nodes[1].def.x: `a` is a patch, which has no value
      {id: g, includeWhen: ['${true}'], graph: {nodes: [{id: a, def: {}}]}} | spec.nodes[0].includeWhen: a nested graph takes no
      {id: g, graph: {nodes: [{id: a, def: {x: 1}}]}}, {id: b, def: {x: '${a.x}'}} | spec.nodes[1].def.x: nothing named `a`
      {id: g, graph: {nodes: [{id: a, ref: {CM, metadata: {name: a}}}]}}, {id: b, def: {x: '${g.a.dta}'}} | spec.nodes[1].def.x:
      {id: o, def: {x: 1}}, {id: g, graph: {nodes: [{id: a, def: {x: 1}}, {id: b, def: {x: '${o.x + a.x}'}}]}} | spec.nodes[1].graph.nodes[1].def.x: one expression may read only one level
      {id: o, def: {x: '${g.a.x}'}}, {id: g, graph: {nodes: [{id: a, def: {x: 1}}, {id: b, def: {x: '${o.x}'}}]}} | spec.nodes[0].def.x: these depend on each other in a cycle
      """)
  void aMistakeIsReportedOnceAtItsOwnField(String nodes, String expected) {
    assertThat(errorsIn(nodes == null ? "" : nodes))
        .singleElement()
        .asString()
        .startsWith(expected);
  }

  @Test
  void namesThatOnlyADefinitionReservesAreFree() {
    assertThat(
            errorsIn(
                """
        {id: schema, def: {x: 1}}, {id: resources, def: {x: 1}}, {id: runtime, def: {x: 1}},
        {id: Sum, def: {x: '${schema.x + resources.?x.orValue(0) + runtime.x}'}}"""))
        .isEmpty();
  }

  @Test
  void nestingAndSizeAreLimited() {
    String nodes = "{id: a, def: {}}";
    for (int depth = 0; depth < GraphNodes.MAX_DEPTH; depth++) {
      nodes = "{id: g, graph: {nodes: [%s]}}".formatted(nodes);
    }
    assertThat(errorsIn(nodes)).isEmpty();
    assertThat(errorsIn("{id: g, graph: {nodes: [%s]}}".formatted(nodes)))
        .singleElement()
        .asString()
        .contains("past the limit of 8 levels");

    String many =
        IntStream.range(0, 1000)
            .mapToObj("{id: n%s, def: {}}"::formatted)
            .collect(Collectors.joining(","));
    assertThat(errorsIn("{id: g, graph: {nodes: [%s]}}".formatted(many)))
        .singleElement()
        .asString()
        .contains("limit of 1,000 resources");
  }

  private static List<String> errorsIn(String nodes) {
    JsonNode graph =
        Yaml.parse(
                "{spec: {nodes: [%s]}}"
                    .formatted(nodes.replace("CM", "apiVersion: v1, kind: ConfigMap")))
            .getFirst();
    return COMPILER.compile(graph) instanceof GraphCompilation.Rejected rejected
        ? rejected.errors().stream().map(Diagnostic::describe).toList()
        : List.of();
  }
}
