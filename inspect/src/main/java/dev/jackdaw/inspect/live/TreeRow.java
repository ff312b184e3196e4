package dev.jackdaw.inspect.live;

import dev.jackdaw.authoring.report.JsonReport;
import dev.jackdaw.authoring.report.Printable;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.graph.Node;
import dev.jackdaw.core.schema.ObjectRef;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

/**
 * One line of an explanation, with what is said under it.
 *
 * @param resource the id; empty for an instance, or for one object of a collection
 * @param kind of the object or objects; empty if it is not known
 * @param object empty if there is no one object, or its name is not known
 */
public record TreeRow(
    String resource,
    String kind,
    Optional<ObjectRef> object,
    State state,
    List<String> details,
    List<TreeRow> children) {

  public enum State {
    READY,
    WAITING,
    BLOCKED,
    EXCLUDED,
    FAILED,
    HELD,
    DELETING,
    /** The user may not read what would tell. */
    UNKNOWN;

    public String id() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  static TreeRow leaf(String resource, ObjectRef object, State state, List<String> details) {
    return of(resource, object, state, details, List.of());
  }

  static TreeRow of(
      String resource,
      ObjectRef object,
      State state,
      List<String> details,
      List<TreeRow> children) {
    return new TreeRow(
        resource, object.type().kind().kind(), Optional.of(object), state, details, children);
  }

  /** For a resource that has no one object, or whose object must not be named. */
  static TreeRow ofKind(
      String resource, Node node, State state, List<String> details, List<TreeRow> children) {
    return new TreeRow(
        resource, node.type().kind().kind(), Optional.empty(), state, details, children);
  }

  public List<String> lines(Function<State, String> word) {
    String subject =
        Stream.of(resource, object.map(ObjectRef::toString).orElse(kind))
            .filter(part -> !part.isEmpty())
            .collect(Collectors.joining(": "));
    var lines = new ArrayList<>(List.of(Printable.of(subject) + "  " + word.apply(state)));
    details.forEach(detail -> lines.add((children.isEmpty() ? "  " : "│ ") + Printable.of(detail)));
    for (int i = 0; i < children.size(); i++) {
      boolean last = i == children.size() - 1;
      List<String> below = children.get(i).lines(word);
      lines.add((last ? "└─ " : "├─ ") + below.getFirst());
      below.subList(1, below.size()).forEach(line -> lines.add((last ? "   " : "│  ") + line));
    }
    return lines;
  }

  public ObjectNode toJson() {
    ObjectNode json =
        Json.object().put("resource", resource).put("kind", kind).put("state", state.id());
    object.ifPresent(ref -> json.setAll(JsonReport.address(ref)));
    details.forEach(json.putArray("details")::add);
    json.putArray("children").addAll(children.stream().map(TreeRow::toJson).toList());
    return json;
  }
}
