package dev.jackdaw.e2e;

import static dev.jackdaw.e2e.Eventually.eventually;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.prune.Approvals;
import dev.jackdaw.core.prune.Hold;
import dev.jackdaw.core.prune.Holds;
import dev.jackdaw.core.prune.PruneBasis;
import dev.jackdaw.crossplane.model.Owners;
import dev.jackdaw.crossplane.model.Xr;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** What survives when an XRD or an XR is deleted or replaced. */
class CompositeLifecycleTest extends CompositeCase {
  private static final String HOME =
      "extra: {home: {apiVersion: v1, kind: Namespace, metadata: {name: %s}}}";
  private static final String GUARDED =
      "metadata: {annotations: {argocd.argoproj.io/sync-options: '%sPrune=false,Delete=false'}}";
  private static final String ESTATE =
"""
apiVersion: kro.run/v1alpha1
kind: ResourceGraphDefinition
metadata: {name: estate}
spec:
  schema: {apiVersion: v1, kind: Estate, scope: Cluster, spec: {note: string}}
  resources:
    - {id: home, template: {apiVersion: v1, kind: Namespace, metadata: {name: "${schema.metadata.name}"}}}
""";
  private static final String KEEPER =
"""
apiVersion: kro.run/v1alpha1
kind: ResourceGraphDefinition
metadata: {name: keeper}
spec:
  schema: {apiVersion: v1, kind: Keeper, spec: {names: "[]string"}}
  resources:
    - {id: plain, template: {apiVersion: v1, kind: ConfigMap, metadata: {name: plain}}}
    - id: kept
      deletionPolicy: Orphan
      forEach: [{name: "${schema.spec.names}"}]
      template: {apiVersion: v1, kind: Secret, metadata: {name: "${name}"}}
""";

  @Test
  void anXrdThatIsDeletedInTheForegroundWaitsForItsXrsWithData() {
    String xrd = define("Chest");
    String crd = xrd.replace("xrd/", "crd/");
    create("Chest", "x", "secrets: [a]");
    create("Chest", "plain", "keys: [a]");
    Map<String, String> before = secrets();
    // As Crossplane leaves it.
    namespace.patch(
        crd, "metadata: {ownerReferences: [%s]}".formatted(Owners.controlling(namespace.get(xrd))));
    eventually(() -> assertThat(Metadata.of(namespace.get(crd)).controllerUid()).isEmpty());

    namespace.kubectl("delete", xrd, "--cascade=foreground", "--wait=false");

    namespace.awaitAbsent("chest/plain");
    namespace.awaitCondition(xrd, "DeletionHeld", "True");
    awaitCollected(xrd);
    assertThat(Metadata.of(namespace.get(crd)).isTerminating()).isFalse();
    assertThat(secrets()).isEqualTo(before);

    namespace.kubectl("delete", "chest/x");
    List.of(xrd, crd).forEach(namespace::awaitAbsent);
  }

  @Test
  void anXrdThatIsOrphanedWhileNoControllerRunsCostsNoXr() {
    String xrd = define("Trunk");
    create("Trunk", "plain", "keys: [a]");

    whileStopped(
        () -> {
          namespace.kubectl("delete", xrd, "--cascade=orphan", "--wait=false");
          awaitCollected(xrd);
        });

    assertThat(namespace.awaitCondition(xrd, "DeletionHeld", "True")).contains("/plain");
    namespace.kubectl("delete", xrd, "--cascade=orphan", "--timeout=2m");
    assertThat(Metadata.of(namespace.get("trunk/plain")).isTerminating()).isFalse();
  }

  @Test
  void aCrdWithItsXrdsLabelsIsNotPrunedByArgoCd() {
    String xrd = define("Tin");

    namespace.kubectl("label", xrd, "app.kubernetes.io/instance=platform");

    namespace.await(
        xrd.replace("xrd/", "crd/"),
"""
metadata:
  labels: {app.kubernetes.io/instance: platform}
  annotations: {argocd.argoproj.io/sync-options: "Prune=false,Delete=false"}
""");
  }

