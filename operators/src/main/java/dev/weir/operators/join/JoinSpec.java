package dev.weir.operators.join;

import dev.weir.core.Settings;
import dev.weir.expressions.Expression;
import dev.weir.expressions.relation.JoinInequality;
import dev.weir.expressions.relation.JoinKey;
import dev.weir.expressions.relation.JoinType;
import dev.weir.operators.join.index.RangeIndex;
import dev.weir.types.StructType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a join computes.
 *
 * @param residual over the left columns followed by the right
 * @param inequalities up to two that the residual implies, by which a table is searched
 * @param output positions among the left columns followed by the right, or by the boolean of an
 *     existence join
 */
public record JoinSpec(
    JoinType type,
    StructType left,
    StructType right,
    List<JoinKey> keys,
    @Nullable Expression residual,
    List<JoinInequality> inequalities,
    List<Integer> output) {
  /** Returns a join that only looks rows up by some of their columns, to make a table for. */
  public static JoinSpec lookup(StructType schema, List<JoinKey> keys) {
    return new JoinSpec(JoinType.INNER, schema, schema, keys, null, List.of(), List.of());
  }

  /** Returns the most memory that building a table takes, for some rows that take some bytes. */
  public long peakBytes(long rows, long bytes) {
    return JoinTable.peakBytes(rows, bytes + (hasRanges() ? rows * RangeIndex.BYTES_PER_ROW : 0));
  }

  boolean hasRanges() {
    return !inequalities.isEmpty();
  }

  /** Returns whether matching pairs are in the result. */
  public boolean givesPairs() {
    return switch (type) {
      case INNER, LEFT_OUTER, RIGHT_OUTER, FULL_OUTER -> true;
      case LEFT_SEMI, LEFT_ANTI, EXISTENCE -> false;
    };
  }

  /** Returns whether a row's work grows with the number of rows that have its key. */
  boolean visitsPairs() {
    return givesPairs() || residual != null;
  }

  /** Returns whether a side's rows are only looked up, so that a table of them never changes. */
  public boolean onlyProbes(boolean isLeft) {
    return alone(isLeft) == LoneRows.NONE;
  }

  /** Returns false if, given the build side's rows, no row of the other could be in the result. */
  public boolean needsProbe(boolean buildLeft, long buildRows, Settings settings) {
    return buildRows > 0 || alone(!buildLeft).keepsUnmatched() || !settings.get(Settings.ADAPTIVE);
  }

  /** Returns which rows of a side are in the result without a partner. */
  public LoneRows alone(boolean isLeft) {
    return switch (type) {
      case INNER -> LoneRows.NONE;
      case FULL_OUTER -> LoneRows.UNMATCHED;
      case LEFT_OUTER, LEFT_ANTI -> isLeft ? LoneRows.UNMATCHED : LoneRows.NONE;
      case RIGHT_OUTER -> isLeft ? LoneRows.NONE : LoneRows.UNMATCHED;
      case LEFT_SEMI -> isLeft ? LoneRows.MATCHED : LoneRows.NONE;
      case EXISTENCE -> isLeft ? LoneRows.ALL : LoneRows.NONE;
    };
  }
}
