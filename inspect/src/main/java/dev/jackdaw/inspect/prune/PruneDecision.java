package dev.jackdaw.inspect.prune;

import static java.util.stream.Collectors.toSet;

import dev.jackdaw.authoring.report.Words;
import dev.jackdaw.core.child.Leftover;
import dev.jackdaw.core.prune.Approvals;
import dev.jackdaw.core.prune.Hold;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.inspect.Poller;
import dev.jackdaw.inspect.Refusal;
import dev.jackdaw.kube.rest.ApiException;
import dev.jackdaw.kube.rest.ApiServer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/**
 * Approves or releases a definition's held objects, or else its leftovers. It takes two steps, so
 * that a person can confirm the objects, and then it acts on no others.
 */
public record PruneDecision(
    ApiServer server, PendingFinder finder, ApiDefinition definition, Choice choice) {
  /** What is to become of the objects. */
  public enum Choice {
    APPROVE(Approvals.APPROVE, "approved"),
    RELEASE(Approvals.RELEASE, "released");

    private final String annotation;
    private final String done;

    Choice(String annotation, String done) {
      this.annotation = annotation;
      this.done = done;
    }
  }

  /** How far a step fell short. */
  public enum Severity {
    NOTE,
    SKIPPED,
    FAILED
  }

  /** Something to tell the user. */
  public record Notice(Severity severity, String text) {}

  /** The objects that a step has selected or acted on, and what else came of it. */
  public record Result<T extends Pending>(List<T> objects, List<Notice> notices) {
    private Result() {
      this(new ArrayList<>(), new ArrayList<>());
    }

    private void tell(Severity severity, String text) {
      notices.add(new Notice(severity, text));
    }

    /** A refusal for one object must not stop the others. */
    private boolean attempt(ObjectRef subject, Runnable write) {
      try {
        write.run();
        return true;
      } catch (ApiException e) {
        tell(e.isConflict() ? Severity.SKIPPED : Severity.FAILED, subject + ": " + e.getMessage());
        return false;
      }
    }
  }

  public Result<Pending.Held> selectHeld() {
    Optional<String> missing = finder.missingInstance(definition);
    if (missing.isPresent()) {
      // Its children may have been restored ahead of it.
      throw new Refusal(
          missing.get()
              + (definition.graphName().isPresent()
                  ? ""
                  : ". For its leftovers, pass --leftovers"));
    }
    var result = new Result<Pending.Held>();
    result.objects.addAll(finder.held(definition));
    if (result.objects.isEmpty()) {
      result.tell(Severity.NOTE, "Nothing is held. For leftovers, pass --leftovers.");
    }
    return result;
  }

  /** Records the choice on each instance, and waits for the controller to take it up. */
  public Result<Pending.Held> decideHeld(List<Pending.Held> held, Duration timeout) {
    var result = new Result<Pending.Held>();
    var byInstance = new LinkedHashMap<ObjectRef, List<Hold>>();
    held.forEach(
        one -> byInstance.computeIfAbsent(one.instance(), _ -> new ArrayList<>()).add(one.hold()));
    var recorded = new ArrayList<HoldDecision>();
    byInstance.forEach(
        (instance, holds) -> {
          var one = new HoldDecision(server, instance, holds, choice.annotation);
          if (result.attempt(instance, one::record)) {
            recorded.add(one);
          }
        });
    var poller = new Poller(timeout);
    var taken = new HashSet<Hold>();
    recorded.forEach(one -> taken.addAll(awaitAnswer(one, poller, result)));
    result.tell(Severity.NOTE, "%s %s.".formatted(taken.size(), choice.done));
    held.stream().filter(one -> taken.contains(one.hold())).forEach(result.objects::add);
    return result;
  }

  /** The holds that the controller has lifted. */
  private List<Hold> awaitAnswer(HoldDecision one, Poller poller, Result<?> result) {
    Optional<List<Hold>> answer = one.answer();
    while (answer.isEmpty()) {
      if (!poller.awaitNext()) {
        result.tell(
            Severity.SKIPPED,
            "no controller has answered for %s, which may be suspended. The decision stands until one does, or the annotation %s is removed"
                .formatted(one.instance(), choice.annotation));
        return List.of();
      }
      answer = one.answer();
    }
    List<Hold> pending = answer.get();
    if (!pending.isEmpty()) {
      result.tell(
          Severity.NOTE,
          "%s still holds %s. See `jackdaw prune list`."
              .formatted(one.instance(), Words.count(pending.size(), "object")));
    }
    var taken = new ArrayList<Hold>();
    for (Hold hold : one.holds()) {
      if (pending.stream()
          .anyMatch(now -> now.uid().equals(hold.uid()) && now.reason() == hold.reason())) {
        result.tell(
            Severity.SKIPPED,
            "%s is held anew, since its instance has moved to another revision"
                .formatted(hold.object()));
      } else {
        taken.add(hold);
      }
    }
    return taken;
  }

  /** An object that may not be a leftover at all can be released, but is never deleted. */
  public Result<Pending.Left> selectLeftovers() {
    var result = new Result<Pending.Left>();
    Optional<String> missing = finder.missingInstance(definition);
    List<Pending.Left> found = finder.leftovers(definition);
    if (found.isEmpty() && missing.isPresent()) {
      result.tell(Severity.SKIPPED, missing.get() + ", and nothing is left of one");
    } else if (found.isEmpty()) {
      result.tell(Severity.NOTE, "There are no leftovers.");
    }
    for (Pending.Left one : found) {
      Optional<String> doubt = one.leftover().doubt();
      ObjectRef ref = one.summary().object();
      if (choice == Choice.APPROVE && doubt.isPresent()) {
        result.tell(Severity.SKIPPED, "%s is passed over, since %s".formatted(ref, doubt.get()));
      } else {
        result.objects.add(one);
      }
    }
    return result;
  }

  public Result<Pending.Left> decideLeftovers(List<Pending.Left> selected) {
    var result = new Result<Pending.Left>();
    // An instance may have been restored since they were selected.
    Set<Leftover> still =
        finder.leftovers(definition).stream().map(Pending.Left::leftover).collect(toSet());
    boolean deletes = choice == Choice.APPROVE;
    var remover = new LeftoverRemover(server, definition);
    Consumer<Leftover> remove = deletes ? remover::delete : remover::release;
    for (Pending.Left one : selected) {
      ObjectRef ref = one.summary().object();
      if (!still.contains(one.leftover())) {
        result.tell(
            Severity.SKIPPED, ref + " is passed over, since it or its instance has changed");
      } else if (result.attempt(ref, () -> remove.accept(one.leftover()))) {
        result.objects.add(one);
      }
    }
    result.tell(
        Severity.NOTE,
        "%s %s.".formatted(result.objects.size(), deletes ? "deleted" : choice.done));
    return result;
  }
}
