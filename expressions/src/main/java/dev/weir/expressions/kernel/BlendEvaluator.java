package dev.weir.expressions.kernel;

import dev.weir.expressions.Call;
import dev.weir.expressions.ColumnRef;
import dev.weir.expressions.Expression;
import dev.weir.expressions.Literal;
import dev.weir.memory.Raw;
import dev.weir.vectors.Batch;
import dev.weir.vectors.KernelTemplate;
import dev.weir.vectors.Vector;
import java.lang.invoke.MethodHandles;
import java.util.List;

/**
 * A CASE of a few cheap conditions whose branches are plain columns or constants. They cost little
 * to compute for every row, so each row just takes the first branch or the rest, with no selection.
 */
public final class BlendEvaluator implements Evaluator {
  private static final int MOST_CONDITIONS = 3;

  record Shape(int width) {}

  /** The loop for one width. A constant has a stride of 0. */
  interface Loop {
    void blend(long flags, long yes, long yesStride, long no, long noStride, int count, long into);
  }

  private static final KernelTemplate<Shape, Loop> TEMPLATE =
      new KernelTemplate<>(MethodHandles.lookup(), BlendKernel.class, Loop.class);

  private final Evaluator condition;
  private final Evaluator yes;
  private final Evaluator no;
  private final Vector result;
  private final Loop values;
  private final Loop flags = TEMPLATE.get(new Shape(1));

  /** A clear flag, and a set one. */
  private final long constantFlags;

  private BlendEvaluator(Call call, CompileContext context) {
    condition = context.compile(call.argument(0));
    yes = context.compile(call.argument(1));
    List<Expression> rest = call.arguments().subList(2, call.arguments().size());
    no =
        context.compile(
            rest.size() > 1
                ? call.withArguments(rest)
                : rest.isEmpty() ? new Literal(null, call.type()) : rest.getFirst());
    result = new Vector(call.type(), context.workspace());
    values = TEMPLATE.get(new Shape(result.width()));
    constantFlags = context.workspace().buffer().ensure(2);
    Raw.putShort(constantFlags, (short) 0x100);
  }

  /** Returns the best evaluator for a CASE. */
  public static Evaluator orBranches(Call call, CompileContext context) {
    List<Expression> parts = call.arguments();
    boolean plain = parts.size() <= 2 * MOST_CONDITIONS + 1 && !call.type().kind().isNested();
    for (int at = 1; plain && at < parts.size(); at++) {
      Expression part = parts.get(at);
      plain =
          (at % 2 == 0 && at + 1 < parts.size())
              ? ConnectiveEvaluator.isCheap(part)
              : part instanceof ColumnRef || part instanceof Literal;
    }
    return plain ? new BlendEvaluator(call, context) : new BranchEvaluator(call, context);
  }

  @Override
  public Vector evaluate(Batch input) {
    int count = input.size();
    long chosen = condition.evaluate(input).values();
    Vector first = yes.evaluate(input);
    Vector second = no.evaluate(input);
    values.blend(
        chosen,
        values(first),
        stride(first),
        values(second),
        stride(second),
        count,
        result.start(count));
    if (nulls(first) != constantFlags || nulls(second) != constantFlags) {
      flags.blend(
          chosen,
          nulls(first),
          nullStride(first),
          nulls(second),
          nullStride(second),
          count,
          result.startNulls());
      result.dropClearNulls();
    }
    return result;
  }

  private static boolean isConstant(Vector vector) {
    return vector.encoding() == Vector.Encoding.CONSTANT;
  }

  private static long values(Vector vector) {
    return isConstant(vector) ? vector.constantValue() : vector.values();
  }

  private static long stride(Vector vector) {
    return isConstant(vector) ? 0 : vector.width();
  }

  private long nulls(Vector vector) {
    return nullStride(vector) != 0
        ? vector.nulls()
        : constantFlags + (vector.isConstantNull() ? 1 : 0);
  }

  private static long nullStride(Vector vector) {
    return isConstant(vector) || vector.nulls() == 0 ? 0 : 1;
  }
}
