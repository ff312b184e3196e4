package dev.jackdaw.kube.lease;

import static dev.jackdaw.kube.Fixtures.ADMIN;
import static dev.jackdaw.kube.Fixtures.eventually;
import static dev.jackdaw.kube.Fixtures.json;
import static dev.jackdaw.kube.Fixtures.meta;
import static dev.jackdaw.kube.Fixtures.newNamespace;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.kube.Relay;
import dev.jackdaw.kube.rest.ApiServer;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.node.ObjectNode;

@Tag("cluster")
class ElectionTest {
  private static final LeaseTiming BRISK =
      new LeaseTiming(Duration.ofSeconds(7), Duration.ofSeconds(5), Duration.ofMillis(100));

  private final ObjectRef ref = new ObjectRef(Lease.TYPE, newNamespace(), "leader");
  private final List<Election> candidates = new ArrayList<>();

  @Test
  void ofManyAtOnceExactlyOneWins() throws InterruptedException {
    List<Callable<Boolean>> attempts =
        Stream.generate(() -> candidate(ADMIN, LeaseTiming.DEFAULTS))
            .limit(8)
            .<Callable<Boolean>>map(election -> election::tryToLead)
            .toList();
    try (var threads = Executors.newVirtualThreadPerTaskExecutor()) {
      assertThat(threads.invokeAll(attempts)).filteredOn(won -> won.resultNow()).hasSize(1);
    }
    assertThat(candidates)
        .filteredOn(election -> election.refusal().isEmpty())
        .map(Election::identity)
        .containsExactly(new Lease(stored()).holder());
  }

  @Test
  void aLeaderKeepsTheLeasePastItsDurationAndHandsItOverAtOnce() {
    Election leader = candidate(ADMIN, BRISK);
    Election standby = candidate(ADMIN, BRISK);
    assertThat(leader.tryToLead()).isTrue();
    ADMIN.mergePatch(ref, json("{'metadata': {'labels': {'edited': 'yes'}}}"));
    eventually().during(BRISK.duration().plusMillis(200)).until(() -> !standby.tryToLead());
    assertThat(leader.refusal()).isEmpty();

    leader.resign();
    assertThat(leader.refusal()).isPresent();
    assertThat(standby.tryToLead()).isTrue();
    assertThat(stored().at("/spec/leaseTransitions").asInt()).isEqualTo(1);
  }

  @Test
  void aLeaderThatIsCutOffStopsWritingBeforeAnotherCanLead() throws IOException {
    try (var relay = new Relay()) {
      relay.client().identity();
      Election leader = candidate(relay.client(), BRISK);
      Election standby = candidate(ADMIN, BRISK);
      assertThat(leader.tryToLead()).isTrue();
      relay.holdAnswers();

      eventually().until(() -> leader.refusal().isPresent() || standby.tryToLead());
      assertThat(standby.refusal()).isPresent();
      assertThat(leader.refusal().orElseThrow()).contains("was not renewed in time");
      eventually().until(standby::tryToLead);
    }
  }

  @Test
  void aLeaderWhoseLeaseIsTakenStopsAndLeavesItAlone() {
    Election leader = candidate(ADMIN, BRISK);
    leader.tryToLead();
    ADMIN.mergePatch(ref, json("{'spec': {'holderIdentity': 'usurper'}}"));

    eventually().until(() -> leader.refusal().isPresent());
    assertThat(leader.refusal().orElseThrow()).endsWith("is held by usurper");
    leader.resign();
    assertThat(new Lease(stored()).holder()).isEqualTo("usurper");
  }

  @Test
  void aLeaderPutsBackADeletedLease() {
    Election leader = candidate(ADMIN, BRISK);
    leader.tryToLead();
    ADMIN.delete(ref, meta(stored(), "uid"));
    eventually().until(() -> ADMIN.get(ref).isPresent());
    assertThat(new Lease(stored()).holder()).isEqualTo(leader.identity());
  }

  @AfterEach
  void resign() {
    candidates.forEach(Election::resign);
  }

  private Election candidate(ApiServer server, LeaseTiming timing) {
    candidates.add(new Election(server, ref.namespace(), ref.name(), timing));
    return candidates.getLast();
  }

  private ObjectNode stored() {
    return ADMIN.get(ref).orElseThrow();
  }
}
