/** Column types and schemas, under Spark's names. */
package dev.weir.types;
