/**
 * The way from a query as written to a physical plan: analysis, optimisation and lowering. Nothing
 * here reads data.
 */
package dev.weir.planner;
