package dev.weir.types;

import java.util.List;

/**
 * A list of values of one type, any of which may be null.
 *
 * @param elementType the type of its elements
 */
public record ArrayType(DataType elementType) implements DataType {
  @Override
  public Kind kind() {
    return Kind.ARRAY;
  }

  @Override
  public List<DataType> memberTypes() {
    return List.of(elementType);
  }

  @Override
  public String simpleString() {
    return "array<" + elementType.simpleString() + ">";
  }

  @Override
  public String toString() {
    return simpleString();
  }
}
