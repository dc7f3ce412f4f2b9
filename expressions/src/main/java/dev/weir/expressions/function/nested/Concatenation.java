package dev.weir.expressions.function.nested;

import dev.weir.expressions.Call;
import dev.weir.expressions.kernel.CompileContext;
import dev.weir.expressions.kernel.Evaluator;
import dev.weir.types.DataType;
import dev.weir.vectors.Spans;
import dev.weir.vectors.Vector;
import dev.weir.vectors.Workspace;
import dev.weir.vectors.nested.ValueSizes;
import dev.weir.vectors.nested.VectorBuilder;
import java.util.List;

/** Joins arrays, or maps, end to end in each row. The result is null where any is. */
final class Concatenation {
  private final Workspace workspace;
  private final VectorBuilder joined;

  Concatenation(DataType type, Workspace workspace) {
    this.workspace = workspace;
    joined = new VectorBuilder(type, workspace);
  }

  static Evaluator compile(Call call, CompileContext context) {
    List<Evaluator> operands = call.arguments().stream().map(context::compile).toList();
    Concatenation concatenation = new Concatenation(call.type(), context.workspace());
    return input ->
        concatenation.of(
            operands.stream().map(operand -> operand.evaluate(input)).toArray(Vector[]::new));
  }

  Vector of(Vector... parts) {
    joined.clear();
    int rows = parts[0].size();
    long most = workspace.maxValueBytes();
    long bytes = 0;
    for (Vector part : parts) {
      bytes += ValueSizes.of(part, 0, rows, most);
    }
    workspace.reservation().spend(bytes);
    for (int row = 0; row < rows; row++) {
      if (anyNull(parts, row)) {
        joined.addNull();
        continue;
      }
      if (bytes > most) {
        checkSize(parts, row);
      }
      for (Vector part : parts) {
        long span = Spans.get(part.spans(), row);
        joined.addMembers(part.members(), Spans.start(span), Spans.length(span));
      }
      joined.endList();
    }
    return joined.finish();
  }

  private void checkSize(Vector[] parts, int row) {
    long bytes = 0;
    for (Vector part : parts) {
      workspace.cancellation().check();
      bytes += ValueSizes.of(part, row, 1, workspace.maxValueBytes());
      workspace.checkValueSize(bytes);
    }
  }

  static boolean anyNull(Vector[] parts, int row) {
    for (Vector part : parts) {
      if (part.isNull(row)) {
        return true;
      }
    }
    return false;
  }
}
