package dev.jackdaw.crossplane.pipeline;

import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jackdaw.core.document.Yaml;
import dev.jackdaw.core.graph.Policies;
import dev.jackdaw.core.plan.ManagedChild;
import dev.jackdaw.core.plan.SecretValues;
import dev.jackdaw.core.prune.Approvals;
import dev.jackdaw.core.prune.Hold;
import dev.jackdaw.core.prune.PruneGuard;
import dev.jackdaw.core.schema.ApiKind;
import dev.jackdaw.core.schema.BuiltInKinds;
import dev.jackdaw.core.schema.KindSchema;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.core.schema.Schema;
import dev.jackdaw.crossplane.model.Composition;
import dev.jackdaw.crossplane.model.ControllerRefOwnership;
import dev.jackdaw.crossplane.model.Owners;
import dev.jackdaw.crossplane.model.Xr;
import dev.jackdaw.crossplane.prune.XrBasis;
import dev.jackdaw.crossplane.prune.XrGuard;
import dev.jackdaw.crossplane.prune.XrPrunePlan;
import dev.jackdaw.crossplane.wire.Wire;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.node.ObjectNode;

/** Pipelines and their pruning, with a Java method as the function. */
class PipelineRunnerTest {
  private static final Composition TWO_STEPS =
      new Composition(
          map(
              "spec: {pipeline: [{step: one, functionRef: {name: first}}, {step: two, functionRef: {name: second}}]}"));
  private static final Xr XR = xr("");
  private static final String SECRET = "{apiVersion: v1, kind: Secret}";

  /** The first function is the test's, and the second passes on what it is given. */
  private static PipelineEnvironment environment(
      Function<Wire.Request, Wire.Response.Builder> function) {
    var kinds = new BuiltInKinds();
    return new PipelineEnvironment(
        (name, request) ->
            (name.equals("first")
                    ? function.apply(request)
                    : Wire.Response.newBuilder().setDesired(request.getDesired()))
                .build(),
        _ ->
            List.of(
                map(
                    "apiVersion: v1, kind: Secret, metadata: {name: login}, stringData: {password: open-sesame}")),
        kinds,
        (kind, _) -> kinds.find(kind).map(KindSchema::type));
  }

  @Test
  void aResourceIsOwnedAndInTheXrsNamespaceAndKeepsItsName() {
    String wanted = "a: {apiVersion: v1, kind: Secret, metadata: {name: new, namespace: other}}";
    Composed fresh =
        run(XR, List.of(), _ -> wanting(wanted))
            .result()
            .desired()
            .orElseThrow()
            .resources()
            .get("a");
    assertThat(fresh.ref().qualifiedName()).isEqualTo("shop/new");
    assertThat(Owners.controls(XR.object(), fresh.manifest())).isTrue();
    assertThat(
            run(XR, List.of(member("a", "Secret")), _ -> wanting(wanted))
                .result()
                .desired()
                .orElseThrow()
                .refs())
        .map(ObjectRef::name)
        .containsExactly("a");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      a: {data: {}}                                             | needs a key, an apiVersion and a kind
      a: {apiVersion: v1, kind: Unheard}                        | is not served
      a: {apiVersion: v1, kind: Namespace}                      | cluster-scoped
      a: {apiVersion: v1, kind: Secret, metadata: {name: A_b}}  | not a DNS subdomain
      a: {apiVersion: v1, kind: Secret, metadata: {labels: 1}}  | malformed
      a: &same {apiVersion: v1, kind: Secret, metadata: {name: x}}, b: *same | "a" is Secret shop/x too
      """)
  void oneBadResourceFailsTheRunAndBlamesTheStepThatWroteIt(String resources, String words) {
    PipelineResult.Failed failed = failureOf(run(XR, List.of(), _ -> wanting(resources)));
    assertThat(failed.step()).isEqualTo("one");
    assertThat(failed.why()).contains(words);
  }

  @Test
  void anEmptyAnswerOrALostKeyIsNoWishForNothing() {
    assertThat(failureOf(run(XR, List.of(), _ -> Wire.Response.newBuilder())).why())
        .contains("empty");
    assertThat(failureOf(run(XR, List.of(member("", "Secret")), _ -> wanting(""))).why())
        .contains(Xr.KEY);
  }

  @Test
  void aRequirementIsFetchedAndItsSecretIsMaskedInAFatalResult() {
    Wire.ResourceSelector login =
        Wire.ResourceSelector.newBuilder()
            .setApiVersion("v1")
            .setKind("Secret")
            .setNamespace("shop")
            .setMatchName("login")
            .build();
    PipelineRunner runner =
        run(
            XR,
            List.of(),
            request ->
                request.containsRequiredResources("login")
                    ? wanting("")
                        .addResults(
                            Wire.Result.newBuilder()
                                .setSeverity(Wire.Result.Severity.FATAL)
                                .setMessage("tried open-sesame"))
                    : wanting("")
                        .setRequirements(
                            Wire.Requirements.newBuilder().putResources("login", login)));
    assertThat(failureOf(runner).why()).endsWith("tried " + SecretValues.MASK);
  }

  @Test
  void aResourceThatTheReferencesLostIsObservedOnASecondRun() {
    var runner =
        new PipelineRunner(
            TWO_STEPS,
            XR,
            List.of(),
            (_, _) -> List.of(member("a", "Secret")),
            environment(_ -> wanting("a: " + SECRET)));
    assertThat(runner.observed()).containsOnlyKeys("a");
    assertThat(runner.result().desired().orElseThrow().refs())
        .map(ObjectRef::name)
        .containsExactly("a");
  }

  /** The function leaves the resource out if the spec says so, or else because of its own whim. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      ConfigMap | ''          | true  | ''      | delete
      Secret    | ''          | false | ''      | keep
      Secret    | drop: true  | false | ''      | delete
      Secret    | ''          | true  | ''      | hold
      Secret    | other: true | true  | ''      | hold
      Secret    | drop: true  | true  | ''      | hold
      Secret    | ''          | true  | approve | delete
      Secret    | ''          | true  | release | release
      """)
  void aGuardedResourceGoesOnlyOnRequestOrApproval(
      String kind, String edit, boolean whim, String answer, String expected) {
    Schema schema =
        Schema.of(map("properties: {spec: {x-kubernetes-preserve-unknown-fields: true}}"));
    XrBasis basis =
        new XrBasis(xr(edit), schema, "r").after(new XrBasis(XR, schema, "r"), Set.of("a"));
    PipelineRunner runner =
        run(
            basis.xr(),
            List.of(member("a", kind)),
            request -> {
              boolean drops =
                  Structs.json(request.getObserved().getComposite().getResource())
                      .at("/spec/drop")
                      .asBoolean(false);
              return wanting(whim || drops ? "" : "a: " + SECRET.replace("Secret", kind));
            });
    Function<Approvals, XrPrunePlan> planWith =
        approvals ->
            new XrGuard(
                    basis,
                    PruneGuard.DEFAULTS,
                    approvals,
                    runner.result().desired().orElseThrow(),
                    runner.members(),
                    runner::rerun)
                .plan();
    Set<String> tokens =
        planWith.apply(Approvals.NONE).holds().stream().map(Hold::token).collect(toSet());
    XrPrunePlan plan =
        planWith.apply(
            new Approvals(
                answer.equals("approve") ? tokens : Set.of(),
                answer.equals("release") ? tokens : Set.of()));
    assertThat(
            "delete".repeat(plan.toDelete().size())
                + "release".repeat(plan.toRelease().size())
                + "hold".repeat(plan.kept().size()))
        .isEqualTo(expected.equals("keep") ? "" : expected);
  }

