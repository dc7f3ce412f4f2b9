package dev.weir.stress;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;

import dev.weir.core.Counters;
import dev.weir.memory.Budget;
import dev.weir.memory.Page;
import dev.weir.memory.Raw;
import dev.weir.shuffle.PageCursor;
import dev.weir.shuffle.PageStore;
import dev.weir.shuffle.PageStores;
import dev.weir.shuffle.PartitionReader;
import dev.weir.shuffle.PartitionWriter;
import dev.weir.shuffle.PartitionedRows;
import dev.weir.vectors.Workspace;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.JJ_Result;

/** Races over stored pages. Any outcome that is not listed fails. */
public final class ShuffleRaces {
  private static final long MARK = 42;

  private ShuffleRaces() {}

  /** A store with one page, which holds {@link #MARK}. */
  private static final class OnePage {
    final Budget budget = Shared.POOL.budget("query");
    final Counters counters = new Counters();
    final PageStore store =
        new PageStores(budget, Shared.DIRECTORY, PageStores.Mode.WHEN_NEEDED)
            .create("store", 1, counters, _ -> {});

    OnePage() {
      Page page = store.allocate(8);
      Raw.putLong(page.address(), MARK);
      store.add(0, page, 8, 1);
    }
  }

  @JCStressTest
  @State
  @Outcome(id = "42, 42", expect = ACCEPTABLE, desc = "The page is whole, in memory or read back.")
  public static class SpillAgainstPin {
    private final OnePage stored = new OnePage();
    private final PageCursor cursor = new PageCursor(Shared.workspace(stored.budget).buffer());
    private long address;

    @Actor
    public void spill() {
      stored.store.spill(Long.MAX_VALUE);
      // Takes the page if it was freed, and overwrites it.
      Raw.putLong(stored.store.allocate(8).address(), -1);
    }

    @Actor
    public void pin(JJ_Result result) {
      address = cursor.open(stored.store, 0, 0, false);
      result.r1 = Raw.getLong(address);
    }

    @Arbiter
    public void readAgain(JJ_Result result) {
      result.r2 = Raw.getLong(address);
      stored.store.close();
      stored.budget.close();
    }
  }

  @JCStressTest
  @State
  @Outcome(id = "0, 0", expect = ACCEPTABLE, desc = "Nothing is left in memory, or to spill.")
  public static class SpillAgainstClose {
    private final OnePage stored = new OnePage();

    @Actor
    public void spill() {
      stored.store.spill(Long.MAX_VALUE);
    }

    @Actor
    public void close() {
      stored.store.close();
    }

    @Arbiter
    public void count(JJ_Result result) {
      result.r1 = stored.budget.usedBytes();
      result.r2 = stored.store.spillableBytes();
      stored.budget.close();
    }
  }

  @JCStressTest
  @State
  @Outcome(id = "2, 3", expect = ACCEPTABLE, desc = "Both writers' rows are counted and read.")
  public static class CommitAgainstCommit {
    private final Budget budget = Shared.POOL.budget("query");
    private final Workspace workspace = Shared.workspace(budget);
    private final PartitionedRows rows =
        new PartitionedRows(
            new PageStores(budget, Shared.DIRECTORY, PageStores.Mode.WHEN_NEEDED),
            "rows",
            Shared.KEYS,
            1,
            new Counters());
    private final PartitionWriter first = writerOf(1);
    private final PartitionWriter second = writerOf(2);

    private PartitionWriter writerOf(long key) {
      PartitionWriter writer = rows.writer(4096, workspace);
      writer.append(Shared.row(key, workspace), 1, 0);
      return writer;
    }

    @Actor
    public void one() {
      first.finish();
    }

    @Actor
    public void other() {
      second.finish();
    }

    @Arbiter
    public void read(JJ_Result result) {
      result.r1 = rows.totalRows();
      for (PartitionReader reader = new PartitionReader(workspace).drain(rows.partition(0));
          reader.next(); ) {
        result.r2 += Raw.getLong(reader.rows());
      }
      rows.close();
      budget.close();
    }
  }
}
