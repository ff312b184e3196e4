package dev.jackdaw.cli;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;

/** Notices edits by polling, which works alike on every system and on mounted folders. */
final class FileWatch {
  private static final Pattern WATCHED = Pattern.compile("(?is)[^.].*\\.(yaml|yml|json|snap)");

  private final List<Path> folders;
  private Set<Stamp> seen;

  private record Stamp(Path file, long length, long modified) {}

  /** For a file, its whole folder is watched, because its instances and snapshots are there. */
  FileWatch(List<Path> paths, Path directory) {
    folders =
        paths.stream()
            .map(directory::resolve)
            .map(path -> Files.isDirectory(path) ? path : path.resolveSibling(""))
            .toList();
    seen = scan();
  }

  boolean hasChanged() {
    Set<Stamp> before = seen;
    seen = scan();
    return !seen.equals(before);
  }

  private Set<Stamp> scan() {
    var stamps = new HashSet<Stamp>();
    folders.forEach(folder -> scan(folder.toFile(), stamps));
    return stamps;
  }

  /** Uses {@link File}, which does not fail on a file that has just been deleted. */
  private static void scan(File folder, Set<Stamp> stamps) {
    for (File entry : Objects.requireNonNullElse(folder.listFiles(), new File[0])) {
      if (WATCHED.matcher(entry.getName()).matches()) {
        stamps.add(new Stamp(entry.toPath(), entry.length(), entry.lastModified()));
      } else if (!entry.getName().startsWith(".") && !Files.isSymbolicLink(entry.toPath())) {
        scan(entry, stamps);
      }
    }
  }
}
