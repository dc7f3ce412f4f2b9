package dev.weir.expressions.kernel;

import dev.weir.expressions.Builtin;
import dev.weir.expressions.Call;
import dev.weir.expressions.Expression;
import dev.weir.expressions.time.Zone;
import dev.weir.vectors.Batch;
import dev.weir.vectors.Flags;
import dev.weir.vectors.Vector;
import dev.weir.vectors.Views;
import java.util.ArrayList;
import java.util.List;

/** Joins any number of strings or binary values, writing each byte once. */
public final class ConcatEvaluator implements Evaluator {
  private final Evaluator[] arguments;
  private final Vector[] inputs;
  private final long[] views;
  private final Vector result;
  private final Site site;

  public ConcatEvaluator(Call call, CompileContext context) {
    arguments =
        addParts(call, new ArrayList<>()).stream().map(context::compile).toArray(Evaluator[]::new);
    inputs = new Vector[arguments.length];
    views = new long[arguments.length];
    result = new Vector(call.type(), context.workspace());
    site = new Site(context.workspace(), result.heap(), Zone.UTC, null);
  }

  private static List<Expression> addParts(Call concat, List<Expression> parts) {
    for (Expression argument : concat.arguments()) {
      if (argument instanceof Call call && call.is(Builtin.CONCAT)) {
        addParts(call, parts);
      } else {
        parts.add(argument);
      }
    }
    return parts;
  }

  @Override
  public Vector evaluate(Batch input) {
    int rows = input.size();
    long out = result.start(rows);
    for (int at = 0; at < arguments.length; at++) {
      inputs[at] = arguments[at].evaluate(input);
      views[at] = inputs[at].values();
      if (inputs[at].nulls() != 0) {
        Flags.or(inputs[at].nulls(), result.startNulls(), rows);
      }
    }
    for (int row = 0; row < rows; row++) {
      if (result.isNull(row)) {
        result.setNull(row);
      } else {
        join((long) row * Views.BYTES, out);
      }
    }
    return result;
  }

  private void join(long offset, long out) {
    site.spend(views.length);
    long length = 0;
    for (long view : views) {
      length += Views.length(view + offset);
    }
    long to = site.startBytes(out + offset, length);
    for (long view : views) {
      to = Utf8.copy(Views.data(view + offset), Views.length(view + offset), to);
    }
    site.finishBytes(out + offset);
  }
}
