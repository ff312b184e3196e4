package dev.jackdaw.inspect.rollout;

import dev.jackdaw.core.definition.RolloutPolicy;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.revision.Revision;
import dev.jackdaw.core.revision.RevisionHistory;
import dev.jackdaw.core.revision.Rollout;
import dev.jackdaw.core.revision.RolloutRequest;
import dev.jackdaw.core.schema.KroKinds;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.core.simulate.SimulatedObject;
import dev.jackdaw.inspect.Poller;
import dev.jackdaw.inspect.Refusal;
import dev.jackdaw.inspect.live.LiveRevisions;
import dev.jackdaw.kube.rest.ApiException;
import dev.jackdaw.kube.rest.ApiServer;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Reads one definition's rollout, and asks the controller to change it. A request returns a
 * sentence about its outcome, or throws a {@link Refusal}.
 */
public record RolloutClient(ApiServer server, String name) {
  public RolloutView status(Optional<Long> awaited) {
    return RolloutView.of(read(), false, awaited);
  }

  /**
   * Follows the rollout to its end. The last view is still pending if the time ran out.
   *
   * @param progress gets each pending view, and returns false to stop
   */
  public RolloutView follow(
      Optional<Long> awaited, Duration timeout, Predicate<RolloutView> progress) {
    var poller = new Poller(timeout);
    RolloutView view = status(awaited);
    boolean wasUnderWay = false;
    while (view.verdict() == RolloutView.Verdict.PENDING
        && progress.test(view)
        && poller.awaitNext()) {
      wasUnderWay |= view.isUnderWay();
      Optional<ObjectNode> definition = readAgain();
      if (definition.isPresent()) {
        view = RolloutView.of(definition.get(), wasUnderWay, awaited);
      }
    }
    return view;
  }

  public HistoryView history() {
    return HistoryView.of(historyOf(read()));
  }

  /** The definition as it was at that revision. */
  public ObjectNode snapshot(long number) {
    return SimulatedObject.named(ref()).set("spec", revision(historyOf(read()), number).spec());
  }

  public String pause(Duration timeout) {
    JsonNode spec = readForRequest().path("spec");
    if (RolloutPolicy.in(spec).isEmpty()) {
      throw new Refusal(
          "the definition has %s spec.rollout, so there are no batches to pause"
              .formatted(spec.has(RolloutPolicy.FIELD) ? "only a strategy in" : "no"));
    }
    return send(new RolloutRequest.Pause(), timeout);
  }

  public String resume(Duration timeout) {
    if (Rollout.of(readForRequest()).isEmpty()) {
      throw new Refusal("the definition has no rollout to resume");
    }
    return send(new RolloutRequest.Resume(), timeout);
  }

  /** By default, to the revision that instances are leaving, or last left. */
  public String undo(Optional<Long> target, Duration timeout) {
    RevisionHistory history = historyOf(readForRequest());
    long number = revision(history, target.orElseGet(() -> lastLeft(history))).number();
    String outcome = send(new RolloutRequest.Undo(number), timeout);
    return RolloutPolicy.isManual(history.definition().path("spec"))
        ? outcome
            + ". The strategy is Manual, so this affects only new instances and those that follow `latest`"
        : outcome;
  }

  RevisionHistory historyOf(ObjectNode definition) {
    return new RevisionHistory(definition, LiveRevisions.revisionsOf(server, name));
  }

  static Revision revision(RevisionHistory history, long number) {
    List<Long> kept = history.numbers().stream().sorted().toList();
    String refusal = "there is no revision %s; those kept are %s".formatted(number, kept);
    return history.revision(number).orElseThrow(() -> new Refusal(refusal));
  }

  private String send(RolloutRequest request, Duration timeout) {
    var poller = new Poller(timeout);
    String text = request.text(Instant.now().toString());
    ObjectNode patch = Json.object();
    patch.putObject("metadata").putObject("annotations").put(RolloutRequest.ANNOTATION, text);
    ObjectNode definition = server.mergePatch(ref(), patch);
    while (!Json.text(definition.path("status").path(RolloutRequest.ANSWER)).equals(text)) {
      if (!Metadata.of(definition).annotation(RolloutRequest.ANNOTATION).equals(text)) {
        throw new Refusal("someone replaced the request before it was answered");
      }
      if (!poller.awaitNext()) {
        throw new Refusal(
            "no controller has answered yet. The request stands until one does, or the annotation %s is removed"
                .formatted(RolloutRequest.ANNOTATION));
      }
      definition = readAgain().orElse(definition);
    }
    return outcome(request, definition);
  }

  private String outcome(RolloutRequest request, ObjectNode answered) {
    Optional<String> refusal =
        answered.path("status").path(RolloutRequest.REFUSAL).stringValueOpt();
    if (refusal.isPresent()) {
      throw new Refusal(refusal.get());
    }
    RolloutView view = RolloutView.of(answered, false, Optional.empty());
    long aim = RolloutView.aimOf(answered);
    boolean staysPaused = Rollout.of(answered).filter(Rollout::paused).isPresent();
    return switch (request) {
      case RolloutRequest.Pause() -> name + " paused";
      case RolloutRequest.Resume() when view.isPaused() ->
          throw new Refusal("the rollout is still " + view.message());
      case RolloutRequest.Resume() ->
          "%s resumed: instances are going to revision %s".formatted(name, aim);
      case RolloutRequest.Undo(var revision) when aim == revision ->
          "%s is going to revision %s%s"
              .formatted(name, revision, staysPaused ? ", and stays paused for any other" : "");
      case RolloutRequest.Undo(var revision) ->
          throw new Refusal(
              "instances are not going to revision %s. It may no longer compile"
                  .formatted(revision));
    };
  }

  private static long lastLeft(RevisionHistory history) {
    Optional<Rollout> rollout = Rollout.of(history.definition());
    if (rollout.isPresent() && rollout.get().phase() != Rollout.Phase.COMPLETE) {
      return rollout.get().stable();
    }
    long current = RolloutView.aimOf(history.definition());
    return rollout
        .map(complete -> complete.numbers().previous())
        .filter(history.numbers()::contains)
        .or(() -> history.numbers().stream().filter(number -> number < current).max(Long::compare))
        .orElseThrow(
            () -> new Refusal("there is no revision before %s to return to".formatted(current)));
  }

  private ObjectNode readForRequest() {
    ObjectNode definition = read();
    if (Metadata.of(definition).isTerminating()) {
      throw new Refusal("the definition is being deleted, so its rollout stays as it is");
    }
    if (!definition.path("status").has("lastIssuedRevision")) {
      throw new Refusal("the definition has no revision yet");
    }
    return definition;
  }

  private ObjectNode read() {
    return server.get(ref()).orElseThrow(() -> new Refusal("there is no definition " + name));
  }

  /** Empty during an outage of the API server, which is no reason to stop waiting. */
  private Optional<ObjectNode> readAgain() {
    return ApiException.unless(e -> e.isOutage() || e.outcomeUnknown(), this::read);
  }

  private ObjectRef ref() {
    return new ObjectRef(KroKinds.DEFINITION, "", name);
  }
}
