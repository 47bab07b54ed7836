package number

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// thinSpace stands for every space that typesetters put between groups of digits.
const thinSpace = '\x1f'

// spellings maps LaTeX to what the scanner reads. A prefix comes after what it
// is a prefix of.
var spellings = [...][2]string{
	{`{,}`, ","}, {`{.}`, "."}, {`{-}`, "-"}, {`\!`, ""}, {`\$`, "$"}, {`\%`, "%"},
	{`\,`, string(thinSpace)}, {`\;`, string(thinSpace)}, {`\:`, string(thinSpace)}, {`\ `, string(thinSpace)},
	{`\dfrac`, `\frac`}, {`\tfrac`, `\frac`}, {`\cfrac`, `\frac`}, {`\nicefrac`, `\frac`},
	{`\times`, "*"}, {`\cdots`, " "}, {`\cdot`, "*"}, {`\left`, " "}, {`\right`, ""}, {`\displaystyle`, ""},
	{`\pounds`, "$"}, {`\euro`, "$"}, {`\textdollar`, "$"},
}

// styles change only how their argument looks.
var styles = [...]string{`\text{`, `\textbf{`, `\mathbf{`, `\mathrm{`, `\boldsymbol{`, `\num{`}

// simplify rewrites Unicode's and LaTeX's ways to write a number as ASCII's.
func simplify(text string) string {
	i := 0
	for i < len(text) && text[i] < utf8.RuneSelf && text[i] != '\\' && text[i] != '{' {
		i++
	}
	if i == len(text) {
		return text
	}
	var simple strings.Builder
	simple.Grow(len(text) + 16)
	simple.WriteString(text[:i])
	var previous rune
	for text = text[i:]; text != ""; {
		r, width := utf8.DecodeRuneInString(text)
		plain := text[:width]
		if r == '\\' || r == '{' {
			plain, width = simplifyLaTeX(text)
		} else if r >= utf8.RuneSelf {
			plain = simplifyRune(r, previous, plain)
		}
		simple.WriteString(plain)
		previous, text = r, text[width:]
	}
	return simple.String()
}

func simplifyLaTeX(text string) (plain string, width int) {
	for _, spelling := range &spellings {
		if strings.HasPrefix(text, spelling[0]) {
			return spelling[1], len(spelling[0])
		}
	}
	for _, style := range &styles {
		// Only a style around a bare number or sign matters, as in -\textbf{5}.
		if rest, ok := strings.CutPrefix(text, style); ok {
			if after := strings.TrimLeft(rest, "0123456789.,-"); strings.HasPrefix(after, "}") {
				return rest[:len(rest)-len(after)], len(text) - len(after) + 1
			}
		}
	}
	return text[:1], 1
}

const superscripts = "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺"

func simplifyRune(r, previous rune, unchanged string) string {
	switch r {
	case '−', '–', '‐', '‑', '‒', '﹣', '－', '➖':
		return "-"
	case '．', '٫':
		return "."
	case '٬':
		return ","
	case '，': // between ASCII digits, Chinese uses it for a list
		if '０' <= previous && previous <= '９' {
			return ","
		}
	case '’':
		return "'"
	case '\u00a0', '\u2009', '\u202f', '\u2007':
		return string(thinSpace)
	case '⁄', '∕', '／':
		return "/"
	case '×', '·', '⋅':
		return "*"
	case 'π':
		return `\pi `
	case '√':
		return `\sqrt `
	}
	if at := strings.IndexRune(superscripts, r); at >= 0 {
		i := utf8.RuneCountInString(superscripts[:at])
		if strings.ContainsRune(superscripts, previous) {
			return "0123456789-+"[i : i+1]
		}
		return "^" + "0123456789-+"[i:i+1]
	}
	if fraction := vulgarFraction(r); fraction != "" {
		return `\frac` + fraction
	}
	if unicode.IsDigit(r) {
		// Each script's digits are ten code points in order, and some adjoin.
		zero := r
		for unicode.IsDigit(zero - 1) {
			zero--
		}
		return "0123456789"[(r-zero)%10:][:1]
	}
	if unicode.Is(unicode.Sc, r) {
		return "$"
	}
	return unchanged
}

// vulgarFraction returns the arguments of \frac for a character such as ½.
func vulgarFraction(r rune) string {
	switch {
	case '¼' <= r && r <= '¾':
		return [...]string{"14", "12", "34"}[r-'¼']
	case '⅐' <= r && r <= '⅞':
		return [...]string{"17", "19", "1{10}", "13", "23", "15", "25", "35", "45", "16", "56", "18", "38", "58", "78"}[r-'⅐']
	}
	return ""
}
