package dev.weir.spark;

import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.expressions.text.IntervalText;
import dev.weir.types.ArrayType;
import dev.weir.types.DataType;
import dev.weir.types.DataTypes;
import dev.weir.types.DecimalType;
import dev.weir.types.MapType;
import dev.weir.types.StructField;
import dev.weir.types.StructType;
import java.util.List;
import java.util.stream.Stream;

/** Weir's types as Spark's, and back. The two call their plain types by the same names. */
final class SparkTypes {
  private static final List<DataType> PLAIN =
      List.of(
          DataTypes.NullType,
          DataTypes.BooleanType,
          DataTypes.ByteType,
          DataTypes.ShortType,
          DataTypes.IntegerType,
          DataTypes.LongType,
          DataTypes.FloatType,
          DataTypes.DoubleType,
          DataTypes.StringType,
          DataTypes.BinaryType,
          DataTypes.DateType,
          DataTypes.TimestampType,
          DataTypes.TimestampNTZType,
          DataTypes.CalendarIntervalType);

  private SparkTypes() {}

  static StructType toWeir(org.apache.spark.sql.types.StructType schema) {
    return new StructType(
        Stream.of(schema.fields())
            .map(each ->
                new StructField(each.name(), toWeir(each.dataType(), each.name()), each.nullable()))
            .toList());
  }

  private static DataType toWeir(org.apache.spark.sql.types.DataType type, String column) {
    return switch (type) {
      case org.apache.spark.sql.types.DecimalType decimal ->
          new DecimalType(decimal.precision(), decimal.scale());
      case org.apache.spark.sql.types.ArrayType array ->
          new ArrayType(toWeir(array.elementType(), column));
      case org.apache.spark.sql.types.MapType map ->
          new MapType(toWeir(map.keyType(), column), toWeir(map.valueType(), column));
      case org.apache.spark.sql.types.StructType struct ->
          new StructType(
              Stream.of(struct.fields())
                  .map(each -> new StructField(each.name(), toWeir(each.dataType(), column), true))
                  .toList());
      default ->
          PLAIN.stream()
              .filter(plain -> plain.simpleString().equals(type.simpleString()))
              .findFirst()
              .or(() -> IntervalText.typeNamed(type.simpleString()))
              .orElseThrow(() ->
                  new WeirException(
                      ErrorCode.UNSUPPORTED,
                      "Column `%s` has the type %s, which Weir lacks. Cast it in Spark first."
                          .formatted(column, type.simpleString())));
    };
  }

  static org.apache.spark.sql.types.StructType toSpark(StructType schema) {
    org.apache.spark.sql.types.StructType fields = new org.apache.spark.sql.types.StructType();
    for (StructField field : schema.fields()) {
      fields = fields.add(field.name(), sparkType(field.dataType()), field.nullable());
    }
    return fields;
  }

  private static org.apache.spark.sql.types.DataType sparkType(DataType type) {
    return switch (type) {
      case ArrayType array ->
          new org.apache.spark.sql.types.ArrayType(sparkType(array.elementType()), true);
      case MapType map ->
          new org.apache.spark.sql.types.MapType(
              sparkType(map.keyType()), sparkType(map.valueType()), true);
      case StructType struct -> toSpark(struct);
      default -> org.apache.spark.sql.types.DataType.fromDDL(type.simpleString());
    };
  }
}
