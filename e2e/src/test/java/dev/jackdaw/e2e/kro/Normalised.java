package dev.jackdaw.e2e.kro;

import static dev.jackdaw.e2e.kro.Snapshot.keyOf;

import dev.jackdaw.core.document.Json;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Takes out of a snapshot what differs between any two runs, and the wording of messages. */
final class Normalised {
  private static final Pattern UID =
      Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");
  private static final Pattern TIME = Pattern.compile("\\d{4}-\\d\\d-\\d\\dT\\d\\d:\\d\\d:\\d\\dZ");
  private static final Pattern CLUSTER_IP = Pattern.compile("\"10\\.96\\.\\d+\\.\\d+\"");
  private static final Pattern NODE_PORT = Pattern.compile("\"nodePort\":\\d+");

  private Normalised() {}

  /** A UID becomes the key of its object, so that one which points at the wrong object shows. */
  static SortedMap<String, JsonNode> of(Snapshot snapshot) {
    var owners = new TreeMap<String, String>();
    snapshot.objects().forEach(o -> owners.put(Json.text(o.at("/metadata/uid")), keyOf(o)));
    return snapshot.view(_ -> true, object -> normalise(object, owners));
  }

  private static JsonNode normalise(JsonNode stored, Map<String, String> owners) {
    String text = stored.toString();
    text =
        UID.matcher(text).replaceAll(uid -> "<" + owners.getOrDefault(uid.group(), "gone") + ">");
    text = TIME.matcher(text).replaceAll("<time>");
    text = CLUSTER_IP.matcher(text).replaceAll("\"<address>\"");
    text = NODE_PORT.matcher(text).replaceAll("\"nodePort\":0");
    ObjectNode object = (ObjectNode) Json.parse(text);

    ObjectNode metadata = object.withObjectProperty("metadata").without("resourceVersion");
    metadata.path("managedFields").forEach(entry -> ((ObjectNode) entry).remove("time"));
    index(metadata, "managedFields", "manager", "operation", "subresource");
    if (object.get("status") instanceof ObjectNode status) {
      normaliseConditions(status);
      // kro lists a resource's dependencies in a random order.
      for (JsonNode resource : status.path("resources")) {
        if (resource instanceof ObjectNode node) {
          index(node, "dependencies", "id");
        }
      }
    }
    return object;
  }

  /** An author's conditions are compared whole, in order. The rest are ordered by their times. */
  private static void normaliseConditions(ObjectNode status) {
    JsonNode conditions = status.path("conditions");
    boolean authored =
        status.has("state")
            && conditions.findValuesAsString("type").stream()
                .noneMatch(Set.of("InstanceManaged", "GraphAccepted")::contains);
    for (JsonNode condition : conditions) {
      if (!authored || Json.text(condition.path("type")).equals("ResourcesReady")) {
        ((ObjectNode) condition).remove("message");
      }
    }
    if (!authored) {
      index(status, "conditions", "type");
    }
  }

  /** Turns a list whose order means nothing into a map. */
  private static void index(ObjectNode parent, String field, String... keyFields) {
    if (parent.get(field) instanceof ArrayNode list) {
      ObjectNode map = parent.putObject(field);
      for (JsonNode item : list) {
        List<String> key = Arrays.stream(keyFields).map(f -> Json.text(item.path(f))).toList();
        map.set(String.join(" ", key).strip(), item);
      }
    }
  }
}
