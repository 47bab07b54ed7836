package builtin

import (
	"bytes"
	"embed"
	"encoding/hex"
	"fmt"

	"github.com/klauspost/compress/zstd"
)

var (
	//go:embed modules/*.wasm.zst
	modules embed.FS
	//go:embed modules/hashes.txt
	hashes []byte
)

// Module returns the WebAssembly of the module that an Entry names.
func Module(name string) []byte {
	compressed, _ := modules.ReadFile("modules/" + name + ".wasm.zst")
	module, err := zstd.DecodeTo(nil, compressed)
	if err != nil || len(module) == 0 {
		panic(fmt.Sprintf("this build has no sound %s module: run `go generate ./graders/builtin` and build again", name))
	}
	return module
}

// Hash returns the SHA-256 of a Module without unpacking it.
func Hash(name string) (hash [32]byte) {
	if end := bytes.LastIndex(hashes, []byte("  "+name+"\n")); end >= 0 {
		_, _ = hex.Decode(hash[:], hashes[end-hex.EncodedLen(len(hash)):end])
	}
	return hash
}

// Known reports whether a module with this SHA-256 is, or ever was, built in.
func Known(hash [32]byte) bool {
	return bytes.Contains(hashes, []byte(hex.EncodeToString(hash[:])+" "))
}
