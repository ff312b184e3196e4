package dev.jackdaw.console.view;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.collect.Sets;
import com.google.common.collect.Streams;
import com.google.common.graph.Traverser;
import dev.jackdaw.authoring.graph.Levels;
import dev.jackdaw.authoring.workspace.Api;
import dev.jackdaw.console.cluster.ChangeFeeds;
import dev.jackdaw.console.cluster.InstanceIndex;
import dev.jackdaw.core.plan.Limits;
import dev.jackdaw.core.schema.GroupKind;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.inspect.live.InstanceReport;
import dev.jackdaw.inspect.live.LiveEvents;
import dev.jackdaw.inspect.live.LiveInstance;
import dev.jackdaw.inspect.live.TreeRow;
import dev.jackdaw.kube.rest.ApiException;
import dev.jackdaw.kube.rest.ApiServer;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Opens the views of single instances, Graphs and XRs. */
public final class InstanceViews {
  private final ApiServer server;
  private final InstanceIndex index;
  private final ChangeFeeds feeds;
  private final Commands commands;
  private final Limits limits;

  /** Each choice of a resource opens a view. They share the schemas and the compiled graph. */
  private final Cache<Address, Reader> readers =
      CacheBuilder.newBuilder().maximumSize(8).expireAfterWrite(Duration.ofMinutes(5)).build();

  /**
   * What the page shows.
   *
   * @param definition such as {@code rgd/web}, if the instance's graph comes from one
   */
  record Page(
      Address address,
      String kind,
      String state,
      Optional<String> definition,
      Drawing drawing,
      Panel panel) {}

  public InstanceViews(
      ApiServer server, InstanceIndex index, ChangeFeeds feeds, Commands commands, Limits limits) {
    this.server = server;
    this.index = index;
    this.feeds = feeds;
    this.commands = commands;
    this.limits = limits;
  }

  /** A resource that the instance does not have gives the instance itself. */
  public View open(Address address, String resource, String item) {
    return new InstanceView(address, resource, item);
  }

  /** Compiles the definitions again only when one that the tree uses has changed. */
  private final class Reader {
    private final LiveInstance instance;
    private Set<GroupKind> kinds = Set.of();
    private Map<ObjectRef.Identity, String> definitions = Map.of();

    Reader(Address address) {
      instance = new LiveInstance(server, address.resource(), address.namespace(), address.name());
    }

    synchronized InstanceReport read() {
      Map<ObjectRef.Identity, String> now = index.definitionsOf(kinds);
      if (!now.equals(definitions)) {
        instance.rereadDefinitions();
        definitions = now;
      }
      InstanceReport report = instance.report(limits).orElseThrow(instance::notFound);
      kinds = kindsOf(objectsIn(report.tree()));
      return report;
    }
  }

  private static List<ObjectRef> objectsIn(TreeRow tree) {
    return Streams.stream(Traverser.forTree(TreeRow::children).breadthFirst(tree))
        .flatMap(row -> row.object().stream())
        .toList();
  }

  private static Set<GroupKind> kindsOf(List<ObjectRef> objects) {
    return objects.stream().map(ref -> ref.identity().kind()).collect(Collectors.toSet());
  }

  private final class InstanceView implements View {
    private final Address address;
    private final String resource;
    private final String item;
    private volatile Set<ObjectRef.Identity> shown = Set.of();

    InstanceView(Address address, String resource, String item) {
      this.address = address;
      this.resource = resource;
      this.item = item;
    }

    @Override
    public boolean concerns(ObjectRef.Identity object) {
      return shown.contains(object) || object.name().equals(address.name());
    }

    @Override
    public Record render() {
      index.keepCurrent();
      InstanceReport report = readers.asMap().computeIfAbsent(address, Reader::new).read();
      follow(report.tree());
      Optional<Api> api = report.api();
      List<Box> boxes =
          Box.allIn(report.tree(), api.map(one -> one.graph().nodes()).orElse(List.of()));
      List<Levels.Edge> dependencies = api.map(one -> Levels.of(one).edges()).orElse(List.of());
      Box chosen =
          boxes.stream()
              .filter(box -> box.key().equals(resource))
              .findFirst()
              .orElse(boxes.getFirst());
      return new Page(
          address,
          report.tree().kind(),
          report.tree().state().id(),
          report.isXr()
              ? Optional.of("xrd/" + address.resource())
              : api.filter(one -> !one.isGraphKind()).map(one -> "rgd/" + one.name()),
          Drawing.of(report, boxes, dependencies),
          new Panel.Builder(report, dependencies, commands, this::eventsOf).of(chosen, item));
    }

    private void follow(TreeRow tree) {
      List<ObjectRef> objects = objectsIn(tree);
      Set<ObjectRef.Identity> before = shown;
      shown =
          Sets.union(
              objects.stream().map(ObjectRef::identity).collect(Collectors.toSet()),
              index.definitionsOf(kindsOf(objects)).keySet());
      objects.stream()
          .filter(ref -> !ref.type().plural().isEmpty())
          .forEach(ref -> feeds.follow(ref.type(), ref.namespace()));
      // An object that is new here may have changed between the read and now.
      if (!before.containsAll(shown)) {
        feeds.lookAgain(tree.object().orElseThrow());
      }
    }

    private Optional<List<LiveEvents.Event>> eventsOf(ObjectRef object, String uid) {
      feeds.follow(LiveEvents.TYPE, LiveEvents.namespaceFor(object));
      return ApiException.unless(
          ApiException::isForbidden, () -> LiveEvents.of(server, object, uid));
    }
  }
}
