package dev.jackdaw.controller.apply;

import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Function;

/** Runs independent requests side by side. */
public final class Concurrently {
  /** Well under the client's own bound, so that one large collection cannot fill it. */
  private static final int AT_ONCE = 16;

  private Concurrently() {}

  /**
   * The results in the order of the inputs. Every task has ended before the first failure is
   * thrown, so that no write outlives its reconcile.
   */
  public static <I, O> List<O> map(List<I> inputs, Function<I, O> task) {
    return map(AT_ONCE, inputs, task);
  }

  /** The same, with at most this many at once. */
  public static <I, O> List<O> map(int atOnce, List<I> inputs, Function<I, O> task) {
    if (inputs.size() <= 1) {
      return inputs.stream().map(task).toList();
    }
    List<Future<O>> futures;
    try (ExecutorService threads =
        Executors.newFixedThreadPool(atOnce, Thread.ofVirtual().factory())) {
      futures = inputs.stream().map(input -> threads.submit(() -> task.apply(input))).toList();
    }
    for (Future<O> future : futures) {
      if (future.state() == Future.State.FAILED
          && future.exceptionNow() instanceof RuntimeException failure) {
        throw failure;
      }
    }
    return futures.stream().map(Future::resultNow).toList();
  }
}
