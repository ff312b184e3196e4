package dev.jackdaw.lsp;

import static java.util.Collections.disjoint;

import com.google.common.base.Suppliers;
import dev.jackdaw.authoring.workspace.Inputs;
import dev.jackdaw.authoring.workspace.SchemaIndex;
import dev.jackdaw.core.document.Document;
import dev.jackdaw.core.document.FieldPath;
import dev.jackdaw.core.document.ParsedFile;
import dev.jackdaw.core.document.Place;
import dev.jackdaw.core.document.Source;
import dev.jackdaw.core.document.Span;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.eclipse.lsp4j.Position;
import org.eclipse.lsp4j.Range;
import org.jspecify.annotations.Nullable;

/** One version of a file's text, from the editor or from the disk. It is parsed when first used. */
final class TextFile {
  private static final String BYTE_ORDER_MARK = "\uFEFF";

  final String uri;
  final Path path;

  /** The same for every path that leads to the file, and in the order in which lint reads files. */
  final String key;

  /** Null unless the editor has the file open. */
  final @Nullable Integer version;

  /** The text as the parser sees it, which is without a byte order mark. */
  final Source source;

  private final int markLength;
  private final Supplier<Inputs> inputs;
  private final Supplier<List<SchemaIndex.Entry>> schemas;

  /** The schemas of this text or, until it has been parsed, of the one before it. */
  private volatile List<SchemaIndex.Entry> lastKnown = List.of();

  TextFile(String uri, Path path, @Nullable Integer version, String text) {
    this.uri = uri;
    this.path = path;
    this.key = keyOf(path);
    this.version = version;
    markLength = text.startsWith(BYTE_ORDER_MARK) ? 1 : 0;
    source = new Source(path.toString(), text.substring(markLength));
    inputs = Suppliers.memoize(() -> Inputs.of(path.toString(), text));
    schemas = Suppliers.memoize(this::readSchemas);
  }

  private List<SchemaIndex.Entry> readSchemas() {
    List<SchemaIndex.Entry> own =
        documents().stream().flatMap(one -> SchemaIndex.Entry.of(one).stream()).toList();
    lastKnown = supplemented(own, lastKnown);
    return lastKnown;
  }

  /** While the text does not parse, what it has lost is taken from an earlier version. */
  private List<SchemaIndex.Entry> supplemented(
      List<SchemaIndex.Entry> own, List<SchemaIndex.Entry> earlier) {
    if (parses()) {
      return own;
    }
    Stream<SchemaIndex.Entry> lost =
        earlier.stream()
            .filter(old -> own.stream().allMatch(one -> disjoint(one.keys(), old.keys())));
    return Stream.concat(own.stream(), lost).toList();
  }

  /** To be called before the text is used. */
  TextFile replacing(TextFile earlier) {
    lastKnown = earlier.lastKnown;
    return this;
  }

  /** Empty if it cannot be read, or is no text. */
  static Optional<TextFile> read(Path path) {
    if (!Files.isRegularFile(path)) {
      return Optional.empty();
    }
    try (InputStream stream = Files.newInputStream(path)) {
      return ParsedFile.textOf(stream)
          .map(text -> new TextFile(path.toUri().toString(), path, null, text));
    } catch (IOException _) {
      return Optional.empty();
    }
  }

  /** Empty for what is not a file, such as a buffer that has never been saved. */
  static Optional<Path> pathOf(String uri) {
    try {
      URI parsed = URI.create(uri.replace(" ", "%20"));
      return "file".equals(parsed.getScheme())
          ? Optional.of(Path.of(URI.create(parsed.toASCIIString())).normalize())
          : Optional.empty();
    } catch (IllegalArgumentException _) {
      return Optional.empty();
    }
  }

  static String keyOf(Path path) {
    return realPathOf(path).toString().replace('/', '\0');
  }

  private static Path realPathOf(Path path) {
    try {
      return path.toRealPath();
    } catch (IOException _) {
      Path folder = path.getParent();
      return folder == null ? path : realPathOf(folder).resolve(folder.relativize(path));
    }
  }

