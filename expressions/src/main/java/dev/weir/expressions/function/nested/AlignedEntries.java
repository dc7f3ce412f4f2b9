package dev.weir.expressions.function.nested;

import dev.weir.expressions.Call;
import dev.weir.expressions.function.NestedKeys;
import dev.weir.expressions.kernel.CompileContext;
import dev.weir.expressions.kernel.Evaluator;
import dev.weir.expressions.kernel.Picks;
import dev.weir.memory.Buffer;
import dev.weir.memory.Raw;
import dev.weir.types.ArrayType;
import dev.weir.types.DataType;
import dev.weir.vectors.Batch;
import dev.weir.vectors.PickedBatch;
import dev.weir.vectors.Spans;
import dev.weir.vectors.Vector;
import dev.weir.vectors.Workspace;
import dev.weir.vectors.compose.OneColumn;
import dev.weir.vectors.compose.VectorList;
import dev.weir.vectors.nested.ValueSizes;
import java.util.List;

/**
 * Evaluates {@link Maps#ALIGNED}. The first map's keys come first, and a value that a map lacks is
 * null.
 */
final class AlignedEntries implements Evaluator {
  private final Workspace workspace;
  private final List<Evaluator> maps;
  private final List<Vector> ownKeys;
  private final List<Picks> values;
  private final Concatenation concatenation;
  private final Elements keys;
  private final Buffer spans;
  private final VectorList fields = new VectorList(3);
  private final Vector entries;
  private final Vector result;

  AlignedEntries(Call call, CompileContext context) {
    workspace = context.workspace();
    DataType keyArrays = new ArrayType(NestedTypes.first(call.argument(0)));
    maps = call.arguments().stream().map(context::compile).toList();
    ownKeys = List.of(new Vector(keyArrays, workspace), new Vector(keyArrays, workspace));
    values = List.of(new Picks(workspace), new Picks(workspace));
    concatenation = new Concatenation(keyArrays, workspace);
    keys = new Elements(keyArrays, NestedKeys::of, context);
    spans = workspace.buffer();
    entries = new Vector(NestedTypes.first(call), workspace);
    result = new Vector(call.type(), workspace);
  }

  @Override
  public Vector evaluate(Batch input) {
    int rows = input.size();
    List<Vector> sides = maps.stream().map(map -> map.evaluate(input)).toList();
    for (int side = 0; side < 2; side++) {
      Vector map = sides.get(side);
      ownKeys
          .get(side)
          .wrapLists(rows, map.spans(), map.nulls(), new OneColumn(map.members().column(0)));
      values.get(side).clear();
    }
    Vector both = concatenation.of(ownKeys.getFirst(), ownKeys.getLast());
    keys.open(both.members());
    long out = spans.ensure((long) rows * Spans.BYTES);
    for (int row = 0; row < rows; row++) {
      int first = keys.picks.size();
      align(
          Spans.get(both.spans(), row),
          Spans.get(sides.getFirst().spans(), row),
          Spans.get(sides.getLast().spans(), row));
      keys.finish(first, out + (long) row * Spans.BYTES);
    }
    fields.set(0, keys.picks.of(both.members()).column(0));
    for (int side = 0; side < 2; side++) {
      fields.set(1 + side, values.get(side).of(sides.get(side).members()).column(1));
    }
    entries.wrapStructs(fields, 0);
    result.wrapLists(rows, out, both.nulls(), new OneColumn(entries));
    ValueSizes.account(result, workspace);
    return result;
  }

  private void align(long both, long left, long right) {
    long firsts = keys.firsts(both);
    for (int at = 0; at < Spans.length(both); at++) {
      int first = Raw.getInt(firsts + 4L * at);
      boolean isLeft = at < Spans.length(left);
      if (first == at) {
        // From now on it says where its entry is.
        Raw.putInt(firsts + 4L * at, keys.picks.size());
        keys.picks.add(Spans.start(both) + at);
        values.getFirst().add(isLeft ? Spans.start(left) + at : PickedBatch.NONE);
        values.getLast().add(PickedBatch.NONE);
      }
      long other = values.getLast().address(Raw.getInt(firsts + 4L * first));
      if (!isLeft && Raw.getInt(other) == PickedBatch.NONE) {
        Raw.putInt(other, Spans.start(right) + at - Spans.length(left));
      }
    }
  }
}
