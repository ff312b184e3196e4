package dev.jackdaw.e2e.corpus;

import dev.jackdaw.core.definition.Compilation;
import dev.jackdaw.core.definition.Compiler;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.schema.ApiKind;
import dev.jackdaw.core.schema.BuiltInKinds;
import dev.jackdaw.core.schema.Catalog;
import dev.jackdaw.core.schema.Crds;
import dev.jackdaw.core.schema.KindSchema;
import dev.jackdaw.core.schema.ResourceType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Definitions that can be in one cluster together, and the CRDs that they use.
 *
 * @param layers each uses the kinds only of those before it, cycles aside
 */
record Batch(String name, List<List<Member>> layers, List<JsonNode> crds) {
  private static final Catalog BUILT_IN = new BuiltInKinds();

  /** A definition, and where it came from. */
  record Member(String origin, JsonNode rgd) {
    String name() {
      return rgd.at("/metadata/name").stringValue();
    }

    Optional<ResourceType> type() {
      return Compiler.typeDeclaredBy(rgd);
    }

    Set<ApiKind> uses() {
      return Compiler.kindsUsedBy(rgd);
    }
  }

  /** Gives each definition a name of its own, and a group of its own if its kind is taken. */
  static Batch of(String name, Map<String, JsonNode> specsByOrigin, List<JsonNode> crds) {
    var members = new ArrayList<Member>();
    var taken = new HashSet<String>();
    specsByOrigin.forEach(
        (origin, spec) -> {
          ObjectNode rgd = Json.object();
          rgd.put("apiVersion", "kro.run/v1alpha1").put("kind", "ResourceGraphDefinition");
          String unique = "d" + members.size();
          rgd.putObject("metadata").put("name", unique);
          rgd.set("spec", spec.deepCopy());
          Compiler.typeDeclaredBy(rgd)
              .filter(type -> !taken.add(type.resource()))
              .ifPresent(_ -> rgd.withObject("/spec/schema").put("group", unique + ".example.org"));
          members.add(new Member(origin, rgd));
        });
    return new Batch(name, inLayers(members), crds);
  }

  List<Member> members() {
    return layers.stream().flatMap(List::stream).toList();
  }

  /** As in a cluster, with {@code omit()} enabled, where only an accepted kind is served. */
  Map<Member, Compilation> compile() {
    Map<ApiKind, KindSchema> served = new HashMap<>();
    var catalog =
        new Catalog() {
          @Override
          public Optional<KindSchema> find(ApiKind kind) {
            return Optional.ofNullable(served.get(kind)).or(() -> BUILT_IN.find(kind));
          }

          @Override
          public List<ApiKind> kinds() {
            return List.copyOf(served.keySet());
          }
        };
    crds.forEach(crd -> serve(crd, served));
    var compiler = new Compiler(catalog, new Compiler.Options(true, 10));
    var results = new LinkedHashMap<Member, Compilation>();
    for (Member member : members()) {
      Compilation result = compiler.compile(member.rgd());
      if (result instanceof Compilation.Accepted accepted) {
        serve(accepted.crd(), served);
      }
      results.put(member, result);
    }
    return results;
  }

  private static void serve(JsonNode crd, Map<ApiKind, KindSchema> served) {
    Crds.kinds(crd).forEach(kind -> served.put(kind.type().kind(), kind));
  }

  private static List<List<Member>> inLayers(List<Member> members) {
    var layers = new ArrayList<List<Member>>();
    var left = new ArrayList<>(members);
    while (!left.isEmpty()) {
      Set<ApiKind> toCome =
          left.stream()
              .flatMap(member -> member.type().stream())
              .map(ResourceType::kind)
              .collect(Collectors.toSet());
      List<Member> ready =
          left.stream().filter(m -> Collections.disjoint(m.uses(), toCome)).toList();
      layers.add(ready.isEmpty() ? List.copyOf(left) : ready);
      left.removeAll(layers.getLast());
    }
    return layers;
  }
}
