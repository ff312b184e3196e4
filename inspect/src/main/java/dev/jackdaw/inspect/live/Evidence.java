package dev.jackdaw.inspect.live;

import dev.jackdaw.authoring.workspace.Api;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.graph.Node;
import dev.jackdaw.core.plan.ManagedChild;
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
 * @param clean the owners that have had nothing to do with a Secret in any revision
 * @param cleanChildren the objects that those owners have written
 * @param quoting the owners whose conditions and Events may quote a value that is redacted
 */
record Evidence(
    Map<ObjectRef.Identity, ObjectNode> objects,
    Map<ObjectRef.Identity, Owner> owners,
    Map<ObjectRef.Identity, Planned> plans,
    Set<ObjectRef.Identity> xrs,
    Set<ObjectRef.Identity> clean,
    Set<ObjectRef.Identity> cleanChildren,
    Set<ObjectRef.Identity> quoting) {

  record Owner(List<String> pruneArguments, boolean isFedSecret) {}

  record Planned(Api api, Plan plan, UntracedValues untraced) {}

  Evidence() {
    this(
        new HashMap<>(),
        new HashMap<>(),
        new HashMap<>(),
        new HashSet<>(),
        new HashSet<>(),
        new HashSet<>(),
        new HashSet<>());
  }

  /** Whether the object is an owner whose status may hold a value that cannot be traced. */
  boolean reportsUntraced(ObjectRef.Identity object) {
    Planned planned = plans.get(object);
    return xrs.contains(object) || (planned != null && !planned.untraced().inStatus().isEmpty());
  }

  /** An object with another UID in its label was written before a restore, by an unknown spec. */
  void addClean(ObjectRef owner, ObjectNode instance, List<ManagedChild> members) {
    clean.add(owner.identity());
    String uid = Metadata.of(instance).uid();
    members.stream()
        .filter(member -> member.metadata().label(ManagedChild.INSTANCE_ID).equals(uid))
        .forEach(member -> cleanChildren.add(member.ref().identity()));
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
