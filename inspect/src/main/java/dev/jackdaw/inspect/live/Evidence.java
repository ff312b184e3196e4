package dev.jackdaw.inspect.live;

import dev.jackdaw.authoring.workspace.Api;
import dev.jackdaw.core.graph.Node;
import dev.jackdaw.core.plan.Plan;
import dev.jackdaw.core.schema.ObjectRef;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * What an explanation has read and computed, at any depth of its tree. Nothing in it is redacted.
 *
 * @param owners the instances, Graphs and XRs
 * @param plans for each owner that could be planned
 */
record Evidence(
    Map<ObjectRef.Identity, ObjectNode> objects,
    Map<ObjectRef.Identity, Owner> owners,
    Map<ObjectRef.Identity, Planned> plans,
    Set<ObjectRef.Identity> xrs) {

  record Owner(List<String> pruneArguments, boolean isFedSecret) {}

  record Planned(Api api, Plan plan, UntracedValues untraced) {}

  Evidence() {
    this(new HashMap<>(), new HashMap<>(), new HashMap<>(), new HashSet<>());
  }

  /** Whether the object is an owner whose status may hold a value that cannot be traced. */
  boolean reportsUntraced(ObjectRef.Identity object) {
    Planned planned = plans.get(object);
    return xrs.contains(object) || (planned != null && !planned.untraced().inStatus().isEmpty());
  }

  /** The plan alone has read the references. */
  void planned(ObjectRef owner, Api api, Plan plan, UntracedValues untraced) {
    plans.put(owner.identity(), new Planned(api, plan, untraced));
    for (Node node : plan.graph().nodes()) {
      JsonNode value = node.form().isExternal() ? plan.observed().get(node.id()) : null;
      if (value == null) {
        continue;
      }
      for (JsonNode item : value.isArray() ? value : List.of(value)) {
        if (item instanceof ObjectNode object) {
          objects.putIfAbsent(node.refOf(object).identity(), object);
        }
      }
    }
  }
}
