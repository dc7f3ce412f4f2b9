package dev.weir.operators.filter;

import com.carrotsearch.hppc.procedures.LongIntProcedure;
import dev.weir.core.Counter;
import dev.weir.core.Counters;
import dev.weir.expressions.ColumnRef;
import dev.weir.expressions.Expression;
import dev.weir.expressions.Expressions;
import dev.weir.expressions.Literal;
import dev.weir.expressions.function.registry.Functions;
import dev.weir.memory.Raw;
import dev.weir.operators.OperatorContext;
import dev.weir.operators.Step;
import dev.weir.operators.StreamingOperator;
import dev.weir.operators.parallel.KeyBounds;
import dev.weir.operators.parallel.MorselLoop;
import dev.weir.shuffle.PartitionedRows;
import dev.weir.types.DataType;
import dev.weir.vectors.Batch;
import dev.weir.vectors.ColumnBounds;
import dev.weir.vectors.KernelTemplate;
import dev.weir.vectors.PackedColumn;
import dev.weir.vectors.SelectedBatch;
import dev.weir.vectors.Selection;
import dev.weir.vectors.Storage;
import dev.weir.vectors.Values;
import dev.weir.vectors.Views;
import dev.weir.vectors.Workspace;
import dev.weir.vectors.hash.HashSeed;
import dev.weir.vectors.packed.MaskedBatch;
import dev.weir.vectors.packed.RowFilter;
import dev.weir.vectors.rows.RowLayout;
import java.io.Serializable;
import java.lang.invoke.MethodHandles;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The values of one of a build side's keys, as a set of bits, to drop rows that cannot match as
 * early as possible. Integers in a small range have a bit each; other keys make a Bloom filter
 * whose bits for a key share one word. It may let any row pass, and turns itself off while most
 * rows do.
 */
public final class RuntimeFilter {
  /** Up to this many bits, a bitmap stays in the cache however few keys it has. */
  private static final long SMALL_BITMAP = 1 << 23;

  /** Up to this many keys are pushed to a scan as a list. */
  private static final int MOST_LISTED = 32;

  private static final int LONGEST_LISTED = 256;

  /** A place in a bitmap of up to this many bytes fits an int. */
  private static final long LARGEST_WITH_MARGINS = 1 << 27;

  private static final long LEAST_MARGIN = 1024;

  /** With under one row in this many passing, a branch is the quicker test. */
  private static final int FEW_PASS = 32;

  private static final int BITS_PER_KEY = 16;
  private static final int TRIAL_ROWS = 16_384;
  private static final int LONGEST_REST = 64;
  private static final int FAR_SPARSER = 8;

  /** The largest share of rows that may pass before a step turns itself off. */
  private static final double USEFUL_SHARE = 0.75;

  private static final double DECISIVE_SHARE = 0.25;

  /** Packed values are unsigned distances from a base, which only a bitmap can test. */
  record Shape(Storage storage, boolean bitmap, boolean packed) {}

  /** The loops for one kind of key and of filter. */
  interface Loops {
    void add(RuntimeFilter filter, long values, int stride, int count, boolean atomically);

    /** Writes the 32-bit numbers of the values that may be in the set, and returns how many. */
    int select(RuntimeFilter filter, long values, long base, int count, long into);

    /**
     * Does the same for values that are all within a bitmap or its margins.
     *
     * @param offset what takes the low 32 bits of a value to its place from the first word
     */
    int selectMany(long words, long values, int offset, int count, long into);

    /** Like {@link #selectMany}, with a branch, which is quicker while it is seldom taken. */
    int selectFew(long words, long values, int offset, int count, long into);
  }

  private static final KernelTemplate<Shape, Loops> TEMPLATE =
      new KernelTemplate<>(MethodHandles.lookup(), RuntimeFilterKernel.class, Loops.class);

  final long words;
  final HashSeed seed;

  /** For a bitmap: the least key, and the number of a bit that is clear and past the greatest. */
  final long least;

  final long span;

  /** For a Bloom filter: what to shift a hash by to choose a word. */
  final int shift;

  private final Loops loops;

  /** By their width, the loops for packed values, each made when it is first needed. */
  private final @Nullable Loops @Nullable [] packedLoops;

  private final Counters counters;
  private final DataType type;

  /** Every key if they are few; else the least and the greatest, if they are integers. */
  private final List<Literal> known = new ArrayList<>();

  private final boolean listed;

  private final Shape shape;
  private final long wordBytes;

  /**
   * The clear bytes before and after a bitmap. A batch whose bounds lie within them needs no test
   * of each value's range.
   */
  private final long marginBytes;

  private final double density;

  /** Whether it is a bitmap with no gaps, which a test of a range can stand for. */
  private final boolean full;

  /** A filter as data, for another process to make again. */
  @SuppressWarnings("ArrayRecordComponent") // Nobody changes the array, or compares these.
  public record Bits(
      DataType type, boolean bitmap, long least, long span, int shift, HashSeed seed, byte[] words)
      implements Serializable {}

  /** Rows that can be read more than once. */
  public interface Rows {
    /** Shows the address and the length of each run of rows, on whichever threads the loop uses. */
    void scan(MorselLoop loop, LongIntProcedure action);

