package dev.jackdaw.lsp;

import dev.jackdaw.authoring.workspace.Workspace;
import dev.jackdaw.core.document.Document;
import dev.jackdaw.core.document.Span;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.ConcurrentLinkedDeque;
import tools.jackson.databind.JsonNode;

/** Spares each keystroke in one document the compiling of those that it depends on. */
final class RecentWorkspaces {
  private static final int MOST = 4;

  private record Loaded(List<JsonNode> documents, Workspace workspace) {}

  private final Deque<Loaded> recent = new ConcurrentLinkedDeque<>();

  /** What a document depends on, without whatever was in its section of the file before. */
  Workspace around(Document edited, Span section, Snapshot files) {
    List<Document> documents =
        files.schemasFor(List.of(edited)).stream()
            .filter(document -> !TextFile.isIn(section, document))
            .toList();
    // They are compared by value, since one that shares the file is parsed anew at each edit.
    List<JsonNode> roots = documents.stream().map(Document::root).toList();
    for (Loaded loaded : recent) {
      if (loaded.documents().equals(roots)) {
        return loaded.workspace();
      }
    }
    Workspace workspace = files.load(documents);
    recent.addFirst(new Loaded(roots, workspace));
    while (recent.size() > MOST) {
      recent.pollLast();
    }
    return workspace;
  }
}
