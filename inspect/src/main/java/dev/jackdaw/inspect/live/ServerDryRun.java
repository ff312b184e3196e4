package dev.jackdaw.inspect.live;

import static java.util.stream.Collectors.toSet;

import dev.jackdaw.authoring.diff.Action;
import dev.jackdaw.authoring.diff.Change;
import dev.jackdaw.authoring.diff.Diff;
import dev.jackdaw.authoring.diff.ProposedWrite;
import dev.jackdaw.authoring.report.Words;
import dev.jackdaw.authoring.workspace.Workspace;
import dev.jackdaw.core.child.EmptiedFields;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.schema.ApiKind;
import dev.jackdaw.core.schema.Crds;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.kube.rest.ApiException;
import dev.jackdaw.kube.rest.ApiServer;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Gatherers;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Has the API server check the writes of a diff, as the user. Every write is a dry run. */
public final class ServerDryRun {
  private static final int AT_ONCE = 8;
  private static final int NAMES_SHOWN = 5;

  /** The server answers 500 to an apply that has an unknown field or a value of the wrong type. */
  private static final String MISTYPED = "failed to create typed patch object";

  private final ApiServer server;
  private final Diff diff;
  private final Workspace files;

  /** The names of the CRDs that would be created or changed. */
  private final Set<String> changedCrds;

  private sealed interface Verdict {
    record Accepted() implements Verdict {}

    /** The server refuses the update, and accepts the object's successor. */
    record Replaced() implements Verdict {}

    record Rejected(String why) implements Verdict {}

    record Unchecked(String why) implements Verdict {}
  }

  /** Works out the diff, knowing that the API server refuses to update these children. */
  public interface Comparison {
    Diff given(Set<ObjectRef.Identity> refusedUpdates);
  }

  private ServerDryRun(ApiServer server, Diff diff, Workspace files) {
    this.server = server;
    this.diff = diff;
    this.files = files;
    changedCrds =
        diff.writes().stream()
            .map(ProposedWrite::ref)
            .filter(ref -> ref.type().equals(Crds.TYPE))
            .map(ObjectRef::name)
            .collect(toSet());
  }

  /**
   * The diff, with what the server rejects, and with notes on what it could not check. An update
   * that proves to be a replacement may be held, and may change what depends on the object, so the
   * diff is then worked out again.
   */
  public static Diff of(ApiServer server, Workspace files, Comparison comparison) {
    var refused = new HashSet<ObjectRef.Identity>();
    while (true) {
      var run = new ServerDryRun(server, comparison.given(Set.copyOf(refused)), files);
      List<Verdict> verdicts =
          run.diff.writes().stream().gather(Gatherers.mapConcurrent(AT_ONCE, run::check)).toList();
      if (!refused.addAll(run.unforeseenReplacements(verdicts))) {
        return run.report(verdicts);
      }
    }
  }

  private List<ObjectRef.Identity> unforeseenReplacements(List<Verdict> verdicts) {
    return IntStream.range(0, verdicts.size())
        .filter(i -> verdicts.get(i) instanceof Verdict.Replaced)
        .mapToObj(diff.writes()::get)
        .filter(ProposedWrite::isUpdate)
        .map(write -> write.ref().identity())
        .toList();
  }

  private Diff report(List<Verdict> verdicts) {
    List<ProposedWrite> writes = diff.writes();
    var rejections = new ArrayList<Change>();
    var remarks = new LinkedHashMap<String, List<String>>();
    for (int i = 0; i < writes.size(); i++) {
      ProposedWrite write = writes.get(i);
      String remark =
          switch (verdicts.get(i)) {
            case Verdict.Accepted _, Verdict.Replaced _ -> "";
            case Verdict.Rejected(var why) -> {
              rejections.add(write.rejected(why));
              yield "";
            }
            case Verdict.Unchecked(var why) -> "Not checked, because " + why;
          };
      if (!remark.isEmpty()) {
        remarks.computeIfAbsent(remark, _ -> new ArrayList<>()).add(write.ref().toString());
      }
    }
    long checked = verdicts.stream().filter(one -> !(one instanceof Verdict.Unchecked)).count();
    var notes = new ArrayList<String>();
    notes.add(
        "The API server checked %s of %s."
            .formatted(checked, Words.count(writes.size(), "changed object")));
    remarks.forEach((remark, names) -> notes.add(remark + ": " + Words.some(names, NAMES_SHOWN)));
    notes.addAll(whatIsNeverSent());
    return diff.withDryRun(rejections, notes);
  }

  private List<String> whatIsNeverSent() {
    var notes = new ArrayList<String>();
    if (diff.hasAny(Set.of(Action.WAIT.id()))) {
      notes.add("Not checked: the resources that wait, because their objects are not known yet.");
    }
    if (diff.hasAny(Set.of(Action.DELETE.id(), Action.RELEASE.id(), Action.RELABEL.id()))) {
      notes.add("Not checked: deletions, releases and changes of ownership labels.");
    }
    if (!files.composites().isEmpty() || !files.xrs().isEmpty()) {
      notes.add("Not checked: XRDs, Compositions, XRs and composed resources.");
    }
    return notes;
  }

