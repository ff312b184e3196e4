package dev.jackdaw.lsp;

import static java.util.Objects.requireNonNull;

import dev.jackdaw.core.definition.Scopes;
import dev.jackdaw.core.document.Document;
import dev.jackdaw.core.document.FieldPath;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.document.Place;
import dev.jackdaw.core.schema.KubernetesTypes;
import dev.jackdaw.core.simpleschema.Vocabulary;
import dev.jackdaw.gate.policy.Policy;
import dev.jackdaw.lsp.Name.Choice;
import dev.jackdaw.lsp.Name.Target;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.eclipse.lsp4j.CompletionItemKind;

/** SimpleSchema's types and markers, where a field is declared. */
record TypeNames(Site site) {
  private static final Pattern IN_TYPE =
      Pattern.compile("(?:\\s*+(?:\\[]|map\\[string]))*+\\s*+([\\w.-]*+)");
  private static final Pattern IN_MARKER =
      Pattern.compile(
          "(?s)([^|]*+)\\|\\s*+(?:\\w++=(?:\"(?:[^\"\\\\]|\\\\.)*+\"|[^\\s\"]++|(?<=[^=])\")++\\s++)*+(\\w*+)");

  /** Empty if the cursor is in no declaration. */
  Optional<Choice> choice() {
    Cursor cursor = site.cursor;
    FieldPath version = Scopes.versionAt(cursor.path());
    List<FieldPath> sections =
        switch (site.role) {
          case DEFINITION ->
              version.equals(Scopes.versionAt(FieldPath.ROOT))
                  ? List.of(version.key("spec"), version.key("types"))
                  : List.of(version.key("spec"), version.key("types"), version.key("status"));
          case POLICY -> List.of(FieldPath.of(Policy.CONTEXT));
          default -> List.of();
        };
    if (cursor.isKey() || sections.stream().noneMatch(cursor.path().parent()::startsWith)) {
      return Optional.empty();
    }
    FieldPath types = version.key("types");
    Matcher type = IN_TYPE.matcher(cursor.before());
    if (type.matches()) {
      String typed = requireNonNull(type.group(1));
      return Optional.of(new Choice(typed, types(typed, types)));
    }
    Matcher marker = IN_MARKER.matcher(cursor.before());
    return Optional.of(
        marker.matches()
            ? new Choice(
                requireNonNull(marker.group(2)), markers(requireNonNull(marker.group(1)), types))
            : Choice.NONE);
  }

  private List<Name> types(String typed, FieldPath own) {
    var names = new ArrayList<Name>();
    for (String name : own.in(site.cursor.root()).propertyNames()) {
      names.add(
          type(name, "a type of this definition")
              .declaredAt(() -> Optional.of(Target.here(new Place.Key(own.key(name))))));
    }
    Vocabulary.plainTypes().forEach(name -> names.add(type(name, "a built-in type")));
    names.add(type("map[string]", "a map, with the type of its values next"));
    if (site.cursor.before().equals(typed)) {
      names.add(new Name("[]string", CompletionItemKind.Value, "a list, in quotes", ""));
    }
    // There are hundreds, and they take time to read, so they wait for their prefix.
    if (typed.startsWith(KubernetesTypes.PREFIX)) {
      KubernetesTypes.names().forEach(name -> names.add(type(name, "a type of Kubernetes")));
    } else {
      names.add(type(KubernetesTypes.PREFIX, "the types of Kubernetes"));
    }
    if (site.role == Role.DEFINITION) {
      site.files.index().definitions().stream()
          .filter(other -> !nameOf(other).equals(nameOf(site.cursor.mended())))
          .map(TypeNames::specOf)
          .forEach(names::add);
    }
    return names;
  }

  private static Name specOf(Document definition) {
    var spec = new Place.Key(FieldPath.of("spec", "schema", "spec"));
    return type(Vocabulary.IMPORT_PREFIX + nameOf(definition), "the spec of another definition")
        .declaredAt(() -> Optional.of(Target.in(definition, spec)));
  }

  private static String nameOf(Document definition) {
    return Metadata.of(definition.root()).name();
  }

  private static Name type(String name, String what) {
    return new Name(name, CompletionItemKind.Struct, what, "");
  }

  private List<Name> markers(String type, FieldPath types) {
    boolean hasSign = site.cursor.after().matches("(?s)\\w*=.*");
    return Vocabulary.markersFor(type, types.in(site.cursor.root())).entrySet().stream()
        .map(
            marker ->
                new Name(marker.getKey(), CompletionItemKind.Keyword, "marker", marker.getValue())
                    .insertedAs(marker.getKey() + (hasSign ? "" : "=")))
        .toList();
  }
}
