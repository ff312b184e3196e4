package dev.jackdaw.e2e.faults;

import static java.util.stream.Collectors.toSet;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import tools.jackson.databind.node.ObjectNode;

/**
 * One version of a Graph: its manifest and, worked out apart from that, the objects that it wants.
 *
 * @param edition is in the name of the object that the others depend on
 * @param items each has a ConfigMap
 * @param vaults each has a Secret, whose pruning is guarded
 * @param patches whether it writes its value to the {@link Graphs#BOARD}
 */
record GraphSpec(int value, int edition, List<String> items, List<String> vaults, boolean patches) {
  ObjectNode manifest(Key graph) {
    String nodes =
        """
      serviceAccountName: deployer
      nodes:
        - {id: input, def: {value: "%2$d"}}
        - id: base
          template: {apiVersion: v1, kind: ConfigMap, metadata: {name: %1$s-base%3$d}, data: {value: "${input.value}"}}
        - id: inner
          graph:
            nodes:
              - id: link
                template:
                  apiVersion: v1
                  kind: ConfigMap
                  metadata: {name: %1$s-link}
                  data: {value: "${base.data.value}", parent: "${base.metadata.uid}"}
        - id: parts
          forEach: [{part: "${'%4$s'.split(',').filter(one, one != '')}"}]
          template: {apiVersion: v1, kind: ConfigMap, metadata: {name: "%1$s-item-${part}"}, data: {value: "${input.value}"}}
        - id: vaults
          forEach: [{vault: "${'%5$s'.split(',').filter(one, one != '')}"}]
          template: {apiVersion: v1, kind: Secret, metadata: {name: "%1$s-vault-${vault}"}, stringData: {value: "${base.data.value}"}}
      """
            .formatted(graph.name(), value, edition, commas(items), commas(vaults));
    String patch =
        """
        - id: mark
          patch: {apiVersion: v1, kind: ConfigMap, metadata: {name: %s}, data: {%s: "${inner.link.data.value}"}}
      """
            .formatted(Graphs.BOARD.name(), graph.name());
    return graph.withSpec(patches ? nodes + patch : nodes);
  }

  List<Child> children(Key graph) {
    Map<String, String> content = Map.of("value", String.valueOf(value));
    var base = new Child(graph.child(Kind.CONFIG_MAP, "base" + edition), "base", content);
    var all = new ArrayList<>(List.of(base));
    all.add(new Child(graph.child(Kind.CONFIG_MAP, "link"), "inner.link", content).after(base));
    items.forEach(
        item -> all.add(new Child(graph.child(Kind.CONFIG_MAP, "item-" + item), "parts", content)));
    vaults.forEach(
        vault -> all.add(new Child(graph.child(Kind.SECRET, "vault-" + vault), "vaults", content)));
    return all;
  }

  Set<Key> keys(Key graph) {
    return children(graph).stream().map(Child::key).collect(toSet());
  }

  private static String commas(List<String> names) {
    return String.join(",", names);
  }
}
