package dev.jackdaw.e2e.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.jackdaw.e2e.faults.KioskChange.Method;
import java.util.List;
import org.junit.jupiter.api.Test;

/** One change of version under faults, and proof that a skipped migration is noticed. */
class KiosksTest {
  private static final Key KIOSK = Kiosks.numbered(1);

  private final History history = new History();

  @Test
  void aVersionIsMovedAndRetiredThroughAKillAndAControllerThatSkipsTheRewriteIsCaught() {
    KioskVersions both = KioskVersions.FIRST.moved();
    KioskVersions retired = both.withoutOldest();
    try (var harness = new Harness(history)) {
      try {
        harness.play(
            round(
                Round.Step.of(new KioskChange.Create(KIOSK, 1, 1)),
                Round.Step.of(
                    new KioskChange.Redefine(both),
                    trap(Fault.ERROR_AFTER, Trap.Target.DEFINITION_WRITE)),
                Round.Step.of(new KioskChange.Write(KIOSK, 2, Method.APPLY, 2)),
                Round.Step.of(
                    new KioskChange.Write(KIOSK, 1, Method.REPLACE, 3),
                    trap(Fault.KILL_AFTER, Trap.Target.INSTANCE_WRITE)),
                Round.Step.of(
                    new KioskChange.Redefine(retired),
                    trap(Fault.TIMEOUT_AFTER, Trap.Target.DEFINITION_WRITE)),
                Round.Step.of(new KioskChange.AwaitMigration()),
                Round.Step.of(new KioskChange.Write(KIOSK, 2, Method.APPLY, 4)),
                // A write while the webhook was down may have cleared the entry that is checked
                // below.
                Round.Step.of(new KioskChange.Write(Kiosks.IDLE, 2, Method.APPLY, 5))));
      } catch (RuntimeException e) {
        throw new AssertionError(FaultRun.report(0, history, e), e);
      }
      assertThat(history.hits(Fault.KILL_AFTER)).isOne();

      harness.tamper(KiosksTest::withNoRewrite);
      assertThatThrownBy(
              () -> harness.play(round(Round.Step.of(new KioskChange.Redefine(retired.moved())))))
          .isInstanceOf(Violation.class)
          .hasMessageStartingWith("a version was given up before its migration");
    }
  }

  private static Call withNoRewrite(Call call) {
    return call.method().equals("PATCH")
            && call.subject() == Call.Subject.INSTANCE
            && call.json().path("metadata").has("managedFields")
        ? call.asDryRun()
        : call;
  }

  private static Trap trap(Fault fault, Trap.Target target) {
    return new Trap(fault, target, 0, 1);
  }

  private static Round round(Round.Step... steps) {
    return new Round(Replicas.Deployment.SINGLE, List.of(steps));
  }
}
