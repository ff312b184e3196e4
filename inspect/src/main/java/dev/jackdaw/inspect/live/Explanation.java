package dev.jackdaw.inspect.live;

import com.google.common.base.Suppliers;
import dev.jackdaw.authoring.diff.MessageRedactor;
import dev.jackdaw.authoring.workspace.Api;
import dev.jackdaw.authoring.workspace.Graphs;
import dev.jackdaw.core.child.ManagedFields;
import dev.jackdaw.core.document.FieldPath;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.graph.Node;
import dev.jackdaw.core.plan.Cause;
import dev.jackdaw.core.plan.Limits;
import dev.jackdaw.core.plan.ManagedChild;
import dev.jackdaw.core.plan.Outcome;
import dev.jackdaw.core.plan.Plan;
import dev.jackdaw.core.plan.Step;
import dev.jackdaw.core.prune.PrunePlan;
import dev.jackdaw.core.schema.GroupKind;
import dev.jackdaw.core.schema.KroNames;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.core.simulate.Assumptions;
import dev.jackdaw.core.simulate.ChildWrite;
import dev.jackdaw.core.simulate.PatchWrite;
import dev.jackdaw.core.simulate.Simulation;
import dev.jackdaw.core.simulate.Simulator;
import dev.jackdaw.inspect.live.TreeRow.State;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Draws an instance by planning it again over the live objects, beside what its status says. */
final class Explanation {
  private static final MessageRedactor ANY_MESSAGE = new MessageRedactor(List.of());

  private final LiveDefinitions definitions;
  private final Limits limits;
  private final SecretFlows flows;
  private final SecretHistory history;
  private final Evidence evidence = new Evidence();
  private final Set<ObjectRef.Identity> visited = new HashSet<>();

  /** Once an instance may have a Secret's value in its spec, it could be anywhere below. */
  private boolean isFedSecret;

  /** A report also hides what cannot be traced, which {@code explain} has to print. */
  private boolean isReport;

  Explanation(LiveDefinitions definitions, Limits limits) {
    this(definitions, limits, new SecretHistory(definitions));
  }

  Explanation(LiveDefinitions definitions, Limits limits, SecretHistory history) {
    this.definitions = definitions;
    this.limits = limits;
    flows = new SecretFlows(definitions);
    this.history = history;
  }

  /** The tree, with the objects and plans that it was drawn from. */
  InstanceReport report(ObjectRef ref, ObjectNode instance) {
    isReport = true;
    isFedSecret = flows.isFedFromAbove(ref, instance, this::feedsUntraced);
    return new InstanceReport(instance("", ref, instance), evidence, flows);
  }

  /** The parent's own report decides, so that the two pages agree. */
  private boolean feedsUntraced(ObjectRef ref, ObjectNode parent, ObjectRef.Identity child) {
    var above = new Explanation(definitions, limits, history);
    above.isReport = true;
    above.instance("", ref, parent);
    Evidence.Owner nested = above.evidence.owners().get(child);
    return nested == null || nested.isFedSecret();
  }