  @ParameterizedTest
  @CsvSource({
    "a, a, true",
    "a b, c, false",
    "a b c, c, true",
    "a b c, d, false",
    "a b c d, a, true",
    "a b c d, d,",
    "a b c d, 1 more,"
  })
  void aListOfResourcesThatWasCutDoesNotClearTheRest(String keys, String key, Boolean isListed) {
    String message = ResourceList.UNREADY.write(List.of(keys.split(" ", -1)));
    assertThat(ResourceList.UNREADY.includes(message, key))
        .isEqualTo(Optional.ofNullable(isListed));
    assertThat(ResourceList.UNSYNCED.includes(message, key)).isEmpty();
  }

  private static PipelineRunner run(
      Xr xr, List<ManagedChild> members, Function<Wire.Request, Wire.Response.Builder> function) {
    return new PipelineRunner(
        TWO_STEPS, xr, members, PipelineRunner.Finder.NONE, environment(function));
  }

  private static PipelineResult.Failed failureOf(PipelineRunner runner) {
    return (PipelineResult.Failed) runner.result().verdict();
  }

  private static Wire.Response.Builder wanting(String resources) {
    Wire.State.Builder desired = Wire.State.newBuilder();
    map(resources)
        .forEachEntry(
            (key, resource) ->
                desired.putResources(
                    key, Wire.Resource.newBuilder().setResource(Structs.of(resource)).build()));
    return Wire.Response.newBuilder().setDesired(desired);
  }

  private static ManagedChild member(String key, String kind) {
    ObjectNode object =
        map(
            "apiVersion: v1, kind: %s, metadata: {name: a, namespace: shop, uid: u2, annotations: {%s: '%s'}}"
                .formatted(kind, Xr.KEY, key));
    return ControllerRefOwnership.forReading(XR, Policies.Adoption.REFUSE)
        .asChild(new BuiltInKinds().find(ApiKind.of(object)).orElseThrow().type(), object);
  }

  private static Xr xr(String spec) {
    return new Xr(
        map(
            "apiVersion: example.com/v1, kind: App, metadata: {name: x, namespace: shop, uid: u1, generation: 1}, spec: {%s}"
                .formatted(spec)));
  }

  private static ObjectNode map(String fields) {
    return (ObjectNode) Yaml.parse("{" + fields + "}").getFirst();
  }
}
