package dev.jackdaw.gate.judge;

import dev.jackdaw.authoring.lint.SecretInputs;
import dev.jackdaw.authoring.report.Words;
import dev.jackdaw.authoring.workspace.Problem;
import dev.jackdaw.core.document.Document;
import dev.jackdaw.core.schema.GroupKind;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.gate.calibration.Calibration;
import dev.jackdaw.gate.judge.Decision.Finding;
import dev.jackdaw.gate.model.Model;
import dev.jackdaw.gate.model.ModelResult;
import dev.jackdaw.gate.policy.CannotDecide;
import dev.jackdaw.gate.policy.Policy;
import dev.jackdaw.gate.policy.Question;
import dev.jackdaw.gate.policy.Verdict;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Validates a change, holds it to the hard rules, and only then asks a model, which can add
 * findings and remove none.
 */
public final class Gate {
  private final List<Finding> findings = new ArrayList<>();

  /** These do not keep the model from being asked, since an approval may lift them. */
  private final List<Finding> reviews = new ArrayList<>();

  private final Set<Problem> problems = new LinkedHashSet<>();
  private final Set<ObjectRef> judged = new HashSet<>();
  private final Map<JsonNode, Inquiry> inquiries = new LinkedHashMap<>();
  private List<Question> questions = List.of();

  /** What a model is told about one instance, and the questions that apply to it. */
  private record Inquiry(ObjectRef instance, JsonNode state, List<Question> applying) {}

  private Gate() {}

  /**
   * Runs every check that needs no model.
   *
   * @param changeSets the same change, under each set of definitions that it must pass
   */
  public static Gate open(Document policy, Optional<Document> context, List<ChangeSet> changeSets) {
    var gate = new Gate();
    changeSets.forEach(changeSet -> gate.examine(policy, context, changeSet));
    if (!gate.problems.isEmpty()) {
      String message = "the files have " + Words.count(gate.problems.size(), "error");
      gate.findings.addFirst(new Finding(Verdict.BLOCK, "", "", message, List.of()));
    }
    return gate;
  }

  /** Returns no requests if the change is already blocked. */
  public List<ObjectNode> requestsTo(Model model) {
    return pendingInquiries().stream()
        .flatMap(inquiry -> model.requestsFor(inquiry.state(), questions).stream())
        .toList();
  }

  /** An approval removes only the findings that ask for that reviewer's review. */
  public Decision decide(Model model, Calibration calibration, Set<String> approvals) {
    var all = new ArrayList<>(findings);
    all.addAll(reviews);
    var notes = new LinkedHashSet<String>();
    List<Inquiry> pending = pendingInquiries();
    List<ModelResult> results =
        ModelResult.ofEach(model, pending.stream().map(Inquiry::state).toList(), questions);
    for (int i = 0; i < pending.size(); i++) {
      Inquiry inquiry = pending.get(i);
      String instance = inquiry.instance().toString();
      switch (results.get(i)) {
        case ModelResult.Failed(var failure) ->
            all.add(
                new Finding(
                    Verdict.UNDECIDED, instance, "the model", failure.getMessage(), List.of()));
        case ModelResult.Answered(var answers) -> {
          for (Question question : inquiry.applying()) {
            Calibration.Standing standing = calibration.standingOf(question, answers.model());
            notes.addAll(standing.notes());
            findingFor(instance, question, answers.riskOf(question), standing.thresholds())
                .ifPresent(all::add);
          }
        }
      }
    }
    var remaining = new LinkedHashSet<Finding>();
    for (Finding finding : all) {
      if (finding.verdict() == Verdict.REVIEW && approvals.containsAll(finding.reviewers())) {
        notes.add(
            "approved by %s: %s"
                .formatted(String.join(", ", finding.reviewers()), finding.reason()));
      } else {
        remaining.add(finding);
      }
    }
    return new Decision(
        List.copyOf(remaining), List.copyOf(problems), List.copyOf(notes), judged.size());
  }

  private List<Inquiry> pendingInquiries() {
    return findings.isEmpty() ? List.copyOf(inquiries.values()) : List.of();
  }

