package dev.weir.formats.functions;

import static dev.weir.expressions.Effect.MAY_FAIL;
import static dev.weir.expressions.Effect.PURE;
import static dev.weir.expressions.Nulls.NULL_IF_FIRST;
import static dev.weir.expressions.function.Definition.function;
import static dev.weir.expressions.function.Signature.STRING;

import dev.weir.expressions.Call;
import dev.weir.expressions.Expression;
import dev.weir.expressions.function.Arguments;
import dev.weir.expressions.function.Casts;
import dev.weir.expressions.function.Definition;
import dev.weir.expressions.function.FunctionFamily;
import dev.weir.expressions.kernel.CompileContext;
import dev.weir.expressions.kernel.Evaluator;
import dev.weir.formats.Leniency;
import dev.weir.formats.Options;
import dev.weir.formats.csv.cells.CellParser;
import dev.weir.formats.csv.cells.CsvColumn;
import dev.weir.formats.csv.records.Cell;
import dev.weir.formats.csv.records.CsvOptions;
import dev.weir.formats.csv.records.CsvRecord;
import dev.weir.formats.csv.records.RecordReader;
import dev.weir.formats.text.CsvWriter;
import dev.weir.memory.Raw;
import dev.weir.types.DataType;
import dev.weir.types.DataTypes;
import dev.weir.types.StructField;
import dev.weir.types.StructType;
import dev.weir.vectors.Storage;
import dev.weir.vectors.Values;
import dev.weir.vectors.Views;
import dev.weir.vectors.Workspace;
import dev.weir.vectors.nested.VectorBuilder;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The functions of one record of CSV. As in Spark, a backslash escapes a quote unless the options
 * say otherwise.
 */
public final class CsvFunctions implements FunctionFamily {
  private static final List<String> WRITING =
      List.of(
          "sep",
          "delimiter",
          "nullValue",
          "dateFormat",
          "timestampFormat",
          "timestampNTZFormat",
          "timeZone");

  /** What a field is taken for, if it can be. */
  private static final List<DataType> GUESSES =
      List.of(
          DataTypes.IntegerType,
          DataTypes.LongType,
          DataTypes.DoubleType,
          DataTypes.DateType,
          DataTypes.TimestampType,
          DataTypes.BooleanType);

  @Override
  public String name() {
    return "CSV";
  }

  @Override
  public List<Definition> functions() {
    return List.of(
        new Definition(
            function("from_csv", NULL_IF_FIRST, MAY_FAIL),
            2,
            3,
            CsvFunctions::parsed,
            (call, context) -> new Reading(call, context.workspace()).compile(context)),
        new Definition(
            function("to_csv", NULL_IF_FIRST, PURE),
            1,
            2,
            CsvFunctions::written,
            CsvFunctions::compileWrite),
        new Definition(
            function("schema_of_csv", NULL_IF_FIRST, PURE),
            1,
            2,
            CsvFunctions::described,
            CsvFunctions::compileSchema));
  }

  private static CsvOptions options(List<Expression> arguments, int position) {
    Map<String, String> given = Options.given(arguments, position);
    var _ = Leniency.ofFunction(new Options("CSV", given, List.copyOf(given.keySet())));
    given.putIfAbsent("escape", "\\");
    given.putIfAbsent("mode", "PERMISSIVE");
    return new CsvOptions(given);
  }

  private static Expression parsed(Arguments arguments) {
    if (!(TextRows.schema(arguments) instanceof StructType struct)
        || struct.memberTypes().stream().anyMatch(type -> type.kind().isNested())) {
      throw arguments.mismatch("needs a schema of columns that are not arrays, maps or structs");
    }
    Leniency leniency = options(arguments.all(), 2).leniency;
    var _ = leniency.placeIn(struct);
    return arguments.zonedCall(struct, TextRows.onText(arguments)).failsOnlyIf(leniency.fails());
  }

  private static final class Reading implements RecordReader.Fields {
    private final Call call;
    private final CsvOptions options;
    private final CsvRecord record;
    private final CellParser parser;
    private final VectorBuilder values;
    private final int corrupt;
    private final List<CsvColumn> columns;
    private @Nullable String problem;

    Reading(Call call, Workspace workspace) {
      this.call = call;
      StructType struct = (StructType) call.type();
      options = options(call.arguments(), 2);
      record = new CsvRecord(options, workspace);
      parser = new CellParser(options, workspace);
      values = new VectorBuilder(struct, workspace);
      corrupt = options.leniency.placeIn(struct);
      columns =
          IntStream.range(0, struct.size())
              .filter(at -> at != corrupt)
              .mapToObj(struct::field)
              .map(field -> CsvColumn.declared(field.name(), field.dataType(), options))
              .toList();
    }

    Evaluator compile(CompileContext context) {
      return TextRows.reading(call, values, this::read, context);
    }

