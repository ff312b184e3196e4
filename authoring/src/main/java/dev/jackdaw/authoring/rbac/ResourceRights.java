package dev.jackdaw.authoring.rbac;

import dev.jackdaw.authoring.workspace.Api;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.graph.Node;
import dev.jackdaw.core.graph.Policies;
import dev.jackdaw.core.graph.Template;
import dev.jackdaw.core.schema.ResourceType;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/** What one resource of a graph needs, as far as its template tells. */
final class ResourceRights {
  private static final String NAME_FIELD = ".metadata.name";

  private ResourceRights() {}

  /**
   * A definition's computed namespace is taken to be the account's own: an account exists to
   * confine inputs. A Graph has no inputs, and computes a namespace in order to reach others.
   */
  static String scopeOf(Node node, Api api, String home) {
    boolean everywhere =
        node.form() == Node.Form.EXTERNAL_COLLECTION
            && at(node.template(), "metadata", "namespace").isEmpty();
    if (!node.type().namespaced() || everywhere) {
      return "";
    }
    String named = literal(node, "metadata", "namespace");
    boolean isComputed =
        named.isEmpty()
            && at(node.template(), "metadata", "namespace")
                .or(
                    () ->
                        at(node.template(), "metadata").filter(Template.Computed.class::isInstance))
                .filter(value -> !value.computedFields().isEmpty())
                .isPresent();
    if (api.isGraphKind() && isComputed) {
      return "";
    }
    return named.isEmpty() ? home : named;
  }

  static void allowPatch(Node node, Rules rules) {
    ResourceType type = node.type();
    String resource = type.plural() + (at(node.template(), "status").isPresent() ? "/status" : "");
    rules
        .allow(type, nameOf(node), "get")
        .allow(type.kind().group(), resource, nameOf(node), "patch");
  }

  static void allowWrites(Node node, Api api, Rules rules) {
    rules.allow(node.type(), "", "get", "create", "patch");
    if (node.policies().deletion() == Policies.Deletion.DELETE) {
      rules.allow(node.type(), "", "delete");
    }
    if (!node.type().kind().group().equals(Rules.GROUP)) {
      return;
    }
    Optional<JsonNode> handedOut = knownRights(node, api);
    if (handedOut.isPresent()) {
      rules.allowAll(handedOut.get());
      return;
    }
    // Without these the API server lets nobody hand out a right that they lack.
    if (node.type().plural().endsWith("roles")) {
      rules.allow(node.type(), "", "escalate");
      return;
    }
    String kind = literal(node, "roleRef", "kind");
    for (String bound : kind.isEmpty() ? List.of("Role", "ClusterRole") : List.of(kind)) {
      rules.allow(
          Rules.GROUP,
          bound.toLowerCase(Locale.ROOT) + "s",
          literal(node, "roleRef", "name"),
          "bind");
    }
  }

  /** Whether it is a role or a binding whose rules only an instance decides. */
  static boolean mayEscalate(Node node, Api api) {
    return node.form().isWritten()
        && node.type().kind().group().equals(Rules.GROUP)
        && knownRights(node, api).isEmpty();
  }

  /** Empty if it is computed. */
  static String nameOf(Node node) {
    return literal(node, "metadata", "name");
  }

  /**
   * The rules of a role, or of the role of this graph that a binding names, if they are constant.
   */
  private static Optional<JsonNode> knownRights(Node node, Api api) {
    Optional<Node> role =
        node.type().plural().endsWith("roles")
            ? Optional.of(node)
            : at(node.template(), "roleRef", "name").stream()
                .flatMap(name -> name.computedFields().stream())
                .findFirst()
                .map(computed -> computed.expression().source().replaceAll("[${}\\s]", ""))
                .filter(source -> source.endsWith(NAME_FIELD))
                .flatMap(
                    source -> api.node(source.substring(0, source.length() - NAME_FIELD.length())));
    return role.flatMap(found -> constant(found, "rules")).filter(Rules::canHold);
  }

  private static String literal(Node node, String... path) {
    return constant(node, path).map(Json::text).orElse("");
  }

  /** Empty if the value is absent or computed. */
  private static Optional<JsonNode> constant(Node node, String... path) {
    return at(node.template(), path).orElse(null) instanceof Template.Literal(var value)
        ? Optional.of(value)
        : Optional.empty();
  }

  private static Optional<Template> at(Template root, String... path) {
    Optional<Template> found = Optional.of(root);
    for (String key : path) {
      found = found.flatMap(parent -> parent.entry(key));
    }
    return found;
  }
}
