package secrets

import (
	"bytes"
	"strings"
)

// What this file matches is frozen with bundle format 1, and listed in
// docs/bundle-format.md: one more pattern could fail a bundle that once passed.

const (
	upperChars = "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
	alnumChars = upperChars + "abcdefghijklmnopqrstuvwxyz"
	tokenChars = alnumChars + "_-"

	// Every token starts with this many tokenChars in a row, which prose rarely has.
	shortestRun = 20
	// longestBody is as much of a token as identifies it.
	longestBody = 512
)

var (
	upper        = setOf(upperChars)
	alphanumeric = setOf(alnumChars)
	token        = setOf(tokenChars)
	dotted       = setOf(tokenChars + ".")
	base64       = setOf(alnumChars + "+/")
	assignment   = setOf(" =:\"'\\")
	label        = setOf(upperChars + " +")
)

// tokenFormat is a prefix at the start of a word, then a body.
type tokenFormat struct {
	kind     string
	prefixes []string
	body     *byteSet
	length   int  // the body's least length
	exact    bool // no letter or digit may follow that length
	assigned bool // the prefix is a variable's name, and the body its value
}

var tokenFormats = []tokenFormat{
	{kind: "an AWS access key", prefixes: []string{"AKIA", "ASIA"}, body: &upper, length: 16, exact: true},
	{kind: "an AWS secret key", prefixes: []string{"aws_secret_access_key", "AWS_SECRET_ACCESS_KEY"}, body: &base64, length: 40, exact: true, assigned: true},
	{kind: "an Anthropic key", prefixes: []string{"sk-ant-"}, body: &token, length: 20},
	{kind: "an OpenAI key", prefixes: []string{"sk-proj-", "sk-svcacct-", "sk-admin-"}, body: &token, length: 20},
	{kind: "an OpenAI key", prefixes: []string{"sk-"}, body: &alphanumeric, length: 20},
	{kind: "an OpenRouter key", prefixes: []string{"sk-or-v1-"}, body: &alphanumeric, length: 32},
	{kind: "a Google key", prefixes: []string{"AIza"}, body: &token, length: 35, exact: true},
	{kind: "a Google client secret", prefixes: []string{"GOCSPX-"}, body: &token, length: 28},
	{kind: "a Groq key", prefixes: []string{"gsk_"}, body: &alphanumeric, length: 48},
	{kind: "an xAI key", prefixes: []string{"xai-"}, body: &alphanumeric, length: 48},
	{kind: "a Hugging Face token", prefixes: []string{"hf_"}, body: &alphanumeric, length: 30},
	{kind: "a GitHub token", prefixes: []string{"ghp_", "gho_", "ghu_", "ghs_", "ghr_"}, body: &alphanumeric, length: 30},
	{kind: "a GitHub token", prefixes: []string{"github_pat_"}, body: &token, length: 40},
	{kind: "a GitLab token", prefixes: []string{"glpat-"}, body: &token, length: 20},
	{kind: "an npm token", prefixes: []string{"npm_"}, body: &alphanumeric, length: 36},
	{kind: "a PyPI token", prefixes: []string{"pypi-AgE"}, body: &token, length: 50},
	{kind: "a Slack token", prefixes: []string{"xoxa-", "xoxb-", "xoxp-", "xoxr-", "xoxs-", "xapp-"}, body: &token, length: 20},
	{kind: "a Stripe key", prefixes: []string{"sk_live_", "rk_live_"}, body: &alphanumeric, length: 16},
	{kind: "a JSON Web Token", prefixes: []string{"eyJhbGciOiJ", "eyJ0eXAiOiJ"}, body: &dotted, length: 60},
	{kind: "a private key", prefixes: []string{"AGE-SECRET-KEY-1"}, body: &upper, length: 58},
	{kind: "a private key", prefixes: []string{"PuTTY-User-Key-File-"}, body: &upper, length: 1, exact: true},
}

// opening[i] holds the bytes that some prefix has at offset i.
var opening = func() (sets [3]byteSet) {
	for _, format := range tokenFormats {
		for _, prefix := range format.prefixes {
			for i := range sets {
				sets[i][prefix[i]] = true
			}
		}
	}
	return sets
}()

// findTokens looks only into long runs of tokenChars. It probes where the
// next such run would have to reach, so most bytes of prose are never read.
func findTokens(text []byte, report func([]byte, hit)) {
	for start := 0; start+shortestRun <= len(text); {
		back := start + shortestRun - 1
		for back >= start && token[text[back]] {
			back--
		}
		if back >= start {
			start = back + 1
			continue
		}
		end := start + shortestRun
		for end < len(text) && token[text[end]] {
			end++
		}
		for at := start; at <= end-shortestRun; at++ {
			if !opening[0][text[at]] || !opening[1][text[at+1]] || !opening[2][text[at+2]] {
				continue
			}
			if at > 0 && alphanumeric[text[at-1]] && !endsInControl(text[:at]) {
				continue
			}
			if h, found := matchToken(text, at); found {
				report(text, h)
				at = h.end - 1
			}
		}
		start = end + 1
	}
}

func matchToken(text []byte, at int) (hit, bool) {
	for i := range tokenFormats {
		format := &tokenFormats[i]
		for _, prefix := range format.prefixes {
			if prefix[0] != text[at] || !hasPrefix(text[at:], prefix) {
				continue
			}
			start, body, most := at, at+len(prefix), longestBody
			if format.assigned {
				body = span(text, body, &assignment, 8)
				start = body
			}
			if format.exact {
				most = format.length
			}
			end := span(text, body, format.body, most)
			if runsOn := format.exact && end < len(text) && alphanumeric[text[end]]; end-body >= format.length && !runsOn {
				return hit{start: start, end: end, kind: format.kind}, true
			}
		}
	}
	return hit{}, false
}

// span returns the offset after at most `most` bytes of the set.
func span(text []byte, at int, set *byteSet, most int) int {
	for limit := min(at+most, len(text)); at < limit && set[text[at]]; {
		at++
	}
	return at
}

// findPrivateKeys finds the first line of a PEM or PGP private key.
func findPrivateKeys(text []byte, report func([]byte, hit)) {
	const dashes, anchor, longestLabel = "-----", "VATE", 40 // V is the line's rarest letter
	for at := 0; ; {
		i := bytes.Index(text[at:], []byte(anchor))
		if i < 0 {
			return
		}
		start := at + i
		for limit := max(start-longestLabel, 0); start > limit && label[text[start-1]]; {
			start--
		}
		at = span(text, at+i, &label, longestLabel)
		if !bytes.HasSuffix(text[:start], []byte(dashes)) || !hasPrefix(text[at:], dashes) {
			continue
		}
		words := strings.TrimSuffix(strings.ReplaceAll(string(text[start:at]), "+", " "), " BLOCK")
		if strings.HasPrefix(words, "BEGIN ") && strings.HasSuffix(words, " PRIVATE KEY") {
			report(text, hit{start: start - len(dashes), end: keyEnd(text, at+len(dashes)), kind: "a private key"})
		}
	}
}

// keyEnd takes in a key's first lines, so that allowing one key, or a mention
// of the header, does not allow another.
func keyEnd(text []byte, end int) int {
	const lines, shortestLine, longestBreak = 4, 40, 16
	for range lines {
		line := end
		for line < min(end+longestBreak, len(text)) && (text[line] <= ' ' || text[line] == '\\' || endsInControl(text[:line+1])) {
			line++
		}
		lineEnd := span(text, line, &base64, longestBody/lines)
		if lineEnd-line < shortestLine {
			break
		}
		end = lineEnd
	}
	return end
}
