package dev.jackdaw.authoring.lint;

import dev.jackdaw.authoring.workspace.Api;
import dev.jackdaw.core.cel.Term;
import dev.jackdaw.core.schema.Catalog;
import java.util.List;
import java.util.stream.Stream;

/** The inputs of an API that end up in a Secret. */
public final class SecretInputs {
  private SecretInputs() {}

  /** Each is a path from the instance's root, in which {@link Term#ITEM} stands for any item. */
  public static List<List<String>> of(Api api, Catalog kinds) {
    return new Outline(api, kinds)
        .written("Secret").stream()
            .flatMap(
                secret ->
                    Stream.of("data", "stringData")
                        .flatMap(field -> Inputs.in(secret.at(field).term()).stream()))
            .map(Term.Read::path)
            .distinct()
            .toList();
  }
}
