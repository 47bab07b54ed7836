package runner

import (
	"context"

	"github.com/gradebox/gradebox/runner/internal/source"
)

// A Preview shows what the first records of a file hold.
type Preview = source.Preview

// Peek previews a file of records, in any format that a campaign can read.
func Peek(ctx context.Context, path string) (*Preview, error) {
	var reader source.Reader
	defer reader.Close()
	return reader.Peek(ctx, source.Spec{Path: path})
}
