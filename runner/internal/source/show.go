package source

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/gradebox/gradebox/graders/canon"
	"github.com/gradebox/gradebox/runner/internal/source/input"
)

// quote returns text as a TOML string in which nothing can act on a terminal.
func quote(text string) string {
	const maxLength = 200
	var b strings.Builder
	for i, r := range text {
		switch {
		case i >= maxLength:
			return `"` + b.String() + `…"`
		case r == '"' || r == '\\':
			b.WriteString(`\` + string(r))
		case unicode.IsGraphic(r):
			b.WriteRune(r)
		case r <= 0xffff:
			fmt.Fprintf(&b, `\u%04X`, r)
		default:
			fmt.Fprintf(&b, `\U%08X`, r)
		}
	}
	return `"` + b.String() + `"`
}

// tomlKey quotes a key unless TOML takes it bare.
func tomlKey(key string) string {
	if key == "" || strings.Trim(key, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-") != "" {
		return quote(key)
	}
	return key
}

// showKey quotes a key or path only if it could be misread within a sentence.
func showKey(key string) string {
	if word := strings.ReplaceAll(key, ".", ""); tomlKey(word) != word || len(key) > 100 {
		return quote(key)
	}
	return key
}

func showValue(v canon.Value) string {
	if v.Kind == canon.Text {
		return quote(string(v.Data))
	}
	return input.Printable(fmt.Sprintf("%.200s", v.Data))
}

func listKeys(keys []string) string {
	const maxKeys = 40
	var shown []string
	for _, key := range keys[:min(len(keys), maxKeys+1)] {
		shown = append(shown, showKey(key))
	}
	return list(shown, maxKeys)
}

func list(items []string, most int) string {
	if len(items) > most {
		return strings.Join(items[:most], ", ") + " and more"
	}
	return strings.Join(items, ", ")
}
