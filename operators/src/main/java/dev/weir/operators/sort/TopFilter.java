package dev.weir.operators.sort;

import dev.weir.expressions.relation.SortKey;
import dev.weir.memory.Buffer;
import dev.weir.memory.Raw;
import dev.weir.types.StructType;
import dev.weir.vectors.Batch;
import dev.weir.vectors.SelectedBatch;
import dev.weir.vectors.Selection;
import dev.weir.vectors.Workspace;
import dev.weir.vectors.packed.RowFilter;
import dev.weir.vectors.rows.RowEncoder;
import dev.weir.vectors.rows.RowLayout;
import dev.weir.vectors.stream.BatchWriter;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Gives {@link TopRows} only the rows whose first key is no worse than that of the last row it has
 * kept. The other columns of all other rows are never made.
 */
final class TopFilter implements BatchWriter {
  private final SortWords words;
  private final SortKey key;
  private final TopRows top;
  private final @Nullable TopBound bound;
  private final RowFilter inBound;
  private final SortWords keyWords;
  private final RowEncoder keyEncoder;
  private final RowEncoder encoder;
  private final Selection tied;
  private final Selection passed;
  private final SelectedBatch kept;
  private final Buffer scratch;

  TopFilter(
      SortWords words, SortKey key, TopRows top, @Nullable TopBound bound, Workspace workspace) {
    this.bound = bound;
    inBound = new RowFilter(workspace);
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
    int column = key.column();
    int nullOffset = words.layout.nullOffset(column);
    Batch rows = batch;
    if (bound != null
        && bound.narrow(batch, column, nullOffset >= 0, inBound.start(batch.size()))) {
      rows = inBound.apply(batch, kept);
    } else if (top.worst() != 0) {
      select(batch, top.worst());
      rows = passed.size() == batch.size() ? batch : kept.select(batch, passed);
    }
    if (rows.size() == 0) {
      return;
    }
    top.add(encoder.encode(rows), rows.size());
    long worst = top.worst();
    if (bound != null && worst != 0 && (nullOffset < 0 || Raw.getByte(worst + nullOffset) == 0)) {
      bound.tighten(
          Raw.get(worst + words.layout.offset(column), words.layout.storage(column).width()));
    }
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
      long edge = words.word(cursor, worst);
      keyWords.read(cursor, keys, open, count, read);
      int ties = 0;
      for (int at = 0; at < count; at++) {
        long word = Raw.getLong(read + 8L * at);
        if (word == edge) {
          Raw.putInt(open + 4L * ties++, Raw.getInt(open + 4L * at));
        } else if (word < edge) {
          Raw.putInt(next, Raw.getInt(open + 4L * at));
          next += 4;
        }
      }
      count = ties;
      cursor = keyWords.next(cursor, edge);
    }
    Raw.copy(open, next, 4L * count);
    passed.finish((int) ((next - into) / 4) + count);
  }

  @Override
  public void finish() {
    top.finish();
  }
}
