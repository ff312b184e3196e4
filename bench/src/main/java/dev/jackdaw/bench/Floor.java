package dev.jackdaw.bench;

import dev.jackdaw.controller.apply.Concurrently;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.kube.rest.ApiException;
import dev.jackdaw.kube.rest.ApiServer;
import dev.jackdaw.kube.rest.Connection;
import dev.jackdaw.kube.rest.ListOptions;
import dev.jackdaw.kube.rest.Watch;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import tools.jackson.databind.node.ObjectNode;

/**
 * A lower bound for any controller that applies the sample definitions' children: bare watches, and
 * only the necessary requests. It has no cache, checks nothing and survives no failure.
 */
final class Floor {
  static final List<SampleDefinition> SAMPLES =
      List.of(
          SampleDefinition.FLAT,
          SampleDefinition.CHAIN,
          RealisticDefinition.TEMPLATED.sample,
          RealisticDefinition.DISTINCT.sample);

  private static final String MANAGER = "floor";
  private static final String INSTANCE = "kro.run/instance-name";
  private static final long DELETED = -1;
  private static final List<Integer> CHILDREN = IntStream.range(0, 10).boxed().toList();

  /** These labels make a child as large as a real controller's. */
  private static final List<String> OTHER_LABELS =
      List.of(
          "owned",
          "kro-version",
          "instance-id",
          "instance-group",
          "instance-version",
          "instance-kind",
          "instance-namespace",
          "node-id",
          "part-of",
          "managed-by");

  private final ApiServer api;
  private final ExecutorService workers =
      Executors.newFixedThreadPool(64, Thread.ofVirtual().factory());
  private final Map<ObjectRef, Long> generations = new ConcurrentHashMap<>();
  private final Map<ObjectRef, String> uids = new ConcurrentHashMap<>();

  private Floor(ApiServer api) {
    this.api = api;
  }

  public static void main(String[] arguments) {
    var floor = new Floor(ApiServer.connect(Connection.to(Path.of(arguments[0]))));
    for (SampleDefinition sample : SAMPLES) {
      Thread.startVirtualThread(
          () ->
              floor.follow(
                  ListOptions.all(sample.type()), instance -> floor.changed(sample, instance)));
    }
    // Watch children only where drift is measured, since watching them all is avoidable work.
    floor.follow(
        ListOptions.all(SampleDefinition.CONFIG_MAP).inNamespace(InstanceSet.home(0)),
        floor::repair);
  }

  private void follow(ListOptions listOptions, Consumer<ObjectNode> action) {
    while (true) {
      try (Watch watch = api.watch(listOptions, api.list(listOptions, action))) {
        for (var event = watch.next(); event.isPresent(); event = watch.next()) {
          if (event.get().type() != Watch.Type.BOOKMARK) {
            action.accept(event.get().object());
          }
        }
      } catch (ApiException e) {
        System.err.println(e.getMessage());
      }
    }
  }

  private void changed(SampleDefinition sample, ObjectNode instance) {
    ObjectRef ref = ObjectRef.of(sample.type(), instance);
    Metadata metadata = Metadata.of(instance);
    Long now = metadata.isTerminating() ? DELETED : metadata.generation();
    Long before = generations.put(ref, now);
    if (now.equals(before) || (!metadata.isTerminating() && WatchCounter.isReady(instance))) {
      return;
    }
    workers.execute(
        () -> {
          if (metadata.isTerminating()) {
            delete(ref, instance);
          } else if (before == null) {
            create(sample, ref, instance);
          } else {
            apply(instance, 0);
            report(ref, instance);
          }
        });
  }

  private void create(SampleDefinition sample, ObjectRef ref, ObjectNode instance) {
    ObjectNode claim = Json.object();
    claim.withObjectProperty("metadata").putArray("finalizers").add("kro.run/finalizer");
    ObjectNode claimed = api.mergePatch(ref, claim);
    Optional<RealisticDefinition> realistic =
        RealisticDefinition.ALL.stream().filter(one -> one.sample.equals(sample)).findFirst();
    if (realistic.isPresent()) {
      for (List<RealisticDefinition.Child> wave : realistic.get().waves) {
        var _ =
            Concurrently.map(
                wave, one -> apply(one.ref(ref), labelled(one.manifest(instance), ref.name())));
      }
    } else if (sample.equals(SampleDefinition.CHAIN)) {
      CHILDREN.forEach(i -> apply(instance, i));
    } else {
      var _ = Concurrently.map(CHILDREN, i -> apply(instance, i));
    }
    report(ref, claimed);
  }

  private void delete(ObjectRef ref, ObjectNode instance) {
    var _ =
        Concurrently.map(
            CHILDREN,
            i -> api.delete(child(instance, i), uids.getOrDefault(child(instance, i), "")));
    api.mergePatch(ref, (ObjectNode) Json.parse("{\"metadata\":{\"finalizers\":null}}"));
  }

  private void repair(ObjectNode child) {
    if (Json.text(child.at("/data/value")).equals(Drift.VALUE)) {
      apply(
          ObjectRef.of(SampleDefinition.CONFIG_MAP, child),
          Metadata.of(child).label(INSTANCE),
          SampleDefinition.VALUE);
    }
  }

  private ObjectNode apply(ObjectNode instance, int index) {
    String value = Json.text(instance.path("spec").path(index == 0 ? "first" : "value"));
    return apply(child(instance, index), Metadata.of(instance).name(), value);
  }

  private ObjectNode apply(ObjectRef ref, String instance, String value) {
    return apply(ref, manifest(ref, instance, value));
  }

  private ObjectNode apply(ObjectRef ref, ObjectNode manifest) {
    ObjectNode stored = api.apply(ref, manifest, MANAGER);
    uids.put(ref, Metadata.of(stored).uid());
    return stored;
  }

  static ObjectNode manifest(ObjectRef ref, String instance, String value) {
    ObjectNode child = ref.named(Json.object());
    child.putObject("data").put("value", value);
    return labelled(child, instance);
  }

  private static ObjectNode labelled(ObjectNode child, String instance) {
    ObjectNode labels = child.withObject("/metadata/labels").put(INSTANCE, instance);
    OTHER_LABELS.forEach(label -> labels.put("kro.run/" + label, "a-value-of-usual-length"));
    return child;
  }

  private void report(ObjectRef ref, ObjectNode instance) {
    instance
        .putObject("status")
        .put("state", "ACTIVE")
        .putArray("conditions")
        .addObject()
        .put("type", "Ready")
        .put("status", "True")
        .put("observedGeneration", Metadata.of(instance).generation());
    instance.withObjectProperty("metadata").remove("managedFields"); // The server keeps its own.
    api.updateStatus(ref, instance);
  }

  private static ObjectRef child(ObjectNode instance, int index) {
    return new ObjectRef(
        SampleDefinition.CONFIG_MAP,
        Json.text(instance.at("/spec/home")),
        Metadata.of(instance).name() + "-" + index);
  }
}
