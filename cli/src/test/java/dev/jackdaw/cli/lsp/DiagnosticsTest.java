package dev.jackdaw.cli.lsp;

import static dev.jackdaw.cli.lsp.Shop.change;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.jackdaw.cli.Jackdaw;
import dev.jackdaw.cli.support.Terminal;
import dev.jackdaw.sandbox.Sandbox;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.eclipse.lsp4j.Diagnostic;
import org.eclipse.lsp4j.DidChangeConfigurationParams;
import org.eclipse.lsp4j.DidChangeWatchedFilesParams;
import org.eclipse.lsp4j.DidCloseTextDocumentParams;
import org.eclipse.lsp4j.FileChangeType;
import org.eclipse.lsp4j.FileEvent;
import org.eclipse.lsp4j.Hover;
import org.eclipse.lsp4j.HoverParams;
import org.eclipse.lsp4j.jsonrpc.ResponseErrorException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DiagnosticsTest {
  private static final String FILE = "definition.yaml";
  private static final String WIDGET_CRD =
      """
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: widgets.example.com}
      spec:
        group: example.com
        names: {kind: Widget, plural: widgets}
        scope: Namespaced
        versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]
      """;
  private static final String WITH_WIDGET =
      Shop.DEFINITION
          + """
              - id: widget
                template: {apiVersion: example.com/v1, kind: Widget, metadata: {name: "${names.prefix}"}}
          """;

  private Path folder;

  @BeforeEach
  void writeFiles(@TempDir Path temporary) throws IOException {
    folder = temporary.resolve("my shop é");
    Shop.writeTo(folder);
  }

  @Test
  void everyFileGetsWhatLintReportsForTheWholeFolder() throws IOException {
    var files = new TreeMap<String, String>();
    files.put(FILE, Shop.DEFINITION);
    files.put("instance.yaml", change(Shop.INSTANCE, "size:", "sise:"));
    files.put("old.yaml", change(Shop.INSTANCE, "v1alpha1", "v1"));
    files.put("second/copy.yaml", change(Shop.DEFINITION, "name: shop", "name: copy"));
    files.put(
        "first.yaml",
        change(Shop.DEFINITION.replace("Shop", "Stall"), "name: shop", "name: stall")
            .replace("Service", "Mall"));
    files.put("graph.yaml", change(Shop.GRAPH, "input.title", "input.name"));
    files.put(
        "mall.yaml",
        """
        apiVersion: kro.run/v1alpha1
        kind: ResourceGraphDefinition
        metadata: {name: mall}
        spec:
          schema: {apiVersion: v1, kind: Mall, spec: {shop: rgd.shop, unread: string}}
          resources:
            - id: shop
              template: {apiVersion: kro.run/v1alpha1, kind: Shop, metadata: {name: a}, spec: "${schema.spec.shop}"}
        ---
        apiVersion: kro.run/v1
        kind: Mall
        metadata: {name: a
        """);
    for (var file : files.entrySet()) {
      Editor.write(folder, file.getKey(), file.getValue());
    }
    var out = new StringWriter();
    var terminal =
        new Terminal(
            InputStream.nullInputStream(),
            new PrintWriter(out),
            new PrintWriter(new StringWriter()),
            folder,
            false);
    var _ = Jackdaw.run(terminal, "lint", folder.toString());
    List<String> ofLint =
        out.toString().lines().filter(line -> line.startsWith(folder.toString())).toList();

    var ofServer = new ArrayList<String>();
    try (Editor editor = Editor.in(folder)) {
      files.forEach(editor::type);
      for (String file : files.keySet()) {
        for (Diagnostic one : editor.diagnostics(file)) {
          ofServer.add(
              "%s:%s:%s: %s[%s]: %s"
                  .formatted(
                      folder.resolve(file),
                      one.getRange().getStart().getLine() + 1,
                      one.getRange().getStart().getCharacter() + 1,
                      one.getSeverity().name().toLowerCase(Locale.ROOT),
                      one.getCode().getLeft(),
                      one.getMessage().getLeft().lines().findFirst().orElseThrow()));
        }
      }
    }
    assertThat(ofServer).containsExactlyElementsOf(ofLint);
    assertThat(String.join("\n", ofServer))
        .contains(
            "unknown-field", "unserved-kind", "duplicate-definition", "unused-input", "syntax");
  }

  @Test
  void aRangeCoversTheMistakeHoweverTheScalarIsWritten() throws IOException {
    try (Editor editor = Editor.in(folder)) {
      for (String scalar :
          List.of(
              "🐦🐦 ${schema.spec.sise}",
              "'it''s ${schema.spec.sise}'",
              "\"\\t\\u00e9\\\"\\U0001F426 ${schema.spec.sise}\"",
              ">-\n            🐦\n            ${schema.spec\n              .sise}",
              "| # 🐦\n            a\n\n            ${schema.spec.sise}")) {
        String text = change(Shop.DEFINITION, "${schema.spec.size}", scalar);
        editor.type(FILE, ("\uFEFFkind: Other # 🐦\n---\n" + text).replace("\n", "\r\n"));
        assertThat(editor.diagnostics(FILE))
            .extracting(one -> editor.textAt(editor.uri(FILE), one.getRange()))
            .containsExactly("sise");
      }
    }
  }

  @Test
  void anUnsavedEditIsSeenByTheFilesThatDependOnIt() throws IOException {
    try (Editor editor = Editor.in(folder)) {
      editor.type("instance.yaml", Shop.INSTANCE);
      editor.type("shop.test.yaml", Shop.TEST);
      editor.type("policy.yaml", Shop.POLICY);
      Stream.of("instance.yaml", "shop.test.yaml", "policy.yaml").forEach(editor::awaitCodes);

      editor.type(FILE, Shop.DEFINITION.replace("config", "settings").replace("small", "tiny"));
      editor.awaitCodes("instance.yaml", "invalid-value");
      editor.awaitCodes("shop.test.yaml", "unknown-identifier", "unknown-identifier");
      editor.awaitCodes("policy.yaml", "unknown-field");

      editor
          .server
          .getTextDocumentService()
          .didClose(new DidCloseTextDocumentParams(editor.id(FILE)));
      Stream.of("instance.yaml", "shop.test.yaml", "policy.yaml").forEach(editor::awaitCodes);

      editor.type("instance.yaml", change(Shop.INSTANCE, "Shop", "Stall"));
      editor.awaitCodes("shop.test.yaml", "no-definition");
    }
  }

  @Test
  void aCrdCountsFromWhenItIsWrittenUntilItIsDeleted() throws IOException {
    try (Editor editor = Editor.in(folder)) {
      editor.type(FILE, WITH_WIDGET);
      editor.awaitCodes(FILE, "schema-not-found");
      var event =
          new DidChangeWatchedFilesParams(
              List.of(new FileEvent(editor.uri("crds"), FileChangeType.Changed)));

      Editor.write(folder, "crds/widget.yaml", WIDGET_CRD);
      editor.server.getWorkspaceService().didChangeWatchedFiles(event);
      editor.awaitCodes(FILE);

      Files.delete(folder.resolve("crds/widget.yaml"));
      Files.delete(folder.resolve("crds"));
      editor.server.getWorkspaceService().didChangeWatchedFiles(event);
      editor.awaitCodes(FILE, "schema-not-found");
    }
  }

  @Test
  void anEditorThatWatchesFilesIsSparedASearchOfTheWholeFolder() throws IOException {
    try (Editor editor = Editor.watching(folder)) {
      editor.type("policy.yaml", Shop.POLICY);
      editor.awaitCodes("policy.yaml");
      Editor.write(folder, "widget.yaml", WIDGET_CRD);
      editor.type("instance.yaml", Shop.INSTANCE);
      editor.awaitCodes("instance.yaml");

      Editor.write(folder, FILE, Shop.DEFINITION.replace("small", "tiny"));
      report(editor, FILE, FileChangeType.Changed);
      editor.awaitCodes("instance.yaml", "invalid-value");
      Files.delete(folder.resolve(FILE));
      report(editor, FILE, FileChangeType.Deleted);
      editor.awaitCodes("policy.yaml", "no-definition");
      Editor.write(folder, FILE, WITH_WIDGET);
      report(editor, FILE, FileChangeType.Created);
      editor.awaitCodes("instance.yaml");

      editor.type(FILE, WITH_WIDGET);
      editor.awaitCodes(FILE, "schema-not-found");
      report(editor, "widget.yaml", FileChangeType.Created);
      editor.awaitCodes(FILE);
    }
  }

  private static void report(Editor editor, String file, FileChangeType change) {
    var event = new FileEvent(editor.uri(file), change);
    editor
        .server
        .getWorkspaceService()
        .didChangeWatchedFiles(new DidChangeWatchedFilesParams(List.of(event)));
  }

  @Test
  void lintsFlagsApply() throws IOException {
    Editor.write(folder, "../crds/widget.yaml", WIDGET_CRD);
    Editor.write(folder, "../crds/definition.yaml", Shop.DEFINITION);
    String text = change(WITH_WIDGET, "      ports: \"", "      a: string\n      ports: \"");
    try (Editor editor = Editor.in(folder, "--stdio", "--crds=../crds")) {
      editor.type(FILE, text);
      editor.awaitCodes(FILE, "unused-input");
    }
    try (Editor editor =
        Editor.in(folder, "--crds=../crds", "--ignore=unused-input", "--portable")) {
      editor.type(FILE, text);
      editor.awaitCodes(FILE, "not-portable");
    }
  }

  @Test
  @Tag("cluster")
  void onlyTheFlagMakesItAskACluster() throws IOException {
    Sandbox sandbox = Sandbox.shared();
    sandbox.install(WIDGET_CRD.replace("example.com", "lsp.test"));
    String text = WITH_WIDGET.replace("example.com", "lsp.test");
    try (Editor editor = Editor.in(folder)) {
      var asked = Map.of("jackdaw", Map.of("kubeconfig", sandbox.kubeconfig().toString()));
      editor
          .server
          .getWorkspaceService()
          .didChangeConfiguration(new DidChangeConfigurationParams(asked));
      editor.type(FILE, text);
      editor.awaitCodes(FILE, "schema-not-found");
    }
    try (Editor editor = Editor.in(folder, "--kubeconfig=" + sandbox.kubeconfig())) {
      await()
          .atMost(Duration.ofMinutes(1))
          .untilAsserted(
              () -> {
                editor.type(FILE, text); // The schema is published a moment after its CRD.
                assertThat(editor.diagnostics(FILE)).isEmpty();
              });
    }
  }

  @Test
  @Tag("cluster")
  void aNamedClusterSuppliesTheDescriptionsOfItsKinds() throws IOException {
    try (Editor editor = Editor.in(folder, "--kubeconfig=" + Sandbox.shared().kubeconfig())) {
      Map.of(
              "ty‸pe: ClusterIP", "how the Service is exposed",
              "config.metadata.u‸id", "unique in time and space")
          .forEach(
              (marked, description) -> {
                String text = change(Shop.DEFINITION, marked.replace(Editor.CURSOR, ""), marked);
                var at = new HoverParams(editor.id(FILE), editor.type(FILE, text));
                Hover hover = Editor.answer(editor.server.getTextDocumentService().hover(at));
                assertThat(hover.getContents().getRight().getValue()).contains(description);
              });
    }
  }

  @Test
  void otherToolsFilesAreNeitherReportedNorCounted() throws IOException {
    Editor.write(folder, "a/node_modules/copy.yaml", Shop.DEFINITION);
    Editor.write(folder, ".cache/copy.yaml", Shop.DEFINITION);
    Editor.write(folder, "chart/Chart.yaml", "name: chart");
    Files.createSymbolicLink(folder.resolve("a/loop"), folder);
    Map<String, String> files =
        Map.of(
            "chart/templates/shop.yaml",
                change(Shop.DEFINITION, "name: shop", "name: '{{ .Release.Name }}'"),
            "chart/templates/if.yaml", "{{- if .Values.shop }}\n" + Shop.INSTANCE + "{{- end }}\n",
            "broken.yaml", "apiVersion: apps/v1\nkind: Deployment\nspec: {replicas: [\n",
            "pod.yaml", "apiVersion: v1\nkind: Pod\nspec: {nonsense: '${a.}'}\n",
            "rules.test.yaml", "rule_files: [a.yaml]\ntests: [{interval: 1m}]\n",
            "list.yaml", "- 1\n",
            "empty.yaml", "");
    try (Editor editor = Editor.in(folder)) {
      files.forEach(editor::type);
      editor.type(FILE, Shop.DEFINITION);
      assertThat(editor.diagnostics(FILE)).isEmpty();
      files.keySet().forEach(file -> assertThat(editor.diagnostics(file)).as(file).isEmpty());
      assertThat(editor.messages).isEmpty();
    }
  }

  @Test
  void aFileOutsideTheFoldersIsCheckedWithItsNeighbours() throws IOException {
    try (Editor editor = Editor.in(Files.createDirectory(folder.resolve("empty")))) {
      editor.type("../instance.yaml", change(Shop.INSTANCE, "small", "huge"));
      editor.awaitCodes("../instance.yaml", "invalid-value");
    }
  }

  @Test
  void theLifeCycleIsTheProtocols() throws IOException {
    try (var editor = new Editor(folder)) {
      assertThatThrownBy(() -> Editor.answer(editor.server.shutdown()))
          .cause()
          .isInstanceOfSatisfying(
              ResponseErrorException.class,
              e -> assertThat(e.getResponseError().getCode()).isEqualTo(-32002));
      editor.server.exit();
      assertThat(Editor.answer(editor.exitStatus)).isEqualTo(1);
    }
    try (Editor editor = Editor.in(folder)) {
      var _ = Editor.answer(editor.server.shutdown());
      assertThatThrownBy(() -> Editor.answer(editor.server.shutdown()))
          .cause()
          .isInstanceOfSatisfying(
              ResponseErrorException.class,
              e -> assertThat(e.getResponseError().getCode()).isEqualTo(-32600));
      editor.server.exit();
      assertThat(Editor.answer(editor.exitStatus)).isZero();
    }
    try (var editor = new Editor(folder, "--crds=typo")) {
      assertThat(Editor.answer(editor.exitStatus)).isEqualTo(2);
    }
  }
}
