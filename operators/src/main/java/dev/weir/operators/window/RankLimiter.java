package dev.weir.operators.window;

import dev.weir.memory.Buffer;
import dev.weir.memory.Raw;
import dev.weir.operators.sort.SortWords;
import dev.weir.shuffle.RowPartitioner;
import dev.weir.types.DataTypes;
import dev.weir.types.StructField;
import dev.weir.types.StructType;
import dev.weir.vectors.Batch;
import dev.weir.vectors.Selection;
import dev.weir.vectors.ValueMover;
import dev.weir.vectors.Views;
import dev.weir.vectors.Workspace;
import dev.weir.vectors.hash.HashSeed;
import dev.weir.vectors.rows.RowBatch;
import dev.weir.vectors.rows.RowEncoder;
import dev.weir.vectors.rows.RowLayout;
import dev.weir.vectors.table.CodedKeys;
import dev.weir.vectors.table.KeyTable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * Passes on only rows that may be among the first few of their partition, for one thread. For each
 * partition it keeps the best sort-key prefixes so far, and drops a row that sorts after them all.
 * Partitions that its table has no room for pass whole.
 */
final class RankLimiter implements RowPartitioner {
  private static final int MOST_KEPT = 256;

  private final RowPartitioner next;
  private final SortWords order;
  private final RowBatch batch;
  private final RowEncoder keys;
  private final CodedKeys coded;
  private final KeyTable table;
  private final long mostBytes;
  private final int limit;
  private final boolean tiesCountOnce;
  private final int countOffset;
  private final Selection passed;
  private final Buffer scratch;

  RankLimiter(
      WindowDefinition spec,
      RowLayout layout,
      long mostBytes,
      RowPartitioner next,
      HashSeed seed,
      Workspace workspace) {
    this.next = next;
    this.mostBytes = mostBytes;
    limit = (int) Math.max(1, spec.rankLimit());
    tiesCountOnce = spec.hasDenseRank();
    order = new SortWords(layout, spec.order());
    batch = new RowBatch(layout, workspace);
    List<StructField> fields =
        new ArrayList<>(spec.partitionKeys().stream().map(spec.input()::field).toList());
    fields.addAll(
        Collections.nCopies(1 + limit, new StructField("word", DataTypes.LongType, false)));
    RowLayout entries = new RowLayout(new StructType(fields), spec.partitionKeys().size());
    countOffset = entries.offset(entries.keyCount());
    int[] columns = spec.partitionKeys().stream().mapToInt(Integer::intValue).toArray();
    keys = new RowEncoder(entries, columns, workspace);
    coded = new CodedKeys(columns, this::find, workspace);
    table = new KeyTable(entries, seed, workspace.reservation());
    table.clear(0);
    passed = new Selection(workspace);
    scratch = workspace.buffer();
  }

  static boolean suits(WindowDefinition spec) {
    boolean keepsFew = spec.rankLimit() <= MOST_KEPT;
    return keepsFew && !spec.order().isEmpty();
  }

  @Override
  public void add(long rows, int count) {
    int width = order.layout.width();
    long words = scratch.ensure((12L + width) * count + RowLayout.SLACK);
    long groups = words + 8L * count;
    long gathered = groups + 4L * count;
    coded.find(batch.show(rows, count), groups);
    long indexes = passed.range(0, count).address();
    order.read(order.first(), rows, indexes, count, words);
    int kept = 0;
    for (int row = 0; row < count; row++) {
      int group = Raw.getInt(groups + 4L * row);
      if (group == 0
          || enter(Raw.getLong(words + 8L * row), table.rows().row(group) + countOffset)) {
        Raw.putInt(indexes + 4L * kept++, row);
      }
    }
    ValueMover.of(width).gather(rows, width, indexes, kept, gathered);
    next.add(gathered, kept);
  }

  /** Writes each row's entry, or 0 if it has none and the table is full. */
  private void find(Batch rows, long into) {
    int count = rows.size();
    long encoded = keys.encodeKeys(rows);
    RowLayout entries = table.rows().layout();
    long strings = 0;
    for (int view = 0; view < entries.key().views(); view++) {
      strings += Views.outsideBytes(encoded + (long) view * Views.BYTES, keys.keyStride(), count);
    }
    // The first batch gets its entries however many words they have, but not however long its keys
    // are.
    long entryBytes = table.size() == 0 ? 0 : table.bytes() + (long) count * entries.width();
    if (entryBytes + strings < mostBytes) {
      table.findOrAdd(encoded, keys.keyStride(), count, into);
    } else {
      table.find(encoded, keys.keyStride(), count, into);
    }
  }

  /**
   * Puts a word in a count and the ascending words that follow it, unless it is behind them all.
   */
  private boolean enter(long word, long entry) {
    long count = Raw.getLong(entry);
    long at = count;
    while (at > 0 && Raw.getLong(entry + 8 * at) > word) {
      at--;
    }
    boolean ties = at > 0 && Raw.getLong(entry + 8 * at) == word;
    if (at == limit || (ties && tiesCountOnce)) {
      return ties;
    }
    count = Math.min(limit, count + 1);
    for (long move = count; move > at + 1; move--) {
      Raw.putLong(entry + 8 * move, Raw.getLong(entry + 8 * (move - 1)));
    }
    Raw.putLong(entry + 8 * (at + 1), word);
    Raw.putLong(entry, count);
    return true;
  }

  @Override
  public void finish() {
    next.finish();
  }
}
