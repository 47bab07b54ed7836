package input

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestTinyRecordsComeInSmallBlocks(t *testing.T) {
	dir, text := t.TempDir(), strings.Repeat("1\n", 300_000)+"last"
	if err := os.WriteFile(filepath.Join(dir, "a.txt"), []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	file, err := new(Store).File(dir, "a.txt", nil)
	if err != nil {
		t.Fatal(err)
	}
	window, err := file.Text()
	if err != nil {
		t.Fatal(err)
	}
	defer window.Close()
	var got strings.Builder
	err = window.Blocks(WholeLines, "", func(line int, block []byte) error {
		if line != 1+got.Len()/2 || CountLines(block) > 2*blockLines {
			t.Errorf("after %d bytes, a block of %d lines from line %d", got.Len(), CountLines(block), line)
		}
		got.Write(block)
		return nil
	})
	if err != nil || got.String() != text {
		t.Errorf("%d of %d bytes, %v", got.Len(), len(text), err)
	}
}
