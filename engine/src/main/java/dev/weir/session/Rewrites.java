package dev.weir.session;

import static java.util.Objects.requireNonNull;

import dev.weir.core.Cancellation;
import dev.weir.core.Settings;
import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.expressions.Literal;
import dev.weir.expressions.relation.JoinType;
import dev.weir.formats.output.Destination;
import dev.weir.formats.parquet.ListedFile;
import dev.weir.formats.spi.FileRewrite;
import dev.weir.formats.spi.LoggedFormat;
import dev.weir.formats.spi.PendingRows;
import dev.weir.formats.spi.TableLayout;
import dev.weir.formats.spi.WriteRequest;
import dev.weir.planner.analysis.Catalog;
import dev.weir.planner.analysis.Relation;
import dev.weir.planner.changes.InsertedRows;
import dev.weir.planner.changes.NewValues;
import dev.weir.planner.changes.RowChanges;
import dev.weir.planner.logical.Plans;
import dev.weir.planner.syntax.Modification;
import dev.weir.planner.syntax.Position;
import dev.weir.planner.syntax.QueryTree;
import dev.weir.planner.syntax.Statement;
import dev.weir.planner.syntax.TableName;
import dev.weir.planner.syntax.Term;
import dev.weir.runtime.results.Result;
import dev.weir.session.files.Format;
import dev.weir.tables.RowAction;
import dev.weir.tables.memory.CachedTable;
import dev.weir.types.StructField;
import dev.weir.vectors.Values;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Changes the rows of a table that has a log. The statement's query of {@link RowAction}s runs
 * once, into a cache that can spill. Each file with a row to change is then written again, without
 * the rows that the cache names and with its new ones.
 */
public record Rewrites(Session session, LoggedFormat format, WriteRequest request) {
  static final String REPLACE_WHERE = "replaceWhere";

  /** Up to this many changed rows are listed, in 8 bytes of heap each. */
  private static final int MOST_LISTED = 1 << 18;

  private static final Term ID = new Term.Name(List.of(RowAction.ROW_ID), Position.NONE);
  private static final Term FILE = call("shiftright", ID, constant(ListedFile.ROW_BITS));
  private static final Term ACTION = new Term.Name(List.of("action"), Position.NONE);

  /** What some actions do to one file, or with no file what they insert. */
  private record Tally(@Nullable Integer file, long deleted, long updated, long inserted) {}

  private static Term call(String function, Term... arguments) {
    return new Term.Apply(function, List.of(arguments), Position.NONE);
  }

  private static Term constant(int value) {
    return new Term.Constant(Literal.of(value), Position.NONE);
  }

  private static Term isAmong(RowAction... actions) {
    return call(
        "in",
        Stream.concat(Stream.of(ACTION), Stream.of(actions).map(action -> constant(action.code)))
            .toArray(Term[]::new));
  }

  private static Term count(RowAction action) {
    return call("count_if", isAmong(action));
  }

  /**
   * Its queries are several, so the session's timeout and cancellation are looked at between them
   * too.
   */
  private <T> T run(FileRewrite.Kind kind, BiFunction<FileRewrite, Cancellation, T> work) {
    return new FileWrites(session)
        .changeFiles(
            () -> session.calls().run(session.settings(), call -> work.apply(begin(kind), call)));
  }

  private FileRewrite begin(FileRewrite.Kind kind) {
    return session.planning(() -> format.rewrite(request.without(REPLACE_WHERE), kind));
  }

  private static FileRewrite.Kind kind(Statement.Modify statement) {
    return switch (statement.modification()) {
      case Modification.Delete _ -> FileRewrite.Kind.DELETE;
      case Modification.Update _ -> FileRewrite.Kind.UPDATE;
      case Modification.Merge merge ->
          merge.clauses().stream().allMatch(clause -> clause.action() == RowAction.INSERT)
              ? FileRewrite.Kind.MERGE_INSERTS
              : FileRewrite.Kind.MERGE;
    };
  }

  private RowChanges changes(Statement.Modify statement, FileRewrite rewrite) {
    return new TableChanges(session)
        .changes(statement, rewrite.rows(), FileTables.columns(rewrite.declaration()));
  }

  /** Returns the query that finds what a statement changes. */
  Relation plan(Statement.Modify statement, Catalog catalog) {
    return new TableChanges(session).analyze(changes(statement, begin(kind(statement))), catalog);
  }

  /** Returns the number of rows that were inserted, updated or deleted. */
  long modify(Statement.Modify statement) {
    return run(
        kind(statement),
        (rewrite, call) -> apply(rewrite, changes(statement, rewrite), List.of(), call));
  }

