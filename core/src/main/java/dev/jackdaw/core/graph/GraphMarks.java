package dev.jackdaw.core.graph;

import java.util.List;

/** The labels and annotations by which a Graph marks its objects. */
public final class GraphMarks {
  /** Says which Graph an object belongs to, by its namespace and name, which survive a restore. */
  public static final String OWNER = "jackdaw.dev/graph";

  public static final String NODE_ID = "kro.run/node-id";
  public static final String INDEX = "kro.run/collection-index";
  public static final String SIZE = "kro.run/collection-size";
  public static final String GRAPH_UID = "kro.run/instance-id";
  public static final String NODE_PATH = "internal.kro.run/node-path";
  public static final String ORDER = "internal.kro.run/apply-order";

  public static final List<String> LABELS = List.of(OWNER, NODE_ID, INDEX, SIZE, GRAPH_UID);
  public static final List<String> ANNOTATIONS = List.of(NODE_PATH, ORDER);

  private GraphMarks() {}

  /** For example {@code outer/inner}. */
  public static String pathOf(String nodeId) {
    return nodeId.replace('.', '/');
  }

  public static String nodeIdOf(String path) {
    return path.replace('/', '.');
  }
}
