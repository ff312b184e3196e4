package dev.jackdaw.inspect.rollout;

import static java.util.stream.Collectors.joining;

import dev.jackdaw.authoring.report.Printable;
import dev.jackdaw.authoring.report.Words;
import dev.jackdaw.core.definition.AccountFields;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.revision.Revision;
import dev.jackdaw.core.revision.RevisionCount;
import dev.jackdaw.core.revision.RevisionHistory;
import dev.jackdaw.core.revision.Rollout;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** A definition's revisions, oldest first, with who runs each and what each changed. */
public record HistoryView(List<Entry> entries) {
  private static final int CHANGES_SHOWN = 6;

  /**
   * One revision.
   *
   * @param count empty if the controller is not counting, when all run the newest
   * @param changes since the revision before it that is still kept
   */
  public record Entry(
      Revision revision, String role, Optional<RevisionCount> count, List<String> changes) {}

  public static HistoryView of(RevisionHistory history) {
    List<RevisionCount> counts = RevisionCount.of(history.definition());
    List<Revision> oldestFirst = history.revisions().reversed();
    var entries = new ArrayList<Entry>();
    for (Revision revision : oldestFirst) {
      long number = revision.number();
      Optional<RevisionCount> count =
          counts.stream().filter(one -> one.revision() == number).findFirst();
      if (count.isEmpty() && !counts.isEmpty()) {
        count = Optional.of(new RevisionCount(number, 0, 0, 0));
      }
      String role =
          Rollout.of(history.definition())
              .map(rollout -> roleOf(number, rollout))
              .orElse(number == oldestFirst.getLast().number() ? "stable" : "");
      List<String> changes =
          entries.isEmpty() ? List.of() : changes(entries.getLast().revision(), revision);
      entries.add(new Entry(revision, role, count, changes));
    }
    return new HistoryView(List.copyOf(entries));
  }

  public String table() {
    var rows = new ArrayList<List<String>>();
    rows.add(List.of("REVISION", "CREATED", "ROLE", "INSTANCES", "READY", "PINNED", "CHANGES"));
    for (Entry entry : entries) {
      Function<ToLongFunction<RevisionCount>, String> figure =
          part -> entry.count().map(count -> String.valueOf(part.applyAsLong(count))).orElse("-");
      rows.add(
          List.of(
              String.valueOf(entry.revision().number()),
              entry.revision().metadata().creationTimestamp(),
              entry.role().isEmpty() ? "-" : entry.role(),
              figure.apply(RevisionCount::instances),
              figure.apply(RevisionCount::ready),
              figure.apply(RevisionCount::pinned),
              entry.changes().isEmpty()
                  ? "-"
                  : Printable.of(Words.some(entry.changes(), CHANGES_SHOWN))));
    }
    var layout = new StringBuilder();
    for (int column : IntStream.range(0, rows.getFirst().size()).toArray()) {
      int width = rows.stream().mapToInt(row -> row.get(column).length()).max().orElse(1);
      layout.append("%-").append(width).append("s  ");
    }
    return rows.stream()
        .map(row -> String.format(layout.toString(), row.toArray()).stripTrailing() + "\n")
        .collect(joining());
  }

  public ObjectNode toJson() {
    ObjectNode json = Json.object();
    ArrayNode revisions = json.putArray("revisions");
    for (Entry entry : entries) {
      ObjectNode item =
          revisions
              .addObject()
              .put("revision", entry.revision().number())
              .put("created", entry.revision().metadata().creationTimestamp())
              .put("role", entry.role());
      entry.count().ifPresent(count -> item.setAll(count.toJson()));
      entry.changes().forEach(item.putArray("changes")::add);
    }
    return json;
  }

  private static String roleOf(long number, Rollout rollout) {
    if (number == rollout.stable()) {
      return "stable";
    }
    if (number != rollout.target()) {
      return number == rollout.numbers().previous() ? "previous" : "";
    }
    if (!rollout.failures().isEmpty()) {
      return "failed";
    }
    return rollout.phase().isUnderWay() ? "target" : "undone";
  }

  /** For example {@code +cache}, {@code -queue}, {@code ~app} and {@code ~schema}. */
  private static List<String> changes(Revision before, Revision after) {
    Set<String> changedOrGone = before.resourcesChangedIn(after.spec());
    Set<String> changedOrNew = after.resourcesChangedIn(before.spec());
    Stream<String> resources =
        Stream.concat(
                changedOrNew.stream().map(id -> (changedOrGone.contains(id) ? "~" : "+") + id),
                changedOrGone.stream().filter(id -> !changedOrNew.contains(id)).map("-"::concat))
            .sorted();
    Stream<String> others =
        Stream.of("schema", AccountFields.NAME, AccountFields.NAMESPACE)
            .filter(field -> !before.spec().path(field).equals(after.spec().path(field)))
            .map("~"::concat);
    return Stream.concat(others, resources).toList();
  }
}
