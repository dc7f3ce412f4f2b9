package dev.weir.operators.join;

import dev.weir.core.Counter;
import dev.weir.core.Counters;
import dev.weir.expressions.Expression;
import dev.weir.memory.Buffer;
import dev.weir.memory.Raw;
import dev.weir.operators.OperatorContext;
import dev.weir.operators.join.index.RangeSearch;
import dev.weir.operators.simple.SlicedCondition;
import dev.weir.shuffle.PartitionReader;
import dev.weir.vectors.Batch;
import dev.weir.vectors.Flags;
import dev.weir.vectors.SelectedBatch;
import dev.weir.vectors.Selection;
import dev.weir.vectors.ValueMover;
import dev.weir.vectors.Workspace;
import dev.weir.vectors.rows.RowBatch;
import dev.weir.vectors.rows.RowEncoder;
import dev.weir.vectors.table.CodedKeys;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * One driver's matching of one side's batches against a table of the other side. Either side of any
 * type of join can be the table.
 */
public final class Prober {
  private final JoinSide side;
  private JoinTable table;
  private final int batchRows;
  private final Buffer headBuffer;
  private final RowEncoder encoder;
  private final CodedKeys coded;
  private final JoinOutput output;
  private final @Nullable SlicedCondition residual;
  private final SelectedBatch probeBatch;
  private final RowBatch tableBatch;
  private final MatchedRows matchedRows;
  private final Workspace workspace;
  private @Nullable RowBatch streamedBatch;
  private final Selection probeRows;
  private final Selection tableRows;
  private final Selection keptProbeRows;
  private final Selection keptTableRows;
  private final Selection paddedProbeRows;
  private final Selection paddedTableRows;
  private final Buffer flagBuffer;
  private final RangeSearch search;
  private final Counters counters;

  private boolean givesPairs;
  private boolean givesAlone;
  private boolean flagsTable;

  // The batch in hand.
  private Batch input = Batch.EMPTY;

  /** Its size, which is remembered because its maker may reuse it once it is done with. */
  private int inputRows;

  private long heads;
  private long matched;
  private int nextRow;
  private int nextMember;
  private boolean aloneIsDue;

  /** Whether every row of the last batch had a match, as with a foreign key. */
  private boolean allMatched;

  Prober(
      JoinSpec spec, JoinSide side, JoinTable table, OperatorContext context, Workspace workspace) {
    this.side = side;
    this.table = table;
    batchRows = workspace.batchRows();
    headBuffer = workspace.buffer();
    encoder = new RowEncoder(side.layout, side.encoded, workspace);
    coded =
        new CodedKeys(Arrays.copyOf(side.encoded, side.layout.keyCount()), this::find, workspace);
    output = new JoinOutput(spec, workspace);
    Expression condition = spec.residual();
    residual = condition == null ? null : new SlicedCondition(condition, context, workspace);
    probeBatch = new SelectedBatch(workspace);
    tableBatch = table.side.rowBatch(workspace);
    matchedRows = new MatchedRows(table.side, workspace);
    this.workspace = workspace;
    probeRows = new Selection(workspace);
    tableRows = new Selection(workspace);
    keptProbeRows = new Selection(workspace);
    keptTableRows = new Selection(workspace);
    paddedProbeRows = new Selection(workspace);
    paddedTableRows = new Selection(workspace);
    flagBuffer = workspace.buffer();
    counters = context.counters();
    search = new RangeSearch(side.ranges, workspace);
    give(spec.givesPairs(), true);
  }

  /**
   * Chooses what to give. The table's rows are flagged whenever the join needs them alone.
   *
   * @param wholeTable false if the table is only part of its side, so that a row which finds no
   *     match in it cannot be given as unmatched
   */
  void give(boolean pairs, boolean wholeTable) {
    givesPairs = pairs;
    givesAlone = wholeTable && side.alone != LoneRows.NONE;
    flagsTable = table.side.alone != LoneRows.NONE;
  }

  /** Turns to another table of the same side, between partitions. */
  Prober against(JoinTable other) {
    table = other;
    return this;
  }

  /** Says that the table has other rows than when a batch was last started. */
  void forgetKeys() {
    coded.forget();
  }

  /** Starts on a batch of the side's input. */
  void start(Batch batch) {
    heads = headBuffer.ensure(4L * batch.size());
    if (table.isDense()) {
      find(batch, heads);
    } else {
      coded.find(batch, heads);
    }
    begin(batch);
  }

