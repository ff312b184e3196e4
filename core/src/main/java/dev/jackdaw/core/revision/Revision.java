package dev.jackdaw.core.revision;

import dev.jackdaw.core.definition.SpecHash;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.simpleschema.Imports;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A stored GraphRevision. */
public record Revision(ObjectNode object) {
  public Metadata metadata() {
    return Metadata.of(object);
  }

  public long number() {
    return object.path("spec").path("revision").asLong(0);
  }

  /** That of the definition when the revision was issued. */
  public long generation() {
    return snapshot().path("generation").asLong(0);
  }

  /** A revision belongs to a definition by this name, whatever its labels and owner say. */
  public String definitionName() {
    return Json.text(snapshot().path("name"));
  }

  /** The definition's spec when the revision was issued. */
  public JsonNode spec() {
    return snapshot().path("spec");
  }

  /** The specs that it uses as types, as they were when it was last the latest revision. */
  public Imports imports() {
    return Imports.recordedOn(metadata(), definitionName());
  }

  /** Whether this revision has that spec, apart from what the hash ignores. */
  public boolean holds(JsonNode spec) {
    return hash().equals(SpecHash.of(spec));
  }

  public String hash() {
    return SpecHash.of(spec());
  }

  /**
   * Whether the garbage collector has taken it straight after a restore, because it named its
   * definition by the UID from before. Only a restored revision has no status.
   */
  public boolean isStranded(String definitionUid) {
    String owner = metadata().controllerUid();
    return metadata().isTerminating()
        && !object.has("status")
        && !owner.isEmpty()
        && !owner.equals(definitionUid);
  }

  /** The ids of this revision's resources that the other spec lacks or declares differently. */
  public Set<String> resourcesChangedIn(JsonNode other) {
    Map<JsonNode, JsonNode> theirs = new HashMap<>();
    other.path("resources").forEach(resource -> theirs.put(resource.path("id"), resource));
    return spec()
        .path("resources")
        .valueStream()
        .filter(resource -> !resource.equals(theirs.get(resource.path("id"))))
        .map(resource -> Json.text(resource.path("id")))
        .collect(Collectors.toUnmodifiableSet());
  }

  private JsonNode snapshot() {
    return object.path("spec").path("snapshot");
  }
}
