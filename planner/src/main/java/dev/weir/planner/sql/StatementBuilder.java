package dev.weir.planner.sql;

import dev.weir.core.Settings;
import dev.weir.errors.ErrorCode;
import dev.weir.expressions.Literal;
import dev.weir.planner.sql.grammar.SqlParser;
import dev.weir.planner.syntax.Position;
import dev.weir.planner.syntax.QueryTree;
import dev.weir.planner.syntax.Statement;
import dev.weir.planner.syntax.Term;
import java.time.Duration;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.misc.Interval;
import org.jspecify.annotations.Nullable;

/** Turns the parse tree of a statement into its syntax. */
final class StatementBuilder {
  /** How many characters of a query its profile keeps. */
  private static final int KEPT_TEXT = 20_000;

  private StatementBuilder() {}

  private static Statement.Rows rows(SqlParser.QueryContext query, QueryBuilder queries) {
    return new Statement.Rows(queries.query(query), text(query));
  }

  static String text(ParserRuleContext written) {
    int start = written.getStart().getStartIndex();
    return written
        .getStart()
        .getInputStream()
        .getText(Interval.of(start, Math.min(written.getStop().getStopIndex(), start + KEPT_TEXT)));
  }

  /** Returns what a statement stands for: itself, or each INSERT of several that share a FROM. */
  static Stream<Statement> statements(SqlParser.StatementContext statement, QueryBuilder queries) {
    if (statement instanceof SqlParser.MultiInsertContext shared) {
      return shared.insertBranch().stream()
          .map(branch ->
              insert(
                  branch.insertTarget(),
                  queries.with(shared.namedQuery(), queries.branch(shared.from(), branch)),
                  queries));
    }
    return Stream.of(statement(statement, queries));
  }

  private static Statement insert(
      SqlParser.InsertTargetContext target, QueryTree rows, QueryBuilder queries) {
    return new Statement.Insert(
        CatalogBuilder.name(target.tableName()),
        new CatalogBuilder(queries).values(target.partition()),
        Tokens.names(target.columnNames()),
        target.NAME() != null,
        rows,
        target.OVERWRITE() != null || target.REPLACE() != null,
        target.expression() == null ? null : queries.terms().term(target.expression()),
        Map.of());
  }

  /** Returns all the text of something that is stored, and parsed again later. */
  static String wholeText(ParserRuleContext written) {
    return written
        .getStart()
        .getInputStream()
        .getText(Interval.of(written.getStart().getStartIndex(), written.getStop().getStopIndex()));
  }

  private static Statement statement(SqlParser.StatementContext statement, QueryBuilder queries) {
    Position position = Tokens.position(statement);
    return switch (statement) {
      case SqlParser.QueryStatementContext rows -> rows(rows.query(), queries);
      case SqlParser.ExplainContext explain ->
          new Statement.Explain(
              rows(explain.query(), queries),
              explain.detail == null
                  ? Statement.Detail.SIMPLE
                  : explain.COST() != null
                      ? Statement.Detail.EXTENDED
                      : Statement.Detail.valueOf(
                          explain.detail.getText().toUpperCase(Locale.ROOT)));
      case SqlParser.FunctionContext function ->
          new FunctionBuilder(queries).statement(function.functionStatement());
      case SqlParser.CacheTableContext cache ->
          new Statement.CacheTable(
              CatalogBuilder.name(cache.tableName()),
              cache.query() == null ? null : queries.query(cache.query()),
              cache.LAZY() != null);
      case SqlParser.UncacheTableContext uncache ->
          new Statement.UncacheTable(
              CatalogBuilder.name(uncache.tableName()), uncache.IF() != null);
      case SqlParser.CreateViewContext view -> new CatalogBuilder(queries).createView(view);
      case SqlParser.CreateFileViewContext view ->
          new Statement.CreateFileView(
              Tokens.name(view.identifier()),
              view.columnDefinition().isEmpty() ? null : TypeNames.schema(view.columnDefinition()),
              files(view.fileFormat(), null),
              view.REPLACE() != null,
              Tokens.position(view.identifier()));
      case SqlParser.InsertDirectoryContext insert -> insertDirectory(insert, queries);
      case SqlParser.CreateTableContext table -> new CatalogBuilder(queries).createTable(table);
      case SqlParser.InsertContext insert ->
          insert(
              insert.insertTarget(),
              queries.with(insert.namedQuery(), withDefaults(queries.query(insert.query()))),
              queries);
      case SqlParser.CreateIndexContext index ->
          new Statement.CreateIndex(
              Tokens.name(index.identifier()),
              CatalogBuilder.name(index.tableName()),
              Tokens.names(index.columnNames().identifier()),
              index.IF() != null);
      case SqlParser.DropIndexContext index ->
          new Statement.DropIndex(
              Tokens.name(index.identifier()),
              CatalogBuilder.name(index.tableName()),
              index.IF() != null);
      case SqlParser.ChangeStatementContext written -> {
        Statement.Modify change = new ChangeBuilder(queries).change(written, text(written));
        yield written.EXPLAIN() == null ? change : new Statement.ExplainChange(change);
      }
      case SqlParser.TruncateContext truncate ->
          new Statement.Insert(
              CatalogBuilder.name(truncate.tableName()),
              new CatalogBuilder(queries).values(truncate.partition()),
              null,
              false,
              null,
              true,
              null,
              Map.of());
      case SqlParser.DropContext drop ->
          new Statement.Drop(
              CatalogBuilder.name(drop.tableName()), drop.VIEW() != null, drop.IF() != null);
      case SqlParser.OnCatalogContext command ->
          new Statement.OnCatalog(new CatalogBuilder(queries).command(command.command()));
      case SqlParser.DescribeQueryContext describe ->
          new Statement.Describe(queries.query(describe.query()));
      case SqlParser.ResetContext reset ->
          new Statement.Reset(setting(reset, position).key(), position);
      case SqlParser.TimeZoneContext zone -> timeZone(zone.value(), queries, position);
      default -> setting(statement, position);
    };
  }

