package dev.jackdaw.authoring.rbac;

import dev.jackdaw.authoring.workspace.Composites;
import dev.jackdaw.core.crd.Plural;
import dev.jackdaw.core.document.Document;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.schema.ApiKind;
import dev.jackdaw.core.schema.Catalog;
import dev.jackdaw.core.schema.Crds;
import dev.jackdaw.core.schema.KindSchema;
import dev.jackdaw.core.schema.ResourceType;
import dev.jackdaw.crossplane.model.Composition;
import dev.jackdaw.crossplane.model.CrossplaneKinds;
import dev.jackdaw.crossplane.model.DeclaredResources;
import dev.jackdaw.crossplane.model.Xrd;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** What the engine needs for Crossplane's kinds, as far as the files show it. */
public record CompositeRules(Composites composites, Catalog kinds) {
  static Rules base() {
    String group = CrossplaneKinds.XRD.kind().group();
    return new Rules()
        .allow(CrossplaneKinds.XRD, "", "list", "watch", "patch")
        .allow(CrossplaneKinds.COMPOSITION, "", "list", "watch")
        .allow(CrossplaneKinds.REVISION, "", "list", "watch", "create", "update")
        .allow(group, CrossplaneKinds.XRD.plural() + "/status", "", "update")
        .allow(group, CrossplaneKinds.REVISION.plural() + "/status", "", "update")
        // Some servers ask for these before they let an owner reference block deletion.
        .allow(group, CrossplaneKinds.XRD.plural() + "/finalizers", "", "update")
        .allow(group, CrossplaneKinds.COMPOSITION.plural() + "/finalizers", "", "update")
        .allow(CrossplaneKinds.FUNCTION_REVISION, "", "list", "watch");
  }

  void addTo(Rules rules) {
    for (Document document : composites.xrds()) {
      var xrd = new Xrd(document.root());
      ResourceType type = xrd.type();
      rules.allow(Crds.TYPE, type.resource(), "patch");
      rules.allow(type, "", "get", "list", "watch", "update", "patch", "delete");
      rules.allow(type.kind().group(), type.plural() + "/status", "", "update", "patch");
      rules.allow(type.kind().group(), type.plural() + "/finalizers", "", "update");
      if (xrd.mayOwnNamespaces()) {
        // To protect a Namespace that was composed earlier, which no file need show.
        rules.allow("", "namespaces", "", "list", "watch", "patch");
      }
    }
    typesOf(DeclaredResources::composedBy)
        .forEach(
            type -> rules.allow(type, "", "get", "list", "watch", "create", "patch", "delete"));
    typesOf(DeclaredResources::readBy).forEach(type -> rules.allow(type, "", "list", "watch"));
  }

  List<ResourceType> xrTypes() {
    return composites.xrds().stream().map(document -> new Xrd(document.root()).type()).toList();
  }

  List<String> names() {
    return (composites.xrds().isEmpty() ? composites.compositions() : composites.xrds())
        .stream().map(document -> Metadata.of(document.root()).name()).toList();
  }

  Stream<String> warnings() {
    Stream<String> unknown =
        Stream.concat(kindsOf(DeclaredResources::composedBy), kindsOf(DeclaredResources::readBy))
            .distinct()
            .filter(kind -> kinds.find(kind).isEmpty())
            .map("the plural of %s is guessed: pass its CRD with --crds"::formatted);
    String incomplete =
        "a function can compose or require any kind, and this role has only those that a Composition spells out";
    return composites.isEmpty() ? unknown : Stream.concat(unknown, Stream.of(incomplete));
  }

  private Stream<ResourceType> typesOf(Function<Composition, List<ApiKind>> named) {
    return kindsOf(named)
        .map(
            kind ->
                kinds
                    .find(kind)
                    .map(KindSchema::type)
                    .orElseGet(() -> new ResourceType(kind, Plural.of(kind.kind()), true)));
  }

  private Stream<ApiKind> kindsOf(Function<Composition, List<ApiKind>> named) {
    return composites.compositions().stream()
        .flatMap(document -> named.apply(new Composition(document.root())).stream());
  }
}
