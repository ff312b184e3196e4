package dev.jackdaw.e2e.faults;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.e2e.Program;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Checks that {@code jackdaw prune list} shows users all that is held, and every leftover. */
final class PruneList {
  private PruneList() {}

  static void inspect(Rig rig, Findings findings) {
    // The leftovers of a Graph are listed only if it is named.
    Map<Optional<Key>, List<Key>> byGraph =
        findings.leftovers().stream()
            .collect(groupingBy(key -> key.ownerByName(Kind.GRAPH), HashMap::new, toList()));
    var others = new ArrayList<>(findings.held());
    others.addAll(byGraph.getOrDefault(Optional.empty(), List.of()));
    expectShown(others, List.of(), rig, findings);
    byGraph.forEach(
        (graph, keys) ->
            graph.ifPresent(
                one -> expectShown(keys, List.of("graph/" + one.name()), rig, findings)));
  }

  private static void expectShown(List<Key> keys, List<String> names, Rig rig, Findings findings) {
    ProcessBuilder command =
        Program.jackdaw(
            "prune", "list", "-o", "json", "--kubeconfig=" + rig.sandbox().kubeconfig());
    command.command().addAll(names);
    Program list = Program.start("prune-list", command);
    list.process().onExit().join();
    String shown = list.stdout();
    keys.stream()
        .filter(key -> !shown.contains('"' + Metadata.of(findings.get(key)).uid() + '"'))
        .forEach(
            key ->
                findings.add(
                    Violation.Rule.LEAKS_NOTHING,
                    "%s, which `prune list` does not show in %s".formatted(key, list.outFile())));
  }
}
