package dev.jackdaw.inspect.live;

import dev.jackdaw.authoring.workspace.Api;
import dev.jackdaw.authoring.workspace.Graphs;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.graph.Node;
import dev.jackdaw.core.plan.Limits;
import dev.jackdaw.core.plan.ManagedChild;
import dev.jackdaw.core.prune.PrunePlan;
import dev.jackdaw.core.schema.GroupKind;
import dev.jackdaw.core.schema.KroNames;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.inspect.live.ReportedStatus.Verdict;
import dev.jackdaw.inspect.live.TreeRow.State;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Walks an instance and those nested in it, and draws each from its status and its live objects.
 */
final class Explanation {
  private final LiveDefinitions definitions;
  private final Limits limits;
  private final SecretHistory history;
  private final SecretFlows flows;
  private final Evidence evidence = new Evidence();
  private final Set<ObjectRef.Identity> visited = new HashSet<>();

  Explanation(LiveDefinitions definitions, Limits limits) {
    this(definitions, limits, new SecretHistory(definitions));
  }

  Explanation(LiveDefinitions definitions, Limits limits, SecretHistory history) {
    this.definitions = definitions;
    this.limits = limits;
    flows = new SecretFlows(definitions);
    this.history = history;
  }

  TreeRow tree(ObjectRef ref, ObjectNode instance) {
    return instance("", ref, instance, SecretScope.EXPLAIN);
  }

  /** The tree, with the objects and plans that it was drawn from. */
  InstanceReport report(ObjectRef ref, ObjectNode instance) {
    SecretScope scope =
        SecretScope.REPORT.fedIf(flows.isFedFromAbove(ref, instance, this::feedsUntraced));
    return new InstanceReport(instance("", ref, instance, scope), evidence, flows);
  }

  /** The parent's own report decides, so that the two pages agree. */
  private boolean feedsUntraced(ObjectRef ref, ObjectNode parent, ObjectRef.Identity child) {
    var above = new Explanation(definitions, limits, history);
    above.instance("", ref, parent, SecretScope.REPORT);
    Evidence.Owner nested = above.evidence.owners().get(child);
    return nested == null || nested.isFedSecret();
  }

  /** The {@code id} is that of the resource that renders the instance, or empty. */
  private TreeRow instance(String id, ObjectRef ref, ObjectNode instance, SecretScope above) {
    SecretScope scope = above.inside(instance, definitions);
    List<String> pruneArguments = pruneArguments(ref, instance);
    evidence.objects().put(ref.identity(), instance);
    evidence.owners().put(ref.identity(), new Evidence.Owner(pruneArguments, scope.isFed()));
    visited.add(ref.identity());
    TreeRow row =
        isDrawnAsXr(ref, instance)
            ? xr(id, ref, instance, scope)
            : new Branch(id, ref, instance, scope).draw();
    return HeldRows.addedTo(row, String.join(" ", pruneArguments), ref, Metadata.of(instance));
  }

  /** What names the instance to {@code jackdaw prune}, apart from its namespace. */
  private List<String> pruneArguments(ObjectRef ref, ObjectNode instance) {
    if (definitions.isGraph(ref)) {
      return List.of(Graphs.nameOf(ref.name()));
    }
    // An XRD is named after the resource that it serves.
    String definition =
        definitions
            .definitionOf(ref.identity().kind())
            .map(found -> Metadata.of(found).name())
            .or(
                () ->
                    Optional.of(Metadata.of(instance).label(KroNames.DEFINITION_NAME))
                        .filter(name -> !name.isEmpty() && definitions.isInstance(ref, instance)))
            .orElse(ref.type().resource());
    return List.of(definition, "--instance", ref.name());
  }

  private boolean isDrawnAsXr(ObjectRef ref, ObjectNode instance) {
    return !definitions.isGraph(ref)
        && !definitions.isInstance(ref, instance)
        && (!isDefinitionHidden(ref) || definitions.isXr(ref, instance));
  }

  private boolean isDefinitionHidden(ObjectRef ref) {
    return !definitions.isGraph(ref) && definitions.refusal().isPresent();
  }

  private TreeRow xr(String id, ObjectRef ref, ObjectNode xr, SecretScope scope) {
    evidence.xrs().add(ref.identity());
    return new XrTree(definitions.server, definitions.discovery, rowsIn(scope), scope.isReport())
        .of(id, ref, xr);
  }

  private XrTree.RowFactory rowsIn(SecretScope scope) {
    return (id, ref, live, state, details) -> object(id, ref, live, state, details, scope);
  }

  private TreeRow object(
      String id,
      ObjectRef ref,
      ObjectNode live,
      State state,
      List<String> details,
      SecretScope scope) {
    evidence.objects().put(ref.identity(), live);
    boolean terminating = Metadata.of(live).isTerminating();
    var all = new ArrayList<>(details);
    if ((definitions.isGraph(ref)
            || definitions.isInstance(ref, live)
            || definitions.isXr(ref, live))
        && !visited.contains(ref.identity())) {
      TreeRow nested = instance(id, ref, live, scope);
      State shown =
          (terminating || state == State.READY || state == State.UNKNOWN) ? nested.state() : state;
      all.addAll(nested.details());
      return TreeRow.of(id, ref, shown, all, nested.children());
    }
    if (terminating) {
      all.add(heldBy(live));
    }
    return TreeRow.leaf(id, ref, terminating ? State.DELETING : state, all);
  }

