package dev.jackdaw.gate.export;

import static java.util.Objects.requireNonNull;

import dev.jackdaw.core.cel.Formula;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.gate.policy.Policy;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.stream.Stream;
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

  /**
   * Its write to an instance that is stored at a previous version can add the hub's defaults, which
   * looks like an edit. Anyone can name its field manager, so we also ask for a right that would
   * let the writer get round the policy anyway.
   */
  private static final String NOT_THE_CONTROLLER =
      "oldObject == null || request.?options.?fieldManager.orValue('') != 'kro' ||\n"
          + "!authorizer.group('apiextensions.k8s.io').resource('customresourcedefinitions').check('update').allowed()";

  private static final String VERSION_GUARD = ".version";

  /** In the order in which to apply them. The contexts come by namespace. */
  public List<ObjectNode> objects(SortedMap<String, JsonNode> contexts) {
    var objects = new ArrayList<ObjectNode>();
    if (readsParameters()) {
      objects.add(parameters(contexts));
    }
    if (!checks().isEmpty()) {
      objects.addAll(List.of(admissionPolicy(), binding(), versionGuard()));
      // A newer version may not be convertible: its predecessor can stay in the CRD, unserved,
      // after the webhook has gone.
      objects.add(versionGuardBinding("-unknown", "Exact", knownVersions()));
      // The rules match nothing if the kind has lost their version, or has yet to get it.
      objects.add(versionGuardBinding("-missing", "Equivalent", List.of(hub())));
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

  /** It matches only the hub, so the API server converts a write at a previous version first. */
  private ObjectNode admissionPolicy() {
    ObjectNode object = policyOnEdits(policy.name(), hub());
    ObjectNode spec = object.withObjectProperty("spec");
    addCondition(
        spec,
        "at-a-known-version",
        "request.requestKind.version in ['%s']".formatted(String.join("', '", knownVersions())));
    if (readsParameters()) {
      spec.putObject("paramKind").put("apiVersion", "v1").put("kind", "ConfigMap");
    }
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

  /** Refuses every edit that its bindings select, which are those that the rules cannot judge. */
  private ObjectNode versionGuard() {
    ObjectNode object = policyOnEdits(policy.name() + VERSION_GUARD, "*");
    object
        .withArray("/spec/validations")
        .addObject()
        .put("expression", "false")
        .put(
            "message",
            "the policy %s was exported for %s %s, which is not the kind's newest version in this cluster: run `jackdaw gate export` again with the cluster's definition, and apply its output"
                .formatted(policy.name(), policy.api().type().kind().kind(), hub()))
        .put("reason", "Forbidden");
    return object;
  }

  private ObjectNode versionGuardBinding(String suffix, String matchPolicy, List<String> exempt) {
    String guard = policy.name() + VERSION_GUARD;
    ObjectNode object = denyingBinding(guard + suffix, guard);
    object
        .withObject("/spec/matchResources")
        .put("matchPolicy", matchPolicy)
        .putArray("excludeResourceRules")
        .add(writesAt(exempt));
    return object;
  }

  private ObjectNode policyOnEdits(String name, String version) {
    ObjectNode object = named(ADMISSION, "ValidatingAdmissionPolicy", name, "");
    ObjectNode spec = object.putObject("spec").put("failurePolicy", "Fail");
    spec.putObject("matchConstraints")
        .put("matchPolicy", "Equivalent")
        .putArray("resourceRules")
        .add(writesAt(List.of(version)));
    addCondition(
        spec,
        "changed-by-a-user",
        "oldObject == null || object.?spec != oldObject.?spec ||\n%s ||\n%s"
            .formatted(differs("labels"), differs("annotations")));
    addCondition(spec, "not-the-controller", NOT_THE_CONTROLLER);
    return object;
  }

  private ObjectNode writesAt(List<String> versions) {
    ObjectNode rule = Json.object();
    rule.putArray("apiGroups").add(policy.api().type().kind().group());
    versions.forEach(rule.putArray("apiVersions")::add);
    rule.putArray("resources").add(policy.api().type().plural());
    rule.putArray("operations").add("CREATE").add("UPDATE");
    return rule;
  }

  private static void addCondition(ObjectNode spec, String name, String expression) {
    spec.withArrayProperty("matchConditions")
        .addObject()
        .put("name", name)
        .put("expression", expression);
  }

  private String hub() {
    return policy.api().version();
  }

  private List<String> knownVersions() {
    Stream<String> declared =
        policy.api().crd().at("/spec/versions").valueStream().map(v -> Json.text(v.path("name")));
    return Stream.concat(Stream.of(hub()), declared).distinct().toList();
  }

  private static String differs(String field) {
    return "[object, oldObject].exists(o, o.metadata.?%s.orValue({}).exists(k, (!k.matches('%s') || k.matches('%s')) && object.metadata.?%1$s[?k] != oldObject.metadata.?%1$s[?k]))"
        .formatted(field, CONTROLLER_KEYS, SET_BY_USERS);
  }

  private ObjectNode binding() {
    ObjectNode object = denyingBinding(policy.name(), policy.name());
    if (readsParameters()) {
      object
          .withObject("/spec/paramRef")
          .put("name", policy.name())
          .put("namespace", parametersNamespace)
          .put("parameterNotFoundAction", "Deny");
    }
    return object;
  }

  private static ObjectNode denyingBinding(String name, String policyName) {
    ObjectNode object = named(ADMISSION, "ValidatingAdmissionPolicyBinding", name, "");
    object
        .putObject("spec")
        .put("policyName", policyName)
        .putArray("validationActions")
        .add("Deny");
    return object;
  }

  /** One ConfigMap outside the teams' namespaces, because a team may edit its own ConfigMaps. */
  private ObjectNode parameters(SortedMap<String, JsonNode> contexts) {
    ObjectNode object = named("v1", "ConfigMap", policy.name(), parametersNamespace);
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
    ObjectNode object = named("v1", "ResourceQuota", policy.name(), namespace);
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

  private static ObjectNode named(String apiVersion, String kind, String name, String namespace) {
    ObjectNode object = Json.object().put("apiVersion", apiVersion).put("kind", kind);
    ObjectNode metadata = object.putObject("metadata").put("name", name);
    if (!namespace.isEmpty()) {
      metadata.put("namespace", namespace);
    }
    return object;
  }
}
