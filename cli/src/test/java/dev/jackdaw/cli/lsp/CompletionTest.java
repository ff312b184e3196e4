package dev.jackdaw.cli.lsp;

import static dev.jackdaw.cli.lsp.Editor.answer;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.eclipse.lsp4j.CompletionItem;
import org.eclipse.lsp4j.CompletionItemKind;
import org.eclipse.lsp4j.CompletionParams;
import org.eclipse.lsp4j.Position;
import org.junit.jupiter.api.Test;

class CompletionTest extends InShop {
  private static final String SIZE = "${schema.spec.size}";
  private static final String IN_DOORS = "${port.number}";

  @Test
  void anExpressionHasTheVariablesOfItsPlace() {
    assertThat(variables(DEFINITION, SIZE, "${‸}"))
        .containsExactly("doors", "names", "resources", "schema");
    assertThat(variables(DEFINITION, IN_DOORS, "${‸"))
        .containsExactly("config", "names", "port", "resources", "schema");
    assertThat(variables(DEFINITION, "${schema.spec.ports}", "${‸}")).doesNotContain("port");
    assertThat(variables(DEFINITION, "id: doors", "id: doors\n      readyWhen:\n        - ${‸}"))
        .containsExactly("each");
    assertThat(variables(DEFINITION, "id: config", "id: config\n      readyWhen: ['${‸"))
        .containsExactly("config");
    assertThat(variables(GRAPH, "${input.title}", "${‸}")).containsExactly("index", "input");
  }

  @Test
  void aPolicysExpressionsHaveTheGatesVariables() {
    assertThat(fields(POLICY, "context.limit", "children.‸")).containsExactly("config", "doors");
    assertThat(fields(POLICY, "context.limit", "variables.‸")).containsExactly("count");
    assertThat(variables(POLICY, "size(object.spec.ports)", "‸"))
        .contains("children", "context")
        .doesNotContain("variables");
    assertThat(variables(POLICY, "    message:", "    cluster:\n      expression: ‸\n    message:"))
        .contains("request", "variables")
        .doesNotContain("children");
  }

  @Test
  void fieldsComeFromTheTypeBeforeTheDot() {
    assertThat(fields(DEFINITION, SIZE, "${schema.spec.‸}")).containsExactly("ports", "size");
    assertThat(fields(DEFINITION, SIZE, "a ${names.prefix}-${names.p‸} b"))
        .containsExactly("prefix");
    assertThat(fields(DEFINITION, IN_DOORS, "${port.‸}")).containsExactly("name", "number");
    assertThat(fields(DEFINITION, SIZE, "${1 + size(doors[size(doors) - 1].?spec.?‸)}"))
        .contains("clusterIP");
    assertThat(fields(DEFINITION, SIZE, "${resources.?names.‸}")).containsExactly("prefix");
    assertThat(fields(DEFINITION, "${config.metadata.uid}", "${config.‸}")).contains("data");
    assertThat(
            fields(
                DEFINITION,
                "    status:",
                "    validations:\n      - rule: self.spec.‸\n    status:"))
        .containsExactly("ports", "size");
    assertThat(fields(GRAPH, "${input.title}", "${input.‸}")).containsExactly("title");
    assertThat(fields(GRAPH, "${input.name}", "${web.‸}")).containsExactly("input", "page");
  }

  @Test
  void aConversionReadsTheOtherVersion() {
    String versions =
        """
            previousVersions:
              - apiVersion: v1alpha0
                spec: {old: string}
                conversion:
                  %s:
                    spec:
                      a: ${schema.spec.‸}
            status:\
        """;
    assertThat(fields(DEFINITION, "    status:", versions.formatted("toHub")))
        .containsExactly("old");
    assertThat(fields(DEFINITION, "    status:", versions.formatted("fromHub")))
        .containsExactly("ports", "size");
  }

  @Test
  void aMacrosVariablesAreTypedInsideItAndGoneAfterIt() {
    for (String start :
        List.of(
            "schema.spec.ports.map(p, p.",
            "schema.spec.ports.filter(a, a.name != ')').all(i, p, i > 0 && p.",
            "[schema.spec.ports].exists(p, p.exists(p, p.",
            "cel.bind(p, schema.spec.ports[0], p.",
            "schema.spec.ports[?0].optMap(p, p.")) {
      assertThat(fields(DEFINITION, SIZE, "${" + start + "‸"))
          .as(start)
          .containsExactly("name", "number");
    }
    assertThat(variables(DEFINITION, SIZE, "${doors.map(d, ‸")).contains("d");
    assertThat(variables(DEFINITION, SIZE, "${doors.map(d, 1) + ‸")).doesNotContain("d");
  }

