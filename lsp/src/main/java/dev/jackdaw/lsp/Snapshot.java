package dev.jackdaw.lsp;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import com.google.common.base.Suppliers;
import dev.jackdaw.authoring.test.TestReferences;
import dev.jackdaw.authoring.workspace.Inputs;
import dev.jackdaw.authoring.workspace.SchemaIndex;
import dev.jackdaw.authoring.workspace.Workspace;
import dev.jackdaw.core.document.Document;
import dev.jackdaw.core.document.FieldPath;
import dev.jackdaw.core.document.Span;
import dev.jackdaw.core.schema.ApiKind;
import dev.jackdaw.core.schema.GroupKind;
import java.nio.file.Path;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.eclipse.lsp4j.Location;
import tools.jackson.databind.JsonNode;

/** The files at one moment, with the editor's buffers in place of what is on the disk. */
final class Snapshot {
  final Settings settings;
  private final DiskFiles.Scan disk;
  private final List<TextFile> buffers;
  private final SortedMap<String, TextFile> files = new TreeMap<>();
  private final Map<String, TextFile> crdFiles = new LinkedHashMap<>();
  private final Supplier<SchemaIndex> index = Suppliers.memoize(this::readIndex);

  Snapshot(Settings settings, DiskFiles.Scan disk, List<TextFile> buffers) {
    this.settings = settings;
    this.disk = disk;
    this.buffers = buffers;
    disk.workspace().forEach(file -> files.put(file.key, file));
    buffers.forEach(file -> files.put(file.key, file));
    disk.crds().stream()
        .filter(file -> !files.containsKey(file.key))
        .forEach(file -> crdFiles.put(file.key, file));
  }

  /** With another text for one file. */
  Snapshot with(TextFile edited) {
    return new Snapshot(
        settings, disk, Stream.concat(buffers.stream(), Stream.of(edited)).toList());
  }

  Optional<TextFile> buffer(String uri) {
    return buffers.stream().filter(file -> file.uri.equals(uri)).findFirst();
  }

  List<TextFile> buffers() {
    return buffers;
  }

  Collection<TextFile> files() {
    return files.values();
  }

  /** With the other files that have one of the words, such as instances, which are read now. */
  Stream<TextFile> withThoseThatMention(List<String> words) {
    Stream<TextFile> others =
        (words.isEmpty() ? List.<Path>of() : List.copyOf(disk.paths()))
            .parallelStream()
                .flatMap(path -> TextFile.read(path).stream())
                .filter(file -> words.stream().anyMatch(file.text()::contains))
                .filter(file -> !files.containsKey(file.key))
                .toList()
                .stream();
    return Stream.concat(files.values().stream(), others)
        .sorted(Comparator.comparing(file -> file.key));
  }

  /** Also a file that nothing was known to depend on. */
  Optional<TextFile> file(Path path) {
    return Optional.ofNullable(files.get(TextFile.keyOf(path))).or(() -> TextFile.read(path));
  }

  Inputs read(Path path) {
    return file(path).map(TextFile::inputs).orElseGet(() -> unread(path));
  }

  private static Inputs unread(Path path) {
    String why = "cannot read %s: there is no such text file".formatted(path);
    return new Inputs(List.of(), List.of(), List.of(), List.of(why), List.of());
  }

  SchemaIndex index() {
    return index.get();
  }

  private SchemaIndex readIndex() {
    return new SchemaIndex(
        Stream.concat(files.values().stream(), crdFiles.values().stream())
            .filter(file -> file.version == null || !file.isHelmTemplate())
            .filter(file -> !isPatch(file))
            .flatMap(file -> schemasOf(file).stream())
            .toList());
  }

  private List<SchemaIndex.Entry> schemasOf(TextFile file) {
    if (file.version == null || file.parses()) {
      return file.schemas();
    }
    return disk.workspace().stream()
        .filter(saved -> saved.key.equals(file.key))
        .findFirst()
        .map(file::schemasOver)
        .orElseGet(file::schemas);
  }

  boolean isPatch(TextFile file) {
    return disk.patches().contains(file.path);
  }

  /** The instances that a test has in other files. */
  List<Document> instancesOf(Document document) {
    return Role.of(document) != Role.TEST
        ? List.of()
        : TestReferences.instanceFilesOf(document).stream()
            .flatMap(path -> read(path).documents().stream())
            .toList();
  }

  Optional<Document> definitionOf(GroupKind kind, Document user) {
    return index().definitionOf(kind, user);
  }

  /** The instance of the test at this path. */
  Optional<JsonNode> instanceOf(Document tests, FieldPath test) {
    return Optional.of(TestReferences.inlineInstanceOf(tests, test))
        .filter(JsonNode::isObject)
        .or(() -> instanceInFile(tests, test).map(Document::root));
  }

  /** The definition or the Graph whose ids that test names. */
  Optional<Document> subjectOf(Document tests, FieldPath test) {
    return instanceInFile(tests, test)
        .filter(instance -> Role.of(instance) == Role.GRAPH)
        .or(
            () ->
                instanceOf(tests, test)
                    .flatMap(one -> definitionOf(ApiKind.of(one).groupKind(), tests)));
  }

  private Optional<Document> instanceInFile(Document tests, FieldPath test) {
    return TestReferences.instanceFileOf(tests, test).stream()
        .flatMap(path -> read(path).documents().stream())
        .filter(
            one ->
                Role.of(one) == Role.GRAPH
                    || definitionOf(ApiKind.of(one.root()).groupKind(), one).isPresent())
        .findFirst();
  }

  /** Where a range is in its file's present text. */
  Optional<Span> now(Span span) {
    return file(Path.of(span.file())).flatMap(file -> file.now(span));
  }

  Optional<Location> locationOf(Span span) {
    return file(Path.of(span.file()))
        .flatMap(file -> file.now(span).map(at -> new Location(file.uri, file.rangeOf(at))));
  }

  /** The definitions and CRDs that are needed to understand these documents. */
  List<Document> schemasFor(List<Document> documents) {
    Stream<Document> instances = documents.stream().flatMap(one -> instancesOf(one).stream());
    return index().bearingOn(Stream.concat(documents.stream(), instances).toList());
  }

  Workspace load(List<Document> documents) {
    Set<String> onlyCrds =
        crdFiles.values().stream().map(file -> file.path.toString()).collect(toSet());
    Map<Boolean, List<Document>> parts =
        documents.stream().collect(Collectors.partitioningBy(one -> onlyCrds.contains(one.file())));
    return Workspace.load(
        inputsOf(requireNonNull(parts.get(false))),
        inputsOf(requireNonNull(parts.get(true))),
        index().listedWith(settings.served(), Set.copyOf(documents)),
        settings.options());
  }

  private static Inputs inputsOf(List<Document> documents) {
    return new Inputs(List.of("the workspace"), documents, List.of(), List.of(), List.of());
  }
}
