//go:build runtimes

package runtimes

import (
	"embed"
	"io/fs"
)

// Made by `graders/runtimes/build.sh graders/runtimes/embedded`.
//
//go:embed embedded
var built embed.FS

func init() { embedded, _ = fs.Sub(built, "embedded") } // the name is valid
