package dev.weir.expressions.function.logic;

import dev.weir.expressions.Builtin;
import dev.weir.expressions.Call;
import dev.weir.expressions.Expression;
import dev.weir.expressions.Expressions;
import dev.weir.expressions.Literal;
import dev.weir.expressions.function.Arguments;
import dev.weir.expressions.function.Coercion;
import dev.weir.expressions.function.Comparisons;
import dev.weir.expressions.function.Definition;
import dev.weir.expressions.function.NestedKeys;
import dev.weir.expressions.function.Numbers;
import dev.weir.expressions.kernel.CompileContext;
import dev.weir.expressions.kernel.Evaluator;
import dev.weir.expressions.kernel.Operands;
import dev.weir.expressions.kernel.Scalar;
import dev.weir.expressions.kernel.ScalarEvaluator;
import dev.weir.expressions.kernel.Site;
import dev.weir.expressions.kernel.XxHash64;
import dev.weir.memory.Raw;
import dev.weir.types.DataTypes;
import dev.weir.vectors.Batch;
import dev.weir.vectors.Storage;
import dev.weir.vectors.Values;
import dev.weir.vectors.Vector;
import dev.weir.vectors.Views;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** {@code IN}: a hash lookup among the constants of its list, and equality with the rest. */
public final class Membership {
  /** Constants can be chosen to collide, and then each is compared with all before it. */
  static final int CONSTANTS_BETWEEN_CHECKS = 256;

  static final long SPREAD = 0x9E3779B97F4A7C15L;

  private Membership() {}

  public static List<Definition> functions() {
    return List.of(
        new Definition(Builtin.IN, 1, Definition.ANY, Membership::resolve, Membership::compile)
            .comparing());
  }

  private static Expression resolve(Arguments arguments) {
    List<Expression> all = NestedKeys.of(arguments.unifyByPosition(arguments.all()));
    Expression value = all.getFirst();
    List<Expression> lookup = new ArrayList<>(List.of(value));
    List<Expression> tests = new ArrayList<>();
    boolean hasNull = false;
    for (Expression candidate : all.subList(1, all.size())) {
      if (candidate instanceof Literal literal && literal.value() == null) {
        hasNull = true;
      } else if (Expressions.isConstant(candidate) && !candidate.nullable()) {
        lookup.add(candidate);
      } else {
        tests.add(arguments.apply("=", value, candidate));
      }
    }
    arguments.repeated(0, tests.size() + 1);
    if (lookup.size() > 1) {
      tests.addFirst(
          Call.of(lookup.size() == 2 ? Builtin.EQUAL : Builtin.IN, lookup, DataTypes.BooleanType));
    }
    if (hasNull) {
      tests.add(new Literal(null, DataTypes.BooleanType));
    }
    return Expressions.or(tests);
  }

  private static Evaluator compile(Call call, CompileContext context) {
    List<Expression> all = call.arguments();
    IntegerSet integers = IntegerSet.of(all.subList(1, all.size()));
    if (integers != null) {
      return new ScalarEvaluator(
          call.withArguments(all.subList(0, 1)),
          new Listed(Coercion.width(all.getFirst().type())),
          context,
          integers);
    }
    IntegerBits bits = IntegerBits.of(all.subList(1, all.size()));
    if (bits != null) {
      return new ScalarEvaluator(
          call.withArguments(all.subList(0, 1)),
          new Marked(Coercion.width(all.getFirst().type())),
          context,
          bits);
    }
    if (TupleLookup.suits(call)) {
      return new TupleLookup(call, context);
    }
    return lookUp(call, false, context);
  }

  /**
   * Gives the first place, from 1, that a value has among the constants that follow it, or 0. Under
   * a null it is 0 too.
   */
  static Evaluator positions(List<Expression> arguments, CompileContext context) {
    return lookUp(Call.of(Builtin.IN, arguments, DataTypes.IntegerType), true, context);
  }

  private static Evaluator lookUp(Call call, boolean givesPosition, CompileContext context) {
    List<Expression> all = call.arguments();
    ValueSet set = new ValueSet(all.subList(1, all.size()), context);
    Evaluator lookup =
        new ScalarEvaluator(
            call.withArguments(all.subList(0, 1)),
            new Lookup(set.storage, givesPosition),
            context,
            set);
    return input -> {
      set.fillOnce(input);
      return lookup.evaluate(input);
    };
  }

  /** Returns the values of some constants, or null unless they are all integers. */
  private static long @Nullable [] integers(List<Expression> constants) {
    return constants.stream()
            .allMatch(
                constant -> constant instanceof Literal && constant.type().kind().isIntegral())
        ? constants.stream()
            .mapToLong(constant ->
                ((Number) Objects.requireNonNull(((Literal) constant).value())).longValue())
            .toArray()
        : null;
  }

  /**
   * Integers that lie close together, as a bit for each from the least on. The last bit is clear,
   * and stands for all others.
   */
  private static final class IntegerBits {
    /** The bits then take less heap than the constants do. */
    private static final long MOST_BITS_EACH = 256;

    final long least;
    final long[] words;

    private IntegerBits(long least, long span) {
      this.least = least;
      words = new long[(int) ((span + 1) / Long.SIZE + 1)];
    }

    static @Nullable IntegerBits of(List<Expression> constants) {
      long[] values = integers(constants);
      if (values == null) {
        return null;
      }
      LongSummaryStatistics range = LongStream.of(values).summaryStatistics();
      long span = range.getMax() - range.getMin();
      if (span < 0 || span > MOST_BITS_EACH * values.length) {
        return null;
      }
      IntegerBits bits = new IntegerBits(range.getMin(), span);
      for (long value : values) {
        long bit = value - bits.least;
        bits.words[(int) (bit >>> 6)] |= 1L << bit;
      }
      return bits;
    }
  }

