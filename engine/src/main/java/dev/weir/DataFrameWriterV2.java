package dev.weir;

import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.planner.syntax.Statement;
import dev.weir.planner.syntax.Term;
import dev.weir.session.FileTables;
import dev.weir.session.Session;
import dev.weir.session.commands.TableWrites;
import dev.weir.session.files.Format;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Describes how to write a DataFrame to a table, for one thread. Columns are matched by name. */
public final class DataFrameWriterV2 {
  private final Session session;
  private final Dataset<?> frame;
  private final String table;
  private final Map<String, String> options = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
  private final Map<String, String> properties = new TreeMap<>();
  private @Nullable String format;
  private List<String> partitions = List.of();

  DataFrameWriterV2(Session session, Dataset<?> frame, String table) {
    this.session = session;
    this.frame = frame;
    this.table = Objects.requireNonNull(table, "table");
  }

  /** Chooses the format of a new table, which is otherwise Parquet. */
  public DataFrameWriterV2 using(String provider) {
    format = Format.nameOf(Format.named(provider));
    return this;
  }

  /**
   * Sets an option, such as {@code mergeSchema}; or {@code path}, which makes a new table external.
   */
  public DataFrameWriterV2 option(String name, String value) {
    options.put(name, Objects.requireNonNull(value, name));
    return this;
  }

  /** Turns an option on or off. */
  public DataFrameWriterV2 option(String name, boolean value) {
    return option(name, Boolean.toString(value));
  }

  /** Sets an option to a number. */
  public DataFrameWriterV2 option(String name, long value) {
    return option(name, Long.toString(value));
  }

  /** Sets several options. */
  public DataFrameWriterV2 options(Map<String, String> more) {
    more.forEach(this::option);
    return this;
  }

  /** Gives a new table a property. */
  public DataFrameWriterV2 tableProperty(String name, String value) {
    properties.put(name, Objects.requireNonNull(value, name));
    return this;
  }

  /** Partitions a new table by some of its columns. */
  public DataFrameWriterV2 partitionedBy(Column first, Column... more) {
    partitions =
        Stream.concat(Stream.of(first), Stream.of(more))
            .map(column ->
                switch (column.term()) {
                  case Term.Name name -> name.last();
                  case Term.FrameColumn own -> own.name();
                  default ->
                      throw new WeirException(
                          ErrorCode.UNSUPPORTED,
                          "A table is partitioned by its columns, and not by expressions.");
                })
            .toList();
    return this;
  }

  /** Makes the table, which must not exist. */
  public void create() {
    writes().create(Statement.IfTaken.FAIL);
  }

  /** Replaces the table, which must exist, by one with these columns and rows. */
  public void replace() {
    if (!writes().exists()) {
      throw session.catalog().unknown(session.catalog().parse(table));
    }
    createOrReplace();
  }

  /** Makes the table, in place of any that has its name. */
  public void createOrReplace() {
    writes().create(Statement.IfTaken.REPLACE);
  }

  /** Adds the rows to the table. */
  public void append() {
    writes().append();
  }

  /**
   * Replaces the rows that meet a condition, which the new ones must meet too. Only a Delta table
   * takes any other than {@code lit(true)}.
   */
  public void overwrite(Column condition) {
    boolean all =
        condition.term() instanceof Term.Constant constant
            && Boolean.TRUE.equals(constant.literal().value());
    option(FileTables.OVERWRITE_MODE, "static")
        .writes()
        .insert(true, true, all ? null : condition.term());
  }

  /** Replaces the partitions that get rows. */
  public void overwritePartitions() {
    option(FileTables.OVERWRITE_MODE, "dynamic").writes().insert(true, true, null);
  }

  private TableWrites writes() {
    Map<String, String> others = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    others.putAll(options);
    String location = others.remove("path");
    return new TableWrites(
        session,
        session.catalog().parse(table),
        frame.relation(),
        new Statement.Storage(format, location, others, partitions, null),
        properties);
  }
}
