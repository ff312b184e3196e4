package dev.jackdaw.gate.judge;

import static java.util.stream.Collectors.joining;

import dev.jackdaw.authoring.workspace.Problem;
import dev.jackdaw.gate.policy.Verdict;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/**
 * What the gate has found.
 *
 * @param problems mistakes in files, each of which also has a finding
 * @param notes what the decision rests on
 * @param instances how many were judged
 */
public record Decision(
    List<Finding> findings, List<Problem> problems, List<String> notes, int instances) {
  /**
   * One reason not to merge.
   *
   * @param instance empty if it concerns none
   * @param source the rule or the question; empty for neither
   */
  public record Finding(
      Verdict verdict, String instance, String source, String message, List<String> reviewers) {
    String reason() {
      return Stream.of(instance, source, message)
          .filter(part -> !part.isEmpty())
          .collect(joining(": "));
    }
  }

  public static Decision undecided(String why, List<Problem> problems) {
    return new Decision(
        List.of(new Finding(Verdict.UNDECIDED, "", "", why, List.of())), problems, List.of(), 0);
  }

  public Verdict verdict() {
    return findings.stream()
        .map(Finding::verdict)
        .max(Comparator.naturalOrder())
        .orElse(Verdict.ALLOW);
  }

  List<String> reviewers() {
    return findings.stream().flatMap(finding -> finding.reviewers().stream()).distinct().toList();
  }
}
