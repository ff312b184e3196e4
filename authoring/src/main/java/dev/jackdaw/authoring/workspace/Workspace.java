package dev.jackdaw.authoring.workspace;

import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import dev.jackdaw.core.definition.Compilation;
import dev.jackdaw.core.definition.Compiler;
import dev.jackdaw.core.diagnostic.Code;
import dev.jackdaw.core.diagnostic.KroVersion;
import dev.jackdaw.core.document.Document;
import dev.jackdaw.core.document.FieldPath;
import dev.jackdaw.core.document.Source;
import dev.jackdaw.core.document.Span;
import dev.jackdaw.core.schema.ApiKind;
import dev.jackdaw.core.schema.Catalog;
import dev.jackdaw.core.schema.GroupKind;
import dev.jackdaw.core.schema.ResourceType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

/**
 * Definitions, instances and CRDs that were given together, compiled and checked.
 *
 * @param definitions each after those whose kinds it uses
 * @param graphs the objects of the kind Graph, each with itself as its definition
 * @param others the documents that are none of these, and no CRD
 * @param problems every mistake, by file and position
 * @param failures a sentence for each path that could not be read at all
 * @param kinds those of the files, over those that are served
 */
public record Workspace(
    List<Definition> definitions,
    List<Instance> instances,
    List<Instance> graphs,
    Composites composites,
    List<Composite> xrs,
    List<Document> others,
    List<Problem> problems,
    List<String> failures,
    Catalog kinds,
    Compiler.Options options) {

  /**
   * Loads {@code inputs}. A kind comes from a definition if it can, and next from a CRD.
   *
   * @param crds more files, of which only the CRDs count
   * @param served the built-in kinds, or a cluster's
   */
  public static Workspace load(
      Inputs inputs, Inputs crds, Catalog served, Compiler.Options options) {
    var problems = new ArrayList<>(inputs.problems());
    problems.addAll(crds.problems());
    List<String> failures =
        Stream.concat(inputs.failures().stream(), crds.failures().stream()).toList();

    var kinds = new Kinds(served);
    Stream.concat(inputs.documents().stream(), crds.documents().stream())
        .filter(Kinds::isCrd)
        .forEach(crd -> kinds.addCrd(crd).ifPresent(problems::add));

    var composites = new Composites(inputs.documents(), kinds);
    var _ = new Composites(crds.documents(), kinds); // An XRD supplies a kind, as a CRD does.
    var definitions = new Definitions(inputs.documents(), kinds, options);
    problems.addAll(definitions.problems());

    var instances = new ArrayList<Instance>();
    var graphs = new ArrayList<Instance>();
    var others = new ArrayList<Document>();
    var xrs = new ArrayList<Composite>();
    var mislabelled =
        new MislabelledDocuments(
            Stream.concat(definitions.declaredKinds().stream(), composites.declaredKinds().stream())
                .toList(),
            kinds);
    for (Document document : inputs.documents()) {
      Optional<Definition> definition = definitions.of(ApiKind.of(document.root()));
      Optional<Composite> xr = composites.xr(document);
      if (definition.isPresent()) {
        instances.add(Instance.of(document, definition.get()));
      } else if (Graphs.isGraph(document.root())) {
        graphs.add(Graphs.load(document, kinds, options));
      } else if (xr.isPresent()) {
        xrs.add(xr.get());
      } else if (!Inputs.isSchema(document)) {
        mislabelled.check(document).ifPresentOrElse(problems::add, () -> others.add(document));
      }
    }
    instances.forEach(instance -> problems.addAll(instance.problems()));

    for (Instance graph : graphs) {
      problems.addAll(graph.problems());
      if (graph.definition().compilation() instanceof Compilation.Rejected rejected) {
        problems.addAll(Problem.allIn(graph.document(), rejected.errors()));
      }
    }
    if (definitions.all().isEmpty()) {
      problems.addAll(problemsOf(composites, xrs));
    }
    if (definitions.all().isEmpty()
        && graphs.isEmpty()
        && composites.isEmpty()
        && problems.isEmpty()
        && failures.isEmpty()) {
      problems.add(nothingToCheck(inputs.names()));
    }
    return new Workspace(
        definitions.all(),
        List.copyOf(instances),
        List.copyOf(graphs),
        composites,
        List.copyOf(xrs),
        List.copyOf(others),
        Problem.inOrder(problems.stream()),
        failures,
        kinds,
        options);
  }

  /** The problems, and with them everything that only kro would refuse. */
  public List<Problem> problemsUnderKro(KroVersion version) {
    return Problem.inOrder(
        Stream.concat(
            problems.stream(),
            definitionsAndGraphs().stream().flatMap(d -> d.portabilityProblems(version).stream())));
  }

  /**
   * Those of Crossplane's documents. Beside a graph they are not among {@link #problems}, since its
   * author may run another Crossplane.
   */
  public List<Problem> problemsOfComposites() {
    return problemsOf(composites, xrs);
  }

  private static List<Problem> problemsOf(Composites composites, List<Composite> xrs) {
    return Problem.inOrder(
        Stream.concat(
            composites.problems().stream(), xrs.stream().flatMap(xr -> xr.problems().stream())));
  }

  /** As written, and in this namespace if they name none. */
  public List<ObjectNode> instancesIn(String namespace) {
    return instances.stream().map(instance -> instance.writtenIn(namespace)).toList();
  }

  /** The same for the Graphs. */
  public List<ObjectNode> graphsIn(String namespace) {
    return graphs.stream().map(graph -> graph.writtenIn(namespace)).toList();
  }

  public List<Definition> definitionsAndGraphs() {
    return Stream.concat(definitions.stream(), graphs.stream().map(Instance::definition)).toList();
  }

  public List<Instance> instancesAndGraphs() {
    return Stream.concat(instances.stream(), graphs.stream()).toList();
  }

  /** The definitions and the Graphs that compile. */
  public List<Api> apisAndGraphs() {
    return definitionsAndGraphs().stream().flatMap(one -> one.api().stream()).toList();
  }

  /** With their defaults, and in this namespace if they name none. */
  public List<ObjectNode> xrsIn(String namespace) {
    return xrs.stream().map(xr -> xr.storedIn(namespace)).toList();
  }

  /** A problem if there are definitions, but neither an instance nor an XR. */
  public List<Problem> nothingToRender() {
    if (definitions.isEmpty() || !instancesAndGraphs().isEmpty() || !xrs.isEmpty()) {
      return List.of();
    }
    Document first = definitions.getFirst().document();
    FieldPath kind = FieldPath.of("spec", "schema", "kind");
    return List.of(
        Problem.in(first, Code.NOTHING_TO_CHECK, kind, "there is no instance to render")
            .withHint("give one among the paths; `jackdaw schema -o instance` prints a starter"));
  }

  /** The definitions that compile. */
  public List<Api> apis() {
    return definitions.stream().flatMap(definition -> definition.api().stream()).toList();
  }

  /** The definitions that compile, by kind. If two define one kind, the first counts. */
  public Map<GroupKind, Api> apisByKind() {
    return apis().stream().collect(toMap(Api::groupKind, api -> api, (first, _) -> first));
  }

  /** The problems that do not belong to an instance. */
  public List<Problem> problemsBeyondInstances() {
    Set<Problem> theirs =
        Stream.concat(
                instances.stream().map(Instance::problems), xrs.stream().map(Composite::problems))
            .flatMap(List::stream)
            .collect(toSet());
    return problems.stream().filter(problem -> !theirs.contains(problem)).toList();
  }

  /**
   * The problems, and one for each document that looks like an instance whose definition is
   * missing.
   *
   * @param definedElsewhere kinds that are known to be instances
   */
  public List<Problem> problemsWithUndefined(Set<GroupKind> definedElsewhere) {
    List<Problem> undefined = MissingDefinitions.among(this, definedElsewhere);
    return Problem.inOrder(
        Stream.concat(
            problems.stream()
                .filter(problem -> undefined.isEmpty() || problem.code() != Code.NOTHING_TO_CHECK),
            undefined.stream()));
  }

  /** The API groups that the definitions put their kinds in, and the default one. */
  public Set<String> groupsOfDefinitions() {
    Stream<ApiKind> declared =
        definitions.stream()
            .flatMap(definition -> Compiler.typeDeclaredBy(definition.document().root()).stream())
            .map(ResourceType::kind);
    return Stream.concat(Stream.of(Definitions.KIND), declared)
        .map(ApiKind::group)
        .collect(toSet());
  }

  /** A problem for each document in one of these API groups whose kind is unknown. */
  public List<Problem> unknownKindsIn(Set<String> groups) {
    return MissingDefinitions.inGroups(this, groups);
  }

  private static Problem nothingToCheck(List<String> names) {
    return new Problem(
        Code.NOTHING_TO_CHECK,
        Span.startOf(new Source(names.getFirst(), "")),
        "there is no ResourceGraphDefinition in " + String.join(", ", names),
        Optional.of(
            "give an instance together with its definition; in a folder, files must end in .yaml,"
                + " .yml or .json"));
  }
}
