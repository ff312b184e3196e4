package dev.jackdaw.core.definition;

import dev.jackdaw.core.crd.Consent;
import dev.jackdaw.core.crd.CrdUpdate;
import dev.jackdaw.core.crd.Plural;
import dev.jackdaw.core.diagnostic.KroDifference;
import dev.jackdaw.core.diagnostic.KroFeature;
import dev.jackdaw.core.document.FieldPath;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.simpleschema.NameValidation;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * A use of something that Jackdaw adds to kro's definitions.
 *
 * @param resource the id of the resource that it is on, or the empty string
 * @param underKro what kro would do instead; empty if the value asks for what kro does anyway
 */
public record Addition(FieldPath path, String resource, String field, Optional<String> underKro) {
  /** The annotation that lets a deleted definition go while it has instances. */
  public static final String ABANDON = "jackdaw.dev/abandon-instances";

  static final String TOPIC = KroDifference.ADDITION;

  public static final String REFUSAL = "refuse the definition, and serve none of its instances";
  public static final String OWN_ACCOUNT =
      "read and write children and references with its own account";

  private static final FieldPath PLURAL = DefinitionSpec.SCHEMA.key(DefinitionSpec.PLURAL);
  private static final String NAME_VALIDATION = "metadata.validation.name";

  private static final List<FieldPath> OF_SPEC =
      List.of(
          FieldPath.of("spec", AccountFields.NAME),
          FieldPath.of("spec", AccountFields.NAMESPACE),
          FieldPath.of("spec", RolloutPolicy.FIELD),
          PLURAL,
          NameValidation.PATH,
          DefinitionSpec.SCHEMA.key(Validations.FIELD),
          PreviousVersions.PATH);
  private static final List<FieldPath> OF_RESOURCE =
      Stream.concat(
              ResourcePolicies.FIELDS.stream().map(FieldPath::of),
              Stream.of(
                  FieldPath.of(DefCheck.FIELD),
                  FieldPath.of(DeferredSchemas.FIELD),
                  FieldPath.of(DefinitionSpec.DEPENDS_ON),
                  FieldPath.of(HealthFields.READINESS),
                  FieldPath.of(HealthFields.FAIL_WHEN),
                  FieldPath.of("externalRef", DefinitionSpec.OPTIONAL)))
          .toList();

  private static final Map<FieldPath, KroFeature> IN_SOME_VERSIONS =
      Map.of(PLURAL, KroFeature.PLURAL, NameValidation.PATH, KroFeature.NAME_VALIDATION);

  /** What kro does in place of each policy that it does not follow anyway. */
  private static final Map<String, String> OF_POLICY =
      Map.of(
          "adoptionPolicy: Refuse", "take over an existing object of the same name",
          "deletionPolicy: Orphan", "delete the object when it is pruned or its instance goes",
          "prunePolicy: Confirm", "delete the object without approval when it is pruned",
          "updatePolicy: CreateOnly", "update the object, and create it again if it has gone",
          "updatePolicy: Recreate", "fail on a change to an immutable field");

  /** The additions that a definition uses, in the order of its parts. Takes any input. */
  public static List<Addition> in(JsonNode rgd) {
    var found = new ArrayList<Addition>();
    FieldPath annotation = FieldPath.of("metadata", "annotations", ABANDON);
    if (annotation.in(rgd).isString()) {
      found.add(new Addition(annotation, "", ABANDON, Optional.empty()));
    }
    if (Consent.isNamedOn(Metadata.of(rgd))) {
      FieldPath consent = FieldPath.of("metadata", "annotations", CrdUpdate.ALLOW_BREAKING);
      String written = CrdUpdate.ALLOW_BREAKING + ": " + Json.text(consent.in(rgd));
      found.add(new Addition(consent, "", written, Optional.empty()));
    }
    OF_SPEC.forEach(path -> at(path, "", rgd).ifPresent(found::add));
    for (int i = 0; i < DefinitionSpec.RESOURCES.in(rgd).size(); i++) {
      FieldPath resource = DefinitionSpec.RESOURCES.index(i);
      String id = Json.text(resource.key("id").in(rgd));
      OF_RESOURCE.forEach(path -> at(resource.resolve(path), id, rgd).ifPresent(found::add));
    }
    return List.copyOf(found);
  }

  /** The additions that one node of a Graph uses. */
  static List<Addition> inNode(DefinitionSpec.Resource node, JsonNode graph) {
    return GraphNodes.ADDITIONS.stream()
        .flatMap(field -> at(node.path().key(field), node.id().orElse(""), graph).stream())
        .toList();
  }

  private static Optional<Addition> at(FieldPath path, String resource, JsonNode rgd) {
    JsonNode value = path.in(rgd);
    if (value.isMissingNode()
        || value.isNull()
        || !(path.steps().getLast() instanceof FieldPath.Key(var key))) {
      return Optional.empty();
    }
    String field = path.equals(NameValidation.PATH) ? NAME_VALIDATION : key;
    boolean isDerivedPlural =
        path.equals(PLURAL)
            && Compiler.typeDeclaredBy(rgd).stream()
                .allMatch(type -> type.plural().equals(Plural.of(type.kind().kind())));
    return Optional.of(
        new Addition(
            path, resource, field, isDerivedPlural ? Optional.empty() : underKro(field, value)));
  }

  /** Says which versions of kro have the field. */
  public KroFeature feature() {
    return IN_SOME_VERSIONS.getOrDefault(path, KroFeature.JACKDAW_ONLY);
  }

  private static Optional<String> underKro(String field, JsonNode value) {
    if (Json.isZero(value) && !value.isObject()) {
      return Optional.empty();
    }
    String items = String.join(", ", Json.texts(value));
    return Optional.ofNullable(
        switch (field) {
          case AccountFields.NAME -> OWN_ACCOUNT;
          case RolloutPolicy.FIELD ->
              RolloutPolicy.changesNothing(value)
                  ? null
                  : "move every instance to the newest revision at once";
          case DefinitionSpec.PLURAL ->
              "want a CRD of another name, and serve none of its instances";
          case NAME_VALIDATION -> "accept an instance of any name";
          case Validations.FIELD -> "serve the kind without these rules";
          case PreviousVersions.FIELD ->
              "refuse to update a CRD that has several versions, and convert no instance";
          case DefCheck.FIELD -> REFUSAL;
          case GenerateCheck.FIELD -> "remove the generated keys from the Secret";
          case DeferredSchemas.FIELD -> "refuse the definition while the kind is not installed";
          case DefinitionSpec.DEPENDS_ON -> "create and delete it without regard to " + items;
          case HealthFields.READINESS -> "take it as ready without regard to its status";
          case HealthFields.FAIL_WHEN -> "go on as if it had not failed";
          case DefinitionSpec.OPTIONAL -> "wait for the object while it is missing";
          case ResourcePolicies.IGNORED -> "reset %s to what the template says".formatted(items);
          default -> OF_POLICY.get(field + ": " + Json.text(value));
        });
  }
}
