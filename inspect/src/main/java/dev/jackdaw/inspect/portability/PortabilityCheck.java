package dev.jackdaw.inspect.portability;

import com.google.common.base.Suppliers;
import dev.jackdaw.authoring.workspace.Graphs;
import dev.jackdaw.core.child.ApplySet;
import dev.jackdaw.core.child.ApplySetLabels;
import dev.jackdaw.core.child.CreatedOnce;
import dev.jackdaw.core.child.GeneratedKeys;
import dev.jackdaw.core.child.PatchManagers;
import dev.jackdaw.core.crd.CrdVersions;
import dev.jackdaw.core.definition.AccountFields;
import dev.jackdaw.core.definition.Addition;
import dev.jackdaw.core.definition.Compilation;
import dev.jackdaw.core.definition.Compiler;
import dev.jackdaw.core.definition.GraphCompiler;
import dev.jackdaw.core.diagnostic.KroFeature;
import dev.jackdaw.core.diagnostic.KroVersion;
import dev.jackdaw.core.document.FieldPath;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.document.Place;
import dev.jackdaw.core.graph.Node;
import dev.jackdaw.core.graph.RevisionAnnotations;
import dev.jackdaw.core.plan.ArgoCdAnnotations;
import dev.jackdaw.core.plan.Condition;
import dev.jackdaw.core.plan.UnsetFields;
import dev.jackdaw.core.prune.GuardedInputs;
import dev.jackdaw.core.prune.Holds;
import dev.jackdaw.core.prune.PruneGuard;
import dev.jackdaw.core.prune.Seed;
import dev.jackdaw.core.revision.Rollout;
import dev.jackdaw.core.schema.Crds;
import dev.jackdaw.core.schema.KroKinds;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.core.schema.ResourceType;
import dev.jackdaw.core.status.GraphReport;
import dev.jackdaw.core.status.ReconcileReport;
import dev.jackdaw.core.status.ResourcesMessage;
import dev.jackdaw.inspect.live.LiveDefinitions;
import dev.jackdaw.kube.discovery.Discovery;
import dev.jackdaw.kube.rest.ApiException;
import dev.jackdaw.kube.rest.ApiServer;
import dev.jackdaw.kube.rest.ListOptions;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Goes through a cluster's definitions and their instances. */
public final class PortabilityCheck {
  private static final int LONGEST_LABEL = 63;

  private final ApiServer api;
  private final String namespace;
  private final KroVersion version;
  private final Discovery discovery;
  private final Compiler compiler;
  private final Map<ResourceType, Set<String>> seededOwners = new HashMap<>();
  private final List<ObjectRef> unsettled = new ArrayList<>();

  /** An empty namespace means all. */
  public PortabilityCheck(ApiServer api, String namespace, KroVersion version) {
    this.version = version;
    this.api = api;
    discovery = new Discovery(api);
    this.namespace = namespace;
    // kro's flags are not known. Its limits are not held against a definition, but its gate for
    // omit() is, since nothing here has made the user turn that on.
    compiler = new Compiler(discovery, new Compiler.Options(false, Integer.MAX_VALUE));
  }

  /**
   * In the order of the definitions' names.
   *
   * @throws ApiException if anything cannot be read, since a partial answer would look complete
   */
  public List<PortabilityFinding> run() {
    var found = new ArrayList<PortabilityFinding>();
    for (ObjectNode definition : api.listIfServed(ListOptions.all(KroKinds.DEFINITION))) {
      LiveDefinitions.typeServedFor(definition, discovery)
          .ifPresent(type -> check(definition, type, found));
    }
    // RBAC refuses a list even of a kind that is not served.
    if (discovery.resolve(KroKinds.GRAPH.kind().groupKind()).isPresent()) {
      api.listIfServed(ListOptions.all(KroKinds.GRAPH).inNamespace(namespace)).stream()
          .filter(graph -> graph.path("spec").has("nodes") && !graph.path("status").has("state"))
          .forEach(graph -> checkGraph(graph, found));
    }
    return found;
  }

  /** The instances that {@link #run} found not ready, which may yet meet someone else's object. */
  public List<ObjectRef> unsettled() {
    return List.copyOf(unsettled);
  }

  private void check(ObjectNode definition, ResourceType type, List<PortabilityFinding> found) {
    List<ObjectNode> instances = api.listIfServed(ListOptions.all(type).inNamespace(namespace));
    var findings = new Findings(Metadata.of(definition).name(), type, instances, found);
    Compilation compiled = compiler.compile(definition);
    checkSpec(definition, Addition.in(definition), compiled, findings);
    checkState(definition, findings);
    checkVersions(definition, findings);
    checkGuard(compiled, findings);
    if (compiled instanceof Compilation.Accepted accepted) {
      checkGeneratedKeys(accepted.graph().nodes(), findings);
    }
    unsettled.addAll(
        findings.where(instance -> !Json.text(instance.at("/status/state")).equals("ACTIVE")));
  }

