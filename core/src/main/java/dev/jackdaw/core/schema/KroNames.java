package dev.jackdaw.core.schema;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import dev.jackdaw.core.document.Json;
import tools.jackson.databind.JsonNode;

/** The labels and finalizer that kro puts on objects of every sort, and we in its place. */
public final class KroNames {
  public static final String FINALIZER = "kro.run/finalizer";
  public static final String GRAPH_FINALIZER = "kro.run/graph-finalizer";
  public static final String OWNED = "kro.run/owned";
  public static final String VERSION = "kro.run/kro-version";
  public static final String DEFINITION_NAME = "kro.run/resource-graph-definition-name";
  public static final String DEFINITION_ID = "kro.run/resource-graph-definition-id";
  public static final String MANAGED_BY = "app.kubernetes.io/managed-by";

  /** The release of kro that we stand in for. */
  public static final String RELEASE = "v0.9.4";

  private static final int MAX_LABEL_VALUE = 63;

  private KroNames() {}

  /** The version that the object is labelled with. Any other would rewrite it for nothing. */
  public static String versionOf(JsonNode object, String otherwise) {
    String found = Json.text(object.path("metadata").path("labels").path(VERSION));
    return found.isEmpty() ? otherwise : found;
  }

  /** The name itself if it fits in a label, and otherwise the hash that kro 0.10 writes. */
  public static String labelValue(String name) {
    return fitsInLabel(name) ? name : "h-" + sha256(name).substring(0, 40);
  }

  public static boolean fitsInLabel(String name) {
    return name.length() <= MAX_LABEL_VALUE;
  }

  /** Whether a label's value stands for this name, whichever release wrote it. */
  public static boolean isLabelValueOf(String name, String value) {
    return value.equals(labelValue(name)) || (!fitsInLabel(name) && value.equals(shortened(name)));
  }

  /** Whether a label's value may stand for a longer name. */
  public static boolean mayStandForLongName(String value) {
    return value.length() == MAX_LABEL_VALUE || value.matches("h-[0-9a-f]{40}");
  }

  /** What earlier releases of Jackdaw wrote for a long name. Objects in clusters still carry it. */
  private static String shortened(String name) {
    String suffix = "-" + sha256(name).substring(0, 10);
    return name.substring(0, MAX_LABEL_VALUE - suffix.length()) + suffix;
  }

  private static String sha256(String name) {
    return Hashing.sha256().hashString(name, UTF_8).toString();
  }
}
