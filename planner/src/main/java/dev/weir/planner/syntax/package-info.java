/** Queries as they were written, in SQL or with DataFrames, before any name is resolved. */
package dev.weir.planner.syntax;
