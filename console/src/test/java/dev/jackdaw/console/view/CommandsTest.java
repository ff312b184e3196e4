package dev.jackdaw.console.view;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jackdaw.core.schema.ApiKind;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.core.schema.ResourceType;
import java.util.List;
import org.junit.jupiter.api.Test;

class CommandsTest {
  private final Commands commands =
      new Commands(List.of("--kubeconfig=/my files/config", "--context=prod"));

  @Test
  void aCommandNamesTheClusterAndQuotesWhatAShellWouldRun() {
    var role =
        new ResourceType(
            ApiKind.of("rbac.authorization.k8s.io/v1", "ClusterRole"), "clusterroles", false);

    assertThat(commands.of("", new ObjectRef(role, "", "it's $(id)"), "kubectl", "describe").line())
        .isEqualTo(
            "kubectl describe 'clusterroles.rbac.authorization.k8s.io/it'\\''s $(id)' '--kubeconfig=/my files/config' --context=prod");
  }

  /** Unlike a POSIX shell, fish reads a backslash between single quotes as an escape. */
  @Test
  void aBackslashStandsOutsideTheQuotes() {
    assertThat(new Commands(List.of()).of("", "", List.of("a\\'; id #")).line())
        .isEqualTo("'a'\\\\''\\''; id #'");
  }

  @Test
  void aDecisionKeepsToItsNamespace() {
    assertThat(commands.toDecide(List.of("rgd/web"), "shop"))
        .map(command -> command.line().replaceFirst(" '--kubeconfig.*", ""))
        .containsExactly(
            "jackdaw prune approve rgd/web -n shop", "jackdaw prune release rgd/web -n shop");
  }
}
