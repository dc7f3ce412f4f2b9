package dev.weir.types;

import java.util.List;

/**
 * Pairs of a key and a value, in the order in which they were given. A value may be null.
 *
 * @param keyType the type of its keys
 * @param valueType the type of its values
 */
public record MapType(DataType keyType, DataType valueType) implements DataType {
  @Override
  public Kind kind() {
    return Kind.MAP;
  }

  @Override
  public List<DataType> memberTypes() {
    return List.of(keyType, valueType);
  }

  @Override
  public String simpleString() {
    return "map<" + keyType.simpleString() + "," + valueType.simpleString() + ">";
  }

  @Override
  public String toString() {
    return simpleString();
  }
}
