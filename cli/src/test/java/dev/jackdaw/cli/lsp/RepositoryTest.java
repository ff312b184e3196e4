package dev.jackdaw.cli.lsp;

import static dev.jackdaw.cli.lsp.Editor.answer;
import static dev.jackdaw.cli.lsp.Shop.change;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.util.List;
import org.eclipse.lsp4j.CompletionItem;
import org.eclipse.lsp4j.CompletionParams;
import org.eclipse.lsp4j.DefinitionParams;
import org.eclipse.lsp4j.Position;
import org.eclipse.lsp4j.ReferenceContext;
import org.eclipse.lsp4j.ReferenceParams;
import org.eclipse.lsp4j.RenameParams;
import org.junit.jupiter.api.Test;

/** What one file's state, or a copy of it, means for the others. */
class RepositoryTest extends InShop {
  private static final String BREAK = "\n# a new line\nbroken: [\n";

  @Test
  void aDefinitionThatStopsParsingStillHelpsItsUsers() {
    String unsaved = Shop.DEFINITION.replace("large", "huge");
    editor.type(DEFINITION, unsaved);
    editor.awaitCodes(DEFINITION);
    editor.type(DEFINITION, change(unsaved, "\nspec:", BREAK + "spec:"));
    editor.awaitCodes(DEFINITION, "syntax");

    editor.type(POLICY, Shop.POLICY);
    editor.awaitCodes(POLICY);
    editor.type(TEST, Shop.TEST);
    editor.awaitCodes(TEST);
    Position value = edit(INSTANCE, "small", "large‸");
    editor.awaitCodes(INSTANCE, "invalid-value");
    assertThat(labels(INSTANCE, value)).containsExactly("small", "huge");

    Position id = point(TEST, "con‸fig:");
    assertThat(answer(server.definition(new DefinitionParams(editor.id(TEST), id))).getLeft())
        .extracting(this::show)
        .containsExactly("definition.yaml - id: [config]");
    assertThatThrownBy(() -> answer(server.rename(new RenameParams(editor.id(TEST), id, "other"))))
        .hasMessageContaining(DEFINITION + " does not parse");

    editor.type(DEFINITION, "");
    editor.awaitCodes(POLICY, "no-definition");
  }

  @Test
  void theSavedDefinitionStandsInForOneThatIsOpenedBroken() {
    editor.type(DEFINITION, Shop.DEFINITION + BREAK);
    assertThat(labels(INSTANCE, edit(INSTANCE, "small", "‸"))).containsExactly("small", "large");
  }

  @Test
  void theEarlierMistakesOfABrokenDefinitionAreNotShown() {
    String mistaken = change(Shop.DEFINITION, "spec.size}", "spec.sise}");
    String instance = "---\n" + change(Shop.INSTANCE, "small", "huge");
    editor.type(DEFINITION, mistaken + instance);
    editor.awaitCodes(DEFINITION, "unknown-field", "invalid-value");
    editor.type(DEFINITION, change(mistaken, "name: shop", "name: shop: a") + instance);
    editor.awaitCodes(DEFINITION, "syntax", "invalid-value");
  }

  @Test
  void eachFileIsCheckedAgainstTheNearestCopyOfItsDefinition() throws IOException {
    String production = Shop.DEFINITION.replace("large", "huge").replace("config", "settings");
    String instance = change(Shop.INSTANCE, "small", "huge");
    Editor.write(editor.folder, "prod/definition.yaml", production);
    editor.type("prod/definition.yaml", production);
    editor.awaitCodes("prod/definition.yaml");
    editor.type("prod/apps/shop.yaml", instance);
    editor.awaitCodes("prod/apps/shop.yaml");
    editor.type("prod/policy.yaml", Shop.POLICY.replace("config", "settings"));
    editor.awaitCodes("prod/policy.yaml");
    editor.type(INSTANCE, instance);
    editor.awaitCodes(INSTANCE, "invalid-value");
    assertThat(
            labels(
                "prod/apps/shop.yaml",
                editor.type("prod/apps/shop.yaml", instance.replace("huge", "‸"))))
        .containsExactly("small", "huge");

    editor.type("prod/twin.yaml", production);
    editor.awaitCodes("prod/twin.yaml", "duplicate-definition");
    editor.type("stall/definition.yaml", Shop.DEFINITION.replace("Shop", "Stall"));
    editor.awaitCodes("stall/definition.yaml", "duplicate-definition");
  }

