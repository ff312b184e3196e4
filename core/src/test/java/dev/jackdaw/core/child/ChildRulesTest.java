package dev.jackdaw.core.child;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.document.Yaml;
import dev.jackdaw.core.graph.FieldPattern;
import dev.jackdaw.core.graph.Policies;
import dev.jackdaw.core.schema.ApiKind;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.core.schema.ResourceType;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

class ChildRulesTest {
  private static final ObjectRef REF =
      new ObjectRef(
          new ResourceType(ApiKind.of("v1", "ConfigMap"), "configmaps", true), "shop", "a");
  private static final ApplySet OWNER = owner("demo");
  private static final String TERMINATING = "metadata: {deletionTimestamp: '2026-01-01T00:00:00Z'}";
  private static final String ADOPTABLE =
      "metadata: {annotations: {jackdaw.dev/adoptable: 'true'}}";

  private static final ChildSpec APPLY = spec(Policies.Update.APPLY, Policies.Deletion.DELETE);
  private static final ChildSpec ORPHAN = spec(Policies.Update.APPLY, Policies.Deletion.ORPHAN);
  private static final ChildSpec ONCE = spec(Policies.Update.CREATE_ONLY, Policies.Deletion.DELETE);
  private static final ChildSpec RECREATE =
      spec(Policies.Update.RECREATE, Policies.Deletion.DELETE);
  private static final ChildSpec IGNORING =
      spec(Policies.Update.APPLY, Policies.Deletion.DELETE, "free");

