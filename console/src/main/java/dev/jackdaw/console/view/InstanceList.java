package dev.jackdaw.console.view;

import dev.jackdaw.authoring.report.Printable;
import dev.jackdaw.authoring.report.Words;
import dev.jackdaw.console.cluster.Snapshot;
import dev.jackdaw.inspect.live.ListedInstance;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/**
 * One page of instances, unready first.
 *
 * @param counts of all that match, whatever their state
 * @param total how many match
 * @param isForbidden whether there is no kind that the user may list
 */
public record InstanceList(
    List<Row> rows,
    List<States.Count> counts,
    int total,
    int page,
    int pageSize,
    List<KindChoice> kinds,
    List<String> namespaces,
    List<String> notices,
    boolean isForbidden,
    boolean isLoading) {
  private static final int PAGE_SIZE = 50;
  private static final int KINDS_NAMED = 5;

  private static final Comparator<ListedInstance> UNREADY_FIRST =
      Comparator.comparing(ListedInstance::state, States.URGENT_FIRST)
          .thenComparing(one -> one.held() == 0)
          .thenComparing(one -> one.ref().namespace())
          .thenComparing(one -> one.ref().name())
          .thenComparing(one -> one.ref().type().resource());

  /** What the user has chosen. An empty string chooses all, and pages count from 1. */
  public record Filter(String search, String resource, String state, int page) {}

  record Row(
      Address address,
      String kind,
      String state,
      String why,
      Optional<Long> revision,
      boolean isPinned,
      int held,
      String created) {
    static Row of(ListedInstance one) {
      return new Row(
          Address.of(one.ref()),
          one.ref().type().kind().kind(),
          one.state().id(),
          Printable.of(one.why()),
          one.revision(),
          one.isPinned(),
          one.held(),
          one.created());
    }
  }

  record KindChoice(String resource, String kind) {}

  public static InstanceList of(Snapshot snapshot, Filter filter) {
    List<Snapshot.Kind> chosen =
        snapshot.kinds().stream()
            .filter(kind -> isChosen(filter.resource(), kind.type().resource()))
            .toList();
    List<String> words = List.of(filter.search().toLowerCase(Locale.ROOT).split("\\s+", -1));
    List<ListedInstance> found =
        chosen.stream()
            .flatMap(kind -> kind.instances().stream())
            .filter(one -> words.stream().allMatch(searched(one)::contains))
            .toList();
    List<ListedInstance> matching =
        found.stream()
            .filter(one -> isChosen(filter.state(), one.state().id()))
            .sorted(UNREADY_FIRST)
            .toList();
    int page = Math.clamp(filter.page(), 1, Math.max(1, Math.ceilDiv(matching.size(), PAGE_SIZE)));
    return new InstanceList(
        matching.stream().skip((page - 1L) * PAGE_SIZE).limit(PAGE_SIZE).map(Row::of).toList(),
        States.count(found.stream().map(ListedInstance::state)),
        matching.size(),
        page,
        PAGE_SIZE,
        snapshot.kinds().stream()
            .filter(kind -> kind.definition().isPresent() || !kind.instances().isEmpty())
            .map(kind -> new KindChoice(kind.type().resource(), kind.type().kind().kind()))
            .sorted(Comparator.comparing(KindChoice::kind))
            .toList(),
        found.stream()
            .map(one -> one.ref().namespace())
            .filter(name -> !name.isEmpty())
            .distinct()
            .sorted()
            .toList(),
        noticesFor(snapshot, chosen),
        !snapshot.isLoading()
            && chosen.stream().allMatch(Snapshot.Kind::isForbidden)
            && (!chosen.isEmpty() || snapshot.hidesDefinitions()),
        snapshot.isLoading());
  }

  private static boolean isChosen(String choice, String value) {
    return choice.isEmpty() || choice.equals(value);
  }

  private static String searched(ListedInstance one) {
    return (one.ref() + " " + one.why()).toLowerCase(Locale.ROOT);
  }

  /** What the list leaves out, so that a forbidden kind never passes for an empty one. */
  static List<String> noticesFor(Snapshot snapshot, List<Snapshot.Kind> kinds) {
    var notices = new ArrayList<>(snapshot.notices());
    if (snapshot.hidesDefinitions()) {
      notices.add("You may not list definitions, so only the kinds that you may list are shown.");
    }
    List<String> forbidden =
        kinds.stream()
            .filter(Snapshot.Kind::isForbidden)
            .map(kind -> kind.type().resource())
            .sorted()
            .toList();
    if (!forbidden.isEmpty()) {
      notices.add("You may not list %s.".formatted(Words.some(forbidden, KINDS_NAMED)));
    }
    kinds.stream()
        .filter(Snapshot.Kind::isNarrowed)
        .findFirst()
        .map(
            kind ->
                "You may not list every namespace, so this shows %s. You can type another above."
                    .formatted(kind.namespace()))
        .ifPresent(notices::add);
    return notices.stream().map(Printable::of).toList();
  }
}
