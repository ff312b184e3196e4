package dev.jackdaw.authoring.workspace;

import dev.jackdaw.core.document.Document;
import dev.jackdaw.core.document.FieldPath;
import dev.jackdaw.core.document.Json;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * A file of Kustomize's, as far as it names patches.
 *
 * @param file an absolute path
 */
public record Kustomization(Document document, Path file) {
  private static final List<String> FILE_NAMES =
      List.of("kustomization.yaml", "kustomization.yml", "Kustomization");
  private static final List<String> LISTS =
      List.of("patches", "patchesStrategicMerge", "patchesJson6902");

  /**
   * Those in the folders of the files, and in the folders above those. All paths are absolute.
   *
   * @param directory what messages name them from
   */
  public static List<Kustomization> above(List<Path> files, Path directory) {
    var folders = new LinkedHashSet<Path>();
    for (Path file : files) {
      Path folder = file.getParent();
      while (folder != null && folders.add(folder)) {
        folder = folder.getParent();
      }
    }
    List<Path> found =
        folders.stream()
            .flatMap(folder -> FILE_NAMES.stream().map(folder::resolve))
            .filter(Files::isRegularFile)
            .map(directory::relativize)
            .toList();
    return Inputs.read(found, directory, InputStream.nullInputStream()).documents().stream()
        .map(one -> new Kustomization(one, directory.resolve(one.file()).normalize()))
        .toList();
  }

  /** Where its entries for patches are. */
  public Stream<FieldPath> patches() {
    return LISTS.stream()
        .flatMap(
            list ->
                IntStream.range(0, document.root().path(list).size())
                    .mapToObj(FieldPath.of(list)::index));
  }

  /** An entry of {@code patchesStrategicMerge} is either a file's name or the patch itself. */
  public Optional<Path> fileOf(FieldPath patch) {
    JsonNode entry = patch.in(document.root());
    return Optional.of(Json.text(entry.isString() ? entry : entry.path("path")))
        .filter(name -> !name.isEmpty() && name.chars().noneMatch(Character::isISOControl))
        .map(name -> file.resolveSibling(name).normalize());
  }

  public Stream<Path> patchFiles() {
    return patches().flatMap(patch -> fileOf(patch).stream());
  }
}
