// Package schema holds the json_schema grader. It has a module of its own, since
// its library is large and compiles the metaschemas when it starts.
package schema

import (
	"encoding/json"
	"errors"
	"strconv"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/gradebox/gradebox/graders/builtin/jsontree"
	"github.com/gradebox/gradebox/graders/sdk"
)

// Graders holds the package's graders by name.
var Graders = sdk.Set{"json_schema": newGrader}

type grader struct {
	parser       jsontree.Parser
	checkFormats bool
	schema       *schema // nil if each case has its own
}

type schema struct {
	*jsonschema.Schema
	quick
}

func newGrader(options *sdk.Options) (sdk.Grader, error) {
	g := &grader{checkFormats: options.Bool("check_formats", false)}
	source := options.Value("schema")
	shared := source.Kind != sdk.None
	if shared {
		var err error
		// It keeps its parser's strings, so it cannot share the one that records reset.
		if g.schema, err = g.compile(new(jsontree.Parser), source); err != nil {
			return sdk.Grader{}, errors.New("option schema " + err.Error())
		}
	}
	madeUp := sdk.Parse(`{"properties":{"a":{"minimum":2}},"type":"object"}`)
	return sdk.Grader{
		Info:   sdk.Info{NeedsExpected: !shared, IgnoresExpected: shared},
		Grade:  g.grade,
		WarmUp: []sdk.Record{{Output: sdk.String(`{"a":1.5}`), Expected: madeUp}, {Output: sdk.String(`[1]`), Expected: madeUp}},
	}, nil
}

func (g *grader) grade(record sdk.Record) sdk.Result {
	g.parser.Reset()
	schema := g.schema
	if schema == nil {
		if record.Expected.Empty() {
			return sdk.Missing("the case has no expected value to use as its schema")
		}
		var err error
		if schema, err = g.compile(&g.parser, record.Expected); err != nil {
			return sdk.Missing("expected " + err.Error())
		}
	}
	tree, err := g.parser.Read(record.Output)
	if err != nil {
		return jsontree.NotJSON(err)
	}
	if schema.valid(schema.root, tree, 0) {
		return sdk.Pass(true)
	}
	output, err := toGo(tree)
	if err == nil {
		err = schema.Validate(output)
	}
	if err != nil {
		return sdk.Wrong(describe(err))
	}
	return sdk.Pass(true)
}

// compile returns errors that continue a sentence about the source.
func (g *grader) compile(parser *jsontree.Parser, source sdk.Value) (*schema, error) {
	tree, err := parser.Read(source)
	if err != nil {
		return nil, errors.New("is not JSON (" + err.Error() + "): give the schema itself, not a file's name")
	}
	document, err := toGo(tree)
	if err != nil {
		return nil, errors.New("is unusable: " + err.Error())
	}
	const location = "gradebox:///schema"
	compiler := jsonschema.NewCompiler()
	compiler.UseLoader(jsonschema.SchemeURLLoader{}) // which loads nothing
	compiler.DefaultDraft(jsonschema.Draft2020)
	if g.checkFormats {
		compiler.AssertFormat()
	}
	compiled := &schema{quick: quick{tree, g.checkFormats}}
	if err = compiler.AddResource(location, document); err == nil {
		compiled.Schema, err = compiler.Compile(location)
	}
	if remote, ok := errors.AsType[*jsonschema.LoadURLError](err); ok {
		return nil, errors.New("refers to " + strings.TrimPrefix(remote.URL, "gradebox:///") + ", outside itself: copy that into $defs")
	}
	if invalid, ok := errors.AsType[*jsonschema.SchemaValidationError](err); ok {
		err = invalid.Err
	}
	if err != nil {
		return nil, errors.New("is not a valid JSON Schema: " + describe(err))
	}
	return compiled, nil
}

// toGo converts a tree into the values that the library validates.
func toGo(v *jsontree.Value) (converted any, err error) {
	switch v.Kind {
	case jsontree.Bool:
		return v.Text() == "true", nil
	case jsontree.String:
		return v.Text(), nil
	case jsontree.Number:
		// The library writes numbers out in full.
		if e := strings.IndexAny(v.Text(), "eE"); e >= 0 {
			if exponent, _ := strconv.Atoi(v.Text()[e+1:]); exponent < -9999 || exponent > 9999 {
				return nil, errors.New("the exponent of " + string(v.AppendBrief(nil)) + " is out of range")
			}
		}
		return json.Number(v.Text()), nil
	case jsontree.Array:
		items := make([]any, v.Len())
		for item := v.First; item != nil && err == nil; item = item.Next {
			items[item.Index], err = toGo(item)
		}
		return items, err
	case jsontree.Object:
		members := make(map[string]any, v.Len())
		for member := v.First; member != nil && err == nil; member = member.Next {
			members[member.Key], err = toGo(member)
		}
		return members, err
	}
	return nil, nil
}
