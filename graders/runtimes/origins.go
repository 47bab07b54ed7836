package runtimes

import (
	"fmt"
	"strings"

	"github.com/go-json-experiment/json"
)

// originsModule turns esbuild's source map into the table with which shim.js names
// the user's file and line: [line, column, "file:line"] wherever the last changes.
func originsModule(sourceMap []byte) ([]byte, error) {
	var parsed struct {
		Sources  []string `json:"sources"`
		Mappings string   `json:"mappings"`
	}
	if err := json.Unmarshal(sourceMap, &parsed); err != nil {
		return nil, err
	}
	table := [][]any{}
	var file, line int
	last := ""
	for bundleLine, segments := range strings.Split(parsed.Mappings, ";") {
		column := 0
		for segment := range strings.SplitSeq(segments, ",") {
			steps := decodeVLQ(segment)
			if len(steps) < 3 {
				continue
			}
			column, file, line = column+steps[0], file+steps[1], line+steps[2]
			if place := fmt.Sprintf("%s:%d", parsed.Sources[file], line+1); place != last {
				table, last = append(table, []any{bundleLine + 1, column + 1, place}), place
			}
		}
	}
	text, err := json.Marshal(table)
	return fmt.Appendf(nil, "export default %s;\n", text), err
}

// decodeVLQ reads a source map's signed numbers, which have five bits to a base-64 digit.
func decodeVLQ(segment string) (numbers []int) {
	const digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"
	const more = 32
	value, shift := 0, 0
	for _, c := range segment {
		digit := strings.IndexRune(digits, c)
		value, shift = value|(digit%more)<<shift, shift+5
		if digit < more {
			magnitude, negative := value>>1, value&1 == 1
			if negative {
				magnitude = -magnitude
			}
			numbers = append(numbers, magnitude)
			value, shift = 0, 0
		}
	}
	return numbers
}
