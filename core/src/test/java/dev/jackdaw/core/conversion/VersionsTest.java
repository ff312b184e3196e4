package dev.jackdaw.core.conversion;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jackdaw.core.admission.ObjectCheck;
import dev.jackdaw.core.crd.CrdUpdate;
import dev.jackdaw.core.crd.CrdVersions;
import dev.jackdaw.core.crd.VersionChange;
import dev.jackdaw.core.definition.Compilation;
import dev.jackdaw.core.diagnostic.Diagnostic;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.schema.Crds;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.node.ObjectNode;

class VersionsTest {
  private static final String HUB =
      "kind: Shop, apiVersion: v1, types: {P: {id: string}}, spec: {image: string, scale: {replicas: integer}, ports: '[]P'}";
  private static final String ALPHA = "{kind: Shop, apiVersion: v1alpha1, spec: {image: string}}";
  private static final String MAPPED =
      "toHub: {spec: {scale: {replicas: '${schema.spec.size}'}}}, fromHub: {spec: {size: '${schema.spec.scale.replicas}'}}";

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '~',
      textBlock =
          """
          spec: {image: string} ; ~~
          spec: {size: integer}, conversion: {MAPPED} ; ~~
          spec: {size: integer}, conversion: {dropped: [spec.size]} ; ~~
          spec: {size: integer} ; spec.size of v1alpha1 maps nowhere in v1
          spec: {image: integer} ; spec.image of v1alpha1 maps nowhere in v1
          status: {url: string} ; status.url of v1alpha1 maps nowhere in v1
          spec: {size: integer, old: string}, conversion: {MAPPED} ; spec.old of v1alpha1 maps nowhere in v1
          spec: {image: string}, conversion: {toHub: {spec: {image: fixed}}} ; spec.image of v1alpha1 maps nowhere in v1
          types: {P: {id: string, x: string}}, spec: {ports: '[]P'} ; spec.ports[*].x of v1alpha1 maps nowhere in v1
          types: {P: {id: string, x: string}}, spec: {ports: '[]P'}, conversion: {dropped: ['spec.ports[*].x']} ; ~~
          types: {P: {m: string, x: string}}, spec: {ports: '[]P'}, conversion: {toHub: {spec: {ports: '${schema.spec.ports.map(p, {"id": p.m})}'}}, fromHub: {spec: {ports: '${schema.spec.ports.map(p, {"m": p.id})}'}}} ; spec.ports[*].x of v1alpha1 maps nowhere in v1
          spec: {size: integer}, conversion: {dropped: [spec.sise]} ; v1alpha1 has no field `spec.sise` (did you mean `spec.size`?)
          spec: {image: string}, conversion: {dropped: [spec.image]} ; spec.image is not dropped
          spec: {size: integer}, conversion: {toHub: {spec: {scale: {replicas: '${schema.spec.size}'}}}} ; toHub reads spec.size, but fromHub does not set it
          spec: {size: integer}, conversion: {toHub: {spec: {scale: {replica: 1}}}} ; v1 has no field spec.scale.replica (did you mean `replicas`?)
          spec: {size: integer}, conversion: {toHub: {spec: {image: '${schema.spec.size}'}}} ; conversion.toHub.spec.image:
          spec: {size: integer}, conversion: {toHub: {spec: {image: 1}}} ; spec.image of v1 must be of type string, not integer
          spec: {size: integer}, conversion: {fromHub: {spec: {size: '${schema.spec.size}'}}} ; undefined field 'size'
          conversion: {toHub: {spec: {image: '${site.metadata.name}'}}} ; a conversion cannot read `site`
          conversion: {toHub: {spec: {image: '${schema.status.state}'}}} ; undefined field 'status'
          conversion: {toHub: {status: {state: x}}} ; status.state is the controller's
          conversion: {toHub: {metadata: {}}} ; unknown field `metadata`
          conversion: {tohub: {}} ; did you mean `toHub`?
          spec: {size: integer | required=true}, conversion: {dropped: [spec.size]} ; v1alpha1 requires spec.size, and an instance of v1 has no value for it
          spec: {ports: '[]P'} ; unknown type `P`
          status: {url: '${site.metadata.name}'} ; declares types, not expressions
          deprecationWarning: Go. ; only a deprecated version can have a warning
          }, {apiVersion: v1alpha1 ; v1alpha1 is listed twice
          }, {apiVersion: v2 ; a previous version must be older than v1, and v2 is not
          }, {apiVersion: v2beta1 ; ~~
          """)
  void eachMistakeInAVersionIsReportedOnce(String version, String error) {
    assertErrors(withPrevious(HUB, version.replace("MAPPED", MAPPED)), error);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '~',
      textBlock =
          """
          spec: {a: string | required=true} ; conversion: {} ; v1 requires spec.a, and an instance of v1alpha1 has no value for it
          spec: {a: string | required=true} ; conversion: {toHub: {spec: {a: x}}} ; ~~
          spec: {a: integer | maximum=3} ; spec: {a: integer} ; the step to v1 is breaking: spec.a gained maximum 3
          spec: {a: integer}, validations: [{rule: self.spec.a > 0}] ; spec: {a: integer} ; ~~
          spec: {a: integer}, validations: [{rule: self.spec.a > 0}] ; spec: {} ; its clients would escape them
          spec: {a: integer}, validations: [{rule: self.spec.a > 0}] ; validations: [] ; ~~
          """)
  void anOldVersionMustMeetTheDemandsOfTheHub(String hub, String version, String error) {
    assertErrors(withPrevious("kind: Shop, apiVersion: v1, " + hub, version), error);
  }

  @Test
  void theCrdStoresTheHubAndNeedsAWebhookOnlyForAConversionThatIsInUse() {
    var versions = new CrdVersions(Shops.CRD);
    assertThat(versions.names()).containsExactly("v1", "v1alpha1", "v1beta1");
    assertThat(
            Json.fieldsOf(versions.entry("v1alpha1"))
                .retain("served", "storage", "deprecated", "deprecationWarning"))
        .isEqualTo(
            Shops.yaml(
                "{served: true, storage: false, deprecated: true, deprecationWarning: Use v1.}"));
    assertThat(versions.needsWebhook()).isTrue();
    assertThat(new CrdVersions(Shops.crd(withPrevious(HUB, "served: true"))).needsWebhook())
        .isFalse();

    ObjectNode unserved = Shops.crd(withPrevious(HUB, "served: false, conversion: {}"));
    assertThat(new CrdVersions(unserved).needsWebhook()).isFalse();
    assertThat(new CrdVersions(storing(unserved, "v1alpha1")).needsWebhook()).isTrue();
  }

  @Test
  void aVersionMovesOnlyForwardAndGoesOnlyOnceItIsNotStored() {
    ObjectNode alpha = storing(Shops.crd(ALPHA), "v1alpha1");
    ObjectNode both = Shops.crd(withPrevious(HUB, "spec: {image: string}"));
    ObjectNode retired = Shops.crd("{" + HUB + "}");

    assertThat(VersionChange.of(alpha, both).refusal()).isEmpty();
    assertThat(CrdUpdate.plan(alpha, both).needingAnnotation(true)).isEmpty();
    assertThat(
            CrdUpdate.plan(
                    alpha, Shops.crd(withPrevious(HUB, "spec: {image: string}, conversion: {}")))
                .needingAnnotation(true))
        .isEmpty();
    assertThat(CrdUpdate.plan(alpha, Shops.crd(withPrevious(HUB, "spec: {}"))).breaking())
        .containsExactly("in v1alpha1, spec.image was removed");
    assertThat(CrdUpdate.plan(both, both).differs()).isFalse();

    assertThat(VersionChange.of(both, alpha).refusal().map(VersionChange.Refusal::reason))
        .contains("VersionMovedBack");
    assertThat(
            VersionChange.of(storing(both, "v1alpha1"), retired)
                .refusal()
                .map(VersionChange.Refusal::reason))
        .contains("VersionRemovalBlocked");
    assertThat(VersionChange.of(storing(both, "v1"), retired).refusal()).isEmpty();
    assertThat(CrdUpdate.plan(both, retired).needingAnnotation(true)).isEmpty();
  }

  @Test
  void aHintListsNoFieldThatOnlyAConversionSets() {
    ObjectNode shop = Shops.shop("v1alpha1", "{replicas: 1}");

    assertThat(ObjectCheck.of(shop, Crds.kinds(Shops.CRD).get(1)).errors())
        .map(Diagnostic::describe)
        .singleElement()
        .asString()
        .contains("its fields are", "spec")
        .doesNotContain(CrdVersions.OWN_FIELDS);
  }

  private static ObjectNode storing(ObjectNode crd, String version) {
    ObjectNode live = crd.deepCopy();
    live.withArray("/status/storedVersions").add(version);
    return live;
  }

  private static String withPrevious(String hub, String version) {
    return "{%s, previousVersions: [{apiVersion: v1alpha1, %s}]}".formatted(hub, version);
  }

  private static void assertErrors(String schema, String error) {
    List<String> errors =
        Shops.compile(schema) instanceof Compilation.Rejected rejected
            ? rejected.errors().stream().map(Diagnostic::describe).toList()
            : List.of();
    if (error.isEmpty()) {
      assertThat(errors).isEmpty();
    } else {
      assertThat(errors).singleElement().asString().contains(error);
    }
  }
}
