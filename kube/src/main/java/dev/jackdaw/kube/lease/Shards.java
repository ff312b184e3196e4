package dev.jackdaw.kube.lease;

import com.google.common.collect.Sets;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.kube.rest.ApiException;
import dev.jackdaw.kube.rest.ApiServer;
import dev.jackdaw.kube.rest.ListOptions;
import dev.jackdaw.kube.rest.WriteGate;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.stream.Collectors;

/**
 * Divides shards among replicas, using three kinds of Lease:
 *
 * <ul>
 *   <li>Each replica renews its own Lease, to show that it is alive.
 *   <li>Each shard's Lease names a replica. It is not renewed, and is valid while that replica's
 *       Lease is.
 *   <li>One replica holds the leader Lease, and no replica works unless one does. This excludes an
 *       unsharded controller, which takes that Lease and then reconciles everything.
 * </ul>
 *
 * <p>One thread calls {@link #negotiate} periodically. Another works between {@link #beginWork} and
 * {@link #endWork}, and restarts whenever its assignment is no longer {@link #isCurrent current}.
 */
public final class Shards implements WriteGate {
  private static final String REPLICA = "jackdaw-replica-";

  /** Another replica needs one round to notice a newcomer, and one more to release shards. */
  private static final int ROUNDS_TO_FILL_A_SHARE = 3;

  private final ApiServer server;
  private final String namespace;
  private final String leaderLease;
  private final int count;
  private final String team;
  private final LeaseTiming timing;
  private final Election leadership;

  private LeaseSnapshot snapshot = LeaseSnapshot.EMPTY;
  private long listedAt;
  private long roundsBelowQuota;
  private volatile Election membership;
  private volatile long teamLeadsUntil = System.nanoTime();
  private volatile Grant offered;
  private volatile Grant inUse;

  /** An assignment, which is valid only while the replica Lease that it was made under is held. */
  private record Grant(Election membership, ShardAssignment assignment) {}

  public Shards(
      ApiServer server, String namespace, String leaderLease, int count, LeaseTiming timing) {
    this.server = server.urgent(timing.renewDeadline().dividedBy(2));
    this.namespace = namespace;
    this.leaderLease = leaderLease;
    this.count = count;
    // Replicas that would divide the instances differently must never count as one team.
    this.team = "_of-" + count + "-shards-by-bucket";
    this.timing = timing;
    leadership = new Election(server, namespace, leaderLease, timing, team);
    membership = new Election(server, namespace, REPLICA + UUID.randomUUID(), timing, team);
    offered = new Grant(membership, ShardAssignment.none(count));
    inUse = offered;
  }

  /**
   * Acquires and releases Leases once, to move towards an even division of the shards.
   *
   * @throws ApiException if the Leases cannot be read or written
   */
  public void negotiate() {
    if (membership.refusal().isPresent()) {
      list(); // Fail before joining, or the others would leave us shards that we cannot take.
      rejoin();
    }
    if (leadership.refusal().isPresent()) {
      leadership.resign();
      var _ = leadership.tryToLead();
    }
    list();
    List<String> replicas = liveReplicas();
    Set<Integer> held = heldShards();
    int rank = replicas.indexOf(membership.identity());
    int quota = rank < 0 ? 0 : count / replicas.size() + (rank < count % replicas.size() ? 1 : 0);
    for (int shard = 0; shard < count && held.size() < quota; shard++) {
      Lease lease = leaseOf(shard);
      if (!replicas.contains(lease.holder())
          && store(lease.heldBy(membership.identity(), timing.duration()))) {
        held.add(shard);
      }
    }
    Set<Integer> kept = held.stream().limit(quota).collect(Collectors.toSet());
    held.removeAll(kept);
    held.removeAll(offer(new ShardAssignment(count, toWorkOn(kept, quota), isLeader())).held());
    held.forEach(shard -> store(leaseOf(shard).released()));
    removeDeadReplicas();
  }

  /** Whether the assignment in use is still the one that this replica should work on. */
  public boolean isCurrent() {
    return inUse.equals(offered) && refusal().isEmpty();
  }

  /**
   * Returns the assignment to work on, which may be empty. None of its shards is released before
   * {@link #endWork}.
   */
  public synchronized ShardAssignment beginWork() {
    Grant grant = offered;
    inUse =
        obstacleTo(grant).isEmpty() ? grant : new Grant(membership, ShardAssignment.none(count));
    return inUse.assignment();
  }

