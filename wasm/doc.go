// Package wasm runs untrusted WebAssembly 2.0 modules under caps on memory,
// fuel and time, with results that are the same on every machine.
//
// [Cache.Compile] checks a module and instruments it. Each goroutine then takes
// an [Instance], which is set up once and snapshotted. For every record it calls
// exports ([Instance.Call]) or runs a WASI command ([Instance.Run]), reads the
// [Outcome], and returns to the snapshot with [Instance.Reset].
//
// The guest sees WASI preview 1 with no network, environment or host files.
// docs/sandbox.md has the fuel rule, the limits and the threat model.
package wasm
