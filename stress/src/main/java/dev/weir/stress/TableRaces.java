package dev.weir.stress;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;

import dev.weir.ChangeBatch;
import dev.weir.ColumnBatch;
import dev.weir.MemoryTable;
import dev.weir.PreparedQuery;
import dev.weir.RowLookup;
import dev.weir.Weir;
import dev.weir.shuffle.batches.StoredRows;
import dev.weir.tables.LiteralTable;
import dev.weir.tables.memory.TableSnapshot;
import dev.weir.tables.memory.Versions;
import dev.weir.types.StructType;
import dev.weir.vectors.heap.HeapBatch;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.stream.LongStream;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.JJ_Result;

/** Races over tables that change while queries read them. Any outcome that is not listed fails. */
public final class TableRaces {
  private static final Weir WEIR = Weir.builder().memory("512m").threads(1).open();
  private static final AtomicLong NAMES = new AtomicLong();
  private static final long FREED = -1;
  private static final LiteralTable NOTHING =
      new LiteralTable("table", new HeapBatch(new StructType()));

  static {
    Runtime.getRuntime().addShutdownHook(new Thread(WEIR::close));
  }

  private TableRaces() {}

  @JCStressTest
  @State
  @Outcome(
      id = {"1, 1", "2, 1"},
      expect = ACCEPTABLE,
      desc = "One live version is read, and the old one is freed once.")
  public static class ReplaceAgainstProbe {
    private final AtomicLongArray values = new AtomicLongArray(new long[] {1, 2});
    private final AtomicLong frees = new AtomicLong();
    private final TableSnapshot first = version(0);
    private final TableSnapshot second = version(1);
    private final Versions<TableSnapshot> versions = new Versions<>("table", first);

    private TableSnapshot version(int number) {
      return new TableSnapshot(
          NOTHING,
          StoredRows.of(new HeapBatch(NOTHING.schema())),
          null,
          null,
          () -> {
            values.set(number, FREED);
            frees.incrementAndGet();
          });
    }

    @Actor
    public void replace() {
      versions.replace(second);
    }

    @Actor
    public void probe(JJ_Result result) {
      TableSnapshot rows = versions.retain();
      result.r1 = values.get(rows.equals(first) ? 0 : 1);
      rows.release();
    }

    @Arbiter
    public void count(JJ_Result result) {
      result.r2 = frees.get();
    }
  }

  @JCStressTest
  @State
  @Outcome(
      id = {"1, 1", "3, 111"},
      expect = ACCEPTABLE,
      desc = "The scan has all of the append, or none.")
  public static class AppendAgainstScan {
    private static final PreparedQuery TOTAL =
        WEIR.input("rows", "n BIGINT").selectExpr("count(*)", "sum(n)").prepare();

    private final MemoryTable table = WEIR.createTable("t" + NAMES.incrementAndGet(), "n BIGINT");
    private final ColumnBatch more = numbers(10, 100);

    public AppendAgainstScan() {
      table.append(numbers(1));
    }

    @Actor
    public void append() {
      table.append(more);
    }

    @Actor
    public void scan(JJ_Result result) {
      ColumnBatch total = TOTAL.newCall().input("rows", table).run();
      result.r1 = total.getLong(0, 0);
      result.r2 = total.getLong(0, 1);
    }

    @Arbiter
    public void close() {
      table.close();
    }
  }

  /**
   * A keyed table with an index, whose rows (1, 10) and (2, 20) lie in a page beside a dead one.
   */
  private static final class Keyed {
    static final PreparedQuery TOTAL =
        WEIR.input("keyed", "id BIGINT, n BIGINT").selectExpr("count(*)", "sum(n)").prepare();

    final MemoryTable table =
        WEIR.createTable("t" + NAMES.incrementAndGet(), "id BIGINT, n BIGINT", "id");
    final RowLookup lookup = table.lookup("n");
    private final ChangeBatch change = table.newChanges();

    Keyed() {
      table.createIndex("by_n", "n");
      change
          .upsert()
          .addColumns(
              LongStream.rangeClosed(1, 8).toArray(),
              LongStream.rangeClosed(1, 8).map(id -> id < 3 ? 10 * id : 0).toArray());
      table.apply(change);
      table.compact();
      change.clear().delete().add(3L).endRow();
      table.apply(change);
      change.clear().upsert().add(1L).add(11L).endRow();
      change.delete().add(2L).endRow();
    }

    /** Updates one row and deletes the other. */
    void change() {
      table.apply(change);
    }

    long find(long id) {
      ColumnBatch row = lookup.find(id);
      return row.size() == 0 ? -1 : row.getLong(0, 0);
    }

    void total(JJ_Result result) {
      ColumnBatch total = TOTAL.newCall().input("keyed", table).run();
      result.r1 = total.getLong(0, 0);
      result.r2 = total.getLong(0, 1);
    }
  }

  @JCStressTest
  @State
  @Outcome(
      id = {"10, 20", "10, -1", "11, -1"},
      expect = ACCEPTABLE,
      desc = "An updated key is never missing, and a lookup never goes back in time.")
  public static class ChangeAgainstLookup {
    private final Keyed keyed = new Keyed();

    @Actor
    public void change() {
      keyed.change();
    }

    @Actor
    public void lookUp(JJ_Result result) {
      result.r1 = keyed.find(1);
      result.r2 = keyed.find(2);
    }

    @Arbiter
    public void close() {
      keyed.table.close();
    }
  }

  @JCStressTest
  @State
  @Outcome(
      id = {"7, 30", "6, 11"},
      expect = ACCEPTABLE,
      desc = "The scan has all of the change, or none.")
  public static class ChangeAgainstScan {
    private final Keyed keyed = new Keyed();

    @Actor
    public void change() {
      keyed.change();
    }

    @Actor
    public void scan(JJ_Result result) {
      keyed.total(result);
    }

    @Arbiter
    public void close() {
      keyed.table.close();
    }
  }

  @JCStressTest
  @State
  @Outcome(
      id = "6, 22",
      expect = ACCEPTABLE,
      desc = "No row that died while it was being copied comes back.")
  public static class ChangeAgainstCompaction {
    private final Keyed keyed = new Keyed();

    @Actor
    public void change() {
      keyed.change();
    }

    @Actor
    public void compact() {
      keyed.table.compact();
    }

    @Arbiter
    public void check(JJ_Result result) {
      keyed.total(result);
      result.r2 += keyed.find(1);
      keyed.table.close();
    }
  }

  @JCStressTest
  @State
  @Outcome(id = "7, 50", expect = ACCEPTABLE, desc = "Rows are found and scanned while they move.")
  public static class CompactionAgainstReads {
    private final Keyed keyed = new Keyed();

    @Actor
    public void compact() {
      keyed.table.compact();
    }

    @Actor
    public void read(JJ_Result result) {
      long found = keyed.find(2);
      keyed.total(result);
      result.r2 += found;
    }

    @Arbiter
    public void close() {
      keyed.table.close();
    }
  }

  private static ColumnBatch numbers(long... values) {
    ColumnBatch batch = ColumnBatch.of("n BIGINT");
    batch.addColumns(new Object[] {values});
    return batch;
  }
}
