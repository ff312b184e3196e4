package dev.jackdaw.bench;

import dev.jackdaw.controller.apply.Concurrently;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Yaml;
import dev.jackdaw.core.schema.KroKinds;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.sandbox.Chromium;
import java.io.BufferedReader;
import java.io.IOException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import tools.jackson.databind.node.ObjectNode;

/**
 * Opens the console's list of instances in Chromium, and changes the instances under it. No
 * controller runs, so the workload writes each status itself.
 */
record ConsoleWorkload(Trial trial) {
  private static final SampleDefinition SAMPLE = SampleDefinition.FLAT;
  private static final int INSTANCES_PER_SIZE = 5;
  private static final int CHANGES = 10;

  /** Calls back after the first paint in which the element has the text. */
  private static final String AWAIT_TEXT =
      """
      const [selector, text, done] = arguments;
      const look = () => requestAnimationFrame(
        document.querySelector(selector)?.textContent.includes(text) ? () => done() : look);
      look();
      """;

  void measure() throws IOException {
    Optional<Chromium> chromium = Chromium.find();
    if (chromium.isEmpty()) {
      System.err.println(Chromium.MISSING + ", so the console is left out.");
      return;
    }
    int count = trial.size() * INSTANCES_PER_SIZE;
    try (BenchCluster cluster = trial.newCluster()) {
      populate(cluster, count);
      ChromeDriver browser = start(chromium.get());
      long started = System.nanoTime();
      Process console =
          new ProcessBuilder(
                  Contender.root().resolve("jackdaw").toString(),
                  "console",
                  "--no-open",
                  "--kubeconfig=" + cluster.kubeconfig())
              .redirectError(trial.logs().resolve("console.log").toFile())
              .start();
      try (BufferedReader output = console.inputReader()) {
        String link = Objects.requireNonNull(output.readLine(), "no link: see console.log");
        String title = "Console, %s instances: ".formatted(count);
        trial.note(
            title + "seconds until the link is printed", (System.nanoTime() - started) / 1e9);
        trial.note(
            title + "seconds until the list first opens", secondsToOpen(browser, link, count));
        browser.get("about:blank");
        trial.note(
            title + "seconds until the list opens again", secondsToOpen(browser, link, count));
        List<Double> changes =
            IntStream.range(0, CHANGES)
                .mapToObj(i -> secondsToShowFailure(browser, cluster, count - 1 - i, i + 1))
                .toList();
        trial.note(
            title + "seconds until a change shows, median", Results.Spread.of(changes).median());
        trial.note(title + "seconds until a change shows, slowest", Collections.max(changes));
        ProcessUsage usage = ProcessUsage.of(console.toHandle());
        trial.note(title + "CPU seconds", usage.cpuSeconds());
        trial.note(title + "peak RSS, MB", usage.peakMegabytes());
      } finally {
        console.destroyForcibly();
        browser.quit();
      }
    }
  }

  private static void populate(BenchCluster cluster, int count) {
    cluster.sandbox().install(SAMPLE.compile().crd().toString());
    cluster.createAll(KroKinds.DEFINITION, 1, _ -> SAMPLE.definition());
    cluster.createNamespaces(
        IntStream.range(0, count).mapToObj(InstanceSet::home).distinct().toList());
    cluster.createAll(SAMPLE.type(), count, i -> SAMPLE.instance(ref(i), InstanceSet.home(i)));
    var _ =
        Concurrently.map(IntStream.range(0, count).boxed().toList(), i -> report(cluster, i, true));
  }

  private static ObjectRef ref(int number) {
    return new ObjectRef(SAMPLE.type(), InstanceSet.home(number), "i" + number);
  }

  private static ObjectNode report(BenchCluster cluster, int number, boolean isReady) {
    String status =
        """
      state: %1$s
      conditions:
        - {type: InstanceManaged, %2$s, status: 'True', reason: Managed, message: instance is properly managed}
        - {type: GraphResolved, %2$s, status: 'True', reason: Resolved, message: runtime graph created}
        - {type: ResourcesReady, %2$s, status: '%3$s', reason: Reconciled, message: ''}
        - {type: Ready, %2$s, status: '%3$s', reason: Reconciled, message: ''}
      """
            .formatted(
                isReady ? "ACTIVE" : "ERROR",
                "observedGeneration: 1, lastTransitionTime: '2026-01-01T00:00:00Z'",
                isReady ? "True" : "False");
    return cluster
        .admin()
        .mergePatchStatus(ref(number), Json.object().set("status", Yaml.parse(status).getFirst()));
  }

  private static ChromeDriver start(Chromium chromium) {
    var browser =
        new ChromeDriver(
            new ChromeDriverService.Builder()
                .usingDriverExecutable(chromium.driver().toFile())
                .build(),
            new ChromeOptions()
                .setBinary(chromium.program().toFile())
                .addArguments(Chromium.flags()));
    browser.manage().timeouts().scriptTimeout(Duration.ofMinutes(2));
    return browser;
  }

  private static double secondsToOpen(ChromeDriver browser, String link, int count) {
    return InstanceSet.secondsOf(
        () -> {
          browser.get(link);
          browser.executeAsyncScript(
              AWAIT_TEXT, ".pager", String.format(Locale.ROOT, "of %,d", count));
        });
  }

  /** From before the write until the page counts it among the failed instances. */
  private static double secondsToShowFailure(
      ChromeDriver browser, BenchCluster cluster, int number, int failed) {
    return InstanceSet.secondsOf(
        () -> {
          var _ = report(cluster, number, false);
          browser.executeAsyncScript(AWAIT_TEXT, ".tiles .failed b", String.valueOf(failed));
        });
  }
}
