package dev.weir.formats.parquet;

import static java.util.Objects.requireNonNull;

import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.formats.parquet.decoding.Damage;
import dev.weir.formats.parquet.decoding.SparkSchema;
import dev.weir.formats.parquet.pages.ColumnFormat;
import dev.weir.formats.parquet.pages.OldCalendar;
import dev.weir.types.StructField;
import dev.weir.types.StructType;
import dev.weir.vectors.Member;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import org.jspecify.annotations.Nullable;

/**
 * Reads a footer's schema, which is a tree written depth first, with the old forms of lists too.
 */
final class SchemaTree {
  /** An array or map takes two levels of groups. */
  private static final int DEEPEST = 102;

  static final String ID_MARK = "\0#";

  private final FileMetaData metadata;
  private final FooterOptions options;
  private final Iterator<SchemaElement> elements;
  private final OldCalendar calendar;
  private final boolean fromSpark;
  private final List<String> sparkTypes;
  private int leaves;

  /** An element and those under it, but for groups that hold no values. */
  private record Element(SchemaElement own, List<Element> children, int leaf) {
    boolean isRepeated() {
      return own.getRepetition_type() == FieldRepetitionType.REPEATED;
    }

    String name() {
      return requireNonNull(own.getName());
    }
  }

  static String nameOfId(int id) {
    return ID_MARK + id;
  }

  private String name(Element field) {
    return options.byId() && field.own.isSetField_id()
        ? nameOfId(field.own.getField_id())
        : field.name();
  }

  SchemaTree(FileMetaData metadata, FooterOptions options) {
    this.options = options;
    this.metadata = metadata;
    elements = requireNonNull(metadata.getSchema()).iterator();
    calendar = OldCalendar.of(metadata);
    sparkTypes = SparkSchema.leafTypes(metadata);
    fromSpark =
        metadata.getKey_value_metadataSize() > 0
            && requireNonNull(metadata.getKey_value_metadata()).stream()
                .anyMatch(note -> String.valueOf(note.getKey()).startsWith("org.apache.spark."));
  }

  /** Returns the columns by name, in order. */
  Map<String, Node> columns() {
    Map<String, Node> columns = new LinkedHashMap<>();
    for (Element column : parse(0).children) {
      Node node = field(column, 0, 0);
      Damage.require(columns.put(name(column), node) == null, "two columns have one name");
      if (node.leaf() == null) {
        Member.of(node.type());
      }
    }
    for (RowGroup group : requireNonNull(metadata.getRow_groups())) {
      Damage.require(group.getColumnsSize() == leaves, "a row group does not match the schema");
    }
    return columns;
  }

  private Element parse(int depth) {
    Damage.require(elements.hasNext(), "its schema ends too soon");
    if (depth > DEEPEST) {
      throw new WeirException(ErrorCode.LIMIT_EXCEEDED, "A type may nest 50 deep.");
    }
    SchemaElement own = elements.next();
    List<Element> children = new ArrayList<>();
    for (int child = 0; child < own.getNum_children(); child++) {
      Element next = parse(depth + 1);
      if (next.leaf >= 0 || !next.children.isEmpty()) {
        children.add(next);
      }
    }
    return new Element(
        own, children, depth > 0 && own.getNum_children() <= 0 && own.isSetType() ? leaves++ : -1);
  }

  /** Takes the levels of the parent. A repeated field that no list claims is a list by itself. */
  private Node field(Element element, int defined, int repetition) {
    return element.isRepeated()
        ? Node.repeated(
            defined, repetition + 1, List.of(content(element, defined + 1, repetition + 1)))
        : content(
            element,
            defined + (element.own.getRepetition_type() == FieldRepetitionType.OPTIONAL ? 1 : 0),
            repetition);
  }

  private Node content(Element element, int defined, int repetition) {
    if (element.leaf >= 0) {
      Footer.Column column = column(element);
      return new Node(column.format().type(), defined, repetition, List.of(), null, column);
    }
    LogicalType logical =
        Objects.requireNonNullElseGet(element.own.getLogicalType(), LogicalType::new);
    ConvertedType converted = element.own.getConverted_type();
    Element entry = element.children.getFirst();
    if (element.children.size() == 1 && entry.isRepeated()) {
      boolean isList = logical.isSetLIST() || converted == ConvertedType.LIST;
      boolean isMap =
          logical.isSetMAP()
              || converted == ConvertedType.MAP
              || converted == ConvertedType.MAP_KEY_VALUE;
      // Older writers made the repeated group itself the element.
      if (isList
          && (entry.children.size() != 1
              || entry.children.getFirst().isRepeated()
              || entry.name().equals("array")
              || entry.name().equals(element.name() + "_tuple"))) {
        return Node.repeated(
            defined, repetition + 1, List.of(content(entry, defined + 1, repetition + 1)));
      } else if (isList || (isMap && entry.leaf < 0 && entry.children.size() <= 2)) {
        return Node.repeated(
            defined,
            repetition + 1,
            entry.children.stream().map(part -> field(part, defined + 1, repetition + 1)).toList());
      }
    }
    List<@Nullable Node> members = new ArrayList<>();
    List<StructField> fields = new ArrayList<>();
    Set<String> names = new HashSet<>();
    for (Element child : element.children) {
      Damage.require(names.add(name(child)), "two fields have one name");
      Node member = field(child, defined, repetition);
      members.add(member);
      fields.add(new StructField(name(child), member.type(), true));
    }
    return new Node(new StructType(fields), defined, repetition, members, null, null);
  }

  private Footer.Column column(Element element) {
    ColumnFormats stored = new ColumnFormats(element.own, options.truncatesNanos());
    ColumnFormat format =
        element.leaf < sparkTypes.size() && sparkTypes.get(element.leaf).startsWith("interval ")
            ? stored.interval(sparkTypes.get(element.leaf))
            : stored.choose();
    boolean ordered =
        element.leaf < metadata.getColumn_ordersSize()
            && requireNonNull(metadata.getColumn_orders()).get(element.leaf).isSetTYPE_ORDER();
    return new Footer.Column(
        element.leaf,
        calendar.applyTo(format),
        ordered && !calendar.movesTimes(format),
        stored.isRewritable(format.type(), fromSpark));
  }
}
