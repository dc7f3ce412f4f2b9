package dev.weir.stress;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;

import dev.weir.memory.Atomics;
import dev.weir.memory.Budget;
import dev.weir.memory.Raw;
import dev.weir.operators.join.index.DenseIndex;
import dev.weir.operators.parallel.KeyBounds;
import dev.weir.operators.parallel.MorselLoop;
import dev.weir.vectors.Workspace;
import dev.weir.vectors.hash.HashSeed;
import dev.weir.vectors.rows.RowBlock;
import dev.weir.vectors.rows.RowBlockFiller;
import dev.weir.vectors.table.KeyTable;
import java.util.stream.IntStream;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.III_Result;
import org.openjdk.jcstress.infra.results.II_Result;
import org.openjdk.jcstress.infra.results.I_Result;
import org.openjdk.jcstress.infra.results.JJ_Result;

/**
 * Races between workers that build one join table or runtime filter. Any outcome that is not listed
 * fails.
 */
public final class BuildRaces {
  private BuildRaces() {}

  /** A table of four rows, to be indexed two by each actor. Rows 2 and 3 have the same key. */
  private static final class FourRows {
    final Budget budget = Shared.POOL.budget("query");
    final Workspace workspace = Shared.workspace(budget);
    final KeyTable table = new KeyTable(Shared.KEYS, HashSeed.CONSTANT, workspace.reservation());
    final long heads = workspace.buffer().ensure(40);
    final long found = heads + 20;

    FourRows() {
      table.clear(4);
      table.rows().addZeros(4);
      long[] keys = {10, 11, 11, 12};
      for (int at = 0; at < keys.length; at++) {
        Raw.putLong(table.rows().row(at + 1), keys[at]);
      }
    }
  }

  /** Returns four row numbers as the digits of one number. */
  private static int digits(long rows) {
    return IntStream.range(0, 4)
        .reduce(0, (number, at) -> 10 * number + Raw.getInt(rows + 4L * at));
  }

  @JCStressTest
  @State
  @Outcome(
      id = {"1224, 1224", "1334, 1334"},
      expect = ACCEPTABLE,
      desc = "Keys that collide are all found, and a repeated key has one head.")
  public static class LinkByHash {
    private final FourRows rows = new FourRows();

    @Actor
    public void first() {
      rows.table.linkConcurrently(1, 2, rows.heads + 4);
    }

    @Actor
    public void second() {
      rows.table.linkConcurrently(3, 2, rows.heads + 12);
    }

    @Arbiter
    public void find(II_Result result) {
      rows.table.find(rows.table.rows().row(1), 8, 4, rows.found);
      result.r1 = digits(rows.heads + 4);
      result.r2 = digits(rows.found);
      rows.budget.close();
    }
  }

  @JCStressTest
  @State
  @Outcome(
      id = {"1224", "1334"},
      expect = ACCEPTABLE,
      desc = "Every key is found, and a repeated key has one head.")
  public static class LinkByInteger {
    private final FourRows rows = new FourRows();
    private final DenseIndex index =
        new DenseIndex(rows.table.rows(), rows.workspace.reservation());

    public LinkByInteger() {
      index.start(1024, () -> {}, MorselLoop.serial(rows.workspace));
    }

    @Actor
    public void first() {
      index.offer(1, 2);
    }

    @Actor
    public void second() {
      index.offer(3, 2);
    }

    @Arbiter
    public void find(I_Result result) {
      index.find(rows.table.rows().row(1), 8, 4, rows.found);
      result.r1 = digits(rows.found);
      rows.budget.close();
    }
  }

  /** The word of a runtime filter or a ranked index, and the counter of a repeated key's rows. */
  @JCStressTest
  @State
  @Outcome(
      id = {"7, 1, 2", "7, 2, 1"},
      expect = ACCEPTABLE,
      desc = "No bit is lost, and each row gets a place of its own.")
  public static class ShareWords {
    private final Budget budget = Shared.POOL.budget("query");
    private final long bits = Shared.row(0, Shared.workspace(budget));
    private final long counter = bits + 8;

    public ShareWords() {
      Raw.putInt(counter, 0);
    }

    @Actor
    public void first(III_Result result) {
      Atomics.setBits(bits, 3);
      result.r2 = Atomics.add(counter, 1);
    }

    @Actor
    public void second(III_Result result) {
      Atomics.setBits(bits, 6);
      result.r3 = Atomics.add(counter, 1);
    }

    @Arbiter
    public void read(III_Result result) {
      result.r1 = Raw.getInt(bits);
      budget.close();
    }
  }

  @JCStressTest
  @State
  @Outcome(
      id = "38, 4",
      expect = ACCEPTABLE,
      desc = "Both rows are copied, and both are within the bounds.")
  public static class CopyAndBoundRows {
    private final Budget budget = Shared.POOL.budget("query");
    private final Workspace workspace = Shared.workspace(budget);
    private final RowBlock block = new RowBlock(Shared.KEYS, workspace.reservation());
    private final RowBlockFiller filler = new RowBlockFiller(block, 2, 16);
    private final KeyBounds bounds = new KeyBounds(8);
    private final long low = Shared.row(17, workspace);
    private final long high = Shared.row(21, workspace);

    @Actor
    public void first() {
      filler.add(low, 1);
      bounds.add(low, 8, 1);
    }

    @Actor
    public void second() {
      filler.add(high, 1);
      bounds.add(high, 8, 1);
    }

    @Arbiter
    public void read(JJ_Result result) {
      result.r1 = Raw.getLong(block.row(0)) + Raw.getLong(block.row(1));
      result.r2 = bounds.greatest() - bounds.least();
      budget.close();
    }
  }
}
