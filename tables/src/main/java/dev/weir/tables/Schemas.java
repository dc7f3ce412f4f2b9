package dev.weir.tables;

import dev.weir.core.FieldNames;
import dev.weir.types.StructField;
import dev.weir.types.StructType;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;

/** Fits the schema that a table has to one that is declared for it. */
public final class Schemas {
  private Schemas() {}

  /**
   * Returns a value for each wanted field: one made from the place of the field that has its name,
   * or else one for a field that is lacking.
   */
  public static <T> List<T> match(
      StructType own,
      StructType wanted,
      BiFunction<Integer, StructField, T> present,
      Function<StructField, T> lacking) {
    List<String> names = List.of(own.fieldNames());
    return wanted.fields().stream()
        .map(field ->
            FieldNames.find(names, field.name())
                .map(name -> present.apply(names.indexOf(name), field))
                .orElseGet(() -> lacking.apply(field)))
        .toList();
  }
}