  @Test
  void aCrdIsGuardedFromArgoCdAsItLosesItsOwnerThoughItsXrdIsBeingDeleted() {
    String xrd = define("Urn");
    String crd = xrd.replace("xrd/", "crd/");
    create("Urn", "x", "secrets: [a]");
    namespace.kubectl("delete", xrd, "--wait=false");
    namespace.awaitCondition(xrd, "DeletionHeld", "True");

    namespace.patch(
        crd,
        "metadata: {labels: {app: shop}, ownerReferences: [%s]}"
            .formatted(Owners.controlling(namespace.get(xrd))));

    namespace.await(crd, GUARDED.formatted(""));
    assertThat(Metadata.of(namespace.get(crd)).controllerUid()).isEmpty();
  }

  @Test
  void aNamespaceThatIsStillComposedOutlivesTheXrOnceSomethingInItIsReleased() {
    String parcel = definitionOf("Parcel").replace("  group:", "  scope: Cluster\n  group:");
    String home = namespace.name() + "-home";
    String other = parcel.split("---\n", -1)[1].replace("name: parcel", "name: second");
    cluster.grantFor(Ran.file(parcel));
    CompositeCluster.define(namespace, parcel);
    create(
        "Parcel",
        "x",
"""
extra: {home: {apiVersion: v1, kind: Namespace, metadata: {name: %s}},
        a: {apiVersion: v1, kind: Secret, metadata: {name: data, namespace: %1$s}}}
"""
            .formatted(home));
    var inside = new Namespace(cluster.sandbox.kubectl(), home);
    List<String> released = inside.list("secrets");
    assertThat(released).hasSize(1);
    namespace.apply(other.replace("kind: Input", "kind: Input, other: input"));
    namespace.patch(
        "parcel/x", "spec: {extra: {a: null}, crossplane: {compositionRef: {name: second}}}");
    String token = awaitHeld("parcel/x", "a").getFirst().token();

    namespace.kubectl("annotate", "parcel/x", Approvals.RELEASE + "=" + token);
    awaitHeld("parcel/x");
    whileStopped(
        () -> namespace.patch("parcel/x", "spec: {extra: {home: {metadata: {labels: {a: b}}}}}"));
    namespace.await("namespace/" + home, "metadata: {labels: {a: b}}");
    namespace.kubectl("label", "namespace/" + home, "a-");
    namespace.await("namespace/" + home, "metadata: {labels: {a: b}}");
    namespace.awaitReady("parcel/x");
    assertThat(Metadata.of(namespace.get("namespace/" + home)).controllerUid()).isEmpty();
    namespace.kubectl("delete", "parcel/x", "--cascade=foreground", "--timeout=2m");

    assertThat(Metadata.of(namespace.get("namespace/" + home)).isTerminating()).isFalse();
    assertThat(inside.list("secrets")).isEqualTo(released);
  }

  @Test
  void aNamespaceOfAnotherXrOrOfAnInstanceOutlivesItsOwnerOnceSomethingInItIsReleased() {
    defineNamespaceOwners();
    String ofXr = namespace.name() + "-xr";
    String ofInstance = namespace.name() + "-instance";
    create("Yard", ofXr, HOME.formatted(ofXr));
    namespace.apply(
        "{apiVersion: kro.run/v1, kind: Estate, metadata: {name: %s}, spec: {}}"
            .formatted(ofInstance));
    namespace.awaitReady("estate/" + ofInstance);
    List<Namespace> homes =
        Stream.of(ofXr, ofInstance).map(name -> new Namespace(namespace.client(), name)).toList();
    for (Namespace home : homes) {
      home.apply(xr("secrets: [a]"));
      home.awaitReady(XR);
    }
    namespace.apply(composition("omit: a"));
    for (Namespace home : homes) {
      home.awaitCondition(XR, "DeletionHeld", "True");
      String token = Holds.on(Metadata.of(home.get(XR))).pending().getFirst().token();
      home.kubectl("annotate", XR, Approvals.RELEASE + "=" + token);
      home.await(XR, "spec: {crossplane: {resourceRefs: []}}");
    }

    namespace.kubectl("delete", "yard/" + ofXr, "--cascade=foreground", "--timeout=2m");
    namespace.kubectl("delete", "estate/" + ofInstance, "--timeout=2m");

    for (Namespace home : homes) {
      assertThat(Metadata.of(home.get("namespace/" + home.name())).isTerminating()).isFalse();
      assertThat(home.list("secrets")).hasSize(1);
    }
  }

