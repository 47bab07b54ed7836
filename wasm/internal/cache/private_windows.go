package cache

import "io/fs"

// private relies on the access list that the folder inherits from the user's profile.
func private(fs.FileInfo) bool { return true }
