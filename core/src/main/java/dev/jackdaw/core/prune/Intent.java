package dev.jackdaw.core.prune;

import com.google.common.base.Suppliers;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.plan.ManagedChild;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.core.schema.Schema;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Tells deletions that an edit of the instance's spec requested from those with any other cause.
 */
public final class Intent {
  private final Optional<PruneBasis> basis;
  private final Metadata metadata;
  private final Supplier<Optional<Replay>> earlier;
  private final Supplier<Replay> present;

  /**
   * Renders nothing until a method needs it.
   *
   * @param basis the basis recorded on the instance
   * @param instance the instance, with its defaults
   * @param replay renders an instance with the current revision and references
   */
  public Intent(
      Optional<PruneBasis> basis,
      JsonNode instance,
      Schema schema,
      Function<JsonNode, Replay> replay) {
    this.basis = basis;
    metadata = Metadata.of(instance);
    earlier =
        Suppliers.memoize(
            () -> basis.flatMap(known -> known.beforeRequest(instance, schema)).map(replay));
    present = Suppliers.memoize(() -> replay.apply(instance));
  }

  /** For a Graph, which is its own definition, so that no edit of it requests a deletion. */
  public static Intent none(JsonNode owner) {
    return new Intent(
        Optional.empty(),
        owner,
        Schema.of(Json.object()),
        _ -> {
          throw new IllegalStateException("with no basis, there is nothing to replay");
        });
  }

  /** Whether the edit of the spec, and nothing else, is why the child is no longer rendered. */
  public boolean requestsDeletionOf(ManagedChild child) {
    return hasRequested(child)
        || (manifestBeforeRequest(child.ref()).isPresent() && !present.get().renders(child.ref()));
  }

  /** Whether an earlier reconcile recorded that the child's deletion was requested. */
  boolean hasRequested(ManagedChild child) {
    String uid = child.uid();
    return basis
        .filter(known -> known.isOf(metadata) && known.requested().contains(uid))
        .isPresent();
  }

  /** What would be rendered now if the spec had not been edited. Empty if it was not edited. */
  public Optional<ObjectNode> manifestBeforeRequest(ObjectRef ref) {
    return earlier.get().flatMap(replay -> replay.manifestOf(ref));
  }

  /** The objects that are no longer rendered because of the edit, whether or not they exist. */
  public List<GivenUp> givenUp() {
    return earlier.get().map(replay -> replay.renderedButNotBy(present.get())).orElse(List.of());
  }
}
