package dev.jackdaw.cli.lsp;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.jackdaw.cli.Jackdaw;
import dev.jackdaw.cli.support.Terminal;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.channels.Channels;
import java.nio.channels.Pipe;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.eclipse.lsp4j.ClientCapabilities;
import org.eclipse.lsp4j.Diagnostic;
import org.eclipse.lsp4j.DidChangeTextDocumentParams;
import org.eclipse.lsp4j.DidChangeWatchedFilesCapabilities;
import org.eclipse.lsp4j.DidOpenTextDocumentParams;
import org.eclipse.lsp4j.InitializeParams;
import org.eclipse.lsp4j.InitializedParams;
import org.eclipse.lsp4j.MessageActionItem;
import org.eclipse.lsp4j.MessageParams;
import org.eclipse.lsp4j.Position;
import org.eclipse.lsp4j.PublishDiagnosticsParams;
import org.eclipse.lsp4j.Range;
import org.eclipse.lsp4j.RegistrationParams;
import org.eclipse.lsp4j.ShowMessageRequestParams;
import org.eclipse.lsp4j.TextDocumentContentChangeEvent;
import org.eclipse.lsp4j.TextDocumentIdentifier;
import org.eclipse.lsp4j.TextDocumentItem;
import org.eclipse.lsp4j.TextEdit;
import org.eclipse.lsp4j.VersionedTextDocumentIdentifier;
import org.eclipse.lsp4j.WorkspaceClientCapabilities;
import org.eclipse.lsp4j.WorkspaceFolder;
import org.eclipse.lsp4j.jsonrpc.Launcher;
import org.eclipse.lsp4j.launch.LSPLauncher;
import org.eclipse.lsp4j.services.LanguageClient;
import org.eclipse.lsp4j.services.LanguageServer;

/**
 * An editor with a folder open, which runs {@code jackdaw lsp} in this JVM and talks to it by
 * pipes.
 */
final class Editor implements AutoCloseable {
  /** Stands for the cursor in a text. */
  static final String CURSOR = "‸";

  private static final Duration PATIENCE = Duration.ofSeconds(60);

  final Path folder;
  final LanguageServer server;
  final CompletableFuture<Integer> exitStatus = new CompletableFuture<>();
  final List<String> messages = new CopyOnWriteArrayList<>();
  final List<PublishDiagnosticsParams> published = new CopyOnWriteArrayList<>();
  private final OutputStream toServer;
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final Map<String, String> texts = new HashMap<>();
  private final Map<String, Integer> versions = new HashMap<>();

  /** Starts the server, and says nothing to it yet. */
  Editor(Path folder, String... flags) throws IOException {
    this.folder = folder;
    Pipe requests = Pipe.open();
    Pipe answers = Pipe.open();
    toServer = Channels.newOutputStream(requests.sink());
    var out = new PrintWriter(Channels.newOutputStream(answers.sink()), true, UTF_8);
    var terminal =
        new Terminal(
            Channels.newInputStream(requests.source()),
            out,
            new PrintWriter(System.err, true, UTF_8),
            folder,
            false);
    String[] words = Stream.concat(Stream.of("lsp"), Stream.of(flags)).toArray(String[]::new);
    threads.execute(
        () -> {
          try (out) {
            exitStatus.complete(Jackdaw.run(terminal, words));
          }
        });
    Launcher<LanguageServer> launcher =
        LSPLauncher.createClientLauncher(
            new Client(), Channels.newInputStream(answers.source()), toServer, threads, null);
    var _ = launcher.startListening();
    server = launcher.getRemoteProxy();
  }

  static Editor in(Path folder, String... flags) throws IOException {
    return started(new Editor(folder, flags), new ClientCapabilities());
  }

  /** One that promises to report changes on the disk. */
  static Editor watching(Path folder) throws IOException {
    var workspace = new WorkspaceClientCapabilities();
    workspace.setDidChangeWatchedFiles(new DidChangeWatchedFilesCapabilities(true));
    var capabilities = new ClientCapabilities();
    capabilities.setWorkspace(workspace);
    return started(new Editor(folder), capabilities);
  }

  private static Editor started(Editor editor, ClientCapabilities capabilities) {
    var params = new InitializeParams();
    params.setCapabilities(capabilities);
    params.setWorkspaceFolders(
        List.of(new WorkspaceFolder(editor.folder.toUri().toString(), "folder")));
    var _ = answer(editor.server.initialize(params));
    editor.server.initialized(new InitializedParams());
    return editor;
  }

