package dev.jackdaw.crossplane.pipeline;

import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.plan.ManagedChild;
import dev.jackdaw.core.prune.Holds;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.core.schema.ResourceType;
import dev.jackdaw.crossplane.model.Composition;
import dev.jackdaw.crossplane.model.Xr;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import tools.jackson.databind.node.ObjectNode;

/**
 * Decides what an XR's functions observe, and runs them. It writes nothing, so the controller and
 * {@code diff} both use it.
 */
public final class PipelineRunner {
  /** Each run can reveal one more kind of resource that the XR's references had lost. */
  private static final int MOST_RUNS = 6;

  private final Composition revision;
  private final Xr xr;
  private final PipelineReads reads;
  private final PipelineEnvironment environment;
  private final PipelineResult result;
  private List<ManagedChild> members;
  private Map<String, ObjectNode> observed = Map.of();

  /** Finds resources that the XR has composed, but that are missing from its references. */
  public interface Finder {
    Finder NONE = (known, _) -> known;

    /** The known resources, and any others of the kinds that are wanted. */
    List<ManagedChild> withUnreferenced(List<ManagedChild> known, List<ResourceType> wanted);
  }

  /** Runs the pipeline. {@code referenced} are the resources that the XR's references name. */
  public PipelineRunner(
      Composition revision,
      Xr xr,
      List<ManagedChild> referenced,
      Finder finder,
      PipelineEnvironment cluster) {
    this.revision = revision;
    this.xr = xr;
    members = referenced;
    reads = new PipelineReads(cluster.objects());
    environment =
        new PipelineEnvironment(cluster.functions(), reads, cluster.kinds(), cluster.types());
    result = observeAndRun(finder);
    result
        .desired()
        .ifPresent(
            desired ->
                reads.note(desired.resources().values().stream().map(Composed::manifest).toList()));
  }

  /** With the values of Secrets masked in its messages. */
  public PipelineResult result() {
    return reads.masked(result);
  }

  /** All of the XR's existing resources. */
  public List<ManagedChild> members() {
    return members;
  }

  /** The resources that the functions saw, by key. */
  public Map<String, ObjectNode> observed() {
    return observed;
  }

  /** Those that the functions saw or made. Their values may be in any resource, in any form. */
  public List<ObjectNode> secrets() {
    return reads.secrets();
  }

  /** Runs the pipeline for another spec of the XR, with everything else the same. */
  public PipelineResult rerun(Xr spec) {
    reads.note(observed.values());
    return Pipeline.run(revision, spec, observed, Json.object(), environment);
  }

  /** Runs again for as long as the answer shows that the functions should have seen more. */
  private PipelineResult observeAndRun(Finder finder) {
    Optional<ManagedChild> keyless =
        members.stream().filter(member -> member.nodeId().isEmpty()).findFirst();
    if (keyless.isPresent()) {
      return PipelineResult.failed(
          "%s has lost its annotation %s".formatted(keyless.get().ref(), Xr.KEY));
    }
    observed = byKey(Map.of());
    for (int runs = 1; ; runs++) {
      PipelineResult run = rerun(xr);
      if (!(run.verdict() instanceof PipelineResult.Desired desired)) {
        return run;
      }
      // In the controller this also starts the watches, which may fail, before anything is deleted.
      members =
          finder.withUnreferenced(
              members, desired.refs().stream().map(ObjectRef::type).distinct().toList());
      Map<String, ObjectNode> fuller = byKey(desired.resources());
      if (fuller.equals(observed) || runs == MOST_RUNS) {
        return run;
      }
      observed = fuller;
    }
  }

  /** A held object shares its key with any of another kind that has taken its place. */
  private Map<String, ObjectNode> byKey(Map<String, Composed> wanted) {
    Set<ObjectRef.Identity> held =
        Holds.on(xr.metadata()).listed().stream()
            .map(hold -> hold.object().identity())
            .collect(toSet());
    return members.stream()
        .sorted(
            Comparator.comparing((ManagedChild member) -> !isOfWantedKind(member, wanted))
                .thenComparing(member -> held.contains(member.ref().identity())))
        .collect(
            toMap(ManagedChild::nodeId, ManagedChild::object, (first, _) -> first, TreeMap::new));
  }

  private static boolean isOfWantedKind(ManagedChild member, Map<String, Composed> wanted) {
    Composed composed = wanted.get(member.nodeId());
    return composed != null
        && composed.ref().identity().kind().equals(member.ref().identity().kind());
  }
}
