package dev.jackdaw.core.schema;

/** A kind, whichever version it is read at. The core group is the empty string. */
public record GroupKind(String group, String kind) {
  public static final GroupKind NAMESPACE = new GroupKind("", "Namespace");

  /** Reads the form that {@link #toString()} writes. */
  public static GroupKind parse(String text) {
    int dot = text.indexOf('.');
    return dot < 0
        ? new GroupKind("", text)
        : new GroupKind(text.substring(dot + 1), text.substring(0, dot));
  }

  /** For example {@code Deployment.apps} or {@code Service}. */
  @Override
  public String toString() {
    return group.isEmpty() ? kind : kind + "." + group;
  }
}