  private Verdict check(ProposedWrite write) {
    if (changedCrds.contains(write.ref().type().resource())) {
      return new Verdict.Unchecked("the cluster does not have the kind's new schema yet");
    }
    try {
      return send(write);
    } catch (ApiException e) {
      if (e.isOutage()) {
        throw write.holdsSecret() ? e.redacted() : e;
      }
      return judge(write, e);
    }
  }

  private Verdict send(ProposedWrite write) {
    switch (write.mode()) {
      case APPLY -> server.checkApply(write.ref(), write.manifest(), write.manager());
      case EDIT -> checkEdit(write.ref(), write.manifest());
      case APPLY_OR_REPLACE -> {
        try {
          server.checkApply(write.ref(), write.manifest(), write.manager());
        } catch (ApiException e) {
          // The controller never replaces an object over a value that someone else has set.
          if (!e.blamesAField()
              || needsEmptying(write, e)
              || server.wouldConflict(write.ref(), write.manifest(), write.manager())) {
            throw e;
          }
          server.dryRunCreate(write.ref().type(), write.manifest());
          return new Verdict.Replaced();
        }
      }
    }
    return new Verdict.Accepted();
  }

  /** An apply would keep a field that the files drop, since its manager is the user's own tool. */
  private void checkEdit(ObjectRef ref, ObjectNode wanted) {
    Optional<ObjectNode> live = server.get(ref);
    ObjectNode edited = live.orElseGet(() -> ref.named(Json.object()));
    edited.remove("spec");
    wanted.optional("spec").ifPresent(spec -> edited.set("spec", spec));
    for (String map : List.of("/metadata/labels", "/metadata/annotations")) {
      wanted.at(map).forEachEntry((key, value) -> edited.withObject(map).set(key, value));
    }
    if (live.isPresent()) {
      server.checkUpdate(ref, edited);
    } else {
      server.dryRunCreate(ref.type(), edited);
    }
  }

  /** Only an answer about the object itself is a rejection. */
  private Verdict judge(ProposedWrite write, ApiException failure) {
    String words = failure.getMessage();
    if (failure.lacksPermission()) {
      return new Verdict.Unchecked("you lack the permission to write it");
    }
    if (awaitsAnother(write, words)) {
      return new Verdict.Unchecked("it needs another object that this change creates");
    }
    if (needsEmptying(write, failure)) {
      return new Verdict.Unchecked("it takes two writes to empty a map or list of it");
    }
    if (failure.code() == 400 && words.endsWith("does not support dry run")) {
      return new Verdict.Unchecked("an admission webhook does not support dry runs");
    }
    if (failure.isConflict() && !failure.isDenial()) {
      return new Verdict.Unchecked("it changed while it was being checked");
    }
    if (failure.isNotFound() && !words.contains("\" not found")) {
      return new Verdict.Unchecked("the cluster does not serve its kind yet");
    }
    // Without the object's name, so that the same answer is listed once for all instances.
    String why =
        (write.holdsSecret() ? failure.redacted() : failure)
            .getMessage()
            .replace("\"%s\" is ".formatted(write.ref().name()), "is ");
    boolean isAboutObject =
        failure.isDenial()
            || words.contains(MISTYPED)
            || (failure.code() < 500 && failure.code() != 401);
    return isAboutObject
        ? new Verdict.Rejected(why)
        : new Verdict.Unchecked("the request failed (%s)".formatted(why));
  }

  /** Whether the controller would answer this refusal with a patch, and then apply again. */
  private boolean needsEmptying(ProposedWrite write, ApiException failure) {
    return failure.blamesAField()
        && ApiException.unless(ApiException::isForbidden, () -> server.get(write.ref()))
            .flatMap(live -> live)
            .flatMap(
                live ->
                    EmptiedFields.patch(
                        write.manager(), write.manifest(), live, failure::blamesTypeOf))
            .isPresent();
  }

  /** A dry run stores nothing, so a new Namespace or Role is missing for the objects after it. */
  private boolean awaitsAnother(ProposedWrite write, String words) {
    if (!words.contains(" found")) {
      return false;
    }
    Set<String> mentioned = Set.copyOf(List.of(words.split("[\\s\"/]+")));
    Stream<JsonNode> others =
        Stream.concat(
            diff.writes().stream()
                .filter(other -> !other.ref().equals(write.ref()))
                .map(ProposedWrite::manifest),
            files.others().stream().map(document -> document.root()));
    String lowerCase = words.toLowerCase(Locale.ROOT);
    return others.anyMatch(
        other ->
            mentioned.contains(Metadata.of(other).name())
                && lowerCase.contains(ApiKind.of(other).kind().toLowerCase(Locale.ROOT)));
  }
}
