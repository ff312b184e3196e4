package dev.jackdaw.authoring.workspace;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toSet;

import dev.jackdaw.core.definition.Compiler;
import dev.jackdaw.core.document.Document;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.document.ParsedFile;
import dev.jackdaw.core.schema.ApiKind;
import dev.jackdaw.core.schema.ResourceType;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * What the paths on a command line hold.
 *
 * @param names the paths, as messages call them
 * @param documents with each list replaced by its items
 * @param problems the documents that are malformed or past a limit
 * @param failures a sentence for each path that could not be read at all
 * @param emptyFiles the files that were read, and hold no object
 */
public record Inputs(
    List<String> names,
    List<Document> documents,
    List<Problem> problems,
    List<String> failures,
    List<String> emptyFiles) {
  public static final Inputs NONE =
      new Inputs(List.of(), List.of(), List.of(), List.of(), List.of());

  private static final String STDIN = "-";

  /**
   * Reads files, folders and {@code -}. A file that is reached twice is read once.
   *
   * @param directory where relative paths start; messages name them as they were given
   */
  public static Inputs read(List<Path> paths, Path directory, InputStream stdin) {
    return read(paths, new FileSearch(directory, Inputs::isHidden), stdin, _ -> true);
  }

  /** If the paths hold no definition, looks for definitions beside the files that pass the test. */
  public static Inputs readWithNeighbours(
      List<Path> paths, Predicate<Path> test, Path directory, InputStream stdin) {
    Inputs inputs = read(paths, directory, stdin);
    if (inputs.hasDefinition() || !inputs.failures.isEmpty()) {
      return inputs;
    }
    List<Path> folders =
        paths.stream().filter(test).map(file -> file.resolveSibling(".").normalize()).toList();
    return inputs.and(read(folders, directory, stdin).onlySchemas());
  }

  /** With hidden files too, which kubectl would apply. */
  public static Inputs readAll(List<Path> paths, Path directory, InputStream stdin) {
    return read(paths, new FileSearch(directory, ".git"::equals), stdin, _ -> true);
  }

  /**
   * The files that these absolute paths lead to, each once. Those that are unreadable are left out.
   */
  public static List<Path> filesIn(List<Path> paths, Predicate<String> isSkipped) {
    var search = new FileSearch(Path.of(""), isSkipped);
    paths.forEach(search::visit);
    return search.files;
  }

  /** Whether a file of this name is read when its folder is. */
  public static boolean isManifest(Path file) {
    return FileSearch.MANIFEST.matcher(file.toString()).matches();
  }

  /** Reads a text that is in no file. */
  public static Inputs of(String name, String text) {
    return of(name, () -> new ByteArrayInputStream(text.getBytes(UTF_8)), _ -> true);
  }

  public Inputs and(Inputs more) {
    return new Inputs(
        both(names, more.names),
        both(documents, more.documents),
        both(problems, more.problems),
        both(failures, more.failures),
        both(emptyFiles, more.emptyFiles));
  }

  public boolean hasDefinition() {
    return documents.stream()
        .anyMatch(
            one ->
                Definitions.isDefinition(one)
                    || Composites.isCrossplanes(one)
                    || Graphs.isGraph(one.root()));
  }

  /** Only what defines or composes a kind, and the mistakes that may hide one. */
  public Inputs onlySchemas() {
    return new Inputs(
        names, documents.stream().filter(Inputs::isSchema).toList(), problems, failures, List.of());
  }

  /** Merges the inputs. If two definitions have the same name or kind, keeps the other's. */
  public Inputs withDefinitionsOf(Inputs other) {
    List<Document> kept =
        documents.stream()
            .filter(own -> other.documents.stream().noneMatch(theirs -> conflict(own, theirs)))
            .toList();
    return new Inputs(names, kept, problems, failures, emptyFiles).and(other);
  }

  /** Whether a definition here has the name or kind of one of the other's, but a different spec. */
  public boolean contradicts(Inputs other) {
    for (Document own : documents) {
      for (Document theirs : other.documents) {
        if (conflict(own, theirs)
            && !Json.same(own.root().path("spec"), theirs.root().path("spec"))) {
          return true;
        }
      }
    }
    return false;
  }

  private static boolean conflict(Document one, Document other) {
    Function<Document, Optional<String>> crd =
        document -> Compiler.typeDeclaredBy(document.root()).map(ResourceType::resource);
    return Definitions.isDefinition(one)
        && Definitions.isDefinition(other)
        && (Metadata.of(one.root()).name().equals(Metadata.of(other.root()).name())
            || (crd.apply(one).isPresent() && crd.apply(one).equals(crd.apply(other))));
  }

  /** Whether the document defines or composes a kind. */
  public static boolean isSchema(Document document) {
    return Definitions.isDefinition(document)
        || Kinds.isCrd(document)
        || Composites.isCrossplanes(document);
  }

  private static <T> List<T> both(List<T> first, List<T> second) {
    return Stream.concat(first.stream(), second.stream()).toList();
  }

  /**
   * Reads CRDs for these inputs. A folder of CRDs is often many megabytes of which little is used,
   * so a file is parsed only if it mentions a group that the inputs name.
   */
  public Inputs readCrds(List<Path> paths, Path directory, InputStream stdin) {
    Set<String> groups =
        documents.stream().flatMap(Inputs::kindsNamedBy).map(ApiKind::group).collect(toSet());
    // A Graph may compute a kind, or hold another Graph, and so use any group.
    boolean hasGraph = documents.stream().anyMatch(one -> Graphs.isGraph(one.root()));
    return read(
        paths,
        new FileSearch(directory, Inputs::isHidden),
        stdin,
        text -> hasGraph || mentionsAny(groups, text));
  }

  /**
   * The group of every CRD has a dot, so one pass over the dots finds them all. Only a whole word
   * counts: every CRD has {@code apiextensions.k8s.io/v1} in it.
   */
  private static boolean mentionsAny(Set<String> groups, String text) {
    int end = 0;
    for (int dot = text.indexOf('.'); dot >= 0; dot = text.indexOf('.', end)) {
      int start = dot;
      while (start > 0 && isInWord(text.charAt(start - 1))) {
        start--;
      }
      end = dot;
      while (end < text.length() && isInWord(text.charAt(end))) {
        end++;
      }
      if (groups.contains(text.substring(start, end))) {
        return true;
      }
    }
    return false;
  }

  private static boolean isInWord(char c) {
    return Character.isLetterOrDigit(c) || c == '.' || c == '-' || c == '/';
  }

  private static Stream<ApiKind> kindsNamedBy(Document document) {
    if (Definitions.isDefinition(document)) {
      return Compiler.kindsUsedBy(document.root()).stream();
    }
    if (Composites.isCrossplanes(document)) {
      return Composites.kindsNamedBy(document);
    }
    return Kinds.isCrd(document) ? Stream.empty() : Stream.of(ApiKind.of(document.root()));
  }

  private static Inputs read(
      List<Path> paths, FileSearch search, InputStream stdin, Predicate<String> wanted) {
    var read = new ArrayList<Inputs>();
    for (Path path : paths) {
      if (path.toString().equals(STDIN)) {
        read.add(of(nameOf(path), () -> stdin, wanted));
      } else {
        search.visit(path);
      }
    }
    read.addAll(
        search.files.parallelStream()
            .map(file -> of(nameOf(file), () -> search.open(file), wanted))
            .toList());
    return new Inputs(
        paths.stream().map(Inputs::nameOf).toList(),
        read.stream().flatMap(one -> one.documents.stream()).toList(),
        read.stream().flatMap(one -> one.problems.stream()).toList(),
        Stream.concat(search.failures.stream(), read.stream().flatMap(one -> one.failures.stream()))
            .toList(),
        read.stream().flatMap(one -> one.emptyFiles.stream()).toList());
  }

  private static boolean isHidden(String name) {
    return name.startsWith(".");
  }

  static String nameOf(Path path) {
    return path.toString().equals(STDIN) ? "<stdin>" : path.toString();
  }

  private interface Opener {
    InputStream open() throws IOException;
  }

  private static Inputs of(String name, Opener opener, Predicate<String> wanted) {
    try (InputStream stream = opener.open()) {
      ParsedFile reading = ParsedFile.of(name, stream, wanted);
      List<Document> objects =
          reading.documents().stream().flatMap(document -> document.objects().stream()).toList();
      boolean isEmpty =
          reading.problems().isEmpty() && objects.stream().allMatch(one -> one.root().isEmpty());
      return new Inputs(
          List.of(name),
          objects,
          reading.problems().stream().map(Problem::of).toList(),
          List.of(),
          isEmpty ? List.of(name) : List.of());
    } catch (IOException e) {
      return new Inputs(List.of(name), List.of(), List.of(), List.of(failure(name, e)), List.of());
    }
  }

  public static String failure(String name, IOException cause) {
    String reason =
        switch (cause) {
          case NoSuchFileException _ -> "no such file or folder";
          case AccessDeniedException _ -> "permission denied";
          case FileSystemException other -> other.getReason();
          default -> cause.getMessage();
        };
    return "cannot read %s: %s"
        .formatted(name, Objects.requireNonNullElse(reason, "unknown cause"));
  }
}
