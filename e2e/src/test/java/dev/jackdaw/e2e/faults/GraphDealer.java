package dev.jackdaw.e2e.faults;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Deals changes for the {@link Graphs}, of which it keeps two under three names. */
final class GraphDealer implements Dealer {
  private static final List<Key> NAMES =
      Stream.of("graph1", "graph2", "graph3")
          .map(name -> new Key(Kind.GRAPH, Key.GRAPHS, name))
          .toList();

  private final Dice dice;
  private final List<Key> graphs = new ArrayList<>();

  /** These are not edited before the next round, so that their last accepted spec is checked. */
  private final Set<Key> misspelt = new HashSet<>();

  GraphDealer(Dice dice) {
    this.dice = dice;
  }

  @Override
  public List<Change> opening() {
    var changes = new ArrayList<Change>();
    for (Key graph : graphs) {
      if (misspelt.remove(graph)) {
        changes.add(new GraphChange.Edit(graph, someSpec()));
      } else if (graph.equals(graphs.getFirst())) {
        Backup.Tool tool = dice.pick(List.of(Backup.Tool.values()));
        changes.addFirst(new GraphChange.Restore(graph, tool, dice.oneIn(2)));
      } else if (dice.oneIn(2)) {
        misspelt.add(graph);
        changes.add(new GraphChange.Misspell(graph));
      }
    }
    return changes;
  }

  @Override
  public Change next() {
    if (graphs.size() < 2) {
      graphs.add(dice.pick(NAMES.stream().filter(name -> !graphs.contains(name)).toList()));
      return new GraphChange.Create(graphs.getLast(), someSpec());
    }
    Key graph = dice.pick(graphs);
    int roll = dice.below(10);
    return switch (misspelt.contains(graph) ? roll % 4 : roll) {
      case 0 -> delete(graph);
      case 1 -> new GraphChange.Review(dice.roll());
      case 2 -> new GraphChange.Damage(graph, dice.roll());
      case 3 -> new GraphChange.EditBoard(dice.roll());
      case 4 -> new GraphChange.Replace(graph, someSpec());
      default -> new GraphChange.Edit(graph, someSpec());
    };
  }

  @Override
  public Optional<Change> afterthought(Change first) {
    return switch (first) {
      case GraphChange.Create(var graph, _) -> Optional.of(editOrDelete(graph));
      case GraphChange.Edit(var graph, _) -> Optional.of(editOrDelete(graph));
      default -> Optional.empty();
    };
  }

  @Override
  public List<Change> farewell() {
    return List.copyOf(graphs).stream().map(this::delete).toList();
  }

  private Change editOrDelete(Key graph) {
    return dice.oneIn(3) ? delete(graph) : new GraphChange.Edit(graph, someSpec());
  }

  private GraphSpec someSpec() {
    return new GraphSpec(
        dice.roll(),
        dice.below(2),
        dice.someOf("a", "b", "c"),
        dice.someOf("x", "y"),
        !dice.oneIn(3));
  }

  private Change delete(Key graph) {
    graphs.remove(graph);
    misspelt.remove(graph);
    return new GraphChange.Delete(graph);
  }
}