  @Test
  void anXrDeletesNoNamespaceThatHoldsAnInstancesOrphan() {
    defineNamespaceOwners();
    List<String> names =
        Stream.of("-pruned", "-deleted", "-empty").map(end -> namespace.name() + end).toList();
    for (String name : names) {
      create("Yard", name, HOME.formatted(name));
    }
    for (String name : names.subList(0, 2)) {
      putOrphanIn(name, "Secret");
    }

    for (String name : List.of(names.get(0), names.get(2))) {
      namespace.patch("yard/" + name, "spec: {extra: null}");
      namespace.await("yard/" + name, "spec: {crossplane: {resourceRefs: []}}");
    }
    namespace.kubectl("delete", "yard/" + names.get(1));

    names.subList(0, 2).forEach(this::assertOutlivesItsXr);
    assertGoes(names.get(2));
  }

  @Test
  void anInstancesOrphanKeepsItsNamespaceThoughTheXrIsDeletedInTheForeground() {
    Namespace home = homeOfPausedXr("names: [a]");

    deletePausedXrInForeground(home.name());

    assertOutlivesItsXr(home.name());
    assertThat(home.list("secrets")).hasSize(1);
  }

  @Test
  void anOrphanThatIsWrittenAsTheControllerStartsKeepsItsNamespaceInTheSameWay() {
    Namespace home = homeOfPausedXr("names: []");

    whileStopped(() -> home.patch("keeper/k", "spec: {names: [a]}"));
    eventually(() -> assertThat(home.list("secrets")).hasSize(1));
    namespace.kubectl("delete", "yard/" + home.name(), "--cascade=foreground", "--wait=false");
    awaitCollected("yard/" + home.name());

    assertOutlivesItsXr(home.name());
  }

  @Test
  void aChildThatAnInstanceReleasesKeepsItsNamespaceInTheSameWay() {
    Namespace home = homeOfPausedXr("names: []");

    home.kubectl("delete", "keeper/k", "--cascade=orphan", "--timeout=2m");
    // The object's kind may have left every definition by the time that the XR goes.
    assertThat(home.get("namespace/" + home.name()).at("/metadata/annotations").propertyNames())
        .contains("jackdaw.dev/holds-released");
    deletePausedXrInForeground(home.name());

    assertOutlivesItsXr(home.name());
    assertThat(Metadata.of(home.get("configmap/plain")).name()).isEqualTo("plain");
  }

  @Test
  void anOrphanThatIsRestoredIntoTheNamespaceOfAPausedXrSurvivesAForegroundDeletion() {
    Namespace home = homeOfPausedXr("names: []");
    putOrphanIn(home.name(), "Secret");

    deletePausedXrInForeground(home.name());

    assertOutlivesItsXr(home.name());
    assertThat(home.list("secrets")).hasSize(1);
  }

