package dev.jackdaw.e2e;

import static dev.jackdaw.e2e.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Yaml;
import dev.jackdaw.sandbox.Kubectl;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;

/** One test's namespace, seen through kubectl. Objects are named as there: {@code kind/name}. */
public record Namespace(Kubectl client, String name) {
  private static final Pattern FILTER = Pattern.compile("\\((\\w+)\\[\\?(\\w+) == '(.*)']\\)");

  String kubectl(String... arguments) {
    return kubectlWithInput("", arguments);
  }

  private String kubectlWithInput(String stdin, String... arguments) {
    String[] all =
        Stream.concat(Stream.of("-n", name), Stream.of(arguments)).toArray(String[]::new);
    return client.runWithInput(stdin, all).orThrow();
  }

  /** Returns the names of the objects. */
  List<String> apply(String manifests) {
    return kubectlWithInput(manifests, "apply", "-o", "name", "-f", "-").lines().toList();
  }

  /** Applies a definition, and waits until its kind is served. */
  void define(String definition) {
    apply(definition).forEach(this::awaitReady);
  }

  void replace(String manifest) {
    client.replace("---\n" + manifest, "-n", name);
  }

  void patch(String object, String mergePatch) {
    kubectl("patch", object, "--type=merge", "-p", mergePatch);
  }

  /** Writes what a Crossplane provider would, once the object exists. */
  void reportSynced(String object, String arn) {
    String condition =
        "{type: %s, status: 'True', reason: Test, lastTransitionTime: '2026-01-01T00:00:00Z'}";
    await(object, "{}");
    setStatus(
        object,
        "{atProvider: {arn: '%s'}, conditions: [%s, %s]}"
            .formatted(arn, condition.formatted("Ready"), condition.formatted("Synced")));
  }

  void setStatus(String object, String status) {
    kubectl("patch", object, "--subresource=status", "--type=merge", "-p", "status: " + status);
  }

  /** A missing node if there is no such object. */
  JsonNode get(String object) {
    return DirectReader.of(client.kubeconfig())
        .get(name, object)
        .orElseGet(() -> getWithKubectl(object));
  }

  private JsonNode getWithKubectl(String object) {
    String json = kubectl("get", object, "--ignore-not-found", "-o", "json");
    return json.isBlank() ? MissingNode.getInstance() : Json.parse(json);
  }

  List<String> list(String kinds) {
    return DirectReader.of(client.kubeconfig())
        .list(name, kinds)
        .orElseGet(() -> kubectl("get", kinds, "-o", "name").lines().toList());
  }

  /** Waits for the object to hold this YAML: maps as subsets, lists and scalars exactly. */
  void await(String object, String partial) {
    eventually(() -> assertHolds(object, Yaml.parse(partial).getFirst()));
  }

  void assertHolds(String object, JsonNode partial) {
    JsonNode actual = get(object);
    assertThat(holds(actual, partial))
        .withFailMessage("%s should hold%n  %s%nbut is%n  %s", object, partial, actual)
        .isTrue();
  }

  void assertAbsent(String object) {
    assertThat(get(object).toString()).as("%s, which should be absent", object).isEmpty();
  }

  void awaitAbsent(String object) {
    eventually(() -> assertAbsent(object));
  }

  void awaitReady(String object) {
    awaitCondition(object, "Ready", "True");
  }

  /** Waits for a condition that speaks of the current generation, and returns its message. */
  String awaitCondition(String object, String type, String status) {
    var message = new StringBuilder();
    eventually(
        () -> {
          JsonNode actual = get(object);
          var wanted = Json.object().put("type", type).put("status", status);
          wanted.put("observedGeneration", actual.at("/metadata/generation").asLong(0));
          List<JsonNode> found =
              actual.at("/status/conditions").valueStream().filter(c -> holds(c, wanted)).toList();
          assertThat(found).as("%s in %s: %s", wanted, object, actual.path("status")).hasSize(1);
          message.append(Json.text(found.getFirst().path("message")));
        });
    return message.toString();
  }

  static boolean holds(JsonNode actual, JsonNode partial) {
    if (!partial.isObject()) {
      return Json.same(actual, partial);
    }
    return actual.isObject()
        && partial.propertyStream().allMatch(p -> holdsAt(actual, p.getKey(), p.getValue()));
  }

  /** A key such as {@code (conditions[?type == 'Ready'])} picks items, which match as subsets. */
  private static boolean holdsAt(JsonNode parent, String key, JsonNode partial) {
    Matcher filter = FILTER.matcher(key);
    if (!filter.matches()) {
      return holds(parent.path(key), partial);
    }
    List<JsonNode> picked =
        parent
            .path(filter.group(1))
            .valueStream()
            .filter(item -> Json.text(item.path(filter.group(2))).equals(filter.group(3)))
            .toList();
    return picked.size() == partial.size()
        && IntStream.range(0, picked.size()).allMatch(i -> holds(picked.get(i), partial.path(i)));
  }
}
