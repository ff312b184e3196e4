package dev.jackdaw.core.definition;

import dev.jackdaw.core.cel.CelSource;
import dev.jackdaw.core.cel.Mention;
import dev.jackdaw.core.cel.Selections;
import dev.jackdaw.core.definition.DefinitionSpec.Resource;
import dev.jackdaw.core.diagnostic.Diagnostic;
import dev.jackdaw.core.diagnostic.Findings;
import dev.jackdaw.core.document.FieldPath;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Place;
import dev.jackdaw.core.graph.Graph;
import dev.jackdaw.core.graph.Node.Form;
import dev.jackdaw.core.schema.ApiKind;
import dev.jackdaw.core.schema.KroKinds;
import dev.jackdaw.core.simpleschema.Vocabulary;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** The ids that a definition or a Graph declares, and where it uses them. It takes any input. */
public final class Outline {
  /**
   * A resource or a node.
   *
   * @param id with those of the nested graphs around it, and a dot after each
   */
  public record Entry(String id, FieldPath path, FieldPath manifest, Form form, ApiKind kind) {
    /** The id as it is written. */
    public String name() {
      return id.substring(id.lastIndexOf('.') + 1);
    }

    public Place declaration() {
      return new Place.Within(path.key("id"), 0, name().length());
    }
  }

  /** A place that spells the last part of an id. */
  public record Use(String id, Place at) {}

  final JsonNode root;
  final boolean isGraph;
  final DefinitionSpec spec;
  final Names names;
  private final Findings nameMistakes = new Findings();
  private final List<Entry> entries;

  public Outline(JsonNode root) {
    this.root = root;
    isGraph = ApiKind.of(root).equals(KroKinds.GRAPH.kind());
    spec =
        isGraph
            ? new DefinitionSpec(Json.object(), GraphNodes.of(root, new Findings()))
            : DefinitionSpec.of(Admission.admit(root, new Findings()));
    names = Names.check(root, spec.resources(), Integer.MAX_VALUE, nameMistakes);
    entries = spec.resources().stream().map(Outline::entryOf).toList();
  }

  private static Entry entryOf(Resource resource) {
    return new Entry(
        resource.id().orElse(""),
        resource.path(),
        resource.manifestPath(),
        resource.form(),
        ApiKind.of(resource.manifest()));
  }

  /** Those whose id the compiler accepts. */
  public List<Entry> entries() {
    return entries.stream().filter(entry -> names.ids().contains(entry.id())).toList();
  }

  public Optional<Entry> entry(String id) {
    return entries().stream().filter(entry -> entry.id().equals(id)).findFirst();
  }

  /** The innermost that has this path in it, whatever its id. */
  public Optional<Entry> entryAt(FieldPath path) {
    return resourceAt(path).map(Outline::entryOf);
  }

  /** The members of a nested graph come before that graph. */
  Optional<Resource> resourceAt(FieldPath path) {
    return spec.resources().stream().filter(one -> path.startsWith(one.path())).findFirst();
  }

  /** What the compiler refuses in ids and in the variables of {@code forEach}. */
  public List<Diagnostic> nameMistakes() {
    return nameMistakes.errors();
  }

  /** The {@code forEach} variable that a name stands for in the string at this path. */
  public Optional<FieldPath> iteratorAt(FieldPath path, String name) {
    return resourceAt(path).filter(reader -> path.startsWith(reader.manifestPath())).stream()
        .flatMap(reader -> reader.forEach().stream())
        .filter(dimension -> dimension.iterator().equals(name))
        .map(dimension -> dimension.items().path())
        .findFirst();
  }

  /** The resource that a name stands for there, if no {@code forEach} variable hides it. */
  public Optional<Entry> resolve(FieldPath path, String name) {
    return resourceAt(path)
        .map(reader -> names.resolve(reader, name))
        .orElse(Optional.of(name))
        .filter(_ -> iteratorAt(path, name).isEmpty())
        .flatMap(this::entry);
  }

  /** False if the name is that of a patch, or of a resource that would come to depend on itself. */
  public boolean canRead(FieldPath path, String name) {
    return resolve(path, name)
        .filter(
            entry ->
                entry.form().isPatch()
                    || (path.startsWith(entry.path())
                        && !TypeCheck.isAboutItself(entry.path(), path)))
        .isEmpty();
  }

