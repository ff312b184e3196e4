package dev.jackdaw.controller.instance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jackdaw.controller.instance.WarningSchedule.Due;
import dev.jackdaw.core.schema.ApiKind;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.core.schema.ResourceType;
import dev.jackdaw.core.status.InstanceWarning;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;
import org.junit.jupiter.api.Test;

class WarningScheduleTest {
  private static final ResourceType APP = new ResourceType(ApiKind.of("a/v1", "App"), "apps", true);
  private static final ObjectRef DEMO = new ObjectRef(APP, "shop", "demo");
  private static final Optional<InstanceWarning> READY = Optional.empty();

  private final WarningSchedule schedule = new WarningSchedule(Duration.ofMinutes(1));
  private long generation = 1;

  @Test
  void aShortWaitOrFailureIsNeverDue() {
    assertThat(play(0, 4000, t -> t < 1 ? fails("quota") : t < 55 ? waits("pods") : READY))
        .isEmpty();
    assertThat(schedule.nextDue()).isEmpty();
  }

  @Test
  void aWaitCountsFromItsStartAndIsRefreshedBeforeItsEventExpires() {
    assertThat(play(0, 4000, t -> t < 30 ? waits("database") : t < 3000 ? waits("pods") : READY))
        .containsExactly("60 pods 0", "1260 pods 1", "2460 pods 2");
  }

  @Test
  void aCauseThatReturnsCountsOnItsEvent() {
    assertThat(play(0, 100, t -> t < 10 || t >= 50 ? fails("quota") : READY))
        .containsExactly("2 quota 0", "52 quota 1");
  }

  @Test
  void aCauseThatKeepsChangingIsSlowedUntilTheInstanceIsEdited() {
    assertThat(play(0, 400, t -> fails("try" + t)))
        .map(sent -> sent.split(" ", -1)[0])
        .containsExactly("2", "4", "8", "16", "32", "64", "128", "248", "368");
    generation++;
    assertThat(play(400, 410, _ -> fails("typo"))).containsExactly("400 typo 0");
  }

  @Test
  void aFloodInOneNamespaceDelaysNoOtherAndADeletedInstanceIsDropped() {
    for (int i = 0; i < 5000; i++) {
      schedule.note(new ObjectRef(APP, "flood", "n" + i), "u" + i, 1, fails("quota"), at(0));
    }
    schedule.note(DEMO, "uid", 1, fails("typo"), at(1));
    assertThat(schedule.take(at(5)).orElseThrow().instance().name()).isEqualTo("n0");
    schedule.forget(new ObjectRef(APP, "flood", "n1"));

    assertThat(schedule.take(at(5)).orElseThrow().instance()).isEqualTo(DEMO);
    assertThat(schedule.take(at(5)).orElseThrow().instance().name()).isEqualTo("n2");
  }

  @Test
  void anOutageIsRetriedAndARecreatedInstanceStartsAfresh() {
    schedule.note(DEMO, "old", 1, fails("quota"), at(0));
    schedule.retry(schedule.take(at(2)).orElseThrow());
    schedule.recorded(schedule.take(at(4)).orElseThrow(), 1);

    assertThat(play(5, 20, _ -> fails("quota"))).containsExactly("7 quota 0");
  }

  /** Reconciles once a second, and gives what was due as "second message count". */
  private List<String> play(int from, int to, IntFunction<Optional<InstanceWarning>> found) {
    var sent = new ArrayList<String>();
    for (int t = from; t < to; t++) {
      schedule.note(DEMO, "uid", generation, found.apply(t), at(t));
      for (Due due : schedule.take(at(t)).stream().toList()) {
        sent.add("%s %s %s".formatted(t, due.warning().message(), due.count()));
        schedule.recorded(due, due.count() + 1);
      }
    }
    return sent;
  }

  private static Instant at(int second) {
    return Instant.ofEpochSecond(second);
  }

  private static Optional<InstanceWarning> fails(String why) {
    return Optional.of(InstanceWarning.failure(why));
  }

  private static Optional<InstanceWarning> waits(String why) {
    return Optional.of(new InstanceWarning(false, why));
  }
}
