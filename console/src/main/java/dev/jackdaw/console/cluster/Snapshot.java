package dev.jackdaw.console.cluster;

import dev.jackdaw.core.schema.ResourceType;
import dev.jackdaw.inspect.live.ListedInstance;
import java.util.List;
import java.util.Optional;

/**
 * The definitions and instances that the user may list, at one moment.
 *
 * @param hidesDefinitions whether the user may not list ResourceGraphDefinitions
 * @param notices why the lists may be incomplete or behind
 */
public record Snapshot(
    List<Definition> definitions,
    boolean hidesDefinitions,
    List<Kind> kinds,
    List<String> notices,
    boolean isLoading) {

  /**
   * The instances of one kind.
   *
   * @param definition empty for Graphs, and if the user cannot see it
   * @param namespace the one that is listed, or empty for all
   * @param isNarrowed whether all were asked for, but the user may list only that one
   */
  public record Kind(
      ResourceType type,
      Optional<Definition> definition,
      String namespace,
      boolean isNarrowed,
      boolean isForbidden,
      List<ListedInstance> instances) {}

  /** Empty if it makes no kind, or another definition already makes that kind. */
  public Optional<Kind> kindOf(Definition definition) {
    return kinds.stream()
        .filter(
            kind ->
                kind.definition()
                    .filter(own -> own.reference().equals(definition.reference()))
                    .isPresent())
        .findFirst();
  }
}
