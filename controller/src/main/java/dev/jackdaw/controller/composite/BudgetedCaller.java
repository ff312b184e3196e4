package dev.jackdaw.controller.composite;

import dev.jackdaw.core.plan.MemoryAllowance;
import dev.jackdaw.crossplane.pipeline.PipelineEnvironment;
import dev.jackdaw.crossplane.wire.Wire;

/** Charges a reconcile's function calls to its memory budget. It holds one call at a time. */
final class BudgetedCaller implements PipelineEnvironment.Caller {
  /** A message is held encoded and decoded, and an answer also as the objects that it asks for. */
  private static final int HEAP_PER_BYTE = 8;

  private final MemoryAllowance allowance;
  private final PipelineEnvironment.Caller functions;
  private long largest;

  BudgetedCaller(MemoryAllowance allowance, PipelineEnvironment.Caller functions) {
    this.allowance = allowance;
    this.functions = functions;
  }

  @Override
  public Wire.Response call(String function, Wire.Request request) {
    hold(request.getSerializedSize());
    Wire.Response response = functions.call(function, request);
    hold((long) request.getSerializedSize() + response.getSerializedSize());
    return response;
  }

  private void hold(long bytes) {
    if (bytes > largest) {
      allowance.take(HEAP_PER_BYTE * (bytes - largest));
      largest = bytes;
    }
  }
}
