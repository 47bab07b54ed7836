package rewrite

import (
	"slices"

	"github.com/gradebox/gradebox/wasm/internal/format"
)

// maxGap bounds the zeros that joinData adds for each segment.
const maxGap = 256

// joinData joins neighbouring segments. Go's linker leaves out each short run of zeros, which
// makes tens of thousands, and wazero takes as long over those as over the rest of a start.
func joinData(segments []format.Data) (joined []format.Data) {
	var end int64 // of all so far
	for _, data := range segments {
		gap := int64(data.Offset) - end
		if data.Mode != format.Active || gap < 0 {
			return segments
		}
		if end += gap + int64(len(data.Bytes)); len(joined) == 0 || gap > maxGap {
			data.Bytes = slices.Clip(data.Bytes)
			joined = append(joined, data)
			continue
		}
		last := &joined[len(joined)-1].Bytes
		*last = append(append(*last, make([]byte, gap)...), data.Bytes...)
	}
	return joined
}
