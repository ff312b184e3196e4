package dev.jackdaw.bench;

import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Yaml;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** What an author waits for: each command in a new process, as the launcher starts it. */
record AuthoringWorkload(Trial trial) {
  private static final int RUNS = 3;
  private static final String TEST =
      """
      - name: case %1$s
        steps:
          - edit: {metadata: {name: app-%1$s}, spec: {replicas: 3}}
            expect: {objects: {deployment: {spec: {replicas: 3}}}, absent: [service]}
          - observe: {deployment: {metadata: {generation: 1}, status: {observedGeneration: 1, replicas: 3, updatedReplicas: 3, availableReplicas: 3}}}
            expect: {objects: {service: {metadata: {name: app-%1$s-nginx}}}, status: {state: ACTIVE}}
      """;

  void measure() throws IOException {
    Path example = Contender.root().resolve("examples/nginx-app");
    time("Render the example", "kind: Service", "render", example.toString());

    int cases = trial.size() / 2;
    String head =
        "version: 1\ninstance: %s\ntests:\n"
            .formatted(Json.NODES.stringNode(example.resolve("instance.yaml").toString()));
    Path tests =
        write(
            "many.test.yaml",
            IntStream.range(0, cases)
                .mapToObj(TEST::formatted)
                .collect(Collectors.joining("", head, "")));
    time(
        "Run %,d tests of two steps".formatted(cases),
        "tests passed",
        "test",
        example.resolve("definition.yaml").toString(),
        tests.toString());

    try (BenchCluster cluster = trial.newCluster()) {
      InstanceSet.prepare(cluster, SampleDefinition.FLAT, trial.size()).create();
      cluster.settle();
      Path edited =
          write(
              "edited.yaml",
              Yaml.write(SampleDefinition.FLAT.definition())
                  .replace("${schema.spec.value}", "${schema.spec.value}-new"));
      time(
          "Diff over %,d × 10, nine of ten changed".formatted(trial.size()),
          "Changes: %s update".formatted(trial.size() * 9),
          "diff",
          edited.toString(),
          "--kubeconfig=" + cluster.kubeconfig());
    }
  }

  private void time(String title, String expected, String... arguments) throws IOException {
    var command = new ProcessBuilder(Contender.root().resolve("jackdaw").toString());
    command.command().addAll(List.of(arguments));
    for (int i = 0; i < RUNS; i++) {
      long start = System.nanoTime();
      try (BufferedReader reader = command.redirectErrorStream(true).start().inputReader()) {
        String output = reader.readAllAsString();
        if (!output.contains(expected)) {
          throw new IllegalStateException("expected `%s` in: %s".formatted(expected, output));
        }
      }
      trial.note(title + ": seconds", (System.nanoTime() - start) / 1e9);
    }
  }

  private Path write(String name, String text) throws IOException {
    return Files.writeString(trial.logs().resolve(name).toAbsolutePath(), text);
  }
}
