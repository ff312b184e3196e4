package dev.jackdaw.gate.judge;

import static java.util.stream.Collectors.toSet;

import dev.jackdaw.authoring.report.Words;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.prune.Approvals;
import dev.jackdaw.gate.judge.Decision.Finding;
import dev.jackdaw.gate.judge.InstanceFootprint.Origin;
import dev.jackdaw.gate.judge.InstanceFootprint.Part;
import dev.jackdaw.gate.policy.Policy;
import dev.jackdaw.gate.policy.Verdict;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Judges what a policy's rules cannot see: pins, deletions, emptied files and namespaces. */
final class ChangeChecks {
  private static final String DELETIONS = "deletions";
  private static final String NAMESPACES = "namespaces";
  private static final int MOST_NAMED = 5;

  /** Deleting one of these deletes no instance. */
  private static final Set<String> ONLY_TEMPLATES =
      Set.of("ResourceGraphDefinition", "Composition");

  private final Policy policy;
  private final List<Finding> findings = new ArrayList<>();

  private ChangeChecks(Policy policy) {
    this.policy = policy;
  }

  static List<Finding> of(
      Policy policy, JsonNode context, ChangedFiles files, List<ObjectChange> changes) {
    var checks = new ChangeChecks(policy);
    checks.emptyFiles(files);
    changes.forEach(checks::pins);
    changes.forEach(checks::patches);
    changes.forEach(checks::definitionsOfGraphs);
    changes.forEach(checks::unobservedReads);
    if (policy.namespaces().isPresent()) {
      Policy.Namespaces rule = policy.namespaces().get();
      List<String> allowed = rule.allowedIn(context);
      changes.forEach(change -> checks.namespaces(change, rule, allowed));
    }
    changes.forEach(checks::deletions);
    return checks.findings;
  }

  /** A renderer that fails leaves an empty file, which must not pass for a harmless change. */
  private void emptyFiles(ChangedFiles files) {
    String remedy = "give --from, so that the gate can tell what was removed";
    if (files.older().isPresent()) {
      for (String file : files.emptied()) {
        String message =
            file + " holds no object: if you mean to delete its objects, delete the file";
        findings.add(
            new Finding(Verdict.REVIEW, "", DELETIONS, message, policy.deletions().reviewers()));
      }
    } else if (files.hasNoFile()) {
      undecided("", "", "the paths hold no file: " + remedy);
    } else {
      files.emptied().forEach(file -> undecided("", "", file + " holds no object: " + remedy));
    }
  }

  private void pins(ObjectChange change) {
    for (Part part : change.after()) {
      if (part.isPinned() && !change.before().contains(part)) {
        undecided(
            change.ref().toString(),
            "",
            "%s is pinned to a revision, which is stored only in the cluster, so the gate cannot tell what it creates"
                .formatted(nameOf(part)));
      }
    }
  }

  /** A patch, or its withdrawal, would edit an instance without the rules seeing the result. */
  private void patches(ObjectChange change) {
    Stream.concat(change.after().stream(), change.before().stream())
        .filter(part -> part.origin() == Origin.PATCH && part.isOpaque())
        .filter(part -> !change.before().contains(part) || !change.after().contains(part))
        .map(ChangeChecks::nameOf)
        .distinct()
        .forEach(
            name ->
                undecided(
                    change.ref().toString(),
                    "",
                    "%s patches an object that makes others, so the gate cannot tell what comes of it: edit that object itself"
                        .formatted(name)));
  }

  private void unobservedReads(ObjectChange change) {
    for (Part part : change.after()) {
      if (part.origin() == Origin.UNOBSERVED
          && (part.isOpaque() || ONLY_TEMPLATES.contains(part.ref().type().kind().kind()))
          && !change.before().contains(part)) {
        undecided(
            change.ref().toString(),
            "",
            "%s depends on an object that may look different in the cluster: use --observed to supply that object"
                .formatted(nameOf(part)));
      }
    }
  }

