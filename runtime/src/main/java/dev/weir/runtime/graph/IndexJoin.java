package dev.weir.runtime.graph;

import dev.weir.expressions.ColumnRef;
import dev.weir.expressions.Expression;
import dev.weir.expressions.Expressions;
import dev.weir.expressions.eval.Condition;
import dev.weir.expressions.relation.JoinType;
import dev.weir.memory.Raw;
import dev.weir.operators.OperatorContext;
import dev.weir.operators.Step;
import dev.weir.operators.join.SharedTable;
import dev.weir.planner.logical.Plans;
import dev.weir.planner.physical.Operation;
import dev.weir.planner.physical.PlanNode;
import dev.weir.tables.Table;
import dev.weir.tables.TableIndex;
import dev.weir.tables.index.IndexKey;
import dev.weir.tables.index.IndexTree;
import dev.weir.tables.index.KeyColumns;
import dev.weir.tables.index.TreeCursor;
import dev.weir.tables.live.LiveVersion;
import dev.weir.tables.memory.TableSnapshot;
import dev.weir.tables.segments.RowFetcher;
import dev.weir.types.DataTypes;
import dev.weir.types.StructType;
import dev.weir.vectors.Batch;
import dev.weir.vectors.SelectedBatch;
import dev.weir.vectors.Selection;
import dev.weir.vectors.VectorBatch;
import dev.weir.vectors.Workspace;
import dev.weir.vectors.compose.MappedBatch;
import dev.weir.vectors.compose.PairedBatch;
import java.util.Arrays;
import java.util.BitSet;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One driver's step of a join that looks each of its rows up in an index of a live table, and
 * fetches the rows that it finds. It holds a batch of pairs at most, however many rows have a key.
 */
public final class IndexJoin implements Step {
  private final Operation.Join plan;
  private final Supplier<LiveVersion> versions;
  private final @Nullable TableIndex index;
  private final int batchRows;
  private final KeyColumns keys;
  private final TreeCursor cursor = new TreeCursor();
  private final RowFetcher fetcher;
  private final @Nullable Condition residual;
  private final boolean givesPairs;

  // The pairs that were found and not yet fetched: a row of the input, and the id of the table's.
  private int[] rows = new int[16];
  private long[] ids = new long[16];
  private int pairs;
  private int fetched;

  /** The next row of the input to look up, and whether the cursor is on the one before. */
  private int next;

  private boolean walking;
  private boolean started;

  /** Whether each row of the input has a match, as a vector of booleans. */
  private final VectorBatch matched;

  private final VectorBatch nulls;
  private final Selection chosen;
  private final SelectedBatch probed;
  private final SelectedBatch passed;
  private final MappedBatch found;
  private final PairedBatch both = new PairedBatch();
  private final MappedBatch result;
  private Batch output = Batch.EMPTY;

  /** Takes what gives the table's version for the run in hand. */
  public IndexJoin(
      PlanNode node,
      Operation.Join plan,
      StructType table,
      Supplier<LiveVersion> versions,
      OperatorContext context,
      Workspace workspace) {
    this.plan = plan;
    this.versions = versions;
    index = plan.indexedScan(node).access().index();
    batchRows = workspace.batchRows();
    keys =
        new KeyColumns(
            plan.keys().stream()
                .mapToInt(key -> plan.buildLeft() ? key.right() : key.left())
                .toArray());
    givesPairs = Plans.givesRight(plan.type());
    Expression test = plan.residual();
    residual = test == null ? null : new Condition(test, context.evaluation(workspace));

    BitSet read = test == null ? new BitSet() : Expressions.columns(test);
    if (givesPairs) {
      plan.output().forEach(read::set);
    }
    PlanNode side = plan.build(node);
    int start = plan.buildLeft() ? 0 : plan.probe(node).schema().size();
    int[] sources =
        IntStream.range(0, side.schema().size()).map(at -> tableColumn(side, at)).toArray();
    int[] columns =
        IntStream.range(0, sources.length)
            .filter(at -> read.get(start + at))
            .map(at -> sources[at])
            .distinct()
            .sorted()
            .toArray();
    fetcher = new RowFetcher(table, columns, workspace);
    found =
        new MappedBatch(
            IntStream.of(sources).map(column -> Arrays.binarySearch(columns, column)).toArray());

    matched = new VectorBatch(new StructType().add("matched", DataTypes.BooleanType), workspace);
    nulls = new VectorBatch(side.schema(), workspace);
    chosen = new Selection(workspace);
    probed = new SelectedBatch(workspace);
    passed = new SelectedBatch(workspace);
    result = new MappedBatch(plan.output().stream().mapToInt(Integer::intValue).toArray());
  }

