package dev.jackdaw.console.view;

import dev.jackdaw.authoring.report.Printable;
import dev.jackdaw.console.cluster.Definition;
import dev.jackdaw.console.cluster.Snapshot;
import dev.jackdaw.core.revision.Rollout;
import dev.jackdaw.inspect.live.ListedInstance;
import dev.jackdaw.inspect.rollout.RolloutView;
import java.util.List;
import java.util.Optional;

/** Every definition and XRD, with its instances by state. */
public record DefinitionList(
    List<Row> rows, List<String> notices, boolean isForbidden, boolean isLoading) {

  /**
   * One definition.
   *
   * @param reference such as {@code rgd/web}
   * @param resource the plural and group of its kind; empty if it makes none
   * @param hidesInstances whether the user may not list them
   * @param revision the one that instances are on or are headed for; 0 if there is none
   * @param phase that of its rollout, if it rolls out in batches
   */
  record Row(
      String reference,
      String name,
      String kind,
      String resource,
      boolean isXrd,
      String state,
      List<States.Count> counts,
      boolean hidesInstances,
      long held,
      long revision,
      Optional<String> phase,
      Optional<RolloutView.Progress> progress) {

    static Row of(Definition definition, Snapshot snapshot) {
      Optional<Snapshot.Kind> kind = snapshot.kindOf(definition);
      List<ListedInstance> instances = kind.map(Snapshot.Kind::instances).orElse(List.of());
      return new Row(
          definition.reference(),
          definition.name(),
          definition.type().map(type -> Printable.of(type.kind().kind())).orElse(""),
          kind.map(own -> own.type().resource()).orElse(""),
          definition.isXrd(),
          definition.state().id(),
          States.count(instances.stream().map(ListedInstance::state)),
          kind.filter(Snapshot.Kind::isForbidden).isPresent(),
          instances.stream().mapToLong(ListedInstance::held).sum(),
          RolloutView.aimOf(definition.object()),
          Rollout.of(definition.object()).map(rollout -> rollout.phase().id()),
          RolloutView.of(definition.object(), false, Optional.empty()).progress());
    }
  }

  public static DefinitionList of(Snapshot snapshot) {
    List<Snapshot.Kind> defined =
        snapshot.kinds().stream().filter(kind -> kind.definition().isPresent()).toList();
    return new DefinitionList(
        snapshot.definitions().stream().map(one -> Row.of(one, snapshot)).toList(),
        InstanceList.noticesFor(snapshot, defined),
        snapshot.hidesDefinitions() && snapshot.definitions().isEmpty(),
        snapshot.isLoading());
  }
}