  private void find(Batch batch, long into) {
    int count = batch.size();
    table.find(encoder.encodeKeys(batch), encoder.keyStride(), count, into);
    long nullKeys = side.nullKeys(batch, flagBuffer);
    for (int row = 0; nullKeys != 0 && row < count; row++) {
      long head = into + 4L * row;
      Raw.putInt(head, Raw.getInt(head) & (Raw.getByte(nullKeys + row) - 1));
    }
  }

  private void begin(Batch batch) {
    int count = batch.size();
    input = batch;
    inputRows = count;
    nextRow = givesPairs || residual != null ? 0 : count;
    nextMember = 0;
    aloneIsDue = givesAlone;
    matched = flagBuffer.ensure(count);
    if (residual != null) {
      Raw.zero(matched, count);
    } else {
      flagByKey(count);
    }
    if (table.ranges.isBuilt()) {
      search.start(table.ranges, batch, heads);
    }
  }

  /** With no residual, equal keys are a match, and a head's flag stands for all its rows. */
  private void flagByKey(int count) {
    for (int row = 0; givesAlone && row < count; row++) {
      Raw.putByte(matched + row, (byte) (-Raw.getInt(heads + 4L * row) >>> 31));
    }
    if (flagsTable) {
      setFlags(table.flags(), heads, count);
    }
  }

  /** Reads first, so that drivers do not take a hot key's cache line from each other. */
  public static void setFlags(long flags, long rows, int count) {
    for (int at = 0; at < count; at++) {
      long flag = flags + Raw.getInt(rows + 4L * at);
      if (Raw.getByte(flag) == 0) {
        Raw.putByte(flag, (byte) 1);
      }
    }
  }

  /** Starts on a partition's next rows if those in hand are done, or returns false at its end. */
  boolean fillFrom(PartitionReader rows) {
    if (!hasNext()) {
      if (!rows.next()) {
        return false;
      }
      heads = headBuffer.ensure(4L * rows.count());
      table.find(rows.rows(), side.layout.width(), rows.count(), heads);
      streamedBatch = streamedBatch == null ? side.rowBatch(workspace) : streamedBatch;
      begin(streamedBatch.show(rows.rows(), rows.count()));
    }
    return true;
  }

  boolean hasNext() {
    return nextRow < inputRows || aloneIsDue;
  }

  /** Returns more of the batch's result, which may be empty. */
  Batch next() {
    if (nextRow < inputRows) {
      return nextPairs();
    }
    if (!aloneIsDue) {
      return Batch.EMPTY;
    }
    aloneIsDue = false;
    return output.alone(side, input, matched);
  }

  private Batch nextPairs() {
    if (allMatched && residual == null && !table.hasRepeats() && !anyMissed()) {
      nextRow = inputRows;
      return output.pairs(side, input, matchedRows.show(table, tableRows.copyOf(heads, inputRows)));
    }
    if (table.ranges.isBuilt()) {
      listInRange();
    } else if (table.hasRepeats()) {
      listRepeats();
    } else {
      listMatches();
    }
    if (residual == null || probeRows.size() == 0) {
      return show(probeRows, tableRows);
    }
    counters.add(Counter.TESTED_PAIRS, probeRows.size());
    probeBatch.select(input, probeRows);
    tableBatch.show(table.keys.rows().row(0), tableRows);
    Selection kept = residual.select(output.beside(side, probeBatch, tableBatch));
    keptProbeRows.compose(probeRows, kept);
    keptTableRows.compose(tableRows, kept);
    setFlags(matched, keptProbeRows.address(), kept.size());
    if (flagsTable) {
      setFlags(table.flags(), keptTableRows.address(), kept.size());
    }
    return givesPairs ? show(keptProbeRows, keptTableRows) : Batch.EMPTY;
  }

  /**
   * Tests two lookup results at a time: only a head of 0 turns negative when 1 is taken from it.
   */
  private boolean anyMissed() {
    long seen = Raw.getInt(heads + 4L * (inputRows - 1)) - 1L;
    for (long at = heads, end = heads + 4L * (inputRows - 1); at < end; at += 8) {
      seen |= Raw.getLong(at) - 0x1_0000_0001L;
    }
    return (seen & 0x8000_0000_8000_0000L) != 0;
  }