  private static String heldBy(JsonNode object) {
    var finalizers = new ArrayList<>(Metadata.of(object).finalizers());
    finalizers.addAll(Json.texts(object.at("/spec/finalizers")));
    return finalizers.isEmpty()
        ? "in its grace period"
        : "held by the finalizer%s %s"
            .formatted(finalizers.size() == 1 ? "" : "s", String.join(", ", finalizers));
  }

  private static String whyUnwanted(LiveRevisions.Running running) {
    if (running.fallback().isPresent()) {
      return "it is kept, because a newer revision that does not compile may have created it";
    }
    return running.mayRollBack()
        ? "it is no longer wanted, but is kept for as long as a rollback could need it"
        : "it is no longer wanted";
  }

  /** One instance or Graph, with the rows below it. */
  private final class Branch {
    private final String id;
    private final ObjectRef ref;
    private final ObjectNode instance;
    private final SecretScope scope;
    private final GroupKind kind;
    private final LiveRevisions.Running running;
    private final LiveView view;
    private final ReportedStatus reported;
    private final InstanceSecrets secrets;
    private final List<String> details = new ArrayList<>();

    Branch(String id, ObjectRef ref, ObjectNode instance, SecretScope scope) {
      this.id = id;
      this.ref = ref;
      this.instance = instance;
      this.scope = scope;
      kind = ref.type().kind().groupKind();
      running = definitions.revisions().running(ref.type(), instance);
      view = new LiveView(definitions, ref, instance, running);
      reported =
          new ReportedStatus(instance, definitions.definitionOf(kind).orElseGet(Json::object));
      secrets = new InstanceSecrets(ref, instance, scope, history, evidence);
    }

    TreeRow draw() {
      secrets.recordUnplanned(view);
      running.held().ifPresent(details::add);
      int firstReported = details.size();
      reported.ofInstance().stream().map(secrets::mask).forEach(details::add);
      details.addAll(view.unread());
      if (Metadata.of(instance).isTerminating()) {
        return terminating();
      }
      boolean areRevisionsHidden = definitions.revisions().hidesRevisionsOf(kind);
      Optional<Api> api = running.api();
      if (isDefinitionHidden(ref) || (areRevisionsHidden && api.isEmpty())) {
        return fromStatus();
      }
      if (areRevisionsHidden && running.held().isEmpty()) {
        details.add("you may not list revisions, so the definition's present spec is used here");
      }
      if (api.isEmpty()) {
        if (running.held().isEmpty() && !definitions.isGraph(ref)) {
          details.add("no revision of its definition compiles");
        }
        return TreeRow.leaf(id, ref, State.FAILED, details);
      }
      if (new NewInstances(definitions).isRefused(api.get(), instance)) {
        details.addFirst("it gets no children until its definition has gone and is created again");
        return TreeRow.leaf(id, ref, State.FAILED, details);
      }
      return fromPlan(PlannedInstance.of(api.get(), view, reported, limits), firstReported);
    }

    private TreeRow terminating() {
      details.add(heldBy(instance));
      List<TreeRow> latestFirst =
          view.members().stream()
              .sorted(Comparator.comparingInt(ManagedChild::wave).reversed())
              .map(member -> leaving(member, "it is deleted once the objects above it have gone"))
              .toList();
      return TreeRow.of(id, ref, State.DELETING, details, latestFirst);
    }

    private TreeRow fromStatus() {
      reported.whereElseToLook().ifPresent(details::add);
      if (!definitions.isInstance(ref, instance)) {
        details.add("it has no inventory yet, so it may not be an instance at all");
      }
      details.add(
          "you may not list %s, so this shows only the objects that exist and what the status says"
              .formatted(isDefinitionHidden(ref) ? "definitions" : "revisions"));
      var tree = new ReportedTree(reported, view, rowsIn(scope), secrets::mask);
      List<TreeRow> resources = tree.resources();
      return TreeRow.of(id, ref, reported.state(), details, resources);
    }

    /** The status's own messages start at {@code firstReported} among the details. */
    private TreeRow fromPlan(PlannedInstance planned, int firstReported) {
      InstanceSecrets.Trace trace = secrets.trace(planned, definitions, flows);
      var unseen = new UnseenResources(planned.plan(), view, reported);
      var children = new ArrayList<TreeRow>();
      for (Node node : planned.plan().graph().nodes()) {
        SecretScope inner = trace.enter(node);
        ResourceMessages messages = trace.messagesOf(node);
        var rows = new ResourceRows(node, planned, messages, inner, rowsIn(inner));
        Verdict verdict = unseen.verdictOn(node).orElseGet(rows::verdict);
        children.add(trace.leave(rows.draw(verdict), verdict, messages));
      }
      trace.finish();
      if (!secrets.mayBeQuoted()) {
        // They were masked only because there was no plan to trace yet.
        Collections.copy(details.subList(firstReported, details.size()), reported.ofInstance());
      }
      for (PrunePlan.Removal removal : planned.simulation().pruning().toDelete()) {
        children.add(leaving(removal.child(), whyUnwanted(running)));
      }
      return TreeRow.of(id, ref, reported.state(), details, children);
    }

    private TreeRow leaving(ManagedChild member, String why) {
      List<String> said = Metadata.of(member.object()).isTerminating() ? List.of() : List.of(why);
      SecretScope inner = secrets.scopeOfLeaving(member);
      return object(member.nodeId(), member.ref(), member.object(), State.WAITING, said, inner);
    }
  }
}
