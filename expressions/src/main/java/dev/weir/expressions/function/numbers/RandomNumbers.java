package dev.weir.expressions.function.numbers;

import static dev.weir.expressions.Effect.VOLATILE;
import static dev.weir.expressions.Nulls.NEVER_NULL;
import static dev.weir.expressions.function.Definition.function;
import static java.util.Objects.requireNonNull;

import dev.weir.expressions.Call;
import dev.weir.expressions.Expression;
import dev.weir.expressions.Expressions;
import dev.weir.expressions.Literal;
import dev.weir.expressions.function.Arguments;
import dev.weir.expressions.function.Casts;
import dev.weir.expressions.function.Coercion;
import dev.weir.expressions.function.Definition;
import dev.weir.expressions.function.Signature;
import dev.weir.expressions.function.strings.Encodings;
import dev.weir.expressions.kernel.CompileContext;
import dev.weir.expressions.kernel.Evaluator;
import dev.weir.expressions.kernel.RowEvaluator;
import dev.weir.expressions.kernel.Site;
import dev.weir.memory.Raw;
import dev.weir.types.DataType;
import dev.weir.types.DecimalType;
import dev.weir.vectors.Batch;
import dev.weir.vectors.Vector;
import dev.weir.vectors.hash.SparkHash;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.Random;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.ToDoubleFunction;
import java.util.random.RandomGenerator;
import java.util.random.RandomGeneratorFactory;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Spark's random numbers: for a seed and a partition, the same sequence as Spark gives. */
public final class RandomNumbers {
  private RandomNumbers() {}

  public static List<Definition> functions() {
    return List.of(
        random("rand", Random::nextDouble),
        random("randn", Random::nextGaussian),
        Definition.alias("random", "rand"),
        Definition.rewrite("uniform", 2, 3, RandomNumbers::uniform),
        new Definition(
            function("randstr", NEVER_NULL, VOLATILE),
            1,
            2,
            RandomNumbers::randomText,
            (call, context) -> new RowEvaluator(call, new Letters(context), context)),
        new Definition(
            function("uuid", NEVER_NULL, VOLATILE),
            0,
            0,
            all -> all.call(Signature.STRING, Literal.of(all.seed(0))),
            (call, context) -> new RowEvaluator(call, new Uuids(call, context), context)));
  }

  /** Unlike random numbers, these differ from one run of a plan to the next. */
  private static final class Uuids implements RowEvaluator.Operation {
    private final CompileContext context;
    private final OptionalLong runSeed;
    private final long callSeed;
    private @Nullable RandomGenerator random;
    private long morsel;

    Uuids(Call call, CompileContext context) {
      this.context = context;
      runSeed = context.runSeed();
      callSeed = (Long) requireNonNull(((Literal) call.argument(0)).value());
    }

    @Override
    public boolean apply(Site site, long out, long[] unused) {
      if (runSeed.isEmpty()) {
        return uuid(ThreadLocalRandom.current(), site, out);
      }
      if (random == null || morsel != context.partition()) {
        morsel = context.partition();
        random =
            RandomGeneratorFactory.of("L64X128MixRandom")
                .create((runSeed.getAsLong() ^ callSeed) + morsel);
      }
      return uuid(random, site, out);
    }
  }

  /** Writes one of version 4. */
  private static boolean uuid(RandomGenerator random, Site site, long out) {
    long high = (random.nextLong() & ~0xF000L) | 0x4000;
    long low = random.nextLong() >>> 2 | Long.MIN_VALUE;
    long to = site.startBytes(out, 36);
    for (int at = 0; at < 16; at++, to += 2) {
      if (at >= 4 && at <= 10 && at % 2 == 0) {
        Raw.putByte(to++, (byte) '-');
      }
      Encodings.putHex(to, (byte) ((at < 8 ? high : low) >> (56 - 8 * (at % 8))), Encodings.LOWER);
    }
    return site.finishBytes(out);
  }

