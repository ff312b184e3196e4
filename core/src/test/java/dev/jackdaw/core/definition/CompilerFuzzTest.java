package dev.jackdaw.core.definition;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jackdaw.core.definition.Compilation.Accepted;
import dev.jackdaw.core.definition.Compilation.Rejected;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.graph.Node;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Splices the rule cases into each other. {@code -Dfuzz.runs} and {@code -Dfuzz.seed} go further.
 */
class CompilerFuzzTest {
  private static final List<String> CASES = List.copyOf(Cases.ALL.propertyNames());
  private static final List<String> SPLINTERS =
      List.of("${", "}", "\"", "'", ".", "[", "|", "=", "/", " ", "-", "?", "%s", "\ud83d");

  private final Random random = new Random(Long.getLong("fuzz.seed", 1));

  @Test
  void anyDefinitionGivesAGraphOrMistakesThatCanBeFound() {
    int accepted = 0;
    int runs = Integer.getInteger("fuzz.runs", 3000);
    for (int run = 0; run < runs; run++) {
      ObjectNode rgd = Cases.definition(any(CASES));
      for (int edits = 1 + random.nextInt(3); edits > 0; edits--) {
        mutate(any(partsOf(rgd).stream().filter(JsonNode::isContainer).toList()));
      }
      try {
        accepted += check(rgd) ? 1 : 0;
      } catch (RuntimeException | AssertionError e) {
        throw new AssertionError(rgd.toString(), e);
      }
    }
    assertThat(accepted).as("mutants that reach the last pass").isGreaterThan(runs / 50);
  }

  private static boolean check(JsonNode rgd) {
    JsonNode before = rgd.deepCopy();
    Compilation result = Cases.COMPILER.compile(rgd);
    assertThat(SpecHash.of(rgd.path("spec"))).hasSize(16);
    assertThat(rgd.equals(before)).as("the input is left alone").isTrue();
    switch (result) {
      case Rejected rejected ->
          assertThat(rejected.errors())
              .isNotEmpty()
              .noneMatch(error -> error.at().path().in(rgd).isMissingNode());
      case Accepted accepted -> {
        assertThat(accepted.graph().nodes()).hasSameSizeAs(rgd.at("/spec/resources"));
        var earlier = new HashSet<String>();
        for (Node node : accepted.graph().nodes()) {
          assertThat(node.dependencies()).allMatch(earlier::contains);
          assertThat(Compiler.kindsUsedBy(rgd)).contains(node.type().kind());
          earlier.add(node.id());
        }
      }
    }
    return result instanceof Accepted;
  }

  private void mutate(JsonNode parent) {
    JsonNode donor = any(partsOf(Cases.definition(any(CASES))));
    if (parent instanceof ArrayNode list) {
      list.insert(
          random.nextInt(list.size() + 1), list.isEmpty() ? donor : vary(list.get(0), donor));
    } else if (parent instanceof ObjectNode map) {
      if (map.isEmpty() || (donor.isObject() && random.nextBoolean())) {
        donor.forEachEntry(map::set);
        return;
      }
      String key = any(List.copyOf(map.propertyNames()));
      if (random.nextInt(4) == 0) {
        map.remove(key);
      } else {
        map.set(key, vary(map.get(key), donor));
      }
    }
  }

  private JsonNode vary(JsonNode value, JsonNode donor) {
    if (value.isString() && random.nextBoolean()) {
      var text = new StringBuilder(value.stringValue());
      int at = random.nextInt(text.length() + 1);
      return Json.NODES.stringNode(
          text.replace(at, at + random.nextInt(3), any(SPLINTERS)).toString());
    }
    return random.nextInt(8) == 0 ? Json.NODES.nullNode() : donor;
  }

  private static List<JsonNode> partsOf(JsonNode root) {
    var parts = new ArrayList<JsonNode>();
    parts.add(root);
    for (int i = 0; i < parts.size(); i++) {
      parts.addAll(parts.get(i).values());
    }
    return parts;
  }

  private <T> T any(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
