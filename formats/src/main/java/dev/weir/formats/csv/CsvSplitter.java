package dev.weir.formats.csv;

import dev.weir.core.Cancellation;
import dev.weir.formats.FileScan;
import dev.weir.formats.files.OpenFile;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Cuts a file into blocks of one size, and finds the records that start in each. Thread-safe.
 *
 * <p>Whether a line end is inside quotes depends on all the text before it. So a driver whose block
 * starts in a state that is not yet known follows the quotes from each state that it might be, and
 * publishes where each leads. Chaining those gives the true state, which is never a guess. A driver
 * that finds a link missing works it out itself, and so waits for no other. Of an object, many
 * blocks are on their way at once, and waiting saves fetching each many times.
 */
final class CsvSplitter {
  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final long ONES = 0x0101010101010101L;
  private static final int READ_BYTES = 32 * 1024;

  /** The next record is usually near. */
  private static final int GLANCE_BYTES = 2 * 1024;

  private final CsvMorsel whole;
  private final long blockBytes;
  private final int blocks;
  private final int quote;

  /** For each block, one more than the state at its start, or 0 while that is unknown. */
  private final AtomicIntegerArray starts;

  /** For each block and each state at its start, one more than the state at its end, or 0. */
  private final AtomicIntegerArray ends;

  /** The blocks of an object that are being followed now. */
  private final Map<Integer, CompletableFuture<Boolean>> following = new ConcurrentHashMap<>();

  /**
   * Where the first block starts, which is at the first row below the header; or -1 until that is
   * found.
   */
  private volatile long origin = -1;

  private CsvSplitter(CsvMorsel whole, long blockBytes) {
    this.whole = whole;
    this.blockBytes = blockBytes;
    blocks = Math.toIntExact(Math.ceilDiv(whole.bytes(), blockBytes));
    quote = whole.file().layout().dialect().options().quote;
    starts = new AtomicIntegerArray(blocks + 1);
    ends = new AtomicIntegerArray(blocks * RecordStarts.STATES);
    starts.set(0, RecordStarts.AT_RECORD + 1);
  }

  static boolean canSplit(CsvFile file) {
    return !file.encoded().gzip() && RecordStarts.canFollow(file);
  }

  /** Returns the parts of some files, in order. It reads nothing. */
  static List<FileScan.Part<CsvMorsel>> parts(List<CsvFile> files, long blockBytes) {
    return files.stream().map(CsvMorsel::whole).flatMap(whole -> parts(whole, blockBytes)).toList();
  }

  private static Stream<FileScan.Part<CsvMorsel>> parts(CsvMorsel whole, long blockBytes) {
    if (whole.bytes() <= blockBytes
        || whole.file().layout().dialect().options().readsWhole
        || !canSplit(whole.file())) {
      return Stream.of(_ -> List.of(whole));
    }
    CsvSplitter splitter = new CsvSplitter(whole, blockBytes);
    return IntStream.range(0, splitter.blocks)
        .mapToObj(block -> cancellation -> splitter.recordsOf(block, cancellation));
  }

  private List<CsvMorsel> recordsOf(int block, Cancellation cancellation) {
    CompletableFuture<Boolean> followed = new CompletableFuture<>();
    if (whole.input().isObject()) {
      following.put(block, followed);
    }
    try (OpenFile file = new OpenFile(whole.input(), cancellation)) {
      if (origin < 0) {
        origin = nextRecord(file, new RecordStarts(whole), whole.start(), whole.end());
      }
      file.willRead(Math.max(0, position(block) - 1), position(block + 1) + READ_BYTES);
      if (starts.get(block) == 0) {
        follow(file, block, possibleStates(file, block));
      } else if (following.containsKey(block)) {
        var _ = stateAt(file, block + 1, block);
      }
      followed.complete(true);
      int state = stateAt(file, block, block);
      long limit = position(block + 1);
      long first =
          block == 0 ? whole.start() : nextRecord(file, inState(state), position(block), limit);
      if (first == limit) {
        return List.of();
      }
      long end = nextRecord(file, inState(stateAt(file, block + 1, block)), limit, whole.end());
      return List.of(new CsvMorsel(whole.file(), first, end));
    } finally {
      followed.complete(true);
      following.remove(block, followed);
    }
  }

  private long position(int block) {
    return Math.min(whole.end(), origin + block * blockBytes);
  }

  private RecordStarts inState(int state) {
    return new RecordStarts(whole.file(), state);
  }

  /** The byte before a block leaves two states open, or three if it is a quote. */
  private int[] possibleStates(OpenFile file, int block) {
    ByteBuffer before = ByteBuffer.allocate(1);
    file.read(position(block) - 1, before);
    return IntStream.range(0, RecordStarts.STATES)
        .map(state -> {
          RecordStarts records = inState(state);
          records.step(before.get(0));
          return records.state();
        })
        .distinct()
        .toArray();
  }

  /**
   * Returns the state at the start of a block, by chaining on from the last that is known. It waits
   * only for blocks before the caller's own.
   */
  private int stateAt(OpenFile file, int block, int own) {
    int known = block;
    while (starts.get(known) == 0) {
      known--;
    }
    for (; known < block; known++) {
      int state = starts.get(known) - 1;
      int link = known * RecordStarts.STATES + state;
      CompletableFuture<Boolean> earlier = known < own ? following.get(known) : null;
      if (earlier != null) {
        var _ = earlier.join();
      }
      if (ends.get(link) == 0) {
        follow(file, known, state);
      }
      starts.set(known + 1, ends.get(link));
    }
    return starts.get(block) - 1;
  }

  /**
   * Follows the quotes through a block from each of some states, and publishes where each leads.
   */
  private void follow(OpenFile file, int block, int... states) {
    List<RecordStarts> walks = IntStream.of(states).mapToObj(this::inState).toList();
    byte[] bytes = new byte[(int) Math.min(READ_BYTES, blockBytes)];
    for (long start = position(block), end = position(block + 1);
        start < end;
        start += bytes.length) {
      int size = (int) Math.min(bytes.length, end - start);
      file.read(start, ByteBuffer.wrap(bytes, 0, size));
      for (RecordStarts records : walks) {
        for (int at = 0; at < size; at++) {
          at = skipToQuote(bytes, at, size);
          records.step(bytes[at]);
        }
      }
    }
    for (int at = 0; at < states.length; at++) {
      ends.set(block * RecordStarts.STATES + states[at], walks.get(at).state() + 1);
    }
  }

  /** Returns a position just before the next quote: one byte there sets the state that it needs. */
  private int skipToQuote(byte[] bytes, int from, int limit) {
    int at = from;
    for (; at + Long.BYTES <= limit; at += Long.BYTES) {
      long others = (long) WORDS.get(bytes, at) ^ ((quote & 0xFF) * ONES);
      long found = (others - ONES) & ~others & (ONES << 7);
      if (found != 0) {
        at += Long.numberOfTrailingZeros(found) / Byte.SIZE;
        break;
      }
    }
    return Math.max(from, at - 1);
  }

  /** Returns where the first record below the header starts in a range, or else the range's end. */
  private static long nextRecord(OpenFile file, RecordStarts records, long from, long to) {
    byte[] bytes = new byte[GLANCE_BYTES];
    for (long start = from; start < to; start += bytes.length) {
      int size = (int) Math.min(bytes.length, to - start);
      file.read(start, ByteBuffer.wrap(bytes, 0, size));
      for (int at = 0; at < size; at++) {
        if (records.step(bytes[at])) {
          return start + at;
        }
      }
    }
    return to;
  }
}
