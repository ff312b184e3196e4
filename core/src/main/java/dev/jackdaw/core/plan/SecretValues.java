package dev.jackdaw.core.plan;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Sets;
import com.google.common.graph.Traverser;
import dev.jackdaw.core.cel.Bindings;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.graph.Graph;
import dev.jackdaw.core.graph.Node;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * The values of the Secrets that a reconcile has seen. Our own messages quote no value, so this is
 * for text that others compose: an author's condition, or the name of an object. Only text that may
 * derive from a Secret is masked, since masking an echoed input would confirm a guess.
 */
public final class SecretValues {
  public static final String MASK = "[redacted]";

  /** Masking a shorter value would garble ordinary words, and so give the value away. */
  private static final int SHORTEST = 6;

  private final List<String> longestFirst;

  private SecretValues(List<String> longestFirst) {
    this.longestFirst = longestFirst;
  }

  public static SecretValues in(Graph graph, Bindings bindings) {
    return of(
        graph.nodes().stream()
            .filter(node -> node.type().isSecret() || node.hasComputedKind())
            .flatMap(
                node ->
                    Stream.ofNullable(bindings.valueOf(node.id()))
                        .flatMap(value -> value.isArray() ? value.valueStream() : Stream.of(value))
                        .filter(object -> node.refOf(object).type().isSecret()))
            .toList());
  }

  /**
   * What to mask in a resource's message. A generated value is always masked: an operator that was
   * given only the Secret's name may quote it, and nobody can guess it.
   */
  public static SecretValues forMessageOf(Node node, Graph graph, Bindings bindings) {
    return node.holdsSecret() ? in(graph, bindings) : generatedIn(graph, bindings);
  }

  /** The Secrets that the resource depends on, directly or through other resources. */
  static SecretValues upstreamOf(Node node, Graph graph, Bindings bindings) {
    Traverser<String> dependencies =
        Traverser.forGraph(
            id -> graph.node(id).stream().flatMap(one -> one.dependencies().stream()).toList());
    Set<String> upstream = Sets.newHashSet(dependencies.breadthFirst(node.dependencies()));
    return in(graph, id -> upstream.contains(id) ? bindings.valueOf(id) : null);
  }

  static SecretValues generatedIn(Graph graph, Bindings bindings) {
    var secrets = new ArrayList<JsonNode>();
    for (Node node : graph.nodes()) {
      Set<String> keys = node.policies().generated().keySet();
      JsonNode value = keys.isEmpty() ? null : bindings.valueOf(node.id());
      if (value == null) {
        continue;
      }
      for (JsonNode secret : value.isArray() ? value : List.of(value)) {
        if (secret.path("data") instanceof ObjectNode data) {
          secrets.add(Json.object().set("data", data.deepCopy().retain(keys)));
        }
      }
    }
    return of(secrets);
  }

  public static SecretValues of(Collection<? extends JsonNode> secrets) {
    return new SecretValues(
        secrets.stream()
            .flatMap(
                secret ->
                    Stream.concat(
                        secret.path("data").valueStream().flatMap(SecretValues::forms),
                        secret.path("stringData").valueStream().map(Json::text)))
            .filter(form -> form.length() >= SHORTEST)
            .sorted(Comparator.comparingInt(String::length).reversed())
            .toList());
  }

  /** Leaves out the values that appear in this source, since masking one would reveal the match. */
  public SecretValues notIn(String source) {
    return new SecretValues(
        longestFirst.stream().filter(value -> !source.contains(value)).toList());
  }

  Condition mask(Condition condition) {
    return new Condition(
        mask(condition.type()),
        condition.status(),
        mask(condition.reason()),
        mask(condition.message()));
  }

  public String mask(String text) {
    String masked = text;
    for (String value : longestFirst) {
      masked = masked.replace(value, MASK);
    }
    return masked;
  }

  private static Stream<String> forms(JsonNode stored) {
    String encoded = Json.text(stored);
    try {
      return Stream.of(encoded, new String(Base64.getDecoder().decode(encoded), UTF_8).strip());
    } catch (IllegalArgumentException _) {
      return Stream.of(encoded); // A manifest that stands for an object has not been validated.
    }
  }
}
