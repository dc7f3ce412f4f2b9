package dev.weir.arrow;

import java.util.ArrayList;
import java.util.List;
import java.util.function.LongUnaryOperator;
import org.apache.arrow.vector.ipc.message.ArrowFieldNode;
import org.apache.arrow.vector.types.DateUnit;
import org.apache.arrow.vector.types.FloatingPointPrecision;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;

/** Finds the buffers of each of Arrow's layouts in a record batch. */
final class ArrowColumns {
  private static final long MILLIS_A_DAY = 86_400_000;

  private ArrowColumns() {}

  /** Returns the field of a dictionary's values. */
  static Field decoded(Field field) {
    return new Field(field.getName(), FieldType.nullable(field.getType()), field.getChildren());
  }

  /** Takes a field's nodes and buffers. */
  static ArrowColumn take(Field declared, Body body) {
    Field field = ArrowTypes.stored(declared);
    ArrowFieldNode node = body.nextNode();
    int rows = node.getLength();
    Span.require(rows >= 0, "a length is negative");
    if (field.getType() instanceof ArrowType.Null && field.getDictionary() == null) {
      return new FlatColumns.Nulls(rows);
    }
    Span validity = body.nextBuffer();
    ArrowColumn.Header header =
        new ArrowColumn.Header(
            ArrowTypes.type(field),
            rows,
            node.getNullCount() == 0 ? 0 : validity.holding(Math.ceilDiv(rows, Byte.SIZE)));
    if (field.getDictionary() != null) {
      ArrowType.Int code = field.getDictionary().getIndexType();
      Span.require(
          List.of(8, 16, 32, 64).contains(code.getBitWidth()),
          "a dictionary's codes have no usual width");
      ArrowColumn values = body.dictionary(field);
      Span.require(
          values.layout.type.equals(header.type()), "a dictionary is not of its field's type");
      return new NestedColumns.Coded(
          header, body.nextBuffer(), code.getBitWidth() / Byte.SIZE, code.getIsSigned(), values);
    }
    return header.type().kind().isNested()
        ? nested(field, header, body)
        : flat(field.getType(), header, body);
  }

  private static ArrowColumn nested(Field field, ArrowColumn.Header header, Body body) {
    int rows = header.length();
    if (field.getType() instanceof ArrowType.Struct) {
      List<ArrowColumn> fields = new ArrayList<>();
      field.getChildren().forEach(child -> fields.add(take(child, body)));
      return new NestedColumns.Structs(header, fields);
    }
    Ranges ranges =
        switch (field.getType()) {
          case ArrowType.FixedSizeList list -> Ranges.even(list.getListSize());
          case ArrowType.LargeList _ -> Ranges.of(body.nextBuffer(), Long.BYTES, rows);
          case ArrowType.ListView _ ->
              Ranges.of(body.nextBuffer(), body.nextBuffer(), Integer.BYTES, rows);
          case ArrowType.LargeListView _ ->
              Ranges.of(body.nextBuffer(), body.nextBuffer(), Long.BYTES, rows);
          default -> Ranges.of(body.nextBuffer(), Integer.BYTES, rows);
        };
    return new NestedColumns.Lists(header, ranges, take(field.getChildren().getFirst(), body));
  }

  private static ArrowColumn flat(ArrowType type, ArrowColumn.Header header, Body body) {
    Span first = body.nextBuffer();
    return switch (type) {
      case ArrowType.Bool _ -> new FlatColumns.Booleans(header, first);
      case ArrowType.Int number when !number.getIsSigned() ->
          new FlatColumns.Converted(
              header,
              first,
              number.getBitWidth() / Byte.SIZE,
              value -> value & -1L >>> (Long.SIZE - number.getBitWidth()));
      case ArrowType.FloatingPoint number
          when number.getPrecision() == FloatingPointPrecision.HALF ->
          new FlatColumns.Converted(
              header,
              first,
              Short.BYTES,
              half -> Float.floatToRawIntBits(Float.float16ToFloat((short) half)));
      case ArrowType.Decimal _ -> new FlatColumns.Decimals(header, first);
      case ArrowType.Date date when date.getUnit() == DateUnit.MILLISECOND ->
          new FlatColumns.Converted(
              header,
              first,
              Long.BYTES,
              millis -> Math.toIntExact(Math.floorDiv(millis, MILLIS_A_DAY)));
      case ArrowType.Timestamp time -> times(header, first, time.getUnit());
      case ArrowType.Duration length -> times(header, first, length.getUnit());
      case ArrowType.Utf8 _, ArrowType.Binary _ ->
          new FlatColumns.Bytes(
              header, Ranges.of(first, Integer.BYTES, header.length()), body.nextBuffer());
      case ArrowType.LargeUtf8 _, ArrowType.LargeBinary _ ->
          new FlatColumns.Bytes(
              header, Ranges.of(first, Long.BYTES, header.length()), body.nextBuffer());
      case ArrowType.FixedSizeBinary fixed ->
          new FlatColumns.Bytes(header, Ranges.even(fixed.getByteWidth()), first);
      case ArrowType.Utf8View _, ArrowType.BinaryView _ -> {
        List<Span> data = new ArrayList<>();
        for (long count = body.nextBufferCount(); data.size() < count; ) {
          data.add(body.nextBuffer());
        }
        yield new FlatColumns.ByteViews(header, first, data);
      }
      default -> new FlatColumns.Same(header, first);
    };
  }

  private static ArrowColumn times(ArrowColumn.Header header, Span data, TimeUnit unit) {
    return switch (unit) {
      case MICROSECOND -> new FlatColumns.Same(header, data);
      case SECOND -> times(header, data, seconds -> Math.multiplyExact(seconds, 1_000_000));
      case MILLISECOND -> times(header, data, millis -> Math.multiplyExact(millis, 1000));
      case NANOSECOND -> times(header, data, nanos -> Math.floorDiv(nanos, 1000));
    };
  }

  private static ArrowColumn times(
      ArrowColumn.Header header, Span data, LongUnaryOperator toMicros) {
    return new FlatColumns.Converted(header, data, Long.BYTES, toMicros);
  }
}
