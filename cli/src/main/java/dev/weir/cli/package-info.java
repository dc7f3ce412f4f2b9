/** The command line, which uses the engine's public API and nothing beneath it. */
package dev.weir.cli;
