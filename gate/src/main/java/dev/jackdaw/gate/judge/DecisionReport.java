package dev.jackdaw.gate.judge;

import static java.util.stream.Collectors.joining;

import dev.jackdaw.authoring.report.JsonReport;
import dev.jackdaw.authoring.report.Markdown;
import dev.jackdaw.authoring.report.Printable;
import dev.jackdaw.authoring.report.Words;
import dev.jackdaw.core.diagnostic.Messages;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.gate.policy.Verdict;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** A decision for people, for a pull request, or for scripts. */
public record DecisionReport(Decision decision) {
  /** GitHub refuses a comment of over 65,536 characters. */
  private static final int LINES_IN_COMMENT = 60;

  private static final int LONGEST_LINE = 400;

  /** It quotes no line of a file, which might hold a secret. */
  public String text() {
    var lines = new ArrayList<>(problemLines().toList());
    lines.add(headline());
    decision.findings().forEach(finding -> lines.add("  " + line(finding)));
    if (!decision.reviewers().isEmpty()) {
      lines.add("Reviewers: " + String.join(", ", decision.reviewers()));
    }
    decision.notes().forEach(note -> lines.add("Note: " + note));
    return lines.stream().map(line -> Printable.of(line) + "\n").collect(joining());
  }

  /**
   * All that an author can have written is in a code block, where it is no link, mention or
   * heading.
   */
  public String markdown() {
    Stream<String> findings = decision.findings().stream().map(DecisionReport::line);
    String reviewers = decision.reviewers().stream().map(Markdown::prose).collect(joining(", "));
    return "**%s**\n".formatted(headline())
        + section("", Stream.concat(findings, problemLines()).toList())
        + (decision.reviewers().isEmpty() ? "" : "\nReviewers: " + reviewers + "\n")
        + section("\nNotes:\n", decision.notes());
  }

  public ObjectNode json() {
    ObjectNode json = Json.object().put("allowed", decision.verdict() == Verdict.ALLOW);
    Stream.concat(decision.findings().stream().map(Decision.Finding::reason), problemLines())
        .forEach(json.putArray("reasons")::add);
    decision.reviewers().forEach(json.putArray("reviewers")::add);
    json.put("verdict", decision.verdict().id()).put("instances", decision.instances());
    ArrayNode findings = json.putArray("findings");
    for (Decision.Finding finding : decision.findings()) {
      ObjectNode item =
          findings
              .addObject()
              .put("verdict", finding.verdict().id())
              .put("instance", finding.instance())
              .put("source", finding.source())
              .put("message", finding.message());
      finding.reviewers().forEach(item.putArray("reviewers")::add);
    }
    decision.notes().forEach(json.putArray("notes")::add);
    return json.set("diagnostics", JsonReport.diagnostics(decision.problems()));
  }

  private String headline() {
    String judged = Words.count(decision.instances(), "instance");
    return switch (decision.verdict()) {
      case ALLOW -> "Allowed: " + judged + " judged.";
      case REVIEW -> "Held for review: " + judged + " judged.";
      case BLOCK -> "Blocked: " + judged + " judged.";
      case UNDECIDED -> "Not allowed: the gate could not decide.";
    };
  }

  private Stream<String> problemLines() {
    return decision.problems().stream()
        .map(
            problem ->
                "%s: error[%s]: %s%s"
                    .formatted(
                        problem.at(),
                        problem.code().id(),
                        problem.message(),
                        problem.hint().map(" (%s)"::formatted).orElse("")));
  }

  private static String line(Decision.Finding finding) {
    String reviewers =
        finding.reviewers().isEmpty() ? "" : " (" + String.join(", ", finding.reviewers()) + ")";
    return "[%s] %s%s".formatted(finding.verdict().id(), finding.reason(), reviewers);
  }

  private static String section(String heading, List<String> lines) {
    List<String> shown =
        lines.stream()
            .limit(LINES_IN_COMMENT)
            .map(line -> Messages.shortened(Printable.of(line), LONGEST_LINE))
            .toList();
    String rest =
        lines.size() > shown.size()
            ? "\n_And %s more._\n".formatted(lines.size() - shown.size())
            : "";
    return lines.isEmpty() ? "" : heading + "\n" + Markdown.block("text", shown) + rest;
  }
}
