package dev.jackdaw.authoring.workspace;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.Iterables;
import com.google.common.graph.Traverser;
import dev.jackdaw.core.admission.ObjectCheck;
import dev.jackdaw.core.definition.Compilation;
import dev.jackdaw.core.definition.Compiler;
import dev.jackdaw.core.diagnostic.Code;
import dev.jackdaw.core.diagnostic.Diagnostic;
import dev.jackdaw.core.document.Document;
import dev.jackdaw.core.document.FieldPath;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Place;
import dev.jackdaw.core.schema.ApiKind;
import dev.jackdaw.core.schema.KindSchema;
import dev.jackdaw.core.schema.KroKinds;
import dev.jackdaw.core.schema.ObjectMeta;
import dev.jackdaw.core.schema.ResourceType;
import dev.jackdaw.core.schema.Schema;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Compiles the definitions of a workspace, each after those whose kinds it uses. */
final class Definitions {
  static final ApiKind KIND = KroKinds.DEFINITION.kind();

  private static final FieldPath NAME = FieldPath.of("metadata", "name");
  private static final FieldPath DECLARED_KIND = FieldPath.of("spec", "schema", "kind");

  private static final KindSchema ENVELOPE = envelope(KroKinds.DEFINITION, Json.object());

  private final Kinds kinds;
  private final Compiler.Options options;
  private final Map<ApiKind, Document> declarers = new LinkedHashMap<>();
  private final Map<Document, Definition> compiled = new LinkedHashMap<>();
  private final List<Problem> problems = new ArrayList<>();

  Definitions(List<Document> inputs, Kinds kinds, Compiler.Options options) {
    List<Document> documents = inputs.stream().filter(Definitions::isDefinition).toList();
    this.kinds = kinds;
    this.options = options;
    declare(documents);
    batches(documents).forEach(this::compile);
  }

  /** All of a definition but its spec, which is the compiler's to check. */
  static KindSchema envelope(ResourceType type, JsonNode content) {
    ObjectNode schema = Json.object().put("type", "object");
    ObjectNode fields = schema.putObject("properties");
    List.of("apiVersion", "kind", "metadata").forEach(fields::putObject);
    fields.set("spec", content).set("status", content);
    fields.set("metadata", ObjectMeta.SCHEMA);
    return new KindSchema(type, Schema.of(schema));
  }

  static boolean isDefinition(Document document) {
    return ApiKind.of(document.root()).equals(KIND);
  }

  List<Definition> all() {
    return List.copyOf(compiled.values());
  }

  Optional<Definition> of(ApiKind kind) {
    return Optional.ofNullable(declarers.get(kind)).map(compiled::get);
  }

  List<ApiKind> declaredKinds() {
    return List.copyOf(declarers.keySet());
  }

  List<Problem> problems() {
    return problems;
  }

  /**
   * Two definitions clash if they want one CRD or one kind, whatever their versions, or have one
   * name.
   */
  private void declare(List<Document> documents) {
    var byCrd = new HashMap<String, Document>();
    var byKind = new HashMap<String, Document>();
    var byName = new HashMap<String, Document>();
    for (Document document : documents) {
      Optional<ResourceType> type = Compiler.typeDeclaredBy(document.root());
      typesServedBy(document).forEach(served -> declarers.putIfAbsent(served.kind(), document));
      String crd = type.map(ResourceType::resource).orElse("");
      String name = Json.text(NAME.in(document.root()));
      kinds.addDefinition(name, document.root().at("/spec/schema"));
      Document sameCrd = crd.isEmpty() ? null : byCrd.putIfAbsent(crd, document);
      String kind = type.map(declared -> declared.kind().groupKind().toString()).orElse("");
      Document sameKind = kind.isEmpty() ? null : byKind.putIfAbsent(kind, document);
      Document sameName = name.isEmpty() ? null : byName.putIfAbsent(name, document);
      if (sameCrd != null) {
        reportClash(document, sameCrd, DECLARED_KIND, "another definition makes the CRD", crd);
      } else if (sameKind != null) {
        reportClash(document, sameKind, DECLARED_KIND, "another definition makes the kind", kind);
      } else if (sameName != null) {
        reportClash(document, sameName, NAME, "another definition is named", name);
      }
    }
  }

  private void reportClash(
      Document second, Document first, FieldPath path, String clash, String name) {
    problems.add(
        Problem.in(second, Code.DUPLICATE_DEFINITION, path, "%s `%s`".formatted(clash, name))
            .withHint("the first is at " + first.locate(new Place.Value(path))));
  }

