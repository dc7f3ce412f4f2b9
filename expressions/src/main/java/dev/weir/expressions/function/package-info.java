/**
 * The one registry of functions and operators that SQL and DataFrames share: for each, its type
 * rules and its operation on one row.
 */
package dev.weir.expressions.function;
