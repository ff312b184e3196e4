package dev.jackdaw.e2e.faults;

import dev.jackdaw.core.document.Json;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import tools.jackson.databind.node.ObjectNode;

/** What a user asks of one instance. */
record Spec(
    int value, String suffix, List<String> shards, boolean extra, boolean keep, String away) {
  static final Map<String, String> SCHEMA =
      new TreeMap<>(
          Map.of(
              "value",
              "string",
              "suffix",
              "string",
              "shards",
              "[]string",
              "extra",
              "boolean",
              "keep",
              "boolean",
              "away",
              "string"));

  private static final List<String> SHARDS = List.of("a", "b", "c", "d");

  static Spec random(Random random) {
    var shards = new ArrayList<>(SHARDS);
    Collections.shuffle(shards, random);
    return new Spec(
        random.nextInt(1000),
        random.nextBoolean() ? "x" : "y",
        List.copyOf(shards.subList(0, random.nextInt(SHARDS.size()))),
        random.nextBoolean(),
        random.nextBoolean(),
        Key.AWAY.get(random.nextInt(Key.AWAY.size())));
  }

  /** Keeps about half of the fields, so that an edit leaves some children wanted throughout. */
  Spec edited(Random random) {
    Spec other = random(random);
    return new Spec(
        random.nextBoolean() ? value : other.value,
        random.nextBoolean() ? suffix : other.suffix,
        random.nextBoolean() ? shards : other.shards,
        other.extra,
        random.nextBoolean() ? keep : other.keep,
        random.nextBoolean() ? away : other.away);
  }

  ObjectNode toJson() {
    ObjectNode spec = Json.object().put("value", String.valueOf(value)).put("suffix", suffix);
    shards.forEach(spec.putArray("shards")::add);
    return spec.put("extra", extra).put("keep", keep).put("away", away);
  }
}
