package dev.jackdaw.core.graph;

import dev.jackdaw.core.cel.Expression;
import dev.jackdaw.core.schema.ResourceType;
import java.util.List;

/**
 * One resource of a graph.
 *
 * @param template the manifest; for a reference, its apiVersion, kind and metadata
 * @param dependencies the ids that it reads directly, each once
 * @param wave its place in deletion, from 1: higher waves go first
 * @param holdsSecret whether it is a Secret, or may be rendered with a value from one
 */
public record Node(
    String id,
    Form form,
    ResourceType type,
    Template template,
    List<Dimension> forEach,
    List<Expression> includeWhen,
    List<Expression> readyWhen,
    List<String> dependencies,
    int wave,
    Policies policies,
    boolean holdsSecret) {

  /** Whether a node is written or only read, and whether it stands for one object or a list. */
  public enum Form {
    SINGLE,
    COLLECTION,
    EXTERNAL,
    EXTERNAL_COLLECTION;

    public boolean isExternal() {
      return this == EXTERNAL || this == EXTERNAL_COLLECTION;
    }

    public boolean isList() {
      return this == COLLECTION || this == EXTERNAL_COLLECTION;
    }
  }

  /** One entry of {@code forEach}. */
  public record Dimension(String iterator, Expression items) {}
}