  static <T> T answer(CompletableFuture<T> request) {
    return request.orTimeout(PATIENCE.toSeconds(), TimeUnit.SECONDS).join();
  }

  String uri(String file) {
    return folder.resolve(file).toUri().toString();
  }

  TextDocumentIdentifier id(String file) {
    return new TextDocumentIdentifier(uri(file));
  }

  /** Puts a file on the disk, without telling the server. */
  static void write(Path folder, String file, String text) throws IOException {
    Files.createDirectories(folder.resolve(file).getParent());
    Files.writeString(folder.resolve(file), text);
  }

  /** Opens the file with this text, or replaces its text. Returns where the cursor is. */
  Position type(String file, String marked) {
    String text = marked.replace(CURSOR, "");
    int version = versions.merge(file, 1, Integer::sum);
    if (texts.put(uri(file), text) == null) {
      server
          .getTextDocumentService()
          .didOpen(
              new DidOpenTextDocumentParams(
                  new TextDocumentItem(uri(file), "yaml", version, text)));
    } else {
      server
          .getTextDocumentService()
          .didChange(
              new DidChangeTextDocumentParams(
                  new VersionedTextDocumentIdentifier(uri(file), version),
                  List.of(new TextDocumentContentChangeEvent(text))));
    }
    String before = marked.substring(0, Math.max(marked.indexOf(CURSOR), 0));
    return new Position(
        (int) before.chars().filter(c -> c == '\n').count(),
        before.length() - before.lastIndexOf('\n') - 1);
  }

  /** The first that are published for the file's present text. */
  List<Diagnostic> diagnostics(String file) {
    return await()
        .atMost(PATIENCE)
        .pollInterval(Duration.ofMillis(10))
        .until(() -> latest(file), Objects::nonNull);
  }

  /** Waits for the file to have problems with exactly these codes. */
  void awaitCodes(String file, String... codes) {
    await()
        .atMost(PATIENCE)
        .pollInterval(Duration.ofMillis(10))
        .untilAsserted(
            () ->
                assertThat(latest(file))
                    .extracting(one -> one.getCode().getLeft())
                    .containsExactly(codes));
  }

  private List<Diagnostic> latest(String file) {
    return published.stream()
        .filter(one -> one.getUri().equals(uri(file)))
        .filter(one -> Objects.equals(one.getVersion(), versions.get(file)))
        .reduce((_, later) -> later)
        .map(PublishDiagnosticsParams::getDiagnostics)
        .orElse(null);
  }

  String textOf(String uri) {
    try {
      return texts.containsKey(uri) ? texts.get(uri) : Files.readString(Path.of(URI.create(uri)));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  String textAt(String uri, Range range) {
    String text = textOf(uri);
    return text.substring(offset(text, range.getStart()), offset(text, range.getEnd()));
  }

  String edited(String uri, List<TextEdit> edits) {
    String before = textOf(uri);
    var text = new StringBuilder(before);
    edits.stream()
        .sorted(Comparator.comparingInt(edit -> -offset(before, edit.getRange().getStart())))
        .forEach(
            edit ->
                text.replace(
                    offset(before, edit.getRange().getStart()),
                    offset(before, edit.getRange().getEnd()),
                    edit.getNewText()));
    return text.toString();
  }

  private static int offset(String text, Position position) {
    int start = 0;
    for (int line = 0; line < position.getLine(); line++) {
      start = text.indexOf('\n', start) + 1;
    }
    return start + position.getCharacter();
  }

  /** Goes away, as an editor that has crashed does. */
  @Override
  public void close() throws IOException {
    toServer.close();
    var _ = answer(exitStatus);
    threads.shutdown();
  }

  private final class Client implements LanguageClient {
    @Override
    public void publishDiagnostics(PublishDiagnosticsParams diagnostics) {
      published.add(diagnostics);
    }

    @Override
    public CompletableFuture<Void> registerCapability(RegistrationParams params) {
      return CompletableFuture.allOf();
    }

    @Override
    public void showMessage(MessageParams message) {
      messages.add(message.getMessage());
    }

    @Override
    public CompletableFuture<MessageActionItem> showMessageRequest(
        ShowMessageRequestParams request) {
      throw new UnsupportedOperationException();
    }

    @Override
    public void logMessage(MessageParams message) {
      System.err.println(message.getMessage());
    }

    @Override
    public void telemetryEvent(Object event) {}
  }
}
