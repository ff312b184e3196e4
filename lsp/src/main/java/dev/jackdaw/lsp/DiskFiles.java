package dev.jackdaw.lsp;

import dev.jackdaw.authoring.test.Suite;
import dev.jackdaw.authoring.workspace.Inputs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the files that others may depend on, and reads again only those that have changed. */
final class DiskFiles {
  /** A word that every definition, CRD, Graph, policy or document of Crossplane's has. */
  private static final List<String> SIGNS =
      List.of("kro.run", "CustomResourceDefinition", "crossplane.io", "guards");

  /**
   * What one pass over the disk found.
   *
   * @param crds the files that only {@code --crds} names
   */
  record Scan(List<TextFile> workspace, List<TextFile> crds) {
    /** The path may be that of a folder, and may have gone. */
    boolean mayBeChangedBy(Path path) {
      return Inputs.isManifest(path)
          || Files.isDirectory(path)
          || Stream.concat(workspace.stream(), crds.stream())
              .anyMatch(file -> file.path.startsWith(path));
    }
  }

  private record Seen(FileTime modified, long size, Optional<TextFile> file) {}

  private Map<Path, Seen> seen = Map.of();

  static boolean isSkipped(String name) {
    return name.startsWith(".") || name.equals("node_modules");
  }

  /**
   * For one thread at a time.
   *
   * @param loose open files that are in none of the folders, whose neighbours count too
   */
  Scan scan(List<Path> folders, List<Path> loose, List<Path> crds) {
    var paths = new ArrayList<>(folders);
    loose.stream().map(Path::getParent).distinct().forEach(one -> paths.addAll(filesIn(one)));
    var now = new ConcurrentHashMap<Path, Seen>();
    var found = new Scan(read(paths, now), read(crds, now));
    seen = now;
    return found;
  }

  private static List<Path> filesIn(@Nullable Path folder) {
    try (Stream<Path> entries = folder == null ? Stream.empty() : Files.list(folder)) {
      return entries
          .filter(entry -> Inputs.isManifest(entry) && Files.isRegularFile(entry))
          .toList();
    } catch (IOException _) {
      return List.of();
    }
  }

  private List<TextFile> read(List<Path> paths, Map<Path, Seen> now) {
    return Inputs.filesIn(paths, DiskFiles::isSkipped).parallelStream()
        .flatMap(path -> read(path, now).stream())
        .toList();
  }

  private Optional<TextFile> read(Path path, Map<Path, Seen> now) {
    try {
      BasicFileAttributes file = Files.readAttributes(path, BasicFileAttributes.class);
      Seen known = now.getOrDefault(path, seen.get(path));
      if (known == null
          || known.size() != file.size()
          || !known.modified().equals(file.lastModifiedTime())) {
        known =
            new Seen(
                file.lastModifiedTime(),
                file.size(),
                TextFile.read(path).filter(DiskFiles::matters));
      }
      now.put(path, known);
      return known.file();
    } catch (IOException _) {
      return Optional.empty(); // It has gone since it was listed.
    }
  }

  private static boolean matters(TextFile file) {
    if (Suite.isTestFile(file.path)) {
      return true;
    }
    return SIGNS.stream().anyMatch(file.text()::contains)
        && !file.isHelmTemplate()
        && (!file.schemas().isEmpty()
            || !file.inputs().problems().isEmpty()
            || file.documents().stream().anyMatch(one -> Role.of(one) != Role.OTHER));
  }
}