  private record Marked(int width) implements Scalar {
    @Override
    public boolean apply(Site site, long out, long first, long second, long third) {
      IntegerBits bits = site.attachment(IntegerBits.class);
      long last = (long) bits.words.length * Long.SIZE - 1;
      long distance = Raw.get(first, width) - bits.least;
      long outside = (distance | (last - distance)) >> 63;
      long bit = (distance & ~outside) | (last & outside);
      Raw.putByte(out, (byte) (bits.words[(int) (bit >>> 6)] >>> bit & 1));
      return true;
    }
  }

  /** A few integers, each in a slot of its own, so that a test is one look with no branch. */
  private static final class IntegerSet {
    private static final int MOST_VALUES = 128;
    private static final int TRIES = 64;

    /** A slot that no value hashes to holds one of the others. */
    final long[] slots;

    final int shift;
    long multiplier;

    private IntegerSet(int count) {
      slots = new long[Math.max(16, Integer.highestOneBit(count * count))];
      shift = Long.numberOfLeadingZeros(slots.length - 1L);
    }

    /** Returns null if the constants are not such, or no multiplier was found that parts them. */
    static @Nullable IntegerSet of(List<Expression> constants) {
      long[] values = constants.size() > MOST_VALUES ? null : integers(constants);
      if (values == null) {
        return null;
      }
      IntegerSet set = new IntegerSet(values.length);
      SplittableRandom random = new SplittableRandom(0);
      for (int attempt = 0; attempt < TRIES; attempt++) {
        set.multiplier = random.nextLong() | 1;
        Arrays.fill(set.slots, values[0]);
        LongStream.of(values).forEach(value -> set.slots[set.slot(value)] = value);
        if (LongStream.of(values).allMatch(value -> set.slots[set.slot(value)] == value)) {
          return set;
        }
      }
      return null;
    }

    int slot(long value) {
      return (int) ((value * multiplier) >>> shift);
    }
  }

  private record Listed(int width) implements Scalar {
    @Override
    public boolean apply(Site site, long out, long first, long second, long third) {
      IntegerSet set = site.attachment(IntegerSet.class);
      long value = Raw.get(first, width);
      long difference = set.slots[set.slot(value)] ^ value;
      Raw.putByte(out, (byte) (~(difference | -difference) >>> 63));
      return true;
    }
  }

  private record Lookup(Storage storage, boolean givesPosition) implements Scalar {
    @Override
    public boolean apply(Site site, long out, long first, long second, long third) {
      int position = Raw.getInt(site.attachment(ValueSet.class).find(storage, first));
      return givesPosition
          ? Numbers.putExact(out, 4, position)
          : Numbers.putFlag(out, position != 0);
    }
  }

  /** Open addressing over a vector of the constants. A slot is 0, or a position plus one. */
  private static final class ValueSet {

    private final List<Expression> constants;
    private final CompileContext context;
    private final Storage storage;
    private final int bits;
    private long values;
    private long slots;

    ValueSet(List<Expression> constants, CompileContext context) {
      this.constants = constants;
      this.context = context;
      storage = Storage.of(constants.getFirst().type());
      bits = slotBits(constants.size());
    }

    /** Waits for a row, since a constant that fails must not do so before one reaches it. */
    void fillOnce(Batch input) {
      if (slots != 0) {
        return;
      }
      Vector vector = new Vector(constants.getFirst().type(), context.workspace());
      values = vector.start(constants.size());
      try (Operands operands = new Operands(constants, context)) {
        for (int at = 0; at < constants.size(); at++) {
          if (constants.get(at) instanceof Literal literal) {
            Values.set(vector, at, literal.value());
          } else {
            Operands.copyFirst(operands.evaluate(at, input), vector, at);
          }
        }
      }
      slots = context.workspace().buffer().ensure(4L << bits);
      Raw.zero(slots, 4L << bits);
      for (int at = 0; at < constants.size(); at++) {
        if (at % CONSTANTS_BETWEEN_CHECKS == CONSTANTS_BETWEEN_CHECKS - 1) {
          context.workspace().cancellation().check();
        }
        long slot = find(storage, values + (long) at * storage.width());
        if (Raw.getInt(slot) == 0) {
          Raw.putInt(slot, at + 1);
        }
      }
    }

    /** Returns the address of the slot that holds a value, or of the empty one where it belongs. */
    long find(Storage known, long value) {
      for (long slot = (hash(known, value) * SPREAD) >>> (64 - bits); ; slot++) {
        long address = slots + 4 * (slot & ((1L << bits) - 1));
        long entry = Raw.getInt(address);
        if (entry == 0
            || Comparisons.equal(known, value, values + (entry - 1) * known.width()) != 0) {
          return address;
        }
      }
    }
  }

  /**
   * Returns a word that equal values share, and whose product with {@link #SPREAD} has good high
   * bits.
   */
  static long hash(Storage storage, long value) {
    if (storage == Storage.VIEW && Views.length(value) > Views.INLINE) {
      return XxHash64.hash(Views.data(value), Views.length(value), 0);
    }
    long word =
        storage == Storage.VIEW || storage == Storage.INT128
            ? Raw.getLong(value) * SPREAD + Raw.getLong(value + 8)
            : Comparisons.key(storage, value);
    return word ^ word >>> 32;
  }

  /** Returns the logarithm of the slots that leave a table of some constants mostly empty. */
  static int slotBits(int constants) {
    return Math.max(8, 34 - Integer.numberOfLeadingZeros(constants));
  }
}
