package dev.jackdaw.core.prune;

import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.graph.RecordAnnotations;
import dev.jackdaw.core.schema.Defaults;
import dev.jackdaw.core.schema.Schema;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import tools.jackson.core.JsonPointer;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * The spec values that last decided which guarded objects an instance has, as recorded in its
 * annotation. If the old values would still render an object and the current ones do not, then the
 * edit of the spec requested its deletion.
 *
 * @param revision the spec hash of the revision that was running then
 * @param behind an earlier revision for each resource id that has been undecided since that
 *     revision
 * @param values by JSON pointer into {@code spec}; null for a field that was absent
 * @param defaulted the pointers whose values may have come from the schema's defaults
 * @param requested the UIDs of objects whose deletion was requested but has had to wait
 * @param view names the version and the conversions through which the values were read. It is empty
 *     for a kind with one version
 */
public record PruneBasis(
    String uid,
    long generation,
    String revision,
    Map<String, String> behind,
    ObjectNode values,
    Set<String> defaulted,
    Set<String> requested,
    String view) {
  public static final String ANNOTATION = RecordAnnotations.PRUNE_BASIS;

  /** Past this, no value is recorded, and so no deletion counts as requested. */
  private static final int MOST_CHARACTERS = 32 * 1024;

  private static final int MOST_REQUESTED = 1_000;

  /** Empty if there is none, or it cannot be read. */
  public static Optional<PruneBasis> on(Metadata instance) {
    JsonNode json = instance.jsonAnnotation(ANNOTATION);
    if (!(json.path("values") instanceof ObjectNode values)
        || !values.propertyNames().stream().allMatch(key -> key.isEmpty() || key.startsWith("/"))) {
      return Optional.empty();
    }
    return Optional.of(
        new PruneBasis(
            Json.text(json.path("uid")),
            json.path("generation").asLong(Long.MAX_VALUE),
            Json.text(json.path("revision")),
            json.path("behind")
                .propertyStream()
                .collect(Collectors.toMap(Map.Entry::getKey, entry -> Json.text(entry.getValue()))),
            values,
            Set.copyOf(Json.texts(json.path("defaulted"))),
            Set.copyOf(Json.texts(json.path("requested"))),
            Json.text(json.path("view"))));
  }

  /**
   * The basis for the instance as it is now, which must have its defaults.
   *
   * @param schema that of the whole instance
   * @return empty if the graph guards nothing
   */
  public static Optional<PruneBasis> of(
      JsonNode instance, Schema schema, GuardedInputs inputs, String revision) {
    if (inputs.resources().isEmpty()) {
      return Optional.empty();
    }
    Metadata metadata = Metadata.of(instance);
    var found = new TreeMap<String, JsonNode>();
    Schema spec = specOf(schema);
    inputs
        .specFields()
        .forEach(path -> collect(path, JsonPointer.empty(), instance.path("spec"), spec, found));
    ObjectNode values = Json.object().setAll(found);
    if (values.toString().length() > MOST_CHARACTERS) {
      values.removeAll();
    }
    Optional<PruneBasis> before = on(metadata);
    var defaulted = new HashSet<String>();
    for (String at : values.propertyNames()) {
      if (isDefault(values.path(at), spec, JsonPointer.compile(at))
          || (before.isPresent() && before.get().hasDefaulted(at, values.path(at)))) {
        defaulted.add(at);
      }
    }
    String uid = metadata.uid();
    return Optional.of(
        new PruneBasis(
            uid, metadata.generation(), revision, Map.of(), values, defaulted, Set.of(), ""));
  }

  public PruneBasis seenAs(String newView) {
    return new PruneBasis(uid, generation, revision, behind, values, defaulted, requested, newView);
  }

  /**
   * A value that differs through another view may only have been converted, which is no request.
   */
  public PruneBasis comparableWith(String otherView) {
    return view.equals(otherView)
        ? this
        : new PruneBasis(
            uid, generation, revision, behind, Json.object(), Set.of(), requested, view);
  }

  /**
   * The instance as it was before a user changed one of these values. Empty if none has changed, or
   * if we cannot be sure that a user changed it.
   */
  public Optional<JsonNode> beforeRequest(JsonNode instance, Schema schema) {
    Metadata metadata = Metadata.of(instance);
    if (!isOf(metadata)
        || metadata.generation() <= generation
        || IndirectEdit.happenedSince(generation, metadata)) {
      return Optional.empty();
    }
    ObjectNode earlier = (ObjectNode) instance.deepCopy();
    values.forEachEntry(
        (key, value) -> {
          JsonPointer at = JsonPointer.compile(key);
          // A value that went from the old default to the new one may not have been edited.
          if (!defaulted.contains(key)
              || !isDefault(instance.path("spec").at(at), specOf(schema), at)) {
            put(earlier, JsonPointer.compile("/spec").append(at), value);
          }
        });
    Defaults.apply(earlier, schema);
    return Json.same(earlier, instance) ? Optional.empty() : Optional.of(earlier);
  }

  /** Whether it was recorded for this UID. False after a restore, which restarts the generation. */
  public boolean isOf(Metadata instance) {
    return uid.equals(instance.uid());
  }

  /**
   * The basis to record after a reconcile.
   *
   * @param now the basis for the instance as it was reconciled
   * @param unsettled the resources with an undecided deletion, for which the stored values are
   *     still needed
   */
  public static Optional<PruneBasis> next(
      Metadata instance, Optional<PruneBasis> now, Set<String> unsettled, Set<String> requested) {
    Optional<PruneBasis> stored = on(instance);
    Optional<PruneBasis> own = stored.filter(basis -> basis.isOf(instance));
    Optional<PruneBasis> next;
    if (!unsettled.isEmpty() && own.isPresent()) {
      next = now.map(basis -> own.get().movedTo(basis.revision(), unsettled)).or(() -> own);
    } else if (own.isPresent()
        && now.filter(own.get()::isEquivalentTo).isPresent()
        && !IndirectEdit.happenedSince(own.get().generation(), instance)) {
      next = own; // An edit of unrelated fields costs no write.
    } else {
      next = now.isEmpty() && !requested.isEmpty() ? own : now;
    }
    return next.map(basis -> basis.withRequested(requested));
  }

  /** The revision under which the resource's objects were last judged. */
  public String revisionOf(String resource) {
    return behind.getOrDefault(resource, revision);
  }

  /**
   * Moves the settled resources to the new revision, so that the approval of one edit does not
   * cover their later deletions.
   */
  private PruneBasis movedTo(String next, Set<String> unsettled) {
    Map<String, String> staying =
        unsettled.stream()
            .filter(resource -> !revisionOf(resource).equals(next))
            .collect(Collectors.toMap(resource -> resource, this::revisionOf));
    return new PruneBasis(uid, generation, next, staying, values, defaulted, requested, view);
  }

  public String toAnnotation() {
    ObjectNode json =
        Json.object().put("uid", uid).put("generation", generation).put("revision", revision);
    new TreeMap<>(behind)
        .forEach((resource, hash) -> json.withObjectProperty("behind").put(resource, hash));
    if (!view.isEmpty()) {
      json.put("view", view);
    }
    json.set("values", values);
    defaulted.stream().sorted().forEach(at -> json.withArrayProperty("defaulted").add(at));
    requested.stream().sorted().forEach(one -> json.withArrayProperty("requested").add(one));
    return json.toString();
  }

  private PruneBasis withRequested(Set<String> uids) {
    Set<String> kept = uids.stream().sorted().limit(MOST_REQUESTED).collect(Collectors.toSet());
    return new PruneBasis(uid, generation, revision, behind, values, defaulted, kept, view);
  }

  private boolean isEquivalentTo(PruneBasis other) {
    return revision.equals(other.revision)
        && behind.equals(other.behind)
        && view.equals(other.view)
        && Json.same(values, other.values)
        && defaulted.equals(other.defaulted);
  }

  private boolean hasDefaulted(String at, JsonNode value) {
    return defaulted.contains(at) && Json.same(values.path(at), value);
  }

  /** Records single fields wherever the schema declares them, since each has its own default. */
  private static void collect(
      List<String> path,
      JsonPointer at,
      JsonNode value,
      Schema schema,
      Map<String, JsonNode> found) {
    if (!value.isObject() || schema.propertyNames().isEmpty() || schema.preservesUnknownFields()) {
      found.put(at.toString(), value.isMissingNode() ? Json.NODES.nullNode() : value);
      return;
    }
    List<String> rest = path.stream().skip(1).toList();
    for (String name : path.isEmpty() ? schema.propertyNames() : path.subList(0, 1)) {
      schema
          .property(name)
          .ifPresent(
              field -> collect(rest, at.appendProperty(name), value.path(name), field, found));
    }
  }

  private static boolean isDefault(JsonNode value, Schema schema, JsonPointer at) {
    return at.matches()
        ? schema.json().has("default") && Json.same(value, schema.json().path("default"))
        : schema
            .property(at.getMatchingProperty())
            .filter(field -> isDefault(value, field, at.tail()))
            .isPresent();
  }

  private static void put(ObjectNode parent, JsonPointer at, JsonNode value) {
    String name = at.getMatchingProperty();
    if (!at.tail().matches()) {
      put(
          parent.get(name) instanceof ObjectNode inner ? inner : parent.putObject(name),
          at.tail(),
          value);
    } else if (value.isNull()) {
      parent.remove(name);
    } else {
      parent.set(name, value.deepCopy());
    }
  }

  private static Schema specOf(Schema instance) {
    return instance.property("spec").orElseGet(() -> Schema.of(Json.object()));
  }
}
