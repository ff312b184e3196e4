package dev.jackdaw.authoring.test;

import dev.jackdaw.core.document.Document;
import dev.jackdaw.core.document.FieldPath;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** What a test file names outside itself. It takes any input. */
public final class TestReferences {
  private TestReferences() {}

  /** The files that hold its instances. */
  public static List<Path> instanceFilesOf(Document tests) {
    var file = new LocatedValue(tests, FieldPath.ROOT);
    return Stream.concat(Stream.of(file), file.key("tests").items().stream())
        .flatMap(part -> TestFiles.fileNamedBy(part.key("instance")).stream())
        .distinct()
        .toList();
  }
}
