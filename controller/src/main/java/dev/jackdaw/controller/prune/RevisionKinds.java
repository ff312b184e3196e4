package dev.jackdaw.controller.prune;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multiset;
import dev.jackdaw.core.child.Leftovers;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.revision.Revision;
import dev.jackdaw.core.schema.ApiKind;
import dev.jackdaw.core.schema.GroupKind;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/**
 * The kinds that each definition's revisions have templates of. A change to a revision costs time
 * only for the revisions of its own definition.
 */
final class RevisionKinds {
  private record Made(String definition, long number, List<ApiKind> kinds) {
    static Made by(ObjectNode object) {
      var revision = new Revision(object);
      return new Made(
          Json.text(object.at("/spec/snapshot/name")),
          revision.number(),
          Leftovers.kindsMadeBy(revision.spec()).toList());
    }
  }

  /** A list, because a restored revision and its copy are equal. */
  private final ListMultimap<String, Made> revisions = ArrayListMultimap.create();

  private final Multiset<ApiKind> inUse = HashMultiset.create();

  synchronized void changed(@Nullable ObjectNode before, @Nullable ObjectNode after) {
    if (after != null) {
      Made made = Made.by(after);
      update(made.definition(), () -> revisions.put(made.definition(), made));
    }
    if (before != null) {
      Made made = Made.by(before);
      update(made.definition(), () -> revisions.remove(made.definition(), made));
    }
  }

  /** The kinds of all definitions. */
  synchronized Set<ApiKind> all() {
    return Set.copyOf(inUse.elementSet());
  }

  /** Each kind has the version that the newest revision which renders it uses. */
  synchronized Map<GroupKind, ApiKind> of(String definition) {
    var kinds = new HashMap<GroupKind, ApiKind>();
    revisions.get(definition).stream()
        .sorted(Comparator.comparingLong(Made::number))
        .flatMap(made -> made.kinds().stream())
        .forEach(kind -> kinds.put(kind.groupKind(), kind));
    return kinds;
  }

  private void update(String definition, Runnable change) {
    of(definition).values().forEach(inUse::remove);
    change.run();
    inUse.addAll(of(definition).values());
  }
}