  private void checkGraph(ObjectNode graph, List<PortabilityFinding> found) {
    String name = Graphs.nameOf(Metadata.of(graph).name());
    var findings = new Findings(name, KroKinds.GRAPH, List.of(graph), found);
    if (!KroFeature.GRAPH_KIND.isIn(version)) {
      findings.forAll("it is a Graph", "leave it unreconciled, and never finish its deletion");
      return;
    }
    Compilation compiled = Graphs.compilationOf(graph, discovery, compiler.options());
    checkSpec(graph, GraphCompiler.additionsIn(graph), compiled, findings);
    checkHolds(findings);
    checkNames(findings);
    findings.forSome(
        "it is not accepted, so an earlier spec may be all that is applied",
        "apply nothing for it",
        one ->
            Condition.on(one)
                .anyMatch(state -> state.type().equals(GraphReport.ACCEPTED) && state.isUnmet()));
    findings.forSome(
        "it is suspended", "reconcile it", one -> ReconcileReport.isSuspended(Metadata.of(one)));
    findings.forSome(
        "it patches under an earlier UID (%s)".formatted(PatchManagers.ANNOTATION),
        "patch under another field manager, and conflict with the present one",
        one -> !PatchManagers.of(one).uid().equals(Metadata.of(one).uid()));
  }

  private static void checkNames(Findings findings) {
    findings.forSome(
        "someone else's object is in the way",
        "take that object over, and delete it with the instance",
        instance ->
            Condition.on(instance)
                .anyMatch(found -> ResourcesMessage.mentionsUnownedObject(found.message())));
  }

  private static void checkHolds(Findings findings) {
    findings.forSome(
        "objects are held (see `jackdaw prune list`)",
        "delete or overwrite them at once",
        instance -> !Holds.on(Metadata.of(instance)).pending().isEmpty());
  }

  private void checkSpec(
      ObjectNode definition, List<Addition> used, Compilation compiled, Findings findings) {
    List<Addition> additions = used.stream().filter(one -> !one.feature().isIn(version)).toList();
    for (Addition addition : additions) {
      JsonNode value = addition.path().in(definition);
      String setting = value.isString() ? ": " + value.stringValue() : "";
      String where =
          addition.resource().isEmpty() ? "" : " on resource \"" + addition.resource() + "\"";
      String what = addition.field() + setting + where;
      addition.underKro().ifPresent(effect -> findings.forAll(what, effect));
    }
    String account = Json.text(definition.path("status").path(AccountFields.NAME));
    if (!account.isEmpty() && !definition.path("spec").has(AccountFields.NAME)) {
      findings.forAll("--default-service-account=" + account, Addition.OWN_ACCOUNT);
    }
    for (var difference : compiled.refusedBy(version)) {
      Place at = difference.at();
      if (additions.stream().noneMatch(listed -> at.equals(new Place.Key(listed.path())))) {
        String what = "%s at %s: %s".formatted(difference.fault(), at.path(), difference.message());
        boolean needsGate = difference.fault().equals("E17");
        findings.forAll(what, Addition.REFUSAL + (needsGate ? ", unless that gate is on" : ""));
      }
    }
    if (compiled instanceof Compilation.Accepted accepted) {
      accepted.graph().nodes().stream()
          .filter(node -> node.form().isWritten())
          .forEach(node -> checkOptionals(node, findings));
    }
  }

  private static void checkOptionals(Node node, Findings findings) {
    for (FieldPath path : UnsetFields.possibleIn(node).paths()) {
      findings.forAll(
          "an optional at %s on resource \"%s\"".formatted(path, node.id()),
          "apply null when it is empty, and so reset what others set there");
    }
  }

  private void checkState(ObjectNode definition, Findings findings) {
    if (Metadata.of(definition).isTerminating()) {
      findings.forSome(
          "it is deleted, and waiting for its instances", "let it go, and strand them", _ -> true);
    } else if (Condition.on(definition)
        .anyMatch(found -> found.type().equals("Ready") && found.isUnmet())) {
      findings.forSome(
          "it is not Ready, so an older revision may be all that serves",
          "serve none of its instances",
          _ -> true);
    }
    String toNewest = "move them to the newest revision at once";
    findings.forSome(
        "instances are pinned to a revision",
        toNewest,
        instance -> RevisionAnnotations.isPinned(Metadata.of(instance)));
    long newest = definition.at("/status/lastIssuedRevision").asLong(0);
    long stable = Rollout.of(definition).map(Rollout::stable).orElse(newest);
    findings.forSome("instances are held on revision " + stable, toNewest, _ -> stable != newest);
    checkNames(findings);
    findings.forSome(
        "instances have " + ArgoCdAnnotations.SHOW,
        "take Argo CD's annotations off their children",
        instance -> ArgoCdAnnotations.isOn(Metadata.of(instance)));
    findings.forSome(
        "instances have " + ArgoCdAnnotations.PROTECT,
        "let Argo CD delete their children",
        instance -> ArgoCdAnnotations.isProtected(Metadata.of(instance)));
    boolean hasLongId =
        definition
            .at("/spec/resources")
            .valueStream()
            .anyMatch(resource -> Json.text(resource.path("id")).length() > LONGEST_LABEL);
    findings.forSome(
        "an instance's name or a resource's id is over 63 characters",
        "fail every apply for it",
        instance ->
            !KroFeature.LONG_LABEL_VALUES.isIn(version)
                && (hasLongId || Metadata.of(instance).name().length() > LONGEST_LABEL));
  }

