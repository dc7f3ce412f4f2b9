package dev.weir.formats.text;

import dev.weir.formats.output.Bytes;
import dev.weir.memory.Buffer;
import dev.weir.memory.Raw;
import dev.weir.vectors.Workspace;
import java.util.function.ObjIntConsumer;

/**
 * Sorts the keys of maps by their text, in native memory. The orders form a stack, since a map's
 * values may hold other maps.
 */
final class KeyOrder {
  private final Workspace workspace;
  private final Bytes orders;
  private final Bytes texts;
  private final Buffer ends;

  KeyOrder(Workspace workspace) {
    this.workspace = workspace;
    orders = new Bytes(workspace);
    texts = new Bytes(workspace);
    ends = workspace.buffer();
  }

  /** Sorts some keys, given what writes each one's text, and returns a handle to their order. */
  long sort(int count, ObjIntConsumer<Bytes> writer) {
    long order = orders.size();
    long heap = orders.extend(4L * count);
    long offsets = ends.ensure(8L * count + 8);
    texts.clear();
    Raw.putLong(offsets, 0);
    for (int at = 0; at < count; at++) {
      writer.accept(texts, at);
      Raw.putLong(offsets + 8L * at + 8, texts.size());
      Raw.putInt(heap + 4L * at, at);
    }
    // Heapsort, which needs no more room.
    for (int at = count / 2 - 1; at >= 0; at--) {
      sink(heap, at, Raw.getInt(heap + 4L * at), count);
    }
    for (int last = count - 1; last > 0; last--) {
      int key = Raw.getInt(heap + 4L * last);
      Raw.putInt(heap + 4L * last, Raw.getInt(heap));
      sink(heap, 0, key, last);
    }
    return order;
  }

  /** Returns which key has a place in an order. */
  int get(long order, int place) {
    return Raw.getInt(orders.address() + order + 4L * place);
  }

  void drop(long order) {
    orders.endAt(orders.address() + order);
  }

  private void sink(long heap, int from, int key, int count) {
    workspace.cancellation().check();
    long hole = from;
    for (long child; (child = 2 * hole + 1) < count; hole = child) {
      if (child + 1 < count
          && precedes(Raw.getInt(heap + 4 * child), Raw.getInt(heap + 4 * child + 4))) {
        child++;
      }
      if (!precedes(key, Raw.getInt(heap + 4 * child))) {
        break;
      }
      Raw.putInt(heap + 4 * hole, Raw.getInt(heap + 4 * child));
    }
    Raw.putInt(heap + 4 * hole, key);
  }

  private boolean precedes(int first, int second) {
    long left = start(first);
    long right = start(second);
    long leftEnd = start(first + 1);
    long rightEnd = start(second + 1);
    for (; left < leftEnd && right < rightEnd; left++, right++) {
      if (Raw.getByte(left) != Raw.getByte(right)) {
        return rank(left) < rank(right);
      }
    }
    return right < rightEnd || (left == leftEnd && first < second);
  }

  private long start(int key) {
    return texts.address() + Raw.getLong(ends.address() + 8L * key);
  }

  /** The order is that of Java's strings, in which U+E000 to U+FFFF follow the surrogate pairs. */
  private static int rank(long address) {
    int unit = Raw.getByte(address) & 0xFF;
    return unit == 0xEE || unit == 0xEF ? unit + 0x100 : unit;
  }
}