  @Test
  void anObjectThatAnXrReleasedKeepsANamespaceThatItIsRestoredInto() {
    defineNamespaceOwners();
    String name = namespace.name() + "-home";
    create("Yard", name, HOME.formatted(name));
    ready("secrets: [a]");
    String secret = secret("a");
    namespace.apply(composition("omit: a"));
    String token = awaitHeld(XR, "a").getFirst().token();
    namespace.kubectl("label", secret, XR, "app=shop");
    namespace.kubectl("annotate", XR, Approvals.RELEASE + "=" + token);
    awaitHeld(XR);
    namespace.await(secret, GUARDED.formatted(""));
    ObjectNode saved = (ObjectNode) namespace.get(secret);
    saved.withObjectProperty("metadata").retain("name", "labels", "annotations");
    new Namespace(namespace.client(), name).apply(saved.toString());

    namespace.kubectl("delete", "yard/" + name, "--cascade=foreground", "--timeout=2m");

    assertOutlivesItsXr(name);
  }

  @Test
  void aNamespaceLosesTheOwnerReferenceThatCrossplaneGaveItThoughItsXrIsPaused() {
    Namespace home = homeOfPausedXr("names: []");
    String name = home.name();
    JsonNode owner = Owners.controlling(namespace.get("yard/" + name));

    whileStopped(
        () -> {
          putOrphanIn(name, "Secret");
          namespace.kubectl("label", "yard/" + name, "namespace/" + name, "app=shop");
          namespace.patch(
              "namespace/" + name,
              "metadata: {ownerReferences: [%s], annotations: {%s: null, %s}}"
                  .formatted(
                      owner, Owners.ANNOTATION, "argocd.argoproj.io/sync-options: Replace=true"));
        });
    eventually(() -> assertOutlivesItsXr(name));
    namespace.await("namespace/" + name, GUARDED.formatted("Replace=true,"));
    deletePausedXrInForeground(name);

    assertOutlivesItsXr(name);
  }

  @Test
  void aNamespaceWithNothingToKeepGoesWithItsXrUnlessThatIsOrphaned() {
    defineNamespaceOwners();
    for (String cascade : List.of("background", "foreground", "orphan")) {
      String name = namespace.name() + "-" + cascade;
      create("Yard", name, HOME.formatted(name));
      namespace.kubectl("delete", "yard/" + name, "--cascade=" + cascade, "--timeout=2m");
    }

    assertGoes(namespace.name() + "-background");
    assertGoes(namespace.name() + "-foreground");
    String orphaned = namespace.name() + "-orphan";
    assertOutlivesItsXr(orphaned);
    assertThat(Owners.controllerUid(namespace.get("namespace/" + orphaned))).isEmpty();
  }

  @Test
  void aNamespaceIsHeldIfNoControllerSawHowItsXrWasDeleted() {
    defineNamespaceOwners();
    String orphaned = namespace.name() + "-orphaned";
    String deleted = namespace.name() + "-deleted";
    String unguarded = HOME.replace("%s", "%s, annotations: {jackdaw.dev/prune-policy: Automatic}");
    List.of(orphaned, deleted).forEach(name -> create("Yard", name, unguarded.formatted(name)));

    whileStopped(
        () -> {
          namespace.kubectl("delete", "yard/" + deleted, "--wait=false");
          namespace.kubectl("delete", "yard/" + orphaned, "--cascade=orphan", "--wait=false");
          awaitCollected("yard/" + orphaned);
        });

    awaitHeld("yard/" + orphaned, "home");
    namespace.kubectl("delete", "yard/" + orphaned, "--cascade=orphan", "--timeout=2m");
    assertOutlivesItsXr(orphaned);
    String token = awaitHeld("yard/" + deleted, "home").getFirst().token();
    namespace.kubectl("annotate", "yard/" + deleted, Approvals.APPROVE + "=" + token);
    namespace.awaitAbsent("yard/" + deleted);
    assertGoes(deleted);
  }

