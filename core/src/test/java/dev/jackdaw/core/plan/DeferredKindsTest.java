package dev.jackdaw.core.plan;

import static dev.jackdaw.core.plan.Pass.configMap;
import static dev.jackdaw.core.plan.Pass.resources;
import static dev.jackdaw.core.plan.Pass.yaml;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jackdaw.core.definition.Compilation;
import dev.jackdaw.core.definition.Compiler;
import dev.jackdaw.core.definition.DeferredEdit;
import dev.jackdaw.core.definition.SpecHash;
import dev.jackdaw.core.diagnostic.Code;
import dev.jackdaw.core.diagnostic.Diagnostic;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.graph.Policies.Deletion;
import dev.jackdaw.core.schema.ApiKind;
import dev.jackdaw.core.schema.BuiltInKinds;
import dev.jackdaw.core.schema.Crds;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.core.schema.ResourceType;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.node.ObjectNode;

class DeferredKindsTest {
  private static final String PROBE = "apiVersion: example.com/v1, kind: Probe";
  private static final String SERVICE = "apiVersion: v1, kind: Service";

  private static String deferred(String id, String form, String manifest, String further) {
    return "{id: %s, deferSchemaResolution: true, %s: {%s}, %s}"
        .formatted(id, form, manifest, further);
  }

  private static String template(String id, String kind, String spec, String further) {
    return deferred(
        id, "template", "%s, metadata: {name: %s}, spec: %s".formatted(kind, id, spec), further);
  }

  private static Compilation compile(String spec) {
    ObjectNode definition = Json.object().set("spec", yaml(spec));
    definition.withObject("/spec/schema").put("apiVersion", "v1").put("kind", "App");
    return new Compiler(new BuiltInKinds(), Compiler.Options.DEFAULTS).compile(definition);
  }

  @Test
  void anAbsentKindHoldsBackOnlyWhatNeedsAnObjectOfIt() {
    String items = PROBE + ", metadata: {name: '${x}'}";
    String optional = ", metadata: {name: a}, optional: true";
    var pass =
        new Pass(
            resources(
                "{spec: {names: '[]string'}}",
                template("one", PROBE, "{}", "readyWhen: ['${one.?status.ready}']"),
                template("unwanted", PROBE, "{}", "includeWhen: ['${false}']"),
                deferred("many", "template", items, "forEach: [{x: '${schema.spec.names}'}]"),
                deferred("named", "externalRef", PROBE + ", metadata: {name: a}", ""),
                deferred("listed", "externalRef", PROBE + ", metadata: {selector: {}}", ""),
                deferred("maybe", "externalRef", PROBE + optional, ""),
                deferred(
                    "older", "externalRef", "apiVersion: apps/v0, kind: Deployment" + optional, ""),
                "{id: copy, def: {flag: '${one.spec.flag}', list: '${one.spec.list}'}}",
                configMap(
                    "user",
                    "${x}",
                    "{}",
                    "includeWhen: ['${copy.flag}'], forEach: [{x: '${copy.list}'}]"),
                configMap("free", "free", "{}", "")));

    Plan plan = pass.run("{names: []}");

    assertThat(pass.nodesByRound()).containsExactly(List.of("free"));
    assertThat(pass.start("{names: [a]}").kindsAhead())
        .extracting(ResourceType::plural)
        .containsExactly("configmaps");
    assertThat(List.of("one", "named", "listed"))
        .map(id -> plan.outcome(id).explain())
        .containsOnly("the kind example.com/v1 Probe is not installed");
    assertThat(plan.outcome("older").explain())
        .isEqualTo(
            "the kind apps/v0 Deployment is not installed (Deployment is served as `apps/v1`)");
    assertThat(List.of("unwanted", "maybe"))
        .map(plan::outcome)
        .hasOnlyElementsOfType(Outcome.Excluded.class);
    assertThat(plan.outcome("many")).isEqualTo(new Outcome.Ready());
    assertThat(plan.outcome("user")).isEqualTo(new Outcome.Blocked("copy"));
    assertThat(pass.run("{names: [a]}").outcome("many")).isEqualTo(plan.outcome("one"));
  }

