package dev.weir.delta;

import static java.util.Objects.requireNonNull;

import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.formats.parquet.StoredNames;
import dev.weir.formats.spi.TableLayout;
import dev.weir.types.ArrayType;
import dev.weir.types.DataType;
import dev.weir.types.DataTypes;
import dev.weir.types.DecimalType;
import dev.weir.types.MapType;
import dev.weir.types.StructField;
import dev.weir.types.StructType;
import io.delta.kernel.internal.util.ColumnMapping;
import io.delta.kernel.types.BinaryType;
import io.delta.kernel.types.BooleanType;
import io.delta.kernel.types.ByteType;
import io.delta.kernel.types.DateType;
import io.delta.kernel.types.DoubleType;
import io.delta.kernel.types.FieldMetadata;
import io.delta.kernel.types.FloatType;
import io.delta.kernel.types.IntegerType;
import io.delta.kernel.types.LongType;
import io.delta.kernel.types.ShortType;
import io.delta.kernel.types.StringType;
import io.delta.kernel.types.TimestampNTZType;
import io.delta.kernel.types.TimestampType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A table's columns in Weir's types, under their own names and under those that its files use.
 *
 * @param declared the log's schema
 * @param partitions the names of the partition columns, in the order of their folders
 */
record DeltaSchema(
    io.delta.kernel.types.StructType declared,
    List<String> partitions,
    ColumnMapping.ColumnMappingMode mapping) {
  private static final String COMMENT = "comment";

  private static final Map<DataType, io.delta.kernel.types.DataType> SIMPLE =
      Map.ofEntries(
          Map.entry(DataTypes.BooleanType, BooleanType.BOOLEAN),
          Map.entry(DataTypes.ByteType, ByteType.BYTE),
          Map.entry(DataTypes.ShortType, ShortType.SHORT),
          Map.entry(DataTypes.IntegerType, IntegerType.INTEGER),
          Map.entry(DataTypes.LongType, LongType.LONG),
          Map.entry(DataTypes.FloatType, FloatType.FLOAT),
          Map.entry(DataTypes.DoubleType, DoubleType.DOUBLE),
          Map.entry(DataTypes.StringType, StringType.STRING),
          Map.entry(DataTypes.BinaryType, BinaryType.BINARY),
          Map.entry(DataTypes.DateType, DateType.DATE),
          Map.entry(DataTypes.TimestampType, TimestampType.TIMESTAMP),
          Map.entry(DataTypes.TimestampNTZType, TimestampNTZType.TIMESTAMP_NTZ));

  private interface Naming extends Function<io.delta.kernel.types.StructField, String> {}

  static DeltaSchema of(
      io.delta.kernel.types.StructType declared,
      List<String> partitions,
      Map<String, String> properties) {
    Map<String, String> names = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    declared.fieldNames().forEach(name -> names.put(name, name));
    return new DeltaSchema(
        declared,
        partitions.stream()
            .map(name -> requireNonNull(names.get(name), "it has no partition column " + name))
            .toList(),
        ColumnMapping.getColumnMappingMode(properties));
  }

  static DeltaSchema of(io.delta.kernel.Snapshot snapshot) {
    return of(
        snapshot.getSchema(), snapshot.getPartitionColumnNames(), snapshot.getTableProperties());
  }

  /** Returns the columns as queries see them, of which any may be null. */
  StructType columns() {
    return struct(declared.fields(), field -> field.getName());
  }

  /** Returns the columns that are not partitions. */
  List<io.delta.kernel.types.StructField> inFiles() {
    return declared.fields().stream()
        .filter(field -> !partitions.contains(field.getName()))
        .toList();
  }

  /** Returns the partition columns, each nullable only if it was declared so. */
  StructType keys() {
    return new StructType(
        partitions.stream()
            .map(declared::get)
            .map(key ->
                new StructField(
                    key.getName(),
                    type(key, key.getDataType(), this::physicalName),
                    key.isNullable()))
            .toList());
  }

  /** Returns the name that statistics, partition values and new files have for a field. */
  String physicalName(io.delta.kernel.types.StructField field) {
    return mapping == ColumnMapping.ColumnMappingMode.NONE
        ? field.getName()
        : ColumnMapping.getPhysicalName(field);
  }

  /** Returns all the columns, with physical names at every level. */
  StructType physical() {
    return struct(declared.fields(), this::physicalName);
  }

  StoredNames storedNames() {
    boolean byId = mapping == ColumnMapping.ColumnMappingMode.ID;
    return new StoredNames(
        struct(inFiles(), field -> field.getName()),
        struct(
            inFiles(),
            field ->
                byId ? StoredNames.ofId(ColumnMapping.getColumnId(field)) : physicalName(field)),
        byId);
  }

  /** Returns the ids that new files must give their fields, by Parquet's paths. */
  Map<List<String>, Integer> fieldIds() {
    Map<List<String>, Integer> ids = new HashMap<>();
    if (mapping != ColumnMapping.ColumnMappingMode.NONE) {
      addIds(declared, List.of(), ids);
    }
    return ids;
  }

  private void addIds(
      io.delta.kernel.types.DataType type, List<String> path, Map<List<String>, Integer> ids) {
    switch (type) {
      case io.delta.kernel.types.StructType struct -> {
        for (var field : struct.fields()) {
          List<String> inner = under(path, physicalName(field));
          ids.put(inner, ColumnMapping.getColumnId(field));
          addIds(field.getDataType(), inner, ids);
        }
      }
      case io.delta.kernel.types.ArrayType array ->
          addIds(array.getElementType(), under(path, "list", "element"), ids);
      case io.delta.kernel.types.MapType map -> {
        addIds(map.getKeyType(), under(path, "key_value", "key"), ids);
        addIds(map.getValueType(), under(path, "key_value", "value"), ids);
      }
      default -> {}
    }
  }

  private static List<String> under(List<String> path, String... names) {
    return Stream.concat(path.stream(), Stream.of(names)).toList();
  }

  private static StructType struct(List<io.delta.kernel.types.StructField> fields, Naming naming) {
    return new StructType(
        fields.stream()
            .map(field ->
                new StructField(
                    naming.apply(field), type(field, field.getDataType(), naming), true))
            .toList());
  }

  private static DataType type(
      io.delta.kernel.types.StructField field, io.delta.kernel.types.DataType type, Naming naming) {
    return switch (type) {
      case io.delta.kernel.types.StructType struct -> struct(struct.fields(), naming);
      case io.delta.kernel.types.ArrayType array ->
          new ArrayType(type(field, array.getElementType(), naming));
      case io.delta.kernel.types.MapType map ->
          new MapType(
              type(field, map.getKeyType(), naming), type(field, map.getValueType(), naming));
      case io.delta.kernel.types.DecimalType decimal ->
          new DecimalType(decimal.getPrecision(), decimal.getScale());
      default ->
          SIMPLE.entrySet().stream()
              .filter(pair -> pair.getValue().equals(type))
              .map(Map.Entry::getKey)
              .findAny()
              .orElseThrow(() -> unsupported(field.getName(), type));
    };
  }

  private static UnsupportedOperationException unsupported(
      String column, io.delta.kernel.types.DataType type) {
    String feature =
        type instanceof StringType
            ? "collations"
            : type instanceof io.delta.kernel.types.VariantType ? "variantType" : "geospatial";
    return new UnsupportedOperationException(
        "Its column `%s` needs the table feature `%s`, which Weir does not have."
            .formatted(column, feature));
  }

  /** Returns the schema of a new table, in which everything may be null. */
  static io.delta.kernel.types.StructType declare(StructType columns) {
    return new io.delta.kernel.types.StructType(
        columns.fields().stream()
            .map(field ->
                new io.delta.kernel.types.StructField(
                    field.name(), declare(field.name(), field.dataType()), true))
            .toList());
  }

  /** Returns the schema of columns as SQL declared them, in the form that Spark gives it. */
  static io.delta.kernel.types.StructType declare(List<TableLayout.Column> columns) {
    List<io.delta.kernel.types.StructField> fields = new ArrayList<>();
    for (TableLayout.Column column : columns) {
      FieldMetadata.Builder notes = FieldMetadata.builder();
      if (column.length() > 0) {
        notes.putString(
            ColumnRule.FULL_TYPE, (column.padded() ? "char(" : "varchar(") + column.length() + ")");
      }
      if (column.comment() != null) {
        notes.putString(COMMENT, column.comment());
      }
      StructField field = column.field();
      fields.add(
          new io.delta.kernel.types.StructField(
              field.name(),
              declare(field.name(), field.dataType()),
              field.nullable(),
              notes.build()));
    }
    return new io.delta.kernel.types.StructType(fields);
  }

  static TableLayout layout(io.delta.kernel.Snapshot snapshot) {
    DeltaSchema schema = of(snapshot);
    return new TableLayout(schema.declarations(), schema.partitions, snapshot.getTableProperties());
  }

  /** Returns the columns as SQL would declare them. */
  private List<TableLayout.Column> declarations() {
    return columns().fields().stream()
        .map(column -> {
          var field = declared.get(column.name());
          ColumnRule rule = ColumnRule.of(field);
          return new TableLayout.Column(
              new StructField(column.name(), column.dataType(), field.isNullable()),
              rule.length(),
              rule.padded() && rule.length() > 0,
              field.getMetadata().get(COMMENT) instanceof String text ? text : null);
        })
        .toList();
  }

  /**
   * Returns a schema with the columns, and the fields at any depth, that it lacks of some others.
   * Each goes at the end.
   */
  static io.delta.kernel.types.StructType merged(
      io.delta.kernel.types.StructType table, List<StructType> given) {
    io.delta.kernel.types.StructType all = table;
    for (StructType columns : given) {
      all = (io.delta.kernel.types.StructType) merged(all, columns);
    }
    return all;
  }

  private static io.delta.kernel.types.DataType merged(
      io.delta.kernel.types.DataType type, DataType given) {
    if (type instanceof io.delta.kernel.types.StructType struct
        && given instanceof StructType more) {
      List<io.delta.kernel.types.StructField> fields = new ArrayList<>(struct.fields());
      for (StructField field : more.fields()) {
        int at =
            IntStream.range(0, fields.size())
                .filter(place -> fields.get(place).getName().equalsIgnoreCase(field.name()))
                .findFirst()
                .orElse(-1);
        if (at < 0) {
          fields.add(
              new io.delta.kernel.types.StructField(
                  field.name(), declare(field.name(), field.dataType()), true));
        } else {
          fields.set(
              at,
              fields.get(at).withDataType(merged(fields.get(at).getDataType(), field.dataType())));
        }
      }
      return new io.delta.kernel.types.StructType(fields);
    } else if (type instanceof io.delta.kernel.types.ArrayType array
        && given instanceof ArrayType more) {
      return new io.delta.kernel.types.ArrayType(
          array.getElementField().withDataType(merged(array.getElementType(), more.elementType())));
    } else if (type instanceof io.delta.kernel.types.MapType map && given instanceof MapType more) {
      return new io.delta.kernel.types.MapType(
          map.getKeyField().withDataType(merged(map.getKeyType(), more.keyType())),
          map.getValueField().withDataType(merged(map.getValueType(), more.valueType())));
    }
    return type;
  }

  private static io.delta.kernel.types.DataType declare(String column, DataType type) {
    return switch (type) {
      case StructType struct -> declare(struct);
      case ArrayType array ->
          new io.delta.kernel.types.ArrayType(declare(column, array.elementType()), true);
      case MapType map ->
          new io.delta.kernel.types.MapType(
              declare(column, map.keyType()), declare(column, map.valueType()), true);
      case DecimalType decimal ->
          new io.delta.kernel.types.DecimalType(decimal.precision(), decimal.scale());
      default ->
          Optional.ofNullable(SIMPLE.get(type))
              .orElseThrow(() ->
                  new WeirException(
                      ErrorCode.TYPE_MISMATCH,
                      "`%s` holds %s, which Weir cannot put in a Delta table. Cast it."
                          .formatted(
                              column,
                              type.kind().isInterval() ? "an interval" : "a null of no type")));
    };
  }
}
