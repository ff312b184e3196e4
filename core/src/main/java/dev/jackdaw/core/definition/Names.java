package dev.jackdaw.core.definition;

import dev.jackdaw.core.cel.Mention;
import dev.jackdaw.core.crd.Plural;
import dev.jackdaw.core.definition.DefinitionSpec.Dimension;
import dev.jackdaw.core.definition.DefinitionSpec.Resource;
import dev.jackdaw.core.diagnostic.Code;
import dev.jackdaw.core.diagnostic.Findings;
import dev.jackdaw.core.diagnostic.KroFeature;
import dev.jackdaw.core.document.FieldPath;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Place;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * The names that a definition declares.
 *
 * @param ids those that stand for exactly one resource
 * @param refused ids and iterators that were reported, whose uses are no further mistake
 */
record Names(Set<String> ids, Set<String> refused) {
  private static final int MAX_LABEL_VALUE = 63;
  private static final Pattern IDENTIFIER = Pattern.compile("[a-z][a-zA-Z0-9]*");
  private static final Pattern WORD_START = Pattern.compile("[-_. ][a-z]");
  private static final Set<String> RESERVED =
      Set.of(
          """
          apiVersion context dependency dependencies each externalRef externalReference \
          externalRefs externalReferences graph instance item items kind kro metadata namespace \
          object resource resourcegraphdefinition resourceGraphDefinition resources root runtime \
          schema self serviceAccountName spec status this variables vars version \
          true false null in as break const continue else for function if import let loop \
          package return var void while\
          """
              .split(" "));

  private static final Pattern IDENTIFIER_IN_GRAPH = Pattern.compile("[A-Za-z][A-Za-z0-9]*");
  private static final Set<String> RESERVED_IN_GRAPH =
      Set.of(
          """
          apiVersion kind metadata namespace spec status graph graphengine kro each item items \
          object self this context \
          true false null in as break const continue else for function if import let loop \
          package return var void while\
          """
              .split(" "));

  static Names check(
      JsonNode rgd, DefinitionSpec definition, int maxDimensions, Findings findings) {
    checkDefinitionName(Json.text(rgd.path("metadata").path("name")), findings);
    definition
        .schema()
        .path("kind")
        .stringValueOpt()
        .ifPresent(
            kind -> checkKind(kind, definition.schema().has(DefinitionSpec.PLURAL), findings));

    return check(rgd, definition.resources(), maxDimensions, findings);
  }

  static Names check(JsonNode rgd, List<Resource> resources, int maxDimensions, Findings findings) {
    var ids = new LinkedHashSet<String>();
    var repeated = new HashSet<String>();
    var refused = new HashSet<String>();
    for (Resource resource : resources) {
      if (resource.id().isEmpty()) {
        continue;
      }
      String id = resource.id().get();
      var at = new Place.Value(resource.path().key("id"));
      String name = resource.name().orElseThrow();
      if (!checkName(resource, name, "the id", at, findings)) {
        refused.add(name);
      } else if (!ids.add(id)) {
        findings.error(
            Code.INVALID_NAME, at, "another resource already has the id `%s`".formatted(name));
        refused.add(name);
        repeated.add(id);
      }
    }
    for (Resource resource : resources) {
      refused.addAll(checkIterators(resource, ids, maxDimensions, findings));
      lostIterators(resource, rgd).filter(name -> !ids.contains(name)).forEach(refused::add);
    }
    ids.removeAll(refused);
    ids.removeAll(repeated);
    return new Names(ids, refused);
  }

  /** The iterators of a {@code forEach} that admission reported and left out. */
  private static Stream<String> lostIterators(Resource resource, JsonNode rgd) {
    JsonNode written = resource.path().in(rgd).path("forEach");
    return (written.isArray() ? written.valueStream() : Stream.of(written))
        .flatMap(JsonNode::propertyStream)
        .filter(entry -> !entry.getValue().isNull())
        .filter(entry -> written.isObject() || !entry.getValue().isString())
        .map(Map.Entry::getKey);
  }

  /**
   * The resource that a mention stands for: the innermost of that name, unless an iterator hides
   * it.
   */
  Optional<String> resolve(Resource reader, Mention mention) {
    boolean isIterator =
        reader.iterators().contains(mention.name())
            && mention.at().path().startsWith(reader.manifestPath());
    return isIterator && reader.isInGraph() ? Optional.empty() : resolve(reader, mention.name());
  }

  Optional<String> resolve(Resource reader, String name) {
    String level = reader.level().orElse("");
    while (!ids.contains(level + name) && !level.isEmpty()) {
      level = level.substring(0, level.lastIndexOf('.', level.length() - 2) + 1);
    }
    return Optional.of(level + name).filter(ids::contains);
  }

