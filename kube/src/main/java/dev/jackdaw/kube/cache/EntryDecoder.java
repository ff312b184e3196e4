package dev.jackdaw.kube.cache;

import dev.jackdaw.core.document.Footprint;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.core.schema.ResourceType;
import dev.jackdaw.kube.rest.ApiException;
import dev.jackdaw.kube.rest.ApiServer;
import dev.jackdaw.kube.rest.ListOptions;
import java.util.HashMap;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import tools.jackson.databind.node.ObjectNode;

/** Parses cache entries for one reader, into whole objects or a projection of each. */
record EntryDecoder(
    ApiServer server,
    ResourceType type,
    Informer.Options options,
    Informer.Reader reader,
    Optional<UnaryOperator<ObjectNode>> part) {
  EntryDecoder readBy(Informer.Reader other) {
    return new EntryDecoder(server, type, options, other, part);
  }

  EntryDecoder projected(UnaryOperator<ObjectNode> kept) {
    return new EntryDecoder(server, type, options, reader, Optional.of(kept));
  }

  List<ObjectNode> of(List<Entry> entries) {
    if (part.isPresent()) {
      return entries.stream().map(this::whole).map(part.get()).map(this::counted).toList();
    }
    var footprints = new HashMap<String, Long>();
    entries.forEach(entry -> footprints.merge(entry.uid, entry.footprint, Long::sum));
    reader.beforeReading(footprints);
    return entries.stream().map(this::whole).toList();
  }

  private ObjectNode counted(ObjectNode kept) {
    reader.take(Footprint.of(kept));
    return kept;
  }

  private ObjectNode whole(Entry entry) {
    return entry.whole().orElseGet(() -> fetch(entry));
  }

  /**
   * Fetches an evicted object, which may be newer than the entry. It uses a list, so that a cache
   * needs no {@code get} permission.
   *
   * @throws ApiException of the outage kind if the object is gone. Leaving it out could show a
   *     state that never existed, because an object that replaced it would be missing too
   */
  private ObjectNode fetch(Entry entry) {
    ObjectRef ref = ObjectRef.of(type, entry.tree());
    ListOptions byName = ListOptions.all(type).inNamespace(ref.namespace()).named(ref.name());
    ObjectNode found =
        server.list(byName).items().stream()
            .filter(object -> Metadata.of(object).uid().equals(entry.uid))
            .findFirst()
            .orElseThrow(
                () ->
                    new ApiException(
                        0,
                        "CacheBehind",
                        ref + " was deleted, but the watch has not reported that yet"));
    boolean isUnchanged = Entry.version(Metadata.of(found).resourceVersion()) == entry.version;
    ObjectNode reduced = options.reduce().apply(found);
    if (isUnchanged) {
      entry.keepBody(Entry.pack(reduced));
    }
    return reduced;
  }
}
