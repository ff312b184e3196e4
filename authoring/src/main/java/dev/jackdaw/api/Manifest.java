package dev.jackdaw.api;

import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.document.Yaml;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;

/** A Kubernetes object. Immutable. */
public final class Manifest {
  private final JsonNode json;

  Manifest(JsonNode json) {
    this.json = json;
  }

  /** Returns its {@code kind}. */
  public String kind() {
    return Json.text(json.path("kind"));
  }

  /** Returns its {@code metadata.name}. */
  public String name() {
    return Metadata.of(json).name();
  }

  /** Returns its {@code metadata.namespace}, which is empty at cluster scope. */
  public String namespace() {
    return Json.text(json.at("/metadata/namespace"));
  }

  /**
   * Returns a copy of one value: a {@link String}, {@link Long}, {@link Double}, {@link Boolean},
   * {@link java.util.List} or {@link java.util.Map}. Empty if it is absent or null.
   *
   * @param pointer a JSON Pointer, such as {@code /spec/ports/0/port}; the empty one is the whole
   * @throws IllegalArgumentException if that is no JSON Pointer
   */
  public Optional<Object> at(String pointer) {
    return Optional.of(json.at(pointer))
        .filter(value -> !value.isMissingNode() && !value.isNull())
        .map(Manifest::plain);
  }

  /** Returns it as one YAML document. */
  public String toYaml() {
    return Yaml.write(json);
  }

  /** Returns it as JSON. */
  public String toJson() {
    return json.toString();
  }

  private static Object plain(JsonNode value) {
    return Json.mapper()
        .readerFor(Object.class)
        .with(DeserializationFeature.USE_LONG_FOR_INTS)
        .readValue(value.toString());
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Manifest manifest && json.equals(manifest.json);
  }

  @Override
  public int hashCode() {
    return json.hashCode();
  }

  /** Returns its kind and name, and none of its content, which may be a Secret's. */
  @Override
  public String toString() {
    return kind() + " " + name();
  }
}
