package dev.jackdaw.lsp;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import com.google.common.util.concurrent.Futures;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicReference;
import org.eclipse.lsp4j.ClientCapabilities;
import org.eclipse.lsp4j.DidChangeConfigurationParams;
import org.eclipse.lsp4j.DidChangeWatchedFilesCapabilities;
import org.eclipse.lsp4j.DidChangeWatchedFilesParams;
import org.eclipse.lsp4j.DidChangeWatchedFilesRegistrationOptions;
import org.eclipse.lsp4j.DidChangeWorkspaceFoldersParams;
import org.eclipse.lsp4j.FileSystemWatcher;
import org.eclipse.lsp4j.InitializeParams;
import org.eclipse.lsp4j.InitializeResult;
import org.eclipse.lsp4j.InitializedParams;
import org.eclipse.lsp4j.Registration;
import org.eclipse.lsp4j.RegistrationParams;
import org.eclipse.lsp4j.ServerCapabilities;
import org.eclipse.lsp4j.ServerInfo;
import org.eclipse.lsp4j.SetTraceParams;
import org.eclipse.lsp4j.WatchKind;
import org.eclipse.lsp4j.WorkspaceClientCapabilities;
import org.eclipse.lsp4j.WorkspaceFolder;
import org.eclipse.lsp4j.WorkspaceFoldersOptions;
import org.eclipse.lsp4j.WorkspaceServerCapabilities;
import org.eclipse.lsp4j.jsonrpc.Launcher;
import org.eclipse.lsp4j.jsonrpc.MessageConsumer;
import org.eclipse.lsp4j.jsonrpc.RemoteEndpoint;
import org.eclipse.lsp4j.jsonrpc.messages.Either;
import org.eclipse.lsp4j.jsonrpc.messages.NotificationMessage;
import org.eclipse.lsp4j.jsonrpc.messages.RequestMessage;
import org.eclipse.lsp4j.jsonrpc.messages.ResponseError;
import org.eclipse.lsp4j.jsonrpc.messages.ResponseErrorCode;
import org.eclipse.lsp4j.jsonrpc.messages.ResponseMessage;
import org.eclipse.lsp4j.launch.LSPLauncher;
import org.eclipse.lsp4j.services.LanguageClient;
import org.eclipse.lsp4j.services.LanguageServer;
import org.eclipse.lsp4j.services.TextDocumentService;
import org.eclipse.lsp4j.services.WorkspaceService;
import org.jspecify.annotations.Nullable;

/** The protocol's life cycle: what is agreed at the start, and how the server ends. */
public final class Server implements LanguageServer {
  static final String NAME = "jackdaw";

  private enum State {
    NEW,
    RUNNING,
    SHUT_DOWN
  }

  private final CompletableFuture<Boolean> endedInOrder = new CompletableFuture<>();
  private final ExecutorService threads =
      Executors.newCachedThreadPool(Thread.ofPlatform().daemon().factory());
  private final Launcher<LanguageClient> launcher;
  private final Session session;
  private final DocumentService documents;
  private volatile State state = State.NEW;
  private boolean canWatch;
  private @Nullable MessageConsumer outgoing;

  private Server(InputStream in, OutputStream out, Settings settings) {
    var client = new AtomicReference<LanguageClient>();
    session = new Session(settings, () -> requireNonNull(client.get()));
    documents = new DocumentService(session, threads);
    launcher = LSPLauncher.createServerLauncher(this, in, out, threads, this::inOrder);
    client.set(launcher.getRemoteProxy());
  }

  /** Serves until the editor says to exit or goes away. True if it asked for a shutdown first. */
  public static boolean serve(InputStream in, OutputStream out, Settings settings) {
    var server = new Server(in, out, settings);
    Future<?> listening = server.launcher.startListening();
    var _ = CompletableFuture.runAsync(() -> server.exitAfter(listening), server.threads);
    try {
      return server.endedInOrder.join();
    } finally {
      server.session.close();
      server.threads.shutdownNow();
    }
  }

  private void exitAfter(Future<?> listening) {
    try {
      Futures.getUnchecked(listening);
    } finally {
      exit();
    }
  }

