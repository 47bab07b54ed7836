package runtimes

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/evanw/esbuild/pkg/api"
)

// bundleFile is the one module that esbuild makes of a script and its imports.
const bundleFile = appDir + "bundle.js"

func addJavaScript(files *fileSet, spec Spec, e *entry) error {
	var resolved []string
	for _, name := range slices.Concat([]string{spec.Use, "."}, spec.Include) {
		path, err := spec.resolve(name)
		if err != nil {
			return err
		}
		resolved = append(resolved, path)
	}
	file, folders := resolved[0], append(resolved[1:], filepath.Dir(resolved[0]))
	options := api.BuildOptions{
		EntryPoints:   []string{file},
		AbsWorkingDir: filepath.Dir(file), // the paths in the bundle start here
		Outfile:       "bundle.js",        // never written
		Bundle:        true,
		Format:        api.FormatESModule,
		Platform:      api.PlatformBrowser, // packages then do without Node's modules where they can
		Target:        api.ES2023,
		NodePaths:     resolved[2:],
		TsconfigRaw:   "{}", // rather than one found above the campaign
		Plugins:       []api.Plugin{confineTo(folders)},

		Sourcemap:      api.SourceMapExternal,
		SourcesContent: api.SourcesContentExclude,
	}
	if config := filepath.Join(folders[0], "tsconfig.json"); isFile(config) {
		options.Tsconfig, options.TsconfigRaw = config, ""
	}
	result := api.Build(options)
	if len(result.Errors) > 0 {
		return explain(result.Errors[0])
	}
	for _, output := range result.OutputFiles {
		var err error
		switch filepath.Base(output.Path) {
		case "bundle.js":
			files.files[bundleFile] = output.Contents
		case "bundle.js.map":
			files.files[bundleFile+".origins"], err = originsModule(output.Contents)
		}
		if err != nil {
			return err
		}
	}
	e.Script = "/" + bundleFile
	return nil
}

// confineTo refuses a file outside some folders. esbuild has already followed any links to it.
func confineTo(folders []string) api.Plugin {
	return api.Plugin{Name: "confine", Setup: func(build api.PluginBuild) {
		build.OnLoad(api.OnLoadOptions{Filter: ".", Namespace: "file"}, func(args api.OnLoadArgs) (api.OnLoadResult, error) {
			for _, folder := range folders {
				if _, ok := within(folder, args.Path); ok {
					return api.OnLoadResult{}, nil
				}
			}
			return api.OnLoadResult{}, fmt.Errorf("%s is outside the campaign's folder: copy it there, or list its folder in include", args.Path)
		})
	}}
}

func explain(message api.Message) error {
	text := message.Text
	if at := message.Location; at != nil {
		text = fmt.Sprintf("%s:%d: %s", at.File, at.Line, text)
	}
	if strings.HasPrefix(message.Text, "Could not resolve") {
		text += ": install packages in the campaign's node_modules; Node's own modules, such as fs, are not in the sandbox"
	}
	return errors.New(text)
}

func isFile(name string) bool {
	info, err := os.Stat(name)
	return err == nil && info.Mode().IsRegular()
}
