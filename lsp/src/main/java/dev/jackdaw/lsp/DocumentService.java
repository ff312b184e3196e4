package dev.jackdaw.lsp;

import static java.util.concurrent.CompletableFuture.completedFuture;

import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.function.Supplier;
import org.eclipse.lsp4j.CodeAction;
import org.eclipse.lsp4j.CodeActionKind;
import org.eclipse.lsp4j.CodeActionOptions;
import org.eclipse.lsp4j.CodeActionParams;
import org.eclipse.lsp4j.Command;
import org.eclipse.lsp4j.CompletionItem;
import org.eclipse.lsp4j.CompletionList;
import org.eclipse.lsp4j.CompletionOptions;
import org.eclipse.lsp4j.CompletionParams;
import org.eclipse.lsp4j.DefinitionParams;
import org.eclipse.lsp4j.DidChangeTextDocumentParams;
import org.eclipse.lsp4j.DidCloseTextDocumentParams;
import org.eclipse.lsp4j.DidOpenTextDocumentParams;
import org.eclipse.lsp4j.DidSaveTextDocumentParams;
import org.eclipse.lsp4j.Hover;
import org.eclipse.lsp4j.HoverParams;
import org.eclipse.lsp4j.Location;
import org.eclipse.lsp4j.LocationLink;
import org.eclipse.lsp4j.MessageType;
import org.eclipse.lsp4j.PrepareRenameDefaultBehavior;
import org.eclipse.lsp4j.PrepareRenameParams;
import org.eclipse.lsp4j.PrepareRenameResult;
import org.eclipse.lsp4j.Range;
import org.eclipse.lsp4j.ReferenceParams;
import org.eclipse.lsp4j.RenameOptions;
import org.eclipse.lsp4j.RenameParams;
import org.eclipse.lsp4j.ServerCapabilities;
import org.eclipse.lsp4j.TextDocumentItem;
import org.eclipse.lsp4j.TextDocumentPositionParams;
import org.eclipse.lsp4j.TextDocumentSyncKind;
import org.eclipse.lsp4j.TextDocumentSyncOptions;
import org.eclipse.lsp4j.VersionedTextDocumentIdentifier;
import org.eclipse.lsp4j.WorkspaceEdit;
import org.eclipse.lsp4j.jsonrpc.messages.Either;
import org.eclipse.lsp4j.jsonrpc.messages.Either3;
import org.eclipse.lsp4j.services.TextDocumentService;
import org.jspecify.annotations.Nullable;

/** Takes the editor's texts and questions. An answer is about the text as it was when asked for. */
final class DocumentService implements TextDocumentService {
  private interface Question<T> {
    T answer(TextFile file, int offset, Snapshot files);
  }

  private final Session session;
  private final ExecutorService threads;
  private final Assistant assistant = new Assistant();

  DocumentService(Session session, ExecutorService threads) {
    this.session = session;
    this.threads = threads;
  }

  static ServerCapabilities capabilities() {
    var sync = new TextDocumentSyncOptions();
    sync.setOpenClose(true);
    sync.setChange(TextDocumentSyncKind.Full);
    sync.setSave(true);
    var capabilities = new ServerCapabilities();
    capabilities.setTextDocumentSync(sync);
    capabilities.setCompletionProvider(new CompletionOptions(false, List.of(".", "{")));
    capabilities.setHoverProvider(true);
    capabilities.setDefinitionProvider(true);
    capabilities.setReferencesProvider(true);
    capabilities.setRenameProvider(new RenameOptions(true));
    capabilities.setCodeActionProvider(new CodeActionOptions(List.of(CodeActionKind.QuickFix)));
    return capabilities;
  }

  @Override
  public void didOpen(DidOpenTextDocumentParams params) {
    TextDocumentItem item = params.getTextDocument();
    edit(item.getUri(), item.getVersion(), item.getText());
    TextFile.pathOf(item.getUri()).ifPresent(session::used);
    Supplier<Snapshot> snapshot = session.snapshot();
    // If this fails, so does the check of the file, which tells the user.
    var _ =
        threads.submit(
            () -> {
              Snapshot files = snapshot.get();
              files.buffer(item.getUri()).ifPresent(file -> assistant.prepare(file, files));
            });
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
    TextFile.pathOf(params.getTextDocument().getUri()).ifPresent(session::used);
  }

