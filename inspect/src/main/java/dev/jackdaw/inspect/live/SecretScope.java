package dev.jackdaw.inspect.live;

import tools.jackson.databind.node.ObjectNode;

/**
 * What an instance passes down its tree about Secrets.
 *
 * @param isReport a report also hides what cannot be traced, which {@code explain} has to print
 * @param isFed once an instance may have a Secret's value in its spec, it could be anywhere below
 */
record SecretScope(boolean isReport, boolean isFed) {
  static final SecretScope EXPLAIN = new SecretScope(false, false);
  static final SecretScope REPORT = new SecretScope(true, false);

  SecretScope fedIf(boolean mayBeFed) {
    return new SecretScope(isReport, isFed || mayBeFed);
  }

  SecretScope inside(ObjectNode instance, LiveDefinitions definitions) {
    return fedIf(
        definitions.revisions().isFedSecret(instance)
            || (isReport && UntracedValues.isComposed(instance)));
  }
}
