package dev.jackdaw.controller.migration;

import dev.jackdaw.core.conversion.Converter;
import dev.jackdaw.core.crd.CrdVersions;
import dev.jackdaw.core.crd.StoredCrd;
import dev.jackdaw.core.plan.Condition;
import dev.jackdaw.kube.rest.ApiServer;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs a migration for each kind whose CRD lists a previous version in {@code storedVersions}, and
 * then removes the version from that list. Only the leader uses it.
 */
public final class Migrations implements AutoCloseable {
  public static final String CONDITION = "StorageMigrated";

  private static final Logger LOG = LoggerFactory.getLogger(Migrations.class);

  private final ApiServer api;
  private final Map<String, Running> byDefinition = new ConcurrentHashMap<>();
  private volatile boolean closed;

  /** A round proves nothing about a version that clients could still write when it began. */
  private record Goal(String crdUid, String hub, List<String> served, List<String> stored) {
    static Goal of(StoredCrd crd) {
      CrdVersions versions = crd.versions();
      return new Goal(
          crd.metadata().uid(),
          versions.hub(),
          versions.previous().stream().filter(versions::isServed).toList(),
          versions.declared().stream().filter(versions::isStored).toList());
    }
  }

  private record Running(Goal goal, Migration migration) {}

  public Migrations(ApiServer api) {
    this.api = api;
  }

  /**
   * The condition of a definition whose kind has several versions.
   *
   * @param trim removes these versions from the CRD's {@code storedVersions}
   */
  public Condition step(
      String definition,
      StoredCrd crd,
      Converter converter,
      Consumer<List<String>> trim,
      Runnable wake) {
    Goal goal = Goal.of(crd);
    if (goal.stored().isEmpty()) {
      forget(definition);
      return migrated(goal);
    }
    Running running = byDefinition.get(definition);
    if (running == null
        || !running.goal().equals(goal)
        || !running.migration().converter().equals(converter)) {
      forget(definition);
      running = new Running(goal, new Migration(api, crd.servedType(), converter, wake));
      byDefinition.put(definition, running);
      running.migration().start();
      if (closed) {
        close(); // A reconcile can outlive its controller, and nothing else would stop this.
      }
    }
    Migration.Progress progress = running.migration().progress();
    if (!progress.isComplete()) {
      return underWay(goal, progress);
    }
    trim.accept(goal.stored());
    forget(definition);
    LOG.atInfo()
        .addKeyValue("definition", definition)
        .addKeyValue("version", goal.hub())
        .addKeyValue("instances", progress.rewritten())
        .log("Migrated the stored instances");
    return migrated(goal);
  }

  public static Condition failed(String why) {
    return Condition.unmet(CONDITION, "MigrationFailed", why);
  }

  public void forget(String definition) {
    Running running = byDefinition.remove(definition);
    if (running != null) {
      running.migration().close();
    }
  }

  @Override
  public void close() {
    closed = true;
    byDefinition.keySet().forEach(this::forget);
  }

  private static Condition migrated(Goal goal) {
    return Condition.met(CONDITION, "Migrated", "every instance is stored as " + goal.hub());
  }

  private static Condition underWay(Goal goal, Migration.Progress progress) {
    String done =
        progress.total().isPresent()
            ? "%s of %s instances have been rewritten as %s"
                .formatted(progress.rewritten(), progress.total().getAsInt(), goal.hub())
            : "the instances are about to be rewritten as " + goal.hub();
    return progress
        .fault()
        .map(fault -> failed(done + "; " + fault))
        .orElseGet(() -> Condition.unmet(CONDITION, "Migrating", done));
  }
}