    static Rows of(PartitionedRows rows) {
      return (loop, action) -> loop.forRows(rows.all(), false, action);
    }
  }

  /** Makes the filter of a key column, as a bitmap of up to some bytes or in {@link #mostBytes}. */
  public RuntimeFilter(
      RowLayout layout,
      long total,
      Rows rows,
      int column,
      long bitmapBytes,
      OperatorContext context,
      Workspace own) {
    Storage storage = layout.storage(column);
    int offset = layout.offset(column);
    int width = layout.width();
    MorselLoop loop = MorselLoop.of(total, context, own);
    boolean integer = storage.width() <= 8;
    KeyBounds found = new KeyBounds(Math.min(storage.width(), 8));
    if (integer) {
      rows.scan(loop, (first, count) -> found.add(first + offset, width, count));
    }
    long[] bounds = {found.least(), found.greatest()};
    type = layout.schema().field(column).dataType();
    listed = total <= MOST_LISTED;
    if (listed) {
      rows.scan(
          loop.asSerial(),
          (first, count) ->
              IntStream.range(0, count).forEach(row -> know(first + offset + (long) row * width)));
    } else if (integer) {
      long value = own.buffer().ensure(Long.BYTES);
      for (long bound : bounds) {
        Raw.putLong(value, bound);
        know(value);
      }
    }
    least = bounds[0];
    span = bounds[0] > bounds[1] ? 0 : bounds[1] - bounds[0] + 1;
    boolean spansAll = span == 0 && total > 0;
    boolean bitmap = integer && !spansAll && span >= 0 && span < 8 * bitmapBytes - 64;
    long bytes =
        bitmap ? span / 64 * 8 + 8 : Long.highestOneBit(Math.max(64, total) * BITS_PER_KEY / 4 - 1);
    shift = Long.numberOfLeadingZeros(bytes / 8 - 1);
    seed = context.seed().derive(-1);
    counters = context.counters();
    long spare = Math.min(bitmapBytes, LARGEST_WITH_MARGINS) - bytes;
    marginBytes =
        bitmap && spare > 0 ? Math.min(spare / 2, bytes / 4 + LEAST_MARGIN) & -Long.BYTES : 0;
    words = own.buffer().ensure(bytes + 2 * marginBytes) + marginBytes;
    loop.zero(words - marginBytes, bytes + 2 * marginBytes);
    wordBytes = bytes;
    density = bitmap ? Math.min(1, (double) total / (double) span) : Double.NaN;
    shape = new Shape(storage, bitmap, false);
    loops = TEMPLATE.get(shape);
    packedLoops = bitmap ? new Loops[Integer.BYTES + 1] : null;
    MorselLoop.BitPass adding =
        atomically ->
            rows.scan(
                loop, (first, count) -> loops.add(this, first + offset, width, count, atomically));
    if (loop.isParallel() && bitmap && span < total / 8) {
      // Nearly every key repeats. An atomic pass then only reads, where plain writes would fight
      // over a few words.
      adding.run(true);
    } else {
      loop.setBits(adding);
    }
    full = density == 1 && hasNoGaps();
  }

  private boolean hasNoGaps() {
    long set = 0;
    for (long at = 0; at < wordBytes; at += Long.BYTES) {
      set += Long.bitCount(Raw.getLong(words + at));
    }
    return set == span;
  }

  /** Makes a filter again, for its steps alone: it gives no conditions. */
  public RuntimeFilter(Bits bits, Counters counters, Workspace own) {
    this.counters = counters;
    type = bits.type();
    least = bits.least();
    span = bits.span();
    shift = bits.shift();
    seed = bits.seed();
    listed = false;
    density = Double.NaN;
    wordBytes = bits.words().length;
    marginBytes = 0;
    words = own.buffer().ensure(wordBytes);
    Raw.copyFromArray(bits.words(), 0, words, bits.words().length);
    shape = new Shape(Storage.of(type), bits.bitmap(), false);
    loops = TEMPLATE.get(shape);
    packedLoops = bits.bitmap() ? new Loops[Integer.BYTES + 1] : null;
    full = bits.bitmap() && span > 0 && hasNoGaps();
  }

  public Bits bits() {
    byte[] copy = new byte[Math.toIntExact(wordBytes)];
    Raw.copyToArray(words, copy, 0, copy.length);
    return new Bits(type, shape.bitmap(), least, span, shift, seed, copy);
  }

  private void know(long value) {
    boolean tooLong = Storage.of(type) == Storage.VIEW && Views.length(value) > LONGEST_LISTED;
    known.add(
        new Literal(
            tooLong || type.kind() == DataType.Kind.VOID ? null : Values.read(type, value), type));
  }

  /** Returns conditions that every matching row meets, by which a table may leave others unread. */
  public List<Expression> conditions(ColumnRef key) {
    if (known.isEmpty()
        || !key.type().equals(type)
        || known.stream().anyMatch(literal -> literal.value() == null)) {
      return List.of();
    }
    return listed
        ? List.of(
            Expressions.or(
                known.stream().distinct().map(value -> Functions.call("=", key, value)).toList()))
        : List.of(
            Functions.call(">=", key, known.getFirst()),
            Functions.call("<=", key, known.getLast()));
  }

