package input

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// MaxRecord is the length of the longest record, in bytes.
const MaxRecord = 64 << 20

// Errorf returns an error that starts with the file's name and, unless it is
// 0, the line. Text from the data belongs in a %q.
func (f *File) Errorf(line int, format string, args ...any) error {
	place := Printable(f.Name)
	if line > 0 {
		place += ":" + strconv.Itoa(line)
	}
	return fmt.Errorf("%s: %w", place, fmt.Errorf(format, args...))
}

// TooLong returns the error for a record longer than MaxRecord.
func (f *File) TooLong(line int, advice string) error {
	return f.Errorf(line, "the record is longer than the limit of %d MiB; %s", MaxRecord>>20, advice)
}

// BareReturns returns the error for a file with the line ends of the classic Mac OS.
func (f *File) BareReturns(line int) error {
	return f.Errorf(line, "the lines end in a carriage return alone; save the file with LF or CRLF line ends")
}

// CheckText returns an error unless text, which starts on the given line, is UTF-8.
func (f *File) CheckText(line int, text []byte) error {
	if line == 1 && len(text) >= 4 && (text[0]|text[2] == 0 || text[1]|text[3] == 0) {
		return f.Errorf(line, "the text has zero bytes, like UTF-32 or UTF-16 without a byte-order mark; save the file as UTF-8")
	}
	if utf8.Valid(text) {
		return nil
	}
	for {
		r, size := utf8.DecodeRune(text)
		switch {
		case r == '\n':
			line++
		case !utf8.FullRune(text):
			return f.Errorf(line, "the text ends inside a character, so it is cut off or not UTF-8; finish the record, or save the file as UTF-8")
		case r == utf8.RuneError && size == 1:
			return f.Errorf(line, "the text is not UTF-8 (byte %#02x; Latin-1 or Windows-1252, perhaps); save the file as UTF-8", text[0])
		}
		text = text[size:]
	}
}

// failed explains an error of the file system or a decompressor.
func (f *File) failed(line int, err error) error {
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		return f.Errorf(line, "%w", pathError.Err) // without its path, which is not as the user wrote it
	}
	if errors.Is(err, io.ErrUnexpectedEOF) {
		return f.Errorf(line, "the compressed data is cut off; copy or write the file again")
	}
	return f.Errorf(line, "the compressed data is damaged (%w); copy or write the file again", err)
}

// Printable escapes the characters that could act on a terminal.
func Printable(text string) string {
	var b strings.Builder
	for _, r := range text {
		if unicode.IsGraphic(r) {
			b.WriteRune(r)
		} else {
			b.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		}
	}
	return b.String()
}

// CountLines returns the number of line ends in text.
func CountLines(text []byte) int { return bytes.Count(text, []byte{'\n'}) }
