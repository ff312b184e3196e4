package dev.jackdaw.bench;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Joiner;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Yaml;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.core.schema.ResourceType;
import dev.jackdaw.crossplane.model.CrossplaneKinds;
import dev.jackdaw.crossplane.model.Xr;
import dev.jackdaw.crossplane.model.Xrd;
import dev.jackdaw.kube.rest.ListOptions;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.IntStream;
import tools.jackson.databind.node.ObjectNode;

/**
 * Times XRs that compose ten ConfigMaps each through a two-step pipeline. For comparison, the floor
 * creates instances with as many children.
 */
record XrWorkload(Trial trial) {
  void measure() throws IOException {
    int size = trial.size() / 2;
    try (BenchCluster cluster = trial.newCluster()) {
      if (trial.contender().program() == Contender.Program.FLOOR) {
        InstanceSet instances = InstanceSet.prepare(cluster, SampleDefinition.FLAT, size);
        trial.note(title(size), instances.create());
        instances.checkCreated();
      } else {
        compose(cluster, size);
      }
    }
  }

  private void compose(BenchCluster cluster, int size) throws IOException {
    Process function =
        new ProcessBuilder(
                requireNonNull(System.getenv("JACKDAW_NODE_BIN")),
                requireNonNull(System.getenv("JACKDAW_TEST_FUNCTION")))
            .start();
    try (BufferedReader port = function.inputReader()) {
      String[] flags = {
        "--enable-crossplane",
        "--insecure-functions",
        "--function=puppet=127.0.0.1:" + port.readLine()
      };
      cluster.sandbox().install(Joiner.on("\n").join(CrossplaneKinds.crds()));
      cluster.start(flags);
      Path bundle = Contender.root().resolve("e2e/src/test/resources/crossplane/bundle.yaml");
      cluster.sandbox().kubectl("apply", "-f", bundle.toString()).orThrow();
      cluster.sandbox().kubectl("wait", "--for=condition=Established", "xrd", "--all").orThrow();
      cluster.createNamespaces(IntStream.range(0, size).mapToObj(InstanceSet::home).toList());
      cluster.settle();

      ResourceType type = new Xrd(Yaml.parse(Files.readString(bundle)).getFirst()).type();
      double idle = ProcessUsage.of(function.toHandle()).cpuSeconds();
      cluster.begin("create");
      try (var ready = WatchCounter.ready(cluster.admin(), type)) {
        Runnable submit = () -> cluster.createAll(type, size, i -> xr(type, i));
        trial.note(title(size), ready.secondsUntil(size, submit));
      }
      trial.note(
          "XRs: the function's CPU (s)", ProcessUsage.of(function.toHandle()).cpuSeconds() - idle);
      ListOptions composed = ListOptions.all(SampleDefinition.CONFIG_MAP).labelled(Xr.LABEL);
      int made = cluster.admin().list(composed).items().size();
      if (made != size * SampleDefinition.FLAT.children()) {
        throw new IllegalStateException("the XRs have %s ConfigMaps".formatted(made));
      }

      cluster.settle();
      cluster.stop();
      cluster.begin("restart");
      cluster.start(flags);
      cluster.settle();
      Requests requests = cluster.requests();
      trial.note("XRs: requests for each", requests.in("create") / size);
      trial.note(
          "XRs: writes to them and their objects after a restart",
          requests.in("restart", request -> request.isWrite() && !request.namespace().isEmpty()));
    } finally {
      function.destroy();
    }
  }

  private static String title(int size) {
    return "XRs: %s to Ready (s)".formatted(size);
  }

  private static ObjectNode xr(ResourceType type, int number) {
    ObjectNode xr =
        new ObjectRef(type, InstanceSet.home(number), "x" + number).named(Json.object());
    IntStream.range(0, SampleDefinition.FLAT.children())
        .forEach(i -> xr.withArray("/spec/keys").add("c" + i));
    return xr;
  }
}
