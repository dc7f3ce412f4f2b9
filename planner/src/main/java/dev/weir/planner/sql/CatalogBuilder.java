package dev.weir.planner.sql;

import dev.weir.errors.ErrorCode;
import dev.weir.planner.sql.grammar.SqlParser;
import dev.weir.planner.syntax.CatalogCommand;
import dev.weir.planner.syntax.Statement;
import dev.weir.planner.syntax.TableName;
import dev.weir.planner.syntax.Term;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.tree.TerminalNode;
import org.jspecify.annotations.Nullable;

/** Turns the parse trees of statements about schemas, tables and views into their syntax. */
record CatalogBuilder(QueryBuilder queries) {
  private static final BigDecimal MOST_HOURS = BigDecimal.valueOf(10_000_000);

  static TableName name(SqlParser.TableNameContext table) {
    return new TableName(Tokens.names(table.identifier()), Tokens.position(table));
  }

  private static TableName name(SqlParser.LoggedTableContext table) {
    return table.STRING() == null
        ? name(table.tableName())
        : new TableName(List.of("delta", text(table.STRING())), Tokens.position(table));
  }

  private static String text(TerminalNode string) {
    return ConstantText.string(string.getText());
  }

  private static @Nullable String optional(@Nullable TerminalNode string) {
    return string == null ? null : text(string);
  }

  CatalogCommand command(SqlParser.CommandContext command) {
    return switch (command) {
      case SqlParser.UseContext use -> new CatalogCommand.Use(name(use.tableName()));
      case SqlParser.RefreshContext refresh ->
          new CatalogCommand.Refresh(name(refresh.tableName()));
      case SqlParser.AnalyzeTableContext analyze ->
          new CatalogCommand.AnalyzeTable(
              name(analyze.tableName()),
              values(analyze.partition()),
              analyze.statistics().identifier().stream().<Term>map(each -> column(each)).toList());
      case SqlParser.AnalyzeTablesContext analyze ->
          new CatalogCommand.AnalyzeTables(
              analyze.tableName() == null ? null : name(analyze.tableName()));
      case SqlParser.ClearCacheContext _ -> new CatalogCommand.ClearCache();
      case SqlParser.ShowSchemasContext show ->
          new CatalogCommand.ShowSchemas(optional(show.STRING()));
      case SqlParser.ShowCurrentSchemaContext _ -> new CatalogCommand.ShowCurrentSchema();
      case SqlParser.ShowTablesContext show ->
          new CatalogCommand.ShowTables(
              show.tableName() == null ? null : name(show.tableName()),
              optional(show.STRING()),
              show.VIEWS() != null);
      case SqlParser.ShowColumnsContext show ->
          new CatalogCommand.ShowColumns(
              show.identifier() == null
                  ? name(show.tableName())
                  : new TableName(
                      Stream.concat(
                              Stream.of(Tokens.name(show.identifier())),
                              name(show.tableName()).parts().stream())
                          .toList(),
                      Tokens.position(show.tableName())));
      case SqlParser.ShowPartitionsContext show ->
          new CatalogCommand.ShowPartitions(name(show.tableName()), values(show.partition()));
      case SqlParser.ShowCreateContext show ->
          new CatalogCommand.ShowCreate(name(show.tableName()));
      case SqlParser.ShowPropertiesContext show ->
          new CatalogCommand.ShowProperties(
              name(show.tableName()), show.optionKey() == null ? null : key(show.optionKey()));
      case SqlParser.DescribeSchemaContext describe ->
          new CatalogCommand.DescribeSchema(
              name(describe.tableName()), describe.EXTENDED() != null);
      case SqlParser.DescribeDetailContext detail ->
          new CatalogCommand.DescribeDetail(name(detail.loggedTable()));
      case SqlParser.DescribeHistoryContext history ->
          new CatalogCommand.DescribeHistory(
              name(history.loggedTable()),
              history.NUMBER() == null ? Long.MAX_VALUE : count(history.NUMBER()));
      case SqlParser.DescribeTableContext describe ->
          new CatalogCommand.DescribeTable(
              name(describe.tableName()),
              describe.EXTENDED() != null || describe.FORMATTED() != null,
              describe.identifier() == null ? null : column(describe.identifier()));
      case SqlParser.CreateSchemaContext create -> createSchema(create);
      case SqlParser.DropSchemaContext drop ->
          new CatalogCommand.DropSchema(
              name(drop.tableName()), drop.IF() != null, drop.CASCADE() != null);
      case SqlParser.AlterContext alter -> alteration(name(alter.tableName()), alter.alteration());
      case SqlParser.CommentOnContext comment ->
          new CatalogCommand.SetProperties(
              name(comment.tableName()),
              comment.STRING() == null
                  ? Map.of()
                  : Map.of(CatalogCommand.COMMENT, text(comment.STRING())),
              comment.STRING() == null ? List.of(CatalogCommand.COMMENT) : List.of());
      case SqlParser.RepairContext repair ->
          new CatalogCommand.AddPartitions(name(repair.tableName()), List.of());
      case SqlParser.OptimizeContext optimize ->
          new CatalogCommand.Optimize(
              name(optimize.loggedTable()),
              optimize.expression() == null ? null : queries.terms().term(optimize.expression()),
              Objects.requireNonNullElse(
                  Tokens.names(optimize.columnNames()), Tokens.names(optimize.identifier())));
      default -> vacuum((SqlParser.VacuumContext) command);
    };
  }

