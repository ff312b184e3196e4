package dev.jackdaw.inspect.live;

import static java.util.stream.Collectors.joining;

import dev.jackdaw.core.diagnostic.Spelling;
import dev.jackdaw.core.plan.Limits;
import dev.jackdaw.core.schema.GroupKind;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.core.schema.ResourceType;
import dev.jackdaw.inspect.Refusal;
import dev.jackdaw.kube.discovery.Discovery;
import dev.jackdaw.kube.rest.ApiServer;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.node.ObjectNode;

/** An instance or an XR that a user has named as they would to kubectl. It need not exist. */
public final class LiveInstance {
  /** Compiling is expensive, and definitions seldom change. */
  private static final int READS_PER_COMPILATION = 10;

  private final ObjectRef ref;
  private LiveDefinitions definitions;
  private int reads;

  /** Throws a {@link Refusal} unless exactly one kind is called {@code kind}. */
  public LiveInstance(ApiServer server, String kind, String namespace, String name) {
    definitions = LiveDefinitions.asFarAsAllowed(server, new Discovery(server));
    List<ResourceType> types = definitions.named(kind);
    if (types.isEmpty()) {
      types = definitions.namedOutOfSight(kind);
    }
    if (types.size() > 1) {
      throw new Refusal(
          "`%s` could be %s"
              .formatted(
                  kind, types.stream().map(ResourceType::resource).collect(joining(" or "))));
    }
    if (types.isEmpty()) {
      throw unknownKind(kind);
    }
    ref = new ObjectRef(types.getFirst(), types.getFirst().namespaced() ? namespace : "", name);
  }

  private Refusal unknownKind(String kind) {
    boolean isListed = definitions.refusal().isEmpty();
    List<String> known =
        isListed
            ? definitions.kinds().stream().map(GroupKind::kind).toList()
            : definitions.discovery.customKinds().stream()
                .map(one -> one.type().kind().kind())
                .toList();
    return new Refusal(
        "%s kind `%s`%s"
            .formatted(
                isListed
                    ? "no definition in the cluster makes the"
                    : "the cluster serves no custom",
                kind,
                Spelling.hint(kind, known).map("; "::concat).orElse("")));
  }

  public ObjectRef ref() {
    return ref;
  }

  /** Empty for an XR. Fails if the user may not list definitions. */
  public Optional<ObjectNode> definition() {
    if (definitions.refusal().isPresent()) {
      throw definitions.refusal().get();
    }
    return definitions.definitionOf(ref.identity().kind());
  }

  /** Reads it afresh. Empty if it does not exist. */
  public Optional<TreeRow> explain(Limits limits) {
    return read().map(instance -> new Explanation(definitions, limits).tree(ref, instance));
  }

  /** As {@link #explain}, with the graph and the objects behind the tree. */
  public Optional<InstanceReport> report(Limits limits) {
    while (true) {
      Optional<ObjectNode> instance = read();
      var history = new SecretHistory(definitions);
      Optional<InstanceReport> report =
          instance.map(found -> new Explanation(definitions, limits, history).report(ref, found));
      // It is asked last, since an object may have been written while the others were read.
      if (!history.isOutdated()) {
        return report;
      }
      rereadDefinitions();
    }
  }

  /** For a caller that knows of a change to a definition. */
  public void rereadDefinitions() {
    definitions = LiveDefinitions.asFarAsAllowed(definitions.server, definitions.discovery);
  }

  private Optional<ObjectNode> read() {
    if (++reads % READS_PER_COMPILATION == 0) {
      rereadDefinitions();
    }
    return definitions.server.get(ref);
  }

  /** Has the resource's failed, completed or lost objects created again, and returns them. */
  public List<Retry.Target> retry(String resourceId, Limits limits) {
    if (definition().isEmpty()) {
      throw new Refusal(
          (definitions.isGraph(ref) ? "a Graph" : "an XR") + " has no resources to retry");
    }
    ObjectNode instance = definitions.server.get(ref).orElseThrow(this::notFound);
    return new Retry(definitions, ref, instance).run(resourceId, limits);
  }

  public Refusal notFound() {
    return new Refusal("there is no " + ref);
  }
}
