package dev.weir.expressions.kernel;

import dev.weir.expressions.Expression;
import dev.weir.expressions.Literal;
import dev.weir.expressions.time.Zone;
import dev.weir.memory.Raw;
import dev.weir.types.DataTypes;
import dev.weir.vectors.Batch;
import dev.weir.vectors.SelectedBatch;
import dev.weir.vectors.Selection;
import dev.weir.vectors.ValueMover;
import dev.weir.vectors.Vector;
import dev.weir.vectors.Views;
import dev.weir.vectors.compose.OneColumn;
import org.jspecify.annotations.Nullable;

/**
 * Tells which strings contain a constant. Strings that lie one after another, as a table's do, are
 * searched as one text, since starting and ending a search costs more than a short string's bytes
 * do.
 */
public final class SearchEvaluator implements Evaluator {
  /** Parquet puts a length of four bytes between strings. */
  private static final int LONGEST_GAP = 4;

  private final Evaluator strings;
  private final Evaluator part;
  private final @Nullable Evaluator check;
  private final Vector result;
  private final Site site;
  private final Selection found;
  private final SelectedBatch candidates;

  /**
   * Takes a part that is not empty.
   *
   * @param check what else a string that has the part must pass, as a test of column 0; or null
   */
  public SearchEvaluator(
      Expression strings, String part, @Nullable Evaluator check, CompileContext context) {
    this.strings = context.compile(strings);
    this.part = context.compile(Literal.of(part));
    this.check = check;
    result = new Vector(DataTypes.BooleanType, context.workspace());
    site = new Site(context.workspace(), result.heap(), Zone.UTC, null);
    found = new Selection(context.workspace());
    candidates = new SelectedBatch(context.workspace());
  }

  @Override
  public Vector evaluate(Batch input) {
    int rows = input.size();
    Vector values = strings.evaluate(input);
    long wanted = part.evaluate(input).constantValue();
    long flags = result.start(rows);
    Raw.zero(flags, rows);
    for (int row = 0; row < rows; ) {
      row = searchRun(values.values(), row, rows, wanted, flags);
    }
    if (check != null && found.where(flags, rows, true).size() > 0) {
      long passed = check.evaluate(candidates.filter(new OneColumn(values), found)).values();
      ValueMover.of(1).scatter(passed, found.address(), found.size(), flags);
    }
    if (values.nulls() != 0) {
      Raw.copy(values.nulls(), result.startNulls(), rows);
    }
    return result;
  }

  /**
   * Searches the strings from a row on for as long as they adjoin, and returns the row after them.
   */
  private int searchRun(long views, int first, int rows, long wanted, long flags) {
    long start = 0;
    long end = 0;
    int row = first;
    for (; row < rows; row++) {
      long view = views + (long) row * Views.BYTES;
      int length = Views.length(view);
      long data = Views.data(view);
      if (length > Views.INLINE) {
        if (start != 0 && (data < end || data > end + LONGEST_GAP)) {
          break;
        }
        start = start == 0 ? data : start;
        end = data + length;
      } else if (length >= Views.length(wanted)
          && Utf8.find(site, data, data + length, wanted) != 0) {
        Raw.putByte(flags + row, (byte) 1);
      }
    }
    markMatches(views, first, start, end, wanted, flags);
    return row;
  }

  private void markMatches(long views, int first, long start, long end, long wanted, long flags) {
    long view = views + (long) first * Views.BYTES;
    for (long at = start; (at = Utf8.find(site, at, end, wanted)) != 0; ) {
      while (Views.length(view) <= Views.INLINE || Views.data(view) + Views.length(view) <= at) {
        view += Views.BYTES;
      }
      // What is found may start in a gap, or run on into the next string.
      long stringEnd = Views.data(view) + Views.length(view);
      if (at >= Views.data(view) && at + Views.length(wanted) <= stringEnd) {
        Raw.putByte(flags + (view - views) / Views.BYTES, (byte) 1);
      }
      at = at < Views.data(view) ? Views.data(view) : stringEnd;
    }
  }
}
