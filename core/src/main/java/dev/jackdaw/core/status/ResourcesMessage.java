package dev.jackdaw.core.status;

import dev.jackdaw.core.diagnostic.Messages;
import dev.jackdaw.core.plan.Cause;
import dev.jackdaw.core.plan.Outcome;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Writes and parses the message of {@code ResourcesReady}. An instance's status must keep kro's
 * schema, so this message is the only place where a tool can learn which writes were refused.
 *
 * <p>The message lists the resources that cannot be applied, then other failures, then the objects
 * that exist and have failed, and then what is awaited.
 *
 * @param failures why each listed resource fails, by id
 * @param failedObjects how the objects of each listed resource have failed, by id
 * @param waits what each listed resource waits for, by id
 * @param others the failures that concern no one resource, and any text that is not recognised
 * @param listsAllFailures false if the list was cut among its failures, or is not recognised
 */
public record ResourcesMessage(
    Map<String, String> failures,
    Map<String, String> failedObjects,
    Map<String, String> waits,
    List<String> others,
    boolean listsAllFailures) {
  private static final String FAILED = "the reconcile failed: ";
  private static final String WAITING = "waiting for ";
  private static final String RESOURCE_FAILED = "resource \"([\\w.]+)\" (has )?failed: ";
  private static final Pattern RESOURCE_FAILURE = Pattern.compile(RESOURCE_FAILED);
  private static final Pattern RESOURCE_WAIT = Pattern.compile(WAITING + "[a-z ]+ \"([\\w.]+)\": ");
  private static final Pattern BETWEEN_ITEMS =
      Pattern.compile("; (?=%s|%s|%s)".formatted(RESOURCE_FAILED, FAILED, WAITING));

  public enum Answer {
    YES,
    NO,
    UNKNOWN
  }

  public static ResourcesMessage parse(String message) {
    var items = new ArrayList<>(List.of(BETWEEN_ITEMS.split(message, -1)));
    Optional<String> lastBeforeCut = Messages.lastBeforeCut(items);
    lastBeforeCut.ifPresent(last -> items.set(items.size() - 1, last));
    boolean listsAll = lastBeforeCut.isEmpty() || items.getLast().startsWith(WAITING);
    var failures = new HashMap<String, String>();
    var failedObjects = new HashMap<String, String>();
    var waits = new HashMap<String, String>();
    var others = new ArrayList<String>();
    for (String item : items) {
      Matcher failure = RESOURCE_FAILURE.matcher(item);
      Matcher wait = RESOURCE_WAIT.matcher(item);
      if (failure.lookingAt()) {
        (failure.group(2) == null ? failures : failedObjects)
            .putIfAbsent(Objects.requireNonNull(failure.group(1)), item.substring(failure.end()));
      } else if (wait.lookingAt()) {
        waits.putIfAbsent(Objects.requireNonNull(wait.group(1)), item.substring(wait.end()));
      } else if (!item.startsWith(WAITING)) {
        others.add(item);
        listsAll &= item.startsWith(FAILED);
      }
    }
    return new ResourcesMessage(
        Map.copyOf(failures),
        Map.copyOf(failedObjects),
        Map.copyOf(waits),
        List.copyOf(others),
        listsAll);
  }

  public Answer hasFailed(String id) {
    if (failures.containsKey(id)) {
      return Answer.YES;
    }
    return listsAllFailures ? Answer.NO : Answer.UNKNOWN;
  }

  /** Whether it says that an unowned object has the name of a child. */
  public static boolean mentionsUnownedObject(String message) {
    return message.contains(Cause.Unowned.PHRASE);
  }

  static String failure(String id, String why) {
    return "resource \"%s\" failed: %s".formatted(id, why);
  }

  static String failedObject(String id, String why) {
    return "resource \"%s\" has failed: %s".formatted(id, asOneItem(why));
  }

  /** A nested instance's message has items of its own, which must not be read as its parent's. */
  private static String asOneItem(String why) {
    return BETWEEN_ITEMS.matcher(why).replaceAll(", and ");
  }

  static String failure(String why) {
    return FAILED + why;
  }

  /** kro's integration tests look for "unresolved", and for {@code resource "namespace/name"}. */
  static String waiting(String id, Outcome outcome, UnaryOperator<String> mask) {
    String subject =
        switch (outcome) {
          case Outcome.Waiting _ -> "unresolved resource";
          case Outcome.Absent _ -> "external reference";
          default -> "resource";
        };
    String why =
        outcome instanceof Outcome.Deferred(Cause.Terminating(var object))
            ? "the old resource \"%s\" is being deleted, and will be created again once it has gone"
                .formatted(object.qualifiedName())
            : outcome.explain();
    return "%s%s \"%s\": %s".formatted(WAITING, subject, id, asOneItem(mask.apply(why)));
  }

  static String waitingForDeletion(String objects) {
    return "waiting for the deletion of " + objects;
  }
}
