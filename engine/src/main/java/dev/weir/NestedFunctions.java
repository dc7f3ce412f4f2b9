package dev.weir;

import dev.weir.planner.syntax.Term;

/** The part of {@link functions} that works on arrays, maps and structs. */
class NestedFunctions extends DateFunctions {
  NestedFunctions() {}

  /** Makes an array. */
  public static Column array(Column... elements) {
    return call("array", (Object[]) elements);
  }

  /** Makes a map of keys and values in turn. */
  public static Column map(Column... keysAndValues) {
    return call("map", (Object[]) keysAndValues);
  }

  /** Makes a struct, whose fields are named after the columns. */
  public static Column struct(Column... fields) {
    return call(Term.Apply.STRUCT, (Object[]) fields);
  }

  /** Makes a struct of named columns. */
  public static Column struct(String first, String... more) {
    return struct(ColumnNames.columns(first, more));
  }

  /** Makes a struct of constant names and values in turn. */
  public static Column named_struct(Column... namesAndValues) {
    return call("named_struct", (Object[]) namesAndValues);
  }

  /** Counts by ones or by days, up or down, to the last inclusive. */
  public static Column sequence(Column first, Column last) {
    return call("sequence", first, last);
  }

  /** Counts in steps, to the last inclusive. */
  public static Column sequence(Column first, Column last, Column step) {
    return call("sequence", first, last, step);
  }

  /** Cuts text at each match of a regular expression. */
  public static Column split(Column text, String pattern) {
    return call("split", text, pattern);
  }

  /** Cuts text into at most some number of parts, if that is above 0. */
  public static Column split(Column text, String pattern, int limit) {
    return call("split", text, pattern, limit);
  }

  /** Counts the elements of an array or the pairs of a map. */
  public static Column size(Column collection) {
    return call("size", collection);
  }

  /** Tests for an element, and is null if only a null could be it. */
  public static Column array_contains(Column array, Object value) {
    return call("array_contains", array, value);
  }

  /** Finds an element, counted from 1, or gives 0. */
  public static Column array_position(Column array, Object value) {
    return call("array_position", array, value);
  }

  /** Returns a map's value, or an array's element counted from 1 or back from -1. */
  public static Column element_at(Column collection, Object key) {
    return call("element_at", collection, key);
  }

  /** Is like {@link #element_at}, but gives null outside an array. */
  public static Column try_element_at(Column collection, Column key) {
    return call("try_element_at", collection, key);
  }

  /** Returns an element counted from 0, or null outside the array. */
  public static Column get(Column array, Column index) {
    return call("get", array, index);
  }

  /** Sorts ascending, with nulls first. */
  public static Column sort_array(Column array) {
    return call("sort_array", array);
  }

  /** Sorts either way, with nulls as the least. */
  public static Column sort_array(Column array, boolean ascending) {
    return call("sort_array", array, ascending);
  }

  /** Keeps the first of equal elements. */
  public static Column array_distinct(Column array) {
    return call("array_distinct", array);
  }

  /** Returns the least element that is not null. */
  public static Column array_min(Column array) {
    return call("array_min", array);
  }

  /** Returns the greatest element that is not null. */
  public static Column array_max(Column array) {
    return call("array_max", array);
  }

  /** Joins the elements that are not null as text. */
  public static Column array_join(Column array, String separator) {
    return call("array_join", array, separator);
  }

  /** Sorts ascending, with nulls last. */
  public static Column array_sort(Column array) {
    return call("array_sort", array);
  }

  /** Takes some elements, from one that is counted from 1 or back from -1. */
  public static Column slice(Column array, int start, int length) {
    return call("slice", array, start, length);
  }

  /** Takes some elements, from a computed position. */
  public static Column slice(Column array, Column start, Column length) {
    return call("slice", array, start, length);
  }

  /** Makes one array of an array of arrays, or null if any of them is. */
  public static Column flatten(Column arrays) {
    return call("flatten", arrays);
  }

  /** Leaves out the nulls. */
  public static Column array_compact(Column array) {
    return call("array_compact", array);
  }

  /** Leaves out the elements that equal a value. */
  public static Column array_remove(Column array, Object value) {
    return call("array_remove", array, value);
  }

  /** Adds an element at the end. */
  public static Column array_append(Column array, Object value) {
    return call("array_append", array, value);
  }

  /** Adds an element at the start. */
  public static Column array_prepend(Column array, Object value) {
    return call("array_prepend", array, value);
  }

  /** Keeps one of each element that either array has. */
  public static Column array_union(Column first, Column second) {
    return call("array_union", first, second);
  }

  /** Keeps one of each element that both arrays have. */
  public static Column array_intersect(Column first, Column second) {
    return call("array_intersect", first, second);
  }

  /** Keeps one of each element that only the first array has. */
  public static Column array_except(Column first, Column second) {
    return call("array_except", first, second);
  }

  /** Gives a group of each match of a regular expression; group 0 is the whole match. */
  public static Column regexp_extract_all(Column text, Column pattern, Column group) {
    return call("regexp_extract_all", text, pattern, group);
  }

  /** Returns a map's keys. */
  public static Column map_keys(Column map) {
    return call("map_keys", map);
  }

  /** Returns a map's values. */
  public static Column map_values(Column map) {
    return call("map_values", map);
  }

  /** Gives a row for each element, or for each key and value. */
  public static Column explode(Column collection) {
    return call("explode", collection);
  }

  /** Is like {@link #explode}, but keeps a row that has none, with nulls. */
  public static Column explode_outer(Column collection) {
    return call("explode_outer", collection);
  }

  /** Is like {@link #explode}, with the position from 0 first. */
  public static Column posexplode(Column collection) {
    return call("posexplode", collection);
  }

  /** Is like {@link #explode_outer}, with the position from 0 first. */
  public static Column posexplode_outer(Column collection) {
    return call("posexplode_outer", collection);
  }

  /** Gathers a group's values that are not null, in no certain order. */
  public static Column collect_list(Column value) {
    return call("collect_list", value);
  }

  /** Gathers a named column's values. */
  public static Column collect_list(String column) {
    return call("collect_list", ColumnNames.columns(column)[0]);
  }

  /** Gathers a group's distinct values that are not null, in no certain order. */
  public static Column collect_set(Column value) {
    return call("collect_set", value);
  }

  /** Gathers a named column's distinct values. */
  public static Column collect_set(String column) {
    return call("collect_set", ColumnNames.columns(column)[0]);
  }
}
