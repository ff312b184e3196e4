package dev.jackdaw.authoring.lint;

import dev.jackdaw.authoring.workspace.Api;
import dev.jackdaw.core.diagnostic.Code;
import dev.jackdaw.core.diagnostic.Diagnostic;
import dev.jackdaw.core.document.Place;
import dev.jackdaw.core.schema.Catalog;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * One definition as the rules see it, and the warnings that they have given.
 *
 * @param resources all of them, references and defs included
 */
record LintContext(
    Api api,
    Catalog kinds,
    List<Resource> resources,
    List<TermLocation> status,
    Set<Suppression> suppressions,
    List<Diagnostic> warnings) {
  /** Kinds of these groups make no pod or Service but those that the rules know of. */
  private static final Pattern KNOWN_GROUP =
      Pattern.compile(
          "[a-z]*|.*\\.k8s\\.io|(inference\\.networking|leaderworkerset)\\.x-k8s\\.io|.*k8s\\.aws|.*\\.upbound\\.io|.*\\.google(apis)?\\.com|.*\\.azure\\.com|cilium\\.io|cert-manager\\.io|external-secrets\\.io");

  static LintContext of(Api api, Catalog kinds) {
    var resolver = new Resolver(api);
    List<Resource> resources = api.graph().nodes().stream().map(resolver::resolve).toList();
    return new LintContext(
        api, kinds, resources, resolver.status(), new HashSet<>(), new ArrayList<>());
  }

  InputFields inputs() {
    return new InputFields(api);
  }

  List<Resource> written() {
    return resources.stream().filter(resource -> resource.node().form().isWritten()).toList();
  }

  List<Resource> writtenOrPatched() {
    return resources.stream()
        .filter(resource -> resource.node().form().isWritten() || resource.node().form().isPatch())
        .toList();
  }

  List<Resource> written(String... groupKinds) {
    return written().stream()
        .filter(resource -> List.of(groupKinds).contains(resource.groupKind()))
        .toList();
  }

  boolean isNamespaced() {
    return api.type().namespaced();
  }

  /**
   * Whether it has something, such as a Helm release or a nested instance, that may make objects of
   * its own.
   */
  boolean hasUnseenObjects() {
    return written().stream()
        .anyMatch(
            resource ->
                resource.node().hasComputedKind()
                    || (!KNOWN_GROUP.matcher(resource.group()).matches()
                        && !Pods.isWorkload(resource)));
  }

  void warn(Code rule, TermLocation at, String message, String hint) {
    warn(rule, at.subject(), new Place.Value(at.path()), message, hint);
  }

  void warn(Code rule, String subject, Place at, String message, String hint) {
    if (!suppressions.contains(new Suppression(rule, ""))
        && !suppressions.contains(new Suppression(rule, subject))) {
      warnings.add(new Diagnostic(rule, at, message).withHint(hint));
    }
  }
}
