package wasi

import (
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"
)

// Files is a read-only tree.
type Files struct{ root node }

// A node is a file or a directory.
type node struct {
	name     string
	inode    uint64
	isDir    bool
	data     []byte
	parent   *node
	children []*node // sorted by name
}

// NewFiles builds a tree from slash-separated paths.
func NewFiles(contents map[string][]byte) (*Files, error) {
	files := &Files{root: node{inode: 1, isDir: true}}
	files.root.parent = &files.root
	inode := files.root.inode
	for _, path := range slices.Sorted(maps.Keys(contents)) {
		if !fs.ValidPath(path) || path == "." {
			return nil, fmt.Errorf("%q is not a clean relative path", path)
		}
		at := &files.root
		for name := range strings.SplitSeq(path, "/") {
			if !at.isDir {
				return nil, fmt.Errorf("%q lies inside the file %q", path, at.name)
			}
			i, found := at.search(name)
			if !found {
				inode++
				at.children = slices.Insert(at.children, i, &node{name: name, inode: inode, isDir: true, parent: at})
			}
			at = at.children[i]
		}
		at.isDir, at.data = false, contents[path]
	}
	return files, nil
}

func (n *node) search(name string) (int, bool) {
	return slices.BinarySearchFunc(n.children, name, func(child *node, name string) int {
		return strings.Compare(child.name, name)
	})
}

// walk follows a path. As in POSIX, the root is its own parent.
func (n *node) walk(path string) (*node, errno) {
	for name := range strings.SplitSeq(path, "/") {
		switch {
		case !n.isDir:
			return nil, errNotDirectory
		case name == "..":
			n = n.parent
		case name != "" && name != ".":
			i, found := n.search(name)
			if !found {
				return nil, errNoEntry
			}
			n = n.children[i]
		}
	}
	return n, success
}

func (n *node) from(position uint64) []byte { return n.data[min(position, uint64(len(n.data))):] }

// fileType takes nil for a stream, which is then like a pipe and not a terminal.
func (n *node) fileType() uint64 {
	const unknown, directory, regularFile = 0, 3, 4
	switch {
	case n == nil:
		return unknown
	case n.isDir:
		return directory
	}
	return regularFile
}
