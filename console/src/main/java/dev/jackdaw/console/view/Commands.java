package dev.jackdaw.console.view;

import dev.jackdaw.authoring.report.Shell;
import dev.jackdaw.core.schema.ObjectRef;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Writes commands for the user to paste, which reach the same cluster as the console.
 *
 * @param clusterFlags such as {@code --context=prod}. kubectl and Jackdaw take the same ones
 */
public record Commands(List<String> clusterFlags) {
  record Command(String purpose, String line) {}

  /** The namespace is empty if the command takes none, or is for all. */
  Command of(String purpose, String namespace, List<String> words) {
    List<String> where = namespace.isEmpty() ? List.of() : List.of("-n", namespace);
    return new Command(
        purpose,
        Stream.of(words, where, clusterFlags)
            .flatMap(List::stream)
            .map(Shell::quote)
            .collect(Collectors.joining(" ")));
  }

  Command of(String purpose, ObjectRef object, String program, String verb, String... more) {
    String subject = object.type().resource() + "/" + object.name();
    return of(
        purpose,
        object.namespace(),
        Stream.concat(Stream.of(program, verb, subject), Stream.of(more)).toList());
  }

  /** The two decisions on all that is held for a definition, an instance or a Graph. */
  List<Command> toDecide(List<String> owner, String namespace) {
    return List.of(
        prune("Approve all that is held", "approve", owner, namespace),
        prune("Keep it all as it is", "release", owner, namespace));
  }

  Command prune(String purpose, String verb, List<String> owner, String namespace) {
    return of(
        purpose,
        namespace,
        Stream.concat(Stream.of("jackdaw", "prune", verb), owner.stream()).toList());
  }
}
