/** The interfaces, under Spark's names, of the functions that callers give to a query. */
package dev.weir.function;
