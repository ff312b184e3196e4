package dev.jackdaw.e2e.faults;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Base64;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import tools.jackson.databind.JsonNode;

/** The kinds that the harness reads and writes. */
enum Kind {
  CONFIG_MAP("", "v1", "ConfigMap"),
  SECRET("", "v1", "Secret"),
  WIDGET("parts.example.com", "v1", "Widget"),
  GADGET("parts.example.com", "v1", "Gadget"),
  SHOP("apps.example.com", "v1", "Shop"),
  BLOG("apps.example.com", "v1", "Blog"),
  FLEET("apps.example.com", "v1", "Fleet"),
  UNIT("parts.example.com", "v1", "Unit"),
  CLAIM("", "v1", "PersistentVolumeClaim"),
  JOB("batch", "v1", "Job"),
  STORE("apps.example.com", "v1", "Store"),
  CELLAR("apps.example.com", "v1", "Cellar"),
  CRATE("apps.example.com", "v1", "Crate"),
  /** Its version moves on, so {@link Kiosks} reads it for itself. */
  KIOSK("apps.example.com", "v1", "Kiosk"),
  GRAPH("kro.run", "v1alpha1", "Graph"),
  DEFINITION("kro.run", "v1alpha1", "ResourceGraphDefinition"),
  REVISION("internal.kro.run", "v1alpha1", "GraphRevision"),
  XRD("apiextensions.crossplane.io", "v2", "CompositeResourceDefinition"),
  COMPOSITION("apiextensions.crossplane.io", "v1", "Composition"),
  LEASE("coordination.k8s.io", "v1", "Lease");

  /** Those of children. */
  static final List<Kind> WITNESSED =
      List.of(CONFIG_MAP, SECRET, WIDGET, GADGET, UNIT, CLAIM, JOB, CELLAR);

  static final List<Kind> INSTANCES =
      List.of(SHOP, BLOG, FLEET, STORE, CELLAR, CRATE, GRAPH, KIOSK);
  static final List<Kind> INSPECTED =
      List.copyOf(EnumSet.complementOf(EnumSet.of(REVISION, LEASE, KIOSK)));

  final String group;
  final String version;
  final String title;

  Kind(String group, String version, String title) {
    this.group = group;
    this.version = version;
    this.title = title;
  }

  /** Whether a child of this kind may hold something that its template cannot make again. */
  boolean holdsData() {
    return this != CONFIG_MAP && this != JOB;
  }

  String apiVersion() {
    return group.isEmpty() ? version : group + "/" + version;
  }

  String plural() {
    return title.toLowerCase(Locale.ROOT) + "s";
  }

  /** As an inventory lists it. */
  String groupKind() {
    return group.isEmpty() ? title : title + "." + group;
  }

  /** The collection in one namespace or, given none, in all. */
  String path(String namespace) {
    return (group.isEmpty() ? "/api/" : "/apis/")
        + apiVersion()
        + (namespace.isEmpty() ? "" : "/namespaces/" + namespace)
        + "/"
        + plural();
  }

  /** The field to which a child's content, a map of strings, is written. */
  String contentField() {
    return switch (this) {
      case CONFIG_MAP -> "data";
      case SECRET -> "stringData";
      default -> "spec";
    };
  }

  Map<String, String> contentOf(JsonNode object) {
    var content = new TreeMap<String, String>();
    object
        .path(this == SECRET ? "data" : contentField())
        .forEachEntry((field, value) -> content.put(field, value.asString("")));
    if (this == SECRET) {
      content.replaceAll((_, value) -> new String(Base64.getDecoder().decode(value), UTF_8));
    }
    return content;
  }

  /** A CRD for a custom kind of child. */
  String crd() {
    return """
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: %1$s.%2$s}
      spec:
        group: %2$s
        scope: Namespaced
        names: {kind: %3$s, plural: %1$s}
        versions:
          - name: %4$s
            served: true
            storage: true
            schema:
              openAPIV3Schema:
                type: object
                properties:
                  spec: {type: object, additionalProperties: {type: string}}
      """
        .formatted(plural(), group, title, version);
  }

  @Override
  public String toString() {
    return title;
  }
}
