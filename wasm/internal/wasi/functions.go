package wasi

import "github.com/gradebox/gradebox/wasm/internal/format"

// A Function is one of WASI's.
type Function struct {
	params string // i for i32, I for i64
	run    func(*System, args) errno
}

// Exit is the function that does not return. It is the caller's to implement.
const Exit = "proc_exit"

// Type returns the function's type.
func (f Function) Type() (t format.FuncType) {
	for _, param := range f.params {
		if param == 'I' {
			t.Params = append(t.Params, format.I64)
		} else {
			t.Params = append(t.Params, format.I32)
		}
	}
	if f.run != nil {
		t.Results = []format.ValueType{format.I32}
	}
	return t
}

type errno uint16

const (
	success         errno = 0
	errBadFile      errno = 8
	errFault        errno = 21
	errInvalid      errno = 28
	errIsDirectory  errno = 31
	errTooManyFiles errno = 33
	errNameTooLong  errno = 37
	errNoEntry      errno = 44
	errNotDirectory errno = 54
	errNotSupported errno = 58
	errReadOnly     errno = 69
	errNotSeekable  errno = 70
)

func always(result errno) func(*System, args) errno {
	return func(*System, args) errno { return result }
}

// Functions holds all of preview 1, so that any WASI module links.
var Functions = map[string]Function{
	Exit:                {"i", nil},
	"args_get":          {"ii", (*System).argsGet},
	"args_sizes_get":    {"ii", (*System).argsSizesGet},
	"environ_get":       {"ii", always(success)},
	"environ_sizes_get": {"ii", (*System).environSizesGet},
	"clock_res_get":     {"ii", (*System).clockResGet},
	"clock_time_get":    {"iIi", (*System).clockTimeGet},
	"poll_oneoff":       {"iiii", (*System).pollOneoff},
	"random_get":        {"ii", (*System).randomGet},
	"sched_yield":       {"", always(success)},

	"fd_close":            {"i", (*System).fdClose},
	"fd_fdstat_get":       {"ii", (*System).fdFdstatGet},
	"fd_filestat_get":     {"ii", (*System).fdFilestatGet},
	"fd_pread":            {"iiiIi", (*System).fdPread},
	"fd_prestat_dir_name": {"iii", (*System).fdPrestatDirName},
	"fd_prestat_get":      {"ii", (*System).fdPrestatGet},
	"fd_read":             {"iiii", (*System).fdRead},
	"fd_readdir":          {"iiiIi", (*System).fdReaddir},
	"fd_renumber":         {"ii", (*System).fdRenumber},
	"fd_seek":             {"iIii", (*System).fdSeek},
	"fd_tell":             {"ii", (*System).fdTell},
	"fd_write":            {"iiii", (*System).fdWrite},
	"path_filestat_get":   {"iiiii", (*System).pathFilestatGet},
	"path_open":           {"iiiiiIIii", (*System).pathOpen},
	"path_readlink":       {"iiiiii", (*System).pathReadlink},

	"fd_advise":           {"iIIi", (*System).fdIgnore},
	"fd_datasync":         {"i", (*System).fdIgnore},
	"fd_fdstat_set_flags": {"ii", (*System).fdIgnore},
	"fd_sync":             {"i", (*System).fdIgnore},

	"fd_allocate":             {"iII", always(errReadOnly)},
	"fd_filestat_set_size":    {"iI", always(errReadOnly)},
	"fd_filestat_set_times":   {"iIIi", always(errReadOnly)},
	"fd_pwrite":               {"iiiIi", always(errReadOnly)},
	"path_create_directory":   {"iii", always(errReadOnly)},
	"path_filestat_set_times": {"iiiiIIi", always(errReadOnly)},
	"path_link":               {"iiiiiii", always(errReadOnly)},
	"path_remove_directory":   {"iii", always(errReadOnly)},
	"path_rename":             {"iiiiii", always(errReadOnly)},
	"path_symlink":            {"iiiii", always(errReadOnly)},
	"path_unlink_file":        {"iii", always(errReadOnly)},

	"fd_fdstat_set_rights": {"iII", always(errNotSupported)},
	"proc_raise":           {"i", always(errNotSupported)},
	"sock_accept":          {"iii", always(errNotSupported)},
	"sock_recv":            {"iiiiii", always(errNotSupported)},
	"sock_send":            {"iiiii", always(errNotSupported)},
	"sock_shutdown":        {"ii", always(errNotSupported)},
}
