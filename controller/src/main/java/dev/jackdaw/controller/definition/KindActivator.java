package dev.jackdaw.controller.definition;

import dev.jackdaw.controller.instance.ServedKind;
import dev.jackdaw.controller.instance.ServedKinds;
import dev.jackdaw.core.crd.StoredCrd;
import dev.jackdaw.core.definition.Addition;
import dev.jackdaw.core.definition.Compilation;
import dev.jackdaw.core.definition.Compiler;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.prune.Approvals;
import dev.jackdaw.core.revision.Account;
import dev.jackdaw.core.revision.ActiveRevision;
import dev.jackdaw.core.revision.NewestRevision;
import dev.jackdaw.core.revision.Revision;
import dev.jackdaw.core.revision.RevisionHistory;
import dev.jackdaw.core.revision.RevisionSelector;
import dev.jackdaw.core.schema.KroNames;
import dev.jackdaw.core.schema.ResourceType;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Chooses the revisions that a definition's instances run, and has its kind served with them.
 *
 * @param attempt runs a write whose failure must not keep instances from being served
 */
record KindActivator(
    DefinitionReconciler.Context context,
    Metadata metadata,
    JsonNode spec,
    DefinitionStatus status,
    CompilationCache compilations,
    Consumer<Runnable> attempt,
    Runnable wake) {
  /** Empty if the kind is not established, or is not this definition's. */
  Optional<ServedKinds.WatchStatus> serve(ObjectNode definition, List<Revision> revisions) {
    Optional<ActiveRevision> revision =
        choose(new RevisionHistory(definition, withoutLateArrivals(definition, revisions)));
    Optional<StoredCrd> crd = ownCrd(definition).filter(StoredCrd::isEstablished);
    if (crd.isEmpty()) {
      context.stopServing(metadata.name());
      return Optional.empty();
    }
    // The CRD may be left from an earlier definition of this name, at another version or scope.
    ResourceType served = crd.get().servedType();
    var safeguards = new RetainedResources(spec, revisions);
    RevisionSetBuilder revisionSets = revisionSets(definition, revisions);
    var kind =
        new ServedKind(
            served,
            metadata.name(),
            metadata.uid(),
            crd.get().metadata().uid(),
            KroNames.versionOf(crd.get().object(), KroNames.RELEASE),
            Account.of(
                spec,
                revision.flatMap(ActiveRevision::account),
                context.settings().defaultServiceAccount()),
            safeguards.orphaning(),
            safeguards.confirming(),
            Approvals.on(metadata),
            metadata.isTerminating(),
            abandons());
    var selector =
        new RevisionSelector(
            metadata.name(),
            revision
                .map(active -> active.servedBy(compilations.converterOf(crd.get())))
                .filter(active -> active.canRun(served)),
            revisionSets.next(
                served,
                serving().filter(now -> now.watch().sawPin()).isPresent(),
                () ->
                    context
                        .revisions()
                        .isMissingFromCache(metadata.name(), status.lastIssuedRevision())),
            revisionSets.history().mayLackHistory());
    ServedKinds.WatchStatus watch = context.instances().serve(kind, selector, wake);
    status.serving(kind, selector, watch);
    return Optional.of(watch);
  }

  boolean abandons() {
    return metadata.isTerminating() && metadata.annotation(Addition.ABANDON).equals("true");
  }

  /** Empty unless the instances are being watched. */
  Optional<ServedKinds.Serving> listable(Optional<ServedKinds.WatchStatus> watch) {
    return watch.isPresent() && watch.get().watchFault().isEmpty() ? serving() : Optional.empty();
  }

  private Optional<ServedKinds.Serving> serving() {
    return context.instances().servingOf(metadata);
  }

  RevisionSetBuilder revisionSets(ObjectNode definition, List<Revision> revisions) {
    return new RevisionSetBuilder(
        new RevisionHistory(definition, revisions),
        compilations,
        serving().flatMap(now -> now.revisions().all()),
        ownCrd(definition));
  }

  Optional<StoredCrd> ownCrd(ObjectNode definition) {
    return Compiler.typeDeclaredBy(definition)
        .flatMap(type -> context.crds().findOwn(metadata.name(), type));
  }

  private Optional<ActiveRevision> choose(RevisionHistory history) {
    return NewestRevision.of(
        history,
        status.lastIssuedRevision(),
        serving().flatMap(now -> now.revisions().newest()),
        status.latestRevisionFailingSince(context.clock().instant()),
        revision -> compileAndReport(revision, history));
  }

  private Optional<ActiveRevision> compileAndReport(Revision revision, RevisionHistory history) {
    Compilation compilation = compilations.of(history.specOf(revision), revision.imports());
    if (context.share().leads()) {
      attempt.accept(() -> context.revisions().report(revision, compilation));
    }
    if (revision.number() == history.latest()) {
      boolean compiles = compilation instanceof Compilation.Accepted;
      status.latestRevision(revision.number(), compiles);
      context.metrics().triedLatestRevision(compiles);
    }
    return compilation instanceof Compilation.Accepted accepted
        ? Optional.of(compilations.activate(revision, accepted))
        : Optional.empty();
  }

  /**
   * A definition that was restored before its revisions has issued its spec as revision 1, and
   * older specs then arrive under higher numbers. Until the leader has issued it again, they are
   * not run.
   */
  private List<Revision> withoutLateArrivals(ObjectNode definition, List<Revision> newestFirst) {
    List<Revision> rest =
        newestFirst.stream()
            .dropWhile(one -> one.generation() > metadata.generation() && !one.holds(spec))
            .toList();
    boolean isOvertaken =
        rest.size() < newestFirst.size()
            && !rest.isEmpty()
            && rest.getFirst().holds(spec)
            && !context.share().leads()
            && !DefinitionStatus.ready(definition.path("status")).isUnmet();
    return isOvertaken ? rest : newestFirst;
  }
}
