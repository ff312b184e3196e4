package dev.jackdaw.lsp;

import static java.util.stream.Collectors.toSet;

import dev.jackdaw.authoring.test.Suite;
import dev.jackdaw.authoring.workspace.Inputs;
import dev.jackdaw.authoring.workspace.Kustomization;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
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
   * @param paths all of the workspace's, also those that nothing depends on
   * @param patches files that Kustomize merges into an object, and that hold no whole one
   */
  record Scan(List<TextFile> workspace, List<TextFile> crds, Set<Path> paths, Set<Path> patches) {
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
   * @param open the editor's files. If one is in none of the folders, its neighbours count too
   */
  Scan scan(List<Path> folders, List<Path> open, List<Path> crds) {
    var roots = new ArrayList<>(folders);
    open.stream()
        .filter(path -> folders.stream().noneMatch(path::startsWith))
        .map(Path::getParent)
        .distinct()
        .forEach(one -> roots.addAll(filesIn(one)));
    return rescan(
        new LinkedHashSet<>(Inputs.filesIn(roots, DiskFiles::isSkipped)), _ -> true, open, crds);
  }

  /**
   * Searches no folder of the workspace, and looks only at those of its files that may have
   * changed.
   */
  Scan rescan(Set<Path> paths, Predicate<Path> mayHaveChanged, List<Path> open, List<Path> crds) {
    var now = new ConcurrentHashMap<>(seen);
    now.keySet().removeIf(path -> !paths.contains(path) || mayHaveChanged.test(path));
    List<TextFile> workspace = read(List.copyOf(paths), now);
    List<TextFile> onlyCrds = read(Inputs.filesIn(crds, DiskFiles::isSkipped), now);
    seen = now;
    List<Path> used =
        Stream.concat(open.stream(), workspace.stream().map(one -> one.path)).toList();
    Set<Path> patches =
        Kustomization.above(used, Path.of("/")).stream()
            .flatMap(Kustomization::patchFiles)
            .collect(toSet());
    return new Scan(workspace, onlyCrds, paths, patches);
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
    return paths.parallelStream().flatMap(path -> read(path, now).stream()).toList();
  }

  private Optional<TextFile> read(Path path, Map<Path, Seen> now) {
    Seen fresh = now.get(path);
    if (fresh != null) {
      return fresh.file();
    }
    try {
      BasicFileAttributes file = Files.readAttributes(path, BasicFileAttributes.class);
      Seen known = seen.get(path);
      if (known == null
          || known.size() != file.size()
          || !known.modified().equals(file.lastModifiedTime())) {
        Optional<TextFile> earlier = known == null ? Optional.empty() : known.file();
        Optional<TextFile> text =
            TextFile.read(path).map(one -> earlier.map(one::replacing).orElse(one));
        known = new Seen(file.lastModifiedTime(), file.size(), text.filter(DiskFiles::matters));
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
            || !file.parses()
            || file.documents().stream().anyMatch(one -> Role.of(one) != Role.OTHER));
  }
}
