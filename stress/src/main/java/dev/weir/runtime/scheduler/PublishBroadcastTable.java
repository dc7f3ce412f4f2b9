package dev.weir.runtime.scheduler;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;

import dev.weir.memory.Budget;
import dev.weir.memory.Raw;
import dev.weir.stress.Shared;
import dev.weir.vectors.Workspace;
import dev.weir.vectors.hash.HashSeed;
import dev.weir.vectors.table.KeyTable;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.I_Result;

/** A table built with plain stores reaches a worker, through the scheduler's queue, whole. */
@JCStressTest
@State
@Outcome(id = "-1", expect = ACCEPTABLE, desc = "Not handed over yet.")
@Outcome(id = "1", expect = ACCEPTABLE, desc = "The key is found.")
public class PublishBroadcastTable {
  private static final HashSeed SEED = HashSeed.of(1);
  private static final int LOOKS = 200;

  private final Budget budget = Shared.POOL.budget("query");
  private final Workspace workspace = Shared.workspace(budget);
  private final long key = Shared.row(42, workspace);
  private final KeyTable table = new KeyTable(Shared.KEYS, SEED, workspace.reservation());
  private final long built = workspace.buffer().ensure(4);
  private final long found = workspace.buffer().ensure(4);
  private final ReadyQueue<KeyTable> queue = new ReadyQueue<>();

  public PublishBroadcastTable() {
    // Takes all memory now, so that the pool's lock orders nothing in the race.
    table.clear(8);
  }

  @Actor
  public void build() {
    table.findOrAdd(key, 8, 1, built);
    queue.add(new ReadyQueue.Group<>(), table);
  }

  @Actor
  public void probe(I_Result result) {
    result.r1 = -1;
    for (int look = 0; look < LOOKS && result.r1 < 0; look++) {
      KeyTable published = queue.poll();
      if (published != null) {
        published.find(key, 8, 1, found);
        result.r1 = Raw.getInt(found);
      }
    }
  }

  @Arbiter
  public void close(I_Result result) {
    budget.close();
  }
}
