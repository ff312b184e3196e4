package dev.jackdaw.e2e.packages;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jackdaw.core.document.Json;
import dev.jackdaw.e2e.Checkout;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/**
 * The archive's language server in a real editor, set up as the guide says. One session, {@code
 * journey.lua}, edits the archive's examples, and these tests judge what it saw.
 */
class NeovimTest {
  @TempDir static Path user;
  private static JsonNode seen;

  @BeforeAll
  static void edit() {
    String script =
        """
        mkdir -p jackdaw .config/nvim/plugin
        tar -xzf "$1" -C jackdaw --strip-components 1
        cp jackdaw/editors/neovim/jackdaw.lua .config/nvim/plugin
        cp -R jackdaw/examples apis && cp "$2/policy.yaml" apis && mkdir apis/.git
        home=$PWD && cd apis
        env -i HOME="$home" PATH="$home/jackdaw/bin:/usr/bin:/bin" JOURNEY="$2/journey.lua" \\
          "$JACKDAW_NVIM_BIN" --headless -n -c 'lua dofile(vim.env.JOURNEY)' </dev/null
        """;
    Path files = Checkout.path("e2e/src/test/neovim");
    seen = Json.parse(Sh.in(user, script, Release.file("jackdaw-*64.tar.gz"), files));
  }

  @Test
  void aMistakeIsUnderlinedAsItIsTypedAndGoesWithItsQuickFix() {
    assertThat(list("/definition/fix"))
        .containsExactly("unknown-field: imagez", "image: ${schema.spec.image}");
    assertThat(list("/instance/fix")).containsExactly("unknown-field: replicasz", "replicas: 2");
    assertThat(list("/test/fix"))
        .containsExactly("unknown-identifier: servicez", "absent: [service]");
    assertThat(list("/graph/fix"))
        .startsWith("unknown-identifier: settingsz")
        .last()
        .asString()
        .contains("marshal(settings.?data");
    assertThat(list("/policy/fix"))
        .containsExactly("unknown-field: replicasz", "expression: object.spec.replicas <= 3");
  }

  @Test
  void completesInTextThatDoesNotParse() {
    assertThat(list("/definition/expression"))
        .contains("replicas", "selector")
        .doesNotContain("clusterIP");
    assertThat(list("/definition/template")).contains("defaultBackend").doesNotContain("replicas");
    assertThat(list("/instance/keys")).containsExactlyInAnyOrder("image", "ingress");
    assertThat(list("/test/keys")).contains("excluded").doesNotContain("absent", "waiting");
    assertThat(list("/policy/expression")).contains("image", "ingress", "replicas");
  }

  @Test
  void hoverGivesTheType() {
    assertThat(text("/definition/hover")).contains("selector: object");
  }

  @Test
  void goesToTheDefinition() {
    assertThat(text("/definition/jump"))
        .isEqualTo("definition.yaml: enabled: boolean | default=false");
    assertThat(text("/instance/jump")).startsWith("definition.yaml: replicas: integer");
    assertThat(text("/test/jump")).isEqualTo("definition.yaml: - id: ingress");
    assertThat(text("/graph/jump")).isEqualTo("graph.yaml: - id: settings");
  }

  @Test
  void findsAnIdInExpressionsAndTestsButNotAKeyOfTheSameName() {
    assertThat(list("/definition/references"))
        .contains(
            "definition.yaml: serviceIP: ${service.spec.clusterIP}",
            "definition.yaml: name: ${service.metadata.name}",
            "nginx-app.test.yaml: absent: [service]")
        .doesNotContain("definition.yaml: service:");
  }

  @Test
  void aRenameLeavesTheDefinitionValidAndItsTestsPassing() {
    assertThat(Checkout.read(user.resolve("apis/nginx-app/definition.yaml")))
        .isEqualTo(
            Checkout.read("examples/nginx-app/definition.yaml")
                .replace("id: service", "id: frontend")
                .replace("${service.", "${frontend."));
    assertThat(Sh.in(user, "jackdaw/bin/jackdaw test apis/nginx-app 2>&1")).contains("passed");
  }

  private static String text(String pointer) {
    return Json.text(seen.requiredAt(pointer));
  }

  private static List<String> list(String pointer) {
    return Json.texts(seen.requiredAt(pointer));
  }
}
