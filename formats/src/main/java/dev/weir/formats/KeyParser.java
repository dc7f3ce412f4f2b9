package dev.weir.formats;

import java.io.Serializable;
import java.util.function.Function;

/** Makes a key's value of a folder's text, in this process or in another. */
@FunctionalInterface
public interface KeyParser extends Function<String, Object>, Serializable {}