  /** The names by which a node of a Graph can read others. */
  List<String> visibleFrom(Resource reader) {
    String level = reader.level().orElse("");
    var visible = new ArrayList<String>();
    for (String id : ids) {
      int start = id.lastIndexOf('.') + 1;
      if (level.regionMatches(0, id, 0, start)) {
        visible.add(id.substring(start));
      }
    }
    return visible;
  }

  /** Whether a mention is part of a refused name, which may parse as several: {@code my-db}. */
  boolean isRefused(String mention, String expression) {
    return refused.stream()
        .anyMatch(
            name -> expression.contains(name) && List.of(name.split("\\W")).contains(mention));
  }

  private static void checkDefinitionName(String name, Findings findings) {
    if (name.length() > MAX_LABEL_VALUE) {
      findings.error(
          Code.INVALID_NAME,
          new Place.Value(FieldPath.of("metadata", "name")),
          "the name has %d characters, but it goes in a label, which holds at most %d"
              .formatted(name.length(), MAX_LABEL_VALUE));
    }
  }

  private static void checkKind(String kind, boolean hasPlural, Findings findings) {
    var at = new Place.Value(DefinitionSpec.SCHEMA.key("kind"));
    if (!Admission.KIND.matcher(kind).matches()) {
      findings.error(
          Code.INVALID_NAME,
          at,
          "`%s` cannot be the name of a kind".formatted(kind),
          "use UpperCamelCase, of at most 63 letters and digits");
    } else if (!hasPlural && Plural.isUnusableInKro(kind)) {
      findings.kroRefuses("D9", at, "kro gives this kind a plural that the API server refuses");
    }
  }

  /** Returns the iterators that it refuses. */
  private static Set<String> checkIterators(
      Resource resource, Set<String> ids, int maxDimensions, Findings findings) {
    if (resource.forEach().size() > maxDimensions) {
      findings.error(
          Code.LIMIT_EXCEEDED,
          new Place.Key(resource.path().key("forEach")),
          "a forEach may combine at most %d lists".formatted(maxDimensions));
    }
    var seen = new HashSet<String>();
    var refused = new HashSet<String>();
    for (Dimension dimension : resource.forEach()) {
      String name = dimension.iterator();
      var at = new Place.Key(dimension.items().path());
      boolean isId = ids.contains(resource.level().orElse("") + name);
      if (!checkName(resource, name, "the forEach variable", at, findings)) {
        refused.add(name);
      } else if (isId || !seen.add(name)) {
        String message =
            isId
                ? "the forEach variable `%s` has the same name as a resource"
                : "this forEach already has a variable named `%s`";
        findings.error(Code.INVALID_NAME, at, message.formatted(name));
        refused.add(name);
      }
    }
    return refused;
  }

  private static boolean checkName(
      Resource resource, String name, String what, Place at, Findings findings) {
    if (!resource.isInGraph()) {
      return checkIdentifier(name, what, at, findings);
    }
    boolean isReserved = RESERVED_IN_GRAPH.contains(name);
    if (!isReserved && IDENTIFIER_IN_GRAPH.matcher(name).matches()) {
      return true;
    }
    String rule =
        isReserved
            ? "is a reserved word, so choose another name"
            : "must start with a letter, and have only letters and digits";
    findings.error(Code.INVALID_NAME, at, "%s `%s` %s".formatted(what, name, rule));
    return false;
  }

  /** Whether the name can be a variable. If not, that is reported. */
  private static boolean checkIdentifier(String name, String what, Place at, Findings findings) {
    if (name.equals("graphengine")) {
      findings.kroRefusesWithout(
          KroFeature.GRAPHENGINE_AS_ID, at, "kro reserves %s `%s`".formatted(what, name));
    } else if (RESERVED.contains(name)) {
      String message = "%s `%s` is a reserved word, so choose another name".formatted(what, name);
      findings.error(Code.INVALID_NAME, at, message);
    } else if (!isIdentifier(name)) {
      String message =
          "%s `%s` must be lowerCamelCase, with only letters and digits".formatted(what, name);
      Optional<String> camel = Optional.of(inCamelCase(name)).filter(Names::isIdentifier);
      findings.error(Code.INVALID_NAME, at, message, camel.map("did you mean `%s`?"::formatted));
    }
    return isIdentifier(name);
  }

  private static boolean isIdentifier(String name) {
    return IDENTIFIER.matcher(name).matches() && !RESERVED.contains(name);
  }

  private static String inCamelCase(String name) {
    String capitalised =
        WORD_START.matcher(name).replaceAll(m -> m.group().toUpperCase(Locale.ROOT));
    String joined = capitalised.replaceAll("[-_. ]", "");
    return joined.isEmpty() ? "" : Character.toLowerCase(joined.charAt(0)) + joined.substring(1);
  }
}
