package dev.jackdaw.core.child;

import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.graph.GraphMarks;
import dev.jackdaw.core.schema.KroNames;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

/** A child's label whose value may be too long, and the annotation that then has it in full. */
public enum HashedLabel {
  RESOURCE(ApplySetLabels.NODE_ID, GraphMarks.NODE_PATH),
  INSTANCE_NAME(ApplySetLabels.INSTANCE_NAME, "internal.kro.run/instance-name"),
  INSTANCE_GROUP(ApplySetLabels.INSTANCE_GROUP, "internal.kro.run/instance-group");

  static final List<String> ANNOTATIONS = Stream.of(values()).map(one -> one.annotation).toList();

  private final String label;
  private final String annotation;

  HashedLabel(String label, String annotation) {
    this.label = label;
    this.annotation = annotation;
  }

  /**
   * Sets the label in a manifest's {@code metadata}. kro 0.10 annotates every child with its
   * resource's id and kro 0.9 none, so a short id is annotated only where the live object is.
   */
  void write(String value, ObjectNode metadata, Optional<ObjectNode> live) {
    metadata.withObjectProperty("labels").put(label, KroNames.labelValue(value));
    boolean isFound =
        this == RESOURCE
            && live.isPresent()
            && Metadata.of(live.get()).annotations().has(annotation);
    if (isFound || !KroNames.fitsInLabel(value)) {
      metadata.withObjectProperty("annotations").put(annotation, value);
    } else {
      // A template may have copied it from its instance.
      metadata.withObjectProperty("annotations").remove(annotation);
    }
  }

  /** The full value if the object has it, and otherwise the label as it is. */
  public String on(Metadata child) {
    String full = child.annotation(annotation);
    return isOn(child, full) ? full : child.label(label);
  }

  /** Whether the object's label stands for this value. */
  boolean isOn(Metadata child, String value) {
    return KroNames.isLabelValueOf(value, child.label(label));
  }

  /** Tells whoever writes selectors what the label holds, unless that is the value itself. */
  public Optional<String> warningFor(String value) {
    return KroNames.fitsInLabel(value)
        ? Optional.empty()
        : Optional.of(
            "\"%s\" is too long for a label, so select its objects with %s=%s. Their annotation %s has it in full"
                .formatted(value, label, KroNames.labelValue(value), annotation));
  }
}
