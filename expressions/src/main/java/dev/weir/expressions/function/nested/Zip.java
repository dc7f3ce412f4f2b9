package dev.weir.expressions.function.nested;

import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.expressions.Call;
import dev.weir.expressions.kernel.CompileContext;
import dev.weir.expressions.kernel.Evaluator;
import dev.weir.expressions.kernel.Picks;
import dev.weir.types.ArrayType;
import dev.weir.types.DataTypes;
import dev.weir.vectors.Batch;
import dev.weir.vectors.PickedBatch;
import dev.weir.vectors.Spans;
import dev.weir.vectors.Vector;
import dev.weir.vectors.Workspace;
import dev.weir.vectors.compose.OneColumn;
import dev.weir.vectors.compose.VectorList;
import dev.weir.vectors.nested.ValueSizes;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Pairs up the elements of arrays by their positions, as the fields of structs or as a map's keys
 * and values.
 */
final class Zip implements Evaluator {
  private final Workspace workspace;
  private final List<Evaluator> operands;
  private final List<Picks> picks;
  private final Vector spans;
  private final VectorList columns;
  private final @Nullable Vector structs;
  private final Vector result;

  Zip(Call call, CompileContext context) {
    workspace = context.workspace();
    operands = call.arguments().stream().map(context::compile).toList();
    picks = operands.stream().map(_ -> new Picks(workspace)).toList();
    spans = new Vector(DataTypes.LongType, workspace);
    columns = new VectorList(operands.size());
    structs =
        call.type() instanceof ArrayType array ? new Vector(array.elementType(), workspace) : null;
    result = new Vector(call.type(), workspace);
  }

  @Override
  public Vector evaluate(Batch input) {
    Vector[] arrays =
        operands.stream().map(operand -> operand.evaluate(input)).toArray(Vector[]::new);
    picks.forEach(Picks::clear);
    long out = spans.start(input.size());
    int count = 0;
    for (int row = 0; row < input.size(); row++) {
      if (Concatenation.anyNull(arrays, row)) {
        spans.setNull(row);
      } else {
        int length = align(arrays, row);
        Spans.put(out, row, Spans.of(count, length));
        count += length;
      }
    }
    for (int at = 0; at < arrays.length; at++) {
      columns.set(at, picks.get(at).of(arrays[at].members()).column(0));
    }
    if (structs != null) {
      structs.wrapStructs(columns, 0);
    }
    result.wrapLists(
        input.size(), out, spans.nulls(), structs == null ? columns : new OneColumn(structs));
    ValueSizes.account(result, workspace);
    return result;
  }

  /**
   * Picks a row's elements, with nulls after those of a shorter array, and returns how many each
   * has.
   */
  private int align(Vector[] arrays, int row) {
    int longest = 0;
    for (Vector array : arrays) {
      longest = Math.max(longest, Spans.length(Spans.get(array.spans(), row)));
    }
    workspace.checkValueSize(4L * longest * arrays.length);
    for (int at = 0; at < arrays.length; at++) {
      long span = Spans.get(arrays[at].spans(), row);
      if (structs == null && Spans.length(span) < longest) {
        throw new WeirException(
            ErrorCode.INVALID_ARGUMENT,
            "A map needs as many keys as values, but was given %d of one and %d of the other."
                .formatted(Spans.length(span), longest));
      }
      picks.get(at).addRange(Spans.start(span), Spans.length(span));
      picks.get(at).addRepeats(PickedBatch.NONE, longest - Spans.length(span));
    }
    return longest;
  }
}
