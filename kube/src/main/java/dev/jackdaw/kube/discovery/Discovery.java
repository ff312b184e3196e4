package dev.jackdaw.kube.discovery;

import static java.util.stream.Collectors.toSet;

import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.schema.ApiKind;
import dev.jackdaw.core.schema.BuiltInKinds;
import dev.jackdaw.core.schema.Catalog;
import dev.jackdaw.core.schema.GroupKind;
import dev.jackdaw.core.schema.KindSchema;
import dev.jackdaw.core.schema.KroKinds;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.core.schema.ResourceType;
import dev.jackdaw.kube.rest.ApiException;
import dev.jackdaw.kube.rest.ApiServer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.JsonNode;

/**
 * The kinds that a cluster serves. What was found is remembered, and what was not is asked for
 * again. When the server cannot say, the answer is an {@code ApiException}, never "no".
 */
public final class Discovery implements Catalog {
  /** The server publishes a CRD's change a moment after it announces it. */
  private static final Duration PUBLISHING_LAG = Duration.ofSeconds(3);

  /** Groups and versions come from users, and become part of a URL. */
  private static final Pattern NAME = Pattern.compile("[a-z0-9][a-z0-9.-]{0,252}");

  /** Users may ask about any number of groups that do not exist. */
  static final int MOST_EMPTY_GROUPS = 500;

  private final ApiServer server;
  private final boolean keepsDescriptions;
  private final Map<String, ApiGroup> groups = new ConcurrentHashMap<>();

  public Discovery(ApiServer server) {
    this(server, false);
  }

  private Discovery(ApiServer server, boolean keepsDescriptions) {
    this.server = server;
    this.keepsDescriptions = keepsDescriptions;
  }

  /** Its schemas keep their descriptions, which are most of their size. */
  public static Discovery withDescriptions(ApiServer server) {
    return new Discovery(server, true);
  }

  /** Empty also for the moment between a CRD's being established and its schema's publication. */
  @Override
  public Optional<KindSchema> find(ApiKind kind) {
    return NAME.matcher(kind.version()).matches()
        ? group(kind.group()).flatMap(group -> group.find(kind))
        : Optional.empty();
  }

  @Override
  public Optional<JsonNode> schemaOfDefinition(String name) {
    return server
        .get(new ObjectRef(KroKinds.DEFINITION, "", name))
        .map(definition -> definition.at("/spec/schema"));
  }

  /** The kind at the most preferred version that has it. */
  public Optional<ResourceType> resolve(GroupKind kind) {
    return group(kind.group()).flatMap(group -> group.preferred(kind.kind()));
  }

  /**
   * How the kind is addressed at this version, without its schema being read. Unlike with {@link
   * #typeOf}, the version may not be served.
   */
  public Optional<ResourceType> addressOf(ApiKind kind) {
    return resolve(kind.groupKind())
        .map(served -> new ResourceType(kind, served.plural(), served.namespaced()))
        .filter(type -> NAME.matcher(type.kind().version()).matches());
  }

  /** Forgets a group, and remembers nothing of it until the change has had time to be published. */
  public void invalidate(String group) {
    long settledAt = System.nanoTime() + PUBLISHING_LAG.toNanos();
    groups.put(group, new ApiGroup(server, group, settledAt, keepsDescriptions));
  }

  /** Whether the server may still publish the group as it was before {@link #invalidate}. */
  public boolean isSettling(String group) {
    return group(group).filter(ApiGroup::isSettling).isPresent();
  }

  /** Reads again all that is remembered. A group that cannot be read stays as it was known. */
  public void refresh() {
    for (var group : groups.entrySet()) {
      try {
        group.getValue().refresh();
      } catch (ApiException e) {
        LoggerFactory.getLogger(Discovery.class)
            .atDebug()
            .addKeyValue("group", group.getKey())
            .addKeyValue("error", e.getMessage())
            .log("Could not read a group's schemas again");
      }
    }
  }

  /** Changes whenever {@link #find} may give another schema in the group. Makes no request. */
  public String stamp(String group) {
    return group(group).map(ApiGroup::stamp).orElse("");
  }

  /** One version of a kind, as discovery lists it. */
  public record Served(
      ResourceType type, List<String> shortNames, List<String> verbs, boolean isStale) {}

  @Override
  public List<ApiKind> kinds() {
    return served().stream().map(one -> one.type().kind()).toList();
  }

  /** The kinds that are not Kubernetes' own, each with its preferred version first. */
  public List<Served> customKinds() {
    Set<String> builtIn = new BuiltInKinds().kinds().stream().map(ApiKind::group).collect(toSet());
    return served().stream().filter(one -> !builtIn.contains(one.type().kind().group())).toList();
  }

  /**
   * The kinds that go with their namespace and can be listed, each at its preferred version. Those
   * of an aggregated API that is down are left out.
   */
  List<ResourceType> namespacedTypes() {
    var seen = new HashSet<GroupKind>();
    return served().stream()
        .filter(one -> !one.isStale() && one.verbs().containsAll(List.of("list", "delete")))
        .map(Served::type)
        .filter(type -> type.namespaced() && seen.add(type.kind().groupKind()))
        .toList();
  }

  private List<Served> served() {
    List<Served> served = new ArrayList<>();
    for (String root : List.of("api", "apis")) {
      server
          .document(root, ApiServer.AGGREGATED_DISCOVERY)
          .ifPresent(list -> Json.parse(list).path("items").forEach(group -> add(group, served)));
    }
    return served;
  }

  private static void add(JsonNode group, List<Served> served) {
    String name = Json.text(group.at("/metadata/name"));
    for (JsonNode version : group.path("versions")) {
      boolean isStale = Json.text(version.path("freshness")).equals("Stale");
      for (JsonNode resource : version.path("resources")) {
        String kind = Json.text(resource.at("/responseKind/kind"));
        var type =
            new ResourceType(
                new ApiKind(name, Json.text(version.path("version")), kind),
                Json.text(resource.path("resource")),
                Json.text(resource.path("scope")).equals("Namespaced"));
        served.add(
            new Served(
                type,
                Json.texts(resource.path("shortNames")),
                Json.texts(resource.path("verbs")),
                isStale));
      }
    }
  }

  private Optional<ApiGroup> group(String name) {
    if (!name.isEmpty() && !NAME.matcher(name).matches()) {
      return Optional.empty();
    }
    if (!groups.containsKey(name)) {
      forgetEmptyGroups();
    }
    return Optional.of(
        groups.computeIfAbsent(
            name, _ -> new ApiGroup(server, name, System.nanoTime(), keepsDescriptions)));
  }

  /** A forgotten group gets a new stamp, so whoever waits for it asks again. */
  private void forgetEmptyGroups() {
    Predicate<ApiGroup> isSpare = group -> group.knowsNoKind() && !group.isSettling();
    if (groups.values().stream().filter(isSpare).count() >= MOST_EMPTY_GROUPS) {
      groups.values().removeIf(isSpare);
    }
  }
}
