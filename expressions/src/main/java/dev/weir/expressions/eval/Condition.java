package dev.weir.expressions.eval;

import dev.weir.expressions.Expression;
import dev.weir.expressions.Expressions;
import dev.weir.expressions.kernel.Operands;
import dev.weir.vectors.Batch;
import dev.weir.vectors.SelectedBatch;
import dev.weir.vectors.Selection;
import dev.weir.vectors.packed.RowFilter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;

/**
 * Finds the rows for which a boolean expression is true. Each operand of an AND sees only the rows
 * that passed those before it. Operands go in the order that measures cheapest, but none passes one
 * that can fail or is volatile, so that one always sees the same rows.
 */
public final class Condition {
  /** One batch in this many is timed. It is a prime, so that it does not line up with pages. */
  private static final int TIMED_EVERY = 23;

  /** The first batches pay for allocating and compiling. */
  private static final int FIRST_TIMED = 12;

  private static final Comparator<Conjunct> BY_RANK = Comparator.comparingDouble(Conjunct::rank);

  private final Operands operands;
  private final Conjunct[] conjuncts;

  /** The start and the end of each run of several harmless conjuncts. */
  private final List<int[]> movable = new ArrayList<>();

  private final RowFilter rows;
  private final SelectedBatch narrowed;
  private int untimed = FIRST_TIMED;

  public Condition(Expression condition, EvaluationContext context) {
    List<Expression> all = Expressions.conjuncts(condition);
    operands = new Operands(all, context.compiler());
    List<Conjunct> made = new ArrayList<>();
    for (int at = 0, end; at < all.size(); at = end) {
      end =
          at + 1 < all.size() && Conjunct.boundOneColumn(all.get(at), all.get(at + 1))
              ? at + 2
              : at + 1;
      made.add(new Conjunct(all.subList(at, end), at, operands, context));
    }
    conjuncts = made.toArray(Conjunct[]::new);
    for (int start = 0, end = 0; end <= conjuncts.length; end++) {
      if (end == conjuncts.length || !conjuncts[end].isHarmless()) {
        if (end - start > 1) {
          movable.add(new int[] {start, end});
        }
        start = end + 1;
      }
    }
    if (!movable.isEmpty()) {
      reorder(Comparator.comparingInt(Conjunct::guessedCost));
    }
    rows = new RowFilter(context.workspace());
    narrowed = new SelectedBatch(context.workspace());
  }

  /**
   * Returns whether to let another test go first, as this one's first is slower than a test of a
   * range.
   */
  public static boolean isCostly(Expression condition) {
    return Expressions.conjuncts(condition).stream()
            .takeWhile(Expressions::isHarmless)
            .allMatch(each -> IntegerBounds.comparedColumn(each) < 0)
        && !Expressions.isVolatile(condition);
  }

  /** Returns the rows in ascending order, valid until the next call. */
  public Selection select(Batch input) {
    return test(input).selection();
  }

  /** Returns the rows that pass, valid until the next call. */
  public RowFilter test(Batch input) {
    rows.start(input.size());
    boolean timed = !movable.isEmpty() && --untimed == 0;
    try (operands) {
      for (int at = 0; at < conjuncts.length && rows.size() > 0; at++) {
        int before = rows.size();
        long start = timed ? System.nanoTime() : 0;
        conjuncts[at].narrow(input, rows, narrowed);
        if (timed) {
          conjuncts[at].record(System.nanoTime() - start, before - rows.size());
        }
      }
    } finally {
      untimed = timed ? TIMED_EVERY : untimed;
    }
    if (timed) {
      reorder(BY_RANK);
    }
    return rows;
  }

  private void reorder(Comparator<Conjunct> order) {
    for (int at = 0; at < movable.size(); at++) {
      Arrays.sort(conjuncts, movable.get(at)[0], movable.get(at)[1], order);
    }
  }
}