  /** Every column's default is null. */
  static Term orDefault(Term value) {
    return value instanceof Term.Name name
            && name.parts().size() == 1
            && name.last().equalsIgnoreCase("default")
        ? new Term.Constant(Literal.NULL, value.position())
        : value;
  }

  private static QueryTree withDefaults(QueryTree query) {
    if (!(query instanceof QueryTree.Rows values)) {
      return query;
    }

    return new QueryTree.Rows(
        values.rows().stream()
            .map(row -> row.stream().map(StatementBuilder::orDefault).toList())
            .toList(),
        values.position());
  }

  private static Statement insertDirectory(
      SqlParser.InsertDirectoryContext insert, QueryBuilder queries) {
    if ((insert.keys == null) != (insert.NUMBER() == null)
        || (insert.NUMBER() != null && !insert.NUMBER().getText().matches("\\d{1,18}"))) {
      throw Tokens.position(insert)
          .error(
              ErrorCode.SYNTAX_ERROR, "Buckets are given as in CLUSTERED BY (id) INTO 8 BUCKETS.");
    }
    return new Statement.InsertDirectory(
        files(
            insert.fileFormat(),
            insert.STRING() == null ? null : ConstantText.string(insert.STRING().getText())),
        Objects.requireNonNullElse(Tokens.names(insert.folders), List.of()),
        Objects.requireNonNullElse(Tokens.names(insert.keys), List.of()),
        insert.NUMBER() == null ? 0 : Long.parseLong(insert.NUMBER().getText()),
        Objects.requireNonNullElse(Tokens.names(insert.sorted), List.of()),
        queries.query(insert.query()));
  }

  /** A statement that has no place for the path gives it as an option. */
  private static Statement.Files files(SqlParser.FileFormatContext format, @Nullable String path) {
    Map<String, String> options = CatalogBuilder.options(format.properties());
    String found = path != null ? path : options.remove("path");
    if (found == null) {
      throw Tokens.position(format)
          .error(ErrorCode.INVALID_QUERY, "Name the files, as in OPTIONS (path 'orders.csv').");
    }
    return new Statement.Files(Tokens.name(format.identifier()), found, options);
  }

  /** LOCAL is the JVM's zone, and an interval is an offset from UTC. */
  private static Statement.Setting timeZone(
      SqlParser.ValueContext written, QueryBuilder queries, Position position) {
    String zone;
    if (written.getText().equalsIgnoreCase("local")) {
      zone = ZoneId.systemDefault().getId();
    } else {
      zone =
          switch (queries.terms().term(written) instanceof Term.Constant constant
              ? constant.literal().value()
              : null) {
            case String name -> name;
            case Duration offset
                when offset.abs().compareTo(Duration.ofHours(18)) <= 0
                    && offset.toNanosPart() == 0 ->
                ZoneOffset.ofTotalSeconds((int) offset.toSeconds()).getId();
            case null, default ->
                throw position.error(
                    ErrorCode.INVALID_SETTING,
                    "A time zone is LOCAL, a name in quotes, or an interval of whole seconds and at most 18 hours.");
          };
    }
    return new Statement.Setting(Settings.TIME_ZONE.key(), zone, position);
  }

  /** Keys and values are not made of SQL's words, so they are taken from the text as written. */
  private static Statement.Setting setting(SqlParser.StatementContext set, Position position) {
    Interval rest = Interval.of(set.getStart().getStopIndex() + 1, set.getStop().getStopIndex());
    return setting(
        set.getChildCount() == 1 ? "" : set.getStart().getInputStream().getText(rest), position);
  }

  /** Reads what follows SET. A variable's value keeps its quotes, as it stands for SQL. */
  static Statement.Setting setting(String text, Position position) {
    int equals = text.indexOf('=');
    if (equals < 0) {
      return new Statement.Setting(text.isBlank() ? null : unquote(text), null, position);
    }
    String key = unquote(text.substring(0, equals));
    String value = text.substring(equals + 1);
    return new Statement.Setting(
        key,
        Settings.keyInScript(key).toLowerCase(Locale.ROOT).startsWith(Settings.VARIABLE)
            ? value.strip()
            : unquote(value),
        position);
  }

  private static String unquote(String written) {
    String text = written.strip();
    int last = text.length() - 1;
    boolean quoted =
        last > 0 && "'\"`".indexOf(text.charAt(0)) >= 0 && text.charAt(last) == text.charAt(0);
    return quoted ? text.substring(1, last) : text;
  }
}
