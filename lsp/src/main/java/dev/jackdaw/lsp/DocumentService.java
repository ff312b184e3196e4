package dev.jackdaw.lsp;

import java.util.concurrent.ExecutorService;
import org.eclipse.lsp4j.DidChangeTextDocumentParams;
import org.eclipse.lsp4j.DidCloseTextDocumentParams;
import org.eclipse.lsp4j.DidOpenTextDocumentParams;
import org.eclipse.lsp4j.DidSaveTextDocumentParams;
import org.eclipse.lsp4j.ServerCapabilities;
import org.eclipse.lsp4j.TextDocumentItem;
import org.eclipse.lsp4j.TextDocumentSyncKind;
import org.eclipse.lsp4j.TextDocumentSyncOptions;
import org.eclipse.lsp4j.VersionedTextDocumentIdentifier;
import org.eclipse.lsp4j.services.TextDocumentService;

/** Takes the editor's texts and questions. An answer is about the text as it was when asked for. */
record DocumentService(Session session, ExecutorService threads) implements TextDocumentService {
  static ServerCapabilities capabilities() {
    var sync = new TextDocumentSyncOptions();
    sync.setOpenClose(true);
    sync.setChange(TextDocumentSyncKind.Full);
    sync.setSave(true);
    var capabilities = new ServerCapabilities();
    capabilities.setTextDocumentSync(sync);
    return capabilities;
  }

  @Override
  public void didOpen(DidOpenTextDocumentParams params) {
    TextDocumentItem item = params.getTextDocument();
    edit(item.getUri(), item.getVersion(), item.getText());
    session.diskChanged();
  }

  @Override
  public void didChange(DidChangeTextDocumentParams params) {
    VersionedTextDocumentIdentifier file = params.getTextDocument();
    if (!params.getContentChanges().isEmpty()) {
      edit(file.getUri(), file.getVersion(), params.getContentChanges().getLast().getText());
    }
  }

  private void edit(String uri, int version, String text) {
    TextFile.pathOf(uri).ifPresent(path -> session.edit(new TextFile(uri, path, version, text)));
  }

  @Override
  public void didSave(DidSaveTextDocumentParams params) {
    session.diskChanged();
  }

  @Override
  public void didClose(DidCloseTextDocumentParams params) {
    session.close(params.getTextDocument().getUri());
  }
}
