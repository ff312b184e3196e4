package dev.jackdaw.gate.export;

import static java.util.Objects.requireNonNull;

import dev.jackdaw.core.cel.Formula;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.gate.policy.Policy;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A policy as objects for a cluster. */
public record ClusterPolicy(Policy policy, String parametersNamespace) {
  private static final String ADMISSION = "admissionregistration.k8s.io/v1";

  /**
   * The controller must be able to set these on an instance that is older than a rule it breaks.
   */
  private static final String CONTROLLER_KEYS =
      "^(applyset[.]kubernetes[.]io/|internal[.]kro[.]run/|app[.]kubernetes[.]io/managed-by$"
          + "|kro[.]run/(owned|kro-version|node-id|resource-graph-definition-|instance-|collection-)"
          + "|jackdaw[.]dev/)";

  /** The keys under our prefix that people set, which a rule may therefore restrict. */
  private static final String SET_BY_USERS =
      "^jackdaw[.]dev/(pin-revision|approve-prune|release-prune|adoptable|show-in-argocd|protect-from-argocd|rotate)$";

  /** In the order in which to apply them. The contexts come by namespace. */
  public List<ObjectNode> objects(SortedMap<String, JsonNode> contexts) {
    var objects = new ArrayList<ObjectNode>();
    if (readsParameters()) {
      objects.add(parameters(contexts));
    }
    if (!checks().isEmpty()) {
      objects.addAll(List.of(admissionPolicy(), binding()));
    }
    Optional<Formula> ceiling = policy.gpuCeiling();
    if (ceiling.isPresent()) {
      contexts.forEach(
          (namespace, context) ->
              objects.add(quota(namespace, Policy.valueOf(ceiling.get(), context).asString())));
    }
    return objects;
  }

  /** The rules that only the gate can enforce. */
  public List<String> leftOut() {
    return policy.rules().stream()
        .filter(rule -> rule.inCluster().isEmpty())
        .map(Policy.HardRule::name)
        .toList();
  }

  public boolean needsContexts() {
    return readsParameters() || policy.gpuCeiling().isPresent();
  }

  private ObjectNode admissionPolicy() {
    ObjectNode object = named(ADMISSION, "ValidatingAdmissionPolicy", "");
    ObjectNode spec = object.putObject("spec").put("failurePolicy", "Fail");
    if (readsParameters()) {
      spec.putObject("paramKind").put("apiVersion", "v1").put("kind", "ConfigMap");
    }
    ObjectNode match = spec.putObject("matchConstraints").putArray("resourceRules").addObject();
    match.putArray("apiGroups").add(policy.api().type().kind().group());
    match.putArray("apiVersions").add("*");
    match.putArray("resources").add(policy.api().type().plural());
    match.putArray("operations").add("CREATE").add("UPDATE");
    spec.putArray("matchConditions")
        .addObject()
        .put("name", "changed-by-a-user")
        .put(
            "expression",
            "oldObject == null || object.?spec != oldObject.?spec ||\n%s ||\n%s"
                .formatted(differs("labels"), differs("annotations")));
    for (String name : policy.variablesOf(formulas())) {
      String source = requireNonNull(policy.variables().get(name)).source();
      spec.withArrayProperty("variables").addObject().put("name", name).put("expression", source);
    }
    for (Policy.Check check : checks()) {
      ObjectNode validation =
          spec.withArrayProperty("validations")
              .addObject()
              .put("expression", check.expression().source())
              .put("message", check.message().strip().replaceAll("\\s+", " "))
              .put("reason", "Forbidden");
      check
          .messageExpression()
          .ifPresent(message -> validation.put("messageExpression", message.source()));
    }
    return object;
  }

  private static String differs(String field) {
    return "[object, oldObject].exists(o, o.metadata.?%s.orValue({}).exists(k, (!k.matches('%s') || k.matches('%s')) && object.metadata.?%1$s[?k] != oldObject.metadata.?%1$s[?k]))"
        .formatted(field, CONTROLLER_KEYS, SET_BY_USERS);
  }

  private ObjectNode binding() {
    ObjectNode object = named(ADMISSION, "ValidatingAdmissionPolicyBinding", "");
    ObjectNode spec = object.putObject("spec").put("policyName", policy.name());
    spec.putArray("validationActions").add("Deny");
    if (readsParameters()) {
      spec.putObject("paramRef")
          .put("name", policy.name())
          .put("namespace", parametersNamespace)
          .put("parameterNotFoundAction", "Deny");
    }
    return object;
  }

  /** One ConfigMap outside the teams' namespaces, because a team may edit its own ConfigMaps. */
  private ObjectNode parameters(SortedMap<String, JsonNode> contexts) {
    ObjectNode object = named("v1", "ConfigMap", parametersNamespace);
    for (var context : contexts.entrySet()) {
      for (var parameter : policy.parameters().entrySet()) {
        String value = Policy.valueOf(parameter.getValue(), context.getValue()).asString();
        object.withObjectProperty("data").put(context.getKey() + "." + parameter.getKey(), value);
      }
    }
    return object;
  }

  private ObjectNode quota(String namespace, String ceiling) {
    JsonNode gpus = policy.document().root().at("/cluster/gpus");
    ObjectNode object = named("v1", "ResourceQuota", namespace);
    ObjectNode hard = object.withObject("/spec/hard");
    Json.texts(gpus.path("deviceClasses"))
        .forEach(name -> hard.put(name + ".deviceclass.resource.k8s.io/devices", ceiling));
    Json.texts(gpus.path("resources")).forEach(name -> hard.put("requests." + name, ceiling));
    return object;
  }

  private boolean readsParameters() {
    return formulas().stream().anyMatch(formula -> formula.references().contains("params"));
  }

  private List<Policy.Check> checks() {
    return policy.rules().stream().flatMap(rule -> rule.inCluster().stream()).toList();
  }

  private List<Formula> formulas() {
    return checks().stream().flatMap(check -> check.formulas().stream()).toList();
  }

  private ObjectNode named(String apiVersion, String kind, String namespace) {
    ObjectNode object = Json.object().put("apiVersion", apiVersion).put("kind", kind);
    ObjectNode metadata = object.putObject("metadata").put("name", policy.name());
    if (!namespace.isEmpty()) {
      metadata.put("namespace", namespace);
    }
    return object;
  }
}