  @Test
  void aComposedNamespaceWithItsXrsLabelIsNotPrunedByArgoCd() {
    defineNamespaceOwners();
    String name = namespace.name() + "-home";
    create("Yard", name, HOME.formatted(name + ", labels: {app: shop}"));
    assertThat(namespace.get("namespace/" + name).toString()).doesNotContain("argocd");

    namespace.kubectl("label", "yard/" + name, "app=shop");

    namespace.await("namespace/" + name, GUARDED.formatted(""));
  }

  @Test
  void aNamespaceThatAnEarlierBuildMarkedToOutliveItsXrStays() {
    defineNamespaceOwners();
    String pruned = namespace.name() + "-pruned";
    String deleted = namespace.name() + "-deleted";
    for (String name : List.of(pruned, deleted)) {
      create("Yard", name, HOME.formatted(name));
      namespace.patch(
          "namespace/" + name,
          "metadata: {annotations: {%s: null, jackdaw.dev/outlives: Yard.test.jackdaw.dev/%s}}"
              .formatted(Owners.ANNOTATION, name));
      eventually(() -> assertThat(Owners.controllerUid(namespace.get("ns/" + name))).isNotEmpty());
    }

    namespace.patch("yard/" + pruned, "spec: {extra: null}");
    namespace.await("yard/" + pruned, "spec: {crossplane: {resourceRefs: []}}");
    namespace.kubectl("delete", "yard/" + deleted, "--timeout=2m");

    List.of(pruned, deleted).forEach(this::assertOutlivesItsXr);
  }

  @Test
  void aNamespaceThatHasDroppedOutOfTheReferencesStillGoesWithItsXr() {
    defineNamespaceOwners();
    String name = namespace.name() + "-home";
    create("Yard", name, HOME.formatted(name));
    String emptied = Ran.file(Puppet.xr(name, "").replace("Bundle", "Yard")).toString();
    whileStopped(() -> namespace.kubectl("replace", "-f", emptied));
    namespace.await("yard/" + name, "spec: {crossplane: {resourceRefs: []}}");
    assertOutlivesItsXr(name);

    namespace.kubectl("delete", "yard/" + name, "--timeout=2m");

    assertGoes(name);
  }

  @Test
  void aNamespaceLosesCrossplanesOwnerReferenceThoughItHasLostItsReferenceAndItsLabel() {
    String name = homeOfPausedXr("names: []").name();
    JsonNode owner = Owners.controlling(namespace.get("yard/" + name));

    whileStopped(
        () -> {
          putOrphanIn(name, "Secret");
          namespace.patch("yard/" + name, "spec: {crossplane: {resourceRefs: []}}");
          namespace.patch(
              "namespace/" + name,
              "metadata: {ownerReferences: [%s], annotations: {%s: null}, labels: {%s: null}}"
                  .formatted(owner, Owners.ANNOTATION, Xr.LABEL));
        });
    eventually(() -> assertOutlivesItsXr(name));
    deletePausedXrInForeground(name);

    assertOutlivesItsXr(name);
  }

  @Test
  void aReferenceThatMayNotBeReadNeitherHidesANamespaceNorPreventsItsHold() {
    defineNamespaceOwners();
    String name = namespace.name() + "-home";
    String xr = "yard/" + name;
    create("Yard", name, HOME.formatted(name));

    whileStopped(
        () -> {
          // With no status and no basis it counts as restored, so all its references are read.
          namespace.kubectl("annotate", xr, PruneBasis.ANNOTATION + "-");
          namespace.setStatus(xr, "null");
          namespace.patch(
              xr,
"""
spec: {crossplane: {resourceRefs: [{apiVersion: v1, kind: LimitRange, name: a, namespace: %s},
                                   {apiVersion: v1, kind: Namespace, name: %1$s}]}}
"""
                  .formatted(name));
          namespace.kubectl("delete", xr, "--wait=false");
        });

    String token = awaitHeld(xr, "home").getFirst().token();
    assertThat(namespace.get(xr).at("/spec/crossplane/resourceRefs")).hasSize(2);
    namespace.kubectl("annotate", xr, Approvals.APPROVE + "=" + token);
    namespace.awaitAbsent(xr);
    assertGoes(name);
  }

