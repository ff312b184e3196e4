package dev.jackdaw.core.plan;

import dev.jackdaw.core.cel.value.Budget;

/**
 * What one instance may ask for.
 *
 * @param evaluationBudget the work allowed to the expressions of its resources in one reconcile,
 *     and again to those of its status
 * @param maxRenderedBytes the size of all its rendered objects together
 * @param expressionCost the part of the budget that one expression may use; 0 for all of it
 * @param allowance the heap that it may use
 */
public record Limits(
    int maxCollectionSize,
    long evaluationBudget,
    long maxRenderedBytes,
    long expressionCost,
    MemoryAllowance allowance) {
  public static final Limits DEFAULTS = new Limits(1000, Budget.DEFAULT_UNITS, 32 << 20);

  public Limits(int maxCollectionSize, long evaluationBudget, long maxRenderedBytes) {
    this(maxCollectionSize, evaluationBudget, maxRenderedBytes, 0, MemoryAllowance.UNLIMITED);
  }

  public Limits withExpressionCost(long units) {
    return new Limits(maxCollectionSize, evaluationBudget, maxRenderedBytes, units, allowance);
  }

  public Limits within(MemoryAllowance ofOneReconcile) {
    return new Limits(
        maxCollectionSize, evaluationBudget, maxRenderedBytes, expressionCost, ofOneReconcile);
  }

  Budget newBudget() {
    return new Budget(
        evaluationBudget, expressionCost > 0 ? expressionCost : evaluationBudget, allowance::take);
  }
}
