package dev.jackdaw.core.plan;

import com.google.common.primitives.Ints;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.graph.Node;
import dev.jackdaw.core.schema.ObjectRef;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** A child that no resource renders, and what stands in the way of removing it. */
public record UnwantedChild(ManagedChild child, Standing standing) {
  /** How soon it can go. */
  public enum Standing {
    /** A resource that waits or fails may turn out to want it. */
    UNDECIDED,
    /** What its resource renders in its place is not ready, or could not be made. */
    SUPERSEDED,
    /** An object that stays for now may still point at it. */
    IN_USE,
    FREE
  }

  public static List<UnwantedChild> among(List<ManagedChild> children, Plan plan) {
    List<ManagedChild> unwanted =
        children.stream().filter(child -> !plan.wanted().contains(child.ref().identity())).toList();
    if (unwanted.isEmpty()) {
      return List.of();
    }
    List<ManagedChild> superseded =
        unwanted.stream().filter(child -> awaitsSuccessor(child, plan)).toList();
    Set<String> inUse = resourcesStillInUse(children, superseded, plan);
    Set<ObjectRef> awaiting =
        superseded.stream().map(ManagedChild::ref).collect(Collectors.toSet());
    List<Candidate> candidates = Candidate.in(plan, _ -> true);
    var found = new ArrayList<UnwantedChild>();
    for (ManagedChild child : unwanted) {
      Standing standing;
      if (!plan.hasKnownNames(child.nodeId())
          || candidates.stream().anyMatch(candidate -> candidate.mayBe(child.ref().identity()))) {
        standing = Standing.UNDECIDED;
      } else if (awaiting.contains(child.ref())) {
        standing = Standing.SUPERSEDED;
      } else {
        standing = inUse.contains(child.nodeId()) ? Standing.IN_USE : Standing.FREE;
      }
      found.add(new UnwantedChild(child, standing));
    }
    return List.copyOf(found);
  }

  /** An item that was only dropped from a collection has no successor to wait for. */
  private static boolean awaitsSuccessor(ManagedChild child, Plan plan) {
    Optional<Node> node = plan.node(child.nodeId()).filter(found -> found.form().isWritten());
    Metadata old = child.metadata();
    if (node.isEmpty()
        || old.isTerminating()
        || !plan.hasKnownNames(child.nodeId())
        || plan.outcome(child.nodeId()).isDone()) {
      return false;
    }
    if (!node.get().form().isList() || !plan.isDecided(child.nodeId())) {
      return true;
    }
    JsonNode items = plan.observed().getOrDefault(child.nodeId(), Json.array());
    Integer sizeThen = Ints.tryParse(old.label(ManagedChild.COLLECTION_SIZE));
    return sizeThen == null
        || items.size() >= sizeThen
        || items
            .valueStream()
            .map(item -> Metadata.of(item).creationTimestamp())
            .anyMatch(created -> created.compareTo(old.creationTimestamp()) > 0);
  }

  /**
   * An object that has not been applied again may still refer to the old objects of its
   * dependencies, which may refer to the old objects of theirs, to any depth.
   */
  private static Set<String> resourcesStillInUse(
      List<ManagedChild> children, List<ManagedChild> superseded, Plan plan) {
    Set<String> behind =
        Stream.concat(
                children.stream().filter(child -> !plan.isDecided(child.nodeId())),
                superseded.stream())
            .map(ManagedChild::nodeId)
            .collect(Collectors.toSet());
    var inUse = new HashSet<String>();
    for (Node node : plan.graph().nodes().reversed()) {
      if (behind.contains(node.id()) || inUse.contains(node.id())) {
        inUse.addAll(node.dependencies());
      }
    }
    return inUse;
  }
}
