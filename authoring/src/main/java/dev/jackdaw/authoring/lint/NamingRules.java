package dev.jackdaw.authoring.lint;

import dev.jackdaw.core.cel.Term;
import dev.jackdaw.core.diagnostic.Code;
import dev.jackdaw.core.graph.Graph;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Names that two instances, or an instance and a person, may both come to use, or that never
 * settle.
 */
record NamingRules(LintContext context) {
  /** Their names are dictated by what they serve. */
  private static final Set<String> DICTATED =
      Set.of("CustomResourceDefinition", "APIService", "Namespace");

  private static final Term.Read RESOURCE_VERSION =
      new Term.Read(Graph.INSTANCE, List.of("metadata", "resourceVersion"));

  void check() {
    List<Resource> written = context.written();
    var chosenWhole = new HashSet<Term>();
    for (Resource resource : written) {
      if (globalName(resource).map(TermLocation::term).orElse(null) instanceof Term.Read read
          && InputFields.isInput(read)
          && context.inputs().lacksDefault(read)) {
        chosenWhole.add(read);
      }
    }
    for (Resource resource : written) {
      if (isSameForAll(resource)) {
        boolean perNamespace = resource.node().type().namespaced() && context.isNamespaced();
        context.warn(
            Code.SHARED_NAME,
            resource.name(),
            "every instance%s gives this %s the same name, so only the first instance can create it"
                .formatted(perNamespace ? " in a namespace" : "", resource.kind()),
            "build the name from ${schema.metadata.name}, or make it an externalRef if it is meant to be shared");
      } else {
        Optional<TermLocation> global = globalName(resource);
        Optional<String> why = global.flatMap(found -> collision(found.term(), chosenWhole));
        if (why.isPresent()) {
          context.warn(
              Code.SHARED_NAME,
              global.orElseThrow(),
              "this name %s, so two instances may end up managing the same %s"
                  .formatted(why.get(), resource.kind()),
              "add a hash of `namespace + \"/\" + name`, or join the two with `_` or `.` if the name allows it");
        }
      }
      checkBareName(resource);
      checkUnstableName(resource);
    }
  }

  private void checkUnstableName(Resource resource) {
    if (resource.name().term().reads().contains(RESOURCE_VERSION)) {
      context.warn(
          Code.UNSTABLE_NAME,
          resource.name(),
          "the instance's resourceVersion changes with every write, its status included, so this %s is replaced again and again"
              .formatted(resource.kind()),
          "use ${string(schema.metadata.generation)}, which changes only with the spec");
    }
  }

  private static boolean isSameForAll(Resource resource) {
    return resource.name().isPresent()
        && resource.node().forEach().isEmpty()
        && !resource.kind().equals("CustomResourceDefinition")
        && TermComparison.isShared(resource.name().term())
        && TermComparison.isShared(resource.namespace());
  }

  /** A name that must differ from those of other namespaces. */
  private static Optional<TermLocation> globalName(Resource resource) {
    boolean isClusterWide =
        !resource.node().type().namespaced() && !DICTATED.contains(resource.kind());
    return CloudKind.of(resource)
        .filter(CloudKind::isAccountWide)
        .flatMap(kind -> kind.nameOf(resource))
        .or(() -> isClusterWide ? Optional.of(resource.name()) : Optional.empty());
  }

  /**
   * A name that a user must choose whole is theirs to keep unique, and so are those built from it.
   */
  private Optional<String> collision(Term name, Set<Term> chosenWhole) {
    List<Term> pieces = name.pieces();
    if (name instanceof Term.Constant) {
      return Optional.of("is the same for every instance");
    }
    boolean isDecidable =
        TermComparison.isPlain(name)
            && TermComparison.unknowns(name).stream().allMatch(InputFields::isInput);
    if (!context.isNamespaced() || !isDecidable || !Collections.disjoint(pieces, chosenWhole)) {
      return Optional.empty();
    }
    if (!pieces.contains(TermComparison.NAMESPACE)) {
      return Optional.of("lacks the namespace");
    }
    if (TermComparison.isShared(name)) {
      return Optional.of("is the same for every instance in a namespace");
    }
    List<Term> variable = pieces.stream().filter(Term.Read.class::isInstance).toList();
    int first = pieces.indexOf(variable.getFirst());
    int last = pieces.lastIndexOf(variable.getLast());
    String between = TermComparison.describe(Term.joined(pieces.subList(first, last + 1)));
    return between.replaceAll("\\$\\{[^}]*}", "").matches("[-a-z0-9]*")
        ? Optional.of(
            "joins the namespace with `-`, which gives `a-b`/`c` and `a`/`b-c` the same name")
        : Optional.empty();
  }

  private void checkBareName(Resource resource) {
    CloudKind kind = CloudKind.of(resource).orElse(null);
    if (kind == null || !kind.holdsData() || kind.data().equals(CloudKind.KEY)) {
      return;
    }
    for (TermLocation name :
        List.of(resource.name(), kind.nameOf(resource).orElse(resource.name()))) {
      if (name.term().equals(TermComparison.NAME)) {
        context.warn(
            Code.BARE_NAME,
            name,
            "the %s has exactly the instance's name, so it may collide with one that somebody created by hand"
                .formatted(kind.data()),
            "add a suffix that only this API uses");
        return;
      }
    }
  }
}
