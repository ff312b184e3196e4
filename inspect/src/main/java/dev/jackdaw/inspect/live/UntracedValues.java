package dev.jackdaw.inspect.live;

import dev.jackdaw.core.document.FieldPath;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.graph.Node;
import dev.jackdaw.core.plan.ManagedChild;
import dev.jackdaw.core.plan.Plan;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.core.simulate.ChildWrite;
import dev.jackdaw.core.simulate.Simulation;
import dev.jackdaw.crossplane.model.Xr;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * The values in an instance that its graph does not account for. An earlier revision or a
 * composition function may have taken them from a Secret.
 */
final class UntracedValues {
  private static final FieldPath STATUS = FieldPath.of("status");

  private final Set<String> resources = new HashSet<>();
  private final Set<String> withUntracedStatus = new HashSet<>();
  private final List<FieldPath> status = new ArrayList<>();

  /** Whether a composition function wrote the object. */
  static boolean isComposed(JsonNode object) {
    return Metadata.of(object).annotations().has(Xr.KEY);
  }

  /** The objects whose content a reconcile would leave as it is. */
  static Set<ObjectRef.Identity> upToDateIn(Simulation withWrites) {
    return withWrites.writes().stream()
        .filter(
            write ->
                write.kind() instanceof ChildWrite.Kind.None
                    || write.kind() instanceof ChildWrite.Kind.Relabel)
        .map(write -> write.step().ref().identity())
        .collect(Collectors.toSet());
  }

  /** Whether the resource refers to an object that a composition function wrote. */
  static boolean readsComposed(Node node, Plan plan) {
    return node.form().isExternal() && observed(node, plan).anyMatch(UntracedValues::isComposed);
  }

  /** Resources must be given in dependency order. */
  void check(Node node, Plan plan, List<ManagedChild> own, Predicate<ObjectRef.Identity> isTraced) {
    if (node.dependencies().stream().anyMatch(this::reaches)
        || own.stream().anyMatch(child -> !isTraced.test(child.ref().identity()))
        || readsComposed(node, plan)) {
      resources.add(node.id());
    }
  }

  /** For a resource whose objects may be XRs, or instances with such values of their own. */
  void checkStatusOf(Node node, Plan plan, Predicate<JsonNode> reportsUntraced) {
    if (!node.isDef() && observed(node, plan).anyMatch(reportsUntraced)) {
      withUntracedStatus.add(node.id());
    }
  }

  /** Call it after every resource has been checked. */
  void checkStatus(JsonNode instance, Simulation simulation) {
    Plan plan = simulation.plan();
    Predicate<String> isDoubtful =
        id -> reaches(id) || (plan.node(id).isPresent() && !plan.observed().containsKey(id));
    plan.graph().status().computedFields().stream()
        .filter(field -> field.expression().references().stream().anyMatch(isDoubtful))
        .map(field -> STATUS.resolve(field.path()))
        .filter(place -> !place.in(instance).isMissingNode())
        .forEach(status::add);
    JsonNode expected = simulation.status(simulation.children()).json();
    STATUS
        .in(instance)
        .forEachEntry(
            (key, value) -> {
              if (!Set.of("conditions", "state").contains(key)
                  && !value.equals(expected.path(key))
                  && !value.toString().equals(expected.path(key).toString())) {
                status.add(STATUS.key(key));
              }
            });
  }

  /** Whether any field of the resource's objects may hold such a value. */
  boolean fills(String resource) {
    return resources.contains(resource);
  }

  /** Whether reading the resource may give such a value. */
  boolean reaches(String resource) {
    return fills(resource) || withUntracedStatus.contains(resource);
  }

  boolean isEmpty() {
    return resources.isEmpty() && withUntracedStatus.isEmpty();
  }

  List<FieldPath> inStatus() {
    return status;
  }

  private static Stream<JsonNode> observed(Node node, Plan plan) {
    return Stream.ofNullable(plan.observed().get(node.id()))
        .flatMap(value -> value.isArray() ? value.valueStream() : Stream.of(value));
  }
}
