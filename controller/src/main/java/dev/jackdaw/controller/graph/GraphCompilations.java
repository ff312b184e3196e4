package dev.jackdaw.controller.graph;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.Scheduler;
import dev.jackdaw.controller.definition.ClusterCatalog;
import dev.jackdaw.controller.memory.MemoryUse;
import dev.jackdaw.core.child.Digest;
import dev.jackdaw.core.definition.Compiler;
import dev.jackdaw.core.definition.GraphCompilation;
import dev.jackdaw.core.definition.GraphCompiler;
import dev.jackdaw.core.diagnostic.Code;
import dev.jackdaw.core.document.Footprint;
import dev.jackdaw.core.schema.ApiKind;
import dev.jackdaw.core.schema.Catalog;
import dev.jackdaw.core.schema.GroupKind;
import dev.jackdaw.core.schema.KindSchema;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * Compiles Graphs. A Graph keeps nothing compiled of its own: a small cache serves those that are
 * busy, and any other is compiled again when it wakes, from schemas that all Graphs share.
 */
final class GraphCompilations implements Catalog {
  /** The footprint of the specs whose compilations are kept. */
  private static final int CAPACITY = 4 << 20;

  private static final Duration IDLE = Duration.ofSeconds(30);

  private final ClusterCatalog cluster;
  private final Compiler.Options options;
  private final Map<ApiKind, StampedSchema> schemas = new ConcurrentHashMap<>();
  private final Cache<Digest, Compiled> recent =
      Caffeine.newBuilder()
          .maximumWeight(CAPACITY)
          .weigher((Digest _, Compiled compiled) -> compiled.weight())
          .expireAfterAccess(IDLE)
          .scheduler(Scheduler.systemScheduler())
          .build();

  private record StampedSchema(String stamp, KindSchema schema) {}

  private record Compiled(
      Map<GroupKind, String> stamps, GraphCompilation compilation, int weight) {}

  GraphCompilations(ClusterCatalog cluster, Compiler.Options options) {
    this.cluster = cluster;
    this.options = options;
  }

  /**
   * {@code uses} is told of each kind before it is looked at, so that no change of a CRD is missed.
   */
  GraphCompilation of(JsonNode graph, Consumer<GroupKind> uses, MemoryUse memory) {
    Digest spec = Digest.of(graph.path("spec"));
    Compiled known = recent.getIfPresent(spec);
    if (known != null && stampsOf(known.stamps().keySet().stream(), uses).equals(known.stamps())) {
      return known.compilation();
    }
    long footprint = Footprint.of(graph.path("spec"));
    memory.take(footprint);
    Map<GroupKind, String> stamps =
        stampsOf(GraphCompiler.kindsUsedBy(graph).stream().map(ApiKind::groupKind), uses);
    GraphCompilation compilation = new GraphCompiler(this, options).compile(graph);
    if (!lacksSchema(compilation)) {
      // However large a Graph is, a few like it must fit, or each would be compiled at every event.
      recent.put(spec, new Compiled(stamps, compilation, Math.clamp(footprint, 1, CAPACITY / 4)));
    }
    return compilation;
  }

  /** That is worth trying again unprompted, since an aggregated API arrives with no CRD. */
  static boolean lacksSchema(GraphCompilation compilation) {
    return compilation instanceof GraphCompilation.Rejected rejected
        && rejected.errors().stream().anyMatch(error -> error.code() == Code.SCHEMA_NOT_FOUND);
  }

  private Map<GroupKind, String> stampsOf(Stream<GroupKind> kinds, Consumer<GroupKind> uses) {
    var stamps = new HashMap<GroupKind, String>();
    kinds.forEach(
        kind -> {
          uses.accept(kind);
          stamps.put(kind, cluster.stamp(kind));
        });
    return stamps;
  }

  @Override
  public Optional<KindSchema> find(ApiKind kind) {
    String stamp = cluster.stamp(kind.groupKind());
    StampedSchema known = schemas.get(kind);
    if (known != null && known.stamp().equals(stamp)) {
      return Optional.of(known.schema());
    }
    schemas.remove(kind);
    boolean isSettled = !cluster.mayBeStale(kind.groupKind());
    Optional<KindSchema> found = cluster.find(kind);
    found
        .filter(_ -> isSettled)
        .ifPresent(schema -> schemas.put(kind, new StampedSchema(stamp, schema)));
    return found;
  }

  @Override
  public List<ApiKind> kinds() {
    return cluster.kinds();
  }
}
