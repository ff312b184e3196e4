package dev.jackdaw.authoring.convert;

import dev.jackdaw.authoring.workspace.Api;
import dev.jackdaw.authoring.workspace.Inputs;
import dev.jackdaw.authoring.workspace.Kustomization;
import dev.jackdaw.authoring.workspace.Problem;
import dev.jackdaw.core.diagnostic.Code;
import dev.jackdaw.core.document.Document;
import dev.jackdaw.core.document.FieldPath;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.schema.ApiKind;
import dev.jackdaw.core.schema.GroupKind;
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
    Kustomization.above(inputs.documents().stream().map(this::pathOf).toList(), this.directory)
        .forEach(this::check);
  }

  List<Problem> problems() {
    return problems;
  }

  /** Whether the document is in a file that a kustomization uses as a patch. */
  boolean isPatch(Document document) {
    return files.contains(pathOf(document));
  }

  private void check(Kustomization kustomization) {
    kustomization.patchFiles().forEach(files::add);
    Document document = kustomization.document();
    for (FieldPath at : kustomization.patches().toList()) {
      if (isPrevious(at.in(document.root()).path("target"))
          || patchesOf(kustomization, at).map(ApiKind::of).anyMatch(this::isPrevious)) {
        problems.add(
            Problem.in(
                    document,
                    Code.CONVERSION_FAILED,
                    at,
                    "this patch is for a previous version, and only whole instances can be converted")
                .withHint(
                    "give the patch and its target the newest version and its fields, and then convert the rest"));
      }
    }
  }

  /** Those that the entry holds itself, and those in the file that it names. */
  private Stream<JsonNode> patchesOf(Kustomization kustomization, FieldPath at) {
    JsonNode entry = at.in(kustomization.document().root());
    String text = Json.text(entry.isString() ? entry : entry.path("patch"));
    Stream<Document> inline = Inputs.of(kustomization.document().file(), text).documents().stream();
    Stream<Document> named =
        kustomization.fileOf(at).stream()
            .flatMap(file -> inputs.documents().stream().filter(one -> pathOf(one).equals(file)));
    return Stream.concat(inline, named).map(Document::root);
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
