package dev.jackdaw.api;

import dev.jackdaw.authoring.render.Rendering;
import dev.jackdaw.core.cel.Expression;
import dev.jackdaw.core.document.Json;
import java.util.Collections;
import java.util.List;
import java.util.Map;

/** What one instance comes to. Immutable. */
public final class RenderedInstance {
  private final Rendering rendering;

  RenderedInstance(Rendering rendering) {
    this.rendering = rendering;
  }

  /**
   * Returns the instance, with its defaults and with the status that the controller would write.
   */
  public Manifest instance() {
    return new Manifest(Json.object().setAll(rendering.object()).set("status", rendering.status()));
  }

  /** Returns its children, each after those that it reads. */
  public List<Manifest> objects() {
    return rendering.simulation().applied().stream()
        .map(step -> new Manifest(step.manifest()))
        .toList();
  }

  /**
   * Returns the children of one resource: none if it waits, fails or is left out.
   *
   * @throws IllegalArgumentException if the definition has no resource with this id
   */
  public List<Manifest> objects(String id) {
    if (!rendering.simulation().plan().outcomes().containsKey(id)) {
      throw new IllegalArgumentException("the definition has no resource `%s`".formatted(id));
    }
    return rendering.simulation().applied().stream()
        .filter(step -> step.node().id().equals(id))
        .map(step -> new Manifest(step.manifest()))
        .toList();
  }

  /** Returns why each resource that waits does, by id. */
  public Map<String, String> waiting() {
    return Collections.unmodifiableMap(rendering.simulation().waiting());
  }

  /**
   * Returns the source of each {@code readyWhen} that lacked its data, and was taken as met. An
   * object that was taken to meet {@code readiness: Auto} gives those words.
   */
  public List<String> assumptions() {
    return rendering.simulation().assumed().stream()
        .map(unready -> unready.readyWhen().map(Expression::source).orElseGet(unready::requirement))
        .distinct()
        .toList();
  }

  /** Returns the expressions that failed for this instance, at their places in its definition. */
  public List<Diagnostic> errors() {
    return Diagnostic.of(rendering.problems());
  }
}
