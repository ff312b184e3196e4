package dev.jackdaw.core.child;

import dev.jackdaw.core.prune.Seed;
import java.util.Optional;
import tools.jackson.databind.node.ObjectNode;

/**
 * What is known about a child's name.
 *
 * @param live the object that has the name, whoever owns it
 * @param history the create-only children that the owner has had
 * @param frozen whether nothing may be written, because the owner runs a fallback revision and a
 *     newer revision changed this resource
 */
public record ChildState(Optional<Live> live, CreatedOnce history, boolean frozen) {

  /** An existing object, and what the owner last applied to it. */
  public interface Live {
    ObjectNode object();

    /** Whether the owner is known to have written this very object, whatever its labels say. */
    boolean wasWritten();

    /** The fields that the owner last applied. */
    ObjectNode applied();

    /** Whether applying this manifest would change nothing. */
    boolean isUpToDate(ObjectNode manifest);

    /** Asks the API server, for when {@link #isUpToDate} cannot tell. False if there is none. */
    default boolean isUpToDateByDryRun(ObjectNode manifest) {
      return false;
    }

    /** The earlier instance UID that it was made from, if the manifest was rendered without it. */
    default Optional<Seed> overlookedSeed() {
      return Optional.empty();
    }
  }
}
