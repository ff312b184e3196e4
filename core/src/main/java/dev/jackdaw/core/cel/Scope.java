package dev.jackdaw.core.cel;

import dev.jackdaw.core.cel.type.Origin;
import dev.jackdaw.core.cel.type.Type;
import dev.jackdaw.core.cel.value.IncludedResources;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The variables that an expression may name. Immutable. */
public final class Scope {
  private static final Scope EMPTY = new Scope(null, null, false);

  /**
   * A variable.
   *
   * @param key what {@link Bindings} call it, which differs for a node of a nested graph
   * @param local whether it is an iterator, or the variable of a {@code readyWhen}
   */
  record Variable(String name, String key, Type type, boolean local) {
    /** Whether kro reads it as plain JSON, though it has a type (E3). */
    boolean raw() {
      return local && type != Type.Scalar.DYN;
    }
  }

  private final @Nullable Scope outer;
  private final @Nullable Variable variable;
  private final boolean runtime;

  private Scope(@Nullable Scope outer, @Nullable Variable variable, boolean runtime) {
    this.outer = outer;
    this.variable = variable;
    this.runtime = runtime;
  }

  public static Scope empty() {
    return EMPTY;
  }

  /** Adds a resource. */
  public Scope with(String name, StaticType type) {
    return with(name, type, false, false);
  }

  /** Adds the instance, whose lists are plain whatever their list type. */
  public Scope withInstance(String name, StaticType type) {
    return with(name, type, true, false);
  }

  /** Adds an iterator, or the variable of a {@code readyWhen}. */
  public Scope withRaw(String name, StaticType type) {
    return with(name, type, true, true);
  }

  /** Allows {@code runtime.*}, and makes the result a Condition or a list of them. */
  public Scope withRuntime() {
    return new Scope(this, null, true);
  }

  private Scope with(String name, StaticType declared, boolean plainLists, boolean local) {
    Type type = declared.at(Origin.variable(name, plainLists, false));
    return new Scope(this, new Variable(name, name, type, local), runtime);
  }

  /**
   * Makes the variable {@code key} known by another name, which hides any variable of that name.
   */
  public Scope withAlias(String name, String key) {
    Variable found = find(key).orElseThrow();
    return new Scope(this, new Variable(name, key, found.type(), found.local()), runtime);
  }

  public StaticType typeOf(String name) {
    return new StaticType(find(name).orElseThrow().type());
  }

  /** Adds {@code resources}, whose fields are these variables. The compiler does without it. */
  public Scope withResources(Collection<String> ids) {
    var fields = new HashMap<String, StaticType>();
    ids.forEach(id -> fields.put(id, typeOf(id)));
    return with(IncludedResources.NAME, StaticType.objectOf(IncludedResources.NAME, fields));
  }

  /** Without the members of nested graphs under their full ids, which no expression can spell. */
  Set<String> names() {
    var names = new HashSet<String>();
    for (Scope scope = this; scope != null; scope = scope.outer) {
      if (scope.variable != null && !scope.variable.name().contains(".")) {
        names.add(scope.variable.name());
      }
    }
    return names;
  }

  boolean hasRuntime() {
    return runtime;
  }

  public boolean has(String name) {
    return find(name).isPresent();
  }

  Optional<Variable> find(String name) {
    for (Scope scope = this; scope != null; scope = scope.outer) {
      if (scope.variable != null && scope.variable.name().equals(name)) {
        return Optional.of(scope.variable);
      }
    }
    return Optional.empty();
  }
}
