package dev.jackdaw.gate.judge;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jackdaw.authoring.render.Observed;
import dev.jackdaw.authoring.workspace.Inputs;
import dev.jackdaw.authoring.workspace.Workspace;
import dev.jackdaw.core.definition.Compiler;
import dev.jackdaw.core.document.Document;
import dev.jackdaw.core.document.ParsedFile;
import dev.jackdaw.core.document.Source;
import dev.jackdaw.core.plan.Limits;
import dev.jackdaw.core.schema.BuiltInKinds;
import dev.jackdaw.gate.calibration.Calibration;
import dev.jackdaw.gate.model.Model;
import dev.jackdaw.gate.policy.GateFileFormat;
import dev.jackdaw.gate.policy.Question;
import dev.jackdaw.gate.policy.Verdict;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Hard rules and approvals, with no files and no model. */
class HardRulesTest {
  private static final String DEFINITION =
      """
      apiVersion: kro.run/v1alpha1
      kind: ResourceGraphDefinition
      metadata: {name: app}
      spec:
        schema: {apiVersion: v1, kind: App, spec: {gpus: integer | default=1, tier: string | default="plain", zone: string, disk: boolean | default=false}}
        resources:
          - {id: settings, template: {apiVersion: v1, kind: ConfigMap, metadata: {name: "${schema.metadata.name}"}, data: {tier: "${schema.spec.tier}"}}}
          - {id: disk, includeWhen: ["${schema.spec.disk}"], template: {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: "${schema.metadata.name}"}}}
      ---
      """;

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '`',
      textBlock =
          """
      object.spec.gpus <= 4                          ; gpus: 1    ; gpus: 4     ; ALLOW
      object.spec.gpus <= 4                          ; gpus: 1    ; gpus: 5     ; BLOCK
      object.spec.gpus <= 4                          ; gpus: 5    ; gpus: 5     ; ALLOW
      object.spec.gpus == 1                          ; gpus: 2    ; tier: gold  ; ALLOW
      object.spec.gpus <= 2 * oldObject.spec.gpus    ; gpus: 2    ; gpus: 5     ; BLOCK
      children.settings.data.tier != 'gold'          ; gpus: 1    ; tier: gold  ; BLOCK
      oldChildren.settings.data.tier != 'gold'       ; tier: gold ; gpus: 1     ; BLOCK
      !('spec.tier' in changes)                      ; gpus: 1    ; gpus: 2     ; ALLOW
      !('spec.tier' in changes)                      ; gpus: 1    ; tier: gold  ; BLOCK
      instances.map(one, one.spec.gpus).sum() < 3    ; gpus: 1    ; gpus: 3     ; BLOCK
      object.spec.zone == 'a'                        ; gpus: 1    ; gpus: 2     ; UNDECIDED
      object.spec.gpus > 0                           ; gpus: 1    ; gpus: many  ; BLOCK
      object.spec.gpus > 0                           ; disk: true ; disk: false ; REVIEW
      """)
  void aChangeGetsItsVerdict(String rule, String before, String after, Verdict verdict) {
    assertThat(decide(rule, before, after, Set.of())).isEqualTo(verdict);
  }

  @Test
  void anApprovalLiftsOnlyItsOwnReviewAndNeverABlock() {
    String rule = "object.spec.gpus <= 4";
    assertThat(decide(rule, "disk: true", "gpus: 1", Set.of("capacity"))).isEqualTo(Verdict.ALLOW);
    assertThat(decide(rule, "disk: true", "gpus: 1", Set.of("other"))).isEqualTo(Verdict.REVIEW);
    assertThat(decide(rule, "disk: true", "gpus: 5", Set.of("capacity"))).isEqualTo(Verdict.BLOCK);
  }

  private static Verdict decide(String rule, String before, String after, Set<String> approvals) {
    String policy =
        "{version: 1, name: apps, guards: {group: kro.run, kind: App}, rules: [{name: rule, expression: \"%s\", message: broken, reviewers: [capacity]}]}"
            .formatted(rule);
    List<ChangeSet> changes =
        new ChangedFiles(files(after), Optional.of(files(before)))
            .under(
                Inputs.of("trusted.yaml", DEFINITION),
                inputs ->
                    Workspace.load(
                        inputs, Inputs.NONE, new BuiltInKinds(), Compiler.Options.DEFAULTS),
                "default",
                new Observed(Inputs.NONE),
                Limits.DEFAULTS);
    Document document =
        GateFileFormat.POLICY.check(
            "policy.yaml", ParsedFile.of(new Source("policy.yaml", policy)));
    return Gate.open(document, Optional.empty(), changes)
        .decide(new Unasked(), Calibration.NONE, approvals)
        .verdict();
  }

  private static Inputs files(String spec) {
    return Inputs.of(
        "app.yaml",
        "{apiVersion: kro.run/v1, kind: App, metadata: {name: a}, spec: {%s}}".formatted(spec));
  }

  /** A policy with no question must not reach a model. */
  private record Unasked() implements Model {
    @Override
    public List<ObjectNode> requestsFor(JsonNode state, List<Question> questions) {
      throw new AssertionError("the model was asked");
    }

    @Override
    public Answers ask(JsonNode state, List<Question> questions) {
      throw new AssertionError("the model was asked");
    }

    @Override
    public int concurrency() {
      return 1;
    }

    @Override
    public void close() {}
  }
}
