package dev.weir.planner.syntax;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A statement about schemas, or about tables and views that exist. A comment is the property {@link
 * #COMMENT}.
 */
public sealed interface CatalogCommand {
  String COMMENT = "comment";

  /** One that changes nothing, and gives rows. */
  sealed interface Report extends CatalogCommand {}

  /** One that changes the catalog, or a table's files. */
  sealed interface Alteration extends CatalogCommand {}

  /** A column of PARTITION (...), with its value unless the rows give that. */
  record PartitionValue(Term.Name column, @Nullable Term value) {}

  /** Some partitions, and for ADD PARTITION any LOCATION. */
  record Partition(List<PartitionValue> values, @Nullable String location) {}

  record Use(TableName schema) implements CatalogCommand {}

  /** Has cached views of a table read it again. */
  record Refresh(TableName table) implements CatalogCommand {}

  /**
   * A {@link Refresh} that checks some columns. Statistics come from a table's files whenever it is
   * opened.
   */
  record AnalyzeTable(TableName table, List<PartitionValue> partition, List<Term> columns)
      implements CatalogCommand {}

  /** Refreshes each table of a schema, or of the current one. */
  record AnalyzeTables(@Nullable TableName schema) implements CatalogCommand {}

  record ClearCache() implements CatalogCommand {}

  record ShowSchemas(@Nullable String pattern) implements Report {}

  record ShowCurrentSchema() implements Report {}

  record ShowTables(@Nullable TableName schema, @Nullable String pattern, boolean onlyViews)
      implements Report {}

  record ShowColumns(TableName table) implements Report {}

  record ShowPartitions(TableName table, List<PartitionValue> partition) implements Report {}

  record ShowCreate(TableName table) implements Report {}

  record ShowProperties(TableName table, @Nullable String key) implements Report {}

  record DescribeSchema(TableName schema, boolean extended) implements Report {}

  record DescribeTable(TableName table, boolean extended, Term.@Nullable Name column)
      implements Report {}

  record DescribeDetail(TableName table) implements Report {}

  record DescribeHistory(TableName table, long limit) implements Report {}

  record CreateSchema(
      TableName schema,
      boolean ifNotExists,
      @Nullable String location,
      Map<String, String> properties)
      implements Alteration {}

  record DropSchema(TableName schema, boolean ifExists, boolean cascade) implements Alteration {}

  record Rename(TableName table, TableName to) implements Alteration {}

  record AddColumns(TableName table, List<Statement.Column> columns) implements Alteration {}

  record SetProperties(TableName table, Map<String, String> set, List<String> unset)
      implements Alteration {}

  record SetLocation(TableName table, String location) implements Alteration {}

  /** With no partitions it is MSCK REPAIR, which adds every one that has files. */
  record AddPartitions(TableName table, List<Partition> partitions) implements Alteration {}

  record DropPartitions(TableName table, List<Partition> partitions, boolean ifExists)
      implements Alteration {}

  /** Has the columns of any ZORDER BY. */
  record Optimize(TableName table, @Nullable Term where, List<String> order)
      implements Alteration {}

  record VacuumTable(TableName table, @Nullable Duration retention, boolean dryRun)
      implements Alteration {}
}