  /**
   * Orders the definitions so that each follows those whose kinds it uses, and cuts that order into
   * batches whose members can compile in parallel.
   */
  private List<List<Document>> batches(List<Document> documents) {
    var suppliers = ArrayListMultimap.<Document, Document>create();
    for (Document document : documents) {
      Compiler.kindsUsedBy(document.root()).stream()
          .map(declarers::get)
          .filter(Objects::nonNull)
          .forEach(suppliers.get(document)::add);
    }
    // In a cycle, a definition that can do without its supplier's kind goes first.
    for (Document document : documents) {
      for (ApiKind kind : Compiler.kindsDeferredBy(document.root())) {
        Document supplier = declarers.get(kind);
        if (supplier != null
            && Iterables.contains(
                Traverser.forGraph(suppliers::get).breadthFirst(supplier), document)) {
          suppliers.remove(document, supplier);
        }
      }
    }
    var batches = new ArrayList<Set<Document>>();
    // The traversal ends at a cycle and does not recurse, so a chain may be of any length.
    for (Document next : Traverser.forGraph(suppliers::get).depthFirstPostOrder(documents)) {
      if (batches.isEmpty() || suppliers.get(next).stream().anyMatch(batches.getLast()::contains)) {
        batches.add(new LinkedHashSet<>());
      }
      batches.getLast().add(next);
    }
    return batches.stream().map(List::copyOf).toList();
  }

  /** Compiles in parallel. A definition's hints can still name the kinds declared before it. */
  private void compile(List<Document> batch) {
    List<Optional<ApiKind>> declared =
        batch.stream().map(document -> typeOwnedBy(document).map(ResourceType::kind)).toList();
    IntStream.range(0, batch.size())
        .parallel()
        .mapToObj(i -> compile(batch.get(i), declared.subList(0, i)))
        .toList()
        .forEach(this::add);
  }

  private Definition compile(Document document, List<Optional<ApiKind>> declaredBefore) {
    var catalog = new Kinds(kinds, declaredBefore.stream().flatMap(Optional::stream).toList());
    catalog.addInstalledBy(document.root());
    return Definition.of(document, new Compiler(catalog, options));
  }

  private void add(Definition definition) {
    Document document = definition.document();
    if (definition.compilation() instanceof Compilation.Rejected rejected) {
      rejected.errors().forEach(e -> problems.add(Problem.in(document, withRemedy(e, document))));
    }
    problems.addAll(Problem.allIn(document, definition.crdErrors()));
    problems.addAll(Problem.allIn(document, ObjectCheck.of(document.root(), ENVELOPE).errors()));
    compiled.put(document, definition);
    // A kind whose schema is broken takes anything, so that its users are not blamed for it.
    typesServedBy(document)
        .filter(type -> document.equals(declarers.get(type.kind())))
        .map(type -> definition.kind(type.kind()).orElse(new KindSchema(type, Kinds.ANYTHING)))
        .forEach(kinds::addDefined);
  }

  /** The newest version first. They are known even if the definition does not compile. */
  private static Stream<ResourceType> typesServedBy(Document document) {
    List<String> previous =
        document
            .root()
            .at("/spec/schema/previousVersions")
            .valueStream()
            .filter(version -> version.path("served").booleanValue(true))
            .map(version -> Json.text(version.path("apiVersion")))
            .toList();
    return Compiler.typeDeclaredBy(document.root()).stream()
        .flatMap(hub -> Stream.concat(Stream.of(hub), previous.stream().map(hub::at)));
  }

  /** The type that a definition declares, unless another declared it first. */
  private Optional<ResourceType> typeOwnedBy(Document document) {
    return Compiler.typeDeclaredBy(document.root())
        .filter(type -> document.equals(declarers.get(type.kind())));
  }

  /** The compiler does not know when a missing kind is that of a definition which uses this one. */
  private Diagnostic withRemedy(Diagnostic error, Document document) {
    if (error.code() != Code.SCHEMA_NOT_FOUND) {
      return error;
    }
    ApiKind wanted = ApiKind.of(error.at().path().parent().in(document.root()));
    Document declarer = declarers.get(wanted);
    if (declarer != null) {
      return error.withHint(
          ("the definition of %s, at %s, cannot become active until this definition is active;"
                  + " if its CRD is installed already, pass that with --crds")
              .formatted(wanted.kind(), declarer.locate(new Place.Value(DECLARED_KIND))));
    }
    return error;
  }
}