  /**
   * Returns whether it is plainly the better first test: it has a far smaller share of the integers
   * in its range than another has, or a small share and no hash to compute.
   */
  public boolean goesBefore(RuntimeFilter other) {
    return FAR_SPARSER * density < (other.shape.bitmap() ? other.density : 1);
  }

  /** Returns whether it tests a value with no hash to compute. */
  public boolean isBitmap() {
    return shape.bitmap();
  }

  /** Returns whether it is the test of a range, than which none is cheaper. */
  public boolean isRange() {
    return full;
  }

  public static long mostBytes(long keys) {
    return Math.max(SMALL_BITMAP / 8, keys * BITS_PER_KEY / 4);
  }

  /** Returns the step that filters on a column of the key's type. */
  public StreamingOperator on(int column) {
    return workspace -> new Filtering(column, USEFUL_SHARE, workspace);
  }

  /**
   * Returns a step to go before another filter, which stays on only while it drops nearly every
   * row.
   */
  public StreamingOperator ahead(int column) {
    return workspace -> new Filtering(column, DECISIVE_SHARE, workspace);
  }

  private int select(Batch input, int column, boolean fewPass, long into) {
    PackedColumn packed = packedLoops == null ? null : input.packed(column);
    boolean narrow = packed != null && packed.isNarrow();
    Loops chosen = packed != null && narrow ? packedLoops(packed.width()) : loops;
    long values = packed != null && narrow ? packed.values() : input.column(column).values();
    long base = packed != null && narrow ? packed.base() : 0;
    // The zero under a null is not within a column's bounds, though a null's distance is next to
    // them.
    if (!covers(input.bounds(column)) || (!narrow && input.column(column).nulls() != 0)) {
      return chosen.select(this, values, base, input.size(), into);
    }
    int offset = (int) (base - least);
    return fewPass
        ? chosen.selectFew(words, values, offset, input.size(), into)
        : chosen.selectMany(words, values, offset, input.size(), into);
  }

  private boolean covers(@Nullable ColumnBounds bounds) {
    long margin = Byte.SIZE * marginBytes;
    return margin > 0
        && bounds != null
        && Math.abs(least >> 1) < Long.MAX_VALUE / 4
        && bounds.least() > least - margin
        && bounds.greatest() < least + span + margin;
  }

  private Loops packedLoops(int width) {
    @Nullable Loops[] known = Objects.requireNonNull(packedLoops);
    Loops narrow = known[width];
    if (narrow == null) {
      narrow =
          TEMPLATE.get(
              new Shape(
                  width == 1 ? Storage.INT8 : width == 2 ? Storage.INT16 : Storage.INT32,
                  true,
                  true));
      known[width] = narrow;
    }
    return narrow;
  }

  private final class Filtering implements Step {
    private final int column;
    private final double mostPassed;
    private final Selection selection;
    private final RowFilter inRange;
    private final SelectedBatch kept;
    private Batch output = Batch.EMPTY;
    private long tried;
    private long passed;
    private long resting;
    private int rest = 1;
    private boolean fewPass;

    Filtering(int column, double mostPassed, Workspace workspace) {
      this.mostPassed = mostPassed;
      this.column = column;
      selection = new Selection(workspace);
      inRange = new RowFilter(workspace);
      kept = new SelectedBatch(workspace);
    }

    @Override
    public Outcome apply(Batch input, long morsel) {
      int count = input.size();
      output = input;
      if (resting > 0) {
        resting -= count;
        return Outcome.NEEDS_INPUT;
      }
      output = filter(input);
      tried += count;
      passed += output.size();
      fewPass = passed * FEW_PASS < tried;
      if (tried >= TRIAL_ROWS) {
        counters.add(Counter.FILTERED_ROWS, tried - passed);
        rest = (double) passed > (double) tried * mostPassed ? Math.min(LONGEST_REST, 4 * rest) : 1;
        resting = (rest - 1) * tried;
        tried = 0;
        passed = 0;
      }
      return Outcome.NEEDS_INPUT;
    }

    private Batch filter(Batch input) {
      ColumnBounds bounds = shape.bitmap() && span > 0 ? input.bounds(column) : null;
      if (bounds != null && (bounds.greatest() < least || bounds.least() > least + span - 1)) {
        return Batch.EMPTY;
      }
      MaskedBatch masked = input instanceof MaskedBatch some && some.isMostlyWhole() ? some : null;
      Batch tested = masked == null ? input : masked.whole();
      if (full
          && inRange
              .start(tested.size())
              .keepRange(tested, column, least, least + span - 1, true)) {
        return (masked == null ? inRange : masked.narrow(inRange)).apply(tested, kept);
      }
      Selection passing =
          selection.finish(select(tested, column, fewPass, selection.start(tested.size())));
      return kept.filter(tested, masked == null ? passing : masked.narrow(passing));
    }

    @Override
    public Batch output() {
      return output;
    }
  }
}
