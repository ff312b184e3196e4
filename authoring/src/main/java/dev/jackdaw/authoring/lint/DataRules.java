package dev.jackdaw.authoring.lint;

import dev.jackdaw.core.cel.Term;
import dev.jackdaw.core.diagnostic.Code;
import dev.jackdaw.core.document.FieldPath;
import dev.jackdaw.core.graph.DeletionAnnotation;
import dev.jackdaw.core.graph.Graph;
import dev.jackdaw.core.graph.Policies;
import dev.jackdaw.core.simulate.ImmutableFields;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Edits and deletions that cost more than their author expects. */
record DataRules(LintContext context) {
  private static final Map<String, List<String>> KEEPING_ANNOTATIONS =
      Map.of(
          DeletionAnnotation.KEY,
          List.of(DeletionAnnotation.ORPHANED, "Orphan"),
          "services.k8s.aws/deletion-policy",
          List.of("retain"),
          "services.k8s.aws/read-only",
          List.of("true"),
          "cnrm.cloud.google.com/deletion-policy",
          List.of("abandon"),
          "serviceoperator.azure.com/reconcile-policy",
          List.of("detach-on-delete", "skip"));
  private static final List<String> PROTECTIONS =
      List.of(
          "deletionProtection",
          "deletionProtectionEnabled",
          "forProvider.deletionProtection",
          "forProvider.deletionProtectionEnabled",
          "settings.deletionProtectionEnabled");

  void check() {
    var immutables = new ImmutableFields(context.kinds());
    for (Resource resource : context.written()) {
      Optional<CloudKind> holder = CloudKind.of(resource).filter(CloudKind::holdsData);
      var reported = new HashSet<Term.Read>();
      holder.ifPresent(kind -> checkEditableName(resource, kind, reported));
      if (resource.node().policies().update() != Policies.Update.RECREATE) {
        checkImmutableFields(resource, immutables, reported);
      }
      checkComputedPolicy(resource);
      String data = holder.map(CloudKind::data).orElse("");
      if (holder.isPresent() && !data.equals(CloudKind.QUEUE) && !mayBeKept(resource)) {
        context.warn(
            Code.UNRETAINED_DATA,
            resource.manifest().key("kind"),
            "this %s is destroyed when its instance is deleted, or stops rendering it"
                .formatted(data),
            "give `%s` the `deletionPolicy: Orphan`, or use its operator's own setting for retaining data"
                .formatted(resource.id()));
      }
    }
  }

  /** The compiler checks a literal, but nothing checks a computed value. */
  private void checkComputedPolicy(Resource resource) {
    TermLocation policy = resource.annotation(DeletionAnnotation.KEY);
    policy.term().alternatives().stream()
        .map(Term::constant)
        .filter(value -> !value.isEmpty() && !value.equals(DeletionAnnotation.DELETE))
        .filter(value -> !value.equals(DeletionAnnotation.ORPHANED))
        .findFirst()
        .ifPresent(
            value ->
                context.warn(
                    Code.UNRETAINED_DATA,
                    policy,
                    "`%s` is not a deletion policy, so %s"
                        .formatted(
                            value,
                            DeletionAnnotation.keeps(value)
                                ? "kro deletes an object that gets it, though Jackdaw keeps it"
                                : "an object that gets it is deleted"),
                    "write `Orphaned` to keep the object, and otherwise `Delete`"));
  }

  private void checkEditableName(Resource resource, CloudKind kind, Set<Term.Read> reported) {
    Optional<TermLocation> name = kind.nameOf(resource);
    if (name.isEmpty()) {
      return;
    }
    for (Term.Read input : editable(name.get())) {
      if (surelyFeeds(input, name.get().term()) && reported.add(input)) {
        context.warn(
            Code.EDITABLE_IDENTITY,
            name.get(),
            "`%s` can be edited, but it is part of the name of this %s, so an edit either leaves the data behind or fails"
                .formatted(InputFields.nameOf(input), kind.data()),
            "mark the input `immutable=true`");
      }
    }
  }

  private static boolean surelyFeeds(Term.Read input, Term value) {
    return value.within(part -> isLoop(part) ? List.of() : part.parts()).contains(input);
  }

  private static boolean isLoop(Term term) {
    return term instanceof Term.Call(var function, _) && function.equals(Term.LOOP);
  }

  /** An input that is also in the object's name makes a new object, and so breaks nothing. */
  private void checkImmutableFields(
      Resource resource, ImmutableFields immutables, Set<Term.Read> reported) {
    List<Term.Read> naming =
        Stream.of(resource.name().term(), resource.namespace())
            .flatMap(part -> part.reads().stream())
            .toList();
    if (naming.stream()
        .anyMatch(read -> read.startsWith(Graph.INSTANCE, "metadata", "generation"))) {
      return;
    }

    for (TermLocation field : resource.manifest().leaves().toList()) {
      FieldPath inManifest = field.path().below(resource.manifest().path());
      if (field.term() instanceof Term.Constant
          || resource.leavesAlone(field)
          || !immutables.isFixed(resource.node().type(), inManifest)) {
        continue;
      }
      for (Term.Read input : editable(field)) {
        if (naming.stream().noneMatch(input::overlaps) && reported.add(input)) {
          context.warn(
              Code.EDITABLE_IDENTITY,
              field,
              "`%s` can be edited, but this field cannot: the edit is accepted, and then fails on every reconcile"
                  .formatted(InputFields.nameOf(input)),
              "mark the input `immutable=true`, put it in the object's name, or use `updatePolicy: Recreate`");
        }
      }
    }
  }

  private List<Term.Read> editable(TermLocation field) {
    return InputFields.in(field.term()).stream()
        .filter(input -> input.path().size() > 1 && context.inputs().isEditable(input))
        .toList();
  }

  private static boolean mayBeKept(Resource resource) {
    TermLocation spec = resource.at("spec");
    TermLocation managed = spec.key("managementPolicies");
    return resource.node().policies().deletion() == Policies.Deletion.ORPHAN
        || spec.key("deletionPolicy").mayBe("Orphan")
        || (managed.isPresent()
            && managed.items().stream()
                .map(TermLocation::text)
                .noneMatch(Set.of("*", "Delete")::contains))
        || PROTECTIONS.stream().anyMatch(field -> spec.at(field).mayBe("true"))
        || KEEPING_ANNOTATIONS.entrySet().stream()
            .anyMatch(
                entry ->
                    entry.getValue().stream().anyMatch(resource.annotation(entry.getKey())::mayBe));
  }
}