  @Test
  void functionsFitTheirReceiverAndTheirPlace() {
    assertThat(labels(DEFINITION, SIZE, "${‸}"))
        .contains("json.marshal", "has", "string")
        .doesNotContain("runtime.newCondition", "split");
    assertThat(labels(DEFINITION, SIZE, "${json.‸}"))
        .contains("marshal", "unmarshal")
        .doesNotContain("has");
    assertThat(labels(DEFINITION, SIZE, "${names.prefix.‸}"))
        .contains("split")
        .doesNotContain("map", "orValue");
    assertThat(labels(DEFINITION, SIZE, "${doors.‸}"))
        .contains("map", "size")
        .doesNotContain("join");
    assertThat(
            labels(
                DEFINITION, "uid: ${config.metadata.uid}", "conditions:\n        - ${runtime.‸}"))
        .contains("newCondition");
  }

  @Test
  void theTextNeedNotParse() {
    for (String scalar :
        List.of(
            "\"🐦 ${schema.spec.‸",
            "'${schema.spec.‸",
            "\"${\\\"a\\\" + schema.spec.‸}\"",
            "${true ? 'a' : schema.spec.‸}",
            ">-\n            ${schema\n              .spec.‸",
            "|\n            a: b\n            ${\n            schema.spec.‸\n            }",
            "${schema.spec.‸}\n          another: \"unclosed\n       stray\n          list: [")) {
      String text = Shop.change(Shop.DEFINITION, SIZE, scalar);
      Position at =
          editor.type(
              DEFINITION, ("\uFEFFbroken: [\n---\n" + text + "---\n]").replace("\n", "\r\n"));
      assertThat(labelsOf(complete(DEFINITION, at).stream())).as(scalar).contains("ports", "size");
    }
  }

  @Test
  void textCommentsAndOtherDocumentsGetNothing() {
    assertThat(labels(DEFINITION, SIZE, "${'schema.‸'}")).isEmpty();
    assertThat(labels(DEFINITION, SIZE, "${names.prefix} schema.‸")).isEmpty();
    assertThat(labels(DEFINITION, SIZE, "a # ${schema.‸")).isEmpty();
    for (String text :
        List.of(
            "apiVersion: v1\nkind: Pod\nspec:\n  ‸",
            "apiVersion: v1\nkind: ‸",
            "‸",
            "- ‸",
            "a: ${‸}")) {
      assertThat(complete("other.yaml", editor.type("other.yaml", text))).as(text).isEmpty();
    }
  }

  @Test
  void aTemplateHasTheFieldsOfItsKind() {
    assertThat(labels(DEFINITION, "        data:", "        ‸\n        data:"))
        .containsExactlyInAnyOrder("binaryData", "immutable");
    assertThat(labels(DEFINITION, "- port: ${port.number}", "- port: 1\n            - ‸"))
        .contains("port", "targetPort");
    assertThat(labels(DEFINITION, "- port: ${port.number}", "- {port: 1, ‸"))
        .contains("targetPort")
        .doesNotContain("port");
    assertThat(labels(DEFINITION, "ClusterIP", "‸")).contains("ClusterIP", "NodePort");
    assertThat(labels(DEFINITION, "kind: Service", "kind: ‸"))
        .contains("Service", "Secret")
        .doesNotContain("Deployment");
    assertThat(
            labels(
                DEFINITION,
                "apiVersion: v1\n        kind: Service",
                "apiVersion: ‸\n        kind: Deployment"))
        .containsExactly("apps/v1");
    assertThat(labels(GRAPH, "name: ${input.title}", "name: a\n                ‸"))
        .contains("labels");
  }

  @Test
  void aDeclarationHasTypesAndTheMarkersOfItsType() {
    String declared = "\"[]Port | required=true\"";
    assertThat(labels(DEFINITION, declared, "‸"))
        .contains("string", "Port", "quantity", "map[string]")
        .doesNotContain("rgd.shop");
    assertThat(labels(DEFINITION, declared, "\"[]k8s.‸")).contains("k8s.core.v1.Toleration");
    assertThat(labels(DEFINITION, declared, "\"[]Port | ‸\""))
        .contains("minItems")
        .doesNotContain("pattern");
    assertThat(labels(DEFINITION, declared, "string | default=\"a b\" mi‸"))
        .contains("minLength")
        .doesNotContain("minItems");
    assertThat(labels(DEFINITION, declared, "string | description=\"a ‸")).isEmpty();
    assertThat(labels(POLICY, "limit: integer", "limit: ‸")).contains("integer");
  }

  @Test
  void anInstanceHasTheFieldsOfItsDefinitionAsItIsBeingEdited() {
    assertThat(labels(INSTANCE, "size: small", "‸")).containsExactly("size");
    assertThat(labels(INSTANCE, "size: small", "size: ‸")).containsExactly("small", "large");
    assertThat(labels(INSTANCE, "kind: Shop", "kind: ‸"))
        .containsExactly("ResourceGraphDefinition", "Graph", "Shop");
    var _ = edit(DEFINITION, "      ports:", "      open: boolean\n      ports:");
    assertThat(labels(INSTANCE, "size: small", "open: ‸")).containsExactly("true", "false");
  }

