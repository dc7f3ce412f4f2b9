package dev.weir.tables.segments;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The live rows of neighbouring segments, written again while their table went on changing.
 *
 * @param inputs as they were when they were read
 */
public record Compacted(List<Segment> inputs, List<PagedRows> outputs) {
  /**
   * Puts the outputs in the inputs' place in a later version, and marks the rows that have died
   * since. It hands each input that was still there to a consumer.
   */
  public void applyTo(SegmentList list, Consumer<Segment> removed) {
    int from = list.indexOf(inputs.getFirst().rows.firstId() - 1) + 1;
    int to = from;
    List<@Nullable Segment> present = new ArrayList<>();
    for (Segment input : inputs) {
      boolean isThere = to < list.count() && list.get(to).rows.equals(input.rows);
      present.add(isThere ? list.get(to++) : null);
    }
    present.stream().filter(Objects::nonNull).forEach(removed);
    list.replace(from, to, outputs);
    int output = from;
    // The place, in that output, of the first row of the word in hand.
    int copied = 0;
    for (int at = 0; at < inputs.size(); at++) {
      Segment input = inputs.get(at);
      Segment now = present.get(at);
      for (int word = 0; Long.SIZE * word < input.size(); word++) {
        long wasLive =
            ~input.deadBits(word) & (-1L >>> -Math.min(Long.SIZE, input.size() - Long.SIZE * word));
        for (long died = now == null ? wasLive : wasLive & now.deadBits(word);
            died != 0;
            died &= died - 1) {
          int before = Long.bitCount(wasLive & (Long.lowestOneBit(died) - 1));
          while (copied + before >= list.get(output).size()) {
            copied -= list.get(output++).size();
          }
          var _ = list.kill(output, copied + before);
        }
        copied += Long.bitCount(wasLive);
      }
    }
  }
}
