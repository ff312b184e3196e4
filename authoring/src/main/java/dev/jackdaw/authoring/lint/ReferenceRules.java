package dev.jackdaw.authoring.lint;

import dev.jackdaw.core.cel.Term;
import dev.jackdaw.core.diagnostic.Code;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Names of other objects: those that lead nowhere, and those that are repeated where they should be
 * read.
 */
record ReferenceRules(LintContext context) {
  private static final String SCALE_TARGET = "scaleTargetRef";
  private static final Set<String> NEEDED =
      Set.of(
          "endpointPickerRef",
          "extensionRef",
          "backendRefs",
          "service",
          SCALE_TARGET,
          "resourceClaims");

  void check() {
    for (Resource resource : context.written()) {
      var reported = new HashSet<String>();
      for (NameReference reference : NameReference.in(resource)) {
        List<Resource> ofKind =
            context.resources().stream()
                .filter(other -> !other.id().equals(resource.id()) && reference.isOfKindOf(other))
                .toList();
        if (isDangling(reference, ofKind)) {
          dangling(reference, ofKind);
        }
        List<Resource> named =
            ofKind.stream()
                .filter(target -> nameOf(target, reference).isPresent())
                .filter(target -> !isElsewhere(target, reference))
                .toList();
        if (named.size() == 1
            && isUnordered(reference, named.getFirst())
            && reported.add(named.getFirst().id())) {
          missingEdge(reference, named.getFirst());
        }
      }
    }
  }

  private boolean isDangling(NameReference reference, List<Resource> ofKind) {
    Term name = reference.name().term();
    TermLocation holder = reference.holder();
    // A LeaderWorkerSet brings a Service of its own name.
    Stream<Resource> sets =
        context.written().stream()
            .filter(other -> Pods.isSet(other) && reference.kind().equals("Service"));
    return NEEDED.contains(reference.place())
        && TermComparison.isPlain(name)
        && name.reads().contains(TermComparison.NAME)
        && !holder.key("failureMode").mayBe("FailOpen")
        // This port names an action of a load balancer, and no Service.
        && !holder.at("port.name").text().equals("use-annotation")
        && !context.hasUnseenObjects()
        && Stream.concat(ofKind.stream(), sets)
            .allMatch(
                other ->
                    other.name().isPresent() && TermComparison.differ(other.name().term(), name));
  }

  private void dangling(NameReference reference, List<Resource> ofKind) {
    String kind = Character.toUpperCase(reference.kind().charAt(0)) + reference.kind().substring(1);
    String group = reference.holder().key("group").text();
    context.warn(
        Code.DANGLING_REFERENCE,
        reference.name(),
        "nothing in this definition creates the %s `%s`%s, so the %s will point at nothing"
            .formatted(
                kind,
                TermComparison.describe(reference.name().term()),
                group.isEmpty() ? "" : " in " + group,
                reference.from().kind()),
        ofKind.stream()
            .findFirst()
            .map(near -> "did you mean ${%s.metadata.name}?".formatted(near.id()))
            .orElse("add it as a resource, or as an externalRef if something else makes it"));
  }

  /**
   * The field of the target that holds the very name. A cloud's objects know each other by their
   * names there.
   */
  private static Optional<String> nameOf(Resource target, NameReference reference) {
    boolean isCloudName =
        CloudKind.isAck(target) && reference.name().keys().getFirst().endsWith("Name");
    if (!reference.name().isPresent() || (isCloudName && !CloudKind.isAck(reference.from()))) {
      return Optional.empty();
    }
    String field =
        isCloudName
            ? CloudKind.of(target).map(CloudKind::nameField).orElse("spec.name")
            : "metadata.name";
    return target.at(field).term().equals(reference.name().term())
        ? Optional.of(field)
        : Optional.empty();
  }

  private static boolean isElsewhere(Resource target, NameReference reference) {
    TermLocation named = reference.holder().key("namespace");
    return target.node().type().namespaced()
        && named.isPresent()
        && !reference.name().keys().getFirst().equals("namespace")
        && !named.term().equals(target.namespace());
  }

  private static boolean isUnordered(NameReference reference, Resource target) {
    return !reference.place().equals(SCALE_TARGET)
        // One that is only read exists already, or the write fails and is tried again.
        && !(target.kind().equals("Namespace") && target.node().form().isExternal())
        && !target.mayBeExcluded()
        && !target.node().form().isList()
        && !reference.from().ancestors().contains(target.id())
        && !target.ancestors().contains(reference.from().id());
  }

  private void missingEdge(NameReference reference, Resource target) {
    context.warn(
        Code.MISSING_EDGE,
        reference.name(),
        "this repeats the name of `%s` instead of referring to it, so `%s` does not wait for it and is not deleted before it"
            .formatted(target.id(), reference.from().id()),
        "write ${%s.%s}".formatted(target.id(), nameOf(target, reference).orElseThrow()));
  }
}
