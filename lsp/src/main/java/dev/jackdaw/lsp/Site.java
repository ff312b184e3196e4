package dev.jackdaw.lsp;

import com.google.common.base.Suppliers;
import dev.jackdaw.authoring.workspace.SchemaIndex;
import dev.jackdaw.authoring.workspace.Workspace;
import dev.jackdaw.core.definition.Outline;
import dev.jackdaw.core.document.Document;
import dev.jackdaw.core.document.Span;
import dev.jackdaw.core.schema.Catalog;
import dev.jackdaw.core.schema.GroupKind;
import java.util.Optional;
import java.util.function.Supplier;

/** A cursor, with what the workspace knows that bears on its document. */
final class Site {
  final Cursor cursor;
  final Snapshot files;
  final Role role;
  private final Supplier<Workspace> workspace;
  private final Supplier<Outline> outline;

  Site(Cursor cursor, Span section, Snapshot files, RecentWorkspaces recent) {
    this.cursor = cursor;
    this.files = files;
    role = Role.of(cursor.mended());
    outline = Suppliers.memoize(() -> new Outline(cursor.root()));
    workspace = Suppliers.memoize(() -> recent.around(cursor.mended(), section, files));
  }

  /** Without the document that is being edited. Only its kinds count: its positions may be old. */
  Workspace workspace() {
    return workspace.get();
  }

  Catalog kinds() {
    return SchemaIndex.seenBy(cursor.root(), workspace().kinds());
  }

  /** Of the definition or the Graph that is being edited. */
  Outline outline() {
    return outline.get();
  }

  boolean hasResources() {
    return role == Role.DEFINITION || role == Role.GRAPH;
  }

  Optional<Document> definitionOf(GroupKind kind) {
    return files.definitionOf(kind, cursor.mended());
  }
}
