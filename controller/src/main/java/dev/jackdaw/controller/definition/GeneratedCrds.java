package dev.jackdaw.controller.definition;

import dev.jackdaw.controller.watch.CachingClient;
import dev.jackdaw.controller.webhook.ConversionWebhook;
import dev.jackdaw.controller.webhook.WebhookCrd;
import dev.jackdaw.controller.webhook.WebhookUnavailable;
import dev.jackdaw.core.crd.CrdComparison;
import dev.jackdaw.core.crd.CrdUpdate;
import dev.jackdaw.core.crd.CrdVersions;
import dev.jackdaw.core.crd.KeptFields;
import dev.jackdaw.core.crd.StoredCrd;
import dev.jackdaw.core.crd.VersionChange;
import dev.jackdaw.core.crd.VersionChange.Refusal;
import dev.jackdaw.core.diagnostic.Messages;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.schema.KroNames;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.core.schema.ResourceType;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Keeps each definition's CRD as it was compiled, and touches no one else's.
 *
 * @param stored indexed by {@link StoredCrd#kind()}
 * @param changed is told of each write, since our own raise no event
 */
record GeneratedCrds(
    CachingClient stored,
    CrdComparison comparison,
    ConversionWebhook webhook,
    Consumer<StoredCrd> changed) {
  private static final Logger LOG = LoggerFactory.getLogger(GeneratedCrds.class);

  Optional<StoredCrd> find(ResourceType type) {
    return stored.cache().get("", type.resource()).map(StoredCrd::new);
  }

  /**
   * The CRD that the definition has for this type's kind. It has another name than the type asks
   * for if the definition has since gained or lost a plural.
   */
  Optional<StoredCrd> findOwn(String definition, ResourceType type) {
    Optional<StoredCrd> named = find(type).filter(crd -> crd.belongsTo(definition));
    if (named.filter(StoredCrd::isEstablished).isPresent()) {
      return named;
    }
    return stored.cache().indexed(type.kind().groupKind().toString()).stream()
        .map(StoredCrd::new)
        .filter(crd -> crd.belongsTo(definition))
        .filter(crd -> named.isEmpty() || crd.isEstablished())
        .max(Comparator.comparing(StoredCrd::isEstablished))
        .or(() -> named);
  }

  /**
   * Creates or updates the CRD, or says why it will not.
   *
   * @param isNewSpec false if the spec is already that of the latest revision
   * @param mayBeShared whether instances may stay on older revisions. Then the schema is only
   *     widened here, and {@link #keepFieldsFor} narrows it once those revisions are known
   * @throws WebhookUnavailable if the CRD needs the conversion webhook, and there is none
   */
  Optional<Refusal> ensure(
      Metadata definition, ObjectNode wanted, boolean isNewSpec, boolean mayBeShared) {
    ResourceType type = new StoredCrd(wanted).servedType();
    Optional<String> renamed =
        findOwn(definition.name(), type).flatMap(own -> own.obstacleToPlural(type));
    if (renamed.isPresent()) {
      return renamed.map(Refusal::failed);
    }
    String name = Metadata.of(wanted).name();
    Optional<StoredCrd> live = stored.cache().get("", name).map(StoredCrd::new);
    if (live.isEmpty()) {
      ObjectNode first = labelled(wanted, definition, KroNames.RELEASE);
      changed.accept(new StoredCrd(stored.create(webhook.configure(first, Json.object()))));
      return Optional.empty();
    }
    return live.get()
        .obstacleTo(definition.name(), wanted)
        .map(Refusal::failed)
        .or(() -> VersionChange.of(live.get().object(), wanted).refusal())
        .or(() -> update(live.get(), wanted, definition, isNewSpec, mayBeShared));
  }

  /** Has the CRD keep what these revisions need of it, and nothing for any other. */
  void keepFieldsFor(List<KeptFields.Reader> readers, StoredCrd live) {
    if (!readers.isEmpty() || KeptFields.areIn(live.object())) {
      ObjectNode next = KeptFields.keptFor(readers, live.object());
      if (!Json.same(next, live.object())) {
        write(live, next);
      }
    }
  }

  void delete(StoredCrd crd) {
    stored.delete(crd.object());
  }

  /** Records that no instance is stored at these versions, or names them in its managedFields. */
  void trimStored(List<String> versions, StoredCrd live) {
    changed.accept(
        writeStoredVersions(
            live, version -> live.versions().isStored(version) && !versions.contains(version)));
  }

  private StoredCrd writeStoredVersions(StoredCrd live, Predicate<String> isStored) {
    stored.writeStatus(live.object(), statusStoring(live, isStored));
    return find(live.servedType()).orElse(live);
  }

  private static ObjectNode statusStoring(StoredCrd live, Predicate<String> isStored) {
    ObjectNode status = Json.fieldsOf(live.object().path("status"));
    live.versions().names().stream()
        .filter(isStored)
        .forEach(status.putArray("storedVersions")::add);
    return status;
  }

  /**
   * A client may have named the version in an instance's managedFields until just now. Counting the
   * version as stored again starts another migration, and keeps the webhook until that is done.
   *
   * @param edit the write that is to follow. It gets a dry run first, or each retry of an edit that
   *     is refused would start a migration
   */
  private StoredCrd expectingMigration(
      List<String> versions, StoredCrd live, Function<StoredCrd, ObjectNode> edit) {
    if (versions.stream().allMatch(live.versions()::isStored)) {
      return live;
    }
    Predicate<String> isStored = one -> versions.contains(one) || live.versions().isStored(one);
    ObjectNode expected = Json.fieldsOf(live.object()).set("status", statusStoring(live, isStored));
    ObjectNode next = new WebhookCrd(edit.apply(new StoredCrd(expected))).withCurrentPath();
    stored.api().checkUpdate(ObjectRef.of(stored.type(), next), next);
    return writeStoredVersions(live, isStored);
  }

  private static ObjectNode notServing(List<String> versions, StoredCrd live) {
    ObjectNode next = live.object().deepCopy();
    versions.forEach(one -> ((ObjectNode) new CrdVersions(next).entry(one)).put("served", false));
    return next;
  }

  private Optional<Refusal> update(
      StoredCrd found,
      ObjectNode wanted,
      Metadata definition,
      boolean isNewSpec,
      boolean mayBeShared) {
    CrdUpdate update = CrdUpdate.plan(found.object(), wanted, comparison);
    var change = VersionChange.of(found.object(), wanted);
    List<String> breaking = update.needingAnnotation(isNewSpec);
    if (!breaking.isEmpty() && !update.consent().isGivenBy(definition)) {
      String why =
          "the CRD %s is not updated, because of breaking changes: %s. To go ahead, annotate the definition with %s"
              .formatted(
                  found.metadata().name(),
                  Messages.list(breaking),
                  update.consent().adviceFor(definition));
      return Optional.of(
          change.breaksPreviousVersion(comparison)
              ? new Refusal("SpokeSchemaMismatch", why, false)
              : Refusal.failed(why));
    }

    List<String> retiring = change.removed().stream().filter(found.versions()::isServed).toList();
    if (change.hasSeveralVersions() && !retiring.isEmpty()) {
      StoredCrd live =
          expectingMigration(change.noLongerServed(), found, crd -> notServing(retiring, crd));
      write(live, notServing(retiring, live));
      return Optional.of(Refusal.retiring(retiring.getFirst()));
    }

    Function<StoredCrd, ObjectNode> edit =
        crd -> updated(crd, update, wanted, definition, mayBeShared);
    StoredCrd live = expectingMigration(change.noLongerServed(), found, edit);
    ObjectNode next = edit.apply(live);
    if (!next.equals(live.object())) {
      write(live, next);
      if (!update.tightening().isEmpty()) {
        LOG.atWarn()
            .addKeyValue("crd", live.metadata().name())
            .addKeyValue("changes", update.tightening())
            .log("The CRD is now stricter, and may refuse edits to existing instances");
      }
    }
    return Optional.empty();
  }

  private ObjectNode updated(
      StoredCrd live,
      CrdUpdate update,
      ObjectNode wanted,
      Metadata definition,
      boolean mayBeShared) {
    ObjectNode next = live.object().deepCopy();
    if (update.differs()) {
      next = KeptFields.without(next).set("spec", update.spec());
      if ((mayBeShared || KeptFields.areIn(live.object()))
          && !VersionChange.of(live.object(), wanted).movesHub()) {
        var served = KeptFields.Reader.of(live.object(), KeptFields.Use.STABLE);
        next = KeptFields.keptFor(List.of(served), next);
      }
    }
    JsonNode metadata =
        labelled(wanted, definition, KroNames.versionOf(live.object(), KroNames.RELEASE))
            .path("metadata");
    for (String section : List.of("labels", "annotations")) {
      ObjectNode entries = next.withObjectProperty("metadata").withObjectProperty(section);
      entries.remove(keysWeWrote(live, section));
      metadata.path(section).forEachEntry(entries::set);
      if (entries.isEmpty()) {
        next.withObjectProperty("metadata").remove(section);
      }
    }
    return webhook.configure(next, live.object());
  }

  private void write(StoredCrd live, ObjectNode next) {
    var written = new StoredCrd(stored.update(new WebhookCrd(next).withCurrentPath()));
    // Admission may undo what we set. Announcing a write that stored nothing would then loop.
    if (!written.metadata().resourceVersion().equals(live.metadata().resourceVersion())) {
      changed.accept(written);
    }
  }

  /** The keys that came from a definition, and were not added by hand. */
  private static List<String> keysWeWrote(StoredCrd live, String section) {
    return live.metadata()
        .json()
        .path("managedFields")
        .valueStream()
        .filter(entry -> Json.text(entry.path("manager")).equals("kro"))
        .flatMap(entry -> entry.at("/fieldsV1/f:metadata/f:" + section).propertyNames().stream())
        .filter(key -> key.startsWith("f:"))
        .map(key -> key.substring(2))
        .filter(
            key -> !key.equals(KeptFields.ANNOTATION) && !key.equals(KeptFields.RULES_ANNOTATION))
        .toList();
  }

  private static ObjectNode labelled(ObjectNode crd, Metadata definition, String version) {
    ObjectNode copy = Json.object().setAll(crd).set("metadata", crd.get("metadata").deepCopy());
    copy.withObjectProperty("metadata")
        .withObjectProperty("labels")
        .put(KroNames.OWNED, "true")
        .put(KroNames.VERSION, version)
        .put(KroNames.DEFINITION_NAME, definition.name())
        .put(KroNames.DEFINITION_ID, definition.uid());
    return copy;
  }
}
