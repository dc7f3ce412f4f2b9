package dev.weir.operators.window;

import dev.weir.expressions.relation.SortKey;
import dev.weir.expressions.window.WindowFrame;
import dev.weir.operators.sort.SortWords;
import dev.weir.operators.sort.SortedPages;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Where each row of the batch in hand stands among the sorted rows. */
final class RowPositions {
  final SortedRows rows;
  final SortedRows.Cursor current;
  final PeerGroups partitions;
  final int batchRows;

  /** The rest of the partition, if the rows are only a part of one. */
  WindowMorsel.Margins margins = WindowMorsel.Margins.NONE;

  long first;
  int count;

  /** Whether this batch does not start where the one before ended. */
  boolean isFirst;

  /**
   * Whether it is not even a later part of the same rows, so that nothing kept from before holds.
   */
  boolean isFresh;

  private @Nullable SortedPages pages;
  private boolean resumes;

  private final WindowDefinition spec;

  private final Map<Edge, long[]> edges = new HashMap<>();
  private final List<Runnable> updates = new ArrayList<>();
  private @Nullable PeerGroups peers;

  private record Edge(WindowFrame.Bound bound, boolean isEnd) {}

  RowPositions(WindowDefinition spec, SortedRows rows, int batchRows) {
    this.spec = spec;
    this.rows = rows;
    this.batchRows = batchRows;
    current = rows.newCursor();
    partitions = new PeerGroups(new SortWords(rows.layout, spec.partitionOrder()), rows, batchRows);
  }

  /** Returns the rows' peers, which are found only once someone has asked for them. */
  PeerGroups peers() {
    if (peers == null) {
      peers = new PeerGroups(new SortWords(rows.layout, spec.order()), rows, batchRows);
    }
    return peers;
  }

  /** Returns an array that holds, for each batch, each frame's first row or one past its last. */
  long[] edge(WindowFrame.Bound bound, boolean isEnd) {
    return edges.computeIfAbsent(
        new Edge(bound, isEnd),
        _ ->
            switch (bound) {
              case WindowFrame.Unbounded _ -> isEnd ? partitions.ends : partitions.starts;
              case WindowFrame.Peers _ -> isEnd ? peers().ends : peers().starts;
              case WindowFrame.Rows by ->
                  byRows(Math.clamp(by.offset(), -(1L << 62), 1L << 62) + (isEnd ? 1 : 0));
              case WindowFrame.Value by -> byValue(by.column(), isEnd);
            });
  }

  private long[] byRows(long offset) {
    long[] edge = new long[batchRows];
    updates.add(() -> {
      for (int at = 0; at < count; at++) {
        edge[at] =
            Math.max(partitions.starts[at], Math.min(partitions.ends[at], first + at + offset));
      }
    });
    return edge;
  }

  private long[] byValue(int column, boolean isEnd) {
    SortKey key = spec.order().getFirst();
    SortWords keys = new SortWords(rows.layout, List.of(key));
    SortWords bounds =
        new SortWords(
            rows.layout, List.of(new SortKey(column, key.descending(), key.nullsFirst())));
    SortedRows.Cursor cursor = rows.newCursor();
    int passed = isEnd ? 1 : 0;
    long[] edge = new long[batchRows];
    updates.add(
        new Runnable() {
          private long row;

          @Override
          public void run() {
            for (int at = 0; at < count; at++) {
              row = Math.max(isFresh && at == 0 ? 0 : row, partitions.starts[at]);
              long bound = current.row(first + at);
              while (row < partitions.ends[at]
                  && keys.compare(cursor.row(row), bounds, bound) < passed) {
                row++;
              }
              edge[at] = row;
            }
          }
        });
    return edge;
  }

  /** Makes the next batch start at any row of a block, or of some pages. */
  void startAt(long row, @Nullable SortedPages of, WindowMorsel.Margins around) {
    margins = around;
    resumes = of != null && of.equals(pages) && row >= first + count;
    pages = of;
    first = row;
    count = 0;
  }

  /** Moves to the next batch, which ends before a row at the latest. */
  void advance(long end) {
    isFirst = count == 0;
    isFresh = isFirst && !resumes;
    first += count;
    current.row(first);
    count = (int) Math.min(batchRows, Math.min(end, current.runEnd()) - first);
    partitions.advance(this, null);
    if (peers != null) {
      peers.advance(this, partitions);
    }
    for (int update = 0; update < updates.size(); update++) {
      updates.get(update).run();
    }
  }
}
