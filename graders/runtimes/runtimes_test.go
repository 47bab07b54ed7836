package runtimes

import (
	"bytes"
	"cmp"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// folder writes files, or links for a content of "-> target", with empty interpreters to load them on.
func folder(t *testing.T, files map[string]string) string {
	t.Helper()
	dir := t.TempDir()
	t.Setenv(dirVariable, filepath.Join(dir, "runtimes"))
	files["runtimes/python/"+interpreterFile], files["runtimes/javascript/"+interpreterFile] = "", ""
	files["runtimes/"+stampFile] = cmp.Or(files["runtimes/"+stampFile], shimsStamp())
	for name, content := range files {
		name = filepath.Join(dir, name)
		err := os.MkdirAll(filepath.Dir(name), 0o700)
		if target, isLink := strings.CutPrefix(content, "-> "); isLink {
			err = errors.Join(err, os.Symlink(target, name))
		} else {
			err = errors.Join(err, os.WriteFile(name, []byte(content), 0o600))
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	return filepath.Join(dir, "campaign")
}

func TestScanImports(t *testing.T) {
	for source, want := range map[string]string{
		"import a, b.c as d; import e":                     "a b.c e",
		"from a import (b as c,\n  d)  # import no\nx = 1": "a.b a.d",
		"from . import a\nfrom ..b import *":               ".a ..b.*",
		"\ufeffimport a\r\nif x: import b, \\\r\n c":       "a b c",
		"'''\nimport no\n''' '\\'import no'\nimport a":     "a",
		"yield from no\nraise E from no\nimport a":         "a",
		"importlib.import_module('a.b'); __import__(no)":   "a.b",
		"f'{x[\"'\"]}'\nimport a":                          "a",
	} {
		if got := strings.Join(scanImports([]byte(source)), " "); got != want {
			t.Errorf("%q imports %q, want %q", source, got, want)
		}
	}
}

func FuzzScanImports(f *testing.F) {
	f.Add("from .a import (b as c, *)\n'''x''' import_module('a') \\")
	f.Fuzz(func(t *testing.T, source string) {
		for _, name := range slices.Concat(scanImports([]byte(source)), scanExports([]byte(source))) {
			if name == "" || strings.ContainsAny(name, "/\\\x00") {
				t.Errorf("%q is not the name of a module", name)
			}
		}
	})
}

func TestPythonGetsOnlyWhatItImports(t *testing.T) {
	dir := folder(t, map[string]string{
		"campaign/grade.py":  "import helper, json\nfrom pkg import *\n# import secrets_\ndef f(): import plain.one",
		"campaign/helper.py": "import grade", "campaign/secrets_.py": "", "campaign/.env": "", "campaign/a.jsonl": "",
		"campaign/pkg/__init__.py": "__all__ = ['listed']\nfrom . import inner", "campaign/pkg/listed.py": "",
		"campaign/pkg/inner.py": "", "campaign/pkg/unused.py": "", "campaign/pkg/data.csv": "",
		"campaign/plain/one.py": "", "campaign/plain/two.py": "", "campaign/words.txt": "",
		"campaign/vendor/v/table.json": "", "campaign/vendor/.env": "", "campaign/vendor/v/__pycache__/x.pyc": "",
		"campaign/vendor/bin/tool": "", "campaign/vendor/v-1.dist-info/direct_url.json": "", "campaign/vendor/v/fast.so": "",
		"elsewhere/far/__init__.py": "",
	})
	script, err := Load(Spec{Use: "grade.py", Dir: dir, Include: []string{"vendor", "words.txt", "../elsewhere/far"}})
	if err != nil {
		t.Fatal(err)
	}
	const want = "app/grade.py app/helper.py app/pkg/__init__.py app/pkg/inner.py app/pkg/listed.py app/plain/one.py " +
		"app/vendor/v/table.json app/words.txt include/2/far/__init__.py"
	if got := strings.Join(slices.Sorted(maps.Keys(script.Files)), " "); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if !strings.Contains(script.Entry, `"path":["/app/vendor","/app","/include/2"]`) {
		t.Errorf("the entry is %s", script.Entry)
	}
}

func TestRefusals(t *testing.T) {
	dir := folder(t, map[string]string{
		"outside/secret.py": "", "outside/secret.js": "export default 1",
		"campaign/plain.py": "", "campaign/linked.py": "import leak", "campaign/leak.py": "-> ../outside/secret.py",
		"campaign/package.py": "import out.secret", "campaign/out": "-> ../outside",
		"campaign/vendor/leak.py": "-> ../../outside/secret.py",
		"campaign/up.js":          "export { default } from '../outside/secret.js'",
		"campaign/linked.js":      "export { default } from './out/secret.js'",
		"campaign/broken.ts":      "\nlet = = 1",
	})
	for _, c := range []struct{ use, include, want string }{
		{"linked.py", "", "leak.py is a symbolic link"},
		{"package.py", "", "out is a symbolic link"},
		{"plain.py", "vendor", "leak.py is a symbolic link"},
		{"plain.py", ".", "the campaign's own data"},
		{"plain.py", "..", "the campaign's own data"},
		{"plain.py", "absent", "does not exist"},
		{"absent.py", "", "does not exist"},
		{"up.js", "", "outside the campaign's folder"},
		{"linked.js", "", "outside the campaign's folder"},
		{"broken.ts", "", "broken.ts:2:"},
	} {
		if _, err := Load(Spec{Use: c.use, Dir: dir, Include: strings.Fields(c.include)}); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s with %q: got %v, want %q", c.use, c.include, err, c.want)
		}
	}
}

func TestJavaScriptBundleIsTheSameInAnyFolder(t *testing.T) {
	load := func() map[string][]byte {
		dir := folder(t, map[string]string{
			"campaign/graders/grade.ts":            "import one from 'one'; import two from 'two'; export default () => one + two",
			"campaign/node_modules/one/index.js":   "module.exports = 'first'",
			"packages/two/index.js":                "export default 'second'",
			"campaign/node_modules/other/index.js": "unused",
		})
		script, err := Load(Spec{Use: "graders/grade.ts", Dir: dir, Include: []string{"../packages"}})
		if err != nil {
			t.Fatal(err)
		}
		return script.Files
	}
	files := load()
	if bundle := string(files[bundleFile]); !strings.Contains(bundle, "first") || !strings.Contains(bundle, "second") || strings.Contains(bundle, "unused") {
		t.Errorf("the bundle is %s", bundle)
	}
	if !maps.EqualFunc(files, load(), bytes.Equal) {
		t.Error("the bundle depends on its folder")
	}
}

func TestNotBuilt(t *testing.T) {
	t.Setenv(dirVariable, t.TempDir())
	if _, err := Load(Spec{Use: PythonTests}); Built() || !errors.Is(err, ErrNotBuilt) {
		t.Errorf("got %v", err)
	}
}

func TestStaleRuntimesAreRefused(t *testing.T) {
	folder(t, map[string]string{"runtimes/" + stampFile: "older\n"})
	if _, err := Load(Spec{Use: PythonTests}); !errors.Is(err, ErrNotBuilt) || !strings.Contains(err.Error(), "another version") {
		t.Errorf("got %v", err)
	}
}
