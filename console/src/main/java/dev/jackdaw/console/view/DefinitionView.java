package dev.jackdaw.console.view;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.jackdaw.authoring.report.Printable;
import dev.jackdaw.console.cluster.Definition;
import dev.jackdaw.console.cluster.Snapshot;
import dev.jackdaw.console.view.Commands.Command;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.revision.RevisionCount;
import dev.jackdaw.core.revision.RevisionHistory;
import dev.jackdaw.core.revision.Rollout;
import dev.jackdaw.core.schema.ResourceType;
import dev.jackdaw.inspect.Refusal;
import dev.jackdaw.inspect.live.ListedInstance;
import dev.jackdaw.inspect.live.LiveRevisions;
import dev.jackdaw.inspect.rollout.HistoryView;
import dev.jackdaw.inspect.rollout.RolloutView;
import dev.jackdaw.kube.rest.ApiException;
import dev.jackdaw.kube.rest.ApiServer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** One definition: its rollout, its revisions, and the deletions that wait for approval. */
public final class DefinitionView implements View {
  private static final int HOLDS_SHOWN = 100;

  /** Revisions are not watched. A new one changes the definition, but an old one just goes. */
  private static final Duration REREAD_REVISIONS = Duration.ofSeconds(30);

  private final ApiServer server;
  private final Commands commands;
  private final Supplier<Snapshot> cluster;
  private final String reference;
  private final Cache<String, Optional<List<RevisionRow>>> revisionsByVersion =
      CacheBuilder.newBuilder().maximumSize(1).expireAfterWrite(REREAD_REVISIONS).build();

  /**
   * What the page shows.
   *
   * @param revisions newest first; empty if the user may not list them
   */
  record Page(
      DefinitionList.Row summary,
      String message,
      Optional<RolloutStatus> rollout,
      Optional<List<RevisionRow>> revisions,
      List<HeldRow> held,
      List<Command> heldCommands,
      List<String> notices) {}

  record RolloutStatus(
      String verdict, String message, List<FailureRow> failures, List<Command> commands) {}

  record FailureRow(Address address, String reason) {}

  record RevisionRow(
      long number,
      String created,
      String role,
      Optional<RevisionCount> count,
      List<String> changes) {}

  record HeldRow(Address instance, String object, String reason, String cause) {}

  record Loading(boolean isLoading) {}

  /** The reference is such as {@code rgd/web}. */
  public DefinitionView(
      ApiServer server, Commands commands, Supplier<Snapshot> cluster, String reference) {
    this.server = server;
    this.commands = commands;
    this.cluster = cluster;
    this.reference = reference;
  }

  @Override
  public Record render() {
    Snapshot snapshot = cluster.get();
    Optional<Definition> found =
        snapshot.definitions().stream()
            .filter(one -> one.reference().equals(reference))
            .findFirst();
    if (found.isPresent()) {
      return page(found.get(), snapshot);
    }
    if (snapshot.hidesDefinitions()) {
      throw new ApiException(403, "Forbidden", "you may not list definitions");
    }
    if (snapshot.isLoading()) {
      return new Loading(true);
    }
    throw new Refusal("there is no definition " + reference);
  }

  private Page page(Definition definition, Snapshot snapshot) {
    Optional<Snapshot.Kind> kind = snapshot.kindOf(definition);
    List<HeldRow> held =
        kind.stream()
            .flatMap(own -> own.instances().stream())
            .filter(instance -> instance.held() > 0)
            .sorted(Comparator.comparing(instance -> instance.ref().qualifiedName()))
            .flatMap(DefinitionView::heldBy)
            .limit(HOLDS_SHOWN)
            .toList();
    // A decision must cover no more than the page shows.
    String namespace = kind.map(Snapshot.Kind::namespace).orElse("");
    var heldCommands = new ArrayList<Command>();
    if (!held.isEmpty()) {
      heldCommands.addAll(commands.toDecide(List.of(reference), namespace));
    }
    heldCommands.add(
        commands.prune("Look for leftovers too", "list", List.of(reference), namespace));
    return new Page(
        DefinitionList.Row.of(definition, snapshot),
        definition
            .condition()
            .filter(condition -> !condition.isMet())
            .map(condition -> Printable.of(condition.message()))
            .orElse(""),
        definition.isXrd() ? Optional.empty() : Optional.of(rolloutOf(definition)),
        definition.isXrd() ? Optional.of(List.of()) : revisionsOf(definition),
        held,
        heldCommands,
        InstanceList.noticesFor(snapshot, kind.stream().toList()));
  }

  private static Stream<HeldRow> heldBy(ListedInstance instance) {
    return instance.holds().pending().stream()
        .map(
            hold ->
                new HeldRow(
                    Address.of(instance.ref()),
                    Printable.of(hold.object().toString()),
                    hold.reason().id(),
                    Printable.of(hold.cause())));
  }

  private RolloutStatus rolloutOf(Definition definition) {
    RolloutView view = RolloutView.of(definition.object(), false, Optional.empty());
    String resource = definition.type().map(ResourceType::resource).orElse("");
    BiFunction<String, String, Command> rollout =
        (purpose, verb) ->
            commands.of(purpose, "", List.of("jackdaw", "rollout", verb, definition.name()));
    Command undo = rollout.apply("Return to the previous revision", "undo");
    List<Command> next =
        switch (Rollout.of(definition.object())
            .map(Rollout::phase)
            .orElse(Rollout.Phase.COMPLETE)) {
          case PROGRESSING -> List.of(rollout.apply("Start no more batches", "pause"), undo);
          case PAUSED -> List.of(rollout.apply("Go on", "resume"), undo);
          case ROLLED_BACK -> List.of(rollout.apply("Try the revision again", "resume"));
          case ROLLING_BACK, COMPLETE -> List.of();
        };
    return new RolloutStatus(
        view.verdict().name().toLowerCase(Locale.ROOT),
        Printable.of(view.headline()),
        view.failures().stream()
            .map(one -> new FailureRow(addressOf(resource, one.name()), Printable.of(one.reason())))
            .toList(),
        next);
  }

  /** From {@code shop/web}, or a bare name at cluster scope. */
  private static Address addressOf(String resource, String qualifiedName) {
    int slash = qualifiedName.indexOf('/');
    return new Address(
        resource,
        qualifiedName.substring(0, Math.max(slash, 0)),
        qualifiedName.substring(slash + 1));
  }

  private Optional<List<RevisionRow>> revisionsOf(Definition definition) {
    return revisionsByVersion
        .asMap()
        .computeIfAbsent(
            Metadata.of(definition.object()).resourceVersion(),
            _ -> ApiException.unless(ApiException::isForbidden, () -> readRevisions(definition)));
  }

  private List<RevisionRow> readRevisions(Definition definition) {
    var history =
        new RevisionHistory(
            definition.object(), LiveRevisions.revisionsOf(server, definition.name()));
    return HistoryView.of(history).entries().reversed().stream()
        .map(
            entry ->
                new RevisionRow(
                    entry.revision().number(),
                    entry.revision().metadata().creationTimestamp(),
                    entry.role(),
                    entry.count(),
                    entry.changes().stream().map(Printable::of).toList()))
        .toList();
  }
}
