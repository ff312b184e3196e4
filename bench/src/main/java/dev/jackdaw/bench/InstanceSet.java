package dev.jackdaw.bench;

import dev.jackdaw.controller.apply.Concurrently;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.kube.rest.ApiServer;
import dev.jackdaw.kube.rest.ListOptions;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The instances of one sample definition, and what a user does to them. Times are in seconds. */
final class InstanceSet {
  /** A list costs this etcd time for each object in the namespace, which would penalise kro. */
  private static final int PER_NAMESPACE = 10;

  /** For up to this long after a CRD is established, the API server delays each create by 2 s. */
  private static final Duration NEW_CRD_PERIOD = Duration.ofSeconds(5);

  static final String HOMES = "home-";
  private static final String EDITED = "edited";

  private final BenchCluster cluster;
  private final ApiServer api;
  private final SampleDefinition sample;
  private final List<Integer> numbers;
  private final Map<ObjectRef, String> uids = new ConcurrentHashMap<>();

  /** Creates the namespaces and the definition, and no instance yet. */
  InstanceSet(BenchCluster cluster, SampleDefinition sample, int size) {
    this(cluster, sample, IntStream.range(0, size).boxed().toList());
    cluster.define(List.of(sample));
    Instant warm = Instant.now().plus(NEW_CRD_PERIOD);
    cluster.createNamespaces(numbers.stream().map(InstanceSet::home).distinct().toList());
    while (Instant.now().isBefore(warm)) {
      LockSupport.parkUntil(warm.toEpochMilli());
    }
  }

  private InstanceSet(BenchCluster cluster, SampleDefinition sample, List<Integer> numbers) {
    this.cluster = cluster;
    this.api = cluster.admin();
    this.sample = sample;
    this.numbers = numbers;
  }

  InstanceSet first(int count) {
    return new InstanceSet(cluster, sample, numbers.subList(0, count));
  }

  /** Starts the contender, and returns once it serves the definition and is idle. */
  static InstanceSet prepare(BenchCluster cluster, SampleDefinition sample, int size)
      throws IOException {
    cluster.start();
    var instances = new InstanceSet(cluster, sample, size);
    cluster.settle();
    return instances;
  }

  static double secondsOf(Runnable work) {
    long start = System.nanoTime();
    work.run();
    return (System.nanoTime() - start) / 1e9;
  }

  static String home(int number) {
    return HOMES + number / PER_NAMESPACE;
  }

  ObjectRef ref(int number) {
    return new ObjectRef(sample.type(), home(number), "i" + number);
  }

  int size() {
    return numbers.size();
  }

  void submit() {
    var _ = Concurrently.map(numbers, i -> submit(ref(i), home(i)));
  }

  /** Puts all the instances in one namespace. Their children are spread out as usual. */
  void submitIn(String namespace) {
    var _ =
        Concurrently.map(
            numbers, i -> submit(new ObjectRef(sample.type(), namespace, "i" + i), home(i)));
  }

  /** From the first request until all are ready. */
  double create() {
    try (var ready = WatchCounter.ready(api, sample.type())) {
      return ready.secondsUntil(size(), this::submit);
    }
  }

  /** One more instance, in a namespace of its own, from its request until it is ready. */
  double createOneElsewhere() {
    String namespace = "elsewhere";
    cluster.createNamespaces(List.of(namespace));
    var newcomer = new ObjectRef(sample.type(), namespace, "newcomer");
    ListOptions there = ListOptions.all(sample.type()).inNamespace(namespace);
    try (var ready = new WatchCounter(api, there, WatchCounter::isReady)) {
      return ready.secondsUntil(1, () -> submit(newcomer, namespace));
    }
  }

  /** Changes one child of each of the last few instances. */
  void edit(int count) {
    ObjectNode patch = Json.object();
    patch.putObject("spec").put("first", EDITED);
    Predicate<JsonNode> isDone =
        one -> Metadata.of(one).generation() > 1 && WatchCounter.isReady(one);
    try (var done = new WatchCounter(api, ListOptions.all(sample.type()), isDone)) {
      List<Integer> last = numbers.subList(size() - count, size());
      var _ = Concurrently.map(last, i -> api.mergePatch(ref(i), patch));
      done.await(count);
    }
  }

  double delete() {
    try (var present = new WatchCounter(api, ListOptions.all(sample.type()), _ -> true)) {
      present.await(uids.size());
      var all = List.copyOf(uids.entrySet());
      return present.secondsUntil(
          0, () -> Concurrently.map(all, one -> api.delete(one.getKey(), one.getValue())));
    }
  }

  /** Fails unless exactly this many children exist, of which only this many are edited. */
  void check(int children, int edited) {
    var found = new HashMap<String, Integer>();
    api.list(
        ListOptions.all(SampleDefinition.CONFIG_MAP).labelled("kro.run/instance-name"),
        child -> found.merge(Json.text(child.at("/data/value")), 1, Integer::sum));
    var wanted = new HashMap<>(Map.of(SampleDefinition.VALUE, children - edited, EDITED, edited));
    wanted.values().removeIf(count -> count == 0);
    if (!found.equals(wanted)) {
      throw new IllegalStateException("expected the values %s, not %s".formatted(wanted, found));
    }
  }

  void checkCreated() {
    check(size() * sample.children(), 0);
  }

  /** Fails unless every instance has each child of the realistic definition. */
  void checkRealistic(RealisticDefinition definition) {
    for (var child : definition.waves.stream().flatMap(List::stream).toList()) {
      var missing = new HashSet<>(numbers.stream().map(i -> child.ref(ref(i))).toList());
      api.listMetadata(
          ListOptions.all(child.type()).labelled("kro.run/instance-name"),
          found -> missing.remove(ObjectRef.of(child.type(), found)));
      if (!missing.isEmpty()) {
        throw new IllegalStateException("these children are missing: " + missing);
      }
    }
  }

  private ObjectNode submit(ObjectRef ref, String home) {
    ObjectNode stored = api.create(ref.type(), sample.instance(ref, home));
    uids.put(ref, Metadata.of(stored).uid());
    return stored;
  }
}
