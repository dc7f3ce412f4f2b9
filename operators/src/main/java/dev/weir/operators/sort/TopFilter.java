package dev.weir.operators.sort;

import dev.weir.expressions.relation.SortKey;
import dev.weir.memory.Buffer;
import dev.weir.memory.Raw;
import dev.weir.types.StructType;
import dev.weir.vectors.Batch;
import dev.weir.vectors.PackedBatch;
import dev.weir.vectors.SelectedBatch;
import dev.weir.vectors.Selection;
import dev.weir.vectors.Workspace;
import dev.weir.vectors.rows.RowEncoder;
import dev.weir.vectors.rows.RowLayout;
import dev.weir.vectors.stream.BatchWriter;
import java.util.List;

/**
 * Gives {@link TopRows} only the rows whose first key is no worse than that of the last row it has
 * kept. The other columns of all other rows are never made.
 */
final class TopFilter implements BatchWriter {
  private final SortWords words;
  private final SortKey key;
  private final TopRows top;
  private final SortWords keyWords;
  private final RowEncoder keyEncoder;
  private final RowEncoder encoder;
  private final Selection tied;
  private final Selection passed;
  private final SelectedBatch kept;
  private final Buffer scratch;

  TopFilter(SortWords words, SortKey key, TopRows top, Workspace workspace) {
    this.words = words;
    this.key = key;
    this.top = top;
    RowLayout keyLayout =
        new RowLayout(new StructType(List.of(words.layout.schema().field(key.column()))), 0);
    keyWords =
        new SortWords(keyLayout, List.of(new SortKey(0, key.descending(), key.nullsFirst())));
    keyEncoder = new RowEncoder(keyLayout, new int[] {key.column()}, workspace);
    encoder = new RowEncoder(words.layout, workspace);
    tied = new Selection(workspace);
    passed = new Selection(workspace);
    kept = new SelectedBatch(workspace);
    scratch = workspace.buffer();
  }

  @Override
  public void write(Batch batch, long morsel) {
    long worst = top.worst();
    if (worst != 0 && !selectPacked(batch, worst)) {
      select(batch, worst);
    }
    Batch rows = worst == 0 || passed.size() == batch.size() ? batch : kept.select(batch, passed);
    if (rows.size() > 0) {
      top.add(encoder.encode(rows), rows.size());
    }
  }

  private boolean selectPacked(Batch batch, long worst) {
    int column = key.column();
    int nullOffset = words.layout.nullOffset(column);
    if (!(batch instanceof PackedBatch packed)
        || packed.packedWidth(column) == 0
        || (key.nullsFirst() && packed.hasNulls(column))
        || (nullOffset >= 0 && Raw.getByte(worst + nullOffset) != 0)) {
      return false;
    }
    long bound = Raw.get(worst + words.layout.offset(column), words.layout.storage(column).width());
    return key.descending()
        ? packed.keepBetween(column, bound, Long.MAX_VALUE, passed, true)
        : packed.keepBetween(column, Long.MIN_VALUE, bound, passed, true);
  }

  /** Compares a word at a time, each only for the rows that have tied so far. */
  private void select(Batch batch, long worst) {
    int count = batch.size();
    long keys = keyEncoder.encode(batch);
    long read = scratch.ensure(8L * count);
    long open = tied.range(0, count).address();
    long into = passed.start(count);
    long next = into;
    for (long cursor = keyWords.first(); cursor != SortWords.END && count > 0; ) {
      long bound = words.word(cursor, worst);
      keyWords.read(cursor, keys, open, count, read);
      int ties = 0;
      for (int at = 0; at < count; at++) {
        long word = Raw.getLong(read + 8L * at);
        if (word == bound) {
          Raw.putInt(open + 4L * ties++, Raw.getInt(open + 4L * at));
        } else if (word < bound) {
          Raw.putInt(next, Raw.getInt(open + 4L * at));
          next += 4;
        }
      }
      count = ties;
      cursor = keyWords.next(cursor, bound);
    }
    Raw.copy(open, next, 4L * count);
    passed.finish((int) ((next - into) / 4) + count);
  }

  @Override
  public void finish() {
    top.finish();
  }
}