  /**
   * Replaces the rows that meet a condition by others, which must meet it too, and returns how many
   * of those there are.
   */
  long replaceWhere(Relation rows, Arrangement arrangement, Term condition) {
    if (request.mode() != Destination.Mode.OVERWRITE) {
      throw new WeirException(
          ErrorCode.INVALID_ARGUMENT, "The option `replaceWhere` needs the mode `overwrite`.");
    }
    TableLayout layout =
        session.planning(() -> format.describe(request.path(), request.context())).orElse(null);
    Relation checked =
        meeting(rows, condition, layout == null ? List.of() : FileTables.columns(layout));
    if (layout == null) {
      // Were it an overwrite, it would replace all of a table that another writer had just made.
      WriteRequest first = request.without(REPLACE_WHERE);
      return new FileWrites(session)
          .write(
              checked,
              arrangement,
              new Format.Added(format),
              new WriteRequest(
                  first.path(),
                  Destination.Mode.ERROR,
                  first.options(),
                  first.casts(),
                  first.context(),
                  first.faults()));
    }
    ArrangedRows added = new ArrangedRows(session, checked, arrangement);
    Statement.Modify delete =
        new Statement.Modify(
            TableName.of("the table"),
            "the table",
            List.of(),
            new Modification.Delete(condition),
            "");
    var _ =
        run(
            FileRewrite.Kind.REPLACE_WHERE,
            (rewrite, call) -> apply(rewrite, changes(delete, rewrite), List.of(added), call));
    return added.written().get();
  }

  /** Returns rows that fail on one that would not meet a condition once it is in the table. */
  private Relation meeting(Relation rows, Term condition, List<Statement.Column> columns) {
    List<String> names = List.of(rows.schema().fieldNames());
    Map<String, Term> stored = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    List<Term> items = new ArrayList<>();
    List<Term> given = new ArrayList<>();
    for (String name : names) {
      String hidden = "the new rows' column " + given.size();
      stored.put(name, Arrangement.column(given.size()));
      items.add(new Term.Alias(Arrangement.column(given.size()), hidden, Position.NONE));
      given.add(new Term.Alias(new Term.Name(List.of(hidden), Position.NONE), name, Position.NONE));
    }
    for (Statement.Column column : columns) {
      StructField field = column.field();
      Term value =
          stored.getOrDefault(
              field.name(), new Term.Constant(new Literal(null, field.dataType()), Position.NONE));
      stored.put(
          field.name(),
          field.dataType().kind().isNested()
              ? value
              : NewValues.fitted(
                  new Term.Cast(value, field.dataType(), false, Position.NONE), column));
    }
    stored.forEach((name, value) -> items.add(new Term.Alias(value, name, Position.NONE)));
    return session.analyze(
        new QueryTree.Select(
            InsertedRows.requiring(
                new QueryTree.Select(Arrangement.numbered(rows), items, null),
                condition,
                "A new row does not meet the condition of the rows that it replaces, so nothing was written."),
            given,
            null));
  }

  private long apply(
      FileRewrite rewrite, RowChanges changes, List<PendingRows> others, Cancellation call) {
    Relation query = new TableChanges(session).analyze(changes, session.catalog());
    rewrite.dependsOn(new ArrangedRows(session, query, Arrangement.NONE).sources());
    others.forEach(rows -> rewrite.dependsOn(rows.sources()));
    try (CachedTable cached = session.queries().cache("a change", query)) {
      call.check();
      List<String> values =
          IntStream.range(2, cached.schema().size()).mapToObj(at -> "value " + at).toList();
      QueryTree actions =
          new QueryTree.Aliased(
              new QueryTree.Stored(cached),
              null,
              Plans.joined(List.of(RowAction.ROW_ID, "action"), values),
              Position.NONE);
      List<Tally> tallies = tally(actions, changes);
      long deleted = tallies.stream().mapToLong(Tally::deleted).sum();
      long updated = tallies.stream().mapToLong(Tally::updated).sum();
      long inserted = tallies.stream().mapToLong(Tally::inserted).sum();
      Set<Integer> touched = new HashSet<>();
      Set<Integer> copied = new HashSet<>();
      for (Tally tally : tallies) {
        if (tally.file != null && tally.deleted + tally.updated > 0) {
          touched.add(tally.file);
          // A file that keeps no row need not be read again.
          if (rewrite.rowCount(tally.file).orElse(-1) != tally.deleted + tally.updated) {
            copied.add(tally.file);
          }
        }
      }
      List<QueryTree> parts = new ArrayList<>();
      if (!copied.isEmpty()) {
        parts.add(
            new QueryTree.Drop(staying(rewrite, copied, actions, deleted + updated), List.of(ID)));
      }
      if (updated + inserted > 0) {
        parts.add(
            new QueryTree.Aliased(
                new QueryTree.Drop(
                    new QueryTree.Where(actions, isAmong(RowAction.UPDATE, RowAction.INSERT)),
                    List.of(ID, ACTION)),
                null,
                changes.columns().stream().map(column -> column.field().name()).toList(),
                Position.NONE));
      }
      List<PendingRows> rows = new ArrayList<>(others);
      if (!parts.isEmpty()) {
        rows.addFirst(
            new ArrangedRows(
                session,
                session.analyze(
                    parts.size() == 1
                        ? parts.getFirst()
                        : new QueryTree.Union(parts, Position.NONE)),
                Arrangement.NONE));
      }
      call.check();
      var _ =
          rewrite.commit(
              touched,
              rows,
              Map.of(
                  "numDeletedRows",
                  deleted,
                  "numUpdatedRows",
                  updated,
                  "numInsertedRows",
                  inserted));
      return deleted + updated + inserted;
    }
  }

