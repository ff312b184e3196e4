package dev.jackdaw.console.view;

import dev.jackdaw.core.schema.ObjectRef;

/**
 * What a link to an instance needs.
 *
 * @param resource its kind's plural and group, such as {@code webapps.kro.run}
 */
public record Address(String resource, String namespace, String name) {
  static Address of(ObjectRef ref) {
    return new Address(ref.type().resource(), ref.namespace(), ref.name());
  }
}
