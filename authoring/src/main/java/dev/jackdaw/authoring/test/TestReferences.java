package dev.jackdaw.authoring.test;

import dev.jackdaw.core.cel.Mention;
import dev.jackdaw.core.document.Document;
import dev.jackdaw.core.document.FieldPath;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Place;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** What a test file names outside itself. It takes any input. */
public final class TestReferences {
  private static final List<FieldPath> ID_MAPS =
      List.of(
          FieldPath.of("observe"),
          FieldPath.of("expect", "objects"),
          FieldPath.of("expect", "failed"));
  private static final List<FieldPath> ID_LISTS =
      Stream.of("absent", "excluded", "waiting").map(key -> FieldPath.of("expect", key)).toList();

  private TestReferences() {}

  /** Whether the keys of the map at this path of a step are ids. */
  public static boolean hasIdsAsKeys(FieldPath inStep) {
    return ID_MAPS.contains(inStep);
  }

  /** Whether the items of the list at this path of a step are ids. */
  public static boolean hasIdsAsItems(FieldPath inStep) {
    return ID_LISTS.contains(inStep);
  }

  /** The keys and the items by which the test at this path names resources. */
  public static List<Mention> idsIn(Document tests, FieldPath test) {
    var ids = new ArrayList<Mention>();
    for (LocatedValue step : new LocatedValue(tests, test).key("steps").items()) {
      for (FieldPath map : ID_MAPS) {
        new LocatedValue(tests, step.path().resolve(map))
            .entries()
            .forEach((id, value) -> ids.add(new Mention(id, new Place.Key(value.path()), false)));
      }
      for (FieldPath list : ID_LISTS) {
        new LocatedValue(tests, step.path().resolve(list))
            .items()
            .forEach(id -> ids.add(new Mention(id.text(), new Place.Value(id.path()), false)));
      }
    }
    return ids;
  }

  /** The instance of the test at this path, if it is written out. Otherwise a missing node. */
  public static JsonNode inlineInstanceOf(Document tests, FieldPath test) {
    JsonNode instance = TestFiles.instanceOf(new LocatedValue(tests, test)).value();
    return instance.isObject() ? instance : Json.NODES.missingNode();
  }

  /** The file that holds it otherwise. */
  public static Optional<Path> instanceFileOf(Document tests, FieldPath test) {
    return TestFiles.fileNamedBy(TestFiles.instanceOf(new LocatedValue(tests, test)));
  }

  /** The file of the objects that the tests have recorded. */
  public static Path snapshotsOf(Path tests) {
    return Path.of(TestFiles.snapshotsOf(tests.toString()));
  }

  /** The files that hold its instances. */
  public static List<Path> instanceFilesOf(Document tests) {
    var file = new LocatedValue(tests, FieldPath.ROOT);
    return Stream.concat(Stream.of(file), file.key("tests").items().stream())
        .flatMap(part -> TestFiles.fileNamedBy(part.key("instance")).stream())
        .distinct()
        .toList();
  }
}
