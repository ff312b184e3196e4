package dev.jackdaw.inspect.live;

import dev.jackdaw.authoring.diff.Action;
import dev.jackdaw.authoring.diff.Change;
import dev.jackdaw.authoring.diff.Diff;
import dev.jackdaw.authoring.workspace.Definition;
import dev.jackdaw.authoring.workspace.Inputs;
import dev.jackdaw.authoring.workspace.Workspace;
import dev.jackdaw.core.definition.Compilation;
import dev.jackdaw.core.definition.Compiler;
import dev.jackdaw.core.diagnostic.Diagnostic;
import dev.jackdaw.core.document.Document;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.document.Yaml;
import dev.jackdaw.core.schema.ApiKind;
import dev.jackdaw.core.schema.GroupKind;
import dev.jackdaw.core.schema.KroKinds;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.core.simpleschema.Imports;
import dev.jackdaw.core.simulate.SimulatedObject;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The cluster's definitions that some files would change, by editing a spec used as a type. */
record Importers(LiveDefinitions definitions) {
  /** Stands for the name of their file. */
  static final String SOURCE = "<cluster>";

  /** Compiled together with the files, since each may nest the other's kind. */
  Inputs addTo(Inputs files) {
    var given = new HashMap<String, JsonNode>();
    files.documents().stream()
        .map(Document::root)
        .filter(root -> ApiKind.of(root).equals(KroKinds.DEFINITION.kind()))
        .forEach(root -> given.putIfAbsent(Metadata.of(root).name(), root));
    var all = new HashMap<>(given);
    for (GroupKind kind : definitions.kinds()) {
      all.putIfAbsent(Metadata.of(live(kind)).name(), live(kind));
    }
    Inputs importers = Inputs.NONE;
    for (GroupKind kind : definitions.kinds()) {
      Imports next =
          Imports.of(
              live(kind),
              name -> Optional.ofNullable(all.get(name)).map(one -> one.at("/spec/schema")));
      if (next.schemas().propertyNames().stream().anyMatch(given::containsKey)
          && next.differFrom(definitions.revisions().importsOf(kind))
          && !Metadata.of(live(kind)).isTerminating()) {
        importers = importers.and(Inputs.of(SOURCE, Yaml.write(asWritten(live(kind)))));
      }
    }
    return importers.documents().isEmpty() ? files : importers.withDefinitionsOf(files);
  }

  /** Names each, and says which would no longer compile. The others are compared like any file. */
  Diff diff(Workspace workspace) {
    var changes = new ArrayList<Change>();
    Map<String, List<ObjectRef>> notes = new LinkedHashMap<>();
    for (Definition importer : workspace.definitions()) {
      if (!importer.document().file().equals(SOURCE)) {
        continue;
      }
      JsonNode root = importer.document().root();
      String name = Metadata.of(root).name();
      notes.put(
          "the definition %s is read from the cluster, because it uses an edited spec as a type"
              .formatted(name),
          List.of());
      List<Diagnostic> errors = errorsOf(importer);
      if (!errors.isEmpty() && definitions.revisions().compiles(root)) {
        ApiKind kind = Compiler.typeDeclaredBy(root).orElseThrow().kind();
        for (Diagnostic error : errors) {
          String reason = "it would be refused: " + error.describe();
          changes.add(Change.toDefinition(Action.BREAK, name, kind, reason, List.of()));
        }
      }
    }
    return new Diff(changes, notes, 0, List.of());
  }

  private ObjectNode live(GroupKind kind) {
    return definitions.definitionOf(kind).orElseThrow();
  }

  private static ObjectNode asWritten(JsonNode live) {
    ObjectNode written = SimulatedObject.named(ObjectRef.of(KroKinds.DEFINITION, live));
    written
        .withObjectProperty("metadata")
        .set("annotations", Json.fieldsOf(Metadata.of(live).annotations()));
    return written.set("spec", live.path("spec"));
  }

  private static List<Diagnostic> errorsOf(Definition definition) {
    Stream<Diagnostic> own =
        definition.compilation() instanceof Compilation.Rejected rejected
            ? rejected.errors().stream()
            : Stream.empty();
    return Stream.concat(own, definition.crdErrors().stream()).toList();
  }
}