  private void examine(Document document, Optional<Document> contextFile, ChangeSet changeSet) {
    GroupKind guarded = Policy.guardedBy(document);
    List<Problem> mistakes = changeSet.problems(guarded);
    problems.addAll(mistakes);
    if (!mistakes.isEmpty() && changeSet.cannotCompile(guarded)) {
      return; // A policy cannot be checked against a definition that does not compile.
    }
    Policy policy = Policy.of(document, changeSet.newer());
    JsonNode context = policy.checkedContext(contextFile);
    questions = policy.questions();
    List<Subject> subjects = changeSet.subjects(guarded);
    var outbound =
        new OutboundFilter(secretInputs(policy, changeSet), changeSet.secrets(), subjects, context);
    List<ObjectChange> changes = ObjectChange.in(changeSet);
    changes.stream()
        .filter(change -> change.isInstance() && change.isDeletion())
        .forEach(change -> judged.add(change.ref()));
    for (Finding finding : ChangeChecks.of(policy, context, changeSet.files(), changes)) {
      (finding.verdict() == Verdict.REVIEW ? reviews : findings).add(finding);
    }
    for (Subject subject : subjects) {
      judged.add(subject.ref());
      var facts = new Facts(policy, subject, context, changeSet);
      checkRules(policy, facts, outbound);
      prepareInquiry(facts, outbound);
    }
  }

  private void checkRules(Policy policy, Facts facts, OutboundFilter outbound) {
    String instance = facts.subject().ref().toString();
    for (Policy.HardRule rule : policy.rules()) {
      try {
        if (!facts.holds(rule.check().expression())) {
          String message = outbound.mask(facts.messageOf(rule.check()));
          findings.add(
              new Finding(Verdict.BLOCK, instance, rule.name(), message, rule.reviewers()));
        }
      } catch (CannotDecide e) {
        findings.add(undecided(instance, rule.name(), rule.reviewers(), e, outbound));
      }
    }
  }

  private void prepareInquiry(Facts facts, OutboundFilter outbound) {
    ObjectRef ref = facts.subject().ref();
    var applying = new ArrayList<Question>();
    for (Question question : questions) {
      try {
        if (facts.applies(question)) {
          applying.add(question);
        }
      } catch (CannotDecide e) {
        findings.add(undecided(ref.toString(), question.name(), question.reviewers(), e, outbound));
      }
    }
    if (applying.isEmpty()) {
      return;
    }
    JsonNode state = outbound.stateOf(facts);
    if (outbound.hidesMore(facts)) {
      String message =
          "a secret's value also appears in its spec or its context and was masked, so the model did not see all of the change";
      List<String> reviewers =
          applying.stream().flatMap(question -> question.reviewers().stream()).distinct().toList();
      reviews.add(new Finding(Verdict.REVIEW, ref.toString(), "", message, reviewers));
    }
    inquiries
        .computeIfAbsent(state, _ -> new Inquiry(ref, state, new ArrayList<>()))
        .applying()
        .addAll(applying);
  }

  /** What the older definition put in a Secret is still in the older spec. */
  private static List<List<String>> secretInputs(Policy policy, ChangeSet changeSet) {
    return changeSet
        .workspaces()
        .flatMap(
            files ->
                files.apis().stream()
                    .filter(api -> api.groupKind().equals(policy.api().groupKind()))
                    .flatMap(api -> SecretInputs.of(api, files).stream()))
        .toList();
  }

  private static Finding undecided(
      String instance,
      String source,
      List<String> reviewers,
      CannotDecide cause,
      OutboundFilter outbound) {
    String message = outbound.mask("it cannot be evaluated: " + cause.getMessage());
    return new Finding(Verdict.UNDECIDED, instance, source, message, reviewers);
  }

  private static Optional<Finding> findingFor(
      String instance, Question question, double risk, Question.Thresholds thresholds) {
    Optional<Double> block = thresholds.block().filter(least -> risk >= least);
    Optional<Double> reached = block.or(() -> thresholds.review().filter(least -> risk >= least));
    if (reached.isEmpty()) {
      return Optional.empty();
    }
    String figures =
        String.format(Locale.ROOT, " (probability %.2f, threshold %.2f)", risk, reached.get());
    Verdict verdict = block.isPresent() ? Verdict.BLOCK : Verdict.REVIEW;
    String message = question.message() + figures;
    return Optional.of(
        new Finding(verdict, instance, question.name(), message, question.reviewers()));
  }
}