  /** LSP4J has this wrap both the endpoint that takes messages and the stream that sends them. */
  private MessageConsumer inOrder(MessageConsumer next) {
    if (!(next instanceof RemoteEndpoint)) {
      outgoing = next;
      return next;
    }
    return message -> {
      if (message instanceof RequestMessage request
          && state != (request.getMethod().equals("initialize") ? State.NEW : State.RUNNING)) {
        refuse(request);
      } else if (!(message instanceof NotificationMessage notification)
          || state == State.RUNNING
          || notification.getMethod().equals("exit")) {
        next.consume(message);
      }
    };
  }

  private void refuse(RequestMessage request) {
    var response = new ResponseMessage();
    response.setRawId(request.getRawId());
    response.setError(
        new ResponseError(
            state == State.NEW
                ? ResponseErrorCode.ServerNotInitialized
                : ResponseErrorCode.InvalidRequest,
            "`initialize` must come first and only once, and no request may follow `shutdown`",
            null));
    requireNonNull(outgoing).consume(response);
  }

  @Override
  public CompletableFuture<InitializeResult> initialize(InitializeParams params) {
    state = State.RUNNING;
    canWatch =
        Optional.ofNullable(params.getCapabilities())
            .map(ClientCapabilities::getWorkspace)
            .map(WorkspaceClientCapabilities::getDidChangeWatchedFiles)
            .map(DidChangeWatchedFilesCapabilities::getDynamicRegistration)
            .orElse(false);
    session.changeFolders(foldersOf(params), List.of());

    ServerCapabilities capabilities = DocumentService.capabilities();
    var folders = new WorkspaceFoldersOptions();
    folders.setSupported(true);
    folders.setChangeNotifications(true);
    capabilities.setWorkspace(new WorkspaceServerCapabilities(folders));
    return completedFuture(new InitializeResult(capabilities, new ServerInfo(NAME)));
  }

  @SuppressWarnings("deprecation") // Some editors send only the one root.
  private static List<Path> foldersOf(InitializeParams params) {
    return params.getWorkspaceFolders() != null
        ? pathsOf(params.getWorkspaceFolders())
        : Optional.ofNullable(params.getRootUri()).flatMap(TextFile::pathOf).stream().toList();
  }

  private static List<Path> pathsOf(List<WorkspaceFolder> folders) {
    return folders.stream().flatMap(folder -> TextFile.pathOf(folder.getUri()).stream()).toList();
  }

  @Override
  public void initialized(InitializedParams params) {
    if (canWatch) {
      // A folder that is moved or deleted gives one event, and none for its files.
      var watchers =
          new DidChangeWatchedFilesRegistrationOptions(
              List.of(
                  new FileSystemWatcher(Either.forLeft("**/*.{yaml,yml,json}")),
                  new FileSystemWatcher(
                      Either.forLeft("**/*"), WatchKind.Create | WatchKind.Delete)));
      var watch = new Registration("files", "workspace/didChangeWatchedFiles", watchers);
      session.setWatched(true);
      var _ =
          launcher
              .getRemoteProxy()
              .registerCapability(new RegistrationParams(List.of(watch)))
              .whenComplete((_, refusal) -> session.setWatched(refusal == null));
    }
  }

  @Override
  @SuppressWarnings("NullAway") // The protocol's answer is null.
  public CompletableFuture<Object> shutdown() {
    state = State.SHUT_DOWN;
    session.close();
    return completedFuture(null);
  }

  @Override
  public void exit() {
    endedInOrder.complete(state == State.SHUT_DOWN);
  }

  @Override
  public void setTrace(SetTraceParams params) {}

  @Override
  public TextDocumentService getTextDocumentService() {
    return documents;
  }

  @Override
  public WorkspaceService getWorkspaceService() {
    return new FileEvents(session);
  }

  private record FileEvents(Session session) implements WorkspaceService {
    /** A workspace can have settings of its own, so none are taken from the editor. */
    @Override
    public void didChangeConfiguration(DidChangeConfigurationParams params) {}

    @Override
    public void didChangeWatchedFiles(DidChangeWatchedFilesParams params) {
      params
          .getChanges()
          .forEach(event -> TextFile.pathOf(event.getUri()).ifPresent(session::diskChanged));
    }

    @Override
    public void didChangeWorkspaceFolders(DidChangeWorkspaceFoldersParams params) {
      session.changeFolders(
          pathsOf(params.getEvent().getAdded()), pathsOf(params.getEvent().getRemoved()));
    }
  }
}
