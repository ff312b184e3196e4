package dev.jackdaw.core.cel;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import dev.jackdaw.core.cel.value.Budget;
import dev.jackdaw.core.document.Json;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.node.ArrayNode;

/** E12: no expression can stall the process or exhaust its memory, and real ones have room. */
class LimitsTest {
  @Test
  void eachBombEndsQuicklyInASmallHeapAndNamesALimit() throws IOException, InterruptedException {
    Process child =
        new ProcessBuilder(
                ProcessHandle.current().info().command().orElseThrow(),
                "-Xmx256m",
                "-XX:+UseSerialGC",
                "--sun-misc-unsafe-memory-access=allow",
                "-cp",
                System.getProperty("java.class.path"),
                Bombs.class.getName())
            .redirectErrorStream(true)
            .start();
    try {
      assertThat(child.waitFor(100, TimeUnit.SECONDS)).isTrue();
      String report = new String(child.getInputStream().readAllBytes(), UTF_8);
      System.out.print(report);
      assertThat(report.lines())
          .hasSize(Bombs.ALL.size())
          .allSatisfy(
              line -> {
                List<String> columns = Splitter.on('\t').splitToList(line);
                assertThat(Long.parseLong(columns.get(1))).as(line).isLessThan(5_000);
                assertThat(columns.get(2)).as(line).containsPattern("limit of \\d+");
              });
    } finally {
      child.destroyForcibly();
    }
  }

  @Test
  void aThousandItemCollectionUsesAFractionOfTheBudget() {
    ArrayNode workers = Json.array();
    IntStream.range(0, 1000).forEach(_ -> workers.add(Trial.valueOf("deployment")));
    Bindings bindings = name -> name.equals("workers") ? workers : Trial.BINDINGS.valueOf(name);
    var budget = new Budget(Budget.DEFAULT_UNITS);
    List<String> perItem =
        List.of(
            "${schema.metadata.name}-${each.metadata.name}-${string(each.spec.replicas)}",
            "${each.metadata.labels.merge({'index': string(size(workers))})}",
            "${schema.spec.ports.filter(p, p.port > 0).map(p, {'name': p.name, 'containerPort': p.port})}",
            "${json.marshal(each.spec.ports)}",
            "${each.metadata.name.matches('^[a-z]([-a-z0-9]*[a-z0-9])?$')}",
            "${'%x'.format([hash.sha256(each.metadata.name)]).substring(0, 8)}",
            "x".repeat(1000) + "${each.metadata.name}");
    perItem.forEach(text -> evaluate(text, 1000, bindings, budget));
    evaluate(
        "${workers.filter(w, w.status.availableReplicas > 0).map(w, w.metadata.name).sort().join(',')}",
        10,
        bindings,
        budget);
    assertThat(budget.used()).isLessThan(Budget.DEFAULT_UNITS / 10);

    // Even a search of the whole collection for each of its items fits.
    evaluate("${workers.exists(w, w.spec.replicas > each.spec.replicas)}", 1000, bindings, budget);
  }

  @Test
  void manyMapsWithPlainKeysAreNoBomb() {
    assertThat(
            List.of(
                "[1].map(a, [" + "{'a': a},".repeat(50) + "])",
                "[{'name': 'a'}].map(a, [" + "{a.name: a},".repeat(50) + "])",
                "{'a': [1]}" + ".transformMap(k, v, v).transformMapEntry(k, v, {k: v})".repeat(20),
                "cel.bind(m, schema.metadata.?labels.orValue({}), ".repeat(30)
                    + "m"
                    + ")".repeat(30)))
        .allSatisfy(text -> assertThat(Trial.of("${" + text + "}").findings().errors()).isEmpty());
  }

  @Test
  void aSpentBudgetStopsLaterEvaluations() {
    var budget = new Budget(1000);
    for (String text : List.of("${lists.range(1000).size() > 0 || true}", "${1}")) {
      assertThat(Trial.of(text).expression().orElseThrow().evaluate(Trial.BINDINGS, budget))
          .isEqualTo(new Evaluation.Failed("evaluation exceeded the work limit of 1000 units"));
    }
  }

  private static void evaluate(String text, int times, Bindings bindings, Budget budget) {
    Expression expression = Trial.of(text).expression().orElseThrow();
    for (int i = 0; i < times; i++) {
      assertThat(expression.evaluate(bindings, budget))
          .as(text)
          .isInstanceOf(Evaluation.Value.class);
    }
  }
}
