package dev.jackdaw.core.graph;

import dev.jackdaw.core.cel.Expression;
import dev.jackdaw.core.schema.ApiKind;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.core.schema.ResourceType;
import dev.jackdaw.core.schema.Schema;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import tools.jackson.databind.JsonNode;

/**
 * One resource of a graph.
 *
 * @param id inside a nested graph, the ids from the outermost one down, joined by dots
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
   * The placeholder type of a Graph's node whose {@code apiVersion} or {@code kind} is computed.
   */
  public static final ResourceType COMPUTED =
      new ResourceType(new ApiKind("", "", "computed kind"), "", true);

  /**
   * Whether a resource is written, read or computed, and whether it stands for a list of objects.
   */
  public enum Form {
    SINGLE,
    COLLECTION,
    EXTERNAL,
    EXTERNAL_COLLECTION,
    DEF,
    // Only a Graph has the rest.
    DEF_COLLECTION,
    PATCH,
    PATCH_COLLECTION,
    /** A nested graph. Its members are nodes of their own, and its value holds theirs by name. */
    NESTED;

    public boolean isPatch() {
      return this == PATCH || this == PATCH_COLLECTION;
    }

    /** Whether it only computes a value, and so has no kind. */
    public boolean isValue() {
      return this == DEF || this == DEF_COLLECTION || this == NESTED;
    }

    public boolean isWritten() {
      return this == SINGLE || this == COLLECTION;
    }

    public boolean isExternal() {
      return this == EXTERNAL || this == EXTERNAL_COLLECTION;
    }

    public boolean isList() {
      return this == COLLECTION
          || this == EXTERNAL_COLLECTION
          || this == DEF_COLLECTION
          || this == PATCH_COLLECTION;
    }

    /** The field of a resource that holds its {@link Node#template()}. */
    public String field() {
      return switch (this) {
        case SINGLE, COLLECTION -> "template";
        case EXTERNAL, EXTERNAL_COLLECTION -> "externalRef";
        case DEF, DEF_COLLECTION -> "def";
        case PATCH, PATCH_COLLECTION -> "patch";
        case NESTED -> "graph";
      };
    }
  }

  /** One entry of {@code forEach}. */
  public record Dimension(String iterator, Expression items) {}

  /** Whether it has a value but no object. */
  public boolean isDef() {
    return form.isValue();
  }

  /** Whether its kind is known only from its steps. {@link #type()} then addresses nothing. */
  public boolean hasComputedKind() {
    return type.equals(COMPUTED);
  }

  /** The address of one of its objects, for a message. */
  public ObjectRef refOf(JsonNode object) {
    if (isDef()) {
      return new ObjectRef(DEF, "", id);
    }
    boolean namespaced = object.path("metadata").has("namespace");
    return ObjectRef.of(
        hasComputedKind() ? new ResourceType(ApiKind.of(object), "", namespaced) : type, object);
  }

  /** Whether it is directly or indirectly inside this nested graph. */
  public boolean isWithin(String nestedGraph) {
    return id.startsWith(nestedGraph + ".");
  }

  /** The node as one of its steps has it, once the kind has been computed. */
  public Node withType(ResourceType computed) {
    return with(computed, readyWhen, health, dependencies, dispensable);
  }

  public Node withDependencies(List<String> all, Set<String> dispensableOnes) {
    return with(type, readyWhen, health, all, dispensableOnes);
  }

  /** Whether its kind is not installed. {@link #type()} then addresses nothing. */
  public boolean awaitsKind() {
    return unresolved.orElse(null) instanceof Unresolved.Absent;
  }

  /** The resource with nothing that could keep its objects from being ready. */
  public Node alwaysReady() {
    return with(type, List.of(), HealthRules.NONE, dependencies, dispensable);
  }

  private Node with(
      ResourceType type,
      List<Expression> readyWhen,
      HealthRules health,
      List<String> dependencies,
      Set<String> dispensable) {
    return new Node(
        id,
        form,
        type,
        schema,
        unresolved,
        template,
        forEach,
        includeWhen,
        readyWhen,
        health,
        dependencies,
        dispensable,
        optional,
        wave,
        policies,
        holdsSecret);
  }
}
