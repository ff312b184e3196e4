package dev.jackdaw.inspect.live;

import dev.jackdaw.authoring.diff.MessageRedactor;
import dev.jackdaw.core.document.FieldPath;
import dev.jackdaw.core.graph.Node;
import dev.jackdaw.core.plan.ManagedChild;
import dev.jackdaw.core.plan.Plan;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.inspect.live.ReportedStatus.Verdict;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

/**
 * Decides what in one instance may hold a Secret's value, and records that in the evidence. Each
 * step reads what earlier steps and nested instances have recorded, so their order matters.
 */
final class InstanceSecrets {
  private static final MessageRedactor ANY_MESSAGE = new MessageRedactor(List.of());

  private final ObjectRef ref;
  private final ObjectNode instance;
  private final SecretScope scope;
  private final Evidence evidence;
  private final boolean hasCleanHistory;
  private final boolean isCleanUnplanned;

  InstanceSecrets(
      ObjectRef ref,
      ObjectNode instance,
      SecretScope scope,
      SecretHistory history,
      Evidence evidence) {
    this.ref = ref;
    this.instance = instance;
    this.scope = scope;
    this.evidence = evidence;
    hasCleanHistory = scope.isReport() && !scope.isFed() && history.isClean(ref, instance);
    isCleanUnplanned = hasCleanHistory && !history.mayReadComposed(ref, instance);
  }

  /** Records what is known without a plan. Call it first. */
  void recordUnplanned(LiveView view) {
    if (isCleanUnplanned) {
      evidence.addClean(ref, instance, view.members());
    }
  }

  /** As much of a message in the status as may be shown without a plan. */
  String mask(String message) {
    return scope.isReport() && !isCleanUnplanned ? ANY_MESSAGE.mask(message) : message;
  }

  /** Whether the status may quote a Secret's value. Ask once the trace has finished. */
  boolean mayBeQuoted() {
    return evidence.quoting().contains(ref.identity());
  }

  /** No plan accounts for an object that is about to be deleted. */
  SecretScope scopeOfLeaving(ManagedChild member) {
    return scope.fedIf(
        scope.isReport() && !evidence.cleanChildren().contains(member.ref().identity()));
  }

  /** Records the plan, and starts to follow values through it. */
  Trace trace(PlannedInstance planned, LiveDefinitions definitions, SecretFlows flows) {
    return new Trace(planned, definitions, flows);
  }

  /** Enter, draw and leave each resource in dependency order, and then finish. */
  final class Trace {
    private final PlannedInstance planned;
    private final Plan plan;
    private final LiveDefinitions definitions;
    private final SecretFlows flows;
    private final UntracedValues untraced = new UntracedValues();
    private final Set<ObjectRef.Identity> upToDate;
    private final boolean isClean;

    private Trace(PlannedInstance planned, LiveDefinitions definitions, SecretFlows flows) {
      this.planned = planned;
      this.definitions = definitions;
      this.flows = flows;
      plan = planned.plan();
      evidence.planned(ref, planned.api(), plan, untraced);
      upToDate =
          scope.isReport() ? UntracedValues.upToDateIn(planned.withWrites().get()) : Set.of();
      isClean =
          hasCleanHistory
              && plan.graph().nodes().stream()
                  .noneMatch(node -> UntracedValues.readsComposed(node, plan));
      if (isClean) {
        evidence.addClean(ref, instance, planned.view().members());
      }
    }

    /** Returns the scope in which to draw the resource's objects. */
    SecretScope enter(Node node) {
      if (scope.isReport()) {
        untraced.check(
            node,
            plan,
            planned.membersOf(node),
            one -> upToDate.contains(one) || evidence.cleanChildren().contains(one));
      }
      return scope.fedIf(untraced.fills(node.id()));
    }

    ResourceMessages messagesOf(Node node) {
      return new ResourceMessages(node, plan, this::mayBeSecret);
    }

    /** Returns the resource's row as it may be shown. */
    TreeRow leave(TreeRow row, Verdict verdict, ResourceMessages messages) {
      if (!scope.isReport()) {
        return row;
      }
      Node node = messages.node();
      untraced.checkStatusOf(
          node,
          plan,
          one ->
              definitions.isXr(node.refOf(one), (ObjectNode) one)
                  || evidence.reportsUntraced(node.refOf(one).identity()));
      return redacted(row, verdict, messages);
    }

    void finish() {
      if (!scope.isReport()) {
        return;
      }
      if (!definitions.isGraph(ref) && !(isClean && untraced.isEmpty())) {
        untraced.checkStatus(instance, planned.simulation());
      }
      if (scope.isFed() || !flows.of(planned.api()).inputs().isEmpty()) {
        evidence.quoting().add(ref.identity());
      }
    }

    private boolean mayBeSecret(String variable, FieldPath path) {
      return scope.isFed()
          || untraced.reaches(variable)
          || flows.of(planned.api()).holds(variable, path);
    }

    /** A nested instance has been drawn by now, and its parent's messages quote its own. */
    private TreeRow redacted(TreeRow row, Verdict verdict, ResourceMessages messages) {
      boolean quotesNested =
          Stream.concat(Stream.of(row), row.children().stream())
              .flatMap(one -> one.object().stream())
              .anyMatch(one -> evidence.quoting().contains(one.identity()));
      if (!quotesNested && !messages.mayQuoteSecret()) {
        return row;
      }
      // The controller withholds such messages itself, but only for what it reads from a Secret.
      if (!messages.node().holdsSecret() || messages.mayHaveSecretName()) {
        evidence.quoting().add(ref.identity());
      }
      var details = new ArrayList<>(row.details());
      Collections.copy(details, verdict.masked(messages.redactor()::mask).details());
      return new TreeRow(
          row.resource(), row.kind(), row.object(), row.state(), details, row.children());
    }
  }
}