  /** As in Spark, the result has the type of the wider bound. */
  private static Expression uniform(Arguments all) {
    if (!Expressions.isConstant(all.get(0)) || !Expressions.isConstant(all.get(1))) {
      throw all.mismatch("needs constant bounds");
    }
    Expression least = all.as(0, Signature.DOUBLE);
    Expression span = all.apply("-", all.as(1, Signature.DOUBLE), least);
    DataType type =
        Stream.of(all.number(1).type(), all.number(0).type())
            .max(Comparator.comparingInt(RandomNumbers::breadth))
            .orElseThrow();
    return Casts.cast(
        all.apply("+", least, all.apply("*", span, all.apply("rand", Literal.of(all.seed(2))))),
        type);
  }

  private static int breadth(DataType type) {
    return type instanceof DecimalType decimal
        ? Long.BYTES + 1 + Coercion.wholeDigits(decimal)
        : Coercion.width(type) * (type.kind().isFloating() ? Long.SIZE : 1);
  }

  private static Expression randomText(Arguments all) {
    if (!(all.as(0, Signature.INT) instanceof Literal(var given, DataType _))
        || (given instanceof Integer length && length < 0)) {
      throw all.mismatch("needs a constant length of 0 or more");
    }
    return all.call(
        Signature.STRING,
        Literal.of(Objects.requireNonNullElse(given, 0)),
        Literal.of(all.seed(1)));
  }

  /** Takes a length and a seed. */
  private static final class Letters implements RowEvaluator.Operation {
    private static final String POOL =
        "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
    private final CompileContext context;
    private @Nullable Random random;
    private long partition;

    Letters(CompileContext context) {
      this.context = context;
    }

    @Override
    public boolean apply(Site site, long out, long[] values) {
      if (random == null || partition != context.partition()) {
        partition = context.partition();
        random = new XorShift(Raw.getLong(values[1]) + partition);
      }
      int length = Raw.getInt(values[0]);
      long to = site.startBytes(out, length);
      for (int at = 0; at < length; at++) {
        int draw = random.nextInt();
        Raw.putByte(to + at, (byte) POOL.charAt(Math.abs(draw % POOL.length())));
      }
      return site.finishBytes(out);
    }
  }

  private static Definition random(String name, ToDoubleFunction<Random> draw) {
    return new Definition(
        function(name, NEVER_NULL, VOLATILE),
        0,
        1,
        all -> all.call(Signature.DOUBLE, Literal.of(all.seed(0))),
        (call, context) ->
            new Draws(draw, (Long) requireNonNull(((Literal) call.argument(0)).value()), context));
  }

  private static final class Draws implements Evaluator {
    private final ToDoubleFunction<Random> draw;
    private final long seed;
    private final CompileContext context;
    private final Vector result;
    private @Nullable Random random;
    private long partition;

    Draws(ToDoubleFunction<Random> draw, long seed, CompileContext context) {
      this.draw = draw;
      this.seed = seed + context.salt();
      this.context = context;
      result = new Vector(Signature.DOUBLE, context.workspace());
    }

    @Override
    public Vector evaluate(Batch input) {
      if (random == null || partition != context.partition()) {
        partition = context.partition();
        random = new XorShift(seed + partition);
      }
      long out = result.start(input.size());
      for (int row = 0, size = input.size(); row < size; row++) {
        Raw.putDouble(out + 8L * row, draw.applyAsDouble(random));
      }
      return result;
    }
  }

  /** Marsaglia's generator, started from two Murmur3 hashes of the seed's big-endian bytes. */
  private static final class XorShift extends Random {
    private static final int HASH_SEED = 0x3C074A61;

    private long state;

    XorShift(long seed) {
      int low = SparkHash.hashLong(Long.reverseBytes(seed), HASH_SEED);
      state =
          (long) SparkHash.hashLong(Long.reverseBytes(seed), low) << 32
              | Integer.toUnsignedLong(low);
    }

    @Override
    protected int next(int bits) {
      state ^= state << 21;
      state ^= state >>> 35;
      state ^= state << 4;
      return (int) (state & ((1L << bits) - 1));
    }
  }
}