  @Test
  void ourOwnFormatsHaveTheirKeysAndIds() {
    assertThat(labels(DEFINITION, "id: config", "id: config\n      ‸"))
        .contains("readyWhen")
        .doesNotContain("template");
    assertThat(labels(DEFINITION, "id: config", "id: config\n      deletionPolicy: ‸"))
        .contains("Orphan");
    assertThat(labels(DEFINITION, "id: config", "id: config\n      dependsOn:\n        - ‸"))
        .containsExactly("names", "doors");
    assertThat(labels(GRAPH, "id: page", "id: page\n            ‸")).contains("includeWhen");
    assertThat(labels(POLICY, "    message:", "    ‸\n    message:"))
        .containsExactlyInAnyOrder("messageExpression", "cluster");
    assertThat(labels(POLICY, "kind: Shop", "kind: ‸")).containsExactly("Shop");
    assertThat(labels(TEST, "waiting: []", "‸")).contains("waiting", "status");
    assertThat(labels(TEST, "waiting: []", "waiting: [‸]"))
        .containsExactly("names", "config", "doors");
    assertThat(labels(TEST, "          config:", "          ‸\n          config:"))
        .containsExactly("names", "doors");
    assertThat(labels(TEST, "kind: ConfigMap", "‸")).contains("data");
    assertThat(labels(TEST, "waiting: []", "status:\n            ‸")).contains("uid");
    assertThat(labels(TEST, "      - observe:", "      - edit: {spec: {‸}}\n      - observe:"))
        .containsExactly("ports", "size");
  }

  @Test
  void acceptingAnItemReplacesTheWordAndLeavesValidYaml() {
    assertThat(accept("size", DEFINITION, SIZE, "🐦${schema.spec.si‸}"))
        .contains("🐦${schema.spec.size}\n");
    assertThat(accept("size", INSTANCE, "size: small", "si‸")).contains("\n  size: \n");
    assertThat(accept("size", INSTANCE, "size: small", "si‸: small")).isEqualTo(Shop.INSTANCE);
    assertThat(accept("[]string", DEFINITION, "\"[]Port | required=true\"", "‸"))
        .containsPattern("ports: [\"']\\[]string[\"']\n");
    assertThat(accept("minLength", DEFINITION, "default=small", "mi‸"))
        .contains("| minLength= enum");
    var _ = edit(DEFINITION, "small,large", "small,on");
    assertThat(accept("on", INSTANCE, "small", "o‸")).containsPattern("size: [\"']on[\"']\n");
    assertThat(accept("on", INSTANCE, "small", "'‸'")).contains("size: 'on'\n");
  }

  @Test
  void noPositionOfAnyTruncatedFileFailsARequest() {
    Map.of(
            DEFINITION,
            Shop.DEFINITION,
            GRAPH,
            Shop.GRAPH,
            TEST,
            Shop.TEST,
            POLICY,
            Shop.POLICY,
            INSTANCE,
            Shop.INSTANCE)
        .forEach(
            (file, text) -> {
              for (int end = 0; end < text.length(); end += 7) {
                Position at = editor.type(file, text.substring(0, end) + Editor.CURSOR);
                assertThat(complete(file, at)).isNotNull();
              }
              editor.type(file, text);
            });
    assertThat(editor.messages).isEmpty();
  }

  private List<CompletionItem> complete(String file, Position at) {
    return answer(server.completion(new CompletionParams(editor.id(file), at))).getLeft();
  }

  private Stream<CompletionItem> items(String file, String part, String replacement) {
    return complete(file, edit(file, part, replacement)).stream();
  }

  private List<String> labels(String file, String part, String replacement) {
    return labelsOf(items(file, part, replacement));
  }

  private List<String> variables(String file, String part, String replacement) {
    return labelsOf(
        items(file, part, replacement).filter(one -> one.getKind() == CompletionItemKind.Variable));
  }

  private List<String> fields(String file, String part, String replacement) {
    return labelsOf(
        items(file, part, replacement).filter(one -> one.getKind() == CompletionItemKind.Field));
  }

  private static List<String> labelsOf(Stream<CompletionItem> items) {
    return items.map(CompletionItem::getLabel).toList();
  }

  private String accept(String label, String file, String part, String replacement) {
    CompletionItem item =
        items(file, part, replacement)
            .filter(one -> one.getLabel().equals(label))
            .findFirst()
            .orElseThrow();
    return editor.edited(editor.uri(file), List.of(item.getTextEdit().getLeft()));
  }
}
