package dev.weir.planner.sql;

import dev.weir.core.NearMatch;
import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.expressions.time.Unit;
import dev.weir.planner.sql.grammar.SqlParser.ColumnDefinitionContext;
import dev.weir.planner.sql.grammar.SqlParser.DataTypeContext;
import dev.weir.planner.syntax.Position;
import dev.weir.planner.syntax.Statement;
import dev.weir.types.ArrayType;
import dev.weir.types.DataType;
import dev.weir.types.DataTypes;
import dev.weir.types.DecimalType;
import dev.weir.types.IntervalType;
import dev.weir.types.MapType;
import dev.weir.types.StructField;
import dev.weir.types.StructType;
import dev.weir.vectors.Member;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.antlr.v4.runtime.tree.TerminalNode;
import org.jspecify.annotations.Nullable;

/** Spark's names for the types. */
final class TypeNames {
  private static final Map<String, DataType> TYPES = new LinkedHashMap<>();

  static {
    define(DataTypes.BooleanType, "boolean");
    define(DataTypes.ByteType, "tinyint", "byte");
    define(DataTypes.ShortType, "smallint", "short");
    define(DataTypes.IntegerType, "int", "integer");
    define(DataTypes.LongType, "bigint", "long");
    define(DataTypes.FloatType, "float", "real");
    define(DataTypes.DoubleType, "double");
    define(new DecimalType(10, 0), "decimal", "dec", "numeric");
    define(DataTypes.StringType, "string", "varchar", "char", "character");
    define(DataTypes.BinaryType, "binary");
    define(DataTypes.DateType, "date");
    define(DataTypes.TimestampType, "timestamp", "timestamp_ltz");
    define(DataTypes.TimestampNTZType, "timestamp_ntz");
    define(DataTypes.CalendarIntervalType, "interval");
    define(DataTypes.NullType, "void");
  }

  private TypeNames() {}

  private static void define(DataType type, String... names) {
    for (String name : names) {
      TYPES.put(name, type);
    }
  }

  static @Nullable DataType find(String lowerCaseName) {
    return TYPES.get(lowerCaseName);
  }

  private static DataType nested(DataTypeContext context) {
    List<DataType> members = context.dataType().stream().map(TypeNames::type).toList();
    DataType type =
        context.STRUCT() != null
            ? new StructType(
                schema(context.columnDefinition()).fields().stream()
                    .map(StructField::asNullable)
                    .toList())
            : context.MAP() != null
                ? new MapType(members.getFirst(), members.getLast())
                : new ArrayType(members.getFirst());
    return Tokens.position(context).locate(() -> Member.of(type).type);
  }

  static DataType type(DataTypeContext context) {
    if (context.INTERVAL() != null) {
      return interval(context.UNIT(0), context.UNIT(1));
    }
    if (context.identifier() == null) {
      return nested(context);
    }
    String name = Tokens.lowerCaseName(context.identifier());
    Position position = Tokens.position(context);
    DataType type = TYPES.get(name);
    if (type == null) {
      throw position.error(
          ErrorCode.UNSUPPORTED,
          "There is no type `" + name + "`." + NearMatch.suggest(name, TYPES.keySet()));
    }
    List<Integer> sizes = context.NUMBER().stream().map(TypeNames::size).toList();
    if (type instanceof DecimalType && !sizes.isEmpty()) {
      return position.locate(
          () -> new DecimalType(sizes.getFirst(), sizes.size() == 2 ? sizes.get(1) : 0));
    }
    if (sizes.size() > (name.contains("char") ? 1 : 0)) {
      throw position.error(
          ErrorCode.SYNTAX_ERROR, "The type `" + name + "` does not take these sizes.");
    }
    return type;
  }

  static IntervalType interval(TerminalNode start, @Nullable TerminalNode end) {
    return Tokens.position(start.getSymbol())
        .locate(() -> new IntervalType(field(start), field(end == null ? start : end)));
  }

  private static IntervalType.Field field(TerminalNode word) {
    Unit unit = Unit.named(word.getText()).orElseThrow();
    if (!unit.name().equals(unit.field().name())) {
      throw new WeirException(
          ErrorCode.SYNTAX_ERROR, "An interval's type has no field `" + word.getText() + "`.");
    }
    return unit.field();
  }

  private static int size(TerminalNode number) {
    try {
      return Integer.parseInt(number.getText());
    } catch (NumberFormatException _) {
      throw Tokens.position(number.getSymbol())
          .error(ErrorCode.SYNTAX_ERROR, "A type's size is a small whole number.");
    }
  }

  static StructType schema(List<ColumnDefinitionContext> columns) {
    return new StructType(columns.stream().map(column -> column(column).field()).toList());
  }

  static Statement.Column column(ColumnDefinitionContext column) {
    DataTypeContext written = column.dataType();
    StructField field =
        new StructField(Tokens.name(column.identifier()), type(written), column.NOT() == null);
    String name = written.identifier() == null ? "" : Tokens.lowerCaseName(written.identifier());
    int length =
        field.dataType().equals(DataTypes.StringType) && written.NUMBER(0) != null
            ? size(written.NUMBER(0))
            : 0;
    String comment =
        column.STRING() == null ? null : ConstantText.string(column.STRING().getText());
    return new Statement.Column(field, length, length > 0 && !name.equals("varchar"), comment);
  }
}