  private static CatalogCommand createSchema(SqlParser.CreateSchemaContext create) {
    Map<String, String> properties = new TreeMap<>();
    create.properties().forEach(given -> properties.putAll(options(given)));
    if (create.comment != null) {
      properties.put(CatalogCommand.COMMENT, ConstantText.string(create.comment.getText()));
    }
    return new CatalogCommand.CreateSchema(
        name(create.tableName()),
        create.IF() != null,
        create.location == null ? null : ConstantText.string(create.location.getText()),
        properties);
  }

  private static CatalogCommand vacuum(SqlParser.VacuumContext vacuum) {
    Duration retention = null;
    if (vacuum.NUMBER() != null) {
      String number = vacuum.NUMBER().getText();
      if (!number.matches("\\d{1,9}(\\.\\d{0,9})?")
          || !vacuum.UNIT().getText().matches("(?i)hours?")
          || new BigDecimal(number).compareTo(MOST_HOURS) > 0) {
        throw Tokens.position(vacuum.NUMBER().getSymbol())
            .error(ErrorCode.SYNTAX_ERROR, "Give the time as in RETAIN 168 HOURS.");
      }
      retention =
          Duration.ofMillis(
              new BigDecimal(number)
                  .multiply(BigDecimal.valueOf(Duration.ofHours(1).toMillis()))
                  .longValue());
    }
    return new CatalogCommand.VacuumTable(
        name(vacuum.loggedTable()), retention, vacuum.DRY() != null);
  }

  private CatalogCommand alteration(TableName table, SqlParser.AlterationContext alteration) {
    return switch (alteration) {
      case SqlParser.RenameContext rename ->
          new CatalogCommand.Rename(table, name(rename.tableName()));
      case SqlParser.AddColumnsContext add ->
          new CatalogCommand.AddColumns(
              table, add.columnDefinition().stream().map(TypeNames::column).toList());
      case SqlParser.SetPropertiesContext set ->
          new CatalogCommand.SetProperties(table, options(set.properties()), List.of());
      case SqlParser.SetLocationContext set ->
          new CatalogCommand.SetLocation(table, text(set.STRING()));
      case SqlParser.UnsetPropertiesContext unset ->
          new CatalogCommand.SetProperties(
              table, Map.of(), unset.optionKey().stream().map(CatalogBuilder::key).toList());
      case SqlParser.AddPartitionsContext add ->
          new CatalogCommand.AddPartitions(
              table,
              add.placedPartition().stream()
                  .map(each ->
                      new CatalogCommand.Partition(
                          values(each.partition()), optional(each.STRING())))
                  .toList());
      case SqlParser.DropPartitionsContext drop ->
          new CatalogCommand.DropPartitions(
              table,
              drop.partition().stream()
                  .map(each -> new CatalogCommand.Partition(values(each), null))
                  .toList(),
              drop.IF() != null);
      default -> new CatalogCommand.AddPartitions(table, List.of());
    };
  }

  private static Term.Name column(SqlParser.IdentifierContext name) {
    return new Term.Name(List.of(Tokens.name(name)), Tokens.position(name));
  }

  List<CatalogCommand.PartitionValue> values(SqlParser.@Nullable PartitionContext partition) {
    return partition == null
        ? List.of()
        : partition.partitionValue().stream()
            .map(each ->
                new CatalogCommand.PartitionValue(
                    column(each.identifier()),
                    each.value() == null ? null : queries.terms().term(each.value())))
            .toList();
  }

  static long count(TerminalNode number) {
    if (!number.getText().matches("\\d{1,18}")) {
      throw Tokens.position(number.getSymbol())
          .error(ErrorCode.SYNTAX_ERROR, "This must be a whole number.");
    }
    return Long.parseLong(number.getText());
  }

  private static String key(SqlParser.OptionKeyContext key) {
    return key.STRING() != null
        ? text(key.STRING())
        : String.join(".", Tokens.names(key.identifier()));
  }

  /** Returns options or properties, whose names match in any case. */
  static Map<String, String> options(SqlParser.@Nullable PropertiesContext written) {
    Map<String, String> options = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    for (SqlParser.FileOptionContext option :
        written == null ? List.<SqlParser.FileOptionContext>of() : written.fileOption()) {
      String value = option.given.getText();
      options.put(
          key(option.optionKey()),
          option.given.getType() == SqlParser.STRING ? ConstantText.string(value) : value);
    }
    return options;
  }

  private static Statement.IfTaken ifTaken(ParserRuleContext create) {
    if (create.getToken(SqlParser.REPLACE, 0) != null) {
      return Statement.IfTaken.REPLACE;
    }
    return create.getToken(SqlParser.IF, 0) == null
        ? Statement.IfTaken.FAIL
        : Statement.IfTaken.SKIP;
  }

