package dev.jackdaw.cli.lsp;

import static dev.jackdaw.cli.lsp.Editor.answer;
import static dev.jackdaw.cli.lsp.Shop.change;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.jackdaw.cli.Jackdaw;
import dev.jackdaw.cli.support.Terminal;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.URI;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.eclipse.lsp4j.Position;
import org.eclipse.lsp4j.PrepareRenameParams;
import org.eclipse.lsp4j.Range;
import org.eclipse.lsp4j.RenameParams;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RenameTest extends InShop {
  @Test
  void everyUseChangesAndNothingElse() throws IOException {
    String marked =
        change(
                    Shop.DEFINITION,
                    "  name: shop",
                    "  name: shop\n  annotations: {jackdaw.dev/lint-ignore: 'bare-name:ID'}")
                .replace("config", "ID")
            + """
                  - id: last # config
                    dependsOn: ["ID"]
                    def:
                      text: config ${"config"} 🐦 ${ID.kind}
                      hidden: ${doors.map(config, config.kind) + [ID.kind]}
                      field: "${{\\"config\\": ID.kind}.config}"
                      folded: >-
                        ${resources
                          .?ID.kind.orValue('config')}
              """;
    String policy =
        change(Shop.POLICY, "context.limit", "size([{'config':1}].map(children, children.config))");
    Editor.write(editor.folder, POLICY, "\uFEFF" + policy.replace("\n", "\r\n"));
    Editor.write(editor.folder, "shop.test.snap", "version: 1");
    Position at =
        editor.type(DEFINITION, marked.replace("id: ID", "id: con‸fig").replace("ID", "config"));

    assertThat(rename(DEFINITION, at, "settings"))
        .containsOnly(
            Map.entry(DEFINITION, marked.replace("ID", "settings")),
            Map.entry(TEST, Shop.TEST.replace("config:", "settings:")),
            Map.entry(
                POLICY, "\uFEFF" + change(policy, ".config", ".settings").replace("\n", "\r\n")));
    assertThat(editor.messages)
        .singleElement()
        .asString()
        .contains("kro.run/node-id", "jackdaw test --update");
  }

  @Test
  void theObjectsOfARenamedResourceAreOnlyRelabelled(@TempDir Path after) throws IOException {
    Editor.write(after, INSTANCE, Shop.INSTANCE);
    Editor.write(
        after,
        DEFINITION,
        rename(DEFINITION, point(DEFINITION, "id: con‸fig"), "settings").get(DEFINITION));
    var printed = new StringWriter();
    var out = new PrintWriter(printed);
    var _ =
        Jackdaw.run(
            new Terminal(InputStream.nullInputStream(), out, out, after, false),
            "diff",
            ".",
            "--from",
            editor.folder.toString());
    assertThat(printed.toString()).contains("Changes: 1 relabel, 1 define, in 1 instance.");
  }

  @Test
  void anotherDefinitionsTestsAreLeftAlone() throws IOException {
    Shop.writeTo(editor.folder.resolve("staging"));
    assertThat(rename(POLICY, point(POLICY, "children.‸config"), "settings"))
        .containsOnlyKeys(DEFINITION, TEST, POLICY);
  }

  @Test
  void aGraphsIdsAreRenamedByLevel() throws IOException {
    String test =
        "version: 1\ninstance: graph.yaml\ntests: [{name: a, steps: [{expect: {waiting: [web.page]}}]}]\n";
    Editor.write(editor.folder, "graph.test.yaml", test);
    assertThat(rename(GRAPH, point(GRAPH, "${in‸put.title}"), "own"))
        .containsOnly(
            Map.entry(
                GRAPH,
                change(
                    change(Shop.GRAPH, "          - id: input", "          - id: own"),
                    "input.title",
                    "own.title")));
    assertThat(editor.messages).isEmpty();
    assertThat(rename(GRAPH, point(GRAPH, "id: pa‸ge"), "home"))
        .containsOnly(
            Map.entry(GRAPH, Shop.GRAPH.replace("page", "home")),
            Map.entry("graph.test.yaml", test.replace("page", "home")));
    assertThat(rename(GRAPH, point(GRAPH, "id: ‸web"), "blog"))
        .containsEntry("graph.test.yaml", test.replace("web", "blog"));

    Position copied =
        editor.type(
            GRAPH,
            change(Shop.GRAPH, "page", "pa‸ge") + "    - {id: copy, def: {all: '${web}'}}\n");
    assertRefused(GRAPH, copied, "home", "copies its graph");
    Position outer =
        editor.type(
            GRAPH,
            Shop.GRAPH
                .replace("${input.title}", "${ind‸ex.kind}")
                .replace("-${web.page.metadata.name}", ""));
    assertRefused(GRAPH, outer, "page", "would hide");
  }

  @Test
  void aBadOrTakenNameIsRefused() {
    Position at = point(DEFINITION, "id: con‸fig");
    Map.of(
            "my-config", "lowerCamelCase",
            "", "lowerCamelCase",
            "schema", "reserved",
            "doors", "already has the id",
            "port", "same name as a resource",
            "no", "YAML does not read")
        .forEach((name, why) -> assertRefused(DEFINITION, at, name, why));
  }

  @Test
  void aRenameThatCouldChangeTheMeaningIsRefused() throws IOException {
    String uid = "${config.metadata.uid}";
    assertRefused(
        DEFINITION,
        edit(DEFINITION, uid, "${doors.map(door, con‸fig.kind)}"),
        "door",
        "would hide");
    assertRefused(
        DEFINITION,
        edit(DEFINITION, uid, "${con‸fig.kind}\n      other: ${config.}"),
        "door",
        "does not parse");
    String aliased =
        change(change(Shop.DEFINITION, "id: config", "id: &id con‸fig"), "${names.prefix}", "*id");
    assertRefused(DEFINITION, editor.type(DEFINITION, aliased), "door", "alias");

    Editor.write(editor.folder, TEST, Shop.TEST + "  ]");
    assertRefused(DEFINITION, point(DEFINITION, "id: con‸fig"), "door", TEST + " may use it");
  }

  @Test
  void onlyAnIdCanBeRenamed() {
    Range id =
        answer(
                server.prepareRename(
                    new PrepareRenameParams(editor.id(DEFINITION), point(DEFINITION, "${na‸mes."))))
            .getFirst();
    assertThat(editor.textAt(editor.uri(DEFINITION), id)).isEqualTo("names");
    assertThat(
            answer(
                server.prepareRename(
                    new PrepareRenameParams(editor.id(DEFINITION), point(DEFINITION, "${po‸rt.")))))
        .isNull();
  }

  private void assertRefused(String file, Position at, String name, String why) {
    assertThatThrownBy(() -> rename(file, at, name)).as(name).hasMessageContaining(why);
  }

  /** The new text of each file that changes. */
  private Map<String, String> rename(String file, Position at, String name) {
    var texts = new HashMap<String, String>();
    answer(server.rename(new RenameParams(editor.id(file), at, name)))
        .getChanges()
        .forEach(
            (uri, edits) ->
                texts.put(
                    editor.folder.relativize(Path.of(URI.create(uri))).toString(),
                    editor.edited(uri, edits)));
    return texts;
  }
}
