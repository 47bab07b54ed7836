package runtimes

import (
	"bytes"
	"slices"
	"strings"
	"unicode/utf8"
)

// scanImports returns the dotted names that Python source imports, in statements
// and in calls of import_module or __import__ on a literal. `from a import b` gives
// "a.b", since b may be a module, and a relative name keeps its leading dots.
func scanImports(source []byte) (names []string) {
	tokens := tokenize(source)
	for len(tokens) > 0 {
		keyword, prefix := tokens[0], ""
		tokens = tokens[1:]
		if keyword == "from" {
			// Without `import` this is `yield from` or `raise … from`.
			if prefix, tokens = dottedName(tokens); len(tokens) == 0 || tokens[0] != "import" {
				continue
			}
			if keyword, tokens = "import", tokens[1:]; !strings.HasSuffix(prefix, ".") {
				prefix += "."
			}
		}
		switch keyword {
		case "import":
			for len(tokens) > 0 && tokens[0] != "\n" {
				var name string
				if name, tokens = dottedName(tokens); name != "" {
					names = append(names, prefix+name)
				} else if tokens[0] == "as" {
					tokens = tokens[min(2, len(tokens)):]
				} else {
					tokens = tokens[1:]
				}
			}
		case "import_module", "__import__":
			if len(tokens) > 1 && tokens[0] == "(" && isModuleLiteral(tokens[1]) {
				names = append(names, tokens[1][1:])
			}
		}
	}
	return names
}

// scanExports returns the names in the statements that mention __all__.
func scanExports(source []byte) (names []string) {
	listing := false
	for _, token := range tokenize(source) {
		if listing = token == "__all__" || listing && token != "\n"; listing && isModuleLiteral(token) {
			names = append(names, token[1:])
		}
	}
	return names
}

// dottedName takes a name such as ..a.b, or a star, from the start of tokens.
func dottedName(tokens []string) (name string, rest []string) {
	end := 0
	for ; end < len(tokens); end++ {
		token := tokens[end]
		isPart := (isWord(token[0]) || token == "*") && token != "import" && token != "as"
		wantsPart := end == 0 || tokens[end-1] == "."
		if token != "." && (!isPart || !wantsPart) {
			break
		}
	}
	return strings.Join(tokens[:end], ""), tokens[end:]
}

func isModuleLiteral(token string) bool {
	return len(token) > 1 && token[0] == '"' && !slices.ContainsFunc([]byte(token[1:]), func(c byte) bool { return !isWord(c) && c != '.' })
}

func isWord(c byte) bool {
	return c >= utf8.RuneSelf || c == '_' || '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z'
}

// tokenize splits Python source into words, single marks, "\n" for the end of a
// statement, and strings, each as its content after one double quote.
func tokenize(source []byte) (tokens []string) {
	text := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(bytes.TrimPrefix(source, []byte("\ufeff"))))
	depth := 0 // of brackets, within which a line does not end a statement
	for text != "" {
		length := 1
		switch c := text[0]; {
		case c == '#':
			length = strings.IndexByte(text, '\n')
		case c == '\\':
			length = min(2, len(text))
		case c == '"' || c == '\'':
			var content string
			content, length = stringLiteral(text)
			tokens = append(tokens, `"`+content)
		case c == ';' || c == '\n' && depth == 0:
			tokens = append(tokens, "\n")
		case isWord(c):
			for length < len(text) && isWord(text[length]) {
				length++
			}
			tokens = append(tokens, text[:length])
		case c > ' ':
			depth = max(0, depth+strings.Count("([{", text[:1])-strings.Count(")]}", text[:1]))
			tokens = append(tokens, text[:1])
		}
		if length < 0 {
			break
		}
		text = text[length:]
	}
	return tokens
}

// stringLiteral reads the string at the start of text.
func stringLiteral(text string) (content string, length int) {
	quote := text[:1]
	if triple := strings.Repeat(quote, 3); strings.HasPrefix(text, triple) {
		quote = triple
	}
	for i := len(quote); i < len(text); i++ {
		switch {
		case text[i] == '\\':
			i++
		case strings.HasPrefix(text[i:], quote):
			return text[len(quote):i], i + len(quote)
		case text[i] == '\n' && len(quote) == 1: // an f-string's field held a quote, or the string is broken
			return "", i
		}
	}
	return "", len(text)
}
