package dev.weir.formats.parquet;

import static java.util.Objects.requireNonNull;

import dev.weir.core.FieldNames;
import dev.weir.types.ArrayType;
import dev.weir.types.DataType;
import dev.weir.types.MapType;
import dev.weir.types.StructField;
import dev.weir.types.StructType;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A column of a file, or a part of one, and the levels that tell its rows apart.
 *
 * @param defined the least definition level at which it is not null
 * @param repetition the repetition level that goes on with it, if it is an array or a map, whose
 *     members are defined from one level higher
 * @param members those of its type, of which a struct's are null where the file lacks them
 * @param unwanted a part that is read only to tell which rows are null, if no member is wanted
 * @param leaf the stored column, if it has no members
 */
record Node(
    DataType type,
    int defined,
    int repetition,
    List<@Nullable Node> members,
    @Nullable Node unwanted,
    Footer.@Nullable Column leaf) {
  /** Returns its stored columns, in order. */
  Stream<Node> leaves() {
    return leaf != null
        ? Stream.of(this)
        : Stream.concat(members.stream(), Stream.of(unwanted))
            .filter(Objects::nonNull)
            .flatMap(Node::leaves);
  }

  /**
   * Returns it in the shape of another type, matching fields by name, in any case. Its leaves keep
   * their types.
   */
  Node shaped(DataType wanted) {
    if (leaf != null) {
      return this;
    }
    List<@Nullable Node> parts = new ArrayList<>();
    if (wanted instanceof StructType struct) {
      List<String> own = List.of(((StructType) type).fieldNames());
      List<StructField> fields = new ArrayList<>();
      for (StructField field : struct.fields()) {
        Node part =
            FieldNames.find(own, field.name())
                .map(name -> members.get(own.indexOf(name)))
                .map(member -> member.shaped(field.dataType()))
                .orElse(null);
        parts.add(part);
        fields.add(part == null ? field : new StructField(field.name(), part.type, true));
      }
      return new Node(
          new StructType(fields),
          defined,
          repetition,
          parts,
          parts.stream().allMatch(Objects::isNull) ? members.getFirst() : null,
          null);
    }
    return repeated(
        defined,
        repetition,
        IntStream.range(0, members.size())
            .mapToObj(at -> requireNonNull(members.get(at)).shaped(wanted.memberTypes().get(at)))
            .toList());
  }

  /** Returns an array of one part, or a map of two. */
  static Node repeated(int defined, int repetition, List<Node> parts) {
    DataType type =
        parts.size() == 1
            ? new ArrayType(parts.getFirst().type)
            : new MapType(parts.getFirst().type, parts.getLast().type);
    return new Node(type, defined, repetition, new ArrayList<>(parts), null, null);
  }
}
