/**
 * How a driver's rows become the chunks of a file. A write that keeps its order has one driver,
 * which shares the encoding with the engine's workers.
 */
package dev.weir.formats.encoding;