  String text() {
    return source.text();
  }

  Inputs inputs() {
    return inputs.get();
  }

  List<Document> documents() {
    return inputs().documents();
  }

  boolean parses() {
    return inputs().problems().isEmpty();
  }

  /** Some may be from an earlier text. */
  List<SchemaIndex.Entry> schemas() {
    return schemas.get();
  }

  /** For a buffer, which may not have parsed since it was opened. */
  List<SchemaIndex.Entry> schemasOver(TextFile saved) {
    return supplemented(schemas(), saved.schemas());
  }

  /** Whether a range of this file is one of an earlier text. */
  boolean isOutdated(Span span) {
    return !parses() && !inputs().problems().getFirst().at().source().equals(span.source());
  }

  /** Where a range of an earlier text is now: on the nearest line that reads as its own did. */
  Optional<Span> now(Span span) {
    if (!isOutdated(span)) {
      return Optional.of(span);
    }
    Span old = span.firstLine();
    return IntStream.rangeClosed(1, source.lineCount())
        .mapToObj(line -> new Span(source, source.startOf(line), source.endOf(line)))
        .filter(line -> line.text().equals(old.text()))
        .min(Comparator.comparingInt(line -> Math.abs(line.line() - old.line())))
        .map(line -> line.start() - old.start())
        .map(
            shift ->
                new Span(source, span.start() + shift, Math.min(span.end(), old.end()) + shift));
  }

  /** Whether Helm has yet to turn it into YAML. */
  boolean isHelmTemplate() {
    if (text().contains("{{")) {
      for (Path folder = path.getParent(); folder != null; folder = folder.getParent()) {
        if (folder.endsWith("templates") && Files.exists(folder.resolveSibling("Chart.yaml"))) {
          return true;
        }
      }
    }
    return false;
  }

  /** The text of the document that has this offset, whether or not it parses. */
  Span sectionAt(int offset) {
    int end = text().indexOf("\n---", offset);
    return new Span(
        source, text().lastIndexOf("\n---", offset - 1) + 1, end < 0 ? text().length() : end + 1);
  }

  /** Empty if the document there does not parse. */
  Optional<Document> documentAt(int offset) {
    Span upToHere = new Span(source, sectionAt(offset).start(), offset);
    return documents().stream().filter(one -> isIn(upToHere, one)).reduce((_, later) -> later);
  }

  static Span startOf(Document document) {
    return document.locate(new Place.Key(FieldPath.ROOT));
  }

  /** Whether the document starts in that part of its file. */
  static boolean isIn(Span part, Document document) {
    Span top = startOf(document);
    return top.file().equals(part.file())
        && part.start() <= top.start()
        && top.start() <= part.end();
  }

  /** A position past the end of its line, or of the file, stands for that end. */
  int offsetOf(Position position) {
    int line = Math.max(position.getLine(), 0) + 1;
    if (line > source.lineCount()) {
      return text().length();
    }
    long column = (long) position.getCharacter() - (line == 1 ? markLength : 0);
    return Math.clamp(source.startOf(line) + column, source.startOf(line), source.endOf(line));
  }

  Range rangeOf(Span span) {
    return rangeOf(span.start(), span.end());
  }

  Range rangeOf(int start, int end) {
    return new Range(positionOf(start), positionOf(end));
  }

  /** The protocol counts UTF-16 units, as offsets do, and counts from 0. */
  private Position positionOf(int offset) {
    int line = source.lineAt(offset);
    return new Position(line - 1, offset - source.startOf(line) + (line == 1 ? markLength : 0));
  }

  /** The file as it would be after these replacements, which must not overlap. */
  TextFile with(Map<Span, String> edits) {
    var text = new StringBuilder(text());
    edits.entrySet().stream()
        .sorted(Comparator.comparingInt(edit -> -edit.getKey().start()))
        .forEach(edit -> text.replace(edit.getKey().start(), edit.getKey().end(), edit.getValue()));
    return new TextFile(uri, path, version, text.toString());
  }
}
