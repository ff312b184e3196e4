package dev.jackdaw.inspect.prune;

import dev.jackdaw.authoring.report.JsonReport;
import dev.jackdaw.authoring.report.Printable;
import dev.jackdaw.authoring.report.Words;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.prune.Approvals;
import dev.jackdaw.core.schema.ObjectRef;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Objects that wait for a decision, for people or for scripts.
 *
 * @param unlisted how many more are held than their instances' records name
 */
public record PruneReport(List<? extends Pending> objects, int unlisted) {

  /** Unindented lines are headings. {@code withApprovals} adds what to write in Git. */
  public List<String> lines(boolean withApprovals) {
    var byInstance = new LinkedHashMap<String, List<Pending>>();
    for (Pending one : objects) {
      String instance =
          one.summary().owner().map(ObjectRef::toString).orElse("an unknown instance");
      byInstance
          .computeIfAbsent(one.definition().name() + ": " + instance, _ -> new ArrayList<>())
          .add(one);
    }
    var lines = new ArrayList<String>();
    byInstance.forEach(
        (heading, own) -> {
          lines.add(heading);
          for (Pending one : own) {
            lines.add("  %s: %s".formatted(one.summary().reason(), one.summary().object()));
            lines.add("    " + one.summary().cause());
            if (one instanceof Pending.Left(_, var leftover) && leftover.doubt().isPresent()) {
              lines.add("    `prune approve` passes over it, since " + leftover.doubt().get());
            } else if (withApprovals && one instanceof Pending.Held(_, _, var hold)) {
              lines.add(
                  "    approve from Git with %s: \"%s\""
                      .formatted(Approvals.APPROVE, hold.approval()));
            }
          }
        });
    return lines.stream().map(Printable::of).toList();
  }

  public ObjectNode json() {
    ObjectNode json = Json.object();
    ArrayNode entries = json.putArray("objects");
    for (Pending one : objects) {
      ObjectNode entry = entries.addObject().put("definition", one.definition().name());
      Pending.Summary summary = one.summary();
      summary.owner().ifPresent(instance -> entry.set("instance", JsonReport.address(instance)));
      entry
          .set("object", JsonReport.address(summary.object()))
          .put("uid", summary.uid())
          .put("resource", summary.resource())
          .put("reason", summary.reason())
          .put("cause", summary.cause());
      switch (one) {
        case Pending.Held held -> entry.put("approval", held.hold().approval());
        case Pending.Left left ->
            left.leftover().doubt().ifPresent(doubt -> entry.put("notDeletable", doubt));
      }
    }
    return json.put("unlisted", unlisted);
  }

  public String summary() {
    int left = (int) objects.stream().filter(Pending.Left.class::isInstance).count();
    int held = objects.size() - left;
    return (held == 0 ? "Nothing is held" : held + " held")
        + (unlisted == 0
            ? ""
            : ", and %s more that are listed once those are decided".formatted(unlisted))
        + (left == 0 ? "." : "; %s.".formatted(Words.count(left, "leftover")));
  }
}
