package dev.jackdaw.console.view;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jackdaw.console.cluster.Snapshot;
import dev.jackdaw.console.view.InstanceList.Filter;
import dev.jackdaw.core.document.Yaml;
import dev.jackdaw.core.schema.ApiKind;
import dev.jackdaw.core.schema.ResourceType;
import dev.jackdaw.inspect.live.ListedInstance;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.node.ObjectNode;

class InstanceListTest {
  private static final ResourceType APP =
      new ResourceType(new ApiKind("example.com", "v1", "App"), "apps", true);
  private static final Filter ALL = new Filter("", "", "", 1);

  private static ObjectNode object(String name, String rest) {
    return (ObjectNode)
        Yaml.parse("metadata: {name: %s, namespace: shop, generation: 1}\n%s".formatted(name, rest))
            .getFirst();
  }

  private static ListedInstance app(String name, String state) {
    return ListedInstance.ofInstance(APP, object(name, "status: {state: %s}".formatted(state)));
  }

  private static Snapshot of(List<ListedInstance> instances) {
    return with(false, new Snapshot.Kind(APP, Optional.empty(), "", false, false, instances));
  }

  private static Snapshot with(boolean hidesDefinitions, Snapshot.Kind... kinds) {
    return new Snapshot(List.of(), hidesDefinitions, List.of(kinds), List.of(), false);
  }

  private static Stream<String> names(InstanceList list) {
    return list.rows().stream().map(row -> row.address().name());
  }

  @Test
  void failedAndWaitingInstancesComeFirstAndTheCountsIgnoreTheChosenState() {
    Snapshot snapshot =
        of(
            List.of(
                app("b", "ACTIVE"),
                app("a", "ACTIVE"),
                app("x", "IN_PROGRESS"),
                app("z", "ERROR")));

    assertThat(names(InstanceList.of(snapshot, ALL))).containsExactly("z", "x", "a", "b");
    InstanceList ready = InstanceList.of(snapshot, new Filter("", "", "ready", 1));
    assertThat(names(ready)).containsExactly("a", "b");
    assertThat(ready.counts())
        .containsExactly(
            new States.Count("failed", 1),
            new States.Count("waiting", 1),
            new States.Count("ready", 2));
  }

  @Test
  void aSearchNeedsEveryWordAndIsNoPattern() {
    Snapshot snapshot = of(List.of(app("orders", "ACTIVE"), app("mail", "ACTIVE")));

    assertThat(names(InstanceList.of(snapshot, new Filter(" APP shop/ord ", "", "", 1))))
        .containsExactly("orders");
    assertThat(names(InstanceList.of(snapshot, new Filter(".*", "", "", 1)))).isEmpty();
  }

  @Test
  void aPagePastTheEndGivesTheLast() {
    Snapshot snapshot =
        of(IntStream.range(100, 220).mapToObj(i -> app("i" + i, "ACTIVE")).toList());

    assertThat(names(InstanceList.of(snapshot, new Filter("", "", "", 2))))
        .hasSize(50)
        .startsWith("i150");
    InstanceList last = InstanceList.of(snapshot, new Filter("", "", "", 999_999_999));
    assertThat(names(last)).hasSize(20).endsWith("i219");
    assertThat(last.page()).isEqualTo(3);
    assertThat(last.total()).isEqualTo(120);
  }

  @Test
  void aForbiddenKindDoesNotPassForAnEmptyOne() {
    InstanceList forbidden =
        InstanceList.of(
            with(false, new Snapshot.Kind(APP, Optional.empty(), "shop", true, true, List.of())),
            ALL);

    assertThat(forbidden.isForbidden()).isTrue();
    assertThat(forbidden.notices()).first().isEqualTo("You may not list apps.example.com.");
    assertThat(InstanceList.of(with(true), ALL).isForbidden()).isTrue();
    assertThat(InstanceList.of(with(false), ALL).isForbidden()).isFalse();
    assertThat(InstanceList.of(of(List.of()), ALL).isForbidden()).isFalse();
  }

  @Test
  void aRowQuotesNoMessageAndAnObjectOfNoDefinitionIsLeftOut() {
    ObjectNode xr =
        object(
            "bucket",
            """
            spec: {crossplane: {}}
            status: {conditions: [{type: Synced, status: 'False', message: the password hunter2 is wrong}]}
            """);
    InstanceList.Row row =
        InstanceList.of(of(ListedInstance.ofUnknownKind(APP, xr).stream().toList()), ALL)
            .rows()
            .getFirst();

    assertThat(row.state()).isEqualTo("failed");
    assertThat(row.why()).isEqualTo("Synced is False");
    assertThat(ListedInstance.ofUnknownKind(APP, object("certificate", "spec: {}"))).isEmpty();
  }
}