  /**
   * Where a variable's field is declared or set, as near as the document has it.
   *
   * @param origin as {@link dev.jackdaw.core.cel.Symbol.Member} has it
   * @param reader the string that reads the field
   */
  public Optional<Place> declarationOf(FieldPath origin, FieldPath reader) {
    for (String instance : List.of(Graph.INSTANCE, "self", "oldSelf")) {
      if (!isGraph && origin.startsWith(FieldPath.of(instance))) {
        return fieldAt(Scopes.versionReadAt(reader), origin.below(FieldPath.of(instance)));
      }
    }
    FieldPath included = FieldPath.of("resources");
    FieldPath field = !isGraph && origin.startsWith(included) ? origin.below(included) : origin;
    for (Entry entry : entries()) {
      FieldPath variable = FieldPath.of(entry.id().split("\\.", -1));
      if (field.startsWith(variable)) {
        FieldPath item = variable.index(0);
        FieldPath set =
            entry.manifest().resolve(field.below(field.startsWith(item) ? item : variable));
        return Optional.of(
            field.equals(variable) || set.in(root).isMissingNode()
                ? entry.declaration()
                : new Place.Key(set));
      }
    }
    return Optional.empty();
  }

  /** Where a field of an instance of this API version is declared. */
  public Optional<Place> declarationOfField(FieldPath field, String version) {
    return fieldAt(
        IntStream.range(0, PreviousVersions.PATH.in(root).size())
            .mapToObj(PreviousVersions.PATH::index)
            .filter(previous -> Json.text(previous.key("apiVersion").in(root)).equals(version))
            .findFirst()
            .orElse(DefinitionSpec.SCHEMA),
        field);
  }

  private Optional<Place> fieldAt(FieldPath version, FieldPath field) {
    if (field.isRoot()) {
      return Optional.of(new Place.Key(version));
    }
    return Stream.of("spec", "status")
        .filter(section -> field.startsWith(FieldPath.of(section)))
        .flatMap(
            section ->
                Vocabulary.declarationOf(
                    root, version.key(section), field.below(FieldPath.of(section)))
                    .stream())
        .<Place>map(Place.Key::new)
        .findFirst();
  }

  /** Every use of an id but its declaration. An expression that does not parse has none. */
  public List<Use> uses() {
    var uses = new ArrayList<Use>();
    for (Resource resource : spec.resources()) {
      for (DefinitionSpec.Entry entry : resource.entries(DefinitionSpec.DEPENDS_ON)) {
        uses.add(new Use(entry.text(), new Place.Within(entry.path(), 0, entry.text().length())));
      }
    }
    for (CelSource source : parsed()) {
      source.mentions().forEach(mention -> uses.addAll(chainOf(mention, source)));
    }
    return uses;
  }

  /** A place that may use the id, though it is not among the {@link #uses}. */
  public Optional<Place> doubtAbout(Entry entry) {
    Stream<Place> unparsed =
        strings().stream()
            .filter(string -> string.text().contains(entry.name()))
            .filter(string -> parse(string).isEmpty())
            .filter(string -> CelSource.hasExpression(string.text()))
            .map(string -> new Place.Value(string.path()));
    // A copy of a nested graph has its members as fields.
    Stream<Place> copies =
        parsed().stream()
            .flatMap(source -> source.mentions().stream().map(one -> chainOf(one, source)))
            .filter(chain -> !chain.isEmpty() && entry.id().startsWith(chain.getLast().id() + "."))
            .map(chain -> chain.getLast().at());
    return Stream.concat(unparsed, copies).findFirst();
  }

  /**
   * The id that is mentioned, and those of the members of nested graphs that are selected from it.
   */
  private List<Use> chainOf(Mention mention, CelSource source) {
    var chain = new ArrayList<Use>();
    Optional<Use> next =
        resolve(source.path(), mention.name()).map(entry -> new Use(entry.id(), mention.at()));
    while (next.isPresent()) {
      Use use = next.get();
      chain.add(use);
      next =
          Selections.after(use.at(), source.text())
              .map(member -> new Use(use.id() + "." + member.name(), member.at()))
              .filter(member -> names.ids().contains(member.id()));
    }
    return chain;
  }

  private List<CelSource> parsed() {
    return strings().stream().flatMap(string -> parse(string).stream()).toList();
  }

  private Optional<CelSource> parse(DefinitionSpec.Entry string) {
    return CelSource.parse(string.text(), string.path(), new Findings())
        .map(source -> isGraph ? source.withPlainResources() : source);
  }

  private List<DefinitionSpec.Entry> strings() {
    var strings = new ArrayList<DefinitionSpec.Entry>();
    FieldPath.ROOT.forEachStringIn(
        root,
        (path, text) -> {
          if (text.contains("${")
              && (resourceAt(path).isPresent() || path.startsWith(StatusFieldsCheck.PATH))) {
            strings.add(new DefinitionSpec.Entry(text, path));
          }
        });
    return strings;
  }
}
