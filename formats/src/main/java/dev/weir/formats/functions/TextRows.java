package dev.weir.formats.functions;

import dev.weir.core.Cancellation;
import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.expressions.Call;
import dev.weir.expressions.Expression;
import dev.weir.expressions.Literal;
import dev.weir.expressions.SqlText;
import dev.weir.expressions.function.Arguments;
import dev.weir.expressions.kernel.CompileContext;
import dev.weir.expressions.kernel.Evaluator;
import dev.weir.formats.output.Bytes;
import dev.weir.types.ArrayType;
import dev.weir.types.DataType;
import dev.weir.types.DataTypes;
import dev.weir.types.MapType;
import dev.weir.types.StructField;
import dev.weir.types.StructType;
import dev.weir.vectors.Member;
import dev.weir.vectors.Vector;
import dev.weir.vectors.VectorTree;
import dev.weir.vectors.Views;
import dev.weir.vectors.Workspace;
import dev.weir.vectors.nested.VectorBuilder;
import java.util.List;
import java.util.function.LongConsumer;
import java.util.stream.Stream;

/** The loops that the functions of both formats share: from each row's text, and to it. */
final class TextRows {
  private TextRows() {}

  /** Writes one row of some values. */
  interface Writer {
    void add(VectorTree values, int row, Bytes out);
  }

  /** Returns the type that a call's second argument stands for. */
  static DataType schema(Arguments arguments) {
    if (!(arguments.get(1) instanceof Literal(var value, DataType type))
        || value != null
        || !type.kind().isNested()) {
      throw arguments.mismatch(
          "needs a constant schema of a struct, an array or a map, such as 'id INT, name STRING'");
    }
    return Member.of(nullable(type)).type;
  }

  private static DataType nullable(DataType type) {
    return switch (type) {
      case StructType struct ->
          new StructType(
              struct.fields().stream()
                  .map(field -> new StructField(field.name(), nullable(field.dataType()), true))
                  .toList());
      case ArrayType array -> new ArrayType(nullable(array.elementType()));
      case MapType map -> new MapType(nullable(map.keyType()), nullable(map.valueType()));
      default -> type;
    };
  }

  /** Returns a call's arguments with the first as a string. */
  static List<Expression> onText(Arguments arguments) {
    return Stream.concat(Stream.of(arguments.string(0)), arguments.all().stream().skip(1)).toList();
  }

  static WeirException malformed(Call call, long text, String problem) {
    return new WeirException(
        ErrorCode.INVALID_CAST,
        "`%s` cannot read %s: %s"
            .formatted(
                call.function().sqlName(), SqlText.brief(DataTypes.StringType, text), problem));
  }

  /** Has the text of each row, given as a view, added to a builder. A null gives a null. */
  static Evaluator reading(
      Call call, VectorBuilder values, LongConsumer reader, CompileContext context) {
    Evaluator operand = context.compile(call.argument(0));
    Cancellation cancellation = context.workspace().cancellation();
    return input -> {
      Vector texts = operand.evaluate(input);
      values.clear();
      for (int row = 0, rows = input.size(); row < rows; row++) {
        long view = texts.values() + (long) row * Views.BYTES;
        Views.checkIfLong(view, cancellation);
        if (texts.isNull(row)) {
          values.addNull();
        } else {
          reader.accept(view);
        }
      }
      return values.finish();
    };
  }

  static Evaluator writing(Expression value, Writer writer, CompileContext context) {
    Workspace workspace = context.workspace();
    Evaluator operand = context.compile(value);
    VectorTree tree = new VectorTree(Member.of(value.type()));
    Bytes text = new Bytes(workspace);
    Vector result = new Vector(DataTypes.StringType, workspace);
    return input -> {
      tree.open(operand.evaluate(input));
      long view = result.start(input.size());
      for (int row = 0, rows = input.size(); row < rows; row++, view += Views.BYTES) {
        if (tree.isNull(row)) {
          result.setNull(row);
          continue;
        }
        text.clear();
        writer.add(tree, row, text);
        workspace.checkValueSize(text.size());
        Views.copy(view, text.address(), (int) text.size(), result.heap());
        Views.checkIfLong(view, workspace.cancellation());
      }
      return result;
    };
  }
}