  @Test
  void aKustomizePatchIsNotTakenForAWholeObject() throws IOException {
    String ofDefinition =
        """
        apiVersion: kro.run/v1alpha1
        kind: ResourceGraphDefinition
        metadata: {name: shop}
        spec: {schema: {status: {uid: "${config.kind}"}}}
        """;
    String ofInstance =
        "apiVersion: kro.run/v1alpha1\nkind: Shop\nmetadata: {name: corner}\nspec: {size: large‸}\n";
    Editor.write(editor.folder, "a/api.yaml", ofDefinition);
    Editor.write(
        editor.folder,
        "a/kustomization.yaml",
        "patches: [{path: patches/shop.yaml}]\npatchesStrategicMerge: [api.yaml]\n");
    editor.type(DEFINITION, Shop.DEFINITION);
    editor.awaitCodes(DEFINITION);
    editor.type("a/api.yaml", ofDefinition);
    editor.awaitCodes("a/api.yaml");
    Position value = editor.type("a/patches/shop.yaml", ofInstance);
    editor.awaitCodes("a/patches/shop.yaml");
    assertThat(labels("a/patches/shop.yaml", value)).containsExactly("small", "large");
    editor.type("a/whole.yaml", ofInstance);
    assertThat(editor.diagnostics("a/whole.yaml")).isNotEmpty();

    var rename = new RenameParams(editor.id(DEFINITION), point(DEFINITION, "id: con‸fig"), "other");
    assertThat(answer(server.rename(rename)).getChanges()).hasSize(3);
    assertThat(editor.messages).singleElement().asString().contains("a/api.yaml, which may use");
  }

  @Test
  void aFieldOrAVariableHasReferences() throws IOException {
    Editor.write(editor.folder, "prod/definition.yaml", Shop.DEFINITION);
    Editor.write(editor.folder, "prod/instance.yaml", Shop.INSTANCE);
    List<String> ports =
        List.of(
            "definition.yaml - port: ${schema.spec.[ports]}",
            "instance.yaml [ports]:",
            "policy.yaml expression: size(object.spec.[ports])");
    assertThat(references(DEFINITION, "po‸rts: \"[]Port", false)).isEqualTo(ports);
    assertThat(references(POLICY, "spec.‸ports", false)).isEqualTo(ports);
    assertThat(references(DEFINITION, "${port‸.number}", true))
        .containsExactly(
            "definition.yaml - [port]: ${schema.spec.ports}",
            "definition.yaml name: ${config.metadata.name}-${[port].name}",
            "definition.yaml - port: ${[port].number}");
    assertThat(references(INSTANCE, "{na‸me: http", false))
        .containsExactly(
            "definition.yaml name: ${config.metadata.name}-${port.[name]}",
            "instance.yaml - {[name]: http, number: 80}");
    assertThat(references(DEFINITION, "Po‸rt:", false))
        .containsExactly("definition.yaml ports: \"[][Port] | required=true\"");
    assertThat(references(DEFINITION, "kind: Sh‸op", false))
        .containsExactly(
            "instance.yaml kind: [Shop]", "policy.yaml guards: {group: kro.run, kind: [Shop]}");
    assertThat(references(DEFINITION, "Cluster‸IP", true)).isEmpty();
    assertThat(references(DEFINITION, "metadata.u‸id", true)).isEmpty();
  }

  @Test
  void aRenameIsRefusedIfItMightMissATestOrAPolicy() throws IOException {
    var rename = new RenameParams(editor.id(DEFINITION), point(DEFINITION, "id: con‸fig"), "other");
    Editor.write(editor.folder, INSTANCE, Shop.INSTANCE + BREAK);
    assertThatThrownBy(() -> answer(server.rename(rename)))
        .hasMessageContaining(TEST + " may use it");
    Editor.write(editor.folder, INSTANCE, Shop.INSTANCE);

    String fromTheTop = change(Shop.POLICY, "version: 1\nname: shops\n", "") + BREAK;
    for (String policy : List.of(fromTheTop, change(Shop.POLICY, "context.limit", ""))) {
      Editor.write(editor.folder, POLICY, policy);
      assertThatThrownBy(() -> answer(server.rename(rename)))
          .hasMessageContaining(POLICY + " may use it");
    }
  }

  private List<String> labels(String file, Position at) {
    return answer(server.completion(new CompletionParams(editor.id(file), at))).getLeft().stream()
        .map(CompletionItem::getLabel)
        .toList();
  }

  private List<String> references(String file, String marked, boolean withDeclaration) {
    var params =
        new ReferenceParams(
            editor.id(file), point(file, marked), new ReferenceContext(withDeclaration));
    return answer(server.references(params)).stream().map(this::show).toList();
  }
}