  public synchronized void endWork() {
    inUse = new Grant(membership, ShardAssignment.none(count));
  }

  public boolean isLeader() {
    return leadership.refusal().isEmpty();
  }

  @Override
  public Optional<String> refusal() {
    Grant grant = inUse;
    return grant.assignment().isEmpty()
        ? Optional.of("this replica has no shards assigned")
        : obstacleTo(grant);
  }

  /** Releases this replica's shards and leadership. Call it after all other calls have ended. */
  public void leave() {
    endWork();
    releaseAll();
  }

  /** Stops writes and releases everything, until a later {@link #negotiate} joins again. */
  public void releaseAll() {
    leadership.resign();
    membership.withdraw();
  }

  /** Every new assignment lists its objects again, so shards that arrive apart start together. */
  private Set<Integer> toWorkOn(Set<Integer> kept, int quota) {
    roundsBelowQuota = kept.size() < quota ? roundsBelowQuota + 1 : 0;
    boolean awaitsMore = roundsBelowQuota > 0 && roundsBelowQuota <= ROUNDS_TO_FILL_A_SHARE;
    return awaitsMore ? Sets.intersection(kept, offered.assignment().held()) : kept;
  }

  private Optional<String> obstacleTo(Grant grant) {
    if (grant.assignment().leads()) {
      return grant.membership().refusal().or(leadership::refusal);
    }
    boolean teamLeads = isLeader() || System.nanoTime() - teamLeadsUntil < 0;
    Optional<String> refusal = grant.membership().refusal();
    if (teamLeads || refusal.isPresent()) {
      return refusal;
    }
    return Optional.of(
        "no replica with %s shards is known to hold the Lease %s".formatted(count, leaderLease));
  }

  /** Sets the assignment for the next {@link #beginWork}, and returns the one still in use. */
  private synchronized ShardAssignment offer(ShardAssignment assignment) {
    offered = new Grant(membership, assignment);
    return inUse.assignment();
  }

  /** Joins under a new name, since other replicas may have taken the old name's shards. */
  private void rejoin() {
    membership.resign();
    var fresh = new Election(server, namespace, REPLICA + UUID.randomUUID(), timing, team);
    if (fresh.tryToLead()) {
      membership = fresh;
    }
  }

  private void list() {
    long now = System.nanoTime();
    LeaseSnapshot before = snapshot;
    snapshot =
        before.followedBy(server.list(ListOptions.all(Lease.TYPE).inNamespace(namespace)).items());
    // A renewal that the previous list did not show was stored after that list began. So no other
    // candidate can take the Lease until a whole lease duration after that time.
    boolean renewed =
        snapshot
            .lease(leaderLease)
            .filter(lease -> lease.holder().endsWith(team))
            .filter(lease -> before.lease(leaderLease).filter(lease::isSameClaimAs).isEmpty())
            .isPresent();
    if (renewed && !before.equals(LeaseSnapshot.EMPTY)) {
      teamLeadsUntil = listedAt + timing.renewDeadline().toNanos();
    }
    listedAt = now;
  }

  private List<String> liveReplicas() {
    return snapshot.named(REPLICA).stream()
        .filter(this::isAlive)
        .map(seen -> seen.lease().holder())
        .filter(holder -> holder.endsWith(team))
        .sorted()
        .toList();
  }

  /** Judged at the time of the list, so that our own slowness does not make others look dead. */
  private boolean isAlive(ObservedLease replica) {
    return replica.wasHeldAt(listedAt);
  }

  private Set<Integer> heldShards() {
    var held = new TreeSet<Integer>();
    for (int shard = 0; shard < count; shard++) {
      if (leaseOf(shard).holder().equals(membership.identity())) {
        held.add(shard);
      }
    }
    return held;
  }

  private void removeDeadReplicas() {
    for (ObservedLease seen : snapshot.named(REPLICA)) {
      if (isLeader() && !isAlive(seen)) {
        server.delete(seen.lease().ref(), Metadata.of(seen.lease().object()).uid());
      }
    }
  }

  private Lease leaseOf(int shard) {
    String name = "jackdaw-shard-by-bucket-%s-of-%s".formatted(shard, count);
    return snapshot
        .lease(name)
        .orElseGet(() -> Lease.blank(new ObjectRef(Lease.TYPE, namespace, name)));
  }

  private boolean store(Lease lease) {
    return lease.storeIn(server).isPresent();
  }
}
