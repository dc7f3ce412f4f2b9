package dev.weir.expressions.kernel;

import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.expressions.Call;
import dev.weir.expressions.ColumnRef;
import dev.weir.expressions.Expression;
import dev.weir.expressions.Expressions;
import dev.weir.expressions.Nulls;
import dev.weir.expressions.SqlText;
import dev.weir.memory.Raw;
import dev.weir.types.DataType;
import dev.weir.types.DataTypes;
import dev.weir.types.MapType;
import dev.weir.types.StructType;
import dev.weir.vectors.Batch;
import dev.weir.vectors.Flags;
import dev.weir.vectors.Spans;
import dev.weir.vectors.Vector;
import dev.weir.vectors.Workspace;
import dev.weir.vectors.compose.VectorList;
import java.util.List;

/**
 * Makes nested values of others of the same shape, by an expression for each of the result's
 * members.
 */
public final class MemberWise implements Evaluator {
  private final Call call;
  private final Evaluator operand;
  private final List<Evaluator> members;
  private final boolean harmless;
  private final VectorList made;
  private final List<Vector> none;
  private final Picks used;
  private final Vector packed;
  private final Vector result;

  /**
   * Takes expressions that read the members of the call's first argument as columns, and keep their
   * nulls.
   */
  public MemberWise(Call call, List<Expression> expressions, CompileContext context) {
    this.call = call;
    Workspace workspace = context.workspace();
    operand = context.compile(call.argument(0));
    members = expressions.stream().map(context::compile).toList();
    harmless = expressions.stream().allMatch(Expressions::isHarmless);
    made = new VectorList(members.size());
    none = expressions.stream().map(member -> new Vector(member.type(), workspace)).toList();
    used = new Picks(workspace);
    packed = new Vector(DataTypes.LongType, workspace);
    result = new Vector(call.type(), workspace);
  }

  /** Returns a member of a nested type as such an expression reads it. */
  public static ColumnRef member(DataType whole, int position) {
    String name =
        switch (whole) {
          case StructType struct -> struct.field(position).name();
          case MapType _ -> position == 0 ? "key" : "value";
          default -> "element";
        };
    return new ColumnRef(position, name, whole.memberTypes().get(position), true);
  }

  @Override
  public Vector evaluate(Batch input) {
    Vector values = operand.evaluate(input);
    Batch own = values.members();
    if (call.type() instanceof StructType) {
      result.wrapStructs(convert(own), values.nulls());
      return result;
    }
    int rows = input.size();
    long spans = packed.start(rows);
    Raw.copy(values.spans(), spans, (long) rows * Spans.BYTES);
    if (values.nulls() != 0) {
      Raw.copy(values.nulls(), packed.startNulls(), rows);
    }
    // Members that no row has must raise no error, and take little time.
    Batch converted =
        convert(
            harmless && own.size() <= 2 * Spans.total(spans, rows) ? own : pack(own, spans, rows));
    if (call.type() instanceof MapType && converted.column(0).nulls() != 0) {
      refuseNullKeys(converted.column(0), rows);
    }
    result.wrapLists(rows, spans, packed.nulls(), converted);
    return result;
  }

  private Batch pack(Batch own, long spans, int rows) {
    used.clear();
    long last = 0;
    for (int row = 0; row < rows; row++) {
      long span = Spans.get(spans, row);
      if (span != last) {
        used.addRange(Spans.start(span), Spans.length(span));
      }
      last = span;
      Spans.put(spans, row, Spans.of(used.size() - Spans.length(span), Spans.length(span)));
    }
    return used.of(own);
  }

  private Batch convert(Batch own) {
    for (int at = 0; at < members.size(); at++) {
      if (own.size() == 0) {
        none.get(at).start(0);
      }
      made.set(at, own.size() == 0 ? none.get(at) : members.get(at).evaluate(own));
    }
    return made.resize(own.size());
  }

  private void refuseNullKeys(Vector keys, int rows) {
    for (int row = 0; row < rows; row++) {
      long span = Spans.get(packed.values(), row);
      if (Flags.any(keys.nulls() + Spans.start(span), Spans.length(span))) {
        if (call.nulls() != Nulls.NULL_ON_ERROR) {
          throw new WeirException(
              ErrorCode.INVALID_CAST, SqlText.quote(call) + " makes a map's key null.");
        }
        packed.setNull(row);
      }
    }
  }
}
