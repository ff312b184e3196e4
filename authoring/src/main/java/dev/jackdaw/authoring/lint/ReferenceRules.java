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
final class ReferenceRules {
  private static final String SCALE_TARGET = "scaleTargetRef";
  private static final Set<String> NEEDED =
      Set.of(
          "endpointPickerRef",
          "extensionRef",
          "backendRefs",
          "service",
          SCALE_TARGET,
          "resourceClaims");

  private ReferenceRules() {}

  static void check(Outline outline) {
    for (Resource resource : outline.written()) {
      var told = new HashSet<String>();
      for (Referral referral : Referral.in(resource)) {
        List<Resource> ofKind =
            outline.resources().stream()
                .filter(other -> !other.id().equals(resource.id()) && referral.isOfKindOf(other))
                .toList();
        if (isDangling(referral, ofKind, outline)) {
          dangling(referral, ofKind, outline);
        }
        List<Resource> named =
            ofKind.stream()
                .filter(
                    target ->
                        nameOf(target, referral).isPresent() && !isElsewhere(target, referral))
                .toList();
        if (named.size() == 1
            && isUnordered(referral, named.getFirst(), outline)
            && told.add(named.getFirst().id())) {
          missingEdge(referral, named.getFirst(), outline);
        }
      }
    }
  }

  private static boolean isDangling(Referral referral, List<Resource> ofKind, Outline outline) {
    Term name = referral.name().term();
    Spot holder = referral.holder();
    // A LeaderWorkerSet brings a Service of its own name. A load balancer's action is no Service at
    // all.
    Stream<Resource> sets =
        outline.written().stream()
            .filter(other -> Pods.isSet(other) && referral.kind().equals("Service"));
    return NEEDED.contains(referral.place())
        && Likeness.isPlain(name)
        && name.reads().contains(Likeness.NAME)
        && !holder.key("failureMode").mayBe("FailOpen")
        && !holder.at("port.name").text().equals("use-annotation")
        && !outline.hasUnseenObjects()
        && Stream.concat(ofKind.stream(), sets)
            .allMatch(
                other -> other.name().isPresent() && Likeness.differ(other.name().term(), name));
  }

  private static void dangling(Referral referral, List<Resource> ofKind, Outline outline) {
    String kind = Character.toUpperCase(referral.kind().charAt(0)) + referral.kind().substring(1);
    String group = referral.holder().key("group").text();
    outline.warn(
        Code.DANGLING_REFERENCE,
        referral.name(),
        "nothing in this graph makes the %s `%s`%s, so the %s will point at nothing"
            .formatted(
                kind,
                Likeness.describe(referral.name().term()),
                group.isEmpty() ? "" : " in " + group,
                referral.from().kind()),
        ofKind.stream()
            .findFirst()
            .map(near -> "did you mean ${%s.metadata.name}?".formatted(near.id()))
            .orElse("add it as a resource, or as an externalRef if something else makes it"));
  }

  /**
   * The field of the target that holds the very name. A cloud's objects know each other by their
   * names there.
   */
  private static Optional<String> nameOf(Resource target, Referral referral) {
    boolean isCloudName =
        CloudKind.isAck(target) && referral.name().keys().getFirst().endsWith("Name");
    return Optional.of(
            isCloudName
                ? CloudKind.of(target).map(CloudKind::nameField).orElse("spec.name")
                : "metadata.name")
        .filter(field -> !isCloudName || CloudKind.isAck(referral.from()))
        .filter(
            field ->
                referral.name().isPresent()
                    && target.at(field).term().equals(referral.name().term()));
  }

  private static boolean isElsewhere(Resource target, Referral referral) {
    Spot named = referral.holder().key("namespace");
    return target.node().type().namespaced()
        && named.isPresent()
        && !referral.name().keys().getFirst().equals("namespace")
        && !named.term().equals(target.namespace());
  }

  private static boolean isUnordered(Referral referral, Resource target, Outline outline) {
    return !referral.place().equals(SCALE_TARGET)
        // One that is only read exists already, or the write fails and is tried again.
        && !(target.kind().equals("Namespace") && target.node().form().isExternal())
        && !target.mayBeExcluded()
        && !target.node().form().isList()
        && !outline.comesAfter(referral.from(), target)
        && !outline.comesAfter(target, referral.from());
  }

  private static void missingEdge(Referral referral, Resource target, Outline outline) {
    outline.warn(
        Code.MISSING_EDGE,
        referral.name(),
        "this repeats the name of `%s`, so nothing makes `%s` wait for it, or go before it"
            .formatted(target.id(), referral.from().id()),
        "write ${%s.%s}".formatted(target.id(), nameOf(target, referral).orElseThrow()));
  }
}
