package dev.jackdaw.console.view;

import dev.jackdaw.authoring.graph.Levels;
import dev.jackdaw.authoring.report.Printable;
import dev.jackdaw.console.view.Commands.Command;
import dev.jackdaw.core.document.Yaml;
import dev.jackdaw.core.graph.Node;
import dev.jackdaw.core.graph.Policies;
import dev.jackdaw.core.plan.SecretValues;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.inspect.live.InstanceReport;
import dev.jackdaw.inspect.live.InstanceReport.Exposure;
import dev.jackdaw.inspect.live.InstanceReport.Redacted;
import dev.jackdaw.inspect.live.LiveEvents;
import dev.jackdaw.inspect.live.TreeRow;
import dev.jackdaw.inspect.live.TreeRow.State;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * All that is known of the chosen resource, or of one object in it.
 *
 * @param item the key of the chosen object of a collection; empty if none is chosen
 * @param details why it waits or has failed, as {@code explain} says it
 * @param items the objects of a collection, unready first; {@code itemCount} may be larger
 * @param object empty if there is no one object, or it does not exist
 */
record Panel(
    String key,
    String item,
    String title,
    String subject,
    String state,
    List<String> details,
    List<Input> inputs,
    List<Item> items,
    int itemCount,
    Optional<Address> opens,
    List<Command> commands,
    Optional<ShownObject> object) {
  private static final int ITEMS_SHOWN = 200;
  private static final int EVENTS_SHOWN = 20;
  private static final int LONGEST_OBJECT = 100_000;

  /** A resource that it depends on, with the fields and expressions that read it. */
  record Input(String key, List<String> uses) {}

  record Item(String key, String name, String state) {}

  /**
   * A live object.
   *
   * @param exposure the name of an {@link Exposure}, which says why values and messages are hidden
   * @param events newest first; empty if the user may not list them
   */
  record ShownObject(
      String yaml, boolean isCut, String exposure, Optional<List<LiveEvents.Event>> events) {}

  /** Builds the panels of one report. {@code events} is empty where they may not be listed. */
  record Builder(
      InstanceReport report,
      List<Levels.Edge> dependencies,
      Commands commands,
      BiFunction<ObjectRef, String, Optional<List<LiveEvents.Event>>> events) {

    /** An item that has gone gives its collection. */
    Panel of(Box box, String wantedItem) {
      String resource = box.row().resource();
      var items = new LinkedHashMap<String, TreeRow>();
      for (TreeRow one : box.items()) {
        // A name could come from a Secret, and a position shifts.
        items.put(one.object().flatMap(report::uidOf).orElse("n" + items.size()), one);
      }
      Optional<TreeRow> item = Optional.ofNullable(items.get(wantedItem));
      TreeRow row = item.orElse(box.row());
      boolean isRoot = box.key().equals(Box.ROOT);
      Optional<Redacted> object =
          isRoot
              ? Optional.of(report.instance())
              : row.object().flatMap(ref -> report.child(box.node().map(Node::id), ref));
      return new Panel(
          box.key(),
          item.isPresent() ? wantedItem : "",
          Printable.of(resource.isEmpty() ? row.kind() : resource),
          row.object().map(ref -> subjectOf(ref, resource)).orElse(Printable.of(row.kind())),
          row.state().id(),
          detailsOf(row.details().isEmpty() && row.state() != State.READY ? box.row() : row),
          item.isPresent() ? List.of() : inputsOf(box),
          items.entrySet().stream()
              .sorted(Comparator.comparing(one -> one.getValue().state(), States.URGENT_FIRST))
              .limit(ITEMS_SHOWN)
              .map(one -> itemOf(one.getKey(), one.getValue(), resource))
              .toList(),
          items.size(),
          row.object().filter(ref -> !isRoot && report.isOwner(ref)).map(Address::of),
          commandsFor(box, row),
          object.map(found -> show(row.object().orElseThrow(), found)));
    }

    private String subjectOf(ObjectRef ref, String resource) {
      String name = Drawing.nameOf(ref, resource, report);
      return Printable.of(new ObjectRef(ref.type(), ref.namespace(), name).toString());
    }

    private Item itemOf(String key, TreeRow row, String resource) {
      String name = row.object().map(ref -> Drawing.nameOf(ref, resource, report)).orElse("");
      return new Item(key, name.isEmpty() ? Printable.of(row.kind()) : name, row.state().id());
    }

    /** After its cause, a held row has commands, which the panel writes for this cluster. */
    private List<String> detailsOf(TreeRow row) {
      return row.details().stream()
          .limit(row.state() == State.HELD ? 1 : Long.MAX_VALUE)
          .map(this::text)
          .toList();
    }

    /** An expression that makes a Secret's value may spell out a part of it. */
    private List<Input> inputsOf(Box box) {
      Function<Levels.Use, String> describe =
          use ->
              box.node().orElseThrow().holdsSecret()
                  ? text(use.field())
                  : text(use.field() + ": " + use.expression().source());
      return dependencies.stream()
          .filter(edge -> box.node().isPresent() && edge.to().equals(box.key()))
          .map(edge -> new Input(edge.from(), edge.uses().stream().map(describe).toList()))
          .toList();
    }

    private List<Command> commandsFor(Box box, TreeRow row) {
      ObjectRef instance = report.tree().object().orElseThrow();
      String resource = box.row().resource();
      var all = new ArrayList<Command>();
      boolean isRoot = box.key().equals(Box.ROOT);
      if (row.state() == State.HELD
          || (isRoot && row.children().stream().anyMatch(child -> child.state() == State.HELD))) {
        all.addAll(commands.toDecide(report.pruneArguments(), instance.namespace()));
      }
      if (row.state() == State.FAILED
          && report.api().filter(api -> !api.isGraphKind()).isPresent()
          && box.node()
              .filter(one -> one.policies().update() == Policies.Update.CREATE_ONLY)
              .isPresent()) {
        all.add(commands.of("Create it again", instance, "jackdaw", "retry", resource));
      }
      if (isRoot) {
        all.add(commands.of("Follow it in a terminal", instance, "jackdaw", "explain", "--watch"));
      }
      row.object()
          .filter(ref -> report.uidOf(ref).isPresent())
          .filter(ref -> Drawing.nameOf(ref, resource, report).equals(ref.name()))
          .ifPresent(ref -> all.add(commands.of("Describe it", ref, "kubectl", "describe")));
      return all;
    }

    private ShownObject show(ObjectRef ref, Redacted object) {
      String yaml =
          Yaml.write(object.object()).lines().map(Printable::of).collect(Collectors.joining("\n"));
      return new ShownObject(
          yaml.substring(0, Math.min(yaml.length(), LONGEST_OBJECT)),
          yaml.length() > LONGEST_OBJECT,
          object.exposure().name(),
          events
              .apply(ref, report.uidOf(ref).orElseThrow())
              .map(
                  all ->
                      all.stream()
                          .limit(EVENTS_SHOWN)
                          .map(event -> redact(event, object.exposure()))
                          .toList()));
    }

    /** A message about an object may quote it in any form, so masking would not be enough. */
    private LiveEvents.Event redact(LiveEvents.Event event, Exposure exposure) {
      return new LiveEvents.Event(
          text(event.type()),
          text(event.reason()),
          exposure == Exposure.PLAIN ? text(event.message()) : SecretValues.MASK,
          event.count(),
          event.last());
    }

    private String text(String raw) {
      return Printable.of(report.mask(raw));
    }
  }
}
