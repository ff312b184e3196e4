package dev.jackdaw.inspect.live;

import com.google.common.collect.Streams;
import com.google.common.graph.Traverser;
import dev.jackdaw.authoring.workspace.Graphs;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.revision.Revision;
import dev.jackdaw.core.revision.RevisionHistory;
import dev.jackdaw.core.schema.ApiKind;
import dev.jackdaw.core.schema.GroupKind;
import dev.jackdaw.core.schema.KroKinds;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.kube.rest.ListOptions;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * Tells whether any spec that an instance may ever have run has to do with a Secret. It reads the
 * specs as they are written, since one that once ran may no longer compile.
 */
final class SecretHistory {
  private final LiveDefinitions definitions;
  private final Set<GroupKind> foundClean = new HashSet<>();

  SecretHistory(LiveDefinitions definitions) {
    this.definitions = definitions;
  }

  /** Whether an edit since the definitions were read may have added a Secret to a clean one. */
  boolean isOutdated() {
    return foundClean.stream()
        .flatMap(kind -> definitions.definitionOf(kind).stream())
        .anyMatch(this::wasEdited);
  }

  /** The user may list definitions, but need not have the right to get one. */
  private boolean wasEdited(JsonNode definition) {
    Metadata known = Metadata.of(definition);
    return definitions
        .server
        .listIfServed(
            ListOptions.all(KroKinds.DEFINITION).withField("metadata.name=" + known.name()))
        .stream()
        .map(Metadata::of)
        .noneMatch(now -> now.uid().equals(known.uid()) && now.generation() == known.generation());
  }

  /** Whether every such spec is known, and none names a Secret or an XR at any depth. */
  boolean isClean(ObjectRef ref, JsonNode instance) {
    Metadata metadata = Metadata.of(instance);
    if (definitions.isGraph(ref)) {
      // A Graph keeps no earlier specs.
      return metadata.generation() == 1 && areClean(kindsIn(instance.path("spec")).toList());
    }
    GroupKind kind = ref.identity().kind();
    // An instance can outlive its definition, and the revisions go with that.
    return definitions
            .definitionOf(kind)
            .map(found -> Metadata.of(found).creationTimestamp())
            .filter(defined -> defined.compareTo(metadata.creationTimestamp()) <= 0)
            .isPresent()
        && areClean(List.of(kind))
        && (!definitions.mayHaveXrs() || referencesOf(kind).distinct().count() == 1);
  }

  /** Whether only a plan can tell that it does not refer to an object that a function composed. */
  boolean mayReadComposed(ObjectRef ref, JsonNode instance) {
    return definitions.mayHaveXrs()
        && (definitions.isGraph(ref)
            || referencesOf(ref.identity().kind()).anyMatch(references -> !references.isEmpty()));
  }

  private boolean areClean(List<GroupKind> kinds) {
    Traverser<GroupKind> below =
        Traverser.forGraph(kind -> specsOf(kind).flatMap(SecretHistory::kindsIn).toList());
    List<GroupKind> all = Streams.stream(below.breadthFirst(kinds)).toList();
    boolean areClean = all.stream().allMatch(this::isCleanItself);
    if (areClean) {
      foundClean.addAll(all);
    }
    return areClean;
  }

  private boolean isCleanItself(GroupKind kind) {
    return definitions
        .revisions()
        .historyOf(kind)
        .map(SecretHistory::isComplete)
        .orElseGet(
            () ->
                definitions.refusal().isEmpty()
                    && !kind.equals(ApiKind.SECRET.groupKind())
                    && !Graphs.isKind(kind)
                    && !(kind.group() + kind.kind()).contains("${")
                    && !definitions.mayBeXr(kind));
  }

  private static boolean isComplete(RevisionHistory history) {
    return !history.revisions().isEmpty()
        && history.numbers().size() == Math.max(history.latest(), history.lastIssued());
  }

  private Stream<Set<JsonNode>> referencesOf(GroupKind kind) {
    return specsOf(kind).map(spec -> Set.copyOf(spec.findValues("externalRef")));
  }

  private Stream<JsonNode> specsOf(GroupKind kind) {
    return definitions.revisions().historyOf(kind).stream()
        .flatMap(
            history ->
                Stream.concat(
                    Stream.of(history.definition().path("spec")),
                    history.revisions().stream().map(Revision::spec)))
        .map(spec -> spec.path("resources"));
  }

  /** Also those of the manifests that another object wraps. An owner reference is no manifest. */
  private static Stream<GroupKind> kindsIn(JsonNode spec) {
    return spec.findParents("kind").stream()
        .filter(one -> one.has("apiVersion") && !one.has("uid"))
        .map(one -> ApiKind.of(one).groupKind());
  }
}