  /**
   * Returns which of the table's columns one of the build side's is. Projections only name them.
   */
  private static int tableColumn(PlanNode side, int column) {
    return side.operation() instanceof Operation.Project project
        ? tableColumn(
            side.inputs().getFirst(), ((ColumnRef) project.expressions().get(column)).index())
        : ((Operation.Scan) side.operation()).columns().get(column);
  }

  /**
   * Returns the hash table that an indexed join can use as things are, or null if it must use the
   * index.
   */
  public static @Nullable SharedTable hashTable(Operation.Scan scan, Table table) {
    if (table instanceof LiveVersion version) {
      return scan.access().index() == null ? version.hashTable(SharedTable.class) : null;
    }
    return ((TableSnapshot) table).index(SharedTable.class);
  }

  @Override
  public Outcome apply(Batch input, long morsel) {
    LiveVersion version = versions.get();
    if (!started) {
      begin(input, version);
    }
    if (fetched == pairs) {
      findPairs(version.tree(index == null ? version.indexes().getFirst() : index), input.size());
    }
    output = fetched < pairs ? fetchPairs(input, version) : alone(input);
    // With no rows to give alone, the last pairs end the batch.
    started &=
        !(plan.type() == JoinType.INNER && fetched == pairs && !walking && next == input.size());
    return started ? Outcome.HAS_MORE : Outcome.NEEDS_INPUT;
  }

  private void begin(Batch input, LiveVersion version) {
    started = true;
    next = 0;
    keys.show(input);
    Raw.zero(matched.resize(input.size()).column(0).start(input.size()), input.size());
    if (index == null) {
      version.noteProbes(input.size());
    }
  }

  private void findPairs(IndexTree tree, int size) {
    boolean isUnique =
        tree.definition().isKey() && plan.keys().size() == tree.definition().columns().size();
    pairs = 0;
    fetched = 0;
    while (pairs < batchRows && (walking || next < size)) {
      long id = IndexTree.NONE;
      if (walking) {
        id = cursor.next();
        walking = id != IndexTree.NONE && (givesPairs || !isMatched(next - 1));
      } else if (!keys.hasNull(next++)) {
        IndexKey key = keys.of(next - 1);
        walking = !isUnique;
        if (isUnique) {
          id = cursor.find(tree, key);
        } else {
          cursor.open(tree, key, true, key, true, false);
        }
      }
      if (id != IndexTree.NONE && !givesPairs && residual == null) {
        setMatched(next - 1);
        walking = false;
      } else if (id != IndexTree.NONE) {
        addPair(next - 1, id);
      }
    }
  }

  private void addPair(int row, long id) {
    if (pairs == ids.length) {
      rows = Arrays.copyOf(rows, 2 * pairs);
      ids = Arrays.copyOf(ids, 2 * pairs);
    }
    rows[pairs] = row;
    ids[pairs++] = id;
  }

  private boolean isMatched(int row) {
    return Raw.getByte(matched.column(0).values() + row) != 0;
  }

  private void setMatched(int row) {
    Raw.putByte(matched.column(0).values() + row, (byte) 1);
  }

  private Batch fetchPairs(Batch input, LiveVersion version) {
    Batch own = fetcher.copy(version.segments(), ids, fetched, pairs);
    int count = own.size();
    long address = chosen.start(count);
    for (int at = 0; at < count; at++) {
      Raw.putInt(address + 4L * at, rows[fetched + at]);
    }
    Batch joined = paired(probed.select(input, chosen.finish(count)), found.show(own));
    Selection kept = residual == null ? null : residual.select(joined);
    for (int at = 0; at < (kept == null ? count : kept.size()); at++) {
      setMatched(rows[fetched + (kept == null ? at : kept.get(at))]);
    }
    fetched += count;
    return givesPairs
        ? result.show(kept == null ? joined : passed.filter(joined, kept))
        : Batch.EMPTY;
  }

  private Batch paired(Batch probe, Batch build) {
    return plan.buildLeft() ? both.show(build, probe) : both.show(probe, build);
  }

  /** Ends the input, and returns those of its rows that are in the result without a partner. */
  private Batch alone(Batch input) {
    started = false;
    if (plan.type() == JoinType.INNER) {
      return Batch.EMPTY;
    } else if (plan.type() == JoinType.EXISTENCE) {
      return result.show(both.show(input, matched));
    }
    Batch lone =
        probed.filter(
            input,
            chosen.where(
                matched.column(0).values(), input.size(), plan.type() == JoinType.LEFT_SEMI));
    if (!givesPairs || lone.size() == 0) {
      return lone.size() == 0 ? Batch.EMPTY : result.show(lone);
    }
    for (int column = 0; column < nulls.columnCount(); column++) {
      nulls.column(column).setConstantNull(lone.size());
    }
    return result.show(paired(lone, nulls.resize(lone.size())));
  }

  @Override
  public Batch output() {
    return output;
  }
}
