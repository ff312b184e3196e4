package dev.jackdaw.e2e.faults;

import static java.util.stream.Collectors.joining;

import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Metadata;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Graphs, which own objects of their own and all patch one object that someone else owns. */
final class Graphs implements Scenario {
  static final Key BOARD = new Key(Kind.CONFIG_MAP, Key.GRAPHS, "board");
  private static final String OWNERS_FIELD = "owner";
  private static final String FINALIZER = "kro.run/graph-finalizer";

  private final Rig rig;
  private final Users users;
  private final Map<Key, Timeline<Kind, GraphSpec>> timelines = new ConcurrentSkipListMap<>();
  private final Set<Key> misspelt = new HashSet<>();
  private final Set<Key> replaced = ConcurrentHashMap.newKeySet();
  private int ownersValue;

  Graphs(Rig rig) {
    this.rig = rig;
    users = new Users(rig);
  }

  @Override
  public Set<String> namespaces() {
    return Set.of(Key.GRAPHS);
  }

  @Override
  public void install() {
    users.create(board());
  }

  private ObjectNode board() {
    return BOARD.blank().set("data", Json.object().put(OWNERS_FIELD, String.valueOf(ownersValue)));
  }

  @Override
  public void make(Change change) {
    switch ((GraphChange) change) {
      case GraphChange.Create(var graph, var spec) -> {
        users.awaitGone(graph);
        ask(graph, Optional.of(spec));
        users.create(spec.manifest(graph));
      }
      case GraphChange.Edit(var graph, var spec) -> {
        ask(graph, Optional.of(spec));
        users.edit(graph, spec.manifest(graph));
      }
      case GraphChange.Replace(var graph, var spec) -> {
        ask(graph, Optional.of(spec));
        replaced.add(graph);
        users.await(graph + " cannot be replaced", () -> replace(graph, spec.manifest(graph)));
      }
      case GraphChange.Misspell(var graph) -> {
        misspelt.add(graph);
        users.edit(graph, graph.withSpec("nodes: [{id: typo, def: {value: '${nothing.here}'}}]"));
      }
      case GraphChange.Delete(var graph) -> {
        // No controller can clean up after an object that goes without a finalizer.
        if (replaced.remove(graph)) {
          users.await(
              graph + " has not got its finalizer back",
              () -> Metadata.of(users.get(graph)).finalizers().contains(FINALIZER));
        }
        ask(graph, Optional.empty());
        users.delete(graph);
      }
      case GraphChange.Damage(var graph, var dice) -> damage(graph, dice);
      case GraphChange.EditBoard(var value) -> {
        ownersValue = value;
        users.edit(BOARD, board());
      }
      case GraphChange.Review(var dice) -> review(new Random(dice));
      case GraphChange.Restore(var graph, var tool, var graphFirst) -> {
        List<Kind> order = List.of(Kind.SECRET, Kind.CONFIG_MAP, Kind.GRAPH);
        Backup backup = Backup.of(rig, graph, graphFirst ? order.reversed() : order);
        backup.destroy(List.of(Kind.GRAPH));
        backup.restore(tool, _ -> {});
      }
    }
  }

  /** A Graph is its own definition, so its timeline has only one version of everything else. */
  private void ask(Key graph, Optional<GraphSpec> spec) {
    misspelt.remove(graph);
    timelines
        .computeIfAbsent(
            graph, _ -> new Timeline<>(new Versions<>(Kind.GRAPH), (_, one) -> one.keys(graph)))
        .ask(spec);
  }

  private boolean replace(Key graph, ObjectNode manifest) {
    manifest
        .withObjectProperty("metadata")
        .put("resourceVersion", Metadata.of(users.get(graph)).resourceVersion());
    return rig.admin().replace(graph, manifest).isPresent();
  }

  private void damage(Key graph, int dice) {
    List<Child> children = timelines.get(graph).spec().orElseThrow().children(graph);
    Key child = children.get(dice / 2 % children.size()).key();
    if (dice % 2 == 0) {
      rig.admin().get(child).ifPresent(users::remove);
    } else {
      ObjectNode patch = Json.object();
      patch.putObject(child.kind().contentField()).put("value", "damaged");
      rig.admin().patch(child, patch);
    }
  }

  /** Approves about two thirds of what is held. */
  private void review(Random random) {
    rig.admin()
        .objects(List.of(Kind.GRAPH))
        .forEach(
            (graph, object) -> {
              List<HeldDeletion> approved =
                  HeldDeletion.on(object).stream().filter(_ -> random.nextInt(3) > 0).toList();
              for (HeldDeletion hold : approved) {
                rig.ledger().note(Ledger.Fact.APPROVED, hold.uid());
                rig.history().add("user", "approves " + hold);
                rig.history().count("holds approved");
              }
              String tokens = approved.stream().map(HeldDeletion::token).collect(joining(","));
              rig.admin().patch(graph, Users.annotation(HeldDeletion.APPROVE, tokens));
            });
  }

