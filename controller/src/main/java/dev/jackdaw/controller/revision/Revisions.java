package dev.jackdaw.controller.revision;

import dev.jackdaw.controller.watch.CachingClient;
import dev.jackdaw.core.child.Finalizer;
import dev.jackdaw.core.child.ManagedFields;
import dev.jackdaw.core.definition.Compilation;
import dev.jackdaw.core.definition.SpecHash;
import dev.jackdaw.core.diagnostic.Messages;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.plan.Condition;
import dev.jackdaw.core.revision.Revision;
import dev.jackdaw.core.schema.ApiKind;
import dev.jackdaw.core.schema.KroKinds;
import dev.jackdaw.core.schema.KroNames;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.core.simpleschema.Imports;
import dev.jackdaw.core.status.StoredConditions;
import dev.jackdaw.kube.cache.Informer;
import dev.jackdaw.kube.rest.ApiException;
import dev.jackdaw.kube.rest.ApiServer;
import dev.jackdaw.kube.rest.ListOptions;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** The cluster's GraphRevisions, by definition. */
public final class Revisions {

  private static final String VERIFIED = "GraphVerified";

  /** How long after its revisions a definition may be restored. */
  private static final Duration RESTORE_TIME = Duration.ofHours(1);

  private final CachingClient stored;
  private final Clock clock;

  /** Starts watching, and tells {@code changed} the definition of each revision that changes. */
  public Revisions(ApiServer api, Clock clock, Consumer<String> changed) {
    var options =
        new Informer.Options(
            ManagedFields::without, object -> new Revision(object).definitionName());
    Informer.Listener listener =
        (before, after) ->
            Stream.of(before, after)
                .filter(Objects::nonNull)
                .forEach(object -> changed.accept(new Revision(object).definitionName()));
    this.stored = CachingClient.watching(api, KroKinds.REVISION, options, listener);
    this.clock = clock;
  }

  public Informer cache() {
    return stored.cache();
  }

  /** The definition's revisions, newest first, without those that are being deleted. */
  public List<Revision> of(String definition) {
    return all(definition).filter(revision -> !revision.metadata().isTerminating()).toList();
  }

  /** The highest number in use, which a terminating revision's name still holds. */
  public long highestNumber(String definition) {
    return all(definition).mapToLong(Revision::number).max().orElse(0);
  }

  /** Whether the cache has yet to see this revision. Only the server can tell that from deleted. */
  public boolean isMissingFromCache(String definition, long number) {
    // A list, which the cache already needs, so that no role has to grant a get.
    ListOptions named =
        ListOptions.all(KroKinds.REVISION).withField("metadata.name=" + nameOf(definition, number));
    return number > highestNumber(definition) && !stored.api().list(named).items().isEmpty();
  }

  /** Nothing needs cleaning up when a revision is deleted, so it may go at once. */
  public void releaseDeleted(String definition) {
    all(definition).forEach(this::releaseIfDeleted);
  }

  /**
   * The same for a definition that does not exist, though restored revisions wait a while for it.
   * Says how long the next of them has left.
   */
  public Optional<Duration> releaseOwnerless(String definition) {
    var waits = new ArrayList<Duration>();
    for (Revision revision : all(definition).toList()) {
      Instant created = Instant.parse(revision.metadata().creationTimestamp());
      Duration left = Duration.between(clock.instant(), created.plus(RESTORE_TIME));
      if (revision.isStranded("") && left.isPositive()) {
        waits.add(left);
      } else {
        releaseIfDeleted(revision);
      }
    }
    return waits.stream().min(Comparator.naturalOrder());
  }

  /**
   * As {@link #releaseDeleted}, but a restored revision that the garbage collector took is first
   * copied. The copy needs another name, and keeps the number.
   */
  public void replaceDeleted(ObjectNode definition) {
    Metadata owner = Metadata.of(definition);
    for (Revision revision : all(owner.name()).toList()) {
      if (needsCopy(revision, owner)) {
        ObjectNode copy = revision.object().deepCopy();
        ObjectNode metadata = copy.withObjectProperty("metadata").retain("labels", "annotations");
        metadata.put(
            "name", nameOf(owner.name(), revision.number()) + "-" + owner.uid().substring(0, 8));
        metadata.putArray("finalizers").add(KroNames.FINALIZER);
        metadata.putArray("ownerReferences").add(ownerReference(definition));
        stored.createStrict(copy);
      }
      releaseIfDeleted(revision);
    }
  }

  /** Whether {@link #of} lacks a revision that {@link #replaceDeleted} has yet to copy. */
  public boolean awaitsCopy(Metadata definition) {
    return all(definition.name()).anyMatch(revision -> needsCopy(revision, definition));
  }

  private boolean needsCopy(Revision revision, Metadata definition) {
    return revision.isStranded(definition.uid())
        && of(definition.name()).stream().noneMatch(other -> other.number() == revision.number());
  }

