package dev.weir.expressions.function.logic;

import dev.weir.expressions.Builtin;
import dev.weir.expressions.Call;
import dev.weir.expressions.Expression;
import dev.weir.expressions.Literal;
import dev.weir.expressions.function.Comparisons;
import dev.weir.expressions.function.Numbers;
import dev.weir.expressions.kernel.CompileContext;
import dev.weir.expressions.kernel.Evaluator;
import dev.weir.memory.Buffer;
import dev.weir.memory.Raw;
import dev.weir.types.DataType;
import dev.weir.vectors.Batch;
import dev.weir.vectors.NestedValue;
import dev.weir.vectors.Storage;
import dev.weir.vectors.Values;
import dev.weir.vectors.Vector;
import dev.weir.vectors.Views;
import dev.weir.vectors.Workspace;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * {@code struct(a, b) IN (constants)}, which hashes and compares the fields, and so need not make
 * the struct.
 */
final class TupleLookup implements Evaluator {
  private final List<Expression> constants;
  private final Workspace workspace;
  private final Evaluator[] operands;
  private final Storage[] storages;
  private final Vector[] inputs;

  /** Each field of the constants. */
  private final Vector[] fields;

  private final Buffer hashes;
  private final Vector result;
  private final int bits;

  /**
   * Open addressing. A slot is 0, or has the low half of a hash above a constant's position plus
   * one.
   */
  private long slots;

  static boolean suits(Call in) {
    return in.argument(0) instanceof Call struct
        && struct.is(Builtin.STRUCT)
        && struct.arguments().stream().noneMatch(field -> field.type().kind() == DataType.Kind.VOID)
        && in.arguments().stream().skip(1).allMatch(Literal.class::isInstance);
  }

  TupleLookup(Call in, CompileContext context) {
    List<Expression> values = ((Call) in.argument(0)).arguments();
    constants = in.arguments().subList(1, in.arguments().size());
    workspace = context.workspace();
    operands = values.stream().map(context::compile).toArray(Evaluator[]::new);
    storages = values.stream().map(value -> Storage.of(value.type())).toArray(Storage[]::new);
    fields =
        values.stream().map(value -> new Vector(value.type(), workspace)).toArray(Vector[]::new);
    inputs = new Vector[operands.length];
    hashes = workspace.buffer();
    result = new Vector(in.type(), workspace);
    bits = Membership.slotBits(constants.size());
  }

  @Override
  public Vector evaluate(Batch input) {
    if (slots == 0) {
      fill();
    }
    for (int at = 0; at < operands.length; at++) {
      inputs[at] = operands[at].evaluate(input);
    }
    int rows = input.size();
    long hashed = hash(inputs, rows);
    long out = result.start(rows);
    for (int row = 0; row < rows; row++) {
      Numbers.putFlag(
          out + row, Raw.getLong(find(slots, Raw.getLong(hashed + 8L * row), inputs, row)) != 0);
    }
    return result;
  }

  private void fill() {
    int count = constants.size();
    for (Vector field : fields) {
      field.start(count);
    }
    for (int row = 0; row < count; row++) {
      List<@Nullable Object> members =
          ((NestedValue) Objects.requireNonNull(((Literal) constants.get(row)).value())).members();
      for (int at = 0; at < fields.length; at++) {
        Values.set(fields[at], row, members.get(at));
      }
    }
    long hashed = hash(fields, count);
    long table = workspace.buffer().ensure(8L << bits);
    Raw.zero(table, 8L << bits);
    for (int row = 0; row < count; row++) {
      if (row % Membership.CONSTANTS_BETWEEN_CHECKS == 0) {
        workspace.cancellation().check();
      }
      long hash = Raw.getLong(hashed + 8L * row);
      Raw.putLong(find(table, hash, fields, row), hash << 32 | (row + 1));
    }
    slots = table;
  }

  /** Returns the address of each row's hash. A null hashes as the zero under it. */
  private long hash(Vector[] columns, int rows) {
    long out = hashes.ensure(8L * rows);
    Raw.zero(out, 8L * rows);
    for (int at = 0; at < columns.length; at++) {
      Storage storage = storages[at];
      long value = columns[at].values();
      for (int row = 0; row < rows; row++, value += storage.width()) {
        if (storage == Storage.VIEW) {
          Views.checkIfLong(value, workspace.cancellation());
        }
        long before = Long.rotateLeft(Raw.getLong(out + 8L * row), 32);
        Raw.putLong(out + 8L * row, (before + Membership.hash(storage, value)) * Membership.SPREAD);
      }
    }
    return out;
  }

  /**
   * Returns the address of the slot that holds a row's tuple, or of the empty one where it belongs.
   */
  private long find(long table, long hash, Vector[] columns, int row) {
    for (long slot = hash >>> (64 - bits); ; slot++) {
      long address = table + 8 * (slot & ((1L << bits) - 1));
      long entry = Raw.getLong(address);
      if (entry == 0
          || ((int) (entry >>> 32) == (int) hash && isConstant(columns, row, (int) entry - 1))) {
        return address;
      }
    }
  }

  private boolean isConstant(Vector[] columns, int row, int constant) {
    for (int at = 0; at < columns.length; at++) {
      long width = storages[at].width();
      if (columns[at].isNull(row) != fields[at].isNull(constant)
          || Comparisons.equal(
                  storages[at],
                  columns[at].values() + row * width,
                  fields[at].values() + constant * width)
              == 0) {
        return false;
      }
    }
    return true;
  }
}
