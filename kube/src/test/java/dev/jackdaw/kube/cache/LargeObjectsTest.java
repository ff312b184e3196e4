package dev.jackdaw.kube.cache;

import static dev.jackdaw.kube.Fixtures.ADMIN;
import static dev.jackdaw.kube.Fixtures.CONFIG_MAPS;
import static dev.jackdaw.kube.Fixtures.apply;
import static dev.jackdaw.kube.Fixtures.failureOf;
import static dev.jackdaw.kube.Fixtures.meta;
import static dev.jackdaw.kube.Fixtures.newNamespace;
import static dev.jackdaw.kube.cache.PackedJsonTest.text;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.kube.Relay;
import dev.jackdaw.kube.rest.ListOptions;
import dev.jackdaw.kube.rest.RequestObserver;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.node.ObjectNode;

@Tag("cluster")
class LargeObjectsTest {
  private final String namespace = newNamespace();
  private final ListOptions all = ListOptions.all(CONFIG_MAPS).inNamespace(namespace);

  @Test
  void whatHasNoRoomIsFetchedAndIsNeverTakenForAbsent() throws IOException {
    List.of("a", "b", "c").forEach(name -> put(name, name.repeat(20_000)));
    var options = new Informer.Options(object -> object, _ -> "");
    try (var relay = new Relay();
        var cache =
            Informer.start(
                relay.client(), all, options.within(new LargeObjects(50_000)), (_, _) -> {})) {
      cache.awaitSynced();
      assertThat(cache.all()).isEqualTo(ADMIN.list(all).items());

      // The two that were read last need no server.
      relay.client().close();
      assertThat(cache.get(namespace, "b")).isPresent();
      assertThat(cache.get(namespace, "c")).isPresent();
      assertThat(failureOf(() -> cache.get(namespace, "a")).isOutage()).isTrue();
    }
  }

  @Test
  void oneThatHasGoneAheadOfItsWatchPutsTheReadOff() {
    put("a", "a".repeat(20_000));
    var ref = new ObjectRef(CONFIG_MAPS, namespace, "a");
    var options = Informer.Options.PLAIN.within(new LargeObjects(0));
    ObjectNode first = ADMIN.get(ref).orElseThrow();
    List<Entry> stale = List.of(new Entry(first, options));
    var trees =
        new EntryDecoder(ADMIN, CONFIG_MAPS, options, Informer.Reader.UNCOUNTED, Optional.empty());
    assertThat(trees.of(stale)).hasSize(1);

    ADMIN.delete(ref, meta(first, "uid"));
    assertThat(failureOf(() -> trees.of(stale)).isOutage()).as("deleted").isTrue();
    put("a", "again");
    assertThat(failureOf(() -> trees.of(stale)).isOutage()).as("replaced").isTrue();
  }

  @Test
  void aSupersededVersionGivesItsRoomBack() {
    var options = Informer.Options.PLAIN.within(new LargeObjects(70_000));
    var store = new Store();
    var versions = new ArrayList<Entry>();
    var quiet = new Entry(object("quiet", 1, text(1, 20_000)), options);
    store.wrote(quiet);

    for (int version = 2; version < 9; version++) {
      versions.add(new Entry(object("busy", version, text(version, 20_000)), options));
      store.wrote(versions.getLast());
      store.observed(
          "/busy", new Entry(object("busy", version, text(version, 20_000)), options), version);
    }

    assertThat(quiet.whole()).isPresent();
    assertThat(store.get("/busy")).contains(versions.getLast());
  }

  @Test
  void aSmallObjectIsKeptOnceHoweverManyCachesSelectIt() {
    var options = Informer.Options.PLAIN.within(new LargeObjects(0));
    String data = text(10, 7000);
    var first = new Entry(object("a", 1, data), options);
    var unlike = new Entry(object("b", 1, text(11, 7000)), options);

    assertThat(new Entry(object("a", 1, data), options).json).isSameAs(first.json);
    assertThat(new Entry(object("a", 2, data), options).whole()).contains(object("a", 2, data));
    assertThat(unlike.whole()).contains(object("b", 1, text(11, 7000)));
  }

  @Test
  void whatSiblingsHaveInCommonCountsOnceAndUntilTheLastOfThemIsEvicted() {
    var options = Informer.Options.PLAIN.within(new LargeObjects(70_000));
    String common = text(20, 50_000);
    List<Entry> siblings =
        IntStream.range(100, 200)
            .mapToObj(i -> new Entry(object("n" + i, i, i + common), options))
            .toList();
    siblings.getFirst().releaseBudget();

    for (int i = 101; i < 200; i++) {
      assertThat(siblings.get(i - 100).whole()).contains(object("n" + i, i, i + common));
    }

    var stranger = new Entry(object("stranger", 1, text(21, 50_000)), options);
    assertThat(stranger.whole()).isPresent();
    assertThat(siblings.subList(1, 100)).allMatch(sibling -> sibling.whole().isEmpty());
  }

  @Test
  void aLongStringCountsOnceHoweverManyUnlikeObjectsHaveIt() {
    var options = Informer.Options.PLAIN.within(new LargeObjects(70_000));
    String file = text(30, 50_000);
    List<ObjectNode> copies =
        IntStream.range(0, 10).mapToObj(i -> object("n", i, file).put("kind", "K" + i)).toList();

    List<Entry> entries = copies.stream().map(one -> new Entry(one.deepCopy(), options)).toList();

    assertThat(entries).map(entry -> entry.whole().orElseThrow()).isEqualTo(copies);
  }

  @Test
  void aPageThatWouldTakeTooMuchMemoryIsSplit() throws IOException {
    List<String> names = IntStream.range(0, 8).mapToObj(i -> "n" + i).toList();
    names.forEach(name -> put(name, "x".repeat(400_000)));
    try (var relay = new Relay()) {
      var pages = new CopyOnWriteArrayList<RequestObserver.Exchange>();
      relay.client().observe(pages::add);

      List<ObjectNode> items = relay.client().list(all).items();

      assertThat(items).map(item -> meta(item, "name")).isEqualTo(names);
      assertThat(items).allMatch(item -> item.at("/data/k").stringValue().length() == 400_000);
      assertThat(pages).allMatch(page -> page.responseBytes() < 2 << 20);
    }
  }

  private static ObjectNode object(String name, int version, String data) {
    ObjectNode object = Json.object().put("data", data);
    object
        .putObject("metadata")
        .put("name", name)
        .put("uid", name)
        .put("resourceVersion", String.valueOf(version));
    return object;
  }

  private void put(String name, String value) {
    apply(new ObjectRef(CONFIG_MAPS, namespace, name), "{'data': {'k': '%s'}}".formatted(value));
  }
}
