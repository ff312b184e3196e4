package dev.jackdaw.authoring.lint;

import dev.jackdaw.core.cel.Term;
import dev.jackdaw.core.graph.Node;
import dev.jackdaw.core.graph.Policies;
import java.util.Collections;
import java.util.List;
import java.util.Set;

/**
 * One resource, with its references followed.
 *
 * @param mayBeExcluded by its own condition, or by that of a resource which it needs
 * @param ancestors the ids of all the resources that it waits for, directly or not
 */
record Resource(
    Node node,
    TermLocation manifest,
    List<TermLocation> includeWhen,
    List<TermLocation> readyWhen,
    List<TermLocation> forEach,
    boolean mayBeExcluded,
    Set<String> ancestors) {
  String id() {
    return node.id();
  }

  String kind() {
    return node.type().kind().kind();
  }

  String group() {
    return node.type().kind().group();
  }

  /** For example {@code Deployment.apps}. */
  String groupKind() {
    return node.type().kind().groupKind().toString();
  }

  boolean isSecret() {
    return node.type().isSecret();
  }

  TermLocation at(String keys) {
    return manifest.at(keys);
  }

  List<TermLocation> each(String keys) {
    return manifest.each(keys);
  }

  TermLocation name() {
    return at("metadata.name");
  }

  /** The instance's, unless it names another. */
  Term namespace() {
    TermLocation given = at("metadata.namespace");
    return given.isPresent() ? given.term() : TermComparison.NAMESPACE;
  }

  TermLocation annotation(String key) {
    return at("metadata.annotations").key(key);
  }

  /** Whether a change of this field is never sent. */
  boolean leavesAlone(TermLocation field) {
    List<String> keys = field.keys().reversed();
    List<String> inManifest = keys.subList(manifest.keys().size(), keys.size());
    return node.policies().update() == Policies.Update.CREATE_ONLY
        || node.policies().ignored().stream()
            .anyMatch(ignored -> Collections.indexOfSubList(inManifest, ignored.keys()) == 0);
  }
}