  Statement createView(SqlParser.CreateViewContext view) {
    Map<String, String> properties = options(view.properties());
    if (view.STRING() != null) {
      properties.put(CatalogCommand.COMMENT, text(view.STRING()));
    }
    SqlParser.QueryContext query = view.query();
    return new Statement.CreateView(
        name(view.tableName()),
        view.TEMP() != null || view.TEMPORARY() != null,
        view.viewColumn().stream()
            .map(column ->
                new Statement.ViewColumn(
                    Tokens.name(column.identifier()), optional(column.STRING())))
            .toList(),
        properties,
        queries.query(query),
        StatementBuilder.wholeText(query),
        view.ALTER() != null ? Statement.IfTaken.REPLACE : ifTaken(view),
        view.ALTER() != null);
  }

  Statement createTable(SqlParser.CreateTableContext table) {
    TableName name = name(table.tableName(0));
    List<Statement.Column> columns = new ArrayList<>();
    List<String> key = List.of();
    for (SqlParser.TableElementContext element : table.tableElement()) {
      if (element.columnDefinition() != null) {
        columns.add(column(element));
      }
      if (element.KEY() != null && !key.isEmpty()) {
        throw Tokens.position(element)
            .error(
                ErrorCode.INVALID_QUERY,
                "A table has one primary key. Write one of several columns as PRIMARY KEY (a, b).");
      } else if (element.KEY() != null) {
        key =
            element.columnNames() == null
                ? List.of(columns.getLast().field().name())
                : Tokens.names(element.columnNames().identifier());
      }
    }
    Map<String, String> properties = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    Statement.Storage storage = storage(table, columns, properties);
    TableName like = table.LIKE() == null ? null : name(table.tableName(1));
    if (table.query() != null
        ? !columns.isEmpty() || like != null
        : columns.isEmpty() && like == null && storage.location() == null) {
      throw name.error(
          ErrorCode.INVALID_QUERY, "A table takes either a list of columns or a query.");
    } else if (table.EXTERNAL() != null && storage.location() == null) {
      throw name.error(ErrorCode.INVALID_QUERY, "An external table needs a LOCATION.");
    }
    return new Statement.CreateTable(
        name,
        columns,
        key,
        storage,
        properties,
        table.query() == null ? null : queries.query(table.query()),
        like,
        ifTaken(table),
        table.CREATE() == null);
  }

  /** Reads a table's clauses, and adds to its columns and properties those that they give. */
  private static Statement.Storage storage(
      SqlParser.CreateTableContext table,
      List<Statement.Column> columns,
      Map<String, String> properties) {
    String format = null;
    String location = null;
    Map<String, String> options = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    List<String> partitions = new ArrayList<>();
    Statement.Bucketing buckets = null;
    Set<Class<?>> seen = new HashSet<>();
    for (SqlParser.TableClauseContext clause : table.tableClause()) {
      if (!seen.add(clause.getClass())) {
        throw Tokens.position(clause)
            .error(ErrorCode.SYNTAX_ERROR, "The table has such a clause already.");
      }
      switch (clause) {
        case SqlParser.FormatClauseContext using -> {
          format = Tokens.lowerCaseName(using.identifier());
          if (using.STORED() != null) {
            if (!format.equals("parquet")) {
              throw Tokens.unsupported(using.getStart(), "Hive's formats other than Parquet");
            }
            // As in Spark, an overwrite of Hive's tables replaces only the partitions that get
            // rows.
            options.putIfAbsent("partitionOverwriteMode", "dynamic");
          }
        }
        case SqlParser.OptionsClauseContext given -> options.putAll(options(given.properties()));
        case SqlParser.PropertiesClauseContext given ->
            properties.putAll(options(given.properties()));
        case SqlParser.CommentClauseContext comment ->
            properties.put(CatalogCommand.COMMENT, text(comment.STRING()));
        case SqlParser.LocationClauseContext place -> location = text(place.STRING());
        case SqlParser.PartitionsClauseContext by -> {
          by.columnDefinition().stream()
              .map(TypeNames::column)
              .forEach(column -> {
                columns.add(column);
                partitions.add(column.field().name());
              });
          partitions.addAll(Tokens.names(by.identifier()));
        }
        default -> {
          SqlParser.BucketsClauseContext by = (SqlParser.BucketsClauseContext) clause;
          buckets =
              new Statement.Bucketing(
                  Tokens.names(by.columnNames().identifier()),
                  Tokens.names(by.identifier()),
                  count(by.NUMBER()));
        }
      }
    }
    String path = options.remove("path");
    if (path != null && location != null) {
      throw Tokens.position(table)
          .error(ErrorCode.INVALID_QUERY, "Give a LOCATION or the option `path`, but not both.");
    }
    return new Statement.Storage(
        format, path != null ? path : location, options, partitions, buckets);
  }

  private static Statement.Column column(SqlParser.TableElementContext element) {
    Statement.Column column = TypeNames.column(element.columnDefinition());
    return element.STRING() == null
        ? column
        : new Statement.Column(
            column.field(), column.length(), column.padded(), text(element.STRING()));
  }
}
