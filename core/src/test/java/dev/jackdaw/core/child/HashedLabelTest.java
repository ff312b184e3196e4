package dev.jackdaw.core.child;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.graph.Policies;
import dev.jackdaw.core.schema.ApiKind;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.core.schema.ResourceType;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.node.ObjectNode;

class HashedLabelTest {
  private static final String LONG = "a".repeat(64);
  private static final String HASHED = "h-ffe054fe7ae0cb6dc65c3af9b61d5209f439851d";
  private static final List<String> LABELS =
      List.of("kro.run/node-id", "kro.run/instance-name", "kro.run/instance-group");
  private static final ResourceType KIND =
      new ResourceType(new ApiKind(LONG, "v1", "App"), "apps", true);
  private static final ObjectRef CHILD =
      new ObjectRef(
          new ResourceType(ApiKind.of("v1", "ConfigMap"), "configmaps", true), "shop", "one");

  private final ObjectRef instance = new ObjectRef(KIND, "shop", LONG);

  @Test
  void aLeftoverIsTracedToItsInstanceAndResourceByTheAnnotations() {
    ObjectNode child = labelled(instance, LONG, Json.object());
    assertThat(LABELS).map(Metadata.of(child)::label).containsOnly(HASHED);

    Leftover leftover = leftover(child, Set.of());
    assertThat(leftover.instance()).contains(instance);
    assertThat(leftover.child().nodeId()).isEqualTo(LONG);
  }

  @Test
  void aLeftoverWithShortenedLabelsIsFoundAndKeepsItsResourcesPolicy() {
    ObjectNode child = labelled(instance, LONG, Json.object());
    child.withObject("/metadata/annotations").remove(HashedLabel.ANNOTATIONS);
    LABELS.forEach(
        label -> child.withObject("/metadata/labels").put(label, "a".repeat(52) + "-ffe054fe7a"));

    assertThat(leftover(child, Set.of()).child().isOrphan()).isFalse();
    assertThat(leftover(child, Set.of(LONG)).child().isOrphan()).isTrue();
  }

  @Test
  void annotationsThatATemplateCopiedFromItsInstanceAreNeitherWrittenNorBelieved() {
    ObjectNode copied = labelled(instance, LONG, Json.object());
    Metadata child = Metadata.of(labelled(new ObjectRef(KIND, "shop", "inner"), "id", copied));
    assertThat(child.annotations().propertyNames())
        .containsOnly("internal.kro.run/apply-order", "internal.kro.run/instance-group");

    copied.withObject("/metadata/labels").put("kro.run/node-id", "id");
    assertThat(HashedLabel.RESOURCE.on(Metadata.of(copied))).isEqualTo("id");
  }

  private static Leftover leftover(ObjectNode child, Set<String> orphaning) {
    return new Leftovers(KIND, List.of(), orphaning).judge(CHILD.type(), child).orElseThrow();
  }

  private static ObjectNode labelled(ObjectRef owner, String id, ObjectNode manifest) {
    var policies =
        new Policies(
            Optional.empty(),
            Policies.Update.APPLY,
            Policies.Deletion.DELETE,
            Optional.empty(),
            List.of());
    return Leftovers.applySetOf(owner, Set.of(), Set.of())
        .withOwnership(
            new ChildSpec(CHILD, CHILD.named(manifest), id, policies, false), Optional.empty());
  }
}
