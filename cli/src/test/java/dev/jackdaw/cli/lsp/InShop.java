package dev.jackdaw.cli.lsp;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.Map;
import org.eclipse.lsp4j.Location;
import org.eclipse.lsp4j.Position;
import org.eclipse.lsp4j.Range;
import org.eclipse.lsp4j.services.TextDocumentService;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Tests that have an editor open on the {@link Shop}'s files. */
abstract class InShop {
  static final String DEFINITION = "definition.yaml";
  static final String INSTANCE = "instance.yaml";
  static final String TEST = "shop.test.yaml";
  static final String POLICY = "policy.yaml";
  static final String GRAPH = "graph.yaml";

  private static final Map<String, String> TEXTS =
      Map.of(
          DEFINITION, Shop.DEFINITION,
          INSTANCE, Shop.INSTANCE,
          TEST, Shop.TEST,
          POLICY, Shop.POLICY,
          GRAPH, Shop.GRAPH);

  Editor editor;
  TextDocumentService server;

  @BeforeEach
  void open(@TempDir Path temporary) throws IOException {
    Path folder = temporary.resolve("my shop");
    Shop.writeTo(folder);
    editor = Editor.in(folder);
    server = editor.server.getTextDocumentService();
  }

  @AfterEach
  void close() throws IOException {
    editor.close();
  }

  /** Opens one of the files with a part of it replaced, and returns where the cursor is. */
  Position edit(String file, String part, String replacement) {
    return editor.type(file, Shop.change(TEXTS.get(file), part, replacement));
  }

  /** Puts the cursor in a part of one of the files. */
  Position point(String file, String marked) {
    return edit(file, marked.replace(Editor.CURSOR, ""), marked);
  }

  /** The file's name, and the line with the range in brackets. */
  String show(Location location) {
    Range range = location.getRange();
    var line =
        new StringBuilder(
            editor.textOf(location.getUri()).lines().toList().get(range.getStart().getLine()));
    line.insert(range.getEnd().getCharacter(), "]").insert(range.getStart().getCharacter(), "[");
    return editor.folder.relativize(Path.of(URI.create(location.getUri())))
        + " "
        + line.toString().strip();
  }
}