  public void patch(Revision revision, ObjectNode mergePatch) {
    stored.patch(revision.object(), mergePatch);
  }

  /** Adopts the revisions left by an earlier definition of the same name. */
  public void adopt(ObjectNode definition) {
    Metadata owner = Metadata.of(definition);
    for (Revision revision : of(owner.name())) {
      JsonNode owners = revision.metadata().json().path("ownerReferences");
      boolean owned =
          owners.valueStream().anyMatch(ref -> Json.text(ref.path("uid")).equals(owner.uid()));
      if (!owned || !Finalizer.isOn(revision.object())) {
        ObjectNode patch = Finalizer.adding(revision.object());
        ArrayNode kept = patch.withObjectProperty("metadata").putArray("ownerReferences");
        owners
            .valueStream()
            .filter(ref -> !ref.path("kind").equals(definition.path("kind")))
            .forEach(kept::add);
        kept.add(ownerReference(definition));
        stored.patch(revision.object(), patch);
      }
    }
  }

  /**
   * Stores the definition's spec, verbatim, as a new revision.
   *
   * @throws ApiException if the number is taken, among other causes
   */
  public void issue(ObjectNode definition, long number, Imports imports) {
    Metadata owner = Metadata.of(definition);
    ObjectNode revision =
        new ObjectRef(KroKinds.REVISION, "", nameOf(owner.name(), number)).named(Json.object());
    ObjectNode metadata = revision.withObjectProperty("metadata");
    metadata
        .putObject("labels")
        .put(KroNames.OWNED, "true")
        .put(KroNames.VERSION, KroNames.RELEASE)
        .put(KroNames.DEFINITION_NAME, owner.name())
        // kro does not set this one, but published guides list revisions by it.
        .put("internal." + KroNames.DEFINITION_NAME, owner.name())
        .put("kro.run/graph-revision-hash", SpecHash.of(definition.path("spec")));
    metadata.putArray("finalizers").add(KroNames.FINALIZER);
    metadata.putArray("ownerReferences").add(ownerReference(definition));
    imports.recordIn(metadata);
    revision
        .putObject("spec")
        .put("revision", number)
        .putObject("snapshot")
        .put("name", owner.name())
        .put("generation", owner.generation())
        .set("spec", definition.path("spec"));
    // Under an outdated CRD the snapshot would lose fields, and be issued again without end.
    stored.createStrict(revision);
  }

  /** Records on the revision how it compiled. */
  public void report(Revision revision, Compilation compilation) {
    ObjectNode status = Json.object();
    Condition verified =
        switch (compilation) {
          case Compilation.Accepted accepted -> {
            status.setAll(GraphStatus.of(accepted.graph(), revision.object().path("status")));
            yield Condition.met(VERIFIED, "Verified", "the revision compiles");
          }
          case Compilation.Rejected rejected ->
              Condition.unmet(
                  VERIFIED,
                  "InvalidGraph",
                  "the revision %s does not compile: %s"
                      .formatted(
                          revision.metadata().name(),
                          Messages.errors(rejected.errors(), revision.spec())));
        };
    var conditions = new StoredConditions(revision.object(), clock.instant());
    status.set("conditions", conditions.summarise(List.of(VERIFIED), List.of(verified), _ -> true));
    stored.writeStatus(revision.object(), status);
  }

  /**
   * Deletes all but the newest few and those in use, and says how many went. With none to keep, all
   * stay.
   */
  public int trim(String definition, int keep, Set<Long> inUse) {
    if (keep <= 0) {
      return 0;
    }
    List<Revision> old =
        of(definition).stream().skip(keep).filter(one -> !inUse.contains(one.number())).toList();
    old.forEach(revision -> stored.delete(revision.object()));
    Set<Long> trimmed = old.stream().map(Revision::number).collect(Collectors.toSet());
    all(definition)
        .filter(revision -> trimmed.contains(revision.number()))
        .forEach(this::releaseIfDeleted);
    return old.size();
  }

  /** Newest first, those that are being deleted included. */
  public Stream<Revision> all(String definition) {
    return stored.cache().indexed(definition).stream()
        .map(Revision::new)
        .sorted(Comparator.comparingLong(Revision::number).reversed());
  }

  private void releaseIfDeleted(Revision revision) {
    if (revision.metadata().isTerminating()) {
      stored.removeFinalizer(revision.object());
    }
  }

  private static String nameOf(String definition, long number) {
    return String.format(Locale.ROOT, "%s-r%05d", definition, number);
  }

  private static ObjectNode ownerReference(ObjectNode definition) {
    Metadata owner = Metadata.of(definition);
    ApiKind kind = ApiKind.of(definition);
    return Json.object()
        .put("apiVersion", kind.apiVersion())
        .put("kind", kind.kind())
        .put("name", owner.name())
        .put("uid", owner.uid())
        .put("controller", true);
  }
}