    private void read(long text) {
      int row = values.size();
      problem = null;
      int count = record.parse(text, this);
      if (count != columns.size()) {
        problem =
            count < 0
                ? "its quotes are wrong."
                : "there are %d fields, but the schema has %d.".formatted(count, columns.size());
      }
      if (problem != null && options.leniency.fails()) {
        throw TextRows.malformed(call, text, problem);
      }
      if (problem != null && corrupt >= 0 && Views.length(text) > 0) {
        Raw.copy(text, values.member(corrupt).add(1), Views.BYTES);
      }
      for (int at = 0; at < columns.size() + (corrupt < 0 ? 0 : 1); at++) {
        if (values.member(at).size() == row) {
          values.member(at).addNull();
        }
      }
      values.add(1);
    }

    @Override
    public void accept(int index, Cell cell) {
      if (index >= columns.size() || isNull(cell, options)) {
        return;
      }
      CsvColumn column = columns.get(index);
      VectorBuilder field = values.member(corrupt >= 0 && index >= corrupt ? index + 1 : index);
      long to = field.add(1);
      if (Storage.of(column.type()) == Storage.VIEW) {
        cell.writeView(cell.encodedLength(), to, field.heap());
      } else if (!parse(parser, column, cell, to)) {
        problem =
            "`%s` has %s, which does not fit the type %s."
                .formatted(column.name(), cell.shown(), column.type());
        field.truncate(field.size() - 1);
      }
    }
  }

  private static boolean isNull(Cell cell, CsvOptions options) {
    if (options.trimStart.orElse(false) && !cell.quoted) {
      cell.trimStart();
    }
    if (options.trimEnd && !cell.quoted) {
      cell.trimEnd();
    }
    return cell.length() == 0 || cell.is(options.nullValue);
  }

  /** As in Spark, a whole number has no spaces around it, and a boolean is true or false. */
  private static boolean parse(CellParser parser, CsvColumn column, Cell cell, long to) {
    int length = cell.length();
    DataType.Kind kind = column.type().kind();
    boolean exact =
        kind.isIntegral() || kind == DataType.Kind.DECIMAL || kind == DataType.Kind.BOOLEAN;
    return cell.trim()
        && (!exact || cell.length() == length)
        && (kind != DataType.Kind.BOOLEAN || cell.isBoolean())
        && parser.parse(column, cell, to);
  }

  private static CsvWriter.Style style(List<Expression> arguments) {
    return new CsvWriter.Style(new Options("CSV", Options.given(arguments, 1), WRITING), true);
  }

  /** As in Spark, a nested field is written as its cast to a string. */
  private static Expression written(Arguments arguments) {
    if (!(arguments.type(0) instanceof StructType struct)) {
      throw arguments.mismatch("needs a struct, not " + arguments.type(0));
    }
    var _ = style(arguments.all());
    List<Expression> given = new ArrayList<>(arguments.all());
    given.set(
        0,
        Casts.cast(
            arguments.get(0),
            new StructType(
                struct.fields().stream()
                    .map(field ->
                        field.dataType().kind().isNested()
                            ? new StructField(field.name(), STRING, true)
                            : field)
                    .toList())));
    return arguments.zonedCall(STRING, given);
  }

  private static Evaluator compileWrite(Call call, CompileContext context) {
    CsvWriter writer = new CsvWriter(style(call.arguments()), context.workspace());
    return TextRows.writing(
        call.argument(0), (struct, row, out) -> writer.add(struct.members(), row, out), context);
  }

  private static Expression described(Arguments arguments) {
    var _ = options(arguments.all(), 1);
    return arguments.call(STRING, TextRows.onText(arguments));
  }

  private static Evaluator compileSchema(Call call, CompileContext context) {
    Workspace workspace = context.workspace();
    CsvOptions options = options(call.arguments(), 1);
    CsvRecord record = new CsvRecord(options, workspace);
    CellParser parser = new CellParser(options, workspace);
    long unused = workspace.buffer().ensure(Long.BYTES);
    VectorBuilder types = new VectorBuilder(STRING, workspace);
    return TextRows.reading(
        call,
        types,
        text -> {
          StringJoiner fields = new StringJoiner(", ", "STRUCT<", ">");
          record.parse(
              text,
              (index, cell) -> {
                boolean isNull = isNull(cell, options);
                int start = cell.start;
                int length = cell.length();
                DataType type =
                    GUESSES.stream()
                        .filter(guess -> {
                          cell.show(cell.chars, start, length);
                          boolean hasTime =
                              guess.equals(DataTypes.DateType) && cell.toString().contains(":");
                          return !isNull
                              && !hasTime
                              && parse(
                                  parser, CsvColumn.declared("", guess, options), cell, unused);
                        })
                        .findFirst()
                        .orElse(STRING);
                fields.add("_c" + index + ": " + type.simpleString().toUpperCase(Locale.ROOT));
              });
          Values.write(STRING, fields.toString(), types.add(1), types.heap());
        },
        context);
  }
}