  static Stream<Arguments> decisions() {
    return Stream.of(
        arguments("absent", APPLY, absent(), "Create"),
        arguments("as applied", APPLY, state(child(APPLY)), "Unchanged"),
        arguments("edited", edited(APPLY), state(child(APPLY)), "Update"),
        arguments("drifted", APPLY, state(child(APPLY).with("data: {key: x}")), "Update"),
        arguments(
            "another's field added", APPLY, state(child(APPLY).with("data: {b: x}")), "Unchanged"),
        arguments("an Orphan edited", edited(ORPHAN), state(child(ORPHAN)), "Update as read"),
        arguments(
            "an ignored field added", withFree(IGNORING, "x"), state(child(IGNORING)), "Unchanged"),
        arguments(
            "an ignored field edited",
            withFree(IGNORING, "y"),
            state(child(withFree(IGNORING, "x"))),
            "Unchanged"),
        arguments(
            "an ignored field dropped",
            IGNORING,
            state(child(withFree(IGNORING, "x"))),
            "Update after 1 hand-over"),
        arguments("terminating", APPLY, state(child(APPLY).with(TERMINATING)), "Wait: Terminating"),
        arguments("unowned", APPLY, state(unowned()), "Refuse: Unowned"),
        arguments(
            "unowned, terminating", APPLY, state(unowned().with(TERMINATING)), "Refuse: Unowned"),
        arguments("adoptable", APPLY, state(unowned().with(ADOPTABLE)), "Adopt"),
        arguments(
            "adoptable, terminating",
            APPLY,
            state(unowned().with(ADOPTABLE).with(TERMINATING)),
            "Wait: Terminating"),
        arguments(
            "another instance's",
            APPLY,
            state(child(APPLY, owner("other")).with(ADOPTABLE)),
            "Refuse: OwnedByOther"),
        arguments(
            "restored",
            APPLY,
            state(child(APPLY).with("metadata: {managedFields: null}")),
            "Reclaim"),
        arguments(
            "stripped, but known", APPLY, state(new Stored(unowned().object(), true)), "Update"),
        arguments("create-only, edited", edited(ONCE), state(child(ONCE)), "Unchanged"),
        arguments(
            "create-only, now Orphan",
            spec(Policies.Update.CREATE_ONLY, Policies.Deletion.ORPHAN),
            state(child(ONCE)),
            "Relabel"),
        arguments("create-only, done and gone", ONCE, recorded("done", absent()), "Completed"),
        arguments("create-only, lost", ONCE, recorded("ready", absent()), "Refuse: CreateOnlyLost"),
        arguments(
            "create-only, terminating",
            ONCE,
            recorded("ready", state(child(ONCE).with(TERMINATING))),
            "Observe"),
        arguments("no longer create-only, gone", APPLY, recorded("done", absent()), "Create"),
        arguments("frozen", edited(APPLY), frozen(state(child(APPLY))), "Observe"),
        arguments("frozen, absent", APPLY, frozen(absent()), "Wait: Frozen"),
        arguments(
            "frozen, adoptable", APPLY, frozen(state(unowned().with(ADOPTABLE))), "Wait: Frozen"));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource
  void decisions(String name, ChildSpec spec, ChildState state, String expected) {
    assertThat(describe(ChildRules.decide(spec, state, OWNER))).as(name).isEqualTo(expected);
  }

  static Stream<Arguments> rejections() {
    ChildSpec wasOrphan = spec(Policies.Update.RECREATE, Policies.Deletion.ORPHAN);
    return Stream.of(
        arguments("the template changed", edited(RECREATE), child(RECREATE), false, "Recreate"),
        arguments(
            "no digest", edited(RECREATE), child(APPLY), false, "Recreate of an unknown change"),
        arguments(
            "only the object changed",
            RECREATE,
            child(RECREATE).with("data: {key: x}"),
            false,
            "Relabel"),
        arguments("another manager's field", edited(RECREATE), child(RECREATE), true, "stands"),
        arguments("recorded as Orphan", edited(RECREATE), child(wasOrphan), false, "stands"),
        arguments("not Recreate", edited(APPLY), child(APPLY), false, "stands"));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource
  void rejections(String name, ChildSpec spec, Stored live, boolean overrules, String expected) {
    assertThat(
            ChildRules.afterRejection(new ChildManifests(spec, live, OWNER), _ -> overrules)
                .map(ChildRulesTest::describe)
                .orElse("stands"))
        .as(name)
        .isEqualTo(expected);
  }

  @Test
  void aTakeoverRequiresTheVersionThatWasRead() {
    assertThat(describe(ChildRules.afterTakeover(new ChildManifests(APPLY, unowned(), OWNER))))
        .isEqualTo("Update as read");
  }

  @Test
  void aNewCreateOnlyChildHasTheFinalizerThatKeepsItUntilItIsRecorded() {
    var create = (ChildDecision.Create) ChildRules.decide(ONCE, absent(), OWNER);

    assertThat(Metadata.of(create.manifest()).finalizers()).containsExactly(CreatedOnce.FINALIZER);
    assertThat(Metadata.of(create.manifest()).label(ApplySetLabels.PART_OF)).isEqualTo(OWNER.id());
  }

  private static String describe(ChildDecision decision) {
    return decision.getClass().getSimpleName()
        + switch (decision) {
          case ChildDecision.Wait(var cause) -> ": " + cause.getClass().getSimpleName();
          case ChildDecision.Refuse(var cause) -> ": " + cause.getClass().getSimpleName();
          case ChildDecision.Update(_, var handOvers, var requiresVersion) ->
              (requiresVersion ? " as read" : "")
                  + (handOvers.isEmpty() ? "" : " after %s hand-over".formatted(handOvers.size()));
          case ChildDecision.Recreate(_, var isKnown) -> isKnown ? "" : " of an unknown change";
          default -> "";
        };
  }

  record Stored(ObjectNode object, boolean wasWritten) implements ChildState.Live {
    Stored with(String patch) {
      return new Stored(
          Json.mapper().readerForUpdating(object.deepCopy()).readValue(yaml(patch)), wasWritten);
    }

    @Override
    public ObjectNode applied() {
      return new AppliedFields(OWNER.fieldManager(), object).values();
    }

    @Override
    public boolean isUpToDate(ObjectNode manifest) {
      return new AppliedFields(OWNER.fieldManager(), object).areExactly(manifest);
    }
  }

  private static Stored unowned() {
    return new Stored(REF.named(yaml("data: {key: theirs}")), false);
  }

  private static Stored child(ChildSpec spec) {
    return child(spec, OWNER);
  }

  /** The object as an API server stores an apply of it. */
  private static Stored child(ChildSpec spec, ApplySet owner) {
    ObjectNode object =
        owner
            .withOwnership(spec.withManifest(ChildRules.rendered(spec)), Optional.empty())
            .deepCopy();
    ObjectNode fields = fieldsOf(object).without(List.of("f:apiVersion", "f:kind"));
    fields.withObjectProperty("f:metadata").remove(List.of("f:name", "f:namespace"));
    object
        .withArray("/metadata/managedFields")
        .addObject()
        .put("manager", owner.fieldManager())
        .put("operation", "Apply")
        .set("fieldsV1", fields);
    return new Stored(object, false);
  }

  private static ObjectNode fieldsOf(JsonNode value) {
    ObjectNode fields = Json.object();
    value.forEachEntry((key, inner) -> fields.set("f:" + key, fieldsOf(inner)));
    return fields;
  }

  private static ChildSpec spec(
      Policies.Update update, Policies.Deletion deletion, String... ignored) {
    List<FieldPattern> patterns =
        Stream.of(ignored)
            .map(
                key ->
                    new FieldPattern(
                        List.of(new FieldPattern.Key("data"), new FieldPattern.Key(key))))
            .toList();
    var policies = new Policies(Optional.empty(), update, deletion, Optional.empty(), patterns);
    return new ChildSpec(REF, REF.named(yaml("data: {key: one}")), "config", policies, false);
  }

  private static ChildSpec edited(ChildSpec spec) {
    return spec.withManifest(REF.named(yaml("data: {key: two}")));
  }

  private static ChildSpec withFree(ChildSpec spec, String value) {
    return spec.withManifest(REF.named(yaml("data: {key: one, free: '%s'}".formatted(value))));
  }

  private static ChildState absent() {
    return new ChildState(Optional.empty(), CreatedOnce.NONE, false);
  }

  private static ChildState state(Stored live) {
    return new ChildState(Optional.of(live), CreatedOnce.NONE, false);
  }

  private static ChildState frozen(ChildState state) {
    return new ChildState(state.live(), state.history(), true);
  }

  private static ChildState recorded(String word, ChildState state) {
    ObjectNode instance = yaml("metadata: {uid: u, namespace: shop}");
    instance
        .withObject("/metadata/annotations")
        .put(CreatedOnce.KEY, "instance u\n" + word + " ConfigMap shop/a");
    return new ChildState(state.live(), CreatedOnce.on(Metadata.of(instance)), false);
  }

  private static ApplySet owner(String name) {
    var type = new ResourceType(ApiKind.of("kro.run/v1", "App"), "apps", true);
    return Leftovers.applySetOf(new ObjectRef(type, "shop", name), Set.of(), Set.of());
  }

  private static ObjectNode yaml(String text) {
    return (ObjectNode) Yaml.parse(text).getFirst();
  }
}
