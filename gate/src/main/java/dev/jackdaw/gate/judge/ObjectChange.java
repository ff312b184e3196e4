package dev.jackdaw.gate.judge;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import dev.jackdaw.authoring.workspace.Inputs;
import dev.jackdaw.authoring.workspace.Instance;
import dev.jackdaw.authoring.workspace.Workspace;
import dev.jackdaw.core.document.Document;
import dev.jackdaw.core.schema.ApiKind;
import dev.jackdaw.core.schema.KindSchema;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.core.schema.ResourceType;
import dev.jackdaw.gate.judge.InstanceFootprint.Part;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * An object of any kind that a change adds, edits or removes, or whose children it changes.
 *
 * @param isSchema whether it defines or composes a kind
 * @param before its footprint, which is empty if it is new
 * @param after empty if it is deleted
 */
record ObjectChange(
    ObjectRef ref, boolean isSchema, boolean isInstance, List<Part> before, List<Part> after) {

  private record Written(
      ObjectRef ref, Document document, boolean isInstance, Supplier<List<Part>> footprint) {}

  static List<ObjectChange> in(ChangeSet changeSet) {
    Map<ObjectRef.Identity, List<Written>> newer =
        objects(changeSet.files().newer(), changeSet.newer(), changeSet);
    Map<ObjectRef.Identity, List<Written>> older =
        changeSet
            .files()
            .older()
            .flatMap(files -> changeSet.older().map(loaded -> objects(files, loaded, changeSet)))
            .orElse(Map.of());
    boolean haveSameDefinitions =
        changeSet.older().map(ObjectChange::specs).equals(Optional.of(specs(changeSet.newer())));
    var identities = new LinkedHashSet<>(newer.keySet());
    identities.addAll(older.keySet());
    var changes = new ArrayList<ObjectChange>();
    for (ObjectRef.Identity identity : identities) {
      List<Written> was = older.getOrDefault(identity, List.of());
      List<Written> is = newer.getOrDefault(identity, List.of());
      if (haveSameDefinitions && roots(was).equals(roots(is))) {
        continue;
      }
      Written any = (is.isEmpty() ? was : is).getFirst();
      var change =
          new ObjectChange(
              any.ref(), Inputs.isSchema(any.document()), any.isInstance(), parts(was), parts(is));
      if (!change.before().equals(change.after())) {
        changes.add(change);
      }
    }
    return changes;
  }

  boolean isDeletion() {
    return after.isEmpty();
  }

  /** The parts that may hold data, and that the change does not keep. */
  List<Part> lost() {
    return before.stream()
        .filter(old -> old.holdsData() && !isReleased(old))
        .filter(old -> after.stream().noneMatch(kept -> kept.address().isSameAs(old.address())))
        .toList();
  }

  /** The parts that stay, but whose new spec may delete children that the gate cannot see. */
  List<Part> editedUnseen() {
    return before.stream()
        .filter(Part::isOpaque)
        .filter(old -> partsAt(old.ref().identity()).anyMatch(next -> !next.asksForTheSameAs(old)))
        .toList();
  }

  /** An {@code Orphan} instance that stays is still updated, and then prunes its own children. */
  private boolean isReleased(Part old) {
    return old.orphan()
        .filter(
            orphan -> orphan.equals(old.ref().identity()) || partsAt(orphan).findAny().isEmpty())
        .isPresent();
  }

  private Stream<Part> partsAt(ObjectRef.Identity identity) {
    return after.stream().filter(part -> part.ref().identity().equals(identity));
  }

  /** The files may hold an object twice, and either copy may be the one that is applied. */
  private static Map<ObjectRef.Identity, List<Written>> objects(
      Inputs files, Workspace workspace, ChangeSet changeSet) {
    var footprint = new InstanceFootprint(workspace, changeSet);
    var instances = new HashMap<Document, Instance>();
    workspace
        .instancesAndGraphs()
        .forEach(instance -> instances.put(instance.document(), instance));
    var objects = new ArrayList<Written>();
    for (Document document : files.documents()) {
      JsonNode object = document.root();
      if (ApiKind.of(object).kind().isEmpty() || !object.has("metadata")) {
        continue;
      }
      ObjectRef ref = refOf(document, workspace, changeSet.namespace());
      Optional<Instance> instance = Optional.ofNullable(instances.get(document));
      Supplier<List<Part>> parts =
          () ->
              instance
                  .filter(one -> one.problems().isEmpty())
                  .flatMap(one -> one.definition().api().map(api -> footprint.of(api, one)))
                  .orElseGet(() -> footprint.ofManifest(ref, object, instance.isPresent()));
      objects.add(new Written(ref, document, instance.isPresent(), parts));
    }
    return objects.stream()
        .collect(groupingBy(one -> one.ref().identity(), LinkedHashMap::new, toList()));
  }

  /** A kind with no schema is taken to be namespaced, as most are. */
  private static ObjectRef refOf(Document document, Workspace workspace, String byDefault) {
    ApiKind kind = ApiKind.of(document.root());
    ResourceType type =
        workspace
            .kinds()
            .find(kind)
            .map(KindSchema::type)
            .orElse(new ResourceType(kind, "", !Inputs.isSchema(document)));
    ObjectRef ref = ObjectRef.of(type, document.root());
    return type.namespaced() && ref.namespace().isEmpty()
        ? new ObjectRef(type, byDefault, ref.name())
        : ref;
  }

  private static List<JsonNode> specs(Workspace workspace) {
    return workspace.apis().stream().map(api -> api.definition().path("spec")).toList();
  }

  private static List<JsonNode> roots(List<Written> copies) {
    return copies.stream().map(copy -> copy.document().root()).toList();
  }

  private static List<Part> parts(List<Written> copies) {
    return copies.stream().flatMap(copy -> copy.footprint().get().stream()).toList();
  }
}
