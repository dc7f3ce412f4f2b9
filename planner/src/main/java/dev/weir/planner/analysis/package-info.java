/**
 * Resolves a query's names and types into a logical plan, and explains what is wrong with one that
 * has none.
 */
package dev.weir.planner.analysis;