  /**
   * Returns the rows of some files that no action changes. A scan passes over a few sooner than a
   * join finds them.
   */
  private QueryTree staying(
      FileRewrite rewrite, Set<Integer> files, QueryTree actions, long changed) {
    QueryTree gone =
        new QueryTree.Select(
            new QueryTree.Where(actions, isAmong(RowAction.DELETE, RowAction.UPDATE)),
            List.of(ID),
            null);
    if (changed > Math.min(MOST_LISTED, session.settings().get(Settings.TABLE_ROWS))) {
      return new QueryTree.Join(
          new QueryTree.Stored(rewrite.rowsOf(files, new long[0])),
          gone,
          JoinType.LEFT_ANTI,
          new QueryTree.Criteria.Using(List.of(RowAction.ROW_ID)),
          Position.NONE);
    }
    LongStream.Builder ids = LongStream.builder();
    try (Result result = session.queries().run(session.analyze(new QueryTree.Distinct(gone)))) {
      while (result.nextBatch(
          batch -> Values.forEachRow(batch, row -> ids.add((Long) requireNonNull(row[0]))))) {}
    }
    return new QueryTree.Stored(rewrite.rowsOf(files, ids.build().sorted().toArray()));
  }

  /** Counts the actions on each file, and refuses a MERGE that has two for one row. */
  private List<Tally> tally(QueryTree actions, RowChanges changes) {
    Term repeats =
        changes.statement().modification() instanceof Modification.Merge
            ? call(
                "-", call("count", ID), new Term.Apply("count", List.of(ID), true, Position.NONE))
            : constant(0);
    List<Tally> tallies = new ArrayList<>();
    for (@Nullable Object[] row :
        session
            .queries()
            .collect(
                session.analyze(
                    new QueryTree.Summarize(
                        actions,
                        List.of(FILE),
                        List.of(
                            count(RowAction.DELETE),
                            count(RowAction.UPDATE),
                            count(RowAction.INSERT),
                            repeats))))) {
      long[] counts =
          IntStream.range(1, row.length)
              .mapToLong(at -> ((Number) requireNonNull(row[at])).longValue())
              .toArray();
      if (counts[3] > 0 && changes.matchesOnce()) {
        throw changes
            .statement()
            .table()
            .error(
                ErrorCode.TOO_MANY_ROWS,
                "Several rows of the source match one row of %s. Keep one source row for each, as with GROUP BY or row_number().");
      }
      // Where a row may come twice, it is to be deleted each time.
      tallies.add(
          new Tally(
              row[0] instanceof Number file ? Integer.valueOf(file.intValue()) : null,
              counts[0] - counts[3],
              counts[1],
              counts[2]));
    }
    return tallies;
  }

  /** How many files were replaced, and by how many. */
  public record Merged(long removed, long added) {}

  /**
   * Merges the small files that have rows that meet a condition or, given some columns, sorts all
   * such files by those.
   */
  public Merged optimize(@Nullable Term condition, List<String> order) {
    return run(
        FileRewrite.Kind.OPTIMIZE,
        (rewrite, call) -> {
          QueryTree all = new QueryTree.Stored(rewrite.rows());
          Set<Integer> found =
              session
                  .queries()
                  .collect(
                      session.analyze(
                          new QueryTree.Distinct(
                              new QueryTree.Select(
                                  condition == null ? all : new QueryTree.Where(all, condition),
                                  List.of(FILE),
                                  null))))
                  .stream()
                  .map(row -> ((Number) requireNonNull(row[0])).intValue())
                  .collect(Collectors.toSet());
          Set<Integer> files = order.isEmpty() ? rewrite.worthMerging(found) : found;
          Relation rows =
              session.analyze(
                  new QueryTree.Drop(
                      new QueryTree.Stored(rewrite.rowsOf(files, new long[0])), List.of(ID)));
          PendingRows merged =
              new ArrangedRows(session, rows, Arrangement.NONE.sortedBy(session, rows, order));
          call.check();
          return new Merged(
              files.size(), files.isEmpty() ? 0 : rewrite.commit(files, List.of(merged), Map.of()));
        });
  }
}
