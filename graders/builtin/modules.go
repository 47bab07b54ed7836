package builtin

import (
	"bytes"
	"embed"
	"encoding/hex"
	"fmt"

	"github.com/klauspost/compress/zstd"
)

//go:embed modules
var modules embed.FS

// Module returns the WebAssembly of the module that an Entry names.
func Module(name string) ([]byte, error) {
	compressed, err := modules.ReadFile("modules/" + name + ".wasm.zst")
	if err != nil {
		return nil, fmt.Errorf("this build has no %s module: run `go generate ./graders/builtin` and build again", name)
	}
	decoder, err := zstd.NewReader(nil, zstd.WithDecoderConcurrency(1))
	if err != nil {
		return nil, err
	}
	defer decoder.Close()
	return decoder.DecodeAll(compressed, nil)
}

// Known reports whether a module with this SHA-256 is, or ever was, built in.
func Known(hash [32]byte) bool {
	list, _ := modules.ReadFile("modules/hashes.txt")
	return bytes.Contains(list, []byte(hex.EncodeToString(hash[:])+" "))
}