  @Override
  public void changed(Key key, JsonNode before, JsonNode after) {
    if (key.equals(BOARD)
        && (!after.path("data").has(OWNERS_FIELD) || !Metadata.of(after).labels().isEmpty())) {
      rig.history().breach(new Violation(Violation.Rule.SPARES_STRANGERS, after.toString()));
    }
  }

  /** No edit of a Graph is a request, so data goes only with its Graph or with approval. */
  @Override
  public void deleted(Key key, JsonNode object) {
    var judge = new DeletionJudge(rig.ledger(), rig.history());
    if (key.equals(BOARD)) {
      judge.breach(Violation.Rule.SPARES_STRANGERS, key, object);
      return;
    }
    Timeline<Kind, GraphSpec> timeline = timelines.get(graphOf(key));
    if (timeline.wasDeleted()) {
      rig.history().count("objects deleted with their Graph");
    } else if (!timeline.mayGiveUp(key, rig.ledger().isNew(object))) {
      judge.breach(Violation.Rule.KEEPS_WANTED, key, object);
    } else if (key.kind().holdsData() && !rig.ledger().has(Ledger.Fact.APPROVED, object)) {
      judge.breach(Violation.Rule.GUARDS_DATA, key, object);
    } else {
      rig.history().count("objects pruned from a Graph");
    }
  }

  @Override
  public void inspect(Findings findings) {
    var kept = new ArrayList<Key>();
    for (Key key : findings.childrenIn(namespaces())) {
      if (key.equals(BOARD)) {
        continue;
      }
      if (timelines.get(graphOf(key)).wants(key)
          || (key.kind().holdsData() && findings.isHeld(key, graphOf(key), "prune"))) {
        kept.add(key);
      } else if (wasNeverTakenBack(findings.get(key))) {
        findings.leftovers().add(key);
      } else {
        findings.accountForLeftover(key);
      }
    }
    var board = new TreeMap<>(Map.of(OWNERS_FIELD, String.valueOf(ownersValue)));
    timelines.forEach(
        (graph, timeline) -> {
          timeline
              .spec()
              .filter(GraphSpec::patches)
              .ifPresent(spec -> board.put(graph.name(), String.valueOf(spec.value())));
          if (findings.expectExistence(graph, timeline.spec().isPresent())) {
            inspectObjects(graph, timeline.spec().orElseThrow(), findings);
            inspectStatus(graph, timeline.spec().orElseThrow(), kept, findings);
          }
        });
    findings.expectContent(BOARD, board);
  }

  /** Nothing tells such an object from a user's copy, so it must be listed and not deleted. */
  private boolean wasNeverTakenBack(JsonNode object) {
    return rig.ledger().has(Ledger.Fact.RESTORED, object)
        && !object.at("/metadata/managedFields").toString().contains("kro-graphengine.tmpl.");
  }

  private static void inspectObjects(Key graph, GraphSpec spec, Findings findings) {
    for (Child child : spec.children(graph)) {
      var content = new TreeMap<>(child.content());
      child
          .parent()
          .ifPresent(
              parent -> content.put("parent", Metadata.of(findings.get(parent.key())).uid()));
      findings.expectContent(child.key(), content);
      String node = Metadata.of(findings.get(child.key())).label("kro.run/node-id");
      findings.expect(child.key(), "node", node, child.node());
    }
  }

  private void inspectStatus(Key graph, GraphSpec spec, List<Key> kept, Findings findings) {
    JsonNode object = findings.get(graph);
    boolean compiles = !misspelt.contains(graph);
    if (compiles) {
      findings.expectSpec(graph, spec.manifest(graph).path("spec"));
    }
    findings.expect(graph, "finalizers", Metadata.of(object).finalizers(), List.of(FINALIZER));
    findings.expectCondition(graph, "Accepted", compiles);
    findings.expectCondition(graph, "ResourcesConverged", true);
    findings.expectCondition(graph, "Ready", compiles);
    findings.expect(
        graph,
        "inventory",
        object
            .at("/status/managedResources")
            .valueStream()
            .map(entry -> Json.text(entry.path("name")) + " " + Json.text(entry.path("uid")))
            .sorted()
            .toList(),
        kept.stream()
            .filter(key -> graphOf(key).equals(graph))
            .map(key -> key.name() + " " + Metadata.of(findings.get(key)).uid())
            .sorted()
            .toList());
    findings.expect(
        graph, "patches", object.at("/status/contributions").size(), spec.patches() ? 1 : 0);
    findings.expectNoOtherHolds(graph);
  }

  private static Key graphOf(Key child) {
    return child.ownerByName(Kind.GRAPH).orElseThrow();
  }

  @Override
  public void caughtUp() {
    timelines.values().forEach(timeline -> timeline.caughtUp(true));
  }
}
