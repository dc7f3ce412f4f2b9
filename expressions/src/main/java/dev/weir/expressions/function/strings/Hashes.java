package dev.weir.expressions.function.strings;

import static dev.weir.expressions.Effect.PURE;
import static dev.weir.expressions.Effect.VOLATILE;
import static dev.weir.expressions.Nulls.NEVER_NULL;
import static dev.weir.expressions.function.Definition.function;

import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.expressions.Call;
import dev.weir.expressions.Expression;
import dev.weir.expressions.function.Arguments;
import dev.weir.expressions.function.Definition;
import dev.weir.expressions.kernel.CompileContext;
import dev.weir.expressions.kernel.Evaluator;
import dev.weir.expressions.kernel.Operands;
import dev.weir.expressions.kernel.XxHash64;
import dev.weir.memory.Buffer;
import dev.weir.memory.Raw;
import dev.weir.types.DataType;
import dev.weir.types.DataTypes;
import dev.weir.vectors.ValueMover;
import dev.weir.vectors.Vector;
import dev.weir.vectors.Views;
import dev.weir.vectors.hash.SparkHash;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ObjLongConsumer;

/** Spark's hash functions, and the partition that its hash chose. */
public final class Hashes {
  private Hashes() {}

  public static List<Definition> functions() {
    return List.of(
        hash("hash", DataTypes.IntegerType),
        hash("xxhash64", DataTypes.LongType),
        new Definition(
            function("spark_partition_id", NEVER_NULL, VOLATILE),
            0,
            0,
            arguments -> arguments.call(DataTypes.IntegerType),
            Hashes::partition));
  }

  private static Definition hash(String name, DataType type) {
    return new Definition(
            function(name, NEVER_NULL, PURE),
            1,
            Definition.ANY,
            arguments -> resolve(arguments, type),
            Hashes::compile)
        .comparing();
  }

  private static Expression resolve(Arguments arguments, DataType type) {
    if (arguments.all().stream()
        .anyMatch(value -> value.type().holds(DataType.Kind.CALENDAR_INTERVAL))) {
      throw new WeirException(
          ErrorCode.UNSUPPORTED,
          "`"
              + arguments.function()
              + "` of an interval of both months and days is not supported.");
    }
    return arguments.call(type, arguments.all());
  }

  private static Evaluator compile(Call call, CompileContext context) {
    Operands operands = new Operands(call.arguments(), context);
    Vector result = new Vector(call.type(), context.workspace());
    Buffer scratch = context.workspace().buffer();
    ObjLongConsumer<Vector> mix =
        call.type().equals(DataTypes.IntegerType)
            ? SparkHash::update
            : (values, hashes) -> XxHash64.update(values, hashes, scratch.ensure(16));
    // Long values are hashed one at a time, each in a vector of its type.
    Map<DataType, Vector> singles = new HashMap<>();
    return input -> {
      long hashes = result.start(input.size());
      Raw.putLong(scratch.ensure(16), SparkHash.SEED);
      ValueMover.of(result.width())
          .copy(scratch.address(), 0, hashes, result.width(), input.size());
      try (operands) {
        for (int at = 0; at < operands.size(); at++) {
          Vector operand = operands.evaluate(at, input);
          if (!Operands.isLong(operand)) {
            mix.accept(operand, hashes);
            continue;
          }
          Vector single =
              singles.computeIfAbsent(
                  operand.type(), type -> new Vector(type, context.workspace()));
          for (int row = 0; row < input.size(); row++) {
            context.workspace().cancellation().check();
            if (!operand.isNull(row)) {
              Raw.copy(operand.values() + (long) row * Views.BYTES, single.start(1), Views.BYTES);
              mix.accept(single, hashes + (long) row * result.width());
            }
          }
        }
      }
      return result;
    };
  }

  private static Evaluator partition(Call call, CompileContext context) {
    Vector result = new Vector(call.type(), context.workspace());
    return input -> {
      Raw.putInt(result.startConstant(input.size()), (int) context.visiblePartition());
      return result;
    };
  }
}
