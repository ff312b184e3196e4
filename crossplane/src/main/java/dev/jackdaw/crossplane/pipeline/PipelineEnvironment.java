package dev.jackdaw.crossplane.pipeline;

import static java.util.stream.Collectors.joining;

import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.schema.ApiKind;
import dev.jackdaw.core.schema.Catalog;
import dev.jackdaw.core.schema.ResourceType;
import dev.jackdaw.crossplane.wire.Wire;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Everything outside a pipeline that it can read or call. Each part may throw {@link
 * CannotCompose}.
 */
public record PipelineEnvironment(Caller functions, Supply objects, Catalog kinds, Types types) {
  /** Reaches a function that is running. */
  public interface Caller {
    Wire.Response call(String function, Wire.Request request);
  }

  /** Where required resources and credentials come from. */
  public interface Supply {
    List<ObjectNode> find(Query query);
  }

  /** Says how a kind is addressed, or nothing if it is not served. */
  public interface Types {
    /** With no cluster to ask, the scope of an unknown kind is {@code seemsNamespaced}. */
    Optional<ResourceType> of(ApiKind kind, boolean seemsNamespaced);
  }

  /**
   * Objects that a function requires.
   *
   * @param namespace empty for all
   * @param name empty to go by the labels
   */
  public record Query(
      ApiKind kind, String namespace, String name, SortedMap<String, String> labels) {
    private static final Pattern WORD = Pattern.compile("[\\w.:/-]*");

    public Query {
      // They become parts of a URL and of a selector.
      if (!Stream.of(List.of(namespace, name), labels.keySet(), labels.values())
              .flatMap(Collection::stream)
              .allMatch(WORD.asMatchPredicate())
          || namespace.matches(".*[./:].*")) {
        throw new CannotCompose(
            "it asks for a %s by a name or a label that none can have".formatted(kind.kind()));
      }
    }

    /** The namespace to search. Empty if nothing can match, as for a name with no namespace. */
    public Optional<String> namespaceFor(ResourceType type) {
      if (!type.namespaced()) {
        return Optional.of("");
      }
      return namespace.isEmpty() && !name.isEmpty() ? Optional.empty() : Optional.of(namespace);
    }

    static Query secret(String namespace, String name) {
      return new Query(ApiKind.SECRET, namespace, name, new TreeMap<>());
    }

    /** An object with no namespace is in every one. */
    public boolean matches(JsonNode object) {
      Metadata metadata = Metadata.of(object);
      return ApiKind.of(object).equals(kind)
          && (namespace.isEmpty()
              || metadata.json().path("namespace").stringValue(namespace).equals(namespace))
          && (name.isEmpty() || metadata.name().equals(name))
          && labels.entrySet().stream()
              .allMatch(
                  label ->
                      metadata.labels().has(label.getKey())
                          && metadata.label(label.getKey()).equals(label.getValue()));
    }

    public String labelSelector() {
      return labels.entrySet().stream()
          .map(label -> label.getKey() + "=" + label.getValue())
          .collect(joining(","));
    }
  }
}
