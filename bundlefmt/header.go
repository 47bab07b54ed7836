package bundlefmt

import (
	"bytes"
	"errors"
	"fmt"
	"strconv"
	"strings"
)

// A member has exactly one valid header. It is built here, and not by
// archive/tar, because these bytes are part of the format and must not follow
// that package's choices; and because its reader hides extension headers.

const blockSize = 512

type block [blockSize]byte

// Offsets and widths of the USTAR fields that are not always zero.
const (
	nameWidth                = 100
	modeAt                   = 100
	sizeAt, sizeWidth        = 124, 12
	checksumAt, checksumSize = 148, 8
	typeAt                   = 156
	magicAt                  = 257
	deviceAt                 = 329
	prefixAt, prefixWidth    = 345, 155
)

// splitPath divides a path between the prefix and name fields, at the last
// slash that lets both fit.
func splitPath(path string) (prefix, base string, fits bool) {
	if len(path) <= nameWidth {
		return "", path, true
	}
	slash := strings.LastIndexByte(path[:min(len(path), prefixWidth+1)], '/')
	if slash <= 0 || len(path)-slash-1 > nameWidth {
		return "", "", false
	}
	return path[:slash], path[slash+1:], true
}

// header returns the header of a regular file with mode 0644, owner 0 and time 0.
func header(path string, length int64) (b block) {
	prefix, base, _ := splitPath(path)
	copy(b[:], base)
	copy(b[modeAt:], fmt.Sprintf("%07o\x00%07o\x00%07o\x00%011o\x00%011o\x00        0", 0o644, 0, 0, length, 0))
	copy(b[magicAt:], "ustar\x0000")
	copy(b[deviceAt:], "0000000\x000000000\x00")
	copy(b[prefixAt:], prefix)
	sum := 0
	for _, c := range b {
		sum += int(c)
	}
	copy(b[checksumAt:checksumAt+checksumSize], fmt.Sprintf("%06o\x00 ", sum))
	return b
}

// parseHeader is the inverse of header. It returns the path even with an error.
func parseHeader(b *block) (path string, length int64, err error) {
	if string(b[magicAt:magicAt+5]) != "ustar" {
		return "", 0, errors.New("a tar header is damaged or missing")
	}
	path = string(bytes.TrimRight(b[:nameWidth], "\x00"))
	if prefix := bytes.TrimRight(b[prefixAt:prefixAt+prefixWidth], "\x00"); len(prefix) > 0 {
		path = string(prefix) + "/" + path
	}
	if b[typeAt] != '0' {
		return path, 0, fmt.Errorf("it is %s, but only regular files are allowed", describeType(b[typeAt]))
	}
	if err := CheckPath(path); err != nil {
		return path, 0, err
	}
	size, err := strconv.ParseUint(string(b[sizeAt:sizeAt+sizeWidth-1]), 8, 63)
	if err != nil || header(path, int64(size)) != *b {
		return path, 0, errors.New("its tar header is damaged, or is not the one that gradebox writes (USTAR, mode 0644, owner 0, time 0)")
	}
	return path, int64(size), nil
}

func describeType(flag byte) string {
	switch flag {
	case '1', '2':
		return "a link"
	case '3', '4', '6':
		return "a device or a pipe"
	case '5':
		return "a folder"
	case 'S':
		return "a sparse file"
	case 'x', 'g':
		return "a PAX header"
	}
	return fmt.Sprintf("of tar type %+q", flag)
}

// padding returns how many zero bytes follow content of this length.
func padding(length int64) int64 { return -length & (blockSize - 1) }
