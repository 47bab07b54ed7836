package sdk

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/gradebox/gradebox/graders/spell"
)

// Options are a grader's settings from the campaign. A getter that meets a value
// of the wrong type returns the default, and [Factory.Configure] reports it.
type Options struct {
	given Value
	known []string
	err   error
}

// Value returns an option of any type, which is absent if it was not given.
func (o *Options) Value(name string) Value {
	if !slices.Contains(o.known, name) {
		o.known = append(o.known, name)
	}
	return o.given.Get(name)
}

// Bool returns an option that is true or false.
func (o *Options) Bool(name string, fallback bool) bool {
	v := o.Value(name)
	if v.Kind == JSON && (v.Data == "true" || v.Data == "false") {
		return v.Data == "true"
	}
	o.refuse(name, v, "true or false")
	return fallback
}

// Float returns an option that is a number.
func (o *Options) Float(name string, fallback float64) float64 {
	v := o.Value(name)
	if number, err := strconv.ParseFloat(v.Data, 64); v.IsNumber() && err == nil {
		return number
	}
	o.refuse(name, v, "a number")
	return fallback
}

// Int returns an option that is a whole number from least to most.
func (o *Options) Int(name string, fallback, least, most int) int {
	v := o.Value(name)
	if number, err := strconv.Atoi(v.Data); v.IsNumber() && err == nil && least <= number && number <= most {
		return number
	}
	o.refuse(name, v, "a whole number from "+strconv.Itoa(least)+" to "+strconv.Itoa(most))
	return fallback
}

// String returns an option that is text.
func (o *Options) String(name, fallback string) string {
	v := o.Value(name)
	if v.Kind == Text {
		return v.Data
	}
	o.refuse(name, v, "text in quotes")
	return fallback
}

// OneOf returns an option that is one of the choices, by default the first.
func (o *Options) OneOf(name string, choices ...string) string {
	v := o.Value(name)
	if slices.Contains(choices, v.Data) {
		return v.Data
	}
	o.refuse(name, v, `one of "`+strings.Join(choices, `", "`)+`"`)
	return choices[0]
}

// Strings returns an option that is a list of texts. One text is a list of one.
func (o *Options) Strings(name string) []string {
	v := o.Value(name)
	if v.Kind == Text {
		return []string{v.Data}
	}
	var texts []string
	ok := v.IsList()
	for item := range v.Items() {
		texts, ok = append(texts, item.Data), ok && item.Kind == Text
	}
	if !ok {
		o.refuse(name, v, "text in quotes, or a list of such texts")
		return nil
	}
	return texts
}

// refuse records the first option that was given, but not as wanted.
func (o *Options) refuse(name string, v Value, wanted string) {
	if v.Kind == None || o.err != nil {
		return
	}
	if v.Kind == Text {
		v.Data = Quote(v.Data)
	}
	o.err = errors.New("option " + name + " must be " + wanted + ", not " + v.Data)
}

func (o *Options) check() error {
	if o.err != nil {
		return o.err
	}
	for name := range o.given.Fields() {
		if len(o.known) == 0 {
			return errors.New("unknown option " + Quote(name) + ": this grader takes none")
		}
		if !slices.Contains(o.known, name) {
			return errors.New("unknown option " + Quote(name) + ": " + spell.Advice(name, o.known))
		}
	}
	return nil
}
