package dev.jackdaw.authoring.convert;

import com.google.common.collect.Streams;
import dev.jackdaw.authoring.workspace.Api;
import dev.jackdaw.authoring.workspace.Inputs;
import dev.jackdaw.authoring.workspace.Problem;
import dev.jackdaw.authoring.workspace.Workspace;
import dev.jackdaw.core.diagnostic.Code;
import dev.jackdaw.core.document.Document;
import dev.jackdaw.core.document.FieldPath;
import dev.jackdaw.core.document.ParsedFile;
import dev.jackdaw.core.document.Place;
import dev.jackdaw.core.document.Span;
import dev.jackdaw.core.schema.ApiKind;
import dev.jackdaw.core.schema.GroupKind;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The conversion of every instance among some files.
 *
 * @param files those that have an instance of a previous version
 * @param problems if there are any, no file may be written
 */
public record Conversion(List<FileConversion> files, List<Problem> problems) {

  /** The workspace has the definitions, and must have been loaded from these inputs at least. */
  public static Conversion of(Inputs inputs, Workspace workspace, Path directory) {
    Map<GroupKind, Api> apis = workspace.apisByKind();
    List<Document> known =
        inputs.documents().stream().filter(document -> isKnown(document, apis)).toList();
    var patches = new KustomizePatches(inputs, apis, directory);
    List<FileConversion> all =
        known.stream()
            .filter(document -> !patches.isPatch(document))
            .map(Document::source)
            .distinct()
            .map(source -> new FileConversion(source, apis))
            .toList();
    // A version that is no longer served can still be converted.
    Set<Span> versions =
        known.stream()
            .map(one -> one.locate(new Place.Value(FieldPath.of("apiVersion"))))
            .collect(Collectors.toSet());
    Set<Problem> ofInstances =
        workspace.instances().stream()
            .flatMap(one -> one.problems().stream())
            .collect(Collectors.toSet());
    Stream<Problem> ofWorkspace =
        workspace.problemsWithUndefined(Set.of()).stream()
            .filter(one -> !ofInstances.contains(one))
            .filter(one -> one.code() != Code.UNSERVED_KIND || !versions.contains(one.at()));
    return new Conversion(
        all.stream().filter(file -> !file.instances().isEmpty()).toList(),
        Problem.inOrder(
            Streams.concat(
                ofWorkspace,
                patches.problems().stream(),
                all.stream().flatMap(file -> file.problems().stream()))));
  }

  private static boolean isKnown(Document document, Map<GroupKind, Api> apis) {
    ApiKind kind = ApiKind.of(document.root());
    Api api = apis.get(kind.groupKind());
    return api != null && api.versions().knows(kind.version());
  }

  /**
   * Replaces a file in one step, so that a full disk or a kill leaves the old text or the new. It
   * keeps the file's encoding and mode, and any symbolic link to it.
   */
  public static void save(FileConversion conversion, Path directory) throws IOException {
    Path file = directory.resolve(conversion.source().toString()).toRealPath();
    if (!Files.isRegularFile(file) || !Files.isWritable(file)) {
      throw new AccessDeniedException(file.toString(), null, "it is not a writable file");
    }
    byte[] bytes =
        ParsedFile.encodeLike(Files.readAllBytes(file), conversion.source(), conversion.text());
    Path next = file.resolveSibling(".jackdaw-%s.tmp".formatted(UUID.randomUUID()));
    try {
      Files.copy(file, next, StandardCopyOption.COPY_ATTRIBUTES);
      Files.write(next, bytes, StandardOpenOption.TRUNCATE_EXISTING, StandardOpenOption.DSYNC);
      Files.move(next, file, StandardCopyOption.ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(next);
    }
  }
}