  @Test
  void aTypeErrorFailsTheResourceWhoseSchemaBringsIt() {
    String spec =
        resources(
            "{status: {ip: '${shown.spec.clusterIp}'}}",
            template("own", SERVICE, "{prots: []}", ""),
            template("sound", SERVICE, "{type: ClusterIP}", ""),
            template("read", SERVICE, "{}", "includeWhen: ['${false}']"),
            template("shown", SERVICE, "{}", ""),
            configMap(
                "reader", "a", "{a: '${resources.?read.spec.tpye.orValue(sound.spec.type)}'}", ""));

    Plan plan = new Pass(spec).run("{}");

    assertThat(plan.outcome("own").explain())
        .contains("installed schema of v1 Service", "spec.prots");
    assertThat(plan.outcome("shown").explain()).contains("spec.schema.status.ip", "clusterIP");
    assertThat(List.of("own", "shown"))
        .map(plan::outcome)
        .hasOnlyElementsOfType(Outcome.Failed.class);
    assertThat(List.of("sound", "reader")).map(plan::outcome).containsOnly(new Outcome.Ready());
    assertThat(((Compilation.Rejected) compile(spec).refusingMismatches()).errors())
        .extracting(Diagnostic::code)
        .containsExactly(Code.UNKNOWN_FIELD, Code.UNKNOWN_FIELD, Code.UNKNOWN_FIELD);
  }

  @Test
  void anEditIsRefusedForANewTypeErrorUnlessItMayUpgradeTheKind() {
    String operator = configMap("operator", "operator", "{version: one}", "");
    String upgraded = operator.replace("one", "two");
    String sound = template("web", SERVICE, "{}", "dependsOn: [operator]");
    String wrong = template("web", SERVICE, "{prots: []}", "dependsOn: [operator]");
    String unordered = template("web", SERVICE, "{prots: []}", "");
    String before = resources("{}", operator, sound);

    assertThat(accepts(before, resources("{}", operator, wrong))).isFalse();
    assertThat(accepts(resources("{}", operator), resources("{}", operator, wrong))).isFalse();
    assertThat(accepts(before, resources("{}", upgraded, unordered))).isFalse();
    assertThat(accepts(before, resources("{}", upgraded, wrong))).isTrue();
    assertThat(accepts(resources("{}", operator, wrong), resources("{}", unordered))).isTrue();
  }

  private static boolean accepts(String before, String after) {
    var running = (Compilation.Accepted) compile(before);
    return new DeferredEdit(yaml(before), running.graph(), yaml(after)).judge(compile(after))
        instanceof Compilation.Accepted;
  }

  @Test
  void theCrdIsTheSameWithAndWithoutTheKind() {
    String spec =
        resources(
            "{status: {ip: '${one.spec.clusterIP}', copied: '${copy.ip}', text: 'at ${copy.ip}'}}",
            template("one", SERVICE, "{}", ""),
            "{id: copy, def: {ip: '${one.spec.clusterIP}'}}");
    String plain = spec.replace("deferSchemaResolution: true,", "");

    ObjectNode crd = ((Compilation.Accepted) compile(spec)).crd();

    assertThat((Object) crd)
        .isEqualTo(((Compilation.Accepted) compile(spec.replace(SERVICE, PROBE))).crd())
        .isNotEqualTo(((Compilation.Accepted) compile(plain)).crd());
    assertThat(SpecHash.of(yaml(spec))).isNotEqualTo(SpecHash.of(yaml(plain)));
  }

  @Test
  void theNumberOfDeferredResourcesIsLimited() {
    String[] many =
        IntStream.range(0, 101)
            .mapToObj(i -> template("r" + i, PROBE, "{}", ""))
            .toArray(String[]::new);

    assertThat(((Compilation.Rejected) compile(resources("{}", many))).errors())
        .extracting(Diagnostic::code)
        .containsExactly(Code.LIMIT_EXCEEDED);
  }

  @Test
  void aCrdStaysWhileAnObjectOfItsKindMust() {
    var type = new ResourceType(ApiKind.of("example.com/v1", "Probe"), "probes", true);
    ManagedChild probe = child(new ObjectRef(type, "shop", "a"));
    ManagedChild crd = child(new ObjectRef(Crds.TYPE, "", "probes.example.com"));
    ManagedChild other = child(new ObjectRef(Crds.TYPE, "", "others.example.com"));

    PruneCandidates candidates =
        PruneCandidates.all(List.of(probe.asOrphan(), crd, other), List.of());

    assertThat(candidates.toRelease()).containsExactly(crd.asOrphan(), probe.asOrphan());
    assertThat(candidates.toDelete()).containsExactly(other);
    assertThat(List.of(crd, other)).map(one -> one.takesAlong(probe)).containsExactly(true, false);
  }

  private static ManagedChild child(ObjectRef ref) {
    return new ManagedChild(ref, Json.object(), "id", 1, 0, Deletion.DELETE);
  }
}
