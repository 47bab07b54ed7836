package canon

import "bytes"

// NullNonFinite appends src to dst with null in place of each NaN, Infinity and
// -Infinity outside a string, which Python writes although JSON has no such
// numbers. If there is none it appends nothing and reports false.
func NullNonFinite(dst, src []byte) (_ []byte, changed bool) {
	copied := 0
	for i := 0; i < len(src); i++ {
		switch src[i] {
		case '"':
			n := StringLength(src[i:])
			if n < 0 {
				n = len(src)
			}
			i += n - 1
		case 'N', 'I', '-':
			for _, word := range [...]string{"NaN", "Infinity", "-Infinity"} {
				if bytes.HasPrefix(src[i:], []byte(word)) {
					dst = append(append(dst, src[copied:i]...), "null"...)
					copied = i + len(word)
					i = copied - 1
					break
				}
			}
		}
	}
	if copied == 0 {
		return dst, false
	}
	return append(dst, src[copied:]...), true
}
