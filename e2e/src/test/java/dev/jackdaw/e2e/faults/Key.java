package dev.jackdaw.e2e.faults;

import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Metadata;
import java.util.List;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The address of one object. The namespace is empty at cluster scope. */
record Key(Kind kind, String namespace, String name) implements Comparable<Key> {
  static final String HOME = "home";
  static final List<String> AWAY = List.of("north", "south");
  static final List<String> NAMESPACES = Stream.concat(Stream.of(HOME), AWAY.stream()).toList();

  static Key of(Kind kind, JsonNode object) {
    return new Key(kind, Json.text(object.at("/metadata/namespace")), Metadata.of(object).name());
  }

  /** The definition that declares a kind of instance. */
  static Key definitionOf(Kind kind) {
    return new Key(Kind.DEFINITION, "", kind.plural());
  }

  String path() {
    return kind.path(namespace) + "/" + name;
  }

  /** An object that has this address and nothing more. */
  ObjectNode blank() {
    ObjectNode object = Json.object().put("apiVersion", kind.apiVersion()).put("kind", kind.title);
    ObjectNode metadata = object.putObject("metadata").put("name", name);
    if (!namespace.isEmpty()) {
      metadata.put("namespace", namespace);
    }
    return object;
  }

  @Override
  public int compareTo(Key other) {
    return path().compareTo(other.path());
  }

  @Override
  public String toString() {
    return kind + " " + (namespace.isEmpty() ? name : namespace + "/" + name);
  }
}