  @Test
  void anInstanceNotesAReleaseInAComposedNamespaceThatStillHasItsOwnerReference() {
    defineNamespaceOwners();
    // No reconcile will ever detach it, since its owner is no XR of this controller's.
    namespace.patch(
        "namespace/" + namespace.name(),
        "metadata: {ownerReferences: [%s], annotations: {%s: home}}"
            .formatted(Owners.controlling(namespace.get("rgd/keeper")), Xr.KEY));
    namespace.apply(
        "{apiVersion: kro.run/v1, kind: Keeper, metadata: {name: k}, spec: {names: [a]}}");
    namespace.awaitReady("keeper/k");

    namespace.kubectl("delete", "keeper/k", "--timeout=2m");

    Metadata home = Metadata.of(namespace.get("namespace/" + namespace.name()));
    assertThat(home.annotation("jackdaw.dev/holds-released")).endsWith("/a");
    assertThat(home.controllerUid()).isNotEmpty();
  }

  @Test
  void aRestoredXrTakesItsNamespaceBack() {
    defineNamespaceOwners();
    String name = namespace.name() + "-home";
    create("Yard", name, HOME.formatted(name));
    ObjectNode saved = ((ObjectNode) namespace.get("yard/" + name)).without("status");
    saved.withObjectProperty("metadata").retain("name", "labels", "annotations", "finalizers");
    String earlier = Metadata.of(namespace.get("namespace/" + name)).annotation(Owners.ANNOTATION);
    namespace.kubectl("delete", "yard/" + name, "--cascade=orphan", "--timeout=2m");
    namespace.kubectl("annotate", "namespace/" + name, Owners.ANNOTATION + "=" + earlier);

    namespace.kubectl("create", "-f", Ran.file(saved.toString()).toString());

    namespace.awaitReady("yard/" + name);
    JsonNode home = namespace.get("namespace/" + name);
    assertThat(Owners.controllerUid(home))
        .isEqualTo(Metadata.of(namespace.get("yard/" + name)).uid());
    assertThat(home.at("/metadata/ownerReferences")).isEmpty();
  }

  @Test
  void anOrphanIsFoundThoughNoDefinitionOfItsKindIsServed() {
    defineNamespaceOwners();
    String name = namespace.name() + "-home";
    // It is never served, as any definition is not for a moment after a start.
    namespace.apply(
"""
apiVersion: kro.run/v1alpha1
kind: ResourceGraphDefinition
metadata: {name: unserved}
spec:
  schema: {apiVersion: v1, kind: Unserved, spec: {note: string}}
  resources:
    - {id: kept, template: {apiVersion: v1, kind: ConfigMap, metadata: {name: "${nothing.name}"}}}
    - {id: unknown, template: {apiVersion: nowhere.example/v1, kind: Nothing, metadata: {name: a}}}
    - {id: unlisted, template: {apiVersion: v1, kind: Binding, metadata: {name: a}}}
""");
    namespace.awaitCondition("rgd/unserved", "Ready", "False");
    create("Yard", name, HOME.formatted(name));
    create("Yard", name + "-empty", HOME.formatted(name + "-empty"));
    putOrphanIn(name, "ConfigMap");

    namespace.kubectl("delete", "yard/" + name, "yard/" + name + "-empty", "--timeout=2m");

    assertOutlivesItsXr(name);
    assertGoes(name + "-empty");
    namespace.kubectl("delete", "rgd/unserved");
  }

