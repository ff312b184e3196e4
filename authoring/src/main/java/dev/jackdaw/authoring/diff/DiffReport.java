package dev.jackdaw.authoring.diff;

import dev.jackdaw.authoring.report.JsonReport;
import dev.jackdaw.authoring.report.Markdown;
import dev.jackdaw.authoring.report.Printable;
import dev.jackdaw.authoring.report.Words;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.prune.Approvals;
import dev.jackdaw.core.schema.KroKinds;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.core.simulate.FieldChange;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** A diff for people, for a pull request, or for scripts. */
public record DiffReport(Diff diff) {
  private static final int NAMES_SHOWN = 5;
  private static final int NOTES_SHOWN = 10;
  private static final int LONGEST_NOTE = 400;

  /** GitHub refuses a comment of over 65,536 characters. */
  private static final int LONGEST_COMMENT = 60_000;

  /** Lines that start with {@code +} or {@code -} are values, and unindented ones are headings. */
  public List<String> lines() {
    var lines = new ArrayList<String>();
    for (Diff.Group group : diff.groups()) {
      if (!lines.isEmpty()) {
        lines.add("");
      }
      lines.add(heading(group, UnaryOperator.identity()));
      lines.addAll(details(group));
    }
    return lines.stream().map(Printable::of).toList();
  }

  public String markdown() {
    var text = new StringBuilder("**" + summary() + "**\n");
    List<String> notes = notes();
    if (!notes.isEmpty()) {
      List<String> first =
          notes.stream().limit(NOTES_SHOWN).map(note -> Words.cut(note, LONGEST_NOTE)).toList();
      text.append("\nThis rests on:\n\n").append(Markdown.block("text", first));
    }
    if (notes.size() > NOTES_SHOWN) {
      text.append("\n_And %s._\n".formatted(Words.count(notes.size() - NOTES_SHOWN, "more note")));
    }
    int shown = 0;
    for (Diff.Group group : diff.groups()) {
      String heading = "\n" + heading(group, Markdown::code) + "\n\n";
      String section = heading + Markdown.block("diff", details(group));
      if (text.length() + section.length() > LONGEST_COMMENT) {
        section = heading + "_Too long to show._\n";
      }
      if (text.length() + section.length() > LONGEST_COMMENT) {
        break;
      }
      text.append(section);
      shown++;
    }
    int left = diff.groups().size() - shown;
    return left == 0
        ? text.toString()
        : text + "\n_Left out for length: %s._\n".formatted(Words.count(left, "group"));
  }

  public ObjectNode json() {
    ObjectNode json = Json.object().put("instances", diff.instances());
    notes().forEach(json.putArray("notes")::add);
    ArrayNode changes = json.putArray("changes");
    for (Diff.Group group : diff.groups()) {
      Change.What what = group.what();
      ObjectNode change =
          changes
              .addObject()
              .put("action", what.action().id())
              .put("definition", what.definition())
              .put("resource", what.resource())
              .put("kind", what.kind())
              .put("reason", what.reason());
      if (what.action().isHeld()) {
        group.approvals().forEach(change.put("held", true).putArray("approvals")::add);
      }
      ArrayNode fields = change.putArray("fields");
      for (FieldChange field : what.fields()) {
        ObjectNode entry = fields.addObject().put("path", field.path().toString());
        entry.set("before", field.before()).set("after", field.after());
        entry.removeIf(JsonNode::isMissingNode);
      }
      ArrayNode targets = change.putArray("targets");
      for (Change one : group.changes()) {
        if (one.instance().isPresent()) {
          ObjectNode target =
              targets.addObject().set("instance", JsonReport.address(one.instance().get()));
          one.object().ifPresent(object -> target.set("object", JsonReport.address(object)));
        }
      }
    }
    return json;
  }

  /** What was assumed, or could not be worked out. */
  public List<String> notes() {
    var sentences = new ArrayList<String>();
    diff.notes().forEach((note, instances) -> sentences.add(subjectOf(instances) + note));
    return sentences;
  }

  private static String subjectOf(List<ObjectRef> instances) {
    return switch (instances.size()) {
      case 0 -> "";
      case 1 -> instances.getFirst() + " ";
      default -> "Each of " + Words.count(instances.size(), "instance") + " ";
    };
  }

  public String summary() {
    var counts = new EnumMap<Action, Integer>(Action.class);
    diff.changes().forEach(change -> counts.merge(change.what().action(), 1, Integer::sum));
    var parts = new ArrayList<String>();
    counts.forEach(
        (action, count) -> parts.add(count + (action.isHeld() ? " held " : " ") + action.id()));
    return "%s in %s."
        .formatted(
            parts.isEmpty() ? "No changes" : "Changes: " + String.join(", ", parts) + ",",
            Words.count(diff.instances(), "instance"));
  }

  private static String heading(Diff.Group group, UnaryOperator<String> quoted) {
    Change.What what = group.what();
    String action = what.action().words();
    if (group.instances().isEmpty()) {
      return "Definition %s: %s the kind %s"
          .formatted(quoted.apply(what.definition()), action, quoted.apply(what.kind()));
    }
    String subject =
        what.resource().isEmpty()
            ? switch (what.action()) {
              case FAIL -> " the status";
              case REJECT -> " the instance";
              case DEFINE -> " the Graph";
              default -> "";
            }
            : " %s (resource %s)"
                .formatted(quoted.apply(what.kind()), quoted.apply(what.resource()));
    return "%s: %s%s, in %s"
        .formatted(
            Words.count(group.instances().size(), "instance"),
            action,
            subject,
            quoted.apply(what.definition()));
  }

  private static List<String> details(Diff.Group group) {
    var lines = new ArrayList<String>();
    var names = new ArrayList<String>();
    for (Change change : group.changes()) {
      Optional<String> object = change.object().map(ObjectRef::qualifiedName);
      object.or(() -> change.instance().map(ObjectRef::toString)).ifPresent(names::add);
    }
    if (!names.isEmpty()) {
      lines.add("  " + Words.some(names, NAMES_SHOWN));
    }
    if (!group.what().reason().isEmpty()) {
      lines.add("  " + group.what().reason());
    }
    if (group.what().action().isHeld()) {
      lines.addAll(
          howToDecide(
              group.approvals(),
              group.instances().stream().anyMatch(owner -> owner.type().equals(KroKinds.GRAPH))
                  ? "Graph"
                  : "definition"));
    }
    group.what().fields().forEach(field -> lines.addAll(field.lines()));
    return lines;
  }

  private static List<String> howToDecide(List<String> approvals, String holder) {
    if (approvals.isEmpty() || approvals.size() > NAMES_SHOWN) {
      return List.of(
          "  once it is held, run `jackdaw prune approve` to allow this, or `jackdaw prune release` to keep the object");
    }
    return List.of(
        "  to approve, annotate the %s with %s: \"%s\""
            .formatted(holder, Approvals.APPROVE, String.join(",", approvals)),
        "  to keep the object, use %s instead, or run `jackdaw prune release` once it is held"
            .formatted(Approvals.RELEASE));
  }
}
