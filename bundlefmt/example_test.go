package bundlefmt_test

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"log"
	"testing/fstest"

	"github.com/gradebox/gradebox/bundlefmt"
)

func Example() {
	notes := []byte("made up\n")
	manifest := &bundlefmt.Manifest{
		Format:      bundlefmt.Format,
		Engine:      1,
		Algorithm:   bundlefmt.Algorithm,
		Fingerprint: fmt.Sprintf("sha256:%x", sha256.Sum256(nil)),
		Members: []bundlefmt.Member{
			{Path: "attachments/notes.txt", Length: int64(len(notes)), SHA256: fmt.Sprintf("%x", sha256.Sum256(notes))},
		},
	}
	for _, content := range []string{"made up\n", "altered\n"} {
		var file bytes.Buffer
		files := fstest.MapFS{"attachments/notes.txt": {Data: []byte(content)}}
		if err := bundlefmt.Write(&file, bundlefmt.Zstd, manifest, nil, files); err != nil {
			log.Fatal(err)
		}
		bundle, err := bundlefmt.Read(&file, bundlefmt.DefaultLimit(int64(file.Len())), nil)
		fmt.Println(bundle.Manifest.Size(), err)
	}
	// Output:
	// 8 <nil>
	// 8 "attachments/notes.txt": its SHA-256 is not the one in the manifest
}
