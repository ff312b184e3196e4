package dev.jackdaw.controller.instance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jackdaw.controller.telemetry.Meters;
import dev.jackdaw.controller.telemetry.Metrics;
import dev.jackdaw.controller.watch.SharedInformers;
import dev.jackdaw.core.prune.Approvals;
import dev.jackdaw.core.revision.RevisionSelector;
import dev.jackdaw.core.schema.ApiKind;
import dev.jackdaw.core.schema.ResourceType;
import dev.jackdaw.kube.lease.ShardAssignment;
import dev.jackdaw.kube.rest.ApiServer;
import dev.jackdaw.kube.rest.Connection;
import dev.jackdaw.sandbox.Sandbox;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("cluster")
class ServedKindsTest {
  @Test
  void aReconcileThatOutlivesTheControllerLeavesNoWatchOpen() {
    var type = new ResourceType(ApiKind.of("v1", "LimitRange"), "limitranges", true);
    var kind =
        new ServedKind(
            type,
            "app",
            "uid",
            "crd",
            "v1",
            Optional.empty(),
            Set.of(),
            Set.of(),
            Approvals.NONE,
            false,
            false);
    var revisions = new RevisionSelector("app", Optional.empty(), Optional.empty(), false);
    Meters meters = new Metrics().newMeters();
    ShardAssignment share = ShardAssignment.WHOLE;
    try (var api = ApiServer.connect(Connection.to(Sandbox.shared().kubeconfig()));
        var watches = new SharedInformers(api, share, Duration.ofMinutes(5), meters)) {
      var kinds =
          new ServedKinds(
              api,
              share,
              watches.repairer(),
              new InstanceMetrics(meters),
              _ -> {},
              _ -> Optional.empty());
      kinds.close();

      assertThat(kinds.serve(kind, revisions, () -> {}).watchFault().orElseThrow())
          .hasMessageContaining("stopped");
    }
  }
}
