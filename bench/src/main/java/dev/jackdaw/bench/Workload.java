package dev.jackdaw.bench;

import static dev.jackdaw.bench.Contender.FLOOR;
import static dev.jackdaw.bench.Contender.JACKDAW;
import static dev.jackdaw.bench.Contender.KRO_DEFAULT;
import static dev.jackdaw.bench.Contender.KRO_TUNED;

import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;

/** The workloads that can be measured, and the contenders in each. */
@SuppressWarnings("ImmutableEnumChecker") // A measurement has no state, and the list is a copy.
enum Workload {
  LIFECYCLE(trial -> new ComparisonWorkloads(trial).lifecycle(), Contender.ALL),
  CREATE(trial -> new CreationWorkloads(trial).independent(), Contender.COMPARED),
  CHAIN(trial -> new CreationWorkloads(trial).chain(), Contender.ALL),
  REALISTIC(trial -> new CreationWorkloads(trial).realistic(), Contender.COMPARED),
  DISTINCT(trial -> new CreationWorkloads(trial).distinct(), Contender.COMPARED),
  LATENCY(trial -> new CreationWorkloads(trial).latency(), Contender.COMPARED),
  LARGE(trial -> new CreationWorkloads(trial).large(), List.of(JACKDAW)),
  DEFINITIONS(trial -> new DefinitionsWorkload(trial).few(), Contender.COMPARED),
  MANY_DEFINITIONS(trial -> new DefinitionsWorkload(trial).many(), Contender.COMPARED),
  // Tuned kro would poll thirty times as often.
  WAITING(trial -> new IdleWorkloads(trial).waiting(), List.of(JACKDAW, KRO_DEFAULT)),
  NEWCOMER(trial -> new ComparisonWorkloads(trial).newcomer(), List.of(JACKDAW, KRO_TUNED)),
  RESTART(trial -> new IdleWorkloads(trial).restart(), List.of(JACKDAW)),
  APPLY(trial -> new ComparisonWorkloads(trial).applyCost(), List.of(FLOOR)),
  SCALE(trial -> new ScalingWorkloads(trial).scale(), List.of(JACKDAW)),
  CLUTTER(trial -> new ScalingWorkloads(trial).clutter(), List.of(JACKDAW)),
  SHARDS(trial -> new ShardsWorkload(trial).measure(), List.of(JACKDAW)),
  AUTHORING(trial -> new AuthoringWorkload(trial).measure(), List.of(JACKDAW)),
  COMPOSITES(trial -> new XrWorkload(trial).measure(), List.of(JACKDAW, FLOOR)),
  GRAPHS(trial -> new GraphWorkload(trial).measure(), List.of(JACKDAW)),
  GATE(trial -> new GateWorkload(trial).measure(), List.of(JACKDAW)),
  LSP(trial -> new LspWorkload(trial).measure(), List.of(JACKDAW)),
  CONVERSION(trial -> new ConversionWorkload(trial).measure(), List.of(JACKDAW)),
  CONSOLE(trial -> new ConsoleWorkload(trial).measure(), List.of(JACKDAW)),
  KRO_TUNING(trial -> new ComparisonWorkloads(trial).tuning(), Contender.KRO_CANDIDATES),
  KRO_LATENCY_TUNING(
      trial -> new CreationWorkloads(trial).latency(), Contender.KRO_DISTANT_CANDIDATES);

  static final int SMALLEST = 20;
  static final List<Workload> USUAL =
      Stream.of(values()).filter(one -> one != KRO_TUNING && one != KRO_LATENCY_TUNING).toList();

  interface Measurement {
    void run(Trial trial) throws IOException;
  }

  final Measurement measurement;
  final List<Contender> contenders;

  Workload(Measurement measurement, List<Contender> contenders) {
    this.measurement = measurement;
    this.contenders = List.copyOf(contenders);
  }
}
