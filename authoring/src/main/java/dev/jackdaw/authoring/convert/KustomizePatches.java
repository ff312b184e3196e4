package dev.jackdaw.authoring.convert;

import dev.jackdaw.authoring.workspace.Api;
import dev.jackdaw.authoring.workspace.Inputs;
import dev.jackdaw.authoring.workspace.Problem;
import dev.jackdaw.core.diagnostic.Code;
import dev.jackdaw.core.document.Document;
import dev.jackdaw.core.document.FieldPath;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.schema.ApiKind;
import dev.jackdaw.core.schema.GroupKind;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * Finds the Kustomize patches that are written for a previous version. Converted as if it were a
 * whole instance, a patch would gain defaults that override its base. Left as it is, it would stop
 * matching its base, of which Kustomize may say nothing.
 */
final class KustomizePatches {
  private static final List<String> FILE_NAMES =
      List.of("kustomization.yaml", "kustomization.yml", "Kustomization");
  private static final List<String> LISTS =
      List.of("patches", "patchesStrategicMerge", "patchesJson6902");

  private final Inputs inputs;
  private final Map<GroupKind, Api> apis;
  private final Path directory;
  private final List<Problem> problems = new ArrayList<>();
  private final Set<Path> files = new LinkedHashSet<>();

  /** Reads the kustomizations in the folders of the inputs, and in the folders above those. */
  KustomizePatches(Inputs inputs, Map<GroupKind, Api> apis, Path directory) {
    this.inputs = inputs;
    this.apis = apis;
    this.directory = directory.toAbsolutePath().normalize();
    var folders = new LinkedHashSet<Path>();
    for (Document document : inputs.documents()) {
      Path folder = pathOf(document).getParent();
      while (folder != null && folders.add(folder)) {
        folder = folder.getParent();
      }
    }
    List<Path> kustomizations =
        folders.stream()
            .flatMap(folder -> FILE_NAMES.stream().map(folder::resolve))
            .filter(Files::isRegularFile)
            .map(this.directory::relativize)
            .toList();
    Inputs.read(kustomizations, directory, InputStream.nullInputStream())
        .documents()
        .forEach(this::check);
  }

  List<Problem> problems() {
    return problems;
  }

  /** Whether the document is in a file that a kustomization uses as a patch. */
  boolean isPatch(Document document) {
    return files.contains(pathOf(document));
  }

  private void check(Document kustomization) {
    for (String list : LISTS) {
      for (int i = 0; i < kustomization.root().path(list).size(); i++) {
        FieldPath at = FieldPath.of(list).index(i);
        JsonNode entry = at.in(kustomization.root());
        if (isPrevious(entry.path("target"))
            || patchesOf(kustomization, entry).map(ApiKind::of).anyMatch(this::isPrevious)) {
          problems.add(
              Problem.in(
                      kustomization,
                      Code.CONVERSION_FAILED,
                      at,
                      "this patch is for a previous version, and only whole instances can be converted")
                  .withHint(
                      "give the patch and its target the newest version and its fields, and then convert the rest"));
        }
      }
    }
  }

  /** An entry of {@code patchesStrategicMerge} is either a file's name or the patch itself. */
  private Stream<JsonNode> patchesOf(Document kustomization, JsonNode entry) {
    String name = Json.text(entry.isString() ? entry : entry.path("path"));
    String text = Json.text(entry.isString() ? entry : entry.path("patch"));
    Stream<Document> inline = Inputs.of(kustomization.file(), text).documents().stream();
    if (name.isEmpty() || name.chars().anyMatch(Character::isISOControl)) {
      return inline.map(Document::root);
    }
    Path file = pathOf(kustomization).resolveSibling(name).normalize();
    files.add(file);
    return Stream.concat(
            inline, inputs.documents().stream().filter(one -> pathOf(one).equals(file)))
        .map(Document::root);
  }

  /** A target may leave its group out. */
  private boolean isPrevious(JsonNode target) {
    String group = Json.text(target.path("group"));
    String version = Json.text(target.path("version"));
    return apis.keySet().stream()
        .filter(kind -> kind.kind().equals(Json.text(target.path("kind"))))
        .filter(kind -> group.isEmpty() || group.equals(kind.group()))
        .anyMatch(kind -> isPrevious(new ApiKind(kind.group(), version, kind.kind())));
  }

  private boolean isPrevious(ApiKind kind) {
    Api api = apis.get(kind.groupKind());
    return api != null
        && api.versions().knows(kind.version())
        && !kind.version().equals(api.versions().crd().hub());
  }

  private Path pathOf(Document document) {
    return directory.resolve(document.file()).normalize();
  }
}
