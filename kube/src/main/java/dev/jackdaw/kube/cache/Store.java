package dev.jackdaw.kube.cache;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Merges two sources of the same objects. The stream of lists and watch events is complete and
 * ordered, but lags. The responses to our own writes are immediate, but come in any order.
 *
 * <p>The stream has reported everything up to {@code position}, deletions included, so a write at
 * or before that version is ignored. After a later write, the stream's events for that key are
 * ignored until the stream reaches the write's version.
 */
final class Store {
  /** A change to report to the listener. */
  record Change(@Nullable Entry before, @Nullable Entry after) {}

  /**
   * If the stream lags by more deletions than this, a deleted object may reappear in the cache
   * until its own deletion event arrives.
   */
  static final int DELETIONS_REMEMBERED = 4096;

  private final NavigableMap<String, Entry> entries = new TreeMap<>();
  private final Map<String, NavigableMap<String, Entry>> index = new HashMap<>();
  private final Map<String, Long> writtenAhead = new HashMap<>();
  private final NavigableMap<Long, String> writesByVersion = new TreeMap<>();
  private final Tombstones goneUids = new Tombstones(DELETIONS_REMEMBERED);
  private long position;

  synchronized Optional<Entry> get(String key) {
    return Optional.ofNullable(entries.get(key));
  }

  synchronized List<Entry> indexed(String indexKey) {
    Map<String, Entry> found = index.get(indexKey);
    return found == null ? List.of() : List.copyOf(found.values());
  }

  synchronized List<Entry> all() {
    return List.copyOf(entries.values());
  }

  synchronized int size() {
    return entries.size();
  }

  /** The number of records kept besides the objects. */
  synchronized int bookkeeping() {
    return writtenAhead.size() + writesByVersion.size() + goneUids.size();
  }

  /** Whether a write at this version is still ahead of all that is known of the key. */
  synchronized boolean isNews(String key, long version) {
    return version > writtenAhead.getOrDefault(key, position);
  }

  synchronized void wrote(Entry entry) {
    if (!isNews(entry.key, entry.version)) {
      entry.releaseBudget();
      return;
    }
    release(entry.key);
    writtenAhead.put(entry.key, entry.version);
    writesByVersion.put(entry.version, entry.key);
    put(entry.key, goneUids.hides(entry.uid) ? null : entry);
  }

  synchronized void gone(String key, String uid) {
    goneUids.add(uid);
    if (get(key).filter(held -> held.uid.equals(uid)).isPresent()) {
      put(key, null);
    }
  }

  /** Call it before {@link #observed}, for a deletion event. */
  synchronized void deletionObserved(String uid) {
    goneUids.observed(uid);
  }

  synchronized void listBegins() {
    goneUids.listBegins();
  }

  /** An event: the object as it now is, or null if it was deleted or left the selection. */
  synchronized List<Change> observed(String key, @Nullable Entry entry, long version) {
    List<Change> changes = new ArrayList<>();
    accept(key, entry, version, changes);
    return advance(version, changes);
  }

  synchronized List<Change> bookmarked(long version) {
    return advance(version, new ArrayList<>());
  }

  synchronized List<Change> listed(Map<String, Entry> listed, long version) {
    List<Change> changes = new ArrayList<>();
    goneUids.listEnded();
    if (version < position) {
      // etcd has been restored, so the stream will never reach the versions of our earlier writes.
      writtenAhead.clear();
      writesByVersion.clear();
    }
    Set<String> keys = new TreeSet<>(entries.navigableKeySet());
    keys.addAll(listed.keySet());
    keys.forEach(key -> accept(key, listed.get(key), version, changes));
    return advance(version, changes);
  }

  /** Stores what the stream reports for a key at a version, unless we have written it since. */
  private void accept(String key, @Nullable Entry reported, long asOf, List<Change> changes) {
    if (writtenAhead.getOrDefault(key, asOf) > asOf) {
      return;
    }
    release(key);
    Entry after = reported == null || goneUids.hides(reported.uid) ? null : reported;
    Entry before = entries.get(key);
    boolean same =
        before == null
            ? after == null
            : after != null && after.isSameVersionAs(before) && after.hasSameContentAs(before);
    if (!same) {
      changes.add(new Change(put(key, after), after));
    } else if (after != null) {
      after.releaseBudget(); // The older copy stays, so that this one dies young.
    }
  }

  /** If the stream passes a write's version with no event for it, the object is not selected. */
  private List<Change> advance(long version, List<Change> changes) {
    position = version;
    for (String key : List.copyOf(writesByVersion.headMap(version, true).values())) {
      accept(key, null, version, changes);
    }
    return changes;
  }

  private void release(String key) {
    Long version = writtenAhead.remove(key);
    if (version != null) {
      writesByVersion.remove(version);
    }
  }

  private @Nullable Entry put(String key, @Nullable Entry entry) {
    Entry before = entry == null ? entries.remove(key) : entries.put(key, entry);
    if (before != null) {
      before.releaseBudget();
      index.computeIfPresent(
          before.indexKey,
          (_, siblings) -> {
            siblings.remove(key);
            return siblings.isEmpty() ? null : siblings;
          });
    }
    if (entry != null && !entry.indexKey.isEmpty()) {
      index.computeIfAbsent(entry.indexKey, _ -> new TreeMap<>()).put(key, entry);
    }
    return before;
  }
}
