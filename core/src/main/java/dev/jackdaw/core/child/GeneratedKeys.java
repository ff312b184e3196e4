package dev.jackdaw.core.child;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.graph.GeneratedKey;
import dev.jackdaw.core.plan.Cause;
import dev.jackdaw.core.plan.RotationRequest;
import java.util.ArrayList;
import java.util.Base64;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;
import java.util.function.Function;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Fills in a Secret's generated keys. The Secret is the only store of their values, so each apply
 * repeats the live ones, and requires the version that they were read from.
 *
 * <p>A key stays generated after it has left {@code generate}, until it is rotated. Otherwise a
 * rollback to an older revision would drop its value.
 *
 * @param spec the child, with the keys and their record in its manifest
 * @param obstacle why the manifest must not be applied
 */
public record GeneratedKeys(ChildSpec spec, Optional<Cause> obstacle) {
  /** A token is remembered for this many later ones, so that a revert in Git rotates nothing. */
  private static final int MOST_ROTATIONS = 100;

  /**
   * Leaves any other child as it is.
   *
   * @param live the object that has the name, whoever owns it
   * @param source makes a new value
   */
  public static GeneratedKeys fill(
      ChildSpec spec,
      Optional<ObjectNode> live,
      CreatedOnce history,
      Ownership owner,
      Function<GeneratedKey, String> source) {
    if (!spec.ref().type().isSecret()) {
      return new GeneratedKeys(spec, Optional.empty());
    }
    JsonNode stored = live.orElseGet(Json::object);
    Map<String, GeneratedKey> declared = spec.policies().generated();
    Optional<GenerationRecord> record = GenerationRecord.on(stored);
    List<RotationRequest> requests = RotationRequest.on(Metadata.of(spec.manifest()));
    // A restored or adopted Secret may be older than the requests, and its values still must stay.
    Optional<GenerationRecord> own =
        record.filter(found -> found.isOf(stored, owner.fieldManager()));
    List<RotationRequest> pending = own.map(found -> unseen(requests, found)).orElse(List.of());

    var keys = new TreeSet<>(declared.keySet());
    record.ifPresent(found -> keys.addAll(found.keys()));
    ObjectNode values = Json.object();
    var obstacles = new ArrayList<Cause>();
    for (String key : keys) {
      String kept = Json.text(stored.path("data").path(key));
      Optional<String> templated = templated(spec.manifest(), key);
      boolean isRotated = pending.stream().anyMatch(request -> request.covers(key));
      GeneratedKey recipe = declared.get(key);
      if (recipe == null && (isRotated || kept.isEmpty() || templated.equals(Optional.of(kept)))) {
        continue;
      }
      if (templated.isPresent()) {
        obstacles.add(overwriting(spec, key, recipe != null));
      } else if (recipe == null || (!kept.isEmpty() && !isRotated)) {
        values.put(key, kept);
      } else if (isRotated
          || live.isEmpty()
          || !history.has(spec)
          || own.filter(found -> !found.keys().contains(key)).isPresent()) {
        values.put(key, encode(source.apply(recipe)));
      } else {
        String what = "has lost its generated key \"%s\"".formatted(key);
        obstacles.add(CreatedOnce.lostValues(spec, what));
      }
    }
    ObjectNode manifest = withoutNotes(spec.manifest());
    if (!values.isEmpty()) {
      var next =
          new GenerationRecord(
              Metadata.of(stored).uid(),
              List.copyOf(values.propertyNames()),
              seen(record.map(GenerationRecord::rotations).orElse(List.of()), requests));
      manifest = manifest.deepCopy();
      manifest.withObjectProperty("data").setAll(values);
      manifest
          .withObject("/metadata/annotations")
          .put(GenerationRecord.ANNOTATION, next.toAnnotation());
      if (CreatedOnce.awaitsRecord(stored)) {
        manifest.withArray("/metadata/finalizers").add(CreatedOnce.FINALIZER);
      }
    }
    return new GeneratedKeys(spec.withManifest(manifest), obstacles.stream().findFirst());
  }

  /** As {@link ChildRules#decide}, unless that would write in spite of the obstacle. */
  public ChildDecision decide(ChildState state, Ownership owner) {
    ChildDecision decision = ChildRules.decide(spec, state, owner);
    return switch (decision) {
      case ChildDecision.Refuse _, ChildDecision.Wait _, ChildDecision.Observe _ -> decision;
      default -> obstacle.<ChildDecision>map(ChildDecision.Refuse::new).orElse(decision);
    };
  }

  /** The generated keys of a filled manifest, or of a stored Secret. */
  public static List<String> in(ObjectNode secret) {
    return GenerationRecord.on(secret).map(GenerationRecord::keys).orElse(List.of());
  }

  private static List<RotationRequest> unseen(
      List<RotationRequest> requests, GenerationRecord record) {
    return requests.stream()
        .filter(request -> !record.rotations().contains(GenerationRecord.digestOf(request)))
        .toList();
  }

  /** Never forgets a request that is still there, since it would then be carried out again. */
  private static List<String> seen(List<String> earlier, List<RotationRequest> requests) {
    List<String> present = requests.stream().map(GenerationRecord::digestOf).toList();
    var all = new LinkedHashSet<>(earlier);
    all.addAll(present);
    List<String> past = earlier.stream().filter(digest -> !present.contains(digest)).toList();
    past.stream().limit(Math.max(0, past.size() - MOST_ROTATIONS)).forEach(all::remove);
    return List.copyOf(all);
  }

  /** The template's value for a key, as it would be stored. A null is stored as empty. */
  private static Optional<String> templated(ObjectNode manifest, String key) {
    return manifest
        .path("stringData")
        .optional(key)
        .map(text -> encode(Json.text(text)))
        .or(() -> manifest.path("data").optional(key).map(Json::text));
  }

  private static Cause overwriting(ChildSpec spec, String key, boolean isDeclared) {
    String remedy =
        isDeclared
            ? "Take the key out of the template, or out of `generate`"
            : "To let it, rotate the key with the instance's annotation "
                + RotationRequest.ANNOTATION;
    return new Cause.Invalid(
        "the template would overwrite the generated key \"%s\" of %s. %s"
            .formatted(key, spec.ref(), remedy));
  }

  /** Without the requests and the record, which a template may have copied from another Secret. */
  public static ObjectNode withoutNotes(ObjectNode manifest) {
    List<String> notes = List.of(RotationRequest.ANNOTATION, GenerationRecord.ANNOTATION);
    if (notes.stream().noneMatch(Metadata.of(manifest).annotations()::has)) {
      return manifest;
    }
    ObjectNode copy = manifest.deepCopy();
    if (copy.withObject("/metadata/annotations").remove(notes).isEmpty()) {
      copy.withObjectProperty("metadata").remove("annotations");
    }
    return copy;
  }

  private static String encode(String text) {
    return Base64.getEncoder().encodeToString(text.getBytes(UTF_8));
  }
}
