package dev.jackdaw.e2e.faults;

import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.document.Yaml;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The address of one object. The namespace is empty at cluster scope. */
record Key(Kind kind, String namespace, String name) implements Comparable<Key> {
  static final String HOME = "home";
  static final List<String> AWAY = List.of("north", "south");
  static final Set<String> OF_SHOPS = Set.of(HOME, AWAY.getFirst(), AWAY.getLast());
  static final String DATA = "data";
  static final String COPY = "copy";
  static final String CRATES = "crates";
  static final String FLEET = "fleet";
  static final String GRAPHS = "plots";
  static final String KIOSKS = "kiosks";
  static final List<String> NAMESPACES =
      Stream.concat(OF_SHOPS.stream(), Stream.of(DATA, COPY, CRATES, FLEET, GRAPHS, KIOSKS))
          .toList();

  static Key of(JsonNode object) {
    String title = Json.text(object.path("kind"));
    return of(
        Stream.of(Kind.values()).filter(kind -> kind.title.equals(title)).findFirst().orElseThrow(),
        object);
  }

  static Key of(Kind kind, JsonNode object) {
    return new Key(kind, Json.text(object.at("/metadata/namespace")), Metadata.of(object).name());
  }

  /** The definition that declares a kind of instance. */
  static Key definitionOf(Kind kind) {
    return new Key(Kind.DEFINITION, "", kind.plural());
  }

  /** Every child's name starts with its owner's. */
  Key child(Kind childKind, String suffix) {
    return new Key(childKind, namespace, name + "-" + suffix);
  }

  /** Empty unless the name starts like that of an object of this kind. */
  Optional<Key> ownerByName(Kind ownerKind) {
    String owner = name.split("-", 2)[0];
    return Optional.of(new Key(ownerKind, namespace, owner))
        .filter(_ -> owner.matches(ownerKind.title.toLowerCase(Locale.ROOT) + "[0-9]+"));
  }

  ObjectNode withSpec(String yaml) {
    return blank().set("spec", Yaml.parse(yaml).getFirst());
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