  @Test
  void aNestedXrThatIsPrunedKeepsANamespaceThatHoldsAnOrphan() {
    defineNamespaceOwners();
    cluster.grant(
"""
{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: nested},
 rules: [{apiGroups: [test.jackdaw.dev], resources: [yards], verbs: [create, delete]}]}
""");
    String outer = namespace.name() + "-outer";
    String inner = namespace.name() + "-inner";
    create(
        "Yard",
        outer,
        "extra: {inner: {apiVersion: test.jackdaw.dev/v1, kind: Yard, metadata: {name: %s}, spec: {%s}}}"
            .formatted(inner, HOME.formatted(inner)));
    namespace.awaitReady("yard/" + inner);
    putOrphanIn(inner, "Secret");
    // The pause stands for a controller that is slower than the garbage collector.
    namespace.kubectl("annotate", "yard/" + inner, "crossplane.io/paused=true");
    namespace.awaitCondition("yard/" + inner, "Synced", "False");

    namespace.patch("yard/" + outer, "spec: {extra: null}");
    eventually(
        () -> assertThat(Metadata.of(namespace.get("yard/" + inner)).isTerminating()).isTrue());
    awaitCollected("yard/" + inner);
    namespace.kubectl("annotate", "yard/" + inner, "crossplane.io/paused-");

    namespace.awaitAbsent("yard/" + inner);
    assertOutlivesItsXr(inner);
  }

  @Test
  void aReplacedXrSelectsAfreshIfItsCompositionHasGone() {
    String first = namespace.name() + "-first";
    String second = namespace.name() + "-second";
    String label = "pick=" + namespace.name();
    String xr =
        Puppet.xr(
            "x",
            "keys: [a], crossplane: {compositionSelector: {matchLabels: {pick: %s}}}"
                .formatted(namespace.name()));
    namespace.apply(Puppet.composition(first));
    namespace.kubectl("label", "composition/" + first, label);
    namespace.apply(xr);
    namespace.awaitReady(XR);
    assertThat(choice("compositionRef")).isEqualTo(first);

    whileStopped(
        () -> {
          namespace.kubectl("delete", "composition/" + first);
          namespace.apply(Puppet.composition(second));
          namespace.kubectl("label", "composition/" + second, label);
          namespace.kubectl("replace", "-f", Ran.file(xr).toString());
        });

    eventually(() -> assertThat(choice("compositionRef")).isEqualTo(second));
  }

  @Test
  void aReplacedXrKeepsItsCompositionAndItsRevision() {
    String manual = "secrets: [a], crossplane: {compositionUpdatePolicy: Manual%s}";
    namespace.apply(
        Puppet.xr(
            "x", manual.formatted(", compositionRef: {name: %s}".formatted(namespace.name()))));
    namespace.awaitReady(XR);
    String pinned = choice("compositionRevisionRef");
    namespace.apply(composition("other: input"));
    String ofComposition = "crossplane.io/composition-name=" + namespace.name();
    eventually(
        () ->
            assertThat(
                    Json.parse(
                            namespace.kubectl(
                                "get", "compositionrevisions", "-l", ofComposition, "-o", "json"))
                        .path("items"))
                .hasSize(2));

    namespace.replace(Puppet.xr("x", manual.formatted("")));

    eventually(() -> assertThat(refs()).hasSize(1));
    assertThat(choice("compositionRef")).isEqualTo(namespace.name());
    assertThat(choice("compositionRevisionRef")).isEqualTo(pinned);

    namespace.awaitReady(XR);
    String file = Ran.file(Puppet.xr("x", manual.formatted(""))).toString();
    whileStopped(() -> namespace.kubectl("replace", "-f", file));

    eventually(() -> assertThat(refs()).hasSize(1));
    assertThat(choice("compositionRef")).isEqualTo(namespace.name());
    assertThat(choice("compositionRevisionRef")).isEqualTo(pinned);

    namespace.patch(XR, "spec: {crossplane: {compositionRevisionRef: null}}");
    eventually(() -> assertThat(choice("compositionRevisionRef")).isNotIn("", pinned));
  }

