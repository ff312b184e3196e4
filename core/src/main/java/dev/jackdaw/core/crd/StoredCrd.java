package dev.jackdaw.core.crd;

import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.plan.Condition;
import dev.jackdaw.core.schema.Crds;
import dev.jackdaw.core.schema.GroupKind;
import dev.jackdaw.core.schema.KroNames;
import dev.jackdaw.core.schema.ResourceType;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A stored CustomResourceDefinition. */
public record StoredCrd(ObjectNode object) {
  public Metadata metadata() {
    return Metadata.of(object);
  }

  public GroupKind kind() {
    return servedType().kind().groupKind();
  }

  /** How the objects of a generated CRD are addressed at its hub version. */
  public ResourceType servedType() {
    return Crds.type(object.path("spec"), object.at("/spec/versions/0"));
  }

  public CrdVersions versions() {
    return new CrdVersions(object);
  }

  public boolean isGenerated() {
    return metadata().labels().has(KroNames.OWNED)
        ? metadata().label(KroNames.OWNED).equals("true")
        : metadata().label(KroNames.MANAGED_BY).equals("kro");
  }

  /** Whether an XRD declares the kind. */
  public boolean isComposite() {
    return Json.texts(object.at("/spec/names/categories")).contains("composite");
  }

  public boolean belongsTo(String definition) {
    return isGenerated() && metadata().label(KroNames.DEFINITION_NAME).equals(definition);
  }

  /** Why the definition may not update this CRD to the wanted one, whatever its schema is. */
  public Optional<String> obstacleTo(String definition, JsonNode wanted) {
    String why;
    if (!isGenerated()) {
      why = "exists, and was not made by kro or Jackdaw";
    } else if (!belongsTo(definition)) {
      why = "belongs to the definition " + metadata().label(KroNames.DEFINITION_NAME);
    } else if (metadata().isTerminating()) {
      why = "is being deleted, and will be created again once it has gone";
    } else if (hasVersionUnknownTo(wanted)) {
      why = "has more than one version, and the definition does not declare them all";
    } else {
      return Optional.empty();
    }
    return Optional.of("the CRD %s %s".formatted(metadata().name(), why));
  }

  /**
   * Why this CRD of the kind cannot give way to one with the wanted plural. The plural is part of a
   * CRD's name, and its instances would stay behind.
   */
  public Optional<String> obstacleToPlural(ResourceType wanted) {
    String plural = servedType().plural();
    return plural.equals(wanted.plural())
        ? Optional.empty()
        : Optional.of(
            "plural is immutable: the CRD %s already serves the kind, so the plural must stay `%s` and cannot become `%s`"
                .formatted(metadata().name(), plural, wanted.plural()));
  }

  private boolean hasVersionUnknownTo(JsonNode wanted) {
    List<String> declared = versions().declared();
    List<String> listed = new CrdVersions(wanted).names();
    return versions().previous().stream()
        .anyMatch(version -> !declared.contains(version) && !listed.contains(version));
  }

  public boolean isEstablished() {
    return condition("Established").filter(Condition::isMet).isPresent();
  }

  public Optional<Condition> condition(String type) {
    return Condition.on(object).filter(condition -> condition.type().equals(type)).findFirst();
  }

  /** Enough to know when it changes. A cluster's CRDs can hold hundreds of megabytes of schema. */
  public ObjectNode outline() {
    if (isGenerated()) {
      return object;
    }
    ObjectNode outline = Json.object().setAll(object);
    outline
        .putObject("metadata")
        .setAll((ObjectNode) object.get("metadata"))
        .remove(List.of("managedFields", "annotations"));
    outline.putObject("spec").setAll((ObjectNode) object.get("spec")).remove("versions");
    return outline;
  }
}
