package dev.jackdaw.authoring.rbac;

import dev.jackdaw.authoring.workspace.Api;
import dev.jackdaw.core.definition.AccountFields;
import dev.jackdaw.core.definition.GraphCompiler;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.graph.Node;
import dev.jackdaw.core.schema.Crds;
import dev.jackdaw.core.schema.KroKinds;
import dev.jackdaw.core.schema.ResourceType;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

/**
 * The roles for some definitions and Graphs.
 *
 * @param namespace that of the accounts, and of a Graph that names none
 * @param defaultAccount the controller's {@code --default-service-account}, or empty
 * @param givenName for the ClusterRoles; empty to name them after the definitions
 */
public record Roles(
    List<Api> apis,
    CompositeRules composites,
    String namespace,
    String defaultAccount,
    String givenName) {
  private static final String AGGREGATE = "rbac.kro.run/aggregate-to-controller";
  private static final String[] READ = {"get", "list", "watch"};
  private static final String[] USE = {
    "get", "list", "watch", "create", "update", "patch", "delete"
  };

  /** What the controller needs whatever the definitions are. */
  public static ObjectNode base() {
    var rules =
        new Rules()
            .allow(KroKinds.DEFINITION, "", "list", "watch", "patch")
            .allow("kro.run", "resourcegraphdefinitions/status", "", "update")
            .allow("kro.run", "resourcegraphdefinitions/finalizers", "", "update")
            .allow(KroKinds.REVISION, "", "list", "watch", "create", "patch", "delete")
            .allow("internal.kro.run", "graphrevisions/status", "", "update")
            .allow(Crds.TYPE, "", "get", "list", "watch", "create", "update", "delete")
            .allow("apiextensions.k8s.io", "customresourcedefinitions/status", "", "update")
            .allow(
                "coordination.k8s.io",
                "leases",
                "",
                "get",
                "list",
                "watch",
                "create",
                "update",
                "delete")
            .allow("", "events", "", "create", "patch");
    return aggregated(role("ClusterRole", "jackdaw-base", rules));
  }

  /**
   * The same for {@code --enable-crossplane}. It is apart, so that applying the other again takes
   * nothing away.
   */
  public static ObjectNode crossplaneBase() {
    return aggregated(role("ClusterRole", "jackdaw-crossplane-base", CompositeRules.base()));
  }

  /** What the controller needs for these definitions, in addition to the base roles. */
  public ObjectNode controller() {
    var rules = new Rules();
    for (Api api : apis) {
      rules.allow(api.type(), "", "get", "list", "watch", "patch");
      rules.allow(api.type().kind().group(), api.type().plural() + "/status", "", "update");
      for (Node node : api.graph().nodes()) {
        if (node.isDef() || node.hasComputedKind()) {
          continue;
        }
        // A reference is watched by its name, which RBAC can narrow a right to.
        rules.allow(
            node.type(),
            node.form().isExternal() && !api.isGraphKind() ? ResourceRights.nameOf(node) : "",
            "list",
            "watch");
        if (accountOf(api).isEmpty() && node.form().isWritten()) {
          ResourceRights.allowWrites(node, api, rules);
        }
      }
      if (!accountOf(api).isEmpty()) {
        rules.allow("", "serviceaccounts", accountOf(api), "get", "impersonate");
      }
    }
    composites.addTo(rules);
    return aggregated(role("ClusterRole", name(), rules));
  }

  /**
   * For those who use instances: a role to bind, and two that Kubernetes adds to its own {@code
   * edit} and {@code view}. Those are meant for namespaces, so they get no cluster-scoped kind.
   */
  public List<ObjectNode> users() {
    List<ResourceType> types =
        Stream.concat(
                apis.stream().filter(api -> !api.isGraphKind()).map(Api::type),
                composites.xrTypes().stream())
            .toList();
    // Whoever may write a Graph can act as any account of its namespace, so no role hands that out.
    if (types.isEmpty() && !apis.isEmpty()) {
      return List.of();
    }
    List<ResourceType> namespaced = types.stream().filter(ResourceType::namespaced).toList();
    ObjectNode user = roleOn(types, "user", USE);
    return namespaced.isEmpty()
        ? List.of(user)
        : List.of(user, addedTo("edit", namespaced, USE), addedTo("view", namespaced, READ));
  }

  private ObjectNode addedTo(String builtIn, List<ResourceType> types, String[] verbs) {
    ObjectNode role = roleOn(types, builtIn, verbs);
    role.withObject("/metadata/labels").put(Rules.GROUP + "/aggregate-to-" + builtIn, "true");
    return role;
  }

  private ObjectNode roleOn(List<ResourceType> types, String suffix, String[] verbs) {
    var rules = new Rules();
    types.forEach(type -> rules.allow(type, "", verbs));
    return role("ClusterRole", name() + ":" + suffix, rules);
  }

  /** For each definition's account in one namespace, with their bindings. */
  public List<ObjectNode> accounts() {
    return apis.stream()
        .filter(api -> !accountOf(api).isEmpty())
        .flatMap(api -> account(api).stream())
        .toList();
  }

  /** Why {@link #accounts} would be empty or wrong. */
  public Optional<String> accountObstacle() {
    if (apis.stream().allMatch(api -> accountOf(api).isEmpty())) {
      return Optional.of(
          "no definition has spec.serviceAccountName, and --default-service-account is not given");
    }
    for (Api api : apis) {
      boolean hasHome =
          api.type().namespaced() || api.definition().path("spec").has(AccountFields.NAMESPACE);
      if (!hasHome && !accountOf(api).isEmpty()) {
        return Optional.of(
            api.name() + " is cluster-scoped, and has no spec.serviceAccountNamespace");
      }
    }
    return Optional.empty();
  }

  /** Sentences on what these roles allow that a reader might miss. */
  public List<String> warnings() {
    var warnings = new ArrayList<String>();
    for (Api api : apis) {
      for (Node node : api.graph().nodes()) {
        if (node.awaitsKind()) {
          warnings.add(
              "resource %s of %s has no known CRD, so its name %s and its scope are guesses"
                  .formatted(node.id(), api.name(), node.type().resource()));
        }
        if (node.hasComputedKind()) {
          warnings.add(
              "resource %s of %s computes its kind, so add the rules for each kind that it can have"
                  .formatted(node.id(), api.name()));
        }
        if (ResourceRights.mayEscalate(node, api)) {
          warnings.add(
              "resource %s of %s is a %s, so its writer can grant rights that it does not hold"
                  .formatted(node.id(), api.name(), node.type().kind().kind()));
        }
      }
    }
    composites.warnings().forEach(warnings::add);
    return warnings;
  }

  private List<ObjectNode> account(Api api) {
    String home =
        api.type().namespaced()
            ? namespaceOf(api)
            : Json.text(api.definition().path("spec").path(AccountFields.NAMESPACE));
    // By the namespace that they apply in. The empty one is the whole cluster.
    var rules = new LinkedHashMap<String, Rules>();
    for (Node node : api.graph().nodes()) {
      if (node.hasComputedKind()) {
        continue;
      }
      Supplier<Rules> there =
          () -> rules.computeIfAbsent(ResourceRights.scopeOf(node, api, home), _ -> new Rules());
      switch (node.form()) {
        case SINGLE, COLLECTION -> ResourceRights.allowWrites(node, api, there.get());
        case EXTERNAL -> there.get().allow(node.type(), ResourceRights.nameOf(node), "get");
        case EXTERNAL_COLLECTION -> there.get().allow(node.type(), "", "list");
        case PATCH, PATCH_COLLECTION -> ResourceRights.allowPatch(node, there.get());
        case DEF, DEF_COLLECTION, NESTED -> {}
      }
      // kro asks for these before it watches on a Graph's behalf.
      if (api.isGraphKind() && !node.isDef()) {
        String name = node.form().isWritten() ? "" : ResourceRights.nameOf(node);
        there.get().allow(node.type(), name, READ);
      }
    }
    var objects = new ArrayList<ObjectNode>();
    rules.forEach(
        (scope, granted) -> {
          String kind = scope.isEmpty() ? "ClusterRole" : "Role";
          String name = "jackdaw:" + inRoleName(api) + ":account";
          ObjectNode binding =
              object(kind + "Binding", api.isGraphKind() ? name : name + ":" + home);
          binding
              .putObject("roleRef")
              .put("apiGroup", Rules.GROUP)
              .put("kind", kind)
              .put("name", name);
          binding
              .putArray("subjects")
              .addObject()
              .put("kind", "ServiceAccount")
              .put("name", accountOf(api))
              .put("namespace", home);
          for (ObjectNode object : List.of(role(kind, name, granted), binding)) {
            if (!scope.isEmpty()) {
              object.withObjectProperty("metadata").put("namespace", scope);
            }
            objects.add(object);
          }
        });
    return objects;
  }

  private String namespaceOf(Api api) {
    String own = api.isGraphKind() ? Json.text(api.definition().at("/metadata/namespace")) : "";
    return own.isEmpty() ? namespace : own;
  }

  /** Graphs in two namespaces may share a name, and one's role must not replace the other's. */
  private String inRoleName(Api api) {
    return api.isGraphKind() ? api.name().replace('/', ':') + ":" + namespaceOf(api) : api.name();
  }

  private String accountOf(Api api) {
    return api.isGraphKind()
        ? GraphCompiler.accountOf(api.definition())
        : api.definition().path("spec").path(AccountFields.NAME).stringValue(defaultAccount);
  }

  private String name() {
    if (!givenName.isEmpty()) {
      return givenName;
    }
    List<String> names =
        (apis.isEmpty() ? composites.names().stream() : apis.stream().map(this::inRoleName))
            .sorted()
            .toList();
    return "jackdaw:"
        + names.getFirst()
        + (names.size() == 1 ? "" : "-and-%s-more".formatted(names.size() - 1));
  }

  private static ObjectNode aggregated(ObjectNode role) {
    role.withObject("/metadata/labels").put(AGGREGATE, "true");
    return role;
  }

  private static ObjectNode role(String kind, String name, Rules rules) {
    return object(kind, name).set("rules", rules.toJson());
  }

  private static ObjectNode object(String kind, String name) {
    ObjectNode object = Json.object().put("apiVersion", Rules.GROUP + "/v1").put("kind", kind);
    object.putObject("metadata").put("name", name);
    return object;
  }
}
