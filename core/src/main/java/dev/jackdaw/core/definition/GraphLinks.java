package dev.jackdaw.core.definition;

import com.google.common.collect.Sets;
import dev.jackdaw.core.cel.Mention;
import dev.jackdaw.core.cel.Term;
import dev.jackdaw.core.definition.DefinitionSpec.Resource;
import dev.jackdaw.core.definition.ReferencesCheck.Linked;
import dev.jackdaw.core.diagnostic.Code;
import dev.jackdaw.core.diagnostic.Findings;
import dev.jackdaw.core.document.Place;
import dev.jackdaw.core.graph.Node;
import dev.jackdaw.core.graph.Node.Form;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Checks what a Graph's nodes read, and adds the dependencies that nested graphs bring. */
final class GraphLinks {
  private final Map<String, Resource> byId = new HashMap<>();
  private final List<Linked> nodes;
  private final Names names;
  private final Findings findings;

  private GraphLinks(List<Linked> nodes, Names names, Findings findings) {
    this.nodes = nodes;
    this.names = names;
    this.findings = findings;
    nodes.forEach(node -> byId.put(node.resource().id(), node.resource().declared()));
  }

  static List<Linked> complete(List<Linked> nodes, Names names, Findings findings) {
    var links = new GraphLinks(nodes, names, findings);
    nodes.forEach(node -> links.checkReads(node.resource()));
    Map<String, Map<String, Place>> captures = links.captures();
    return nodes.stream().map(node -> links.withNesting(node, captures)).toList();
  }

  private void checkReads(ParsedResource node) {
    Stream.concat(node.inputs(), node.includeWhen().stream())
        .flatMap(source -> source.mentionsByExpression().stream())
        .forEach(mentions -> checkExpression(node.declared(), mentions));
  }

  private void checkExpression(Resource reader, List<Mention> mentions) {
    Resource first = null;
    for (Mention mention : mentions) {
      Resource read = names.resolve(reader, mention).map(byId::get).orElse(null);
      if (read == null) {
        continue;
      }
      if (read.form().isPatch()) {
        findings.error(
            Code.UNKNOWN_IDENTIFIER,
            mention.at(),
            "`%s` is a patch, which has no value".formatted(mention.name()),
            "read its object with a `ref`");
      } else if (first == null) {
        first = read;
      } else if (!first.level().equals(read.level())) {
        findings.error(
            Code.MISPLACED_EXPRESSION,
            mention.at(),
            "one expression may read only one level of nesting, but `%s` and `%s` are on two"
                .formatted(first.name().orElse(""), mention.name()),
            "copy the outer value into a `def` of the nested graph");
        return;
      }
    }
  }

  /** What the members of each nested graph read from outside it, by the level of those members. */
  private Map<String, Map<String, Place>> captures() {
    var captures = new HashMap<String, Map<String, Place>>();
    for (Linked node : nodes) {
      for (String level : levelsAround(node.resource().id())) {
        node.dependencies()
            .forEach(
                (id, at) -> {
                  if (!id.startsWith(level)) {
                    captures.computeIfAbsent(level, _ -> new LinkedHashMap<>()).putIfAbsent(id, at);
                  }
                });
      }
    }
    return captures;
  }

  private Linked withNesting(Linked node, Map<String, Map<String, Place>> captures) {
    String id = node.resource().id();
    var dependencies = new LinkedHashMap<>(node.dependencies());
    levelsAround(id + ".")
        .forEach(
            level -> captures.getOrDefault(level, Map.of()).forEach(dependencies::putIfAbsent));
    var members = new HashSet<String>();
    if (node.resource().form() == Form.NESTED) {
      for (Linked other : nodes) {
        Resource member = other.resource().declared();
        if (member.level().equals(Optional.of(id + "."))
            && !member.form().isPatch()
            && names.ids().contains(other.resource().id())) {
          members.add(other.resource().id());
          dependencies.put(other.resource().id(), new Place.Value(member.path().key("id")));
        }
      }
    }
    return new Linked(node.resource(), dependencies, Set.copyOf(members));
  }

  /** For {@code a.b.c}, these are {@code a.} and {@code a.b.}. */
  private static List<String> levelsAround(String id) {
    return IntStream.range(0, id.length())
        .filter(i -> id.charAt(i) == '.')
        .mapToObj(i -> id.substring(0, i + 1))
        .toList();
  }

  /**
   * Makes each reader of a nested graph depend on the very members that it reads. It then waits for
   * those alone, and is left out with them. The order holds already, through the nested graph.
   */
  static List<Node> withMembersRead(List<Node> nodes) {
    var byId = new HashMap<String, Node>();
    nodes.forEach(node -> byId.put(node.id(), node));
    return nodes.stream().map(node -> withMembersRead(node, nodes, byId)).toList();
  }

  private static Node withMembersRead(Node reader, List<Node> nodes, Map<String, Node> byId) {
    Predicate<String> isNested =
        id ->
            Optional.ofNullable(byId.get(id))
                .filter(node -> node.form() == Form.NESTED)
                .isPresent();
    var expressions = new ArrayList<>(reader.includeWhen());
    reader.forEach().forEach(dimension -> expressions.add(dimension.items()));
    reader.template().computedFields().forEach(field -> expressions.add(field.expression()));
    List<Term.Read> reads =
        expressions.stream()
            .filter(expression -> expression.references().stream().anyMatch(isNested))
            .flatMap(
                expression -> expression.term(id -> new Term.Read(id, List.of())).reads().stream())
            .filter(
                read ->
                    isNested.test(read.variable())
                        && reader.dependencies().contains(read.variable()))
            .toList();
    if (reads.isEmpty()) {
      return reader;
    }
    var needed = new LinkedHashSet<>(reader.dependencies());
    var ofWhole = new LinkedHashSet<String>();
    for (Term.Read read : reads) {
      String id = read.variable();
      for (String key : read.path()) {
        if (!isNested.test(id) || !byId.containsKey(id + "." + key)) {
          break;
        }
        id = id + "." + key;
        needed.add(id);
      }
      String reached = id;
      nodes.stream()
          .filter(node -> node.isWithin(reached) && !node.form().isPatch())
          .forEach(node -> ofWhole.add(node.id()));
    }
    return reader.withDependencies(
        List.copyOf(Sets.union(needed, ofWhole)), Set.copyOf(Sets.difference(ofWhole, needed)));
  }
}
