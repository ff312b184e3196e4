package dev.jackdaw.core.graph;

import dev.jackdaw.core.cel.Expression;
import dev.jackdaw.core.schema.ApiKind;
import dev.jackdaw.core.schema.ResourceType;
import dev.jackdaw.core.schema.Schema;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * One resource of a graph.
 *
 * @param schema that of its objects; empty for a def
 * @param unresolved present if its kind is deferred and cannot be used, so that it has no steps
 * @param template the manifest; for a reference, its apiVersion, kind and metadata; for a def, its
 *     values
 * @param dependencies the ids that it reads directly or is ordered after, each once
 * @param dispensable the dependencies that can be excluded without excluding this resource
 * @param optional whether it is a reference that is excluded while its object is missing
 * @param wave its place in the order of deletion, from 1: higher waves are deleted first
 * @param holdsSecret whether it is a Secret, or may be rendered with a value from one
 */
public record Node(
    String id,
    Form form,
    ResourceType type,
    Optional<Schema> schema,
    Optional<Unresolved> unresolved,
    Template template,
    List<Dimension> forEach,
    List<Expression> includeWhen,
    List<Expression> readyWhen,
    HealthRules health,
    List<String> dependencies,
    Set<String> dispensable,
    boolean optional,
    int wave,
    Policies policies,
    boolean holdsSecret) {
  /** The placeholder type of a def, which has no object. */
  public static final ResourceType DEF = new ResourceType(new ApiKind("", "", "def"), "", false);

  /**
   * Whether a resource is written, read or computed, and whether it stands for a list of objects.
   */
  public enum Form {
    SINGLE,
    COLLECTION,
    EXTERNAL,
    EXTERNAL_COLLECTION,
    DEF;

    public boolean isWritten() {
      return this == SINGLE || this == COLLECTION;
    }

    public boolean isExternal() {
      return this == EXTERNAL || this == EXTERNAL_COLLECTION;
    }

    public boolean isList() {
      return this == COLLECTION || this == EXTERNAL_COLLECTION;
    }

    /** The field of a resource that holds its {@link Node#template()}. */
    public String field() {
      return switch (this) {
        case SINGLE, COLLECTION -> "template";
        case EXTERNAL, EXTERNAL_COLLECTION -> "externalRef";
        case DEF -> "def";
      };
    }
  }

  /** One entry of {@code forEach}. */
  public record Dimension(String iterator, Expression items) {}

  public boolean isDef() {
    return form == Form.DEF;
  }

  /** Whether its kind is not installed. {@link #type()} then addresses nothing. */
  public boolean awaitsKind() {
    return unresolved.orElse(null) instanceof Unresolved.Absent;
  }

  /** The resource with nothing that could keep its objects from being ready. */
  public Node alwaysReady() {
    return new Node(
        id,
        form,
        type,
        schema,
        unresolved,
        template,
        forEach,
        includeWhen,
        List.of(),
        HealthRules.NONE,
        dependencies,
        dispensable,
        optional,
        wave,
        policies,
        holdsSecret);
  }
}