  private Batch show(Selection probed, Selection found) {
    if (aloneIsDue && nextRow == inputRows && probed.size() > 0) {
      int unmatched = inputRows - Flags.count(matched, inputRows);
      if (unmatched == 0 || !table.hasRepeats() || probed.size() + unmatched <= batchRows) {
        aloneIsDue = false;
        if (unmatched > 0) {
          return showPadded(probed, found);
        }
      }
    }
    Batch rows =
        table.hasRepeats() ? probeBatch.select(input, probed) : probeBatch.filter(input, probed);
    return output.pairs(side, rows, matchedRows.show(table, found));
  }

  /**
   * Gives an outer join's last pairs and its unmatched rows as one batch. As two, each join of a
   * chain would halve its batches again.
   */
  private Batch showPadded(Selection probed, Selection found) {
    Batch rows = input;
    if (table.hasRepeats()) {
      Selection alone = paddedTableRows.where(matched, inputRows, false);
      int count = probed.size() + alone.size();
      long both = paddedProbeRows.start(count);
      Raw.copy(probed.address(), both, 4L * probed.size());
      Raw.copy(alone.address(), both + 4L * probed.size(), 4L * alone.size());
      rows = probeBatch.select(input, paddedProbeRows.finish(count));
    }
    long partners = paddedTableRows.start(rows.size());
    Raw.zero(partners, 4L * rows.size());
    if (table.hasRepeats()) {
      Raw.copy(found.address(), partners, 4L * found.size());
    } else {
      ValueMover.of(4).scatter(found.address(), probed.address(), found.size(), partners);
    }
    return output.pairs(
        side, rows, matchedRows.showPadded(table, paddedTableRows.finish(rows.size())));
  }

  private void listMatches() {
    int count = input.size();
    long probed = probeRows.start(count);
    long found = tableRows.start(count);
    long pairs = 0;
    for (int row = 0; row < count; row++) {
      int head = Raw.getInt(heads + 4L * row);
      Raw.putInt(probed + 4 * pairs, row);
      Raw.putInt(found + 4 * pairs, head);
      pairs += -head >>> 31;
    }
    probeRows.finish((int) pairs);
    tableRows.finish((int) pairs);
    allMatched = pairs == count;
    nextRow = count;
  }

  private void listInRange() {
    int pairs =
        search.next(
            table.ranges,
            probeRows.start(batchRows),
            tableRows.start(batchRows),
            givesPairs || flagsTable ? 0 : matched,
            givesPairs || givesAlone || !flagsTable ? 0 : table.flags());
    nextRow = search.isDone() ? inputRows : 0;
    probeRows.finish(pairs);
    tableRows.finish(pairs);
  }

  private void listRepeats() {
    long probed = probeRows.start(batchRows);
    long found = tableRows.start(batchRows);
    long starts = table.starts();
    long members = table.members();
    int count = input.size();
    int row = nextRow;
    int skipped = nextMember;
    if (skipped > 0 && !givesPairs && !flagsTable && Raw.getByte(matched + row) != 0) {
      // One match settles a row, however many candidates it has left.
      row++;
      skipped = 0;
    }
    int pairs = 0;
    for (; row < count && pairs < batchRows; row++) {
      long bounds = starts + 4L * Raw.getInt(heads + 4L * row);
      int first = Raw.getInt(bounds) + skipped;
      int left = Raw.getInt(bounds + 4) - first;
      int taken = Math.min(left, batchRows - pairs);
      for (int at = 0; at < taken; at++, pairs++) {
        Raw.putInt(probed + 4L * pairs, row);
        Raw.putInt(found + 4L * pairs, Raw.getInt(members + 4L * (first + at)));
      }
      if (taken < left) {
        skipped += taken;
        break;
      }
      skipped = 0;
    }
    nextRow = row;
    nextMember = skipped;
    probeRows.finish(pairs);
    tableRows.finish(pairs);
  }

  /** Returns those of some table rows that are in the result alone, once all probing is done. */
  Batch tableAlone(int first, int count) {
    long flags = flagBuffer.ensure(count);
    for (int at = 0; at < count; at++) {
      int row = residual == null ? table.head(first + at) : first + at;
      Raw.putByte(flags + at, Raw.getByte(table.flags() + row));
    }
    return output.alone(table.side, tableBatch.show(table.keys.rows().row(first), count), flags);
  }
}
