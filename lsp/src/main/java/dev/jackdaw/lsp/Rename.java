package dev.jackdaw.lsp;

import static java.util.stream.Collectors.toSet;

import dev.jackdaw.authoring.test.Suite;
import dev.jackdaw.authoring.test.TestReferences;
import dev.jackdaw.authoring.workspace.Problem;
import dev.jackdaw.core.definition.Outline;
import dev.jackdaw.core.document.Document;
import dev.jackdaw.core.document.FieldPath;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Span;
import dev.jackdaw.core.document.Yaml;
import dev.jackdaw.core.graph.Node;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.eclipse.lsp4j.TextEdit;
import org.eclipse.lsp4j.WorkspaceEdit;
import org.eclipse.lsp4j.jsonrpc.ResponseErrorException;
import org.eclipse.lsp4j.jsonrpc.messages.ResponseError;
import org.eclipse.lsp4j.jsonrpc.messages.ResponseErrorCode;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Gives an id another name. It makes the edit in memory and reads the result again, and refuses
 * unless every name still stands for what it did.
 */
final class Rename {
  private final Snapshot files;
  private final IdUses uses;
  private final Outline.Entry entry;
  private final String name;
  private final Map<TextFile, Map<Span, String>> edits = new LinkedHashMap<>();

  Rename(IdUses.Found found, String name, Snapshot files) {
    this.files = files;
    this.name = name;
    uses = found.uses();
    entry = uses.outline.entry(found.use().id()).orElseThrow();
    for (IdUses.Use use : uses.of(entry.id())) {
      edits
          .computeIfAbsent(fileOf(use.document(), files), _ -> new LinkedHashMap<>())
          .put(use.at(), name);
    }
  }

  /** Throws the reason, for the editor to show, if the id cannot safely have the name. */
  WorkspaceEdit edit() {
    checkName();
    checkAllUsesAreKnown();
    Snapshot after = files;
    for (var file : edits.entrySet()) {
      after = after.with(file.getKey().with(file.getValue()));
    }
    checkMeaning(after);
    checkErrors(after);
    var changes = new LinkedHashMap<String, List<TextEdit>>();
    edits.forEach(
        (file, spans) ->
            changes.put(
                file.uri,
                spans.keySet().stream().map(at -> new TextEdit(file.rangeOf(at), name)).toList()));
    return new WorkspaceEdit(changes);
  }

  /** What the edit means beyond the files that it changes. */
  List<String> consequences() {
    var sentences = new ArrayList<String>();
    if (entry.form().isWritten() || entry.form() == Node.Form.NESTED) {
      sentences.add(
          ("In a cluster, the objects of `%s` keep their names and are not created again, but each is"
                  + " updated, because its label kro.run/node-id holds the id. Run `jackdaw diff` to see the change.")
              .formatted(entry.name()));
    }
    boolean isRecorded =
        files.files().stream()
            .filter(file -> uses.isTestedBy(file))
            .anyMatch(file -> Files.exists(TestReferences.snapshotsOf(file.path)));
    if (isRecorded) {
      sentences.add("Run `jackdaw test --update`, because snapshots hold the id too.");
    }
    files.files().stream()
        .filter(file -> files.isPatch(file) && file.text().contains(entry.name()))
        .filter(file -> files.schemasFor(file.documents()).contains(uses.owner))
        .forEach(
            file ->
                sentences.add("Check the patch %s, which may use the id.".formatted(file.path)));
    return sentences;
  }

  private void checkName() {
    JsonNode renamed = uses.owner.root().deepCopy();
    ((ObjectNode) entry.path().in(renamed)).put("id", name);
    new Outline(renamed)
        .nameMistakes().stream()
            .filter(mistake -> !uses.outline.nameMistakes().contains(mistake))
            .findFirst()
            .ifPresent(mistake -> refuse(mistake.message()));
    if (!Yaml.parse(name).equals(List.of(Json.NODES.stringNode(name)))) {
      refuse("YAML does not read `%s` as text".formatted(name));
    }
  }

  private void checkAllUsesAreKnown() {
    if (!fileOf(uses.owner, files).documents().contains(uses.owner)) {
      refuse("%s does not parse".formatted(uses.owner.file()));
    }
    uses.outline
        .doubtAbout(entry)
        .map(uses.owner::locate)
        .ifPresent(
            at ->
                refuse(
                    "the expression at %s may use it, but does not parse or copies its graph"
                        .formatted(at)));
    for (TextFile file : files.files()) {
      if (file.isHelmTemplate() || !file.text().contains(entry.name())) {
        continue;
      }
      if (!file.parses()
          && (Suite.isTestFile(file.path)
              || file.text().lines().anyMatch(line -> line.startsWith("guards:")))) {
        refuse("%s may use it, but does not parse".formatted(file.path));
      }
      if (file.documents().stream().anyMatch(document -> uses.isInDoubt(entry, document))) {
        refuse(
            "%s may use it, but has an expression or an instance that does not parse"
                .formatted(file.path));
      }
    }
  }

  private void checkMeaning(Snapshot after) {
    TextFile before = fileOf(uses.owner, files);
    List<Document> documents = fileOf(uses.owner, after).documents();
    if (documents.size() != before.documents().size()) {
      refuse("the file would no longer parse");
    }
    Document owner = documents.get(before.documents().indexOf(uses.owner));
    Set<FieldPath> expected =
        uses.of(entry.id()).stream()
            .filter(use -> use.document().equals(uses.owner))
            .map(IdUses.Use::path)
            .collect(toSet());
    FieldPath.ROOT.forEachStringIn(
        uses.owner.root(),
        (path, text) -> {
          if (!expected.contains(path) && !Json.text(path.in(owner.root())).equals(text)) {
            refuse("a YAML alias would carry the new name to `%s` too".formatted(path));
          }
        });
    if (!targetsOf(new Outline(owner.root())).equals(targetsOf(uses.outline))) {
      refuse("`%s` would hide, or be hidden by, another variable of that name".formatted(name));
    }
  }

  /** For each use, the string that has it and the resource that it stands for. */
  private static List<List<FieldPath>> targetsOf(Outline outline) {
    return outline.uses().stream()
        .flatMap(
            use ->
                outline.entry(use.id()).stream()
                    .map(target -> List.of(use.at().path(), target.path())))
        .toList();
  }

  private void checkErrors(Snapshot after) {
    for (TextFile file : edits.keySet()) {
      List<Problem> old = errorsIn(file, files);
      List<Problem> errors = errorsIn(after.file(file.path).orElseThrow(), after);
      if (errors.size() > old.size()) {
        List<String> known = old.stream().map(Problem::message).toList();
        Problem added =
            errors.stream()
                .filter(one -> !known.contains(one.message()))
                .findFirst()
                .orElse(errors.getLast());
        refuse("%s would have an error: %s".formatted(added.at(), added.message()));
      }
    }
  }

  private static List<Problem> errorsIn(TextFile file, Snapshot files) {
    return FileProblems.of(file, files, null).problems().stream()
        .filter(one -> !one.code().isWarning())
        .toList();
  }

  private static TextFile fileOf(Document document, Snapshot files) {
    return files.file(Path.of(document.file())).orElseThrow();
  }

  private void refuse(String why) {
    String message = "`%s` cannot be renamed: %s".formatted(entry.name(), why);
    throw new ResponseErrorException(
        new ResponseError(ResponseErrorCode.RequestFailed, message, null));
  }
}
