package source

import (
	"bytes"
	"math/big"
	"strconv"

	"github.com/gradebox/gradebox/graders/canon"
)

// asLabel returns the text by which a canonical value is known as an id. A whole
// number loses its zero fraction even as text, since a CSV cell cannot say which
// it is. Nothing passes through a float, so 007, 1.10 and long ids stay apart.
func asLabel(v canon.Value) canon.Value {
	if v.Empty() {
		return canon.Value{}
	}
	text := v.Data
	if v.Kind == canon.JSON && isNumber(text) && bytes.ContainsAny(text, "eE") {
		if n := exactly(text); n != nil && n.IsInt() {
			text = n.Num().Append(nil, 10)
		}
	}
	if len(text) > 2 && text[len(text)-1] == '0' {
		if whole, found := bytes.CutSuffix(bytes.TrimRight(text, "0"), []byte(".")); found && isInteger(whole) {
			text = whole
		}
	}
	return canon.Value{Kind: canon.Text, Data: text}
}

// isInteger reports whether text is a whole number as JSON writes it.
func isInteger(text []byte) bool {
	digits := bytes.TrimPrefix(text, []byte("-"))
	return len(digits) > 0 && (digits[0] != '0' || len(digits) == 1) && len(bytes.TrimLeft(digits, "0123456789")) == 0
}

// isNumber reports whether text starts as a JSON number does.
func isNumber(text []byte) bool {
	end := bytes.IndexAny(text, ".eE")
	if end < 0 {
		end = len(text)
	}
	return isInteger(text[:end])
}

// exactly returns a decimal number's value, or nil if it is none or is too vast to write out.
func exactly(number []byte) *big.Rat {
	const maxDigits = 400 // more than any float64 has
	if i := bytes.IndexAny(number, "eE"); i >= 0 {
		if exponent, err := strconv.Atoi(string(number[i+1:])); err != nil || exponent > maxDigits || exponent < -maxDigits {
			return nil
		}
	}
	if len(number) > maxDigits || !isNumber(number) {
		return nil
	}
	n, _ := new(big.Rat).SetString(string(number))
	return n
}
