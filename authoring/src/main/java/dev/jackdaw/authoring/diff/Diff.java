package dev.jackdaw.authoring.diff;

import dev.jackdaw.core.schema.GroupKind;
import dev.jackdaw.core.schema.ObjectRef;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/**
 * All that would happen.
 *
 * @param notes what the prediction rests on, each with the instances that it concerns
 * @param instances how many were compared
 * @param writes the requests that create or change an object, except for an XR
 */
public record Diff(
    List<Change> changes,
    Map<String, List<ObjectRef>> notes,
    int instances,
    List<ProposedWrite> writes) {
  /** Identical changes. */
  record Group(Change.What what, List<Change> changes) {
    List<ObjectRef> instances() {
      return changes.stream().flatMap(change -> change.instance().stream()).distinct().toList();
    }

    List<String> approvals() {
      return changes.stream().flatMap(change -> change.approval().stream()).distinct().toList();
    }
  }

  static Diff of(List<Change> ofDefinitions, List<ChangeLog> logs) {
    var notes = new LinkedHashMap<String, List<ObjectRef>>();
    for (ChangeLog log : logs) {
      log.notes.forEach(note -> notes.computeIfAbsent(note, _ -> new ArrayList<>()).add(log.owner));
    }
    var changes = new ArrayList<>(ofDefinitions);
    changes.addAll(withConflictsRefused(logs));
    int instances = (int) logs.stream().map(log -> log.owner).distinct().count();
    return new Diff(
        changes, notes, instances, logs.stream().flatMap(log -> log.writes.stream()).toList());
  }

  /** Only one instance or XR can have an object. Of two that want it at once, either may win. */
  private static List<Change> withConflictsRefused(List<ChangeLog> logs) {
    var owners = new HashMap<ObjectRef.Identity, ObjectRef>();
    for (ChangeLog log : logs) {
      log.children.stream()
          .filter(child -> child.before().isPresent() && child.after().isPresent())
          .forEach(child -> owners.putIfAbsent(child.ref().identity(), log.owner));
    }
    var changes = new ArrayList<Change>();
    for (ChangeLog log : logs) {
      for (Change change : log.changes) {
        ObjectRef owner = log.owner;
        if (change.what().action() == Action.CREATE || change.what().action() == Action.ADOPT) {
          owner = owners.computeIfAbsent(change.object().orElseThrow().identity(), _ -> log.owner);
        }
        changes.add(
            owner.equals(log.owner) ? change : change.as(Action.REFUSE, owner + " renders it too"));
      }
    }
    return changes;
  }

  /** Identical changes together, the gravest first. */
  List<Group> groups() {
    var grouped = new LinkedHashMap<Change.What, Group>();
    for (Change change : changes) {
      grouped
          .computeIfAbsent(change.what(), what -> new Group(what, new ArrayList<>()))
          .changes
          .add(change);
    }
    return grouped.values().stream()
        .sorted(Comparator.comparing(group -> group.what().action()))
        .toList();
  }

  public Diff and(Diff other) {
    var both = new LinkedHashMap<>(notes);
    both.putAll(other.notes);
    return new Diff(
        Stream.concat(changes.stream(), other.changes.stream()).toList(),
        both,
        instances + other.instances,
        Stream.concat(writes.stream(), other.writes.stream()).toList());
  }

  /**
   * Shows as released each Namespace that the controller would decline to delete.
   *
   * @param reasonToKeep gets the Namespace, and the objects that will not keep it even if they do
   *     now
   */
  public Diff keepingNamespaces(
      BiFunction<ObjectRef, Set<ObjectRef.Identity>, Optional<String>> reasonToKeep) {
    var ignored = new HashSet<ObjectRef.Identity>();
    changes.stream()
        .filter(Change::leavesNoOrphan)
        .forEach(change -> change.object().map(ObjectRef::identity).ifPresent(ignored::add));
    var revised = new ArrayList<Change>();
    for (Change change : changes) {
      Optional<ObjectRef> deleted =
          change.what().action() == Action.DELETE ? change.object() : Optional.empty();
      revised.add(
          deleted
              .filter(object -> object.identity().kind().equals(GroupKind.NAMESPACE))
              .flatMap(namespace -> reasonToKeep.apply(namespace, ignored))
              .map(reason -> change.as(Action.RELEASE, reason))
              .orElse(change));
    }
    return new Diff(revised, notes, instances, writes);
  }

  /** With notes that concern no instance in particular. */
  Diff noting(List<String> general) {
    var more = new LinkedHashMap<>(notes);
    general.forEach(note -> more.put(note, List.of()));
    return new Diff(changes, more, instances, writes);
  }

  Diff proposing(List<ProposedWrite> first) {
    return new Diff(
        changes, notes, instances, Stream.concat(first.stream(), writes.stream()).toList());
  }

  /** With the results of a dry run. Its notes come first, since a comment shows only a few. */
  public Diff withDryRun(List<Change> rejections, List<String> remarks) {
    return Diff.of(rejections, List.of()).noting(remarks).and(this);
  }

  /** Whether any change has one of these actions, as {@link Action#id} spells them. */
  public boolean hasAny(Set<String> actions) {
    return changes.stream().anyMatch(change -> actions.contains(change.what().action().id()));
  }

  public boolean isEmpty() {
    return changes.isEmpty();
  }
}