  @Override
  public void didClose(DidCloseTextDocumentParams params) {
    session.close(params.getTextDocument().getUri());
  }

  @Override
  public CompletableFuture<Either<List<CompletionItem>, CompletionList>> completion(
      CompletionParams params) {
    return ask(params, session.snapshot(), List.<CompletionItem>of(), assistant::complete)
        .thenApply(Either::forLeft);
  }

  @Override
  public CompletableFuture<@Nullable Hover> hover(HoverParams params) {
    return ask(params, session.snapshot(), Optional.<Hover>empty(), assistant::hover)
        .thenApply(found -> found.orElse(null));
  }

  @Override
  public CompletableFuture<Either<List<? extends Location>, List<? extends LocationLink>>>
      definition(DefinitionParams params) {
    Question<Optional<Location>> declaration =
        (file, offset, files) ->
            assistant.declaration(file, offset, files).flatMap(files::locationOf);
    return ask(params, session.snapshot(), Optional.empty(), declaration)
        .thenApply(found -> Either.forLeft(found.stream().toList()));
  }

  @Override
  public CompletableFuture<List<? extends Location>> references(ReferenceParams params) {
    boolean withDeclaration = params.getContext().isIncludeDeclaration();
    return ask(
        params,
        session.exactSnapshot(),
        List.of(),
        (file, offset, files) ->
            new References(assistant, files)
                .at(file, offset, withDeclaration).stream()
                    .flatMap(use -> files.locationOf(use).stream())
                    .distinct()
                    .toList());
  }

  @Override
  public CompletableFuture<
          @Nullable Either3<Range, PrepareRenameResult, PrepareRenameDefaultBehavior>>
      prepareRename(PrepareRenameParams params) {
    Question<Optional<Range>> word =
        (file, offset, files) ->
            IdUses.at(file, offset, files).map(found -> file.rangeOf(found.use().at()));
    return ask(params, session.snapshot(), Optional.empty(), word)
        .thenApply(range -> range.isPresent() ? Either3.forFirst(range.get()) : null);
  }

  @Override
  public CompletableFuture<@Nullable WorkspaceEdit> rename(RenameParams params) {
    Question<Optional<WorkspaceEdit>> edit =
        (file, offset, files) ->
            IdUses.at(file, offset, files)
                .map(found -> carryOut(new Rename(found, params.getNewName(), files)));
    return ask(params, session.exactSnapshot(), Optional.empty(), edit)
        .thenApply(found -> found.orElse(null));
  }

  private WorkspaceEdit carryOut(Rename rename) {
    WorkspaceEdit edit = rename.edit();
    List<String> consequences = rename.consequences();
    if (!consequences.isEmpty()) {
      session.tell(MessageType.Info, String.join(" ", consequences));
    }
    return edit;
  }

  @Override
  public CompletableFuture<List<Either<Command, CodeAction>>> codeAction(CodeActionParams params) {
    Range range = params.getRange();
    // Editors ask at every move of the cursor, and say which diagnostics are there.
    if (params.getContext().getDiagnostics().stream()
        .noneMatch(one -> Server.NAME.equals(one.getSource()))) {
      return completedFuture(List.of());
    }
    return ask(
        new TextDocumentPositionParams(params.getTextDocument(), range.getStart()),
        session.snapshot(),
        List.of(),
        (file, start, files) ->
            new QuickFixes(FileProblems.of(file, files, session.publishedFor(file.uri)), files)
                .within(start, file.offsetOf(range.getEnd())).stream()
                    .map(Either::<Command, CodeAction>forRight)
                    .toList());
  }

  private <T> CompletableFuture<T> ask(
      TextDocumentPositionParams at,
      Supplier<Snapshot> snapshot,
      T unlessOpen,
      Question<T> question) {
    return CompletableFuture.supplyAsync(
        () -> {
          Snapshot files = snapshot.get();
          return files
              .buffer(at.getTextDocument().getUri())
              .map(file -> question.answer(file, file.offsetOf(at.getPosition()), files))
              .orElse(unlessOpen);
        },
        threads);
  }
}
