package dev.jackdaw.authoring.lint;

import dev.jackdaw.authoring.workspace.Api;
import dev.jackdaw.core.cel.Expression;
import dev.jackdaw.core.cel.Term;
import dev.jackdaw.core.document.FieldPath;
import dev.jackdaw.core.graph.Graph;
import dev.jackdaw.core.graph.Node;
import dev.jackdaw.core.graph.Template;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import tools.jackson.databind.JsonNode;

/**
 * Turns templates into terms. What one resource reads of another's template, or of a def, is put in
 * its place.
 */
final class Resolver {
  private final Api api;
  private final Map<String, Term> variables = new HashMap<>();
  private final Set<String> excludable = new HashSet<>();
  private final Map<String, Set<String>> ancestors = new HashMap<>();

  Resolver(Api api) {
    this.api = api;
    variables.put(Graph.INSTANCE, live(Graph.INSTANCE));
  }

  /** Call it for each resource in topological order. */
  Resource resolve(Node node) {
    FieldPath at = api.pathOf(node);
    Function<String, Term> graph = this::variable;
    List<Expression> lists = node.forEach().stream().map(Node.Dimension::items).toList();
    List<TermLocation> forEach = locations(node.id(), at.key("forEach"), lists, graph);
    var iterators = new HashMap<String, Term>();
    for (int i = 0; i < forEach.size(); i++) {
      iterators.put(node.forEach().get(i).iterator(), forEach.get(i).term().get(Term.ITEM));
    }
    Term manifest = termOf(node.template(), name -> iterators.getOrDefault(name, variable(name)));
    variables.put(node.id(), seenFromOutside(node, manifest));
    if (node.optional()
        || !node.includeWhen().isEmpty()
        || node.dependencies().stream()
            .anyMatch(id -> excludable.contains(id) && !node.dispensable().contains(id))) {
      excludable.add(node.id());
    }
    var earlier = new HashSet<>(node.dependencies());
    node.dependencies().forEach(id -> earlier.addAll(ancestors.getOrDefault(id, Set.of())));
    ancestors.put(node.id(), earlier);
    return new Resource(
        node,
        new TermLocation(node.id(), api.manifestPathOf(node), manifest),
        locations(node.id(), at.key("includeWhen"), node.includeWhen(), graph),
        locations(node.id(), at.key("readyWhen"), node.readyWhen(), Resolver::live),
        forEach,
        excludable.contains(node.id()),
        earlier);
  }

  /** The status fields, and each condition. */
  List<TermLocation> status() {
    FieldPath at = FieldPath.of("spec", "schema", "status");
    var locations =
        new ArrayList<>(
            locations("status", at.key("conditions"), api.graph().conditions(), this::variable));
    locations.addFirst(
        new TermLocation("status", at, termOf(api.graph().status(), this::variable)));
    return locations;
  }

  /** A variable as it is in the cluster, whatever its template says. */
  static Term live(String name) {
    return new Term.Read(name, List.of());
  }

  private Term variable(String name) {
    return variables.getOrDefault(name, new Term.Absent());
  }

  private Term seenFromOutside(Node node, Term manifest) {
    Term live = live(node.id());
    if (node.isDef() && !node.form().isList()) {
      return manifest;
    }
    if (node.form().isList() || !(opened(manifest, live) instanceof Term.Fields object)) {
      return live;
    }
    if (node.type().isSecret()) {
      object.entries().put("data", live.get("data")); // So that whatever reads it is known to.
    }
    if (object.get("metadata") instanceof Term.Fields metadata && api.type().namespaced()) {
      metadata.entries().putIfAbsent("namespace", TermComparison.NAMESPACE);
    }
    return object;
  }

  /** A copy in which the keys that are not written come from the live object. */
  private static Term opened(Term written, Term live) {
    return switch (written) {
      case Term.Fields(var entries, _) -> {
        var copy = new LinkedHashMap<String, Term>();
        entries.forEach((key, entry) -> copy.put(key, opened(entry, live.get(key))));
        yield new Term.Fields(copy, live);
      }
      case Term.Items(var items) ->
          new Term.Items(items.stream().map(item -> opened(item, live.get(Term.ITEM))).toList());
      default -> written;
    };
  }

  private static List<TermLocation> locations(
      String subject,
      FieldPath list,
      List<Expression> expressions,
      Function<String, Term> variables) {
    return IntStream.range(0, expressions.size())
        .mapToObj(i -> new TermLocation(subject, list.index(i), expressions.get(i).term(variables)))
        .toList();
  }

  private static Term termOf(Template template, Function<String, Term> variables) {
    return switch (template) {
      case Template.Computed(_, var expression) -> expression.term(variables);
      case Template.Sequence(var items) ->
          new Term.Items(items.stream().map(item -> termOf(item, variables)).toList());
      case Template.Mapping(var entries) ->
          fields(entries.entrySet(), entry -> termOf(entry, variables));
      case Template.Literal(var value) -> termOf(value);
    };
  }

  private static Term termOf(JsonNode value) {
    if (value.isObject()) {
      return fields(value.properties(), Resolver::termOf);
    }
    if (value.isArray()) {
      return new Term.Items(value.valueStream().map(Resolver::termOf).toList());
    }
    return value.isNull() || value.isMissingNode() ? new Term.Absent() : new Term.Constant(value);
  }

  private static <T> Term fields(Set<Map.Entry<String, T>> entries, Function<T, Term> convert) {
    var terms = new LinkedHashMap<String, Term>();
    entries.forEach(entry -> terms.put(entry.getKey(), convert.apply(entry.getValue())));
    return new Term.Fields(terms, new Term.Absent());
  }
}