  /** The CRD outlives the switch, and kro neither serves its webhook nor ends its migration. */
  private void checkVersions(ObjectNode definition, Findings findings) {
    if (definition.at("/spec/schema/previousVersions").isEmpty()) {
      return;
    }
    Optional<ObjectNode> crd = api.get(new ObjectRef(Crds.TYPE, "", findings.type().resource()));
    if (crd.isEmpty()) {
      return;
    }
    var versions = new CrdVersions(crd.get());
    if (versions.needsWebhook()) {
      findings.forAll(
          "its CRD depends on Jackdaw's conversion webhook",
          "not serve that webhook, so every request that needs a conversion would fail");
    }
    for (String previous : versions.previous()) {
      if (versions.isStored(previous)) {
        findings.forAll(
            "instances may still be stored as " + previous,
            "not migrate them to " + versions.hub());
      }
    }
  }

  private void checkGuard(Compilation compiled, Findings findings) {
    checkHolds(findings);
    if (!(compiled instanceof Compilation.Accepted accepted)) {
      return;
    }
    Set<String> seeded = GuardedInputs.of(accepted.graph(), PruneGuard.DEFAULTS, Set.of()).seeded();
    List<ResourceType> types =
        accepted.graph().nodes().stream()
            .filter(node -> seeded.contains(node.id()) && !node.awaitsKind())
            .map(Node::type)
            .toList();
    findings.forSome(
        "children keep values from an earlier UID of their instance (%s)"
            .formatted(Seed.ANNOTATION),
        "overwrite those values at once",
        instance -> {
          String id = ApplySet.idOf(ObjectRef.of(findings.type(), instance));
          return types.stream()
              .anyMatch(
                  type -> seededOwners.computeIfAbsent(type, this::ownersOfSeeded).contains(id));
        });
  }

  /**
   * A key stays generated after it has left {@code generate}, where the spec no longer shows it.
   */
  private void checkGeneratedKeys(List<Node> nodes, Findings findings) {
    Optional<ResourceType> secrets =
        nodes.stream().map(Node::type).filter(ResourceType::isSecret).findFirst();
    if (secrets.isEmpty()
        || nodes.stream().anyMatch(node -> !node.policies().generated().isEmpty())) {
      return;
    }
    ResourceType type = secrets.get();
    // Secrets are listed only if an instance has recorded one, since few users may list them.
    Supplier<Set<String>> owners =
        Suppliers.memoize(() -> ownersOf(type, secret -> !GeneratedKeys.in(secret).isEmpty()));
    findings.forSome(
        "Secrets keep keys that have left `generate`",
        "remove those keys",
        instance ->
            CreatedOnce.on(Metadata.of(instance)).hasAnyOf(type.kind().groupKind())
                && owners.get().contains(ApplySet.idOf(ObjectRef.of(findings.type(), instance))));
  }

  private Set<String> ownersOfSeeded(ResourceType type) {
    return ownersOf(type, child -> Metadata.of(child).annotations().has(Seed.ANNOTATION));
  }

  /** The ApplySet ids of the instances that have such a child. */
  private Set<String> ownersOf(ResourceType type, Predicate<ObjectNode> test) {
    return api.listIfServed(ListOptions.all(type).labelled(ApplySetLabels.PART_OF)).stream()
        .filter(test)
        .map(child -> Metadata.of(child).label(ApplySetLabels.PART_OF))
        .collect(Collectors.toSet());
  }

  private record Findings(
      String definition,
      ResourceType type,
      List<ObjectNode> instances,
      List<PortabilityFinding> found) {
    void forAll(String what, String underKro) {
      found.add(new PortabilityFinding(definition, what, underKro, where(_ -> true)));
    }

    void forSome(String what, String underKro, Predicate<JsonNode> isConcerned) {
      List<ObjectRef> concerned = where(isConcerned);
      if (!concerned.isEmpty()) {
        found.add(new PortabilityFinding(definition, what, underKro, concerned));
      }
    }

    private List<ObjectRef> where(Predicate<JsonNode> test) {
      return instances.stream().filter(test).map(object -> ObjectRef.of(type, object)).toList();
    }
  }
}