  @Test
  void aRestoredXrThatIsDeletedBeforeItsFirstRunTakesItsResourcesAlong() {
    restorePaused();

    namespace.kubectl("delete", XR, "--wait=false");
    resume();

    namespace.awaitAbsent(XR);
    eventually(() -> assertThat(composed()).isEmpty());
  }

  @Test
  void aRestoredXrThatIsOrphanedBeforeItsFirstRunLeavesItsResources() {
    restorePaused();

    namespace.kubectl("delete", XR, "--cascade=orphan", "--wait=false");
    awaitCollected(XR);
    resume();

    namespace.awaitAbsent(XR);
    assertThat(composed()).hasSize(3).allMatch(one -> Metadata.of(one).controllerUid().isEmpty());
  }

  @Test
  void aRestoredXrThatIsDeletedWhileNoControllerRunsAsksAboutItsData() {
    restorePaused();
    String a = secret("a");
    whileStopped(
        () -> {
          namespace.kubectl("delete", XR, "--wait=false");
          resume();
        });

    Map<String, String> tokens =
        awaitHeld(XR, "a", "b").stream().collect(toMap(Hold::resource, Hold::token));
    assertThat(composed()).hasSize(3);
    namespace.kubectl(
        "annotate",
        XR,
        Approvals.RELEASE + "=" + tokens.get("a"),
        Approvals.APPROVE + "=" + tokens.get("b"));

    namespace.awaitAbsent(XR);
    eventually(() -> assertThat(composed()).isEmpty());
    assertThat(namespace.list("secrets")).containsExactly(a);
  }

  /** An XR kind and an instance kind that make Namespaces, and a kind that lives in them. */
  private void defineNamespaceOwners() {
    if (namespace.get("rgd/estate").isMissingNode()) {
      String yard = definitionOf("Yard").replace("  group:", "  scope: Cluster\n  group:");
      cluster.grantFor(Ran.file(yard), Ran.file(ESTATE), Ran.file(KEEPER));
      CompositeCluster.define(namespace, yard);
      namespace.define(ESTATE);
      namespace.define(KEEPER);
    }
  }

  /** With an instance in it. The pause stands for a controller that is behind. */
  private Namespace homeOfPausedXr(String spec) {
    defineNamespaceOwners();
    String name = namespace.name() + "-home";
    create("Yard", name, HOME.formatted(name));
    namespace.kubectl("annotate", "yard/" + name, "crossplane.io/paused=true");
    namespace.awaitCondition("yard/" + name, "Synced", "False");
    var home = new Namespace(namespace.client(), name);
    home.apply(
        "{apiVersion: kro.run/v1, kind: Keeper, metadata: {name: k}, spec: {%s}}".formatted(spec));
    home.awaitReady("keeper/k");
    return home;
  }

  private void deletePausedXrInForeground(String name) {
    namespace.kubectl("delete", "yard/" + name, "--cascade=foreground", "--wait=false");
    awaitCollected("yard/" + name);
    namespace.kubectl("annotate", "yard/" + name, "crossplane.io/paused-");
    namespace.awaitAbsent("yard/" + name);
  }

  private void putOrphanIn(String home, String kind) {
    new Namespace(namespace.client(), home)
        .apply(
            "{apiVersion: v1, kind: %s, metadata: {name: kept, annotations: {jackdaw.dev/deletion-policy: Orphan}}}"
                .formatted(kind));
  }

  private void assertGoes(String name) {
    JsonNode home = namespace.get("namespace/" + name);
    assertThat(home.isMissingNode() || Metadata.of(home).isTerminating()).isTrue();
  }

  private void assertOutlivesItsXr(String name) {
    Metadata home = Metadata.of(namespace.get("namespace/" + name));
    assertThat(home.name()).isEqualTo(name);
    assertThat(home.isTerminating()).isFalse();
    assertThat(home.controllerUid()).isEmpty();
  }

  private String choice(String field) {
    return Json.text(namespace.get(XR).at("/spec/crossplane/" + field + "/name"));
  }
}
