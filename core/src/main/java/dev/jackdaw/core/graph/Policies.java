package dev.jackdaw.core.graph;

import com.google.common.base.CaseFormat;
import dev.jackdaw.core.document.Metadata;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/**
 * How a resource's objects are adopted, updated, deleted and pruned.
 *
 * @param adoption empty to leave the choice to the controller's flag
 * @param prune empty to leave the choice to the kind and the controller's flag
 * @param replicas the field that an autoscaler would set, if the kind can be scaled
 * @param generated a Secret's keys that are made once and then kept
 */
public record Policies(
    Optional<Adoption> adoption,
    Update update,
    Deletion deletion,
    Optional<Prune> prune,
    List<FieldPattern> ignored,
    Optional<FieldPattern> replicas,
    Map<String, GeneratedKey> generated) {

  /** For an object that is not treated as a scale target, and generates nothing. */
  public Policies(
      Optional<Adoption> adoption,
      Update update,
      Deletion deletion,
      Optional<Prune> prune,
      List<FieldPattern> ignored) {
    this(adoption, update, deletion, prune, ignored, Optional.empty(), Map.of());
  }

  /** The policies of one object, whose manifest may have computed that it is kept. */
  public Policies of(JsonNode manifest) {
    return DeletionAnnotation.keeps(Metadata.of(manifest))
        ? new Policies(adoption, update, Deletion.ORPHAN, prune, ignored, replicas, generated)
        : this;
  }

  /** Whether the instance records each object, so that one which has gone is not made again. */
  public boolean isCreatedOnce() {
    return update == Update.CREATE_ONLY || !generated.isEmpty();
  }

  /** A policy as a definition spells it, such as {@code CreateOnly}. */
  public static String asWritten(Enum<?> policy) {
    return CaseFormat.UPPER_UNDERSCORE.to(CaseFormat.UPPER_CAMEL, policy.name());
  }

  /** What to do about an existing object that belongs to no instance. */
  public enum Adoption {
    REFUSE,
    ADOPT
  }

  /** What to do when an object differs from its manifest. */
  public enum Update {
    APPLY,
    CREATE_ONLY,
    RECREATE
  }

  /** What to do with an object that is no longer wanted. */
  public enum Deletion {
    DELETE,
    ORPHAN
  }

  /** Whether a deletion needs approval when no edit of the instance's spec asked for it. */
  public enum Prune {
    CONFIRM,
    AUTOMATIC;

    @Override
    public String toString() {
      return asWritten(this);
    }
  }
}
