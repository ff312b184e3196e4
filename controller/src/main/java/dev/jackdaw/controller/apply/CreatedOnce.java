package dev.jackdaw.controller.apply;

import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.plan.Result;
import dev.jackdaw.core.plan.Step;
import dev.jackdaw.core.schema.ObjectRef;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import tools.jackson.databind.node.ObjectNode;

/**
 * The create-only objects that an instance has had, as recorded on it, so that one which has gone
 * is not made again. Each has a line, such as {@code ready Job.batch shop/migrate}. The first line
 * names the instance by its UID, so that a copy of the instance starts afresh.
 *
 * @param wasReady by kind and name
 */
public record CreatedOnce(SortedMap<String, Boolean> wasReady) {
  /** The annotation, and the field manager that writes it. */
  public static final String KEY = "jackdaw.dev/created-once";

  private static final String READY = "ready";
  private static final String CREATED = "created";

  public static CreatedOnce on(Metadata instance) {
    var entries = new TreeMap<String, Boolean>();
    List<String> lines = instance.annotation(KEY).lines().map(String::strip).toList();
    lines.stream()
        .filter(_ -> lines.getFirst().equals(heading(instance)))
        .skip(1)
        .map(line -> line.split(" ", 2))
        .filter(words -> words.length == 2)
        .forEach(words -> entries.put(words[1], words[0].equals(READY)));
    return new CreatedOnce(entries);
  }

  public boolean has(ObjectRef ref) {
    return wasReady.containsKey(key(ref.identity()));
  }

  /** What stands for a recorded object that has gone. */
  public Result inPlaceOf(Step.Apply step) {
    return wasReady.getOrDefault(key(step.ref().identity()), false)
        ? new Result.Spent(step.manifest())
        : new Result.Refused(
            "%s is CreateOnly, and went before it was seen ready; to create it again, remove its line from the annotation %s"
                .formatted(step.ref(), KEY));
  }

  public CreatedOnce with(Map<ObjectRef.Identity, Boolean> seen) {
    var entries = new TreeMap<>(wasReady);
    seen.forEach((object, ready) -> entries.merge(key(object), ready, Boolean::logicalOr));
    return new CreatedOnce(entries);
  }

  public CreatedOnce keeping(Set<ObjectRef.Identity> wanted) {
    if (wasReady.isEmpty()) {
      return this;
    }
    var entries = new TreeMap<>(wasReady);
    entries.keySet().retainAll(wanted.stream().map(CreatedOnce::key).collect(Collectors.toSet()));
    return new CreatedOnce(entries);
  }

  public ObjectNode toMetadata(Metadata instance) {
    ObjectNode metadata = Json.object();
    if (!wasReady.isEmpty()) {
      String lines =
          wasReady.entrySet().stream()
              .map(entry -> (entry.getValue() ? READY : CREATED) + " " + entry.getKey())
              .collect(Collectors.joining("\n"));
      metadata.putObject("annotations").put(KEY, heading(instance) + "\n" + lines);
    }
    return metadata;
  }

  private static String heading(Metadata instance) {
    return "instance " + instance.uid();
  }

  private static String key(ObjectRef.Identity object) {
    String namespace = object.namespace().isEmpty() ? "" : object.namespace() + "/";
    return object.kind() + " " + namespace + object.name();
  }
}
