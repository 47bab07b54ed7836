package schema

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/gradebox/gradebox/graders/builtin/jsontree"
)

// A quick check spares most valid outputs the library, which is slow in the
// sandbox. It knows only the common keywords, each in its strictest reading
// across the drafts, and answers true only when it is sure. Everything else, and
// every failure, is the library's to decide.
type quick struct {
	root         *jsontree.Value
	checkFormats bool
}

// maxReferences stops a schema that refers to itself.
const maxReferences = 32

func (q *quick) valid(schema, v *jsontree.Value, references int) bool {
	if schema.Kind != jsontree.Object {
		return schema.Text() == "true"
	}
	for keyword := schema.First; keyword != nil; keyword = keyword.Next {
		ok := false
		switch keyword.Key {
		case "title", "description", "default", "examples", "$comment", "$defs", "definitions":
			ok = true
		case "$id", "$schema":
			ok = schema == q.root
		case "format":
			ok = !q.checkFormats && q.root.Get("$schema") == nil
		case "type":
			ok = hasType(v, keyword.Text())
			for name := keyword.First; name != nil && !ok; name = name.Next {
				ok = hasType(v, name.Text())
			}
		case "const":
			ok = jsontree.Compare(v, keyword) == 0
		case "enum":
			for choice := keyword.First; choice != nil && !ok; choice = choice.Next {
				ok = jsontree.Compare(v, choice) == 0
			}
		case "anyOf":
			for choice := keyword.First; choice != nil && !ok; choice = choice.Next {
				ok = q.valid(choice, v, references)
			}
		case "$ref":
			target := q.resolve(keyword.Text())
			ok = target != nil && references < maxReferences && q.valid(target, v, references+1)
		case "minimum", "maximum", "minItems", "maxItems", "minLength", "maxLength":
			ok = withinBound(v, keyword)
		case "items":
			ok = true
			for item := v.First; v.Kind == jsontree.Array && item != nil && ok; item = item.Next {
				ok = q.valid(keyword, item, references)
			}
		case "required":
			ok = true
			for name := keyword.First; v.Kind == jsontree.Object && name != nil && ok; name = name.Next {
				ok = v.Get(name.Text()) != nil
			}
		case "properties":
			ok = true
			for property := keyword.First; property != nil && ok; property = property.Next {
				member := v.Get(property.Key)
				ok = member == nil || q.valid(property, member, references)
			}
		case "additionalProperties":
			ok = true
			for member := v.First; v.Kind == jsontree.Object && member != nil && ok; member = member.Next {
				ok = schema.Get("properties").Get(member.Key) != nil || q.valid(keyword, member, references)
			}
		}
		if !ok {
			return false
		}
	}
	return true
}

// resolve follows a plain reference to one of the root's definitions.
func (q *quick) resolve(reference string) *jsontree.Value {
	pointer, local := strings.CutPrefix(reference, "#/")
	section, name, _ := strings.Cut(pointer, "/")
	if !local || section != "$defs" && section != "definitions" || strings.ContainsAny(name, "/~%") {
		return nil
	}
	return q.root.Get(section).Get(name)
}

var typeNames = [...]string{jsontree.Null: "null", jsontree.Bool: "boolean", jsontree.Number: "number",
	jsontree.String: "string", jsontree.Array: "array", jsontree.Object: "object"}

func hasType(v *jsontree.Value, name string) bool {
	if v.Kind != jsontree.Number || name != "integer" {
		return name == typeNames[v.Kind]
	}
	for _, c := range []byte(v.Text()) {
		if c == '.' || c > '9' {
			return false
		}
	}
	return true
}

// withinBound applies a keyword that starts with min or max.
func withinBound(v, bound *jsontree.Value) bool {
	order := 0
	switch measure := bound.Key[len("min"):]; {
	case measure == "imum" && v.Kind == jsontree.Number:
		order = jsontree.Compare(v, bound)
	case measure == "Items" && v.Kind == jsontree.Array, measure == "Length" && v.Kind == jsontree.String:
		limit, err := strconv.Atoi(bound.Text())
		if order = v.Len() + utf8.RuneCountInString(v.Text()) - limit; err != nil {
			return false
		}
	}
	return order == 0 || order > 0 == strings.HasPrefix(bound.Key, "min")
}
