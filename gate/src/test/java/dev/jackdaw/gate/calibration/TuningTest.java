package dev.jackdaw.gate.calibration;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jackdaw.gate.policy.Question;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class TuningTest {
  private static final Question QUESTION =
      new Question(
          "q",
          Question.Type.NOUL,
          "?",
          new LinkedHashMap<>(),
          List.of("true"),
          Optional.empty(),
          new Question.Thresholds(Optional.of(0.5), Optional.of(0.9)),
          "no",
          List.of("someone"));

  @Test
  void theIntervalIsWilsons() {
    assertThat(new Sample.Share(8, 10)).hasToString("0.80 (0.49 to 0.94; 8 of 10)");
    assertThat(new Sample.Share(0, 10)).hasToString("0.00 (0.00 to 0.28; 0 of 10)");
  }

  @Test
  void aModelThatPartsTheChangesGetsAThresholdBetweenThem() {
    Tuning tuning = Tuning.of(QUESTION, sample(60, 0.8, 0.2)).orElseThrow();

    assertThat(List.of(tuning.review(), tuning.block().orElseThrow(), tuning.heldOut().auc()))
        .containsExactly(0.5, 0.5, 1.0);
    assertThat(tuning.doubts()).isEmpty();
  }

  @Test
  void oneThatCannotGetsNoThresholdToBlockAndIsDoubted() {
    Tuning tuning = Tuning.of(QUESTION, sample(20, 0.4, 0.4)).orElseThrow();

    assertThat(tuning.block()).isEmpty();
    assertThat(tuning.heldOut().precision(tuning.review()).value()).isEqualTo(0.5);
    assertThat(tuning.doubts()).hasSize(2);
    assertThat(Tuning.of(QUESTION, sample(1, 0.8, 0.2))).isEmpty();
  }

  @Test
  void whatIsHeldOutHasNoSayInTheThreshold() {
    Sample all = sample(60, 0.8, 0.2);
    Stream<Sample.Case> spoilt =
        all.half(1).cases().stream().map(one -> new Sample.Case(one.name(), 0.01, one.isBad()));

    Tuning tuning =
        Tuning.of(
                QUESTION, new Sample(Stream.concat(spoilt, all.half(0).cases().stream()).toList()))
            .orElseThrow();

    assertThat(tuning.review()).isEqualTo(0.5);
    assertThat(tuning.heldOut().recall(0.5)).isEqualTo(new Sample.Share(0, 30));
  }

  private static Sample sample(int ofEach, double bad, double good) {
    return new Sample(
        IntStream.range(0, 2 * ofEach)
            .mapToObj(i -> new Sample.Case("c" + i, i < ofEach ? bad : good, i < ofEach))
            .toList());
  }
}