  /** Instances are judged under the definitions among the files, and these are not among them. */
  private void definitionsOfGraphs(ObjectChange change) {
    for (Part part : change.after()) {
      if (part.origin() == Origin.GRAPH
          && ONLY_TEMPLATES.contains(part.ref().type().kind().kind())
          && !change.before().contains(part)) {
        undecided(
            change.ref().toString(),
            "",
            "%s decides what other objects make, so the gate needs it as a file of its own"
                .formatted(nameOf(part)));
      }
    }
  }

  private void deletions(ObjectChange change) {
    List<String> lost = change.lost().stream().map(Part::describe).distinct().toList();
    boolean isTemplate =
        change.isSchema() && ONLY_TEMPLATES.contains(change.ref().type().kind().kind());
    if (!lost.isEmpty() && !isTemplate) {
      String what =
          change.isDeletion()
              ? "it is deleted, which may delete the data in"
              : "the change may delete data in";
      deletion(change, what + " " + Words.some(lost, MOST_NAMED));
    }
    List<String> unseen = change.editedUnseen().stream().map(Part::describe).distinct().toList();
    if (!unseen.isEmpty() && !change.isSchema()) {
      deletion(
          change,
          "the change may delete data, because it edits a spec that the gate cannot render: "
              + Words.some(unseen, MOST_NAMED));
    }
    if (!approvals(change.before()).containsAll(approvals(change.after()))) {
      deletion(change, "it approves a held deletion in " + Approvals.APPROVE);
    }
  }

  private void deletion(ObjectChange change, String message) {
    Policy.Deletions rule = policy.deletions();
    if (rule.verdict() != Verdict.ALLOW) {
      String subject = change.ref().toString();
      findings.add(new Finding(rule.verdict(), subject, DELETIONS, message, rule.reviewers()));
    }
  }

  private static Set<String> approvals(List<Part> parts) {
    return parts.stream()
        .flatMap(part -> Approvals.on(Metadata.of(part.manifest())).approved().stream())
        .collect(toSet());
  }

  private void namespaces(ObjectChange change, Policy.Namespaces rule, List<String> allowed) {
    if (change.isSchema()) {
      return;
    }
    String subject = change.ref().toString();
    String limit = allowed.isEmpty() ? "no namespace" : "only " + Words.some(allowed, MOST_NAMED);
    List<Part> parts = Stream.concat(change.after().stream(), change.before().stream()).toList();
    Optional<String> fault =
        parts.stream().flatMap(part -> violation(part, rule, allowed).stream()).findFirst();
    if (fault.isPresent()) {
      String message = "%s, but this change may touch %s".formatted(fault.get(), limit);
      findings.add(new Finding(Verdict.BLOCK, subject, NAMESPACES, message, rule.reviewers()));
    }
    for (Part part : parts) {
      if (part.hasUnknownNamespace()) {
        undecided(
            subject,
            NAMESPACES,
            "the namespace of %s cannot be rendered: use --observed to supply the objects that it waits for"
                .formatted(nameOf(part)));
      }
    }
  }

  /** An instance's cluster-scoped children are allowed, because its definition chooses them. */
  private static Optional<String> violation(
      Part part, Policy.Namespaces rule, List<String> allowed) {
    if (part.namespace().isEmpty()) {
      return part.origin() == Origin.DEFINITION || rule.clusterScoped()
          ? Optional.empty()
          : Optional.of(nameOf(part) + " is cluster-scoped");
    }
    return allowed.contains(part.namespace()) || part.hasUnknownNamespace()
        ? Optional.empty()
        : Optional.of("%s touches the namespace %s".formatted(nameOf(part), part.namespace()));
  }

  private static String nameOf(Part part) {
    return part.isChild() ? "its " + part.describe() : "it";
  }

  private void undecided(String subject, String source, String message) {
    findings.add(new Finding(Verdict.UNDECIDED, subject, source, message, List.of()));
  }
}
