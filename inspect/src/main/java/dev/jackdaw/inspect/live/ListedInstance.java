package dev.jackdaw.inspect.live;

import com.google.common.math.IntMath;
import dev.jackdaw.authoring.report.Words;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.graph.RevisionAnnotations;
import dev.jackdaw.core.plan.Condition;
import dev.jackdaw.core.plan.Readiness;
import dev.jackdaw.core.prune.Holds;
import dev.jackdaw.core.schema.KroKinds;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.core.schema.ResourceType;
import dev.jackdaw.crossplane.model.Xr;
import dev.jackdaw.inspect.live.TreeRow.State;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.node.ObjectNode;

/**
 * What a list says of an instance, a Graph or an XR, going by that object alone.
 *
 * @param why names what keeps it from being ready. It quotes no message, because only the
 *     instance's Secrets would tell what to redact in one
 * @param revision present if the controller has recorded which revision it runs
 */
public record ListedInstance(
    ObjectRef ref,
    State state,
    String why,
    Optional<Long> revision,
    boolean isPinned,
    String created,
    Holds holds) {
  private static final int NAMES_SHOWN = 3;

  /** For an instance of a definition, or a Graph. */
  public static ListedInstance ofInstance(ResourceType type, ObjectNode instance) {
    var reported = new ReportedStatus(instance, Json.object());
    if (Metadata.of(instance).isTerminating()) {
      return of(type, instance, State.DELETING, "");
    }
    return of(type, instance, reported.state(), whyNotReady(reported));
  }

  public static ListedInstance ofXr(ResourceType type, ObjectNode xr) {
    State state = XrTree.stateOf(new Xr(xr));
    return of(type, xr, state, state == State.READY ? "" : unmetIn(xr));
  }

  /** For a kind whose definition the user cannot see. Empty if the object seems to have none. */
  public static Optional<ListedInstance> ofUnknownKind(ResourceType type, ObjectNode object) {
    if (LiveDefinitions.hasInventory(ObjectRef.of(type, object), object)
        || type.kind().group().equals(KroKinds.GRAPH.kind().group())) {
      return Optional.of(ofInstance(type, object));
    }
    return new Xr(object).machinery().isObject()
        ? Optional.of(ofXr(type, object))
        : Optional.empty();
  }

  /** Removes the large parts that a listing does not read, for a cache. */
  public static ObjectNode trim(ObjectNode object) {
    object.withObjectProperty("metadata").remove("managedFields");
    if (Metadata.of(object).annotations() instanceof ObjectNode annotations) {
      annotations.remove(LiveCluster.LAST_APPLIED);
    }
    if (object.path("spec") instanceof ObjectNode spec) {
      spec.retain("crossplane");
    }
    return object;
  }

  /** How many of its objects wait for approval. */
  public int held() {
    return IntMath.saturatedAdd(holds.pending().size(), holds.unlisted());
  }

  private static ListedInstance of(ResourceType type, ObjectNode object, State state, String why) {
    Metadata metadata = Metadata.of(object);
    return new ListedInstance(
        ObjectRef.of(type, object),
        state,
        why,
        RevisionAnnotations.read(metadata, RevisionAnnotations.RUNNING),
        RevisionAnnotations.isPinned(metadata),
        metadata.creationTimestamp(),
        metadata.isTerminating() ? Holds.NONE : Holds.on(metadata));
  }

  private static String whyNotReady(ReportedStatus reported) {
    Readiness readiness = ReportedStatus.readinessOf(reported.instance());
    if (readiness instanceof Readiness.Ready || readiness instanceof Readiness.Unreported) {
      return readiness.whyNot().orElse("");
    }
    var ids = new EnumMap<State, List<String>>(State.class);
    reported
        .verdicts()
        .forEach((id, one) -> ids.computeIfAbsent(one.state(), _ -> new ArrayList<>()).add(id));
    if (ids.containsKey(State.FAILED)) {
      return Words.some(ids.get(State.FAILED), NAMES_SHOWN) + " failed";
    }
    return ids.containsKey(State.WAITING)
        ? "waiting for " + Words.some(ids.get(State.WAITING), NAMES_SHOWN)
        : unmetIn(reported.instance());
  }

  private static String unmetIn(ObjectNode object) {
    List<String> unmet =
        Condition.on(object)
            .filter(Condition::isUnmet)
            .map(condition -> condition.type() + " is " + condition.status())
            .toList();
    return unmet.isEmpty() ? "" : Words.some(unmet, NAMES_SHOWN);
  }
}
