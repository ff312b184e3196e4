package dev.jackdaw.cli.lsp;

import static dev.jackdaw.cli.lsp.Editor.answer;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.eclipse.lsp4j.CodeActionContext;
import org.eclipse.lsp4j.CodeActionParams;
import org.eclipse.lsp4j.DefinitionParams;
import org.eclipse.lsp4j.Diagnostic;
import org.eclipse.lsp4j.HoverParams;
import org.eclipse.lsp4j.Position;
import org.eclipse.lsp4j.ReferenceContext;
import org.eclipse.lsp4j.ReferenceParams;
import org.junit.jupiter.api.Test;

class NavigationTest extends InShop {
  @Test
  void hoverGivesTheTypeAndTheDescription() {
    assertThat(hover(DEFINITION, "${schema.spec.si‸ze}"))
        .isEqualTo("    size: string\n\nHow much it holds");
    assertThat(hover(DEFINITION, "${port.‸number}"))
        .isEqualTo("    number: int\n\nWhere it listens");
    assertThat(hover(DEFINITION, "${con‸fig.metadata.uid}"))
        .isEqualTo("    config: object(config)\n\nCreates one v1 ConfigMap.");
    assertThat(hover(POLICY, "data.si‸ze()")).contains("map(K, V).size() int");
    assertThat(hover(DEFINITION, "| def‸ault=small")).contains("leaves it out");
    assertThat(hover(DEFINITION, "for‸Each:")).matches("(?s) {4}forEach: \\S+\n\n\\w.*");
    assertThat(hover(INSTANCE, "si‸ze:"))
        .contains("size: string", "How much it holds", "default \"small\"", "\"large\"");
    assertThat(hover(INSTANCE, "num‸ber:")).contains("number: integer, required");
    assertThat(
            answer(server.hover(new HoverParams(editor.id(INSTANCE), point(INSTANCE, "cor‸ner")))))
        .isNull();
  }

  @Test
  void aNameLeadsToItsDeclaration() {
    assertThat(declaration(DEFINITION, "${con‸fig.metadata.uid}"))
        .isEqualTo("definition.yaml - id: [config]");
    assertThat(declaration(DEFINITION, "${schema.spec.si‸ze}"))
        .startsWith("definition.yaml [size]: string");
    assertThat(declaration(DEFINITION, "${po‸rt.number}"))
        .isEqualTo("definition.yaml - [port]: ${schema.spec.ports}");
    assertThat(declaration(DEFINITION, "${port.num‸ber}"))
        .startsWith("definition.yaml [number]: integer");
    assertThat(declaration(DEFINITION, "${names.pre‸fix}")).startsWith("definition.yaml [prefix]:");
    assertThat(declaration(DEFINITION, "[]Po‸rt")).isEqualTo("definition.yaml [Port]:");
    assertThat(declaration(GRAPH, "${input.ti‸tle}")).isEqualTo("graph.yaml def: {[title]: inner}");
    assertThat(declaration(GRAPH, "${web.pa‸ge.")).isEqualTo("graph.yaml - id: [page]");
    assertThat(
            declaration(
                DEFINITION, edit(DEFINITION, "${schema.spec.size}", "${doors.map(names, na‸mes)}")))
        .isEqualTo("definition.yaml size: ${doors.map([names], names)}");
  }

  @Test
  void otherFilesLeadToTheDefinition() {
    assertThat(declaration(INSTANCE, "kind: Sh‸op")).isEqualTo("definition.yaml kind: [Shop]");
    assertThat(declaration(INSTANCE, "num‸ber:")).startsWith("definition.yaml [number]: integer");
    assertThat(declaration(TEST, "con‸fig:")).isEqualTo("definition.yaml - id: [config]");
    assertThat(declaration(POLICY, "children.con‸fig")).isEqualTo("definition.yaml - id: [config]");
    assertThat(declaration(POLICY, "object.spec.po‸rts")).startsWith("definition.yaml [ports]:");
    assertThat(declaration(POLICY, "context.li‸mit")).isEqualTo("policy.yaml [limit]: integer");
  }

  @Test
  void referencesOfAnIdSpanItsTestsAndPolicies() {
    var params =
        new ReferenceParams(editor.id(TEST), point(TEST, "con‸fig:"), new ReferenceContext(false));
    assertThat(answer(server.references(params)).stream().map(this::show))
        .containsExactly(
            "definition.yaml uid: ${[config].metadata.uid}",
            "definition.yaml name: ${[config].metadata.name}-${port.name}",
            "policy.yaml expression: children.[config].data.size() < context.limit",
            "shop.test.yaml [config]:",
            "shop.test.yaml [config]:");
  }

  @Test
  void aHintThatSaysWhatToWriteIsAQuickFix() {
    Map<String, String> slips =
        Map.of(
            "spec.size}", "spec.sise}",
            "${names.prefix}", "${name.prefix}",
            "${schema.spec.size}", "${spec.size}",
            "        data:", "        dta:",
            "kind: Service", "kind: Servise",
            "number: integer", "number: int",
            "default=small", "defualt=small",
            "apiVersion: v1\n", "apiVersion: apps/v1\n",
            "kro.run/v1alpha1", "kro.run/v1");
    slips.forEach(
        (right, wrong) ->
            assertThat(fixes(right, wrong)).as(wrong).containsExactly(Shop.DEFINITION));

    String size = "${schema.spec.size}";
    assertThat(fixes(size, "${1 + 1}")).singleElement().asString().contains("${string(1 + 1)}");
    assertThat(fixes(size, "${json.marshall(1)}"))
        .singleElement()
        .asString()
        .contains("${json.marshal(1)}");
    assertThat(fixes("kind: Service", "kind: 'Servise'"))
        .singleElement()
        .asString()
        .contains("'Service'");
    assertThat(fixes("\"[]Port | required=true\"", "Port[]"))
        .singleElement()
        .asString()
        .contains("ports: \"[]Port\"\n");
    assertThat(fixes(size, "${nothing.like.it}")).isEmpty();
  }

  private List<String> fixes(String part, String mistake) {
    var _ = edit(DEFINITION, part, mistake);
    String uri = editor.uri(DEFINITION);
    Diagnostic first = editor.diagnostics(DEFINITION).getFirst();
    var params =
        new CodeActionParams(
            editor.id(DEFINITION), first.getRange(), new CodeActionContext(List.of(first)));
    return answer(server.codeAction(params)).stream()
        .map(action -> editor.edited(uri, action.getRight().getEdit().getChanges().get(uri)))
        .toList();
  }

  private String hover(String file, String marked) {
    return answer(server.hover(new HoverParams(editor.id(file), point(file, marked))))
        .getContents()
        .getRight()
        .getValue();
  }

  private String declaration(String file, String marked) {
    return declaration(file, point(file, marked));
  }

  private String declaration(String file, Position at) {
    return answer(server.definition(new DefinitionParams(editor.id(file), at))).getLeft().stream()
        .map(this::show)
        .collect(joining());
  }
}
