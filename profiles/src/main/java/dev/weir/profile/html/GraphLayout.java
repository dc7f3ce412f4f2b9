package dev.weir.profile.html;

import dev.weir.profile.Operator;
import dev.weir.profile.Plan;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Puts a plan's operators on a grid, with the root on top. An operator's deepest input stands right
 * under it. The others start chains further right, the lowest first and each past all that is
 * beside it, so that no edges cross.
 */
final class GraphLayout {
  record Cell(int column, int row) {}

  private record Branch(Operator operator, int readerRow) {}

  final Map<Integer, Cell> cells = new HashMap<>();
  int rows;
  int columns;

  private final Plan plan;
  private final int most;
  private final Map<Integer, Integer> heights = new HashMap<>();

  /** By a row, its first column that no box or edge has reached. */
  private final Map<Integer, Integer> free = new HashMap<>();

  private final Deque<Branch> branches = new ArrayDeque<>();

  /** Places up to some number of operators. */
  GraphLayout(Plan plan, int most) {
    this.plan = plan;
    this.most = most;
    for (Operator operator : plan.operators().reversed()) {
      heights.put(
          operator.id(), 1 + plan.inputs(operator).stream().mapToInt(this::height).max().orElse(0));
    }
    branches.push(new Branch(plan.root(), -1));
    while (!branches.isEmpty()) {
      place(branches.pop());
    }
  }

  private int height(Operator operator) {
    return heights.getOrDefault(operator.id(), 0);
  }

  private boolean isWanted(Operator operator) {
    return cells.size() < most && !cells.containsKey(operator.id());
  }

  private void place(Branch branch) {
    if (!isWanted(branch.operator())) {
      return;
    }
    int row = branch.readerRow();
    int column =
        IntStream.rangeClosed(row, row + height(branch.operator()))
            .map(at -> free.getOrDefault(at, 0))
            .max()
            .orElse(0);
    columns = Math.max(columns, column + 1);
    free.put(row, column + 1);
    for (Operator next = branch.operator(); next != null && isWanted(next); ) {
      cells.put(next.id(), new Cell(column, ++row));
      free.put(row, column + 1);
      rows = Math.max(rows, row + 1);
      List<Operator> inputs =
          plan.inputs(next).stream()
              .sorted(Comparator.comparingInt(this::height).reversed())
              .toList();
      for (int at = inputs.size() - 1; at > 0; at--) {
        branches.push(new Branch(inputs.get(at), row));
      }
      next = inputs.isEmpty() ? null : inputs.getFirst();
    }
  }
}
