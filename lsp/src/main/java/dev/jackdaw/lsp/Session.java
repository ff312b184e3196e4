package dev.jackdaw.lsp;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Throwables;
import com.google.common.collect.Streams;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.SequencedMap;
import java.util.Set;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.eclipse.lsp4j.MessageParams;
import org.eclipse.lsp4j.MessageType;
import org.eclipse.lsp4j.PublishDiagnosticsParams;
import org.eclipse.lsp4j.services.LanguageClient;
import org.jspecify.annotations.Nullable;

/** Keeps the open files and what is on the disk, and publishes the problems of the open files. */
final class Session implements AutoCloseable {
  /** Long enough to pass over a burst of keystrokes. */
  private static final Duration PAUSE = Duration.ofMillis(100);

  private final Settings settings;
  private final Supplier<LanguageClient> client;
  private final DiskFiles disk = new DiskFiles();
  private final ScheduledExecutorService checker =
      Executors.newSingleThreadScheduledExecutor(Thread.ofPlatform().daemon().factory());

  // The lock on this session guards the rest, and is never held while files are read or compiled.
  private final Set<Path> folders = new LinkedHashSet<>();

  /** By URI, with the one that was edited last at the front. */
  private final SequencedMap<String, TextFile> buffers = new LinkedHashMap<>();

  private final Map<String, FileProblems> published = new HashMap<>();
  private DiskFiles.@Nullable Scan scan;
  private boolean isScanOutdated = true;
  private boolean isWatched;

  /** Files that may have changed on the disk since the scan. */
  private final Set<Path> touched = new HashSet<>();

  private long changes;
  private String lastFailure = "";

  Session(Settings settings, Supplier<LanguageClient> client) {
    this.settings = settings;
    this.client = client;
  }

  synchronized void changeFolders(List<Path> added, List<Path> removed) {
    removed.forEach(folders::remove);
    folders.addAll(added);
    diskChanged();
  }

  synchronized void edit(TextFile file) {
    TextFile earlier = buffers.get(file.uri);
    buffers.putFirst(file.uri, earlier == null ? file : file.replacing(earlier));
    changed();
  }

  synchronized void close(String uri) {
    TextFile file = buffers.remove(uri);
    if (file != null) {
      published.remove(uri);
      client.get().publishDiagnostics(new PublishDiagnosticsParams(uri, List.of()));
      used(file.path);
    }
  }

  /** Whether the editor reports what changes in its folders. */
  synchronized void setWatched(boolean isWatched) {
    this.isWatched = isWatched;
  }

  /** A file was opened, saved or closed. Without a watcher, that is when the disk is read again. */
  synchronized void used(Path path) {
    if (isWatched && folders.stream().anyMatch(path::startsWith)) {
      touch(path);
    } else {
      diskChanged();
    }
  }

  private void touch(Path path) {
    touched.add(path);
    changed();
  }

  private void diskChanged() {
    isScanOutdated = true;
    changed();
  }

  /** A build may write thousands of files, and each check would be given up for the next. */
  synchronized void diskChanged(Path path) {
    if (scan != null && !scan.mayBeChangedBy(path)) {
      return;
    }
    boolean isSkipped =
        folders.stream()
            .filter(path::startsWith)
            .flatMap(folder -> Streams.stream(folder.relativize(path)))
            .anyMatch(name -> DiskFiles.isSkipped(name.toString()));
    if (!isSkipped || settings.crds().stream().anyMatch(path::startsWith)) {
      touch(path);
    }
  }

  /**
   * The buffers as they are now, over the disk as it was last read. They are taken at once, and the
   * result waits only if the disk has never been read.
   */
  synchronized Supplier<Snapshot> snapshot() {
    List<TextFile> open = List.copyOf(buffers.values());
    DiskFiles.Scan known = scan;
    return () -> new Snapshot(settings, known != null ? known : scan(false), open);
  }

  /** The same over the disk as it is, for an answer that must miss no file. */
  synchronized Supplier<Snapshot> exactSnapshot() {
    List<TextFile> open = List.copyOf(buffers.values());
    return () -> new Snapshot(settings, scan(true), open);
  }

  synchronized @Nullable FileProblems publishedFor(String uri) {
    return published.get(uri);
  }

  void tell(MessageType type, String message) {
    client.get().showMessage(new MessageParams(type, message));
  }

  private DiskFiles.Scan scan(boolean always) {
    synchronized (disk) {
      List<Path> roots;
      List<Path> open;
      Set<Path> changed;
      DiskFiles.Scan listed;
      synchronized (this) {
        changed = Set.copyOf(touched);
        listed = always || isScanOutdated ? null : scan;
        if (listed != null && changed.isEmpty()) {
          return listed;
        }
        isScanOutdated = false;
        touched.clear();
        roots = List.copyOf(folders);
        open = buffers.values().stream().map(file -> file.path).toList();
      }
      DiskFiles.Scan found =
          listed != null && listed.paths().containsAll(changed)
              ? disk.rescan(listed.paths(), changed::contains, open, settings.crds())
              : disk.scan(roots, open, settings.crds());
      synchronized (this) {
        scan = found;
      }
      return found;
    }
  }

  private void changed() {
    long change = ++changes;
    if (!checker.isShutdown()) {
      var _ = checker.schedule(() -> check(change), PAUSE.toMillis(), TimeUnit.MILLISECONDS);
    }
  }

  private synchronized boolean isLatest(long change) {
    return change == changes && !checker.isShutdown();
  }

  /** Gives up as soon as there is a later change, whose own check is on its way. */
  private void check(long change) {
    if (!isLatest(change)) {
      return;
    }
    reportingFailure(
        () -> {
          var _ = scan(false);
          Snapshot files = snapshot().get();
          for (TextFile file : files.buffers()) {
            if (isLatest(change)) {
              reportingFailure(
                  () -> publish(FileProblems.of(file, files, publishedFor(file.uri)), change));
            }
          }
        });
  }

  private synchronized void publish(FileProblems found, long change) {
    TextFile file = found.file();
    if (isLatest(change) && !found.equals(published.put(file.uri, found))) {
      client
          .get()
          .publishDiagnostics(
              new PublishDiagnosticsParams(file.uri, found.diagnostics(), file.version));
    }
  }

  /** A cluster may be out of reach. The user is told once, and not at every keystroke. */
  private void reportingFailure(Runnable work) {
    try {
      work.run();
    } catch (RuntimeException | StackOverflowError e) {
      String failure =
          "Jackdaw could not check a file: " + requireNonNullElse(e.getMessage(), e.toString());
      synchronized (this) {
        if (!failure.equals(lastFailure)) {
          lastFailure = failure;
          tell(MessageType.Error, failure);
          client
              .get()
              .logMessage(new MessageParams(MessageType.Log, Throwables.getStackTraceAsString(e)));
        }
      }
    }
  }

  @Override
  public synchronized void close() {
    checker.shutdownNow();
  }
}
