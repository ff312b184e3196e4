package dev.jackdaw.authoring.workspace;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Lists files in a stable order. It visits each once, so a loop of symbolic links ends. */
final class FileSearch {
  static final Pattern MANIFEST = Pattern.compile("(?is).*\\.(yaml|yml|json)");

  final List<Path> files = new ArrayList<>();
  final List<String> failures = new ArrayList<>();
  private final Set<Path> seen = new HashSet<>();
  private final Path directory;
  private final Predicate<String> isSkipped;

  FileSearch(Path directory, Predicate<String> isSkipped) {
    this.isSkipped = isSkipped;
    this.directory = directory;
  }

  void visit(Path given) {
    Path path = directory.resolve(given);
    try {
      // A pipe, such as the shell's <(...), has no real path.
      boolean onDisk = Files.isDirectory(path) || Files.isRegularFile(path);
      if (onDisk && !seen.add(path.toRealPath())) {
        return;
      }
      if (Files.isDirectory(path)) {
        Path prefix = given.toString().equals(".") ? Path.of("") : given;
        try (Stream<Path> entries = Files.list(path)) {
          entries
              .filter(this::isWanted)
              .sorted()
              .toList()
              .forEach(entry -> visit(prefix.resolve(path.relativize(entry))));
        }
      } else {
        files.add(given);
      }
    } catch (IOException e) {
      failures.add(Inputs.failure(Inputs.nameOf(given), e));
    }
  }

  InputStream open(Path file) throws IOException {
    return Files.newInputStream(directory.resolve(file));
  }

  private boolean isWanted(Path entry) {
    String name = String.valueOf(entry.getFileName());
    return !isSkipped.test(name) && (Files.isDirectory(entry) || MANIFEST.matcher(name).matches());
  }
}
