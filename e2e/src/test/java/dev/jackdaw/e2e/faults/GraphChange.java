package dev.jackdaw.e2e.faults;

/** What happens to the {@link Graphs}. */
sealed interface GraphChange extends Change {
  /** It waits until an earlier Graph of that name has gone. */
  record Create(Key graph, GraphSpec spec) implements GraphChange {}

  record Edit(Key graph, GraphSpec spec) implements GraphChange {}

  /** As kubectl does it, which drops the finalizer and every annotation. */
  record Replace(Key graph, GraphSpec spec) implements GraphChange {}

  /** An edit that does not compile. It begins at rest, so the last accepted spec is known. */
  record Misspell(Key graph) implements GraphChange {}

  record Delete(Key graph) implements GraphChange {}

  /** Someone edits or deletes one of the objects that the Graph wants. */
  record Damage(Key graph, int dice) implements GraphChange {}

  /** The owner of the patched object changes its own field. */
  record EditBoard(int value) implements GraphChange {}

  record Review(int dice) implements GraphChange {}

  /** A backup, the loss of the Graph with all that it has, and a restore. It begins at rest. */
  record Restore(Key graph, Backup.Tool tool, boolean graphFirst) implements GraphChange {}
}