  /** The {@code id} is that of the resource that renders the instance, or empty. */
  TreeRow instance(String id, ObjectRef ref, ObjectNode instance) {
    boolean above = isFedSecret;
    isFedSecret |=
        definitions.revisions().isFedSecret(instance)
            || (isReport && UntracedValues.isComposed(instance));
    List<String> pruneArguments = pruneArguments(ref, instance);
    evidence.objects().put(ref.identity(), instance);
    evidence.owners().put(ref.identity(), new Evidence.Owner(pruneArguments, isFedSecret));
    TreeRow branch = draw(id, ref, instance);
    isFedSecret = above;
    return HeldRows.addedTo(branch, String.join(" ", pruneArguments), ref, Metadata.of(instance));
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

  private TreeRow draw(String id, ObjectRef ref, ObjectNode instance) {
    visited.add(ref.identity());
    GroupKind kind = ref.type().kind().groupKind();
    boolean isGraph = definitions.isGraph(ref);
    boolean isDefinitionHidden = !isGraph && definitions.refusal().isPresent();
    if (!isGraph
        && !definitions.isInstance(ref, instance)
        && (!isDefinitionHidden || definitions.isXr(ref, instance))) {
      evidence.xrs().add(ref.identity());
      return new XrTree(definitions.server, definitions.discovery, this::object, isReport)
          .of(id, ref, instance);
    }
    LiveRevisions.Running running = definitions.revisions().running(ref.type(), instance);
    Optional<Api> api = running.api();
    var view = new LiveView(definitions, ref, instance, running);
    var reported =
        new ReportedStatus(instance, definitions.definitionOf(kind).orElseGet(Json::object));
    var details = new ArrayList<>(running.held().stream().toList());
    boolean hasCleanHistory = isReport && !isFedSecret && history.isClean(ref, instance);
    boolean isCleanUnplanned = hasCleanHistory && !history.mayReadComposed(ref, instance);
    if (isCleanUnplanned) {
      evidence.addClean(ref, instance, view.members());
    }
    UnaryOperator<String> mask =
        isReport && !isCleanUnplanned ? ANY_MESSAGE::mask : UnaryOperator.identity();
    int firstReported = details.size();
    reported.ofInstance().stream().map(mask).forEach(details::add);
    details.addAll(view.unread());
    if (Metadata.of(instance).isTerminating()) {
      details.add(heldBy(instance));
      List<TreeRow> latestFirst =
          view.members().stream()
              .sorted(Comparator.comparingInt(ManagedChild::wave).reversed())
              .map(member -> leaving(member, "it is deleted once the objects above it have gone"))
              .toList();
      return TreeRow.of(id, ref, State.DELETING, details, latestFirst);
    }
    boolean areRevisionsHidden = definitions.revisions().hidesRevisionsOf(kind);
    if (isDefinitionHidden || (areRevisionsHidden && api.isEmpty())) {
      reported.whereElseToLook().ifPresent(details::add);
      if (!definitions.isInstance(ref, instance)) {
        details.add("it has no inventory yet, so it may not be an instance at all");
      }
      details.add(
          "you may not list %s, so this shows only the objects that exist and what the status says"
              .formatted(isDefinitionHidden ? "definitions" : "revisions"));
      List<TreeRow> resources = new ReportedTree(reported, view, this::object, mask).resources();
      return TreeRow.of(id, ref, reported.state(), details, resources);
    }
    if (areRevisionsHidden && running.held().isEmpty()) {
      details.add("you may not list revisions, so the definition's present spec is used here");
    }
    if (api.isEmpty()) {
      if (running.held().isEmpty() && !isGraph) {
        details.add("no revision of its definition compiles");
      }
      return TreeRow.leaf(id, ref, State.FAILED, details);
    }
    if (new NewInstances(definitions).isRefused(api.get(), instance)) {
      details.addFirst("it gets no children until its definition has gone and is created again");
      return TreeRow.leaf(id, ref, State.FAILED, details);
    }
    Function<Assumptions.Writes, Simulation> simulate =
        writes ->
            Simulator.simulate(
                api.get().graph(),
                api.get().defaulted(ManagedFields.without(instance)),
                view,
                new Assumptions(limits, writes, Assumptions.Ready.NONE));
    Simulation simulation = simulate.apply(Assumptions.Writes.NONE);
    Plan plan = simulation.plan();
    var untraced = new UntracedValues();
    evidence.planned(ref, api.get(), plan, untraced);
    Supplier<Simulation> withWrites =
        Suppliers.memoize(() -> simulate.apply(Assumptions.Writes.ALL));
    Supplier<Set<ObjectRef>> pending = Suppliers.memoize(() -> writtenIn(withWrites.get()));
    Set<ObjectRef.Identity> upToDate =
        isReport ? UntracedValues.upToDateIn(withWrites.get()) : Set.of();
    boolean isFed = isFedSecret;
    boolean isClean =
        hasCleanHistory
            && plan.graph().nodes().stream()
                .noneMatch(node -> UntracedValues.readsComposed(node, plan));
    if (isClean) {
      evidence.addClean(ref, instance, view.members());
    }
    var unseen = new UnseenResources(simulation.plan(), view, reported);
    BiPredicate<String, FieldPath> mayBeSecret =
        (variable, path) ->
            isFed || untraced.reaches(variable) || flows.of(api.get()).holds(variable, path);
    var children = new ArrayList<TreeRow>();
    for (Node node : simulation.plan().graph().nodes()) {
      if (isReport) {
        untraced.check(
            node,
            plan,
            membersOf(node, plan, view),
            one -> upToDate.contains(one) || evidence.cleanChildren().contains(one));
      }
      isFedSecret = isFed || untraced.fills(node.id());
      ReportedStatus.Verdict verdict =
          unseen.verdictOn(node).orElseGet(() -> verdictOn(node, plan, reported));
      var messages = new ResourceMessages(node, plan, mayBeSecret);
      TreeRow row = node(node, simulation, pending, view, reported, verdict, messages);
      if (isReport) {
        untraced.checkStatusOf(
            node,
            plan,
            one ->
                definitions.isXr(node.refOf(one), (ObjectNode) one)
                    || evidence.reportsUntraced(node.refOf(one).identity()));
        row = redacted(row, verdict, messages, ref);
      }
      children.add(row);
    }
    isFedSecret = isFed;
    if (isReport && !isGraph && !(isClean && untraced.isEmpty())) {
      untraced.checkStatus(instance, simulation);
    }
    if (isReport && (isFed || !flows.of(api.get()).inputs().isEmpty())) {
      evidence.quoting().add(ref.identity());
    }
    if (!evidence.quoting().contains(ref.identity())) {
      Collections.copy(details.subList(firstReported, details.size()), reported.ofInstance());
    }
    for (PrunePlan.Removal removal : simulation.pruning().toDelete()) {
      children.add(leaving(removal.child(), whyUnwanted(running)));
    }
    return TreeRow.of(id, ref, reported.state(), details, children);
  }

  /** A nested instance has been drawn by now, and its parent's messages quote its own. */
  private TreeRow redacted(
      TreeRow row, ReportedStatus.Verdict verdict, ResourceMessages messages, ObjectRef owner) {
    boolean quotesNested =
        Stream.concat(Stream.of(row), row.children().stream())
            .flatMap(one -> one.object().stream())
            .anyMatch(one -> evidence.quoting().contains(one.identity()));
    if (!quotesNested && !messages.mayQuoteSecret()) {
      return row;
    }
    // The controller withholds such messages itself, but only for what it reads from a Secret.
    if (!messages.node().holdsSecret() || messages.mayHaveSecretName()) {
      evidence.quoting().add(owner.identity());
    }
    var details = new ArrayList<>(row.details());
    Collections.copy(details, verdict.masked(messages.redactor()::mask).details());
    return new TreeRow(
        row.resource(), row.kind(), row.object(), row.state(), details, row.children());
  }

  private static Set<ObjectRef> writtenIn(Simulation simulation) {
    return simulation.writes().stream()
        .filter(write -> !(write.kind() instanceof ChildWrite.Kind.None))
        .map(write -> write.step().ref())
        .collect(Collectors.toSet());
  }

  private static String whyUnwanted(LiveRevisions.Running running) {
    if (running.fallback().isPresent()) {
      return "it is kept, because a newer revision that does not compile may have created it";
    }
    return running.mayRollBack()
        ? "it is no longer wanted, but is kept for as long as a rollback could need it"
        : "it is no longer wanted";
  }

  private TreeRow node(
      Node node,
      Simulation simulation,
      Supplier<Set<ObjectRef>> pending,
      LiveView view,
      ReportedStatus reported,
      ReportedStatus.Verdict verdict,
      ResourceMessages messages) {
    Plan plan = simulation.plan();
    Outcome outcome = plan.outcome(node.id());

    Optional<String> fault = reported.ofNode(node.id());
    State state = verdict.state();
    var details = new ArrayList<>(verdict.details());
    details.addAll(ExpressionValues.ofNode(node, plan, messages.mayBeSecret()));
    if (node.isDef()) {
      details.addAll(ExpressionValues.ofDef(node, plan, messages.mayBeSecret()));
      return TreeRow.ofKind(node.id(), node, state, details, List.of());
    }
    if (outcome instanceof Outcome.Deferred(var cause)
        && fault.isEmpty()
        && !node.awaitsKind()
        && !(cause instanceof Cause.Unreadable || cause instanceof Cause.Terminating)) {
      reported.whereElseToLook().ifPresent(details::add);
    }

    // The name of an object that does not exist is not public, and may come from a Secret.
    boolean hasSecretName = isReport && messages.mayHaveSecretName();
    boolean hidesNames = isFedSecret || node.holdsSecret() || hasSecretName;
    if (node.form().isPatch()) {
      return patches(node, simulation, state, details, hidesNames);
    }
    List<ManagedChild> own = membersOf(node, plan, view);
    if (node.form().isList() || own.size() > 1) {
      // The status names only the resource. Its failing objects are those still to be written.
      var failing = new HashSet<ObjectRef>(fault.isPresent() ? pending.get() : Set.of());
      plan.failuresOf(node).forEach(failed -> failing.add(failed.object()));
      return TreeRow.ofKind(
          node.id(),
          node,
          state,
          details,
          objectsOf(node, own, simulation, failing, view, hidesNames));
    }
    if (!own.isEmpty()) {
      return object(node.id(), own.getFirst(), state, details);
    }
    Optional<JsonNode> observed = Optional.ofNullable(plan.observed().get(node.id()));
    Optional<ObjectRef> named =
        simulation.applied().stream()
            .filter(step -> step.node().id().equals(node.id()))
            .map(Step.Apply::ref)
            .findFirst()
            .filter(_ -> !hasSecretName)
            .or(() -> observed.map(node::refOf));
    return new TreeRow(node.id(), node.type().kind().kind(), named, state, details, List.of());
  }

  private static List<ManagedChild> membersOf(Node node, Plan plan, LiveView view) {
    boolean isDecided = plan.outcome(node.id()).isDecided();
    return view.members().stream()
        .filter(member -> member.nodeId().equals(node.id()))
        .filter(member -> plan.wanted().contains(member.ref().identity()) || !isDecided)
        .sorted(Comparator.comparingInt(ManagedChild::index))
        .toList();
  }

  private TreeRow patches(
      Node node, Simulation simulation, State state, List<String> details, boolean hidesNames) {
    var found = new HashMap<ObjectRef, PatchWrite>();
    simulation.patches().stream()
        .filter(write -> write.step().node().id().equals(node.id()))
        .forEach(write -> found.put(write.step().ref(), write));
    var rows = new ArrayList<TreeRow>();
    for (Step.Patch step : simulation.plan().patches()) {
      if (step.node().id().equals(node.id())) {
        PatchWrite write = found.get(step.ref());
        boolean isInEffect = write != null && write.fields().isEmpty();
        State own = isInEffect ? State.READY : state == State.READY ? State.WAITING : state;
        List<String> what = List.of(isInEffect ? "it is patched" : "it is not patched yet");
        rows.add(
            write == null && hidesNames
                ? TreeRow.ofKind("", node, own, what, List.of())
                : TreeRow.leaf("", step.ref(), own, what));
      }
    }
    boolean isPending = state == State.READY && rows.stream().anyMatch(row -> row.state() != state);
    return TreeRow.ofKind(node.id(), node, isPending ? State.WAITING : state, details, rows);
  }

  private static ReportedStatus.Verdict verdictOn(Node node, Plan plan, ReportedStatus reported) {
    Outcome outcome = plan.outcome(node.id());
    // The status is asked only about objects that the plan did not reach.
    Optional<String> failure =
        reported
            .ofNode(node.id())
            .or(() -> plan.explainFailure(node))
            .or(() -> reported.ofObjects(node.id()).filter(_ -> !outcome.isDecided()));
    if (failure.isPresent()) {
      return new ReportedStatus.Verdict(State.FAILED, List.of(failure.get()));
    }
    return new ReportedStatus.Verdict(
        stateOf(outcome),
        outcome instanceof Outcome.Ready ? List.of() : List.of(plan.explain(node)));
  }

  /** A row for each object that the resource has or wants, each judged by itself. */
  private List<TreeRow> objectsOf(
      Node node,
      List<ManagedChild> own,
      Simulation simulation,
      Set<ObjectRef> failing,
      LiveView view,
      boolean hidesNames) {
    Plan plan = simulation.plan();
    var existing = new LinkedHashMap<ObjectRef.Identity, ManagedChild>();
    own.forEach(member -> existing.put(member.ref().identity(), member));
    var rows = new ArrayList<TreeRow>();
    for (Step.Apply step : simulation.applied()) {
      if (!step.node().id().equals(node.id())) {
        continue;
      }
      ManagedChild member = existing.remove(step.ref().identity());
      Outcome outcome = plan.outcome(node, step.ref());
      State state = failing.contains(step.ref()) ? State.FAILED : stateOf(outcome);
      if (member != null) {
        rows.add(object("", member, state, List.of()));
      } else {
        List<String> why = whyUnlisted(step.ref(), outcome, view);
        rows.add(
            hidesNames
                ? TreeRow.ofKind("", node, state, why, List.of())
                : TreeRow.leaf("", step.ref(), state, why));
      }
    }
    for (ManagedChild member : existing.values()) {
      State state = stateOf(plan.readiness(node, List.of(member.object())));
      rows.add(object("", member, state, List.of()));
    }
    return rows;
  }

  private static List<String> whyUnlisted(ObjectRef object, Outcome outcome, LiveView view) {
    if (outcome instanceof Outcome.Deferred(Cause.Unreadable _)) {
      return List.of("you cannot read it");
    }
    if (!view.wouldList(object) && view.find(object).ifFound().isPresent()) {
      return List.of();
    }
    return List.of(outcome.isDone() ? "it has completed and gone" : "it has not been created");
  }

  private TreeRow leaving(ManagedChild member, String why) {
    List<String> details = Metadata.of(member.object()).isTerminating() ? List.of() : List.of(why);
    boolean above = isFedSecret;
    isFedSecret |= isReport && !evidence.cleanChildren().contains(member.ref().identity());
    TreeRow row = object(member.nodeId(), member, State.WAITING, details);
    isFedSecret = above;
    return row;
  }

  private TreeRow object(String id, ManagedChild member, State state, List<String> details) {
    return object(id, member.ref(), member.object(), state, details);
  }

  private TreeRow object(
      String id, ObjectRef ref, ObjectNode live, State state, List<String> details) {
    evidence.objects().put(ref.identity(), live);
    boolean terminating = Metadata.of(live).isTerminating();
    var all = new ArrayList<>(details);
    if ((definitions.isGraph(ref)
            || definitions.isInstance(ref, live)
            || definitions.isXr(ref, live))
        && !visited.contains(ref.identity())) {
      TreeRow nested = instance(id, ref, live);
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

  private static State stateOf(Outcome outcome) {
    return switch (outcome) {
      case Outcome.Ready _ -> State.READY;
      case Outcome.Excluded _ -> State.EXCLUDED;
      case Outcome.Blocked _ -> State.BLOCKED;
      case Outcome.Failed _ -> State.FAILED;
      case Outcome.Deferred(Cause.Terminating _) -> State.DELETING;
      case Outcome.Deferred(Cause.Unreadable _) -> State.UNKNOWN;
      case Outcome.Unready _, Outcome.Waiting _, Outcome.Absent _, Outcome.Deferred _ ->
          State.WAITING;
    };
  }
}
