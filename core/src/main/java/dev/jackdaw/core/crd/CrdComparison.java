package dev.jackdaw.core.crd;

/** Which changes of a CRD's schema count as breaking. */
public enum CrdComparison {
  /** Those that are known to invalidate stored instances. */
  STANDARD,
  /** All that are not known to be harmless, even in a spec that already has a revision. */
  CONSERVATIVE
}
