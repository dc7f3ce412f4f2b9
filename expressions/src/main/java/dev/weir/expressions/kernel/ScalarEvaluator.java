package dev.weir.expressions.kernel;

import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.expressions.Builtin;
import dev.weir.expressions.Call;
import dev.weir.expressions.Nulls;
import dev.weir.expressions.SqlText;
import dev.weir.types.DataType;
import dev.weir.vectors.Batch;
import dev.weir.vectors.Flags;
import dev.weir.vectors.Storage;
import dev.weir.vectors.Vector;
import dev.weir.vectors.Vector.Encoding;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Runs a {@link Scalar} over a batch: null if any argument is, and once if all are constants. */
public final class ScalarEvaluator implements Evaluator {
  private static final int MOST_ARGUMENTS = 3;

  private final Call call;
  private final Scalar operation;
  private final Evaluator[] arguments;
  private final Vector[] inputs;
  private final Vector result;
  final Site site;
  private final long[] addresses = new long[MOST_ARGUMENTS];
  private final int[] strides = new int[MOST_ARGUMENTS];

  /** By the set of arguments that are not constants. */
  private final @Nullable ScalarLoop[] loops = new ScalarLoop[1 << MOST_ARGUMENTS];

  public ScalarEvaluator(Call call, Scalar operation, CompileContext context) {
    this(call, operation, context, null);
  }

  /** Makes an evaluator whose operation finds something prepared in {@link Site#attachment}. */
  public ScalarEvaluator(
      Call call, Scalar operation, CompileContext context, @Nullable Object attachment) {
    this.call = call;
    this.operation = operation;
    arguments = new Evaluator[call.arguments().size()];
    for (int at = 0; at < arguments.length; at++) {
      arguments[at] = context.compile(call.argument(at));
    }
    inputs = new Vector[arguments.length];
    result = new Vector(call.type(), context.workspace());
    site = new Site(context.workspace(), result.heap(), call.zone(), attachment);
  }

  @Override
  public Vector evaluate(Batch input) {
    int rows = input.size();
    for (int at = 0; at < arguments.length; at++) {
      inputs[at] = arguments[at].evaluate(input);
      if (inputs[at].isConstantNull() || inputs[at].type().kind() == DataType.Kind.VOID) {
        result.setConstantNull(rows);
        return result;
      }
    }
    // Addresses are taken only now: a later argument may have flattened an earlier one's vector.
    int varying = 0;
    for (int at = 0; at < inputs.length; at++) {
      boolean constant = inputs[at].encoding() == Encoding.CONSTANT;
      addresses[at] = constant ? inputs[at].constantValue() : inputs[at].values();
      strides[at] = constant ? 0 : inputs[at].width();
      varying |= constant ? 0 : 1 << at;
    }
    if (varying == 0) {
      if (!applyTo(0, result.startConstant(rows))) {
        raiseUnlessNull(0);
        result.setConstantNull(rows);
      }
      site.endBatch();
      return result;
    }
    long out = result.start(rows);
    for (int at = 0; at < inputs.length; at++) {
      if (strides[at] != 0 && inputs[at].nulls() != 0) {
        Flags.or(inputs[at].nulls(), result.startNulls(), rows);
      }
    }
    long nulls = result.nulls();
    ScalarLoop loop = loop(varying);
    for (int row = 0; (row = loop.run(site, out, addresses, nulls, row, rows)) < rows; row++) {
      if (!(operation instanceof Scalar.WithFallback && applyTo(row, out))) {
        raiseUnlessNull(row);
        result.setNull(row);
      }
    }
    site.endBatch();
    return result;
  }

  /** Computes one row without a loop. */
  private boolean applyTo(long row, long out) {
    return operation.apply(
        site,
        out + row * result.width(),
        addresses[0] + row * strides[0],
        addresses[1] + row * strides[1],
        addresses[2] + row * strides[2]);
  }

  private ScalarLoop loop(int varying) {
    ScalarLoop loop = loops[varying];
    if (loop == null) {
      int views = 0;
      for (int at = 0; at < inputs.length; at++) {
        views |= Storage.of(inputs[at].type()) == Storage.VIEW ? 1 << at : 0;
      }
      loop =
          ScalarLoop.TEMPLATE.get(
              new ScalarLoop.Shape(
                  operation instanceof Scalar.WithFallback tiers ? tiers.quick() : operation,
                  result.width(),
                  strides[0],
                  strides[1],
                  strides[2],
                  views));
      loops[varying] = loop;
    }
    return loop;
  }

  private void raiseUnlessNull(int row) {
    ErrorCode code = site.takeFailure();
    if (code == null || call.nulls() == Nulls.NULL_ON_ERROR) {
      return;
    }
    StringJoiner values = new StringJoiner(" and ");
    for (int at = 0; at < inputs.length; at++) {
      DataType type = inputs[at].type();
      long address = addresses[at] + (long) row * strides[at];
      values.add(call.zone().bind(() -> SqlText.brief(type, address)));
    }
    String where = SqlText.quote(call);
    String advice = call.isCast() ? " Use try_cast to get null instead." : "";
    if (call.is(Builtin.LIKE) && code == ErrorCode.INVALID_ARGUMENT) {
      advice = " A pattern's escape must be followed by %, _ or another escape.";
    }
    String problem =
        switch (code) {
          case ARITHMETIC_OVERFLOW -> where + " overflows " + call.type() + " for " + values;
          case DIVIDE_BY_ZERO -> where + " divides by zero for " + values;
          case INVALID_CAST -> values + " is not a valid " + call.type() + ", in " + where;
          default -> where + " cannot take " + values;
        };
    throw new WeirException(code, problem + "." + advice);
  }
}
