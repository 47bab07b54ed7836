package campaign

import (
	"encoding"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"

	"github.com/gradebox/gradebox/graders/spell"
)

// decode stores a parsed TOML value in target. The TOML library's own decoder
// ignores letter case and cannot say which [[arm]] holds an unknown key.
func (c *Campaign) decode(at Key, value any, target reflect.Value) error {
	wrong := func(want string) error { return c.Errorf(at, "%s must be %s", at.name(), want) }
	refused := func(err error) error {
		if err == nil {
			return nil
		}
		return c.Errorf(at, "%s: %w", at.name(), err)
	}
	switch custom := target.Addr().Interface().(type) {
	case toml.Unmarshaler:
		return refused(custom.UnmarshalTOML(value))
	case encoding.TextUnmarshaler:
		return refused(custom.UnmarshalText(fmt.Append(nil, value)))
	}
	switch target.Kind() {
	case reflect.Pointer:
		target.Set(reflect.New(target.Type().Elem()))
		return c.decode(at, value, target.Elem())
	case reflect.Struct, reflect.Map:
		table, ok := value.(map[string]any)
		if !ok {
			return wrong(fmt.Sprintf("one table, written [%s] or { key = value }", at.table()))
		}
		return c.decodeTable(at, table, target)
	case reflect.Slice:
		list := asList(value)
		if list == nil && target.Type().Elem().Kind() == reflect.Struct {
			return wrong(fmt.Sprintf("written with double brackets: [[%s]]", at.name()))
		} else if list == nil {
			return wrong(`a list, such as ["a", "b"]`)
		}
		target.Set(reflect.MakeSlice(target.Type(), len(list), len(list)))
		for i, item := range list {
			if err := c.decode(at.with(i), item, target.Index(i)); err != nil {
				return err
			}
		}
	case reflect.Int, reflect.Int64:
		// Every whole number in a campaign counts something, and zero means "not set".
		number, _ := asNumber(value)
		if number < 1 || number != math.Floor(number) || number > 1<<53 {
			return wrong("a whole number above 0, without quotes")
		}
		target.SetInt(int64(number))
	case reflect.Float64:
		number, ok := asNumber(value)
		if !ok {
			return wrong("a finite number, such as 0.05, with no quotes or percent sign")
		} else if number == 0 && at.name() == "alpha" {
			return wrong("above 0")
		}
		target.SetFloat(number)
	case reflect.Bool:
		flag, ok := value.(bool)
		if !ok {
			return wrong("true or false, without quotes")
		}
		target.SetBool(flag)
	case reflect.String:
		text, ok := value.(string)
		if !ok {
			return wrong("text, in quotes")
		}
		target.SetString(text)
	default:
		target.Set(reflect.ValueOf(value))
	}
	return nil
}

func (c *Campaign) decodeTable(at Key, table map[string]any, target reflect.Value) error {
	if target.Kind() == reflect.Map {
		target.Set(reflect.MakeMap(target.Type()))
	}
	for _, key := range slices.Sorted(maps.Keys(table)) {
		var item reflect.Value
		if target.Kind() == reflect.Map {
			item = reflect.New(target.Type().Elem()).Elem()
		} else if keys := keysOf(target.Type()); keys[key] != nil {
			item = target.FieldByIndex(keys[key])
		} else {
			return c.unknownKey(at, key, slices.Sorted(maps.Keys(keys)))
		}
		if err := c.decode(at.with(key), table[key], item); err != nil {
			return err
		}
		if target.Kind() == reflect.Map {
			target.SetMapIndex(reflect.ValueOf(key), item)
		}
	}
	return nil
}

func (c *Campaign) unknownKey(at Key, key string, known []string) error {
	place := "at the top level"
	if len(at) > 0 {
		place = "in " + at.header()
	}
	fix := "remove it"
	switch near := spell.Closest(key, known); {
	case slices.Contains(StandardFields, key) && key != "repeat":
		fix = fmt.Sprintf("to say where a field is, write fields = { %s = \"…\" }", key)
	case near != "":
		return c.Errorf(at.with(key), "unknown key %q %s; did you mean %q?", key, place, near)
	case len(at) == 2 && at[0] == "grader":
		fix = fmt.Sprintf("if it is an option, write options = { %s = … }", key)
	case keysOf(reflect.TypeFor[Campaign]())[key] != nil:
		fix = "move it above the first table"
	}
	return c.Errorf(at.with(key), "unknown key %q %s; %s. The keys here are %s", key, place, fix, strings.Join(known, ", "))
}

// keysOf maps each of a struct's TOML keys to its field.
func keysOf(structure reflect.Type) map[string][]int {
	keys := map[string][]int{}
	for _, field := range reflect.VisibleFields(structure) {
		if key, _, _ := strings.Cut(field.Tag.Get("toml"), ","); key != "" && key != "-" {
			keys[key] = field.Index
		}
	}
	return keys
}

func asNumber(value any) (float64, bool) {
	if whole, ok := value.(int64); ok {
		return float64(whole), true
	}
	number, ok := value.(float64)
	return number, ok && !math.IsNaN(number) && !math.IsInf(number, 0)
}

// asList returns an array or an array of tables, and nil for anything else.
func asList(value any) []any {
	list, _ := value.([]any)
	tables, _ := value.([]map[string]any)
	for _, table := range tables {
		list = append(list, table)
	}
	return list
}
