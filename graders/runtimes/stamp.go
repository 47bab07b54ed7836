package runtimes

import (
	"crypto/sha256"
	"embed"
	"fmt"
	"io/fs"
)

// stampFile is where build.sh records which shims it built into the runtimes.
const stampFile = "SHIMS"

//go:embed abi.h javascript/*.c javascript/*.js python/*.c python/*.h python/*.py
var shims embed.FS

// shimsStamp returns what stampFile holds when the runtimes were built from this source.
func shimsStamp() string {
	hash := sha256.New()
	for _, pattern := range []string{"abi.h", "javascript/*.c", "javascript/*.js", "python/*.c", "python/*.h", "python/*.py"} {
		names, _ := fs.Glob(shims, pattern) // the pattern is valid, and what it finds is there
		for _, name := range names {
			content, _ := shims.ReadFile(name)
			hash.Write(content)
		}
	}
	return fmt.Sprintf("%x\n", hash.Sum(nil))
}
