package dev.jackdaw.controller.composite;

import static dev.jackdaw.crossplane.model.CrossplaneKinds.COMPOSITION;
import static dev.jackdaw.crossplane.model.CrossplaneKinds.REVISION;
import static dev.jackdaw.crossplane.model.CrossplaneKinds.XRD;
import static java.util.Objects.requireNonNull;

import dev.jackdaw.controller.watch.CachingClient;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.schema.ApiKind;
import dev.jackdaw.core.schema.ResourceType;
import dev.jackdaw.crossplane.model.Composition;
import dev.jackdaw.crossplane.model.Xr;
import dev.jackdaw.kube.cache.Informer;
import dev.jackdaw.kube.rest.ApiException;
import dev.jackdaw.kube.rest.ApiServer;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.node.ObjectNode;

/** The XRDs, Compositions and revisions of the cluster. */
final class CompositionCache implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(CompositionCache.class);
  private static final Duration RETRY = Duration.ofSeconds(2);

  private final CachingClient xrds;
  private final CachingClient compositions;
  private final CachingClient revisions;

  CompositionCache(
      ApiServer api, OrphanDeletions cascades, BiConsumer<ResourceType, ObjectNode> changed) {
    Function<ResourceType, Informer.Listener> listener =
        type ->
            (before, after) -> changed.accept(type, requireNonNull(after == null ? before : after));
    xrds = watch(api, XRD, _ -> "", cascades.noting(XRD, listener.apply(XRD)));
    compositions =
        watch(
            api,
            COMPOSITION,
            one -> new Composition(one).composes().groupKind().toString(),
            listener.apply(COMPOSITION));
    revisions =
        watch(
            api,
            REVISION,
            one -> Metadata.of(one).label(Composition.NAME_LABEL),
            listener.apply(REVISION));
  }

  /** A Composition that was seen without its revisions would issue one. */
  void whenListed(Runnable then) {
    while (!Thread.currentThread().isInterrupted()) {
      try {
        List.of(xrds, compositions, revisions).forEach(kind -> kind.cache().awaitSynced());
        then.run();
        return;
      } catch (ApiException e) {
        LOG.atError()
            .addKeyValue("error", e.getMessage())
            .log("Cannot watch Crossplane's kinds yet");
        LockSupport.parkNanos(RETRY.toNanos());
      }
    }
  }

  /** See {@link Informer#deferIfOutdated}. */
  boolean deferIfOutdated(Runnable retry) {
    return Stream.of(xrds, compositions, revisions)
        .anyMatch(kind -> kind.cache().deferIfOutdated(retry));
  }

  CachingClient xrds() {
    return xrds;
  }

  CachingClient revisions() {
    return revisions;
  }

  Optional<Composition> composition(String name) {
    return compositions.cache().get("", name).map(Composition::new);
  }

  /** Those that the XR could choose, and the one that it names. */
  List<Composition> candidatesFor(Xr xr) {
    Stream<Composition> ofKind =
        compositions.cache().indexed(ApiKind.of(xr.object()).groupKind().toString()).stream()
            .map(Composition::new);
    return Stream.concat(composition(xr.compositionName()).stream(), ofKind).toList();
  }

  List<Composition> revisionsOf(Composition composition) {
    return revisions.cache().indexed(composition.name()).stream()
        .map(Composition::new)
        .filter(composition::owns)
        .toList();
  }

  @Override
  public void close() {
    List.of(xrds, compositions, revisions).forEach(kind -> kind.cache().close());
  }

  private static CachingClient watch(
      ApiServer api,
      ResourceType type,
      Function<ObjectNode, String> index,
      Informer.Listener listener) {
    var options = new Informer.Options(Informer.Options.PLAIN.reduce(), index);
    return CachingClient.watching(api, type, options, listener);
  }
}
